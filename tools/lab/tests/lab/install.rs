//! `cargo install`, from the last commit and from the archives that would be published.

use std::fs;
use std::path::Path;
use std::process::Command;

use halation_packer::{BUILT_IN, Packed};
use xtask::command::{Run, build_folder, cargo};

const PUBLISHED: [&str; 4] = [
    "halation-board",
    "halation-core",
    "halation-packer",
    "halation",
];

/// cargo in a folder outside the checkout. It builds as quickly as it can, in one shared place.
pub fn plain_cargo(folder: &Path) -> Command {
    let mut command = cargo();
    command.current_dir(folder);
    command.env("CARGO_TARGET_DIR", build_folder("outside"));
    command.env("CARGO_INCREMENTAL", "0");
    command.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
    command.env("CARGO_PROFILE_DEV_DEBUG", "false");
    command
}

/// Installs from a source, and uses the program in an empty folder.
fn install_and_use(folder: &Path, source: &[String]) {
    let mut install = plain_cargo(folder);
    install.args(["install", "--debug", "--root", "."]);
    install.args(source).run().unwrap();

    let empty = tempfile::tempdir().unwrap();
    let run = |arguments: &str| {
        let mut command = Command::new("xvfb-run");
        command.arg("-a").arg(folder.join("bin/halation"));
        command.args(arguments.split(' ')).current_dir(&empty);
        command.read_text().unwrap()
    };
    for scene in BUILT_IN {
        let times = run(&format!("{} --size 64x48 --time-frames 2", scene.name));
        assert_eq!(times.lines().count(), 2, "{}: {times}", scene.name);
    }
    let model = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3";
    fs::write(empty.path().join("a.obj"), model).unwrap();
    run("new a.obj");
    run("pack a.toml --board pico-display-2 -o a.cart");
    let packed = Packed::from_bytes(&fs::read(empty.path().join("a.cart")).unwrap());
    assert_eq!(packed.unwrap().summary().triangles, 1);
}

#[test]
#[ignore = "compiles the player again"]
fn it_installs_from_git() {
    let url = format!("file://{}", xtask::command::root().display());
    let source = ["--locked", "--git", &url, "halation"].map(String::from);
    install_and_use(tempfile::tempdir().unwrap().path(), &source);
}

#[test]
#[ignore = "compiles the player again"]
fn it_installs_from_the_archives_which_have_their_licences() {
    let folder = tempfile::tempdir().unwrap();
    let mut package = cargo();
    package.args(["package", "--no-verify", "--allow-dirty", "--target-dir"]);
    package.arg(folder.path());
    package
        .args(PUBLISHED.map(|it| format!("--package={it}")))
        .run()
        .unwrap();

    let mut source = Vec::new();
    for name in PUBLISHED {
        let unpacked = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
        let mut tar = Command::new("tar");
        tar.args(["xf", &format!("package/{unpacked}.crate")]);
        tar.current_dir(&folder).run().unwrap();
        let unpacked = folder.path().join(unpacked);
        for (file, words) in [
            ("LICENSE-MIT", "Permission is hereby granted"),
            ("LICENSE-APACHE", "Version 2.0"),
            ("README.md", name),
        ] {
            let text = fs::read_to_string(unpacked.join(file)).unwrap();
            assert!(text.contains(words), "{name}'s {file}");
        }
        // The unpacked libraries stand in for the registry's.
        source.push(match name {
            "halation" => format!("--path={}", unpacked.display()),
            _ => format!("--config=patch.crates-io.{name}.path={unpacked:?}"),
        });
    }
    install_and_use(folder.path(), &source);
}
