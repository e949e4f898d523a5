//! How the lens is set for one frame.

use super::Fitted;
use crate::cartridge::lens::{
    Aperture, BloomRecord, Exposure, FilterRecord, FocusRecord, StarRecord,
};
use crate::geometry::Projection;
use crate::image::{Ratio, Rows, Xrgb8888};
use crate::math::{Angle, Factor, Fx};
use crate::post::{
    Bloom, BloomSettings, Curve, DepthOfField, LensFilter, Optics, Star, StarSettings, Tone,
    exposure, exposure_value,
};
use crate::stage::arena::Arena;
use crate::stage::scenery::Scenery;
use crate::stage::{StageError, State};

/// The effects of one frame, ready to gather it.
pub struct Shot<'a> {
    pub bloom: Option<Bloom<'a>>,
    pub star: Option<Star<'a>>,
    pub dof: Option<DepthOfField<'a>>,
}

impl<'a> Shot<'a> {
    pub fn tone(state: &State<'_>) -> Tone {
        let dither = state.settings.dither && !state.settings.plain;
        let Some(record) = state.unless_plain::<Exposure>() else {
            return Tone {
                dither,
                ..Tone::default()
            };
        };
        let camera = state.single().map_or(Fx::ZERO, |it: Aperture| {
            let ev = exposure_value(state.dial(it.f_number), state.dial(it.shutter));
            ev.saturating_sub(state.dial(it.reference))
        });
        let ev = state.dial(record.ev).saturating_add(camera);
        Tone {
            ratio: Ratio::new(state.dial(record.ratio)),
            exposure: exposure(ev.saturating_add(state.lens.meter.ev), Fx::ZERO),
            curve: match state.dial(record.curve) < Fx::ONE / 2 {
                true => Curve::Clamp,
                false => Curve::ThreeBand,
            },
            dither,
        }
    }

    /// The settings of the cartridge's bloom and star, if it has them.
    pub fn glare(scenery: &Scenery<'_>) -> (Option<BloomSettings>, Option<StarSettings>) {
        let state = scenery.state;
        (
            state.single().map(|it| bloom(state, &it)),
            state.single().map(|it| star(scenery, &it)),
        )
    }

    /// Puts a band that has just been drawn through the lens filters.
    pub fn filter(state: &State<'_>, rows: &mut Rows<'_, Xrgb8888>) {
        let (settings, records) = (&state.settings, state.cartridge.records::<FilterRecord>());
        // More than one of each would only be a damaged cartridge's way to waste time.
        for record in records.iter().take(LensFilter::ALL.len()) {
            let filter = LensFilter::ALL.get(record.filter as usize);
            if let Some(filter) = filter.filter(|_| !settings.plain) {
                let values = record.values.map(|dial| state.dial(dial));
                (filter.apply)(values, rows, settings.dither, settings.simd);
            }
        }
    }

    pub fn new(
        scenery: &Scenery<'_>,
        fitted: Fitted,
        tone: Tone,
        arena: &mut Arena<'a>,
    ) -> Result<Self, StageError> {
        let (state, simd) = (scenery.state, scenery.state.settings.simd);
        let mut take = |words| arena.take(words).unwrap_or_default();
        let bloom = fitted.pyramid.zip(state.single()).map(|(pyramid, record)| {
            Bloom::new(
                pyramid,
                bloom(state, &record),
                tone,
                take(pyramid.words()),
                simd,
            )
        });
        let star = fitted.grid.zip(state.single()).map(|(grid, record)| {
            Star::new(grid, star(scenery, &record), tone, take(grid.words()), simd)
        });
        let dof = fitted.layers.zip(state.single()).map(|(layers, record)| {
            let (optics, scale) = (optics(scenery, &record), scenery.view.depth_scale());
            DepthOfField::new(layers, optics, scale, take(layers.words()), simd)
        });
        Ok(Self {
            bloom: bloom.transpose()?,
            star: star.transpose()?,
            dof: dof.transpose()?,
        })
    }
}

fn bloom(state: &State<'_>, record: &BloomRecord) -> BloomSettings {
    BloomSettings {
        threshold: state.dial(record.threshold),
        strength: state.dial(record.strength),
    }
}

fn star(scenery: &Scenery<'_>, record: &StarRecord) -> StarSettings {
    let dial = |dial| scenery.state.dial(dial);
    let pairs: u8 = (dial(record.rays) / 2)
        .saturating_round()
        .saturating_to_num();
    StarSettings {
        threshold: dial(record.threshold),
        strength: dial(record.strength),
        rays: pairs.saturating_mul(2),
        angle: Angle::from_turns(Factor::from_num(dial(record.angle) / 360)),
        length: dial(record.length).saturating_div(spare(scenery)),
    }
}

fn optics(scenery: &Scenery<'_>, record: &FocusRecord) -> Optics {
    let (state, normal) = (scenery.state, Optics::default());
    let film_height = normal.film_height.saturating_mul(spare(scenery));
    let times_film = |length: Fx, height: Fx| {
        film_height.saturating_mul(length.saturating_div(height.max(Fx::DELTA)))
    };
    Optics {
        focal_length: match scenery.camera.projection {
            Projection::Perspective { fov } => {
                let (sin, cos) = fov.half().sin_cos();
                times_film(cos.to_num::<Fx>() * 64, sin.to_num::<Fx>() * 128)
            }
            Projection::OffAxis { eye, height } => times_film(eye.z, height),
            Projection::Orthographic { .. } => normal.focal_length,
        },
        f_number: state.dial(record.f_number),
        focus: state.lens.focus.distance(state, record, &scenery.camera),
        unit: state.dial(record.unit),
        film_height,
    }
}

/// The frame's height over the picture's.
fn spare(scenery: &Scenery<'_>) -> Fx {
    scenery.picture.spare().max(Fx::ONE)
}
