//! Running other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The repository's top folder.
pub fn root() -> &'static Path {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    folder.ancestors().nth(2).unwrap_or(folder)
}

/// A folder for things that can be built again.
pub fn build_folder(name: &str) -> PathBuf {
    root().join("target").join(name)
}

/// The cargo that built this program, started in the repository's top folder.
pub fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root());
    // Cargo describes the running package in these. Build scripts watch some of them, so passing
    // them on would make builds from here and from the shell keep replacing each other.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

/// One choice of packages and features for every build, so that all share what is compiled.
pub const EVERYTHING: [&str; 2] = ["--workspace", "--all-features"];

/// Builds one of the workspace's programs and all examples, and returns the folder that has them.
/// It is for xtask and the lab, which are in that folder too.
pub fn build_program(name: &str) -> Result<PathBuf> {
    // With `--examples`, cargo gives dependencies the features that they have in the tests.
    let arguments = ["build", "--examples", "--bin", name];
    cargo().args(arguments).args(EVERYTHING).run()?;
    Ok(std::env::current_exe()?.with_file_name(""))
}

/// Running a command that has to succeed.
pub trait Run {
    /// Runs it with its output on the terminal.
    fn run(&mut self) -> Result<()>;

    /// Runs it and returns its standard output. Its errors go to the terminal.
    fn read(&mut self) -> Result<Vec<u8>>;

    /// As [`Self::read`], as text without the final line break.
    fn read_text(&mut self) -> Result<String> {
        Ok(String::from_utf8(self.read()?)?.trim_end().to_owned())
    }

    /// Whether it exists and succeeds. Its output is dropped.
    fn succeeds(&mut self) -> bool;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<Vec<u8>> {
        let started = self.stderr(Stdio::inherit()).output();
        let output = started.with_context(|| format!("cannot start `{}`", spelled(self)))?;
        let status = output.status;
        ensure!(status.success(), "`{}` failed ({status})", spelled(self));
        Ok(output.stdout)
    }

    fn succeeds(&mut self) -> bool {
        self.output().is_ok_and(|output| output.status.success())
    }
}

/// Says what is about to be installed, then installs it.
pub(crate) fn install(what: &str, command: &mut Command) -> Result<()> {
    eprintln!("Installing {what} with `{}`", spelled(command));
    command.run()
}

fn spelled(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}
