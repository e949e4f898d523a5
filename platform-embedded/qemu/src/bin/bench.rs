//! Draws every frame of one benchmark workload, and counts the instructions.
#![no_std]
#![no_main]

use bytemuck::cast_slice_mut;
use defmt::unwrap;
use halation_core::geometry::Scratch;
use halation_core::image::{Rgb565, Rows};
use halation_core::lanes::Simd;
use halation_core::post::Pyramid;
use halation_qemu::{Run, count_instructions, entry, serve};
use halation_workloads::{FRAMES, Scene, Worker, bands};

#[entry]
fn main() -> ! {
    serve(bench)
}

fn bench(run: &mut Run) -> [u64; 3] {
    let scene = unwrap!(Scene::new(&run.job), "not a workload");
    let instructions = match scene.pyramid {
        None => plainly(run, &scene),
        Some(pyramid) => glowing(run, &scene, pyramid),
    };
    [0, 0, instructions]
}

#[inline(never)] // Or it would have the other's stack too.
fn plainly(run: &mut Run, scene: &Scene) -> u64 {
    let (size, band_rows) = (scene.size, run.job.request.band_rows);
    let band_pixels = usize::from(size.width()) * usize::from(band_rows);
    let mut worker = Worker {
        depth: run.arena.lend(band_pixels),
        hdr: &mut [],
        scratch: &mut run.arena.lend::<Scratch>(1)[0],
        simd: Simd::SCALAR,
    };
    let band = run.arena.lend(band_pixels);
    let mut draw = |k| {
        let frame = scene.frame(k);
        for top in (0..size.height()).step_by(band_rows.into()) {
            let mut rows = unwrap!(Rows::<Rgb565>::new(size, top, band));
            unwrap!(frame.draw(rows.reborrow(), &mut worker));
            run.panel.send(rows.pixels());
        }
    };
    count_instructions(|| (0..FRAMES).for_each(&mut draw))
}

/// Each HDR band lies just after its own rows of the held frame, over those that are still to come.
#[inline(never)]
fn glowing(run: &mut Run, scene: &Scene, pyramid: Pyramid) -> u64 {
    let (size, band_rows) = (scene.size, run.job.request.band_rows);
    let pixel = |y: u16| usize::from(size.width()) * usize::from(y.min(size.height()));
    let spans = (0..size.height()).step_by(band_rows.into());
    let spans = spans.map(|top| (top, pixel(top)..pixel(top + band_rows)));
    let needs = spans.clone().map(|(_, it)| it.end.div_ceil(2) + it.len());
    let memory: &mut [u32] = run.arena.lend(needs.max().unwrap_or(0));
    let glow_memory = run.arena.lend(pyramid.words());
    let scratch = &mut run.arena.lend::<Scratch>(1)[0];
    let mut draw = |k| {
        let frame = scene.frame(k);
        let mut bloom = unwrap!(unwrap!(scene.bloom(glow_memory, Simd::SCALAR)));
        for ((top, pixels), extractor) in spans.clone().zip(bloom.extractors(band_rows)) {
            let (held, hdr) = memory.split_at_mut(pixels.end.div_ceil(2));
            let held = unwrap!(Rows::new(size, top, &mut cast_slice_mut(held)[pixels]));
            let mut worker = Worker {
                depth: &mut [],
                hdr,
                scratch,
                simd: Simd::SCALAR,
            };
            unwrap!(frame.draw_and_hold(held, extractor, &mut worker));
        }
        let glow = bloom.blur();
        for mut rows in bands(size, band_rows, cast_slice_mut(memory)) {
            unwrap!(glow.add(&mut rows));
            run.panel.send(rows.pixels());
        }
    };
    count_instructions(|| (0..FRAMES).for_each(&mut draw))
}
