//! Programs and libraries that come from the operating system.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::command::{Run, install};

/// Something to install, and how to tell that it is there.
#[derive(Clone, Copy, Debug)]
pub struct Package {
    debian: &'static str,
    provides: Provides,
}

#[derive(Clone, Copy, Debug)]
enum Provides {
    Program(&'static str),
    Library(&'static str),
}

/// QEMU for Cortex-M.
pub const QEMU_ARM: Package = program("qemu-system-arm", "qemu-system-arm");
/// QEMU for RISC-V.
pub const QEMU_RISCV: Package = program("qemu-system-misc", "qemu-system-riscv32");
/// Mesa's off-screen OpenGL, which brings llvmpipe.
pub const OSMESA: Package = library("libosmesa6", "libOSMesa.so.8");
/// GNU time, which tells a program's peak memory.
pub const TIME: Package = program("time", "time");

/// An X server with no screen.
pub const XVFB: Package = program("xvfb", "Xvfb");
/// What joins pictures into an animated WebP.
pub const WEBP: Package = program("webp", "img2webp");

/// What runs and installs the RP2040's emulator.
pub(crate) const NODE: &[Package] = &[program("nodejs", "node"), program("npm", "npm")];

/// Everything that the tests use.
pub const FOR_TESTS: &[Package] = &[
    QEMU_ARM,
    QEMU_RISCV,
    OSMESA,
    // For meshoptimizer, which the packer builds.
    program("g++", "c++"),
    XVFB,
    program("xauth", "xauth"),
    program("xdotool", "xdotool"),
    program("umockdev", "umockdev-run"),
    library("libx11-6", "libX11.so.6"),
    library("libxcursor1", "libXcursor.so.1"),
    program("evilwm", "evilwm"),
];

const fn program(debian: &'static str, name: &'static str) -> Package {
    let provides = Provides::Program(name);
    Package { debian, provides }
}

const fn library(debian: &'static str, name: &'static str) -> Package {
    let provides = Provides::Library(name);
    Package { debian, provides }
}

impl Package {
    /// The name of the program or library.
    pub const fn file(self) -> &'static str {
        let (Provides::Program(name) | Provides::Library(name)) = self.provides;
        name
    }

    fn is_present(self) -> bool {
        match self.provides {
            Provides::Program(name) => is_on_path(name),
            Provides::Library(name) => {
                let known = Command::new("/sbin/ldconfig").arg("-p").read_text();
                known.is_ok_and(|known| known.split_whitespace().any(|word| word == name))
            }
        }
    }
}

pub(crate) fn is_on_path(program: &str) -> bool {
    let file = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(&file).is_file())
}

/// Installs those that are missing, or says what to install where there is no apt.
pub fn ensure(packages: &[Package]) -> Result<()> {
    let missing = packages.iter().filter(|package| !package.is_present());
    let (files, names): (Vec<_>, Vec<_>) = missing.map(|p| (p.file(), p.debian)).unzip();
    if names.is_empty() {
        return Ok(());
    }
    let files = files.join(", ");
    let advice = format!(
        "install {files} with your system's package manager (on Debian: {})",
        names.join(" ")
    );
    ensure!(is_on_path("apt-get"), advice);

    let is_root = Command::new("id").arg("-u").read_text()? == "0";
    let apt = |verb: &str| {
        // sudo drops the environment, so the setting travels as an argument of env.
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args((!is_root).then_some("env"));
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", verb]);
        command
    };
    eprintln!("Missing: {files}. About to install: {}", names.join(" "));
    // One dead source fails the update, while the others may still have all that is needed.
    if let Err(error) = apt("update").run() {
        eprintln!("warning: {error:#}");
    }
    let mut command = apt("install");
    command.args(["-y", "--no-install-recommends"]).args(names);
    install("system packages", &mut command).context(advice)
}

/// Adds rustfmt and clippy to a toolchain that lacks them.
pub fn ensure_linters() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        let mut probe = crate::command::cargo();
        if !probe.args([subcommand, "--version"]).succeeds() {
            let mut rustup = Command::new("rustup");
            install(component, rustup.args(["component", "add", component]))?;
        }
    }
    Ok(())
}
