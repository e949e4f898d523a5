//! Running firmware images in QEMU.

mod profile;
mod symbols;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use halation_workloads::job::{self, Job, Report};
pub use profile::Profile;
pub use xtask::firmware::Processor;
use xtask::packages::{self, Package};

use crate::emulator;

/// A built firmware image.
pub struct Image {
    processor: Processor,
    path: PathBuf,
    elf: Vec<u8>,
    /// How long a run may take before the emulator is stopped.
    pub timeout: Duration,
}

/// What an image answered.
pub struct Answer {
    /// Every frame, in the requested format.
    pub pixels: Vec<u8>,
    /// What they cost.
    pub report: Report,
    /// The decoded defmt messages.
    pub log: Vec<String>,
}

/// How QEMU runs a processor.
struct Machine {
    package: Package,
    arguments: &'static [&'static str],
    job_address: usize,
}

impl Machine {
    fn of(processor: Processor) -> Self {
        match processor {
            // Its Cortex-M4 runs Cortex-M0+ code too. QEMU's only Cortex-M0 board has 16 KiB.
            Processor::M0 | Processor::M4 => Self {
                package: packages::QEMU_ARM,
                arguments: &["-machine", "mps2-an386"],
                job_address: job::ARM_ADDRESS,
            },
            Processor::RiscV => Self {
                package: packages::QEMU_RISCV,
                arguments: &["-machine", "virt", "-bios", "none"],
                job_address: job::RISCV_ADDRESS,
            },
        }
    }
}

impl Image {
    /// Builds one of platform-embedded's programs, and installs its emulator if need be.
    pub fn build(processor: Processor, name: &str) -> Result<Self> {
        packages::ensure(&[Machine::of(processor).package])?;
        let path = processor.build(name)?;
        Ok(Self {
            processor,
            elf: fs::read(&path)?,
            path,
            timeout: Duration::from_secs(120),
        })
    }

    /// Runs a job. If the firmware fails, the error holds its log.
    pub fn run(&self, job: &Job) -> Result<Answer> {
        self.emulate(job, None)
    }

    /// Runs a job, far more slowly, and counts how often each instruction is executed.
    pub fn profile(&self, job: &Job) -> Result<Profile> {
        let mut profile = Profile::default();
        self.emulate(job, Some(&mut profile))?;
        Ok(profile)
    }

    fn emulate(&self, job: &Job, profile: Option<&mut Profile>) -> Result<Answer> {
        // Files have fixed names in QEMU's working folder, since its options split at commas.
        let folder = tempfile::tempdir()?;
        let file = |name: &str| folder.path().join(name);
        let mut bytes = Vec::new();
        job.write(&mut bytes);
        ensure!(
            bytes.len() <= job::FLASH_BYTES,
            "the cartridge and recording take {} bytes, and the emulated flash holds {}",
            bytes.len(),
            job::FLASH_BYTES
        );
        fs::write(file("job"), bytes)?;

        let mut command = self.command();
        command.current_dir(&folder).stdin(Stdio::null());
        command.stdout(File::create(file("log"))?);
        match profile {
            Some(_) => command.args(profile::QEMU_OPTIONS).stderr(Stdio::piped()),
            None => command.stderr(File::create(file("errors"))?),
        };
        let mut child = command.spawn().context("cannot start QEMU")?;
        let trace = profile.zip(child.stderr.take());
        let status = thread::scope(|scope| {
            let reader = trace.map(|(profile, trace)| scope.spawn(|| profile.read(trace)));
            let status = emulator::wait(&mut child, self.timeout)?;
            let read = reader.map(|reader| reader.join().expect("reading does not panic"));
            read.transpose().map(|_| status)
        })?;

        let log = emulator::decode_log(&self.elf, &fs::read(file("log"))?)?;
        if !status.success() {
            let cause = match log.last() {
                Some(message) => message.clone(),
                None => fs::read_to_string(file("errors")).unwrap_or_default(),
            };
            bail!("the emulated {:?} stopped: {cause}", self.processor);
        }
        let mut pixels = fs::read(file(job::OUTPUT_FILE.to_str()?))?;
        let end = pixels.len().checked_sub(size_of::<Report>());
        let report = pixels.split_off(end.context("the firmware sent no report")?);
        Ok(Answer {
            pixels,
            report: bytemuck::pod_read_unaligned(&report),
            log,
        })
    }

    fn command(&self) -> Command {
        let machine = Machine::of(self.processor);
        let loader = format!("loader,file=job,force-raw=on,addr={}", machine.job_address);
        let mut command = Command::new(machine.package.file());
        command.args(machine.arguments);
        command.args(["-nodefaults", "-display", "none", "-icount", "shift=0"]);
        command.args(["-semihosting-config", "enable=on,target=native"]);
        command.args(["-device", &loader]);
        command.arg("-kernel").arg(&self.path);
        command
    }
}
