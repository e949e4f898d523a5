//! A sheet with pens, undo and redo.
//!
//! What shows is a base sheet plus the logged events. When the log is full, its oldest event is
//! painted on the base: the picture stays, and only that stroke's undo is lost. Undoing repaints
//! the stroke's own rectangle from the base and the log.

use bytemuck::{Pod, Zeroable};

use super::layout::Purpose;
use super::log::{Ends, Log};
use super::sheet::{self, Area, EVERYWHERE};
use super::trail::{Action, Event, Trail};
use super::{Layout, Nib, PENS, Sample, Sheet};
use crate::image::{Filter, Texels, Texture, Wrap};

const NOWHERE: Area = [0..0, 0..0];
/// [`Board::catch_up`] takes so many calls to go down the whole sheet.
const STRIPS: u16 = 30;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Head {
    ends: Ends,
    notes: Notes,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Notes {
    changes: u32,
    /// Where the mip levels are out of date.
    stale: Patch,
    /// Where an undo or a redo has yet to show.
    behind: Patch,
    pub trails: [Trail; PENS],
    /// The pens as they were before the log's oldest event.
    pub base_trails: [Trail; PENS],
}

/// An [`Area`] as it is stored.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Patch([[u16; 2]; 2]);

impl Patch {
    fn area(self) -> Area {
        self.0.map(|[start, end]| start.into()..end.into())
    }

    /// Grows to hold what there is of `area` on a sheet of this size.
    fn add(&mut self, area: &Area, size: [u16; 2]) {
        let whole = size.map(|side| 0..side.into());
        let both = sheet::overlap(&sheet::union(&self.area(), area), &whole);
        self.0 = both.map(|it| [it.start as u16, it.end as u16]);
    }
}

/// A whiteboard. All of its state is in the memory that it is lent, so it may be made afresh for
/// each use. Pens are counted from 0 to [`PENS`].
/// A texel's ink is within a quarter of the area that the pen covers, and 5.5% RMS.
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

    /// The same for as long as its memory is lent.
    pub fn into_sheet(self) -> Sheet<'a> {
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
        self.count_change();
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

    /// On a [gradual](Layout::gradual) board, repaints the next 30th of the sheet's height that an
    /// undo or a redo has changed. Call it once a tick.
    pub fn catch_up(&mut self) {
        let mut strip = self.notes.behind;
        let [top, bottom] = &mut strip.0[1];
        if top < bottom {
            *bottom = (top.saturating_add(self.layout.size[1].div_ceil(STRIPS))).min(*bottom);
            self.notes.behind.0[1][0] = *bottom;
            self.repaint(&strip.area());
        }
    }

    /// It as a texture, with colours from [`Style::fill_palette`](super::Style::fill_palette).
    /// `None` unless its layout is [textured](Layout::textured) or [filtered](Layout::filtered).
    pub fn into_texture(self, palette: &'a [u32; 256]) -> Option<Texture<'a>> {
        let (sides, purpose) = (self.layout.sides(), self.layout.purpose);
        if purpose == Purpose::Sheet {
            return None;
        }
        sheet::shrink(self.shown, sides, self.notes.stale.area());
        self.notes.stale = Zeroable::zeroed();
        let texels = Texels::Paletted {
            indices: self.shown,
            palette,
        };
        let mut texture = Texture::new(sides[0] as u16, sides[1] as u16, texels).ok()?;
        if purpose == Purpose::FilteredTexture {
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
        let mut sheet = Sheet::within(self.shown, self.layout.size, self.layout.sides()[0]);
        let area = paint(&mut sheet, &mut self.notes.trails, event, &EVERYWHERE);
        self.notes.stale.add(&area, self.layout.size);
        self.count_change();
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
            let reach = reach(&self.base, &trail, event);
            area = sheet::union(&area, &reach);
            trail.advance(event);
        }
        match self.layout.is_gradual {
            true => self.notes.behind.add(&area, self.layout.size),
            false => self.repaint(&area),
        }
        self.count_change();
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
        self.notes.stale.add(area, self.layout.size);
    }

    fn count_change(&mut self) {
        self.notes.changes = self.notes.changes.wrapping_add(1);
    }
}

/// The texels that an event may change, if it comes next on `trail`.
fn reach(sheet: &Sheet<'_>, trail: &Trail, event: Event) -> Area {
    match event.action() {
        Action::Clear => EVERYWHERE,
        _ => trail.ends(event).map_or(NOWHERE, |it| sheet.around(it)),
    }
}

/// Paints the part of an event that lies within `limit`, and returns what may have changed.
fn paint(sheet: &mut Sheet<'_>, trails: &mut [Trail; PENS], event: Event, limit: &Area) -> Area {
    if event.is_undone() {
        return NOWHERE;
    }
    let trail = &mut trails[event.pen()];
    let area = sheet::overlap(&reach(sheet, trail, event), limit);
    if event.action() == Action::Clear {
        sheet.rows(&area).for_each(|row| row.fill(0));
    } else if !area.iter().any(|it| it.is_empty()) {
        trail.mark(event, |stamp, nib| {
            sheet.stamp_within(&stamp, nib.color(), &area)
        });
    }
    trail.advance(event);
    area
}
