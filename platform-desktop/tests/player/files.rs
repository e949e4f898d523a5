//! Outputs appear whole or not at all, and inputs are left alone.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use halation_core::stage::Recording;

use crate::folder::{Folder, Running, finished, wait_for};

/// Runs `halation` where no file may grow past one block, as on a full disk.
fn fail_on_full_disk(folder: &Folder, arguments: &str) -> String {
    let script = format!("ulimit -f 1; exec \"$0\" {arguments}");
    let mut shell = folder.program("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_halation")]);
    finished(shell.output().unwrap(), 1).1
}

#[test]
fn no_input_is_replaced_under_any_name() {
    let folder = Folder::new();
    folder.run("pack pyramid.obj -o a.cart", 0);
    symlink("tiles.png", folder.path("link0.png")).unwrap();
    let contents = || ["tiles.png", "pyramid.mtl", "a.cart"].map(|name| folder.read(name));
    let before = contents();
    for arguments in [
        "render pyramid.obj -o ./tiles.png",
        "render pyramid.obj -o link0.png",
        "render pyramid.obj -o link%d.png --frames 2",
        "render pyramid.obj -o a.png --record pyramid.mtl",
        "pack a.cart -o a.cart",
    ] {
        folder.refuses(arguments, 1, "inputs");
    }
    assert_eq!(contents(), before);
}

#[test]
fn a_full_disk_keeps_the_old_file() {
    let folder = Folder::new();
    for (name, command) in [
        ("old.png", "render"),
        ("old.png", "render --frames 2"),
        ("old.gif", "render --frames 2"),
        ("old.cart", "pack"),
    ] {
        folder.write(name, "old");
        let before = folder.names();
        let message = fail_on_full_disk(&folder, &format!("{command} affine -o {name}"));
        assert!(
            message.contains(&format!("cannot write {name}")),
            "{message}"
        );
        assert_eq!((folder.read(name), folder.names()), (b"old".into(), before));
    }
}

#[test]
fn a_full_disk_keeps_a_recording_up_to_its_last_whole_tick() {
    let folder = Folder::new();
    let mut input = halation_core::stage::Input::default();
    input.push(Default::default());
    input.push(Default::default());
    let ticks = Recording::encode(&input).repeat(500);
    folder.write("long.rec", [&Recording::header(0, 0), &ticks[..]].concat());
    fail_on_full_disk(
        &folder,
        "render affine --replay long.rec --record cut.rec -o a.png",
    );
    assert!(Recording::new(&folder.read("cut.rec")).unwrap().ticks() > 20);
}

#[test]
fn ctrl_c_leaves_nothing_behind() {
    let folder = Folder::new();
    let before = folder.names();
    for (name, signal) in [("a.gif", "INT"), ("a.png", "TERM")] {
        let arguments = format!("render pyramid.obj --frames 36000 -o {name}");
        let mut render = Running::start(folder.command(&arguments).stderr(Stdio::null()));
        wait_for("a draft", || (folder.names() != before).then_some(()));
        assert!(render.signal(signal));
        assert_eq!(
            (render.exit_code(), folder.names()),
            (Some(1), before.clone())
        );
    }
}

#[test]
fn permissions_and_links_are_as_with_any_other_program() {
    let folder = Folder::new();
    let mode = |name| {
        fs::metadata(folder.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    let set_mode = |mode| fs::set_permissions(folder.path("a.png"), Permissions::from_mode(mode));
    folder.run("render affine --size 8x8 -o a.png", 0);
    assert_eq!(mode("a.png"), mode("pyramid.obj"));

    set_mode(0o640).unwrap();
    symlink("a.png", folder.path("link.png")).unwrap();
    folder.run("render affine --size 9x9 -o link.png", 0);
    assert_eq!((folder.picture("a.png").width(), mode("a.png")), (9, 0o640));

    set_mode(0o444).unwrap();
    folder.refuses("render affine -o a.png", 1, "read-only");
}
