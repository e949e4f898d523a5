//! What a pen does, and the stamps that follow from it.
//!
//! A curve needs the sample after it, so a line is drawn one sample behind the pen, and catches
//! up when the pen rests or lifts.

use bytemuck::{Pod, Zeroable};

use super::{PENS, Sample, Spacing, Stamp, Style, stamps};

/// What a stroke is drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Nib(u8);

impl Nib {
    /// It rubs ink out.
    pub const ERASER: Self = Self(Style::INKS as u8);

    /// One of the [`Style`]'s inks, counted from 0.
    pub const fn ink(ink: u8) -> Self {
        Self(ink % Style::INKS as u8)
    }

    /// The same with another way of counting stamps.
    pub const fn spaced(self, spacing: Spacing) -> Self {
        Self(self.0 & 0xf | (spacing as u8) << 4)
    }

    pub(super) fn color(self) -> Option<u8> {
        Some(self.0 & 0xf).filter(|&ink| usize::from(ink) < Style::INKS)
    }

    fn spacing(self) -> Spacing {
        Spacing::ALL[usize::from(self.0 >> 4) % Spacing::ALL.len()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Press,
    Drag,
    Rest,
    Lift,
    /// Wipes the board. It is a stroke by itself.
    Clear,
}

/// One thing that a pen did. Any bytes make one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Event {
    pub sample: Sample,
    pub nib: Nib,
    /// The pen in three bits, the action in the next three, and [`Self::UNDONE`].
    bits: u8,
}

impl Event {
    const UNDONE: u8 = 0x80;

    pub fn new(pen: usize, action: Action, nib: Nib, sample: Sample) -> Self {
        Self {
            sample,
            nib,
            bits: (pen % PENS) as u8 | (action as u8) << 3,
        }
    }

    pub fn pen(self) -> usize {
        usize::from(self.bits & 7).min(PENS - 1)
    }

    pub fn action(self) -> Action {
        let known = [
            Action::Press,
            Action::Drag,
            Action::Rest,
            Action::Lift,
            Action::Clear,
        ];
        *known
            .get(usize::from(self.bits >> 3 & 7))
            .unwrap_or(&Action::Rest)
    }

    pub fn starts_stroke(self) -> bool {
        matches!(self.action(), Action::Press | Action::Clear)
    }

    pub fn is_undone(self) -> bool {
        self.bits & Self::UNDONE != 0
    }

    pub fn toggle_undone(&mut self) {
        self.bits ^= Self::UNDONE;
    }
}

/// A pen's latest samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Trail {
    /// The newest first.
    samples: [Sample; 3],
    /// How many of them count. 0 while the pen is up.
    count: u8,
    pub nib: Nib,
}

impl Trail {
    pub fn is_down(&self) -> bool {
        self.count > 0
    }

    /// Whether the line has yet to reach the pen.
    pub fn lags(&self) -> bool {
        self.count > 1
    }

    pub fn latest(&self) -> Sample {
        self.samples[0]
    }

    /// The ends of the line that an event draws, if it draws one.
    pub fn ends(&self, event: Event) -> Option<[Sample; 2]> {
        match event.action() {
            Action::Press => Some([event.sample; 2]),
            Action::Clear => None,
            _ => self.lags().then_some([self.samples[1], self.samples[0]]),
        }
    }

    /// That line's stamps.
    pub fn mark(&self, event: Event, mut mark: impl FnMut(Stamp, Nib)) {
        if event.action() == Action::Press {
            mark(event.sample.stamp(), event.nib);
        } else if let Some(ends) = self.ends(event) {
            let neighbours = [
                (self.count > 2).then_some(self.samples[2]),
                (event.action() == Action::Drag).then_some(event.sample),
            ];
            stamps(ends, neighbours, self.nib.spacing()).for_each(|stamp| mark(stamp, self.nib));
        }
    }

    /// Takes in an event.
    pub fn advance(&mut self, event: Event) {
        let [to, from, _] = self.samples;
        match event.action() {
            Action::Press => {
                (self.samples[0], self.count, self.nib) = (event.sample, 1, event.nib);
            }
            Action::Drag if self.is_down() => {
                (self.samples, self.count) = ([event.sample, to, from], self.count.min(2) + 1)
            }
            Action::Rest => self.count = self.count.min(1),
            _ => self.count = 0,
        }
    }
}
