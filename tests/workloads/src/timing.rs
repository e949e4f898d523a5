//! How the desktop is timed, for this engine and for llvmpipe alike.

use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::vec::Vec;

use crate::FRAMES;

/// A frame is drawn at least this often, however slow it is.
const LEAST_ROUNDS: u32 = 3;

/// Something that draws a workload's frames in RGB565.
pub trait Renderer {
    /// Draws frame `k` to the end.
    fn draw(&mut self, k: i32);
    /// The frame that was drawn last, top row first.
    fn pixels(&mut self) -> &[u16];

    /// Draws every frame, and returns their pixels end to end.
    fn frames(&mut self) -> Vec<u8> {
        let mut frames = Vec::new();
        for k in 0..FRAMES {
            self.draw(k);
            frames.extend_from_slice(bytemuck::cast_slice(self.pixels()));
        }
        frames
    }
}

/// Draws the frames in turn for about `budget`. Then writes each frame's pixels to standard
/// output, and after them, as an `f64`, the mean of each frame's least time in milliseconds.
pub fn measure(renderer: &mut impl Renderer, budget: Duration) -> io::Result<()> {
    // This round also warms the caches, and has llvmpipe compile its shaders.
    let mut answer = renderer.frames();
    let mut least = [Duration::MAX; FRAMES as usize];
    let (begun, mut rounds) = (Instant::now(), 0);
    while rounds < LEAST_ROUNDS || begun.elapsed() < budget {
        for (k, least) in (0..).zip(&mut least) {
            let start = Instant::now();
            renderer.draw(k);
            *least = start.elapsed().min(*least);
        }
        rounds += 1;
    }
    let mean = least.iter().sum::<Duration>().as_secs_f64() / f64::from(FRAMES);
    answer.extend((mean * 1e3).to_ne_bytes());
    io::stdout().write_all(&answer)
}
