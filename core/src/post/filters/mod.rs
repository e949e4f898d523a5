//! Lens filters: effects that change each pixel of the HDR buffer by itself, before it glows.
//!
//! A filter describes its own numbers, so the packer, the cartridge, the stage and the window's
//! dials all learn of it from [`LensFilter::ALL`]. docs/effects.md has the recipe for a new one.

mod vignette;

pub use vignette::Vignette;

use crate::image::{Rows, Xrgb8888};
use crate::lanes::Simd;
use crate::math::Fx;

/// A filter as scene files and cartridges know it.
#[derive(Clone, Copy, Debug)]
pub struct LensFilter {
    /// A scene file has it in the table `[filter.NAME]`.
    pub name: &'static str,
    /// Its numbers, up to [`Self::MAX_KEYS`].
    pub keys: &'static [FilterKey],
    /// Filters some rows, given a value for each key and whether to dither.
    pub(crate) apply: fn([Fx; Self::MAX_KEYS], &mut Rows<'_, Xrgb8888>, bool, Simd),
}

impl LensFilter {
    /// Every filter, in the order that they are applied. A cartridge knows them by their place
    /// here, so a new one goes at the end.
    pub const ALL: &[Self] = &[vignette::FILTER];
    /// The most keys that one can have.
    pub const MAX_KEYS: usize = 8;
}

/// One of a filter's numbers.
#[derive(Clone, Copy, Debug)]
pub struct FilterKey {
    /// Its name in the filter's table.
    pub name: &'static str,
    /// What it is unless the table says otherwise.
    pub default: Fx,
    /// The least and the most that it can be.
    pub range: [Fx; 2],
}

impl FilterKey {
    const fn new(name: &'static str, default: &str, [least, most]: [&str; 2]) -> Self {
        Self {
            name,
            default: Fx::lit(default),
            range: [Fx::lit(least), Fx::lit(most)],
        }
    }

    fn limit(self, value: Fx) -> Fx {
        value.clamp(self.range[0], self.range[1])
    }
}
