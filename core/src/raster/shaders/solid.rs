//! Surfaces without a texture.

use core::ops::Range;

use super::modulate_evenly;
use crate::image::Format;
use crate::lanes::{Lanes, One, keep_rolled, three};
use crate::raster::vertex::{ALPHA, FULL, LIGHT, SLOTS, SMALL_BITS};
use crate::raster::{Blend, Shader};

/// Light that is already the colour.
pub struct Smooth;

impl Shader for Smooth {
    const SLOTS: Range<usize> = LIGHT..LIGHT + 3;
    const IS_SIMPLE: bool = true;
    type Detail = ();

    #[inline(always)]
    fn detail(&self) {}

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        (): &(),
        slots: &[L; SLOTS],
        _: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        (F::pack(finished_color(slots)), passed)
    }
}

/// [`Smooth`], blended with what is behind it.
pub struct Veil {
    /// Otherwise it mixes by alpha.
    pub adds: bool,
}

impl Shader for Veil {
    const SLOTS: Range<usize> = LIGHT..ALPHA + 1;
    const IS_SIMPLE: bool = true;
    type Detail = Blend;

    #[inline(always)]
    fn detail(&self) -> Blend {
        if self.adds { Blend::Add } else { Blend::Alpha }
    }

    #[inline(always)]
    fn writes_depth(&self) -> bool {
        false
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        blend: &Blend,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        blend.apply::<F, L>(
            finished_color(slots),
            slots[ALPHA] >> SMALL_BITS,
            old,
            passed,
        )
    }
}

#[inline(always)]
fn finished_color<L: Lanes>(slots: &[L; SLOTS]) -> [L; 3] {
    three!(|i| slots[LIGHT + i] >> (SMALL_BITS - 8))
}

/// One colour times one channel of light.
pub struct Solid {
    /// `0x00RRGGBB`.
    color: i32,
    /// A 16-bit format shows only 64 levels, which one lane looks up faster than it works out.
    ramp: [u16; 128],
}

impl Solid {
    pub fn new<F: Format>(color: u32) -> Self {
        let mut solid = Self {
            color: color as i32,
            ramp: [0; 128],
        };
        if F::BITS[0] < 8 {
            let word = |level: i32| Self::at_level::<F, One>(color as i32, One(level)).0 as u16;
            for level in 0..FULL / 4 {
                solid.ramp[level as usize] = word(level);
                keep_rolled();
            }
            solid.ramp[FULL as usize / 4] = word(FULL / 4);
        }
        solid
    }

    #[inline(always)]
    fn at_level<F: Format, L: Lanes>(color: i32, level: L) -> L {
        modulate_evenly::<F, L>(
            level.splat(color),
            ((level << 2) + 2).min(level.splat(FULL)),
        )
    }
}

impl Shader for Solid {
    const SLOTS: Range<usize> = LIGHT..LIGHT + 1;
    const IS_SIMPLE: bool = true;
    type Detail = ();

    #[inline(always)]
    fn detail(&self) {}

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        (): &(),
        slots: &[L; SLOTS],
        _: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let light = slots[LIGHT] >> SMALL_BITS;
        let word = match (F::BITS[0], L::COUNT) {
            (8, _) => modulate_evenly::<F, L>(light.splat(self.color), light),
            (_, 1) => (light >> 2).look_up(&self.ramp, u32::from),
            _ => Self::at_level::<F, L>(self.color, light >> 2),
        };
        (word, passed)
    }
}
