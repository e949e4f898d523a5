//! How the desktop is timed, for this engine and for llvmpipe alike.

use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::vec::Vec;

use halation_core::cartridge::Cartridge;
use halation_core::image::Xrgb8888;
use halation_core::stage::{ArenaSize, Effects, Input, Settings, Stage};

use crate::FRAMES;
use crate::job::Job;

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

/// Plays a scene from its start as the window does, with a frame for each tick, again and again
/// for about `budget`. Then writes each tick's least time in milliseconds, as `f64`s.
pub fn play(job: &Job, threads: u16, budget: Duration) -> io::Result<()> {
    let cartridge = Cartridge::new(job.cartridge).map_err(io::Error::other)?;
    let size = job.request.size().ok_or(io::ErrorKind::InvalidInput)?;
    let settings = Settings {
        threads,
        effects: Effects::of(&cartridge),
        ..Settings::desktop(size)
    };
    let mut arena = std::vec![0; ArenaSize::of(&cartridge, &settings).fastest / 4];
    let mut pixels = std::vec![0; size.pixels()];
    let mut least = std::vec![f64::MAX; job.request.subject as usize];
    let begun = Instant::now();
    loop {
        let mut stage = Stage::new(cartridge, settings, &mut arena).map_err(io::Error::other)?;
        for least in &mut least {
            let start = Instant::now();
            stage.tick(&Input::default());
            stage
                .render::<Xrgb8888>(&mut pixels)
                .map_err(io::Error::other)?;
            *least = least.min(start.elapsed().as_secs_f64() * 1e3);
        }
        if begun.elapsed() >= budget {
            return io::stdout().write_all(bytemuck::cast_slice(&least));
        }
    }
}
