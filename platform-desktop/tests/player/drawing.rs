//! Whiteboard drawings are saved however the window is left, and never over one another.

use std::fs;

use halation_core::stage::Grip;
use halation_packer::BUILT_IN;

use crate::folder::{Folder, finished, wait_for};
use crate::window::{recorded, wait_for_log};
use crate::xvfb::Window;

const BOARD: &str = "version = 1\n[camera]\nposition = [0, 0, 1]\naspect = 1.333\n\
    [whiteboard]\nresolution = 120\nwidth = 30\n";
const LOOK: &str = "board.toml --size 160x120";

fn with_board() -> Folder {
    let folder = Folder::new();
    folder.write("board.toml", BOARD);
    folder
}

/// Draws across the window at this height, where the board is white.
fn draw_line(window: &Window, y: u32) {
    let is_inked = |x| {
        window.pixels((160, 120))[(x, y)]
            .0
            .iter()
            .any(|&it| it < 128)
    };
    wait_for("a blank board", || (!is_inked(30)).then_some(()));
    window.send(&format!("mousemove 30 {y} mousedown 1"));
    wait_for("a dot", || is_inked(30).then_some(()));
    window.send(&format!("mousemove 130 {y}"));
    wait_for("a line", || is_inked(125).then_some(()));
    window.send("mouseup 1");
}

/// Which of the heights that the tests draw at have a line in a picture.
fn lines(picture: &image::RgbImage) -> Vec<u32> {
    let middle = |y| picture[(picture.width() / 2, y * picture.height() / 120)];
    let is_inked = |&y: &u32| middle(y).0.iter().any(|&it| it < 128);
    [40, 70].into_iter().filter(is_inked).collect()
}

fn reopened(folder: &Folder, name: &str) -> Vec<u32> {
    lines(&folder.render(&format!("{name}.strokes --size 160x120")))
}

fn drawings(folder: &Folder) -> Vec<String> {
    let mut names = folder.names();
    names.retain(|name| name.starts_with("drawing"));
    names
}

#[test]
fn the_key_saves_and_quitting_saves_the_rest_under_another_name() {
    let folder = with_board();
    folder.write("drawing.strokes", "someone else's");
    let mut window = Window::open(&folder, &format!("{LOOK} --no-overlay --record take.rec"));
    draw_line(&window, 40);
    wait_for("the pen to lift", || {
        let last = recorded(&folder)
            .iter()
            .rev()
            .find_map(|it| it.pointer().last().copied());
        last.filter(|it| it.grip == Grip::Hover)
    });
    window.send("key s");
    wait_for_log(&folder, "Saved drawing-2.strokes and drawing-2.png");
    draw_line(&window, 70);
    window.send("key q");
    assert_eq!(window.player.exit_code(), Some(0));

    assert_eq!(folder.read("drawing.strokes"), b"someone else's");
    for (name, expected) in [("drawing-2", &[40][..]), ("drawing-3", &[40, 70])] {
        assert_eq!(lines(&folder.picture(&format!("{name}.png"))), expected);
        assert_eq!(reopened(&folder, name), expected);
    }
    let extract = "render board.toml --replay take.rec -o again.strokes";
    folder.run(extract, 0);
    assert_eq!(
        folder.read("again.strokes"),
        folder.read("drawing-3.strokes")
    );
    folder.refuses(extract, 1, "already exists");
    folder.refuses("render affine -o none.strokes", 1, "no whiteboard");

    // What the user did not draw this time is not saved again.
    let before = drawings(&folder);
    for arguments in [
        "drawing-3.strokes",
        "whiteboard --frame 200",
        "board.toml --replay take.rec --frame 30",
    ] {
        let mut window = Window::open(&folder, &format!("{arguments} --size 160x120"));
        window.send("sleep 0.3 key q");
        assert_eq!(window.player.exit_code(), Some(0));
    }
    assert_eq!(drawings(&folder), before);
}

#[test]
fn a_drawing_survives_ctrl_c_a_reload_and_the_loss_of_the_window() {
    for ending in ["interrupt", "reload", "kill"] {
        let folder = with_board();
        let mut window = Window::open(&folder, &format!("{LOOK} --no-overlay"));
        draw_line(&window, 40);
        match ending {
            "interrupt" => assert!(window.player.signal("INT")),
            "reload" => {
                folder.write("board.toml", format!("{BOARD}paper = \"#ffffc0\""));
                wait_for_log(&folder, "Saved");
                window.send("key q");
            }
            _ => {
                let exists = || folder.path("drawing.strokes").exists();
                wait_for("an autosave", || {
                    (exists() && reopened(&folder, "drawing") == [40]).then_some(())
                });
                window.send("windowkill WINDOW");
            }
        }
        assert_eq!(window.player.exit_code(), Some(i32::from(ending == "kill")));
        assert_eq!(reopened(&folder, "drawing"), [40], "{ending}");
    }
}

#[test]
fn a_drawing_is_saved_when_the_window_manager_closes_the_window() {
    let folder = with_board();
    let mut window = Window::open(&folder, &format!("{LOOK} --no-overlay"));
    draw_line(&window, 40);
    assert_eq!(window.close(), Some(0));
    assert_eq!(lines(&folder.picture("drawing.png")), [40]);
    assert_eq!(reopened(&folder, "drawing"), [40]);
}

#[test]
fn a_drawing_is_saved_when_an_error_ends_the_player() {
    let folder = with_board();
    let arguments = format!("{LOOK} --no-overlay --frame 9000 --record take.rec");
    let mut window = Window::open(&folder, &arguments);
    draw_line(&window, 70);
    // The recording is longer than this already, so its next tick cannot be written.
    let mut limit = folder.program("prlimit");
    limit.args(["--fsize=8000", "--pid", &window.player.0.id().to_string()]);
    finished(limit.output().unwrap(), 0);
    assert_eq!(window.player.exit_code(), Some(1));
    wait_for_log(&folder, "take.rec");
    assert_eq!(lines(&folder.picture("drawing.png")), [70]);
    assert_eq!(reopened(&folder, "drawing"), [70]);
}

#[test]
fn a_drawing_is_saved_when_the_tour_goes_on() {
    let folder = Folder::new();
    let window = Window::open(&folder, "--size 64x48 --paused");
    for scene in BUILT_IN.iter().take_while(|it| it.name != "whiteboard") {
        window.wait_for_title(scene.name);
        window.send("key n");
    }
    window.wait_for_title("whiteboard");
    window.send("key space mousemove 20 24 mousedown 1");
    let has_drawn = || folder.path("drawing.strokes").exists().then_some(());
    wait_for("an autosave", has_drawn);
    window.send("mouseup 1 key n");
    wait_for_log(&folder, "Saved drawing.strokes and drawing.png");
}

#[test]
fn when_the_current_folder_cannot_take_it_the_home_folder_does() {
    let folder = with_board();
    fs::create_dir(folder.path("gone")).unwrap();
    let mut play = folder.command("--size 160x120 --no-overlay");
    play.arg(folder.path("board.toml"))
        .env("HOME", folder.path(""));
    play.current_dir(folder.path("gone"));
    let mut window = Window::of(&folder, play);
    fs::remove_dir(folder.path("gone")).unwrap();
    draw_line(&window, 70);
    window.send("key q");
    assert_eq!(window.player.exit_code(), Some(0));
    wait_for_log(&folder, folder.path("drawing.strokes").to_str().unwrap());
    assert_eq!(reopened(&folder, "drawing"), [70]);
}
