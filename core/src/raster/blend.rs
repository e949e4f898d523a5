//! How a new pixel meets the old one.

use super::Fragment;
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
    pub const fn writes_depth(self) -> bool {
        matches!(self, Self::Opaque | Self::Mask { .. })
    }

    /// Which of the pixels that passed the depth test are drawn.
    #[inline(always)]
    pub(super) fn keeps<L: Lanes>(self, passed: L::Mask, alpha: L) -> L::Mask {
        match self {
            Self::Mask { cutoff } => {
                // Alpha is out of 256, so bytes past the middle have gained one.
                passed & alpha.at_least(alpha.splat(i32::from(cutoff) + i32::from(cutoff > 128)))
            }
            _ => passed,
        }
    }

    /// The word that replaces `old`.
    #[inline(always)]
    pub(super) fn apply<F: Format, L: Lanes>(
        self,
        Fragment { color, alpha }: Fragment<L>,
        old: L,
    ) -> L {
        const HALF: i32 = 0x80;
        if self.writes_depth() {
            return F::pack(color);
        }
        let old = F::unpack(old);
        F::pack(three!(|i| {
            let behind = (old[i] << 8) + HALF;
            let hidden = if self == Self::Add {
                behind.splat(HALF)
            } else {
                behind
            };
            (behind + (((color[i] - hidden) * alpha) >> 8)).min(behind.splat(0xffff))
        }))
    }
}
