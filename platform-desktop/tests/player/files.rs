//! Outputs appear whole or not at all, and inputs are left alone.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use halation_core::stage::Recording;

use crate::folder::{Folder, Running, wait_for};

/// Runs `halation` where no file may grow past one block, as on a full disk.
fn fail_on_full_disk(folder: &Folder, arguments: &str) -> String {
    folder.fails_within(&["-f 1"], arguments)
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
fn a_file_that_a_model_or_scene_names_is_an_input_even_if_it_is_not_drawn() {
    let folder = Folder::new();
    let materials = [
        folder.read("pyramid.mtl"),
        b"map_Bump -bm 1 bumps.png".into(),
    ];
    folder.write("pyramid.mtl", materials.concat());
    let triangle = [0, 0, 0, 1, 0, 0, 0, 1, 0_u8];
    folder.write("points.cart", triangle);
    let gltf = r#"{"asset": {"version": "2.0"}, "images": [{"uri": "bumps.png"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 9}], "buffers": [{"uri": "points.cart"}]}"#;
    folder.write("a.gltf", gltf);
    let scene =
        "version = 1\nobject = [{ model = 'a.gltf' }]\nmaterial.spare.texture = 'tiles.png'";
    folder.write("a.toml", scene);
    folder.write("bumps.png", "bumps");
    for arguments in [
        "render pyramid.obj -o bumps.png",
        "render a.gltf -o bumps.png",
        "render a.toml -o bumps.png",
        "render a.toml -o tiles.png",
        "pack a.toml -o points.cart",
    ] {
        folder.refuses(arguments, 1, "inputs");
    }
}

#[test]
fn a_full_disk_leaves_no_part_of_a_new_file() {
    let folder = Folder::new();
    let before = folder.names();
    for arguments in [
        "render affine --frames 3 -o shot-%d.png",
        "render whiteboard --frame 600 -o a.strokes",
        "new pyramid.obj",
    ] {
        let message = fail_on_full_disk(&folder, arguments);
        assert!(message.contains("cannot write"), "{message}");
        assert_eq!(folder.names(), before);
    }
}

#[test]
fn ctrl_c_keeps_only_whole_numbered_pictures_and_ticks() {
    let folder = Folder::new();
    let before = folder.names();
    let arguments = "render pyramid.obj --frames 36000 -o %d.png --record take.rec";
    let mut render = Running::start(folder.command(arguments).stderr(Stdio::null()));
    wait_for("pictures", || folder.path("2.png").exists().then_some(()));
    assert!(render.signal("INT") && render.exit_code() == Some(1));
    for name in folder.names().iter().filter(|it| !before.contains(it)) {
        match name.as_str() {
            "take.rec" => assert!(Recording::new(&folder.read(name)).unwrap().ticks() >= 2),
            _ => assert_eq!(folder.picture(name).width(), 640),
        }
    }
}

#[test]
fn a_full_disk_keeps_the_old_file() {
    let folder = Folder::new();
    for (name, command) in [
        ("old.png", "render"),
        ("old.png", "render --frames 2"),
        ("old.gif", "render --frames 2"),
        ("old.cart", "pack"),
        ("old.uf2", "pack --board pico-lcd-1.3"),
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
