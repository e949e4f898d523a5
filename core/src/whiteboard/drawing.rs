//! A board as bytes. docs/formats.md gives the layout.

use core::fmt;

use bytemuck::{Pod, Zeroable};
use crc::{CRC_32_ISO_HDLC, Crc, NoTable};

use super::sheet::EVERYWHERE;
use super::trail::{Event, Trail};
use super::{Board, Layout, PENS, Sheet, Style};

const MAGIC: [u8; 8] = *b"HALBOARD";
const VERSION: u32 = 1;
const CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);

/// Why bytes are not a drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum DrawingError {
    /// They are some other kind of file.
    Foreign,
    /// A later version of Halation wrote them.
    Newer,
    /// They are cut short or changed.
    Damaged,
}

impl fmt::Display for DrawingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Foreign => "this is not a Halation drawing",
            Self::Newer => "a newer Halation saved this drawing; update to open it",
            Self::Damaged => "the drawing is truncated or damaged",
        })
    }
}

impl core::error::Error for DrawingError {}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    size: [u16; 2],
    events: u32,
    /// 0, or all of the sheet's rows.
    base_rows: u32,
    style: Style,
    trails: [Trail; PENS],
}

/// A checked view of a saved board: its strokes, its colours, and whatever was too old to undo.
#[derive(Clone, Copy, Debug)]
pub struct Drawing<'a> {
    header: Header,
    events: &'a [u8],
    base: &'a [u8],
}

impl<'a> Drawing<'a> {
    /// Checks the bytes of [`Board::save`].
    ///
    /// # Errors
    /// See [`DrawingError`].
    pub fn new(bytes: &'a [u8]) -> Result<Self, DrawingError> {
        let version = bytes
            .strip_prefix(&MAGIC)
            .ok_or(DrawingError::Foreign)?
            .first_chunk();
        if version.is_some_and(|&it| u32::from_le_bytes(it) > VERSION) {
            return Err(DrawingError::Newer);
        }
        let is_intact =
            |(body, &sum): (&[u8], &[u8; 4])| CRC.checksum(body) == u32::from_le_bytes(sum);
        let drawing =
            Self::trusted(bytes).filter(|_| bytes.split_last_chunk().is_some_and(is_intact));
        drawing.ok_or(DrawingError::Damaged)
    }

    /// The same without the checksum, for bytes that a cartridge's covers.
    pub(crate) fn trusted(bytes: &'a [u8]) -> Option<Self> {
        let (body, _) = bytes.split_last_chunk::<4>()?;
        let (header, rest) = body.split_at_checked(size_of::<Header>())?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        let [columns, rows] = header.size;
        Layout::new(columns, rows, header.events.max(1))?;
        let (events, base) = rest.split_at_checked(header.events as usize * size_of::<Event>())?;
        let is_sound = header.version == VERSION
            && [0, rows.into()].contains(&header.base_rows)
            && base.len() == header.base_rows as usize * usize::from(columns);
        is_sound.then_some(Self {
            header,
            events,
            base,
        })
    }

    /// The colours that it was drawn in.
    pub const fn style(&self) -> Style {
        self.header.style
    }

    /// The columns and rows of the sheet that it was drawn on.
    pub const fn size(&self) -> [u16; 2] {
        self.header.size
    }

    /// How many things its pens did.
    pub const fn steps(&self) -> u32 {
        self.header.events
    }

    fn event(&self, step: u32) -> Option<Event> {
        let bytes = self
            .events
            .chunks_exact(size_of::<Event>())
            .nth(step as usize)?;
        Some(bytemuck::pod_read_unaligned(bytes))
    }
}

impl Board<'_> {
    /// Writes it as a [`Drawing`], less what has been undone.
    pub fn save(&self, style: &Style, mut write: impl FnMut(&[u8])) {
        let size @ [_, rows] = self.base.size();
        let has_base = (0..rows).any(|y| self.base.row(y).iter().any(|&texel| texel != 0));
        let events = self.log.iter().filter(|it| !it.is_undone());
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            size,
            events: events.clone().count() as u32,
            base_rows: if has_base { rows.into() } else { 0 },
            style: *style,
            trails: self.notes.base_trails,
        };
        let mut digest = CRC.digest();
        let mut part = |bytes: &[u8]| {
            digest.update(bytes);
            write(bytes);
        };
        part(bytemuck::bytes_of(&header));
        events.for_each(|event| part(bytemuck::bytes_of(&event)));
        (0..header.base_rows).for_each(|y| part(self.base.row(y as u16)));
        write(&digest.finalize().to_le_bytes());
    }

    /// Puts a drawing on a blank board of any size, with every pen lifted.
    pub fn open(&mut self, drawing: &Drawing<'_>) {
        resample(drawing, &mut self.base);
        (self.notes.trails, self.notes.base_trails) =
            (drawing.header.trails, drawing.header.trails);
        self.repaint(&EVERYWHERE);
        (0..drawing.steps()).for_each(|step| self.replay(drawing, step));
        (0..PENS).for_each(|pen| self.lift(pen));
    }

    /// Does one of a drawing's [steps](Drawing::steps) again, to show it being drawn.
    pub fn replay(&mut self, drawing: &Drawing<'_>, step: u32) {
        if let Some(event) = drawing.event(step).filter(|it| !it.is_undone()) {
            self.record(event);
        }
    }
}

/// Both sheets are as high as the board, and start at its left.
fn resample(drawing: &Drawing<'_>, sheet: &mut Sheet<'_>) {
    let ([columns, rows], own_rows) = (
        drawing.size().map(usize::from),
        usize::from(sheet.size()[1]),
    );
    let nearest = |texel: usize| (2 * texel + 1) * rows / (2 * own_rows);
    for (y, row) in sheet.rows(&EVERYWHERE).enumerate() {
        let Some(source) = drawing.base.chunks(columns).nth(nearest(y)) else {
            return;
        };
        for (x, texel) in row.iter_mut().enumerate() {
            *texel = source.get(nearest(x)).copied().unwrap_or(0);
        }
    }
}
