//! Plays a cartridge for some ticks, with recorded input if there is any, and draws one frame.
#![no_std]
#![no_main]

use defmt::unwrap;
use halation_core::cartridge::Cartridge;
use halation_core::image::{Rgb565, Xrgb8888};
use halation_core::stage::{ArenaSize, Input, Recording, Stage};
use halation_qemu::{Run, count_instructions, entry, restart_profile, serve};
use halation_workloads::job::{PANEL_ARENA_BYTES, Request};

#[entry]
fn main() -> ! {
    serve(play)
}

fn play(run: &mut Run) -> [u64; 3] {
    let job = run.job;
    let cartridge = unwrap!(Cartridge::new(job.cartridge));
    let settings = job.request.settings(&cartridge);
    let settings = unwrap!(
        settings,
        "the scene needs too many bytes of RAM at this size"
    );
    let ArenaSize { least, fastest } = ArenaSize::of(&cartridge, &settings);
    let has_room = job.request.has(Request::PANEL) && fastest <= PANEL_ARENA_BYTES;
    let bytes = if has_room { fastest } else { least };
    let arena = run.arena.lend::<u32>(bytes.div_ceil(4));
    let mut stage = unwrap!(Stage::new(cartridge, settings, arena));

    let recording = (!job.recording.is_empty()).then(|| unwrap!(Recording::new(job.recording)));
    let mut inputs = recording.iter().flat_map(|recording| recording.inputs());
    let (mut ticking, mut last, mut worst) = (0, 0, 0);
    for left in (1..=job.request.subject).rev() {
        // A frame at 30 a second has two ticks.
        if left == 2 {
            restart_profile();
        }
        let input: Input = inputs.next().unwrap_or_default();
        let count = count_instructions(|| stage.tick(&input));
        (ticking, last, worst) = (ticking + count, count, worst.max(last + count));
    }
    if job.request.subject < 2 {
        restart_profile();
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
    [ticking, worst, drawing]
}
