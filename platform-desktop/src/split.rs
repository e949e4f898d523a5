//! The split screen: twins of a stage, given the same input and shown side by side.
//!
//! Each pane shows the middle of its twin's whole frame, so all show the same things at their
//! usual size.

use std::ops::Range;

use halation_core::math::Fx;
use halation_core::stage::{Effects, Input, Settings, StageError, Turn};

use crate::options::effect_names;
use crate::picture::Picture;
use crate::session::Stage;

const RATIO_DIAL: &str = "exposure.ratio";
const RATIOS: [i32; 3] = [1, 2, 4];

/// What the panes differ in.
#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    /// The effects that are on, and none.
    AllEffects,
    /// With an effect and without it.
    Effect(Effects),
    /// The HDR ratio.
    Ratios,
}

/// One of the things compared.
pub struct Pane<'a> {
    pub label: String,
    pub stage: Stage<'a>,
    on: Effects,
    off: Effects,
    turn: Option<Turn>,
}

impl Pane<'_> {
    /// Its own version of the main stage's settings.
    pub fn settings(&self, main: Settings) -> Settings {
        let effects = (main.effects | self.on).without(self.off);
        Settings { effects, ..main }
    }
}

/// The panes, from left to right.
pub struct Split<'a> {
    pub panes: Vec<Pane<'a>>,
    whole: Picture,
}

impl<'a> Split<'a> {
    /// Twins of a stage as it is now. Ratios show from the next tick, and need their dial.
    pub fn new(comparison: Comparison, main: &Stage<'a>) -> Option<Self> {
        let pane = |label, on, off, turn| Pane {
            label,
            stage: main.clone(),
            on,
            off,
            turn,
        };
        let none = Effects::NONE;
        let with_and_without = |name: &str, on, off| {
            vec![
                pane(format!("{name} on"), on, none, None),
                pane(format!("{name} off"), none, off, None),
            ]
        };
        let panes = match comparison {
            Comparison::AllEffects => with_and_without("effects", none, Effects::ALL),
            Comparison::Effect(it) => with_and_without(&effect_names(it), it, it),
            Comparison::Ratios => {
                let dial = main.dials().find(|it| it.name == RATIO_DIAL)?.dial;
                let panes = RATIOS.map(|ratio| {
                    let value = Fx::from_num(ratio);
                    pane(
                        format!("ratio {ratio}"),
                        none,
                        none,
                        Some(Turn { dial, value }),
                    )
                });
                panes.into()
            }
        };
        let whole = Picture::default();
        Some(Self { panes, whole })
    }

    /// Gives every twin the main stage's input.
    pub fn tick(&mut self, input: &Input) {
        for Pane { stage, turn, .. } in &mut self.panes {
            let mut input = input.clone();
            let is_other = |given: &Turn| turn.is_none_or(|own| own.dial != given.dial);
            input.turn = input.turn.filter(is_other).or(*turn);
            stage.tick(&input);
        }
    }

    /// Fills `frame`. `render` draws a stage's whole frame.
    pub fn draw(
        &mut self,
        frame: &mut Picture,
        mut render: impl FnMut(&mut Stage<'a>, &mut Picture) -> Result<(), StageError>,
    ) -> Result<(), StageError> {
        let count = self.panes.len();
        for (index, pane) in self.panes.iter_mut().enumerate() {
            render(&mut pane.stage, &mut self.whole)?;
            frame.resize(self.whole.size);
            let width = frame.width();
            let (columns, source) = place(index, count, width);
            let rows = frame.pixels.chunks_mut(width);
            for (row, whole) in rows.zip(self.whole.pixels.chunks(width)) {
                row[columns.clone()].copy_from_slice(&whole[source..][..columns.len()]);
            }
        }
        Ok(())
    }
}

/// The columns of one of `count` panes in a frame, and the first column of the twin's that it shows.
pub fn place(index: usize, count: usize, width: usize) -> (Range<usize>, usize) {
    let columns = width * index / count..width * (index + 1) / count;
    let source = (width - columns.len()) / 2;
    (columns, source)
}
