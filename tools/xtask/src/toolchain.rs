//! Getting Rust's `core` library for bare-metal targets.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::command::{Run, build_folder, install};
use crate::packages::is_on_path;

/// Where a cross build gets `core` from.
pub enum Library {
    /// rustup's build for the target.
    Prebuilt,
    /// This source folder, which cargo compiles.
    Source(PathBuf),
}

impl Library {
    /// Finds the library for a target, installing it if need be.
    pub fn find(triple: &str) -> Result<Self> {
        if Path::new(&rustc(&["--print", "target-libdir", "--target", triple])?).is_dir() {
            return Ok(Self::Prebuilt);
        }
        let version = rust_version()?;
        let prefix = build_folder(&format!("rust-src-{version}"));
        let source = prefix.join("lib/rustlib/src/rust/library");
        if !source.is_dir() {
            let mut rustup = Command::new("rustup");
            match install("a Rust target", rustup.args(["target", "add", triple])) {
                Ok(()) => return Ok(Self::Prebuilt),
                Err(error) => eprintln!("warning: {error:#}"),
            }
            ensure!(
                is_on_path("micromamba"),
                "Rust's {triple} target is missing: make `rustup target add {triple}` work, or \
                 install micromamba so that the library's source can come from conda-forge"
            );
            let mut micromamba = Command::new("micromamba");
            micromamba.args(["create", "--yes", "--quiet", "--no-deps"]);
            micromamba.args(["--override-channels", "--channel", "conda-forge"]);
            micromamba.arg("--prefix").arg(&prefix);
            let package = format!("rust-src={version}");
            install("the source of Rust's library", micromamba.arg(package))?;
        }
        Ok(Self::Source(source))
    }

    /// Makes a cargo command use this library. Call it after naming the subcommand.
    pub fn apply(&self, cargo: &mut Command) {
        if let Self::Source(source) = self {
            // Both variables are unstable, but only they leave the user's toolchain untouched.
            cargo.env("RUSTC_BOOTSTRAP", "1");
            cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
            cargo.arg("-Zbuild-std=core,alloc");
        }
    }
}

/// The compiler's release, such as `1.95.0`.
pub fn rust_version() -> Result<String> {
    let line = rustc(&["--version"])?;
    let release = line.split_whitespace().nth(1);
    Ok(release.context("rustc gave no version")?.to_owned())
}

fn rustc(arguments: &[&str]) -> Result<String> {
    Command::new("rustc").args(arguments).read_text()
}
