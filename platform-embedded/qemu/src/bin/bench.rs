//! Draws every frame of one benchmark workload, and counts the instructions.
#![no_std]
#![no_main]

use defmt::unwrap;
use halation_core::geometry::Scratch;
use halation_core::image::{Rgb565, Rows};
use halation_core::lanes::Simd;
use halation_qemu::{Run, count_instructions, entry, serve};
use halation_workloads::{FRAMES, Scene, Worker, bands};

#[entry]
fn main() -> ! {
    serve(bench)
}

fn bench(run: &mut Run) -> [u64; 3] {
    let scene = unwrap!(Scene::new(&run.job), "not a workload");
    let (size, band_rows) = (scene.size, run.job.request.band_rows);
    let band_pixels = usize::from(size.width()) * usize::from(band_rows);
    let if_glowing = |count| scene.pyramid.map_or(0, |_| count);
    let mut worker = Worker {
        depth: run.arena.lend(band_pixels),
        hdr: run.arena.lend(if_glowing(band_pixels)),
        scratch: &mut run.arena.lend::<Scratch>(1)[0],
        simd: Simd::SCALAR,
    };
    let band = run.arena.lend(band_pixels - if_glowing(band_pixels));
    let held = run.arena.lend(if_glowing(size.pixels()));
    let glow_words = scene.pyramid.map_or(0, |pyramid| pyramid.words());
    let glow_memory = run.arena.lend(glow_words);

    let mut draw = |k| {
        let frame = scene.frame(k);
        let Some(mut bloom) = unwrap!(scene.bloom(glow_memory, worker.simd)) else {
            for top in (0..size.height()).step_by(band_rows.into()) {
                let mut rows = unwrap!(Rows::<Rgb565>::new(size, top, band));
                unwrap!(frame.draw(rows.reborrow(), &mut worker));
                run.panel.send(rows.pixels());
            }
            return;
        };
        for (rows, extractor) in bands(size, band_rows, held).zip(bloom.extractors(band_rows)) {
            unwrap!(frame.draw_and_hold(rows, extractor, &mut worker));
        }
        let glow = bloom.blur();
        for mut rows in bands(size, band_rows, held) {
            unwrap!(glow.add(&mut rows));
            run.panel.send(rows.pixels());
        }
    };
    [0, 0, count_instructions(|| (0..FRAMES).for_each(&mut draw))]
}
