//! Plays a cartridge for some ticks, with recorded input if there is any, and draws one frame.
#![no_std]
#![no_main]

use defmt::unwrap;
use halation_core::cartridge::Cartridge;
use halation_core::image::{Rgb565, Xrgb8888};
use halation_core::stage::{ArenaSize, Input, Recording, Stage};
use halation_qemu::{Run, count_instructions, entry, serve};
use halation_workloads::job::Request;

#[entry]
fn main() -> ! {
    serve(play)
}

fn play(run: &mut Run) -> [u64; 2] {
    let job = run.job;
    let cartridge = unwrap!(Cartridge::new(job.cartridge));
    let settings = unwrap!(job.request.settings());
    let bytes = ArenaSize::of(&cartridge, &settings).least;
    let arena = run.arena.lend::<u32>(bytes.div_ceil(4));
    let mut stage = unwrap!(Stage::new(cartridge, settings, arena));

    let recording = (!job.recording.is_empty()).then(|| unwrap!(Recording::new(job.recording)));
    let mut inputs = recording.iter().flat_map(|recording| recording.inputs());
    let mut ticking = 0;
    for _ in 0..job.request.subject {
        let input: Input = inputs.next().unwrap_or_default();
        ticking += count_instructions(|| stage.tick(&input));
    }

    let mut outcome = None;
    let drawing = count_instructions(|| {
        outcome = Some(if job.request.has(Request::XRGB) {
            stage.render_bands::<Xrgb8888>(|rows| run.panel.send(rows.pixels()))
        } else {
            stage.render_bands::<Rgb565>(|rows| run.panel.send(rows.pixels()))
        });
    });
    defmt::info!("{}", unwrap!(unwrap!(outcome)));
    [ticking, drawing]
}
