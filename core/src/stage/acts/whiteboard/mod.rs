//! A whiteboard on the stage.

mod artwork;
mod desk;
mod panel;
mod surface;

pub use artwork::Artwork;

use self::desk::Desk;
use self::panel::Panel;
use self::surface::Face;
use super::{Act, Caption, Control, Moment, Needs, Phase};
use crate::cartridge::Cartridge;
use crate::cartridge::whiteboard::WhiteboardRecord;
use crate::stage::arena::Arena;
use crate::stage::band::{Band, with_canvas};
use crate::stage::scenery::Scenery;
use crate::stage::{Buttons, Settings};
use crate::whiteboard::{Board, Drawing, Layout, Lightbox};

const DESK_WORDS: usize = size_of::<Desk>() / 4;
/// A finished demonstration stays for so many ticks.
const ADMIRING_TICKS: u32 = 300;

pub(in crate::stage) struct Whiteboard<'a> {
    showing: Showing<'a>,
    caption: Option<Caption>,
}

enum Showing<'a> {
    Face(Face<'a>),
    Panel(Panel<'a>),
}

fn is_on_panel(record: &WhiteboardRecord) -> bool {
    record.is_flat() && record.is_filtered == 0
}

fn layout(record: &WhiteboardRecord) -> Option<Layout> {
    let layout = Layout::new(record.size[0], record.size[1], record.samples)?;
    Some(match record.is_filtered {
        0 if record.is_flat() => layout.gradual(),
        0 => layout.gradual().textured(),
        _ => layout.filtered(),
    })
}

fn open<'m>(record: &WhiteboardRecord, memory: &'m mut [u32]) -> Option<(&'m mut Desk, Board<'m>)> {
    let (desk, board) = memory.split_at_mut_checked(DESK_WORDS)?;
    let desk = bytemuck::try_cast_slice_mut(desk).ok()?.first_mut()?;
    Some((desk, Board::new(layout(record)?, board)?))
}

/// Writes so many more steps of the demonstration, starting afresh once it has been admired.
fn demonstrate(cartridge: &Cartridge<'_>, memory: &mut [u32], steps: u32) -> Option<()> {
    let record: &WhiteboardRecord = cartridge.single()?;
    let drawing = Drawing::trusted(cartridge.array(record.demonstration)?)?;
    let (desk, mut board) = open(record, memory)?;
    for _ in 0..steps.min(drawing.steps()) {
        board.replay(&drawing, desk.shown_steps);
        desk.shown_steps = desk.shown_steps.saturating_add(1);
    }
    if desk.shown_steps > drawing.steps() + ADMIRING_TICKS {
        desk.shown_steps = 0;
        board.reset();
    }
    Some(())
}

impl<'a> Act<'a> for Whiteboard<'a> {
    fn needs(cartridge: &Cartridge<'_>, _: &Settings, _: u16) -> Option<Needs> {
        let record: &WhiteboardRecord = cartridge.single()?;
        let lasting = DESK_WORDS + layout(record)?.words();
        let (frame, spare) = match is_on_panel(record) {
            true => (Lightbox::words(record.size), record.size[0].into()),
            false => (256, 0),
        };
        Some(Needs {
            lasting,
            frame,
            spare,
        })
    }

    fn controls(_: &Cartridge<'_>) -> &'static [(Control, &'static str)] {
        &[
            (Control::Drag, "draw"),
            (Control::Wheel, "pen width"),
            (Control::Press(Buttons::KIND), "next colour"),
            (Control::Press(Buttons::TOOL), "next pen or eraser"),
            (Control::Press(Buttons::UNDO), "undo"),
            (Control::Press(Buttons::REDO), "redo"),
            (Control::Press(Buttons::CLEAR), "wipe the board"),
            (
                Control::Press(Buttons::DEBUG),
                "5, 10, 15 or adaptive stamps",
            ),
        ]
    }

    fn start(moment: &mut Moment<'_>, memory: &mut [u32]) {
        let cartridge = &moment.state.cartridge;
        let Some(record) = cartridge.single::<WhiteboardRecord>() else {
            return;
        };
        if let Some((desk, mut board)) = open(record, memory) {
            *desk = Desk::new(record);
            if let Some(drawing) = cartridge.array(record.drawing).and_then(Drawing::trusted) {
                board.open(&drawing);
            }
            desk.opened_changes = board.changes();
        }
        demonstrate(cartridge, memory, record.head_start);
    }

    fn tick(moment: &mut Moment<'_>, memory: &mut [u32]) {
        let cartridge = &moment.state.cartridge;
        let record = cartridge.single::<WhiteboardRecord>();
        let Some((record, (desk, mut board))) = record.and_then(|it| Some((it, open(it, memory)?)))
        else {
            return;
        };
        // First, so that the tick in which a stroke is undone repaints none of it.
        board.catch_up();
        desk.tick(moment, record, &mut board);
        if desk.is_demonstrating != 0 {
            demonstrate(cartridge, memory, 1);
        }
    }

    fn show(scenery: &Scenery<'a>, memory: &'a mut [u32], arena: &mut Arena<'a>) -> Option<Self> {
        let record: &WhiteboardRecord = scenery.state.cartridge.single()?;
        let (desk, board) = open(record, memory)?;
        let showing = if is_on_panel(record) {
            let (sheet, room) = (
                board.into_sheet(),
                arena.take(Lightbox::words(record.size))?,
            );
            let lightbox = Lightbox::new(sheet, &record.style, scenery.ratio, record.halo, room)?;
            Showing::Panel(Panel::new(lightbox, record, scenery))
        } else {
            let palette = arena.take(256)?.first_chunk_mut()?;
            Showing::Face(Face::new(board, record, scenery, palette)?)
        };
        Some(Self {
            showing,
            caption: desk.caption(),
        })
    }

    fn draw(&self, phase: Phase, band: &mut Band<'_>) {
        match &self.showing {
            Showing::Face(face) => face.draw(phase, band),
            Showing::Panel(panel) if phase == Phase::Top => {
                with_canvas!(band.canvas, |canvas| panel.draw(canvas.color(), band.spare));
            }
            Showing::Panel(_) => {}
        }
    }

    fn hides_backdrop(&self) -> bool {
        matches!(&self.showing, Showing::Panel(panel) if panel.fills_frame)
    }

    fn caption(&self) -> Option<Caption> {
        self.caption.clone()
    }
}
