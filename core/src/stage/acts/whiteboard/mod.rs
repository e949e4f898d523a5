//! A whiteboard on the stage.

mod artwork;
mod desk;
mod surface;

pub use artwork::Artwork;

use self::desk::Desk;
use self::surface::Surface;
use super::{Act, Caption, Control, Moment, Needs, Phase};
use crate::cartridge::Cartridge;
use crate::cartridge::whiteboard::WhiteboardRecord;
use crate::image::{Ratio, Texture};
use crate::math::Fx;
use crate::stage::arena::Arena;
use crate::stage::band::Band;
use crate::stage::scenery::Scenery;
use crate::stage::{Buttons, Settings};
use crate::whiteboard::{Board, Drawing, Layout};

const DESK_WORDS: usize = size_of::<Desk>() / 4;
/// A finished demonstration stays for so many ticks.
const ADMIRING_TICKS: u32 = 300;

pub(in crate::stage) struct Whiteboard<'a> {
    surface: Surface,
    texture: Texture<'a>,
    /// What a texel of 255 means.
    brightest: Fx,
    caption: Option<Caption>,
}

fn layout(record: &WhiteboardRecord) -> Option<Layout> {
    let layout = Layout::new(record.size[0], record.size[1], record.samples)?;
    Some(if record.is_filtered == 0 {
        layout
    } else {
        layout.filtered()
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
        Some(Needs {
            lasting: DESK_WORDS + layout(cartridge.single()?)?.words(),
            frame: 256,
            spare: 0,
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
        desk.tick(moment, record, &mut board);
        if desk.is_demonstrating != 0 {
            demonstrate(cartridge, memory, 1);
        }
    }

    fn show(scenery: &Scenery<'a>, memory: &'a mut [u32], arena: &mut Arena<'a>) -> Option<Self> {
        let record: &WhiteboardRecord = scenery.state.cartridge.single()?;
        let (desk, board) = open(record, memory)?;
        // A material's colour is at most 8.
        let brightest = scenery.ratio.get().min(Fx::ONE * 8);
        let palette: &mut [u32; 256] = arena.take::<u32>(256)?.try_into().ok()?;
        record.style.fill_palette(Ratio::new(brightest), palette);
        Some(Self {
            surface: Surface::new(record, scenery.world),
            texture: board.into_texture(palette)?,
            brightest,
            caption: desk.caption(),
        })
    }

    fn draw(&self, phase: Phase, band: &mut Band<'_>) {
        self.surface.draw(phase, band, self.texture, self.brightest);
    }

    fn caption(&self) -> Option<Caption> {
        self.caption.clone()
    }
}
