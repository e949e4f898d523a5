//! How a new pixel meets the old one.

use crate::image::Format;
use crate::lanes::{Lanes, three};

/// How a surface covers what is behind it. Draw `Alpha` and `Add` last, far to near: they test
/// depth but do not write it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    /// Replaces it.
    #[default]
    Opaque,
    /// Replaces it where alpha, out of 255, is at least the cut-off.
    Mask {
        /// The least alpha that is drawn.
        cutoff: u8,
    },
    /// Mixes with it by alpha.
    Alpha,
    /// Adds its colour times alpha.
    Add,
}

impl Blend {
    /// Whether it hides what is drawn behind it afterwards.
    #[inline(always)]
    pub(crate) const fn writes_depth(self) -> bool {
        matches!(self, Self::Opaque | Self::Mask { .. })
    }

    /// The word that replaces `old`, and where it does. `color` is in 256ths of a byte with the
    /// half that rounds it added, and `alpha` is out of 256.
    #[inline(always)]
    pub(super) fn apply<F: Format, L: Lanes>(
        self,
        color: [L; 3],
        alpha: L,
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        match self {
            Self::Opaque => (F::pack(color), passed),
            Self::Mask { cutoff } => {
                // Alpha is out of 256, so bytes past the middle have gained one.
                let least = i32::from(cutoff) + i32::from(cutoff > 128);
                (F::pack(color), passed & alpha.at_least(alpha.splat(least)))
            }
            Self::Alpha | Self::Add => (self.mix::<F, L>(color, alpha, old), passed),
        }
    }

    #[inline(always)]
    pub(super) fn mix<F: Format, L: Lanes>(self, color: [L; 3], alpha: L, old: L) -> L {
        const HALF: i32 = 0x80;
        let old = F::unpack(old);
        let kept = old[0].splat(256) - (alpha & -i32::from(self != Self::Add));
        F::pack(three!(|i| {
            let added = (((color[i] - HALF) * alpha) >> 8) + HALF;
            (old[i] * kept + added).min(kept.splat(0xffff))
        }))
    }
}
