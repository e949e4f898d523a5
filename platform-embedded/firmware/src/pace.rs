//! Frames come every so many ticks, so that motion is even.

use halation_core::image::Size;

pub const TICKS_PER_SECOND: u32 = 60;
const TICK_MICROS: u32 = 1_000_000_u32.div_ceil(TICKS_PER_SECOND);
/// Below 10 frames a second time slows down, or dear ticks would make each frame later still.
const MOST_TICKS: u32 = 6;
/// The pace quickens only after so many frames in a row that could have kept it.
const PATIENCE: u32 = 15;

/// How many ticks each frame lasts.
pub struct Pace {
    ticks: u32,
    least: u32,
    most: u32,
    early_frames: u32,
}

impl Pace {
    /// `fixed` is a number of ticks, or 0 for the fewest that the work and the wire allow.
    pub fn new(fixed: u16, panel: Size, wire_hertz: u32) -> Self {
        let bits_a_second = panel.pixels() as u32 * 16 * TICKS_PER_SECOND;
        let sending = bits_a_second.div_ceil(wire_hertz).clamp(1, MOST_TICKS);
        let (least, most) = match fixed.into() {
            0 => (sending, MOST_TICKS),
            fixed => (fixed, fixed),
        };
        Self {
            ticks: least,
            least,
            most,
            early_frames: 0,
        }
    }

    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Learns how long a frame's work took, and says how long to rest before the next.
    pub fn rest_after(&mut self, work_micros: u32) -> u32 {
        let needed = work_micros
            .div_ceil(TICK_MICROS)
            .clamp(self.least, self.most);
        self.early_frames = if needed < self.ticks {
            self.early_frames + 1
        } else {
            0
        };
        if needed > self.ticks {
            self.ticks = needed;
        } else if self.early_frames == PATIENCE {
            (self.ticks, self.early_frames) = (self.ticks - 1, 0);
        }
        (self.ticks * TICK_MICROS).saturating_sub(work_micros)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PANEL: Size = Size::new(240, 240).unwrap();

    #[test]
    fn it_slows_at_once_and_quickens_with_patience_as_far_as_the_wire_allows() {
        let mut pace = Pace::new(0, PANEL, 50_000_000);
        assert_eq!((pace.rest_after(1000), pace.ticks()), (32_334, 2));
        assert_eq!((pace.rest_after(40_000), pace.ticks()), (10_001, 3));
        let ticks = [(); 40].map(|()| (pace.rest_after(1000), pace.ticks()).1);
        assert_eq!((ticks[13], ticks[14], ticks[39]), (3, 2, 2));
        assert_eq!((pace.rest_after(u32::MAX), pace.ticks()), (0, MOST_TICKS));
        assert_eq!(Pace::new(0, PANEL, 62_500_000).ticks(), 1);
    }

    #[test]
    fn a_fixed_pace_stays() {
        let mut pace = Pace::new(2, PANEL, 50_000_000);
        assert_eq!((pace.rest_after(90_000), pace.ticks()), (0, 2));
    }
}
