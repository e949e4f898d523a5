//! What happens between the HDR buffer and the screen.

use super::container::record;
use crate::math::Fx;

record! {
    /// How light becomes bytes. Without this record the gain is 1 and the ratio 2.
    Exposure in b"EXPO" {
        /// What every colour is multiplied by.
        gain: Fx,
        /// The brightest light that the HDR buffer holds.
        ratio: Fx,
    }
}

record! {
    /// Bloom. Without this record there is none.
    BloomRecord in b"BLOM" {
        /// Exposed light above this glows.
        threshold: Fx,
        /// What the glow is multiplied by.
        strength: Fx,
    }
}
