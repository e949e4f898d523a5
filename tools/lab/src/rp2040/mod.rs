//! Running a Pico's flash in rp2040js, with a panel, keys and a Nunchuk wired to it.

mod boot;
mod panel;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use halation_board::{Key, Start, Wiring};
use image::RgbImage;
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::boot::Flash;
use crate::emulator;
use crate::flash::{Content, Firmware, Program};

/// What the user holds during a frame.
#[derive(Clone, Debug, Default)]
pub struct Held {
    /// The keys that are down.
    pub keys: Vec<Key>,
    /// The Nunchuk's report, if one is plugged in.
    pub nunchuk: Option<[u8; 6]>,
}

/// A board on the bench.
pub struct Pico<'a> {
    /// What is in `flash`, for its symbols.
    pub program: &'a Program,
    /// What is really wired to it, whatever `flash` says.
    pub wiring: Wiring,
    /// Its flash.
    pub flash: Flash,
    /// How long a run may take before the emulator is stopped.
    pub timeout: Duration,
}

/// What a frame took, from its start to the next one's.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Cycles {
    /// All of them.
    pub cycles: u64,
    /// Those that were not slept away to keep the pace. Waiting for SPI counts.
    pub busy: u64,
}

/// What a run showed.
pub struct Outcome {
    /// Each frame as the panel showed it.
    pub pictures: Vec<RgbImage>,
    /// What each but the first took, which has the start-up in it.
    pub frames: Vec<Cycles>,
    /// The clock that the firmware chose.
    pub hertz: u32,
    /// Whether the backlight was on at the end.
    pub is_lit: bool,
    /// The stack's high-water mark.
    pub stack_bytes: u32,
    /// How far the stack could have grown.
    pub stack_room: u32,
    /// The decoded defmt messages.
    pub log: Vec<String>,
}

/// What run.js prints.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    fault: Option<String>,
    frames: Vec<Cycles>,
    hertz: u32,
    is_lit: bool,
    stack_bytes: u32,
    log: Vec<u8>,
    commands: Vec<panel::Command>,
}

impl<'a> Pico<'a> {
    /// A new board, once it has been given the UF2 that `cargo xtask flash` writes.
    pub fn flashed(firmware: &'a Firmware, content: &Content) -> Result<Self> {
        let uf2 = firmware.image(content)?.file();
        Self::with_uf2(&firmware.program, firmware.board.wiring, &uf2)
    }

    /// A new board, once it has been given any UF2.
    pub fn with_uf2(program: &'a Program, wiring: Wiring, uf2: &[u8]) -> Result<Self> {
        Ok(Self {
            program,
            wiring,
            flash: Flash::erased().copy(uf2, Flash::RP2040)?,
            timeout: Duration::from_secs(600),
        })
    }

    /// Powers it on for as many frames as there are in `script`.
    pub fn run(&self, script: &[Held]) -> Result<Outcome> {
        ensure!(self.flash.has_boot2(), "boot2's checksum is wrong");
        let symbol = |name| self.program.address_of(name);
        let stack = symbol("_stack_end").zip(symbol("_stack_start"));
        let (stack_end, stack_start) = stack.context("the program has no stack")?;
        let mut job = self.job(script);
        job["stack"] = json!([stack_end, stack_start]);
        job["rest"] = json!(symbol("::rest_between_frames"));
        job["log"] = json!(symbol("_SEGGER_RTT"));

        let answer = self.emulate(&job)?;
        let log = match answer.log[..] {
            [] => Vec::new(),
            _ => emulator::decode_log(&self.program.elf, &answer.log)?,
        };
        if let Some(fault) = answer.fault {
            bail!("the emulated RP2040 stopped: {fault}\n{}", log.join("\n"));
        }
        let stack_room = stack_start - stack_end;
        ensure!(answer.stack_bytes < stack_room, "the stack overflowed");
        Ok(Outcome {
            pictures: panel::pictures(&answer.commands, &self.wiring),
            frames: answer
                .frames
                .into_iter()
                .take(script.len())
                .skip(1)
                .collect(),
            hertz: answer.hertz,
            is_lit: answer.is_lit,
            stack_bytes: answer.stack_bytes,
            stack_room,
            log,
        })
    }

    fn job(&self, script: &[Held]) -> Value {
        let wiring = &self.wiring;
        let frames = script.iter().map(|held| {
            let grounded: Vec<_> = held
                .keys
                .iter()
                .map(|&it| wiring.keys[it as usize].0)
                .collect();
            json!({ "grounded": grounded, "nunchuk": held.nunchuk })
        });
        json!({
            "pins": {
                "sck": wiring.sck.0,
                "mosi": wiring.mosi.0,
                "dc": wiring.dc.0,
                "cs": wiring.cs.number(),
                "backlight": wiring.backlight.number(),
                "sda": wiring.sda.number(),
            },
            "frames": frames.collect::<Vec<_>>(),
            "pictureBytes": 2 * u32::from(wiring.size[0]) * u32::from(wiring.size[1]),
        })
    }

    fn emulate(&self, job: &Value) -> Result<Answer> {
        let script = xtask::node::project()?.join("run.js");
        let folder = tempfile::tempdir()?;
        let file = |name| folder.path().join(name);
        fs::write(file("flash.bin"), &self.flash.0)?;
        fs::write(file("job.json"), job.to_string())?;
        let mut command = Command::new("node");
        command
            .arg(script)
            .current_dir(&folder)
            .stdin(Stdio::null());
        command.stdout(File::create(file("answer.json"))?);
        let mut child = command.spawn().context("cannot start node")?;
        let status = emulator::wait(&mut child, self.timeout)?;
        ensure!(status.success(), "rp2040js failed ({status})");
        Ok(serde_json::from_slice(&fs::read(file("answer.json"))?)?)
    }
}

impl Outcome {
    /// The mean and the worst of one figure over the timed frames.
    pub fn mean_and_worst(&self, figure: fn(&Cycles) -> u64) -> Option<[u64; 2]> {
        let figures = self.frames.iter().map(figure);
        let worst = figures.clone().max()?;
        Some([figures.sum::<u64>() / self.frames.len() as u64, worst])
    }
}

/// Plays a scene at two ticks a frame, and times so many frames after the one at `tick`. The
/// benchmark's figure is the worst of [`Cycles::busy`].
pub fn time_scene(firmware: &Firmware, scene: &Path, tick: u32, frames: usize) -> Result<Outcome> {
    let content = Content {
        packed: Some(halation_packer::pack(scene, firmware.board.budget())?),
        start: Start {
            tick,
            pace: 2,
            ..Start::default()
        },
        ..Content::default()
    };
    Pico::flashed(firmware, &content)?.run(&vec![Held::default(); frames + 1])
}
