//! What the commands print, and how they refuse.

use crate::folder::{Folder, finished};

#[test]
fn every_listed_scene_renders() {
    let folder = Folder::new();
    let (list, _) = folder.run("scenes", 0);
    let names: Vec<_> = list
        .lines()
        .flat_map(|line| line.split(' ').next())
        .collect();
    assert!(names.contains(&"affine"), "{list}");
    for name in names {
        let picture = folder.render(&format!("{name} --size 160x112"));
        assert!(picture.pixels().any(|pixel| *pixel != picture[(0, 0)]));
    }
}

#[test]
fn info_counts_triangles_and_the_bytes_that_pack_writes() {
    let folder = Folder::new();
    let info = |arguments: &str| -> serde_json::Value {
        serde_json::from_str(&folder.run(&format!("info --json {arguments}"), 0).0).unwrap()
    };
    let model = info("pyramid.obj");
    assert_eq!([&model["source_triangles"], &model["triangles"]], [6, 6]);
    folder.run("pack pyramid.obj -o pyramid.cart", 0);
    assert_eq!(model["bytes"], folder.read("pyramid.cart").len());
    assert_eq!(info("pyramid.cart"), model);

    let board = info("pyramid.obj --preset board --size 320x240");
    assert!(board["ram_bytes"].as_u64().unwrap() < model["ram_bytes"].as_u64().unwrap());
    let (text, _) = folder.run("info pyramid.obj", 0);
    assert!(
        ["Triangles  6", "Flash", "RAM"]
            .iter()
            .all(|word| text.contains(word)),
        "{text}"
    );
}

#[test]
fn a_cartridge_has_its_own_preset_unless_another_is_given() {
    let folder = Folder::new();
    folder.run("pack pyramid.obj --preset board -o board.cart", 0);
    let info = |scene: &str| folder.run(&format!("info --json {scene}"), 0).0;
    let render = |scene: &str| folder.render(&format!("{scene} --size 96x72 --rgb565"));
    let [board, overruled] = ["pyramid.obj --preset board", "board.cart --preset desktop"];
    assert_eq!(info("board.cart"), info(board));
    assert!(render("board.cart") == render(board));
    assert!(render("board.cart") != render(overruled));
    let (text, _) = folder.run(&format!("info {overruled}"), 0);
    assert!(text.contains("desktop (packed for board)"), "{text}");
    #[cfg(target_os = "linux")]
    folder.refuses(overruled, 1, "render board.cart --preset desktop");

    folder.run("pack board.cart -o copy.cart", 0);
    assert_eq!(folder.read("copy.cart"), folder.read("board.cart"));
    let repack = format!("pack {overruled} -o a.cart");
    folder.refuses(&repack, 1, "pack its model or scene file");
}

#[test]
fn bad_usage_is_status_2_and_names_the_cure() {
    let folder = Folder::new();
    for (arguments, words) in [
        ("render affine", "--output"),
        ("render affine -o a.jpg", ".png or .gif"),
        ("render affine -o a.png --size 0x9", "1 to 8192"),
        ("render affine -o a.png --size 99999x99999", "1 to 8192"),
        ("render affine -o a.png --size 640", "640x448"),
        (
            "render affine -o a.png --scale 16",
            "lower --size or --scale",
        ),
        ("render affine -o a.png --frame 4000000000", "5184000"),
        ("render affine -o a.gif --frames 0", "1..=36000"),
        ("render affine -o a.gif --frames 9 --step 1", "--step 2"),
        ("render affine -o a.png --threads 0", "1..=256"),
        ("render affine -o a.png --off bloom,blur", "scattering"),
        ("render affine -o a.png --record ./a.png", "same file"),
        ("pack pyramid.obj -o pyramid.obj", ".cart"),
        ("render affine -o a.png --frame -1", "-1 is not in 0..="),
        ("affine --seed -1", "-1 is not in 0..="),
        (
            "render affine -o a-%04d.gif --frames 2",
            "a GIF is one file",
        ),
        ("render affine -o a-%04d.png", "add --frames"),
        ("rendr pyramid.obj", "'rendr' is not a command"),
        ("rendr -o a.png affine", "did you mean 'render'?"),
        ("scnes", "did you mean 'scenes'?"),
        ("draw pyramid.obj", "'draw' is not a command"),
        ("affine render", "render, info"),
        ("play affine --scale 0", "1..=16"),
    ] {
        folder.refuses(arguments, 2, words);
    }
}

#[test]
fn bad_input_is_status_1_and_names_the_file() {
    let folder = Folder::new();
    folder.write("broken.glb", "glTF, but only the first word");
    folder.write("broken.cart", [0; 64]);
    for scene in ["missing.obj", "broken.glb", "broken.cart", "afine"] {
        for command in ["render -o a.png", "pack -o a.cart", "info", "play"] {
            folder.refuses(&format!("{command} {scene}"), 1, scene);
        }
    }
    folder.refuses("render affine -o nowhere/a.png", 1, "no folder nowhere");
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let folder = Folder::new();
    for arguments in [
        "scenes",
        "info affine --json",
        "render affine --size 8x8 -o a.png",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(arguments);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        finished(command.output().unwrap(), 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_play_prints_a_render_command_that_a_shell_can_run() {
    let folder = Folder::new();
    let name = "-it's $HOME; `a` \"é\"";
    folder.write(&format!("{name}.obj"), folder.read("pyramid.obj"));
    let options = "--size 50x40 --scale 2 --frame 7 --off bloom,dof --preset board --rgb565";
    let mut play = folder.command(&format!("{options} --"));
    let (_, message) = finished(play.arg(format!("{name}.obj")).output().unwrap(), 1);
    assert!(message.contains("no display"), "{message}");

    let line = message.trim_end().lines().last().unwrap();
    finished(folder.program("sh").args(["-c", line]).output().unwrap(), 0);
    let expected = folder.render(&format!("pyramid.obj {options}"));
    assert!(folder.picture(&format!("{name}-0007.png")) == expected);

    folder.refuses("affine", 1, "halation render affine -o");
}
