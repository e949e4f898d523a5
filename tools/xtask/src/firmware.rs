//! Building platform-embedded, which is a workspace of its own.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::command::{Run, build_folder, cargo, root};
use crate::toolchain::Library;
pub use crate::toolchain::rust_version;

/// A processor that firmware is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Processor {
    /// Cortex-M0+, as in the RP2040.
    M0,
    /// Cortex-M4F.
    M4,
    /// 32-bit RISC-V, as in the ESP32-C6.
    RiscV,
}

impl Processor {
    /// Every processor.
    pub const ALL: [Self; 3] = [Self::M0, Self::M4, Self::RiscV];

    /// Rust's name for it.
    pub const fn triple(self) -> &'static str {
        match self {
            Self::M0 => "thumbv6m-none-eabi",
            Self::M4 => "thumbv7em-none-eabihf",
            Self::RiscV => "riscv32imac-unknown-none-elf",
        }
    }

    /// The QEMU images for it.
    pub const fn images(self) -> Package {
        Package::new("qemu", self.triple())
    }

    /// Builds one of them, and returns the path of its ELF file.
    pub fn build(self, image: &str) -> Result<PathBuf> {
        self.images().build(image)
    }
}

/// A folder of platform-embedded, and a target that it is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Package {
    folder: &'static str,
    triple: &'static str,
}

impl Package {
    /// The player on a Pico.
    pub const RP2040: Self = Self::new("rp", Processor::M0.triple());
    /// The player on a Pico 2.
    pub const RP2350: Self = Self::new("rp", "thumbv8m.main-none-eabihf");
    /// The player on an ESP32-C6.
    pub const ESP32C6: Self = Self::new("esp32c6", Processor::RiscV.triple());
    /// The example of firmware of one's own.
    pub const EXAMPLE: Self = Self::new("example", Processor::M0.triple());

    const fn new(folder: &'static str, triple: &'static str) -> Self {
        Self { folder, triple }
    }

    /// Where its source is.
    pub fn folder(self) -> PathBuf {
        root().join("platform-embedded").join(self.folder)
    }

    /// A cargo subcommand on it, with the toolchain set up.
    pub fn cargo(self, subcommand: &str) -> Result<Command> {
        let mut command = cargo();
        command.current_dir(self.folder());
        command.args([subcommand, "--release", "--target", self.triple]);
        command.arg("--target-dir").arg(build_folder("firmware"));
        // Flags meant for the desktop would break the build, or change the instruction counts.
        command.env_remove("CARGO_ENCODED_RUSTFLAGS");
        command.env("RUSTFLAGS", "");
        Library::find(self.triple)?.apply(&mut command);
        Ok(command)
    }

    /// Builds one program, and returns the path of its ELF file.
    pub fn build(self, program: &str) -> Result<PathBuf> {
        let mut command = self.cargo("build")?;
        command.args(["--quiet", "--bin", program]).run()?;
        let folder = build_folder("firmware").join(self.triple);
        Ok(folder.join("release").join(program))
    }
}
