//! Slips planted in a copy of the core, each of which the tool must catch.
//!
//! The copy has them all behind a switch that is read at run time, so it is built once.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use halation_tests::accuracy::SUBJECTS;
use xtask::command::{EVERYTHING, Run, build_folder, cargo, root};

use crate::sites::{SITES, Site};
use crate::{Outcome, run};

const SWITCH: &str = r#"
fn is_planted(site: usize) -> bool {
    static SITE: std::sync::LazyLock<Option<usize>> =
        std::sync::LazyLock::new(|| std::env::var("MUTATION").ok()?.parse().ok());
    *SITE == Some(site)
}
"#;

impl Site {
    /// Its file's text in a tree, if the expression is there just once.
    fn source(&self, tree: &Path) -> Result<(PathBuf, String), String> {
        let Self { file, right, .. } = self;
        let path = tree.join("core/src").join(file);
        let text = fs::read_to_string(&path).unwrap_or_default();
        match text.matches(right).count() {
            1 => Ok((path, text)),
            count => Err(format!(
                "core/src/{file} has `{right}` {count} times, not once"
            )),
        }
    }
}

#[test]
fn every_subject_has_a_site_and_every_site_is_in_the_core() {
    for subject in SUBJECTS {
        assert!(
            SITES.iter().any(|it| it.subject == subject.name),
            "{}",
            subject.name
        );
    }
    let lost = Vec::from_iter(SITES.iter().filter_map(|it| it.source(root()).err()));
    assert!(
        lost.is_empty(),
        "{lost:#?}\nThe top of tests/accuracy/tests/tool/sites.rs says how to repair that."
    );
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = entry.file_name();
        if !entry.file_type().unwrap().is_dir() {
            fs::copy(entry.path(), to.join(name)).unwrap();
        } else if !["target", "node_modules", ".git"]
            .map(Into::into)
            .contains(&name)
        {
            copy(&entry.path(), &to.join(name));
        }
    }
}

fn edit(path: PathBuf, change: impl FnOnce(String) -> String) {
    let text = change(fs::read_to_string(&path).unwrap());
    fs::write(path, text).unwrap();
}

/// Builds the copy's tool beside the real one, so that they share the registry's crates.
fn build_mutant() -> PathBuf {
    let (tree, real) = (
        build_folder("mutant"),
        Path::new(env!("CARGO_BIN_EXE_halation-accuracy")),
    );
    if tree.exists() {
        fs::remove_dir_all(&tree).unwrap();
    }
    copy(root(), &tree);
    for (index, site @ Site { right, wrong, .. }) in SITES.iter().enumerate() {
        let (path, text) = site.source(&tree).unwrap();
        let either = format!("(if crate::is_planted({index}) {{ {wrong} }} else {{ {right} }})");
        fs::write(path, text.replace(right, &either)).unwrap();
    }
    edit(tree.join("core/src/lib.rs"), |it| {
        it.replace("#![no_std]", "#![no_std]\n#![allow(warnings)]") + SWITCH
    });
    // Another version and another name keep it from replacing anything of the real build's.
    let version = |number: &str| format!("\nversion = \"{number}\"");
    let [major, minor] = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
    ];
    edit(tree.join("Cargo.toml"), |it| {
        let own = version(env!("CARGO_PKG_VERSION"));
        assert!(it.contains(&own));
        it.replace(&own, &version(&format!("{major}.{minor}.999")))
    });
    edit(tree.join("tests/accuracy/Cargo.toml"), |it| {
        it.replace(
            "[[bin]]\nname = \"halation-accuracy\"",
            "[[bin]]\nname = \"mutant\"\npath = \"src/main.rs\"",
        )
    });
    let mut build = cargo();
    build
        .current_dir(&tree)
        .args(["build", "--quiet", "--offline", "--bin", "mutant"])
        .args(EVERYTHING);
    // These take longer to optimise than to run.
    for package in ["packer", "lab", "workloads", "accuracy"] {
        let setting = format!("profile.dev.package.halation-{package}.opt-level=0");
        build.args(["--config", &setting]);
    }
    build
        .arg("--target-dir")
        .arg(real.ancestors().nth(2).unwrap())
        .run()
        .unwrap();
    real.ancestors().nth(2).unwrap().join("debug/mutant")
}

#[test]
#[ignore = "builds a second copy of the engine"]
fn every_planted_slip_breaks_a_bound() {
    let (mutant, folder) = (build_mutant(), tempfile::tempdir().unwrap());
    let check = |site: &str, only: &[&str]| {
        let mut tool = Command::new(&mutant);
        tool.env("MUTATION", site).arg("--no-counts");
        run(tool, folder.path(), only)
    };
    let sound = check("none", &[]);
    assert_eq!(sound.code, Some(0), "with no slip: {}", sound.text);
    let mut missed = Vec::new();
    for (
        index,
        Site {
            subject,
            file,
            wrong,
            ..
        },
    ) in SITES.iter().enumerate()
    {
        let Outcome { code, text, .. } = check(&index.to_string(), &["--only", subject]);
        let broken = text.matches("BROKEN").count();
        println!("{subject}: `{wrong}` breaks {broken}");
        if code != Some(1) || broken == 0 {
            missed.push(format!(
                "`{wrong}` in {file} gave exit status {code:?}:\n{text}"
            ));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}
