//! `halation boards`.

use anyhow::Result;
use halation_packer::board::Board;

use crate::console;
use crate::options::size_text;

/// Lists the built-in boards, name first, each with how far it has been verified.
pub fn run() -> Result<()> {
    Board::all().try_for_each(|board| {
        console::answer(format_args!(
            "{:17}{:9}{:9}{}: {}",
            board.name,
            board.chip.name(),
            size_text(board.panel()),
            board.description,
            board.verified
        ))
    })
}
