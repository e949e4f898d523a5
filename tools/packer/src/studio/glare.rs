//! The studio's exposure and glow, which follow the strongest emission.

use halation_core::math::Fx;
use halation_core::post::BloomSettings;

use super::fixed;
use crate::model::Model;

/// Emission up to this is kept as it is, and is what the default HDR ratio holds.
const KNEE: f32 = 2.0;
/// How much more the brightest emission can be. A ratio much above 4 shows bands.
const SHOULDER: f32 = 2.0;

/// Bends emission of any strength into what the HDR buffer can hold, keeping its hue and its
/// order. Returns the brightest that there was.
pub fn tame_emission(model: &mut Model) -> f32 {
    let mut brightest = 0.0;
    for material in &mut model.materials {
        let level = material.emission.max_element();
        brightest = level.max(brightest);
        if level > KNEE {
            material.emission *= tamed(level) / level;
        }
    }
    brightest
}

fn tamed(level: f32) -> f32 {
    let past = (level - KNEE).max(0.0);
    level.min(KNEE) + SHOULDER * past / (past + SHOULDER)
}

/// A ratio that holds the brightest emission, on a surface that is also lit.
pub fn ratio(brightest: f32) -> f64 {
    (tamed(brightest) + 0.5).max(KNEE).into()
}

/// Without emission, whatever is light gets a soft halo. As emission grows to white's double, the
/// glow narrows to it and strengthens; beyond that it makes up some of what taming took away.
pub fn bloom(brightest: f32) -> BloomSettings {
    const SOFT: BloomSettings = BloomSettings {
        threshold: Fx::lit("0.42"),
        strength: Fx::lit("0.55"),
    };
    let (glare, toward) = (
        BloomSettings::default(),
        fixed((brightest - 1.0).clamp(0.0, 1.0).into()),
    );
    let lost = if brightest > KNEE {
        brightest / tamed(brightest)
    } else {
        1.0
    };
    BloomSettings {
        threshold: toward.lerp(SOFT.threshold, glare.threshold),
        strength: toward.lerp(SOFT.strength, glare.strength)
            + fixed((0.4 * lost.log2().min(4.0)).into()),
    }
}
