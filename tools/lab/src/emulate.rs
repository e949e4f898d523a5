//! `cargo xtask emulate`: a board's firmware, run without the board.

use std::io::Cursor;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, value_parser};
use halation_core::image::Size;
use halation_core::stage::Settings;
use halation_packer::Budget;
use halation_packer::board::{Board, Chip, Qemu};
use halation_workloads::job::{Job, Request};
use image::{ImageFormat, RgbImage};

use crate::flash::{Choice, Content, Firmware};
use crate::picture;
use crate::qemu::{Image, Processor};
use crate::rp2040::{Held, Pico};

/// What to emulate.
#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    choice: Choice,
    /// The PNG file for the first frame
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How many frames to time after the first, on an RP2040
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(..=600))]
    frames: u16,
    /// Another size for a qemu board's panel
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Size>,
    /// Stop the emulator after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    timeout: u32,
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
        let board = self.choice.board()?;
        if board.qemu.is_none() {
            ensure!(
                self.size.is_none(),
                "a board's size is its panel's; leave --size out"
            );
            if board.chip != Chip::Rp2040 {
                bail!(
                    "there is no emulator for the {}; `halation render --board` draws its pixels, \
                     and qemu-m4 and qemu-riscv run similar code",
                    board.chip.name()
                );
            }
        }
        let budget = Budget {
            panel: self.size.unwrap_or(board.panel()),
            ..board.budget()
        };
        let content = self.choice.load(&board, budget)?;
        let output = content.output(&self.output, "png")?;

        let (frame, report) = match board.qemu {
            Some(qemu) => self.in_qemu(qemu, budget.panel, &content)?,
            None => self.in_rp2040js(&board, &content)?,
        };
        let mut png = Cursor::new(Vec::new());
        frame.write_to(&mut png, ImageFormat::Png)?;
        output.write(|file| Ok(file.write_all(png.get_ref())?))?;
        println!("{}", report.join("\n"));
        Ok(())
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }

    fn in_rp2040js(&self, board: &Board, content: &Content) -> Result<(RgbImage, Vec<String>)> {
        let firmware = Firmware::build(board)?;
        let mut pico = Pico::flashed(&firmware, content)?;
        pico.timeout = self.timeout();
        let outcome = pico.run(&vec![Held::default(); usize::from(self.frames) + 1])?;

        let mut report = logged(&outcome.log);
        if let Some([mean, worst]) = outcome.mean_and_worst(|it| it.cycles) {
            report.push(format!(
                "frame: {mean} cycles on average and {worst} at worst, start to start \
                 ({:.1} fps at {} MHz)",
                f64::from(outcome.hertz) / mean as f64,
                outcome.hertz / 1_000_000
            ));
        }
        if let Some([mean, worst]) = outcome.mean_and_worst(|it| it.busy) {
            report.push(format!(
                "busy:  {mean} cycles on average and {worst} at worst, without the rest between frames"
            ));
        }
        let (used, room) = (outcome.stack_bytes, outcome.stack_room);
        report.push(format!("stack: {used} of {room} bytes"));
        report.push(firmware.sizes(content));
        let frame = outcome.pictures.into_iter().next();
        Ok((frame.context("the panel got no frame")?, report))
    }

    fn in_qemu(
        &self,
        qemu: Qemu,
        panel: Size,
        content: &Content,
    ) -> Result<(RgbImage, Vec<String>)> {
        let (packed, start) = (content.packed.as_ref(), content.start);
        let packed =
            packed.context("a qemu board has no built-in scenes of its own; name a scene")?;
        ensure!(
            (start.pace, start.test_card) == (0, 0),
            "a qemu board draws one frame of a scene; leave --pace and --test-card out"
        );
        let processor = match qemu {
            Qemu::M0 => Processor::M0,
            Qemu::M4 => Processor::M4,
            Qemu::RiscV => Processor::RiscV,
        };
        let mut image = Image::build(processor, "player")?;
        image.timeout = self.timeout();
        let answer = image.run(&Job {
            request: Request {
                size: [panel.width(), panel.height()],
                flags: Request::PANEL | if start.plain != 0 { Request::PLAIN } else { 0 },
                subject: start.tick,
                seed: start.seed,
                ..Request::default()
            },
            cartridge: packed.bytes(),
            recording: &content.recording,
        })?;

        let (cost, mut report) = (answer.report, logged(&answer.log));
        report.push(format!("frame: {} instructions", cost.draw_instructions));
        let mean = cost.tick_instructions.checked_div(start.tick.into());
        report.extend(mean.map(|mean| format!("tick:  {mean} instructions on average")));
        let ram = cost.ram;
        report.push(format!(
            "RAM:   {} of {} bytes ({} arena, {} stack, {} static)",
            ram.used(),
            ram.chip,
            ram.buffers,
            ram.stack,
            ram.statics
        ));
        let (code, cartridge) = (image.flash_bytes()?, packed.bytes().len());
        report.push(format!(
            "flash: {code} bytes of player and {cartridge} of cartridge"
        ));

        let cartridge = packed.cartridge();
        let drawn = picture::frames(&answer.pixels, Settings::panel(&cartridge, panel).size).pop();
        let drawn = drawn.context("the firmware sent no frame")?;
        Ok((picture::enlarged(&drawn, cartridge.scale(), panel), report))
    }
}

fn logged(log: &[String]) -> Vec<String> {
    log.iter()
        .map(|message| format!("log:   {message}"))
        .collect()
}
