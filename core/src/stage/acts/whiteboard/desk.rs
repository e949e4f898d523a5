//! Each player's pen, and what their input does to the board.

use core::fmt::Write;

use bytemuck::{Pod, Zeroable};

use super::surface::Surface;
use super::{Caption, Moment};
use crate::cartridge::whiteboard::WhiteboardRecord;
use crate::math::{Fx, exp2};
use crate::stage::hands::Touch;
use crate::stage::{Buttons, Grip};
use crate::whiteboard::{Board, HEIGHT, Nib, PENS, Sample, Spacing, Style};

/// Each tool's name, and its width over the scene's own. The last rubs out.
const TOOLS: [(&str, Fx); 4] = [
    ("pen", Fx::ONE),
    ("fine pen", Fx::lit("0.5")),
    ("broad pen", Fx::lit("2.5")),
    ("eraser", Fx::lit("6")),
];
/// A notch of the wheel changes the width by 2 to this power.
const NOTCH: Fx = Fx::lit("0.25");
/// A pen that has been still for so many ticks rests.
const RESTING_TICKS: u8 = 3;
const CAPTION_TICKS: u16 = 100;
/// A line is at its thinnest from so many points a sample.
const FAST: i32 = 40;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pen {
    /// In points.
    diameter: Fx,
    /// The share of that which it writes with now: a fast line is thinner.
    swell: Fx,
    place: [Fx; 2],
    ink: u8,
    tool: u8,
    still_ticks: u8,
    padding: u8,
}

impl Pen {
    fn tool(&self) -> (&'static str, Fx) {
        TOOLS[usize::from(self.tool) % TOOLS.len()]
    }

    fn erases(&self) -> bool {
        usize::from(self.tool) == TOOLS.len() - 1
    }

    fn sample(&self) -> Sample {
        Sample::new(self.place, self.diameter.saturating_mul(self.swell))
    }
}

#[derive(Clone, Copy)]
enum Remark {
    Pen,
    Spacing,
    NothingToUndo,
    NothingToRedo,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Desk {
    pens: [Pen; PENS],
    /// How far the demonstration has come.
    pub shown_steps: u32,
    /// [`Board::changes`] before the user made any.
    pub opened_changes: u32,
    pub is_demonstrating: u8,
    spacing: u8,
    remark: u8,
    remarked_pen: u8,
    remark_ticks: u16,
    padding: u16,
}

impl Desk {
    pub fn new(record: &WhiteboardRecord) -> Self {
        let pen = |player: usize| Pen {
            diameter: record.diameter,
            ink: player as u8,
            ..Zeroable::zeroed()
        };
        Self {
            pens: core::array::from_fn(pen),
            is_demonstrating: (record.demonstration.length > 0).into(),
            spacing: record.spacing as u8,
            ..Zeroable::zeroed()
        }
    }

    pub fn tick(&mut self, moment: &Moment<'_>, record: &WhiteboardRecord, board: &mut Board<'_>) {
        let gestures = moment.gestures;
        self.remark_ticks = self.remark_ticks.saturating_sub(1);
        for (player, &pressed) in gestures.pressed.iter().enumerate() {
            self.press(player, pressed, record, board);
        }
        if gestures.wheel != 0 {
            let ([least, most], pen) = (Sample::DIAMETERS, &mut self.pens[0]);
            pen.diameter = pen
                .diameter
                .saturating_mul(exp2(NOTCH * Fx::from(gestures.wheel)))
                .clamp(least, most);
            self.say(Remark::Pen, 0);
        }
        let mut surface = None;
        let is_active = |touch: &&Touch| touch.to.grip == Grip::Primary || touch.is_release();
        for touch in gestures.touches.iter().filter(is_active) {
            let surface = surface.get_or_insert_with(|| Surface::new(record, moment.world()));
            self.follow(
                touch,
                surface.locate(moment.world(), touch.to.place()),
                record,
                board,
            );
        }
        for (player, pen) in self.pens.iter_mut().enumerate() {
            pen.still_ticks = pen.still_ticks.saturating_add(1);
            if pen.still_ticks == RESTING_TICKS + 1 && self.is_demonstrating == 0 {
                board.rest(player);
            }
        }
    }

    /// The user's first mark ends the demonstration, and none of that is kept.
    fn take_over(&mut self, board: &mut Board<'_>) {
        if core::mem::take(&mut self.is_demonstrating) != 0 {
            board.reset();
            self.opened_changes = board.changes();
        }
    }

    fn press(
        &mut self,
        player: usize,
        pressed: Buttons,
        record: &WhiteboardRecord,
        board: &mut Board<'_>,
    ) {
        let pen = &mut self.pens[player];
        if pressed.contains(Buttons::KIND) && !pen.erases() {
            pen.ink = pen.ink.wrapping_add(1) % Style::INKS as u8;
        }
        if pressed.contains(Buttons::TOOL) || pressed.contains(Buttons::KIND) && pen.erases() {
            pen.tool = pen.tool.wrapping_add(1) % TOOLS.len() as u8;
            pen.diameter = record.diameter.saturating_mul(pen.tool().1);
        }
        if pressed.contains(Buttons::KIND) || pressed.contains(Buttons::TOOL) {
            self.say(Remark::Pen, player);
        }
        if pressed.contains(Buttons::DEBUG) {
            self.spacing = self.spacing.wrapping_add(1);
            self.say(Remark::Spacing, player);
        }
        if pressed.contains(Buttons::CLEAR) {
            match self.is_demonstrating {
                0 => board.clear(),
                _ => self.take_over(board),
            }
        }
        if pressed.contains(Buttons::UNDO) && (self.is_demonstrating != 0 || !board.undo()) {
            self.say(Remark::NothingToUndo, player);
        }
        if pressed.contains(Buttons::REDO) && !board.redo() {
            self.say(Remark::NothingToRedo, player);
        }
    }

    fn follow(
        &mut self,
        touch: &Touch,
        place: Option<[Fx; 2]>,
        record: &WhiteboardRecord,
        board: &mut Board<'_>,
    ) {
        let player = usize::from(touch.to.player) % PENS;
        let width = record.aspect.saturating_mul_int(HEIGHT);
        let is_on_board = |[x, y]: [Fx; 2]| x >= 0 && y >= 0 && x <= width && y <= HEIGHT;
        // A drag from beside the board starts its stroke as it comes on.
        let is_down = self.is_demonstrating == 0 && board.is_down(player);
        let starts = !is_down && !touch.is_release() && place.is_some_and(is_on_board);
        if starts {
            self.take_over(board);
        } else if !is_down {
            return;
        }
        let spacing = self.spacing();
        let pen = &mut self.pens[player];
        if let Some(place) = place.filter(|&it| starts || it != pen.place) {
            let step = place[0]
                .saturating_dist(pen.place[0])
                .saturating_add(place[1].saturating_dist(pen.place[1]));
            let wanted = Fx::ONE - (step / FAST).min(Fx::ONE) * 2 / 5;
            pen.swell = if starts || pen.erases() {
                Fx::ONE
            } else {
                pen.swell + (wanted - pen.swell) / 4
            };
            (pen.place, pen.still_ticks) = (place, 0);
            if starts {
                let nib = if pen.erases() {
                    Nib::ERASER
                } else {
                    Nib::ink(pen.ink)
                };
                board.press(player, nib.spaced(spacing), pen.sample());
            } else {
                board.drag(player, pen.sample());
            }
        }
        if touch.is_release() || place.is_none() {
            board.lift(player);
        }
    }

    fn spacing(&self) -> Spacing {
        Spacing::ALL[usize::from(self.spacing) % Spacing::ALL.len()]
    }

    fn say(&mut self, remark: Remark, player: usize) {
        (self.remark, self.remarked_pen, self.remark_ticks) =
            (remark as u8, player as u8, CAPTION_TICKS);
    }

    pub fn caption(&self) -> Option<Caption> {
        let remarks = [
            Remark::Pen,
            Remark::Spacing,
            Remark::NothingToUndo,
            Remark::NothingToRedo,
        ];
        let remark = remarks
            .get(usize::from(self.remark))
            .filter(|_| self.remark_ticks > 0)?;
        let (pen, mut text) = (
            &self.pens[usize::from(self.remarked_pen) % PENS],
            Caption::new(),
        );
        let width = pen.diameter.saturating_round().to_num::<i32>();
        match (remark, self.spacing()) {
            (Remark::Pen, _) if pen.erases() => write!(text, "eraser, width {width}"),
            (Remark::Pen, _) => write!(
                text,
                "{}, ink {}, width {width}",
                pen.tool().0,
                u16::from(pen.ink) + 1
            ),
            (Remark::Spacing, Spacing::Adaptive) => write!(text, "adaptive stamps"),
            (Remark::Spacing, fixed) => write!(text, "{} stamps a sample", 5 * fixed as u8),
            (Remark::NothingToUndo, _) => write!(text, "nothing to undo"),
            (Remark::NothingToRedo, _) => write!(text, "nothing to redo"),
        }
        .ok()?;
        Some(text)
    }
}
