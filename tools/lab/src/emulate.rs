//! `cargo xtask emulate`: one frame of a scene, drawn by firmware.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use halation_core::image::Size;
use halation_core::stage::{Preset, Recording, Settings};
use halation_workloads::job::{Job, Report, Request};

use crate::picture;
use crate::qemu::{Image, Processor};

/// What to emulate.
#[derive(Args)]
pub struct Options {
    /// A built-in scene's name, a .toml scene, a .glb, .gltf or .obj model, or a .cart
    scene: PathBuf,
    /// The emulated board
    #[arg(long)]
    board: Board,
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Ticks of 1/60 s to play before the frame
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u32,
    /// The frame's size in pixels
    #[arg(long, value_name = "WxH", default_value = "320x240", value_parser = size)]
    size: Size,
    /// Take each tick's input, and the seed, from a recording
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Starts whatever is random in the scene
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "replay")]
    seed: u32,
    /// A black background, no floor, no effects, no dither and an exposure of 1
    #[arg(long)]
    plain: bool,
    /// Stop the emulator after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    timeout: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Board {
    /// Cortex-M0+ code in an RP2040's RAM
    #[value(name = "qemu-m0")]
    M0,
    /// Cortex-M4F code in an nRF52840's RAM
    #[value(name = "qemu-m4")]
    M4,
    /// RISC-V code in an ESP32-C6's RAM
    #[value(name = "qemu-riscv")]
    RiscV,
}

/// Reads `WIDTHxHEIGHT`.
pub(crate) fn size(text: &str) -> Result<Size> {
    let sides = text.split_once(['x', 'X']);
    let size = sides.and_then(|(w, h)| Size::new(w.parse().ok()?, h.parse().ok()?));
    size.with_context(|| format!("give WIDTHxHEIGHT, each from 1 to {}", Size::MAX_SIDE))
}

impl Options {
    /// Writes the frame, and prints the firmware's log and the cost.
    pub fn run(&self) -> Result<()> {
        let extension = self.output.extension().unwrap_or_default();
        let name = self.output.display();
        ensure!(
            extension.eq_ignore_ascii_case("png"),
            "{name} must end in .png"
        );
        let packed = halation_packer::load(&self.scene, Preset::Board)?;
        for warning in &packed.warnings {
            eprintln!("warning: {warning}");
        }
        for input in packed.sources.iter().chain(&self.replay) {
            let same = same_file::is_same_file(input, &self.output).unwrap_or(false);
            ensure!(!same, "{name} is one of the inputs: choose another output");
        }
        let (recording, seed) = self.recording(packed.cartridge().checksum())?;

        let processor = match self.board {
            Board::M0 => Processor::M0,
            Board::M4 => Processor::M4,
            Board::RiscV => Processor::RiscV,
        };
        let mut image = Image::build(processor, "player")?;
        image.timeout = Duration::from_secs(self.timeout.into());
        let answer = image.run(&Job {
            request: Request {
                size: [self.size.width(), self.size.height()],
                band_rows: Settings::board(self.size).band_rows,
                flags: if self.plain { Request::PLAIN } else { 0 },
                subject: self.frame,
                seed,
            },
            cartridge: packed.bytes(),
            recording: &recording,
        })?;
        let frame = picture::frames(&answer.pixels, self.size).pop();
        picture::save(&frame.context("the firmware sent no frame")?, &self.output)?;

        for message in &answer.log {
            println!("log:   {message}");
        }
        self.print_cost(&answer.report);
        let (code, cartridge) = (image.flash_bytes()?, packed.bytes().len());
        println!("flash: {code} bytes of player and {cartridge} of cartridge");
        Ok(())
    }

    /// The recording's bytes, or none, and the seed to use.
    fn recording(&self, checksum: u32) -> Result<(Vec<u8>, u32)> {
        let Some(path) = &self.replay else {
            return Ok((Vec::new(), self.seed));
        };
        let failure = || format!("cannot replay {}", path.display());
        let bytes = fs::read(path).with_context(failure)?;
        let recording = Recording::new(&bytes).with_context(failure)?;
        if recording.checksum() != checksum {
            eprintln!(
                "warning: the recording is of another scene or preset, so the frames will differ"
            );
        }
        let seed = recording.seed();
        Ok((bytes, seed))
    }

    fn print_cost(&self, report: &Report) {
        println!("frame: {} instructions", report.draw_instructions);
        if let Some(mean) = report.tick_instructions.checked_div(self.frame.into()) {
            println!("tick:  {mean} instructions on average");
        }
        let ram = report.ram;
        println!(
            "RAM:   {} of {} bytes ({} arena, {} stack, {} static)",
            ram.used(),
            ram.chip,
            ram.buffers,
            ram.stack,
            ram.statics
        );
    }
}
