//! A sheet with pens, undo and redo.
//!
//! What shows is a base sheet plus the logged events. When the log is full, its oldest event is
//! painted on the base: the picture stays, and only that stroke's undo is lost. Undoing repaints
//! the stroke's own rectangle from the base and the log.

use bytemuck::{Pod, Zeroable};

use super::log::{Ends, Log};
use super::sheet::{self, Area, EVERYWHERE};
use super::trail::{Action, Event, Trail};
use super::{HEIGHT, Nib, PENS, Sample, Sheet, Stamp};
use crate::image::{Filter, Texels, Texture, Wrap};
use crate::math::Fx;

const NOWHERE: Area = [0..0, 0..0];

/// The sizes of a [`Board`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    size: [u16; 2],
    events: u32,
    is_filtered: bool,
}

impl Layout {
    /// The most samples that can be kept for undo.
    pub const MAX_SAMPLES: u32 = 1 << 20;

    /// A sheet of up to [`Sheet::MAX_SIDE`] texels each way, and undo for so many samples.
    pub const fn new(columns: u16, rows: u16, samples: u32) -> Option<Self> {
        match (columns, rows, samples) {
            (1..=Sheet::MAX_SIDE, 1..=Sheet::MAX_SIDE, 1..=Self::MAX_SAMPLES) => Some(Self {
                size: [columns, rows],
                events: samples,
                is_filtered: false,
            }),
            _ => None,
        }
    }

    /// The same with mip levels and bilinear filtering in [`Board::into_texture`].
    pub const fn filtered(self) -> Self {
        Self {
            is_filtered: true,
            ..self
        }
    }

    /// How many `u32`s [`Board::new`] needs.
    pub const fn words(self) -> usize {
        let base = self.size[0] as usize * self.size[1] as usize;
        let bytes =
            size_of::<Head>() + self.events as usize * size_of::<Event>() + self.texels() + base;
        bytes.div_ceil(4)
    }

    /// The part of [`Board::into_texture`] that the sheet fills, across and down.
    pub fn coverage(self) -> [Fx; 2] {
        [0, 1].map(|axis| Fx::saturating_from_num(self.size[axis]) / self.sides()[axis] as i32)
    }

    /// A texture's sides are powers of two.
    const fn sides(self) -> [usize; 2] {
        [
            self.size[0].next_power_of_two() as usize,
            self.size[1].next_power_of_two() as usize,
        ]
    }

    const fn texels(self) -> usize {
        let [mut across, mut down] = self.sides();
        let mut texels = across * down;
        while self.is_filtered && across * down > 1 {
            (across, down) = (across.div_ceil(2), down.div_ceil(2));
            texels += across * down;
        }
        texels
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Head {
    ends: Ends,
    notes: Notes,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Notes {
    changes: u32,
    /// Where the mip levels are out of date.
    stale: [[u16; 2]; 2],
    pub trails: [Trail; PENS],
    /// The pens as they were before the log's oldest event.
    pub base_trails: [Trail; PENS],
}

/// A whiteboard. All of its state is in the memory that it is lent, so it may be made afresh for
/// each use. Pens are counted from 0 to [`PENS`].
#[derive(Debug)]
pub struct Board<'a> {
    layout: Layout,
    pub(super) notes: &'a mut Notes,
    pub(super) log: Log<'a>,
    /// With its mip levels.
    shown: &'a mut [u8],
    pub(super) base: Sheet<'a>,
}

impl<'a> Board<'a> {
    /// The board in `memory`, which is blank if that is all zeros. `None` if it is shorter than
    /// [`Layout::words`].
    pub fn new(layout: Layout, memory: &'a mut [u32]) -> Option<Self> {
        let mut bytes: &mut [u8] = bytemuck::cast_slice_mut(memory);
        let head: &mut Head =
            bytemuck::try_from_bytes_mut(bytes.split_off_mut(..size_of::<Head>())?).ok()?;
        let slots = bytes.split_off_mut(..layout.events as usize * size_of::<Event>())?;
        Some(Self {
            layout,
            notes: &mut head.notes,
            log: Log {
                ends: &mut head.ends,
                slots: bytemuck::try_cast_slice_mut(slots).ok()?,
            },
            shown: bytes.split_off_mut(..layout.texels())?,
            base: Sheet::new(bytes, layout.size, layout.size[0].into())?,
        })
    }

    /// What is on it.
    pub fn sheet(&mut self) -> Sheet<'_> {
        Sheet::within(self.shown, self.layout.size, self.layout.sides()[0])
    }

    /// It goes up with every change.
    pub const fn changes(&self) -> u32 {
        self.notes.changes
    }

    /// Whether a pen is on the board.
    pub fn is_down(&self, pen: usize) -> bool {
        self.notes.trails[pen % PENS].is_down()
    }

    /// Puts a pen down. Whatever could be redone is forgotten.
    pub fn press(&mut self, pen: usize, nib: Nib, sample: Sample) {
        self.lift(pen);
        self.log.drop_undone();
        self.record(Event::new(pen, Action::Press, nib, sample));
    }

    /// Moves a pen that is down. The line follows one sample behind.
    pub fn drag(&mut self, pen: usize, sample: Sample) {
        let trail = self.notes.trails[pen % PENS];
        if trail.is_down() && trail.latest().stamp().center != sample.stamp().center {
            self.record(Event::new(pen, Action::Drag, trail.nib, sample));
        }
    }

    /// Lets the line catch up with a pen that has stopped.
    pub fn rest(&mut self, pen: usize) {
        if self.notes.trails[pen % PENS].lags() {
            self.record_bare(pen, Action::Rest);
        }
    }

    /// Ends a pen's stroke, if it has one.
    pub fn lift(&mut self, pen: usize) {
        if self.is_down(pen) {
            self.record_bare(pen, Action::Lift);
        }
    }

    /// Wipes it, in a way that can be undone.
    pub fn clear(&mut self) {
        (0..PENS).for_each(|pen| self.lift(pen));
        self.log.drop_undone();
        self.record_bare(0, Action::Clear);
    }

    /// Makes it blank, with nothing to undo.
    pub fn reset(&mut self) {
        *self.log.ends = Zeroable::zeroed();
        (self.notes.trails, self.notes.base_trails) = Default::default();
        self.base.rows(&EVERYWHERE).for_each(|row| row.fill(0));
        self.repaint(&EVERYWHERE);
    }

    /// Lifts every pen, and takes back the stroke that began last. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        (0..PENS).for_each(|pen| self.lift(pen));
        let start = self
            .log
            .iter()
            .rposition(|it| it.starts_stroke() && !it.is_undone());
        start.map(|start| self.toggle(start)).is_some()
    }

    /// Brings back what was undone last. Returns whether there was anything.
    pub fn redo(&mut self) -> bool {
        let start = self
            .log
            .iter()
            .position(|it| it.starts_stroke() && it.is_undone());
        start.map(|start| self.toggle(start)).is_some()
    }

    /// It as a texture, with colours from [`Style::fill_palette`](super::Style::fill_palette).
    pub fn into_texture(self, palette: &'a [u32; 256]) -> Option<Texture<'a>> {
        let (sides, stale) = (self.layout.sides(), self.stale());
        sheet::shrink(self.shown, sides, stale);
        self.notes.stale = Zeroable::zeroed();
        let texels = Texels::Paletted {
            indices: self.shown,
            palette,
        };
        let mut texture = Texture::new(sides[0] as u16, sides[1] as u16, texels).ok()?;
        if self.layout.is_filtered {
            (texture.filter, texture.wrap) = (Filter::Bilinear, [Wrap::Clamp; 2]);
        }
        Some(texture)
    }

    fn record_bare(&mut self, pen: usize, action: Action) {
        self.record(Event::new(pen, action, Nib::default(), Sample::default()));
    }

    pub(super) fn record(&mut self, event: Event) {
        if let Some(oldest) = self.log.push(event) {
            paint(
                &mut self.base,
                &mut self.notes.base_trails,
                oldest,
                &EVERYWHERE,
            );
        }
        let mut trails = self.notes.trails;
        let area = paint(&mut self.sheet(), &mut trails, event, &EVERYWHERE);
        self.notes.trails = trails;
        self.touch(&area);
    }

    /// Undoes or redoes the stroke that starts at this place in the log.
    fn toggle(&mut self, start: usize) {
        let (first, mut trail, mut area) = (self.log.get(start), Trail::default(), NOWHERE);
        for index in start..self.log.len() {
            let event = self.log.get(index);
            if event.pen() != first.pen() {
                continue;
            }
            if index > start && event.starts_stroke() {
                break;
            }
            self.log.get_mut(index).toggle_undone();
            trail.follow(
                event,
                |_| true,
                |stamp, _| area = sheet::union(&area, &self.base.area(&stamp)),
            );
        }
        self.repaint(if first.action() == Action::Clear {
            &EVERYWHERE
        } else {
            &area
        });
    }

    pub(super) fn repaint(&mut self, area: &Area) {
        let mut sheet = Sheet::within(self.shown, self.layout.size, self.layout.sides()[0]);
        sheet
            .rows(area)
            .zip(self.base.rows(area))
            .for_each(|(shown, base)| shown.copy_from_slice(base));
        let mut trails = self.notes.base_trails;
        for event in self.log.iter() {
            paint(&mut sheet, &mut trails, event, area);
        }
        self.touch(area);
    }

    fn stale(&self) -> Area {
        self.notes
            .stale
            .map(|[start, end]| start.into()..end.into())
    }

    fn touch(&mut self, area: &Area) {
        let whole = self.layout.size.map(|side| 0..side.into());
        let stale = sheet::overlap(&sheet::union(&self.stale(), area), &whole);
        self.notes.stale = stale.map(|it| [it.start as u16, it.end as u16]);
        self.notes.changes = self.notes.changes.wrapping_add(1);
    }
}

/// Paints the part of an event that lies within `limit`, and returns what may have changed.
fn paint(sheet: &mut Sheet<'_>, trails: &mut [Trail; PENS], event: Event, limit: &Area) -> Area {
    if event.is_undone() {
        return NOWHERE;
    }
    if event.action() == Action::Clear {
        sheet.rows(limit).for_each(|row| row.fill(0));
        return limit.clone();
    }
    let (rows, mut area) = (sheet.size()[1], NOWHERE);
    // A curve stays within its chord's length of either end.
    let matters = |ends: [Sample; 2]| {
        let [from, to] = ends.map(Sample::stamp);
        let reach = from.center[0].dist(to.center[0])
            + from.center[1].dist(to.center[1])
            + from.diameter.max(to.diameter);
        let texel = |points: Fx| points.to_num::<i32>() * i32::from(rows) / HEIGHT;
        let slack = i32::from(rows) / HEIGHT + 2;
        (0..2).all(|axis| {
            let [least, most] = [-reach, reach].map(|it| texel(from.center[axis] + it));
            ((least - slack).max(0) as usize) < limit[axis].end
                && most + slack >= limit[axis].start as i32
        })
    };
    trails[event.pen()].follow(event, matters, |stamp: Stamp, nib| {
        area = sheet::union(&area, &sheet.area(&stamp));
        sheet.stamp_within(&stamp, nib.color(), limit);
    });
    area
}
