//! How a new pixel meets the old one.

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
