//! `cargo xtask test`: the quick checks first, so that a slip shows early.

use std::time::Instant;

use anyhow::{Context, Result};
use xtask::command::{Run, cargo};
use xtask::firmware::{Package, Processor};
use xtask::{node, packages};

/// One choice of packages and features for all steps, so that they share what is compiled.
const EVERYTHING: [&str; 3] = ["--workspace", "--all-features", "--locked"];
const DENY_WARNINGS: [&str; 3] = ["--", "-D", "warnings"];

/// Sets the machine up and runs every check. `long` adds the tests marked `#[ignore]`.
pub fn run(long: bool) -> Result<()> {
    let start = Instant::now();
    let step = |name: &str, work: &dyn Fn() -> Result<()>| {
        eprintln!("== {name} (at {} s)", start.elapsed().as_secs());
        work().with_context(|| format!("the step \"{name}\" failed"))
    };
    step("set-up", &set_up)?;
    step("rustfmt", &format)?;
    step("eslint and tsc", &node::lint)?;
    step("clippy", &lint)?;
    step("rustdoc", &document)?;
    step("firmware", &build_firmware)?;
    step("tests", &|| test(long))?;
    eprintln!("All checks passed in {} s.", start.elapsed().as_secs());
    Ok(())
}

fn set_up() -> Result<()> {
    packages::ensure(packages::FOR_TESTS)?;
    packages::ensure_linters()
}

fn format() -> Result<()> {
    cargo().args(["fmt", "--all", "--check"]).run()?;
    firmware().try_for_each(|package| {
        let mut command = cargo();
        command.current_dir(package.folder());
        command.args(["fmt", "--check"]).run()
    })
}

fn firmware() -> impl Iterator<Item = Package> {
    let boards = [Package::RP2040, Package::RP2350];
    Processor::ALL
        .map(Processor::images)
        .into_iter()
        .chain(boards)
}

fn lint() -> Result<()> {
    let mut command = cargo();
    command.args(["clippy", "--all-targets"]).args(EVERYTHING);
    command.args(DENY_WARNINGS).run()?;
    // These also lint core as boards build it: without std and SIMD.
    for package in firmware() {
        let mut command = package.cargo("clippy")?;
        command.arg("--locked").args(DENY_WARNINGS).run()?;
    }
    Ok(())
}

fn document() -> Result<()> {
    let mut command = cargo();
    command.env("RUSTDOCFLAGS", "-D warnings");
    command.args(["doc", "--no-deps"]).args(EVERYTHING).run()
}

/// Tests build the images that they need, but one at a time; this keeps every core busy.
fn build_firmware() -> Result<()> {
    firmware().try_for_each(|package| package.cargo("build")?.run())
}

fn test(long: bool) -> Result<()> {
    let mut command = cargo();
    command.args(["test", "--no-fail-fast"]).args(EVERYTHING);
    if long {
        command.args(["--", "--include-ignored"]);
    }
    command.run()
}
