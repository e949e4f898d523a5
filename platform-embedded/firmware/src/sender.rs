//! Sends one frame while the next is drawn.
//!
//! Bloom finishes all of a frame's rows at its very end, and sending them takes over half of a
//! frame's time. So finished rows wait in a ring at the size that they were drawn at, and an
//! interrupt hands them to DMA one by one, doubled if need be.

use core::cell::RefCell;

use critical_section::Mutex;
use halation_core::image::Size;

use crate::Wire;

/// The panel's command that starts a frame at its window's top left corner.
const WRITE_MEMORY: u8 = 0x2c;
/// The rows that wait for the panel. It is shared with an interrupt, so it lives in a `static`.
pub struct Sender<'a, W>(Mutex<RefCell<Option<Ring<'a, W>>>>);

struct Ring<'a, W> {
    wire: W,
    panel: Size,
    pixels: &'a mut [u16],
    is_doubled: bool,
    /// The pixels from one row to the next. It is even, so that rows are copied by the word.
    stride: usize,
    /// Where the oldest row starts, where the next will, and the pixels between them.
    oldest: usize,
    newest: usize,
    waiting: usize,
    /// The panel's row that is sent next.
    line: u16,
}

impl<W> Default for Sender<'_, W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> Sender<'_, W> {
    /// A sender that has no wire yet.
    pub const fn new() -> Self {
        Self(Mutex::new(RefCell::new(None)))
    }
}

impl<'a, W: Wire> Sender<'a, W> {
    /// Sends the next line, if there is one and the wire is free.
    pub fn pump(&self) {
        self.with(Ring::pump);
    }

    pub(crate) fn connect(&self, wire: W, panel: Size, memory: &'a mut [u32]) {
        let ring = Ring {
            wire,
            panel,
            pixels: bytemuck::cast_slice_mut(memory),
            is_doubled: false,
            stride: 0,
            oldest: 0,
            newest: 0,
            waiting: 0,
            line: 0,
        };
        critical_section::with(|token| self.0.replace(token, Some(ring)));
    }

    /// Queues whole rows of a frame that is `width` wide, waiting for room if need be. A frame
    /// that is narrower than the panel is doubled.
    pub(crate) fn send(&self, pixels: &[u16], width: u16) {
        for row in pixels.chunks(width.into()) {
            while self.with(|ring| ring.try_push(row)) == Some(false) {}
        }
    }

    fn with<R>(&self, work: impl FnOnce(&mut Ring<'a, W>) -> R) -> Option<R> {
        critical_section::with(|token| self.0.borrow_ref_mut(token).as_mut().map(work))
    }
}

impl<W: Wire> Ring<'_, W> {
    fn try_push(&mut self, row: &[u16]) -> bool {
        let stride = row.len().next_multiple_of(2);
        if stride != self.stride && self.waiting == 0 && self.line == 0 {
            self.is_doubled = row.len() < usize::from(self.panel.width());
            (self.stride, self.oldest, self.newest) = (stride, 0, 0);
        }
        let is_full = self.waiting > 0 && self.newest == self.oldest;
        let has_room = stride == self.stride && !is_full;
        if has_room {
            let place = &mut self.pixels[self.newest..][..row.len()];
            match bytemuck::try_cast_slice(row) {
                Ok(words) => copy(words, bytemuck::cast_slice_mut(place)),
                Err(_) => place.copy_from_slice(row),
            }
            (self.newest, self.waiting) = (self.after(self.newest), self.waiting + stride);
        }
        self.pump();
        has_room
    }

    fn after(&self, row: usize) -> usize {
        let next = row + self.stride;
        if next + self.stride > self.pixels.len() {
            return 0;
        }
        next
    }

    // Kept whole, so that the linker can put it in RAM.
    #[inline(never)]
    fn pump(&mut self) {
        if self.wire.is_busy() {
            return;
        }
        let is_repeat = self.is_doubled && self.line % 2 == 1;
        if !is_repeat {
            if self.waiting == 0 {
                return;
            }
            if self.line == 0 {
                self.wire.command(WRITE_MEMORY, &[]);
            }
            self.load_line();
        }
        self.wire.send_line(2 * usize::from(self.panel.width()));
        self.line += 1;
        if self.line == self.panel.height() {
            self.line = 0;
        }
    }

    fn load_line(&mut self) {
        let row: &[u32] = bytemuck::cast_slice(&self.pixels[self.oldest..][..self.stride]);
        let line = self.wire.line();
        if self.is_doubled {
            for (pair, &both) in line.as_chunks_mut().0.iter_mut().zip(row) {
                *pair = [both & 0xffff, both >> 16].map(|pixel| pixel * 0x1_0001);
            }
        } else {
            copy(row, line);
        }
        (self.oldest, self.waiting) = (self.after(self.oldest), self.waiting - self.stride);
    }
}

/// Copies to the start of `to`, four registers at a time. The library's copy moves one word each
/// time round, and takes three times as long. Inlined, this would call `memmove`.
#[inline(never)]
fn copy(from: &[u32], to: &mut [u32]) {
    let ((runs, rest), (places, last)) = (from.as_chunks::<12>(), to[..from.len()].as_chunks_mut());
    for (place, run) in places.iter_mut().zip(runs) {
        // This keeps the compiler from calling the library after all.
        core::hint::black_box(());
        *place = *run;
    }
    last.copy_from_slice(rest);
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;
    use std::{mem, vec};

    use halation_board::ring_bytes;

    use super::*;
    use crate::LINE_WORDS;

    /// Stays busy for a few polls after each line, and keeps each frame that it is sent.
    struct SlowWire {
        line: [u32; LINE_WORDS],
        busy_polls: u32,
        frames: Vec<Vec<u16>>,
    }

    impl Wire for SlowWire {
        fn hertz(&self) -> u32 {
            1
        }

        fn is_busy(&mut self) -> bool {
            self.busy_polls = self.busy_polls.saturating_sub(1);
            self.busy_polls > 0
        }

        fn command(&mut self, command: u8, _: &[u8]) {
            assert_eq!((command, self.busy_polls), (WRITE_MEMORY, 0));
            self.frames.push(Vec::new());
        }

        fn line(&mut self) -> &mut [u32] {
            assert_eq!(self.busy_polls, 0);
            &mut self.line
        }

        fn send_line(&mut self, bytes: usize) {
            let pixels: &[u16] = bytemuck::cast_slice(&self.line);
            self.frames.last_mut().unwrap().extend(&pixels[..bytes / 2]);
            self.busy_polls = 5;
        }
    }

    #[test]
    fn frames_of_changing_scale_arrive_whole_and_in_order() {
        for [width, height] in [[320, 240], [240, 240], [135, 240], [65, 67]] {
            let mut memory = vec![0; ring_bytes([width, height]) / 4];
            let wire = SlowWire {
                line: [0; _],
                busy_polls: 0,
                frames: Vec::new(),
            };
            let sender = Sender::new();
            sender.connect(wire, Size::new(width, height).unwrap(), &mut memory);

            let mut expected = Vec::new();
            for (number, scale) in (0..).zip([2, 2, 1, 1, 2, 1]) {
                let picture = |[width, height]: [u16; 2], scale: u16| -> Vec<u16> {
                    let row =
                        move |y| (0..width).map(move |x| x / scale + y / scale * 199 + number);
                    (0..height).flat_map(row).collect()
                };
                let drawn = [width, height].map(|side| side.div_ceil(scale));
                sender.send(&picture(drawn, 1), drawn[0]);
                expected.push(picture([width, height], scale));
            }
            (0..2000).for_each(|_| sender.pump());
            let frames = sender.with(|ring| mem::take(&mut ring.wire.frames));
            assert!(frames == Some(expected), "{width}x{height}");
        }
    }
}
