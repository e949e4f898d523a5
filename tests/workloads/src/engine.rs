//! The workloads on the desktop's threads.

use std::sync::Mutex;
use std::vec;
use std::vec::Vec;

use halation_core::geometry::Scratch;
use halation_core::image::BufferError;
use halation_core::lanes::Simd;
use rayon::prelude::*;

use crate::job::Job;
use crate::timing::Renderer;
use crate::{Scene, Worker, bands};

/// Draws a workload in bands, with run-time SIMD dispatch.
pub struct Engine<'a> {
    scene: Scene<'a>,
    band_rows: u16,
    simd: Simd,
    workers: Vec<Memory>,
    pixels: Vec<u16>,
    glow_memory: Vec<u32>,
}

/// What a [`Worker`] borrows.
struct Memory {
    depth: Vec<u16>,
    hdr: Vec<u32>,
    scratch: Scratch,
}

/// Gives each band to the next free worker.
fn share<T: Send>(
    workers: &mut [Memory],
    simd: Simd,
    bands: impl Iterator<Item = T> + Send,
    work: impl Fn(T, &mut Worker) -> Result<(), BufferError> + Sync,
) -> Result<(), BufferError> {
    let bands = Mutex::new(bands);
    let next = || bands.lock().expect("no worker panics").next();
    workers.par_iter_mut().try_for_each(|memory| {
        let mut worker = Worker {
            depth: &mut memory.depth,
            hdr: &mut memory.hdr,
            scratch: &mut memory.scratch,
            simd,
        };
        std::iter::from_fn(next).try_for_each(|band| work(band, &mut worker))
    })
}

impl<'a> Engine<'a> {
    /// Sets up a job's workload, to draw on so many of rayon's threads.
    pub fn new(job: &Job<'a>, threads: usize) -> Option<Self> {
        let (scene, band_rows) = (Scene::new(job)?, job.request.band_rows);
        let band_pixels = usize::from(scene.size.width()) * usize::from(band_rows);
        let memory = |_| Memory {
            depth: vec![0; band_pixels],
            hdr: vec![0; band_pixels],
            scratch: Scratch::new(),
        };
        Some(Self {
            band_rows,
            simd: Simd::best(),
            workers: (0..threads).map(memory).collect(),
            pixels: vec![0; scene.size.pixels()],
            glow_memory: vec![0; scene.pyramid.map_or(0, |pyramid| pyramid.words())],
            scene,
        })
    }

    fn try_draw(&mut self, k: i32) -> Result<(), BufferError> {
        let (frame, size, band_rows) = (self.scene.frame(k), self.scene.size, self.band_rows);
        let (output, workers) = (bands(size, band_rows, &mut self.pixels), &mut self.workers);
        let Some(mut bloom) = self.scene.bloom(&mut self.glow_memory, self.simd)? else {
            return share(workers, self.simd, output, |rows, worker| {
                frame.draw(rows, worker)
            });
        };
        let first = output.zip(bloom.extractors(band_rows));
        share(workers, self.simd, first, |(held, extractor), worker| {
            frame.draw_and_hold(held, extractor, worker)
        })?;
        let glow = bloom.blur();
        let second = bands(size, band_rows, &mut self.pixels);
        share(workers, self.simd, second, |mut held, _| {
            glow.add(&mut held)
        })
    }
}

impl Renderer for Engine<'_> {
    fn draw(&mut self, k: i32) {
        self.try_draw(k).expect("the buffers fit the bands");
    }

    fn pixels(&mut self) -> &[u16] {
        &self.pixels
    }
}
