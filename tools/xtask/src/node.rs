//! The one part in JavaScript: the script that runs rp2040js.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::command::{Run, install, root};
use crate::packages;

/// The script's folder, with its packages installed as its lock file says.
pub fn project() -> Result<PathBuf> {
    packages::ensure(packages::NODE)?;
    let folder = root().join("tools/lab/rp2040");
    // Tests start several emulators at once.
    let turn = File::open(folder.join("tsconfig.json"))?;
    turn.lock()?;
    let wanted = fs::read(folder.join("package-lock.json"))?;
    let receipt = folder.join("node_modules/installed-from.json");
    if fs::read(&receipt).ok().as_ref() != Some(&wanted) {
        let mut command = npm();
        command.current_dir(&folder);
        command.args([
            "ci",
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--silent",
        ]);
        install("rp2040js and its linters", &mut command)?;
        fs::write(receipt, wanted)?;
    }
    Ok(folder)
}

/// Runs the linter and the type checker.
pub fn lint() -> Result<()> {
    npm()
        .current_dir(project()?)
        .args(["run", "--silent", "lint"])
        .run()
}

fn npm() -> Command {
    Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
}
