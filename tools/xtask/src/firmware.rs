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

    /// A cargo subcommand on the firmware for this processor, with the toolchain set up.
    pub fn cargo(self, subcommand: &str) -> Result<Command> {
        let mut command = cargo();
        command.current_dir(workspace());
        command.args([subcommand, "--release", "--target", self.triple()]);
        command.arg("--target-dir").arg(build_folder("firmware"));
        // Flags meant for the desktop would break the build, or change the instruction counts.
        command.env_remove("CARGO_ENCODED_RUSTFLAGS");
        command.env("RUSTFLAGS", "");
        Library::find(self.triple())?.apply(&mut command);
        Ok(command)
    }

    /// Builds one image, and returns the path of its ELF file.
    pub fn build(self, image: &str) -> Result<PathBuf> {
        let mut command = self.cargo("build")?;
        command.args(["--quiet", "--bin", image]).run()?;
        let folder = build_folder("firmware").join(self.triple());
        Ok(folder.join("release").join(image))
    }
}

/// The firmware's folder.
pub fn workspace() -> PathBuf {
    root().join("platform-embedded")
}
