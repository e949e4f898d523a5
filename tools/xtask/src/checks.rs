//! `cargo xtask test`: the quick checks first, so that a slip shows early.

use std::process::Command;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};
use xtask::command::{EVERYTHING, Run, cargo};
use xtask::firmware::{Package, Processor};
use xtask::{node, packages};

const DENY_WARNINGS: [&str; 3] = ["--", "-D", "warnings"];

type Step<'a> = (&'a str, &'a (dyn Fn() -> Result<()> + Sync));

/// Sets the machine up and runs every check. `long` adds the tests marked `#[ignore]`.
pub fn run(long: bool) -> Result<()> {
    let start = Instant::now();
    let in_order = |steps: &[Step<'_>]| {
        steps.iter().try_for_each(|(name, work)| {
            eprintln!("== {name} (at {} s)", start.elapsed().as_secs());
            work().with_context(|| format!("the step \"{name}\" failed"))
        })
    };
    in_order(&[
        ("set-up", &set_up),
        ("rustfmt", &format),
        ("eslint and tsc", &node::lint),
    ])?;
    // Linking firmware keeps only one core busy, so the desktop's steps run beside it.
    thread::scope(|scope| {
        let firmware = scope.spawn(|| {
            in_order(&[
                ("firmware's clippy", &lint_firmware),
                ("firmware", &build_firmware),
            ])
        });
        let desktop = in_order(&[
            ("clippy", &lint),
            ("rustdoc", &document),
            ("building the tests", &|| tests().arg("--no-run").run()),
        ]);
        desktop.and(firmware.join().expect("steps do not panic"))
    })?;
    in_order(&[("tests", &|| test(long))])?;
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
    let boards = [
        Package::RP2040,
        Package::EXAMPLE,
        Package::RP2350,
        Package::ESP32C6,
    ];
    Processor::ALL
        .map(Processor::images)
        .into_iter()
        .chain(boards)
}

fn lint() -> Result<()> {
    let mut command = cargo();
    command
        .args(["clippy", "--all-targets", "--locked"])
        .args(EVERYTHING);
    command.args(DENY_WARNINGS).run()
}

fn lint_firmware() -> Result<()> {
    firmware().try_for_each(|package| {
        let mut command = package.cargo("clippy")?;
        command.args(["--quiet", "--locked"]);
        command.args(DENY_WARNINGS).run()
    })
}

fn document() -> Result<()> {
    let mut command = cargo();
    command.env("RUSTDOCFLAGS", "-D warnings");
    command.args(["doc", "--no-deps"]).args(EVERYTHING).run()
}

fn build_firmware() -> Result<()> {
    firmware().try_for_each(|package| package.cargo("build")?.arg("--quiet").run())
}

fn tests() -> Command {
    let mut command = cargo();
    command.args(["test", "--no-fail-fast"]).args(EVERYTHING);
    command
}

fn test(long: bool) -> Result<()> {
    let ignored_too = long.then_some(["--", "--include-ignored"]);
    tests().args(ignored_too.iter().flatten()).run()
}
