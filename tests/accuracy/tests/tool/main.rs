//! `cargo xtask accuracy` as users run it, and proof that its checks can fail.

mod commands;
mod mutations;
mod sites;

use std::path::Path;
use std::process::Command;

/// What a run of the tool left.
struct Outcome {
    code: Option<i32>,
    /// Its output, and then its errors.
    text: String,
    /// Empty if there is none.
    report: String,
}

/// Runs a build of the tool in a folder, with its report in `report.html` there.
fn run(mut tool: Command, folder: &Path, arguments: &[&str]) -> Outcome {
    tool.current_dir(folder).args(["-o", "report.html"]);
    let output = tool.args(arguments).output().unwrap();
    Outcome {
        code: output.status.code(),
        text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        report: std::fs::read_to_string(folder.join("report.html")).unwrap_or_default(),
    }
}
