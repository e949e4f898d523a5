//! What the QEMU images share: a job comes in through flash, and pixels and a report go out
//! through semihosting. Every image is one source for all three processors.
#![no_std]

mod machine;
mod memory;

use core::panic::PanicInfo;

use bytemuck::Pod;
use defmt_semihosting as _;
use halation_workloads::job::{Job, OUTPUT_FILE, Report};
use semihosting::fs::File;
use semihosting::io::Write;

pub use machine::entry;
pub use memory::Arena;

/// One run of an image.
pub struct Run {
    /// What the host asks for.
    pub job: Job<'static>,
    /// The RAM that neither statics nor the stack use.
    pub arena: Arena,
    /// Where pixels go.
    pub panel: Panel,
}

/// Stands where a board has its display: the host receives all that is sent.
pub struct Panel(File);

impl Panel {
    /// Sends pixels. It takes a few dozen instructions, as starting a DMA transfer does.
    pub fn send<T: Pod>(&mut self, words: &[T]) {
        let sent = self.0.write_all(bytemuck::cast_slice(words));
        defmt::assert!(sent.is_ok(), "the host took no output");
    }
}

/// Does some work, and counts the instructions that it takes.
pub fn count_instructions(work: impl FnOnce()) -> u64 {
    let start = machine::instructions();
    work();
    machine::instructions() - start
}

/// A profile leaves out all that ran before this. The host knows it by its name.
#[inline(never)]
pub fn restart_profile() {
    core::hint::black_box(());
}

/// Runs an image, reports to the host and stops the emulator. `work` returns the instructions
/// that it counted for all ticks, for the worst two, and for drawing.
pub fn serve(work: fn(&mut Run) -> [u64; 3]) -> ! {
    let arena = Arena::take();
    let mut run = Run {
        job: defmt::unwrap!(Job::read(machine::job_flash()), "no job was loaded"),
        arena,
        panel: Panel(defmt::unwrap!(File::create(OUTPUT_FILE).ok())),
    };
    // Inlined, its locals would be on the stack before the stack is painted.
    let [tick_instructions, worst_ticks, draw_instructions] = core::hint::black_box(work)(&mut run);
    let report = Report {
        tick_instructions,
        worst_ticks,
        draw_instructions,
        ram: run.arena.usage(),
    };
    run.panel.send(&[report]);
    semihosting::process::exit(0)
}

/// Stops the emulator with a failure, once the cause has been logged.
pub fn fail() -> ! {
    semihosting::process::exit(1)
}

#[defmt::panic_handler]
fn logged_panic() -> ! {
    fail()
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    // The message is left out, as formatting it would link core::fmt into every image.
    if let Some(place) = info.location() {
        defmt::error!("panic at {=str}:{=u32}", place.file(), place.line());
    }
    fail()
}
