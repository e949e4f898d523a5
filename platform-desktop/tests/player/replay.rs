//! Recordings in `render`. The window's own are in `window`.

use halation_core::stage::{Buttons, Input, Recording};

use crate::folder::Folder;

const SMALL: &str = "pyramid.obj --size 96x72";

/// A folder whose `turn.rec` has seed 5, ten idle ticks, and then twenty of the up arrow.
fn recorded() -> Folder {
    let folder = Folder::new();
    folder.render(&format!("{SMALL} --seed 5 --frame 10 --record turn.rec"));
    let mut input = Input::default();
    input.buttons = Buttons::UP;
    let turn = Recording::encode(&input).repeat(20);
    folder.write("turn.rec", [folder.read("turn.rec"), turn].concat());
    folder
}

#[test]
fn input_arrives_on_its_own_tick_and_one_picture_is_of_the_end() {
    let folder = recorded();
    let idle = |frame| folder.render(&format!("{SMALL} --seed 5 --frame {frame}"));
    let replayed = |frame| folder.render(&format!("{SMALL} --replay turn.rec --frame {frame}"));
    assert!(replayed(10) == idle(10));
    assert!(replayed(11) != idle(11));
    assert!(replayed(30) == folder.render(&format!("{SMALL} --replay turn.rec")));
}

#[test]
fn recording_a_replay_copies_it() {
    let folder = recorded();
    let arguments = format!("render {SMALL} --replay turn.rec --record copy.rec -o a.gif");
    let (_, message) = folder.run(&format!("{arguments} --frames 16"), 0);
    assert!(!message.contains("warning"), "{message}");
    assert_eq!(folder.read("copy.rec"), folder.read("turn.rec"));
}

#[test]
fn another_scene_and_a_frame_past_the_end_are_warnings() {
    let folder = recorded();
    let message = |scene| {
        folder
            .run(&format!("render {scene} --replay turn.rec -o a.png"), 0)
            .1
    };
    assert!(message("affine --size 32x32").contains("another scene"));
    assert!(message("pyramid.obj --size 32x32 --frame 31").contains("ends at frame 30"));
}

#[test]
fn a_recording_that_cannot_be_played_is_refused() {
    let folder = recorded();
    let good = folder.read("turn.rec");
    folder.write("cut.rec", &good[..good.len() - 1]);
    for (replay, words) in [
        ("missing.rec", "missing.rec"),
        ("tiles.png", "not a Halation recording"),
        ("cut.rec", "truncated"),
        ("turn.rec --seed 6", "seed 5"),
        ("turn.rec --record turn.rec", "inputs"),
    ] {
        folder.refuses(
            &format!("render {SMALL} -o a.png --replay {replay}"),
            1,
            words,
        );
    }
    assert_eq!(folder.read("turn.rec"), good);
}

#[test]
fn a_recording_replaces_only_a_recording_or_an_empty_file() {
    let folder = recorded();
    folder.write("short.txt", "HAL");
    for name in ["pyramid.obj", "short.txt"] {
        let before = folder.read(name);
        for command in ["", "play affine", "render affine -o a.png"] {
            let arguments = format!("{command} --record {name}");
            folder.refuses(&arguments, 1, &format!("{name} is not a recording"));
        }
        assert_eq!(folder.read(name), before);
    }
    folder.write("empty", "");
    for name in ["turn.rec", "empty"] {
        folder.render(&format!("{SMALL} --frame 3 --record {name}"));
        assert_eq!(Recording::new(&folder.read(name)).unwrap().ticks(), 3);
    }
}
