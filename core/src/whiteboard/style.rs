//! The colours of a board.

use bytemuck::{Pod, Zeroable};

use super::sheet::{COVER_BITS, SOLID};
use crate::image::{Color, Format, Ratio, Xrgb8888};

/// What a [`Sheet`](super::Sheet)'s texels look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Style {
    /// Where there is no ink.
    pub paper: Color,
    /// Above 1 they glow.
    pub inks: [Color; Style::INKS],
}

impl Style {
    /// How many inks a board has.
    pub const INKS: usize = 8;

    /// Each texel's opaque `0xAARRGGBB` in a buffer of this ratio.
    pub fn fill_palette(&self, ratio: Ratio, palette: &mut [u32; 256]) {
        let paper = ratio.encode(self.paper).map(u32::from);
        for (&ink, shades) in self.inks.iter().zip(palette.chunks_mut(1 << COVER_BITS)) {
            let ink = ratio.encode(ink).map(u32::from);
            for (cover, shade) in (0..).zip(shades) {
                let share = (cover * 256 + 15) / u32::from(SOLID);
                let mixed = [0, 1, 2]
                    .map(|i| ((ink[i] * share + paper[i] * (256 - share) + 128) >> 8) as u8);
                *shade = 0xff00_0000 | Xrgb8888::from_rgb(mixed);
            }
        }
    }
}
