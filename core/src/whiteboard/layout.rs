//! How much memory a board takes.

use super::Sheet;
use super::board::Head;
use super::trail::Event;
use crate::math::Fx;

/// What the shown texels are laid out for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Sheet,
    Texture,
    FilteredTexture,
}

/// The sizes of a [`Board`](super::Board).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub(super) size: [u16; 2],
    pub(super) events: u32,
    pub(super) purpose: Purpose,
    pub(super) is_gradual: bool,
}

impl Layout {
    const MAX_SAMPLES: u32 = 1 << 20;

    /// A sheet of up to [`Sheet::MAX_SIDE`] texels each way, and undo for up to 2²⁰ samples.
    pub const fn new(columns: u16, rows: u16, samples: u32) -> Option<Self> {
        match (columns, rows, samples) {
            (1..=Sheet::MAX_SIDE, 1..=Sheet::MAX_SIDE, 1..=Self::MAX_SAMPLES) => Some(Self {
                size: [columns, rows],
                events: samples,
                purpose: Purpose::Sheet,
                is_gradual: false,
            }),
            _ => None,
        }
    }

    /// The same with room for [`Board::into_texture`](super::Board::into_texture), whose sides
    /// are powers of two.
    pub const fn textured(mut self) -> Self {
        self.purpose = Purpose::Texture;
        self
    }

    /// The same with mip levels and bilinear filtering in that texture.
    pub const fn filtered(mut self) -> Self {
        self.purpose = Purpose::FilteredTexture;
        self
    }

    /// The same, but undo and redo show only as [`Board::catch_up`](super::Board::catch_up) is
    /// called. A microcontroller would take several frames to repaint a long stroke.
    pub const fn gradual(mut self) -> Self {
        self.is_gradual = true;
        self
    }

    /// How many `u32`s [`Board::new`](super::Board::new) needs.
    pub const fn words(self) -> usize {
        let base = self.size[0] as usize * self.size[1] as usize;
        let bytes =
            size_of::<Head>() + self.events as usize * size_of::<Event>() + self.texels() + base;
        bytes.div_ceil(4)
    }

    /// The part of its texture that the sheet fills, across and down.
    pub fn coverage(self) -> [Fx; 2] {
        [0, 1].map(|axis| Fx::saturating_from_num(self.size[axis]) / self.sides()[axis] as i32)
    }

    pub(super) const fn sides(self) -> [usize; 2] {
        let [across, down] = [self.size[0] as usize, self.size[1] as usize];
        match self.purpose {
            Purpose::Sheet => [across, down],
            _ => [across.next_power_of_two(), down.next_power_of_two()],
        }
    }

    /// With the mip levels.
    pub(super) const fn texels(self) -> usize {
        let [mut across, mut down] = self.sides();
        let mut texels = across * down;
        while matches!(self.purpose, Purpose::FilteredTexture) && across * down > 1 {
            (across, down) = (across.div_ceil(2), down.div_ceil(2));
            texels += across * down;
        }
        texels
    }
}
