//! VSYNC without a display's signal: frames are shown only on a grid of sixtieths of a second.
//!
//! A frame that misses its line waits for the next, so the rate is 60/n, and the scene then
//! advances n ticks, so it keeps real time.

use std::time::Duration;

/// After a longer frame or a stall, the lost time is dropped and not caught up.
const MAX_TICKS: u64 = 12;

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// Where on the grid the last frame was shown. Times count from the grid's first line.
#[derive(Default)]
pub struct Pacer {
    line: u64,
}

impl Pacer {
    /// For a frame that is ready at `now`: how long it must wait, and how many ticks follow it.
    pub fn schedule(&mut self, now: Duration) -> (Duration, u32) {
        let next = (now * 60).as_secs().max(self.line) + 1;
        let ticks = (next - self.line).min(MAX_TICKS);
        self.line = next;
        let due = Duration::from_nanos((next * NANOS_PER_SECOND).div_ceil(60));
        (due.saturating_sub(now), ticks as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticks after each frame and the time at the end, for frames of these milliseconds.
    fn run(frames: &[u64]) -> (Vec<u32>, Duration) {
        let (mut pacer, mut now) = (Pacer::default(), Duration::ZERO);
        let ticks = frames.iter().map(|&work| {
            now += Duration::from_millis(work);
            let (wait, ticks) = pacer.schedule(now);
            now += wait;
            ticks
        });
        (ticks.collect(), now)
    }

    #[test]
    fn quick_frames_come_sixty_a_second() {
        assert_eq!(run(&[0; 60]), (vec![1; 60], Duration::from_secs(1)));
        assert_eq!(run(&[16; 60]), (vec![1; 60], Duration::from_secs(1)));
    }

    #[test]
    fn slow_frames_divide_the_rate_and_keep_time() {
        assert_eq!(run(&[17; 30]), (vec![2; 30], Duration::from_secs(1)));
        assert_eq!(run(&[40; 20]), (vec![3; 20], Duration::from_secs(1)));
    }

    #[test]
    fn a_stall_is_not_caught_up() {
        assert_eq!(run(&[1, 60_000, 1, 1]).0, [1, 12, 1, 1]);
    }
}
