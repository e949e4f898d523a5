//! What the user has drawn, for a player to save.

use super::open;
use crate::cartridge::whiteboard::WhiteboardRecord;
use crate::image::Ratio;
use crate::stage::Stage;
use crate::stage::arena::Arena;
use crate::whiteboard::{Board, Style};

/// A stage's whiteboard.
#[derive(Debug)]
pub struct Artwork<'a> {
    board: Board<'a>,
    style: Style,
    changes: u32,
}

impl<A: AsMut<[u32]>> Stage<'_, A> {
    /// Its whiteboard, if it has one.
    pub fn artwork(&mut self) -> Option<Artwork<'_>> {
        let record: &WhiteboardRecord = self.state.cartridge.single()?;
        let (_, memory) = self.state.plan.share_out(&mut Arena(self.arena.as_mut()))?;
        let (desk, board) = open(record, memory.of("Whiteboard")?)?;
        let changes = match desk.is_demonstrating {
            0 => board.changes().wrapping_sub(desk.opened_changes),
            _ => 0,
        };
        Some(Artwork {
            board,
            style: record.style,
            changes,
        })
    }
}

impl Artwork<'_> {
    /// It goes up with every change that the user makes, from 0.
    pub const fn changes(&self) -> u32 {
        self.changes
    }

    /// Writes it as a [`Drawing`](crate::whiteboard::Drawing).
    pub fn save(&self, write: impl FnMut(&[u8])) {
        self.board.save(&self.style, write);
    }

    /// Its picture's width and height.
    pub fn size(&mut self) -> [u16; 2] {
        self.board.sheet().size()
    }

    /// Its picture, without glow: `0x00RRGGBB` for each pixel, from the top left.
    pub fn paint(&mut self, mut pixel: impl FnMut(u32)) {
        let (mut palette, sheet) = ([0; 256], self.board.sheet());
        self.style.fill_palette(Ratio::ONE, &mut palette);
        for &texel in (0..sheet.size()[1]).flat_map(|y| sheet.row(y)) {
            pixel(palette[usize::from(texel)] & 0xff_ffff);
        }
    }
}
