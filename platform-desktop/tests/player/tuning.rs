//! The window as a place to work on a scene: reloading, parameters and the split screen.

use std::fs;

use image::{GenericImageView, RgbImage};

use crate::folder::{Folder, wait_for};
use crate::window::{screenshot, wait_for_log};
use crate::xvfb::Window;

const LOOK: &str = "scene.toml --size 240x120";

fn write_scene(folder: &Folder, more: &str) {
    let text = format!("version = 1\n[[object]]\nmodel = \"pyramid.obj\"\n{more}\n");
    // As many editors save.
    folder.write("draft", text);
    fs::rename(folder.path("draft"), folder.path("scene.toml")).unwrap();
}

/// Whether a split picture's panes show the middles of these.
fn shows_panes(split: &RgbImage, wholes: &[RgbImage]) -> bool {
    let (width, height) = split.dimensions();
    let pane = width / wholes.len() as u32;
    let part = |it: &RgbImage, x| it.view(x, 0, pane, height).to_image();
    let mut panes = (0..).zip(wholes);
    panes.all(|(i, whole)| part(split, i * pane) == part(whole, (width - pane) / 2))
}

#[test]
fn saving_reloads_at_the_same_frame_and_a_mistake_keeps_the_last_good_scene() {
    let folder = Folder::new();
    write_scene(&folder, "");
    let render = || folder.render(&format!("{LOOK} --frame 40 --off bloom"));
    let window = Window::open(&folder, &format!("{LOOK} --frame 40 --paused"));
    let wait_for_scene = |expected: &RgbImage| {
        wait_for("the scene", || {
            (screenshot(&folder, &window).1 == *expected).then_some(())
        });
    };
    window.send("key 1");
    let first = render();
    wait_for_scene(&first);

    write_scene(&folder, "tint = \"#40ff40\"");
    let second = render();
    assert!(second != first);
    wait_for_scene(&second);

    let shows_error = || {
        window
            .pixels((240, 120))
            .pixels()
            .any(|it| it.0 == [255, 150, 140])
    };
    write_scene(&folder, "tnit = 1");
    wait_for_log(&folder, "line 4");
    wait_for("the error", || shows_error().then_some(()));
    assert!(screenshot(&folder, &window).1 == second);

    // The cure for a missing file is a new one, and after that it is watched too.
    write_scene(&folder, "[[object]]\nmodel = \"late.obj\"");
    wait_for_log(&folder, "late.obj");
    for height in [3, 5] {
        folder.write(
            "late.obj",
            format!("v -1 0 0\nv 1 0 0\nv 0 {height} 0\nf 1 2 3\n"),
        );
        wait_for_scene(&render());
    }
    wait_for("the error to go", || (!shows_error()).then_some(()));
}

#[test]
fn a_parameter_turned_in_the_window_gives_the_picture_that_its_printed_line_does() {
    let folder = Folder::new();
    write_scene(&folder, "[bloom]\nstrength = 1");
    let window = Window::open(&folder, &format!("{LOOK} --paused --no-overlay"));
    window.send("key Tab Right Right Down Up shift+Right Tab");
    wait_for_log(&folder, "bloom.strength = ");
    let log = String::from_utf8(folder.read("log")).unwrap();
    let line = log
        .lines()
        .find_map(|it| it.strip_prefix("bloom."))
        .unwrap();
    let before = folder.render(&format!("{LOOK} --frame 3"));
    folder.write(
        "turned.toml",
        String::from_utf8(folder.read("scene.toml"))
            .unwrap()
            .replace("strength = 1", line),
    );
    let turned = folder.render("turned.toml --size 240x120 --frame 3");
    assert!(turned != before);
    window.wait_to_show(&turned);

    window.send("key Tab BackSpace Tab");
    window.wait_to_show(&folder.render(&format!("{LOOK} --frame 4")));
}

#[test]
fn the_split_screen_shows_what_render_does_without_effects_and_at_each_ratio() {
    let folder = Folder::new();
    let at_ratio = |ratio| {
        write_scene(
            &folder,
            &format!("[exposure]\nratio = {ratio}\n[bloom]\nthreshold = 0.8\nstrength = 1"),
        );
        folder.render(&format!("{LOOK} --frame 1"))
    };
    let ratios = [1, 2, 4].map(at_ratio);
    assert!(ratios[0] != ratios[1] && ratios[1] != ratios[2]);
    let render = |more: &str| folder.render(&format!("{LOOK} {more}"));
    let window = Window::open(
        &folder,
        &format!("{LOOK} --paused --no-overlay --off bloom"),
    );
    let after = |keys: &str| {
        window.send(keys);
        screenshot(&folder, &window).1
    };
    let all = "--off bloom,star,dof,scattering,shadows,physics";
    assert!(shows_panes(
        &after("key c 1"),
        &[render(""), render("--off bloom")]
    ));
    assert!(shows_panes(
        &after("key 1"),
        &[render("--off bloom"), render(all)]
    ));
    assert!(shows_panes(&after("key c 1"), &ratios));
    assert!(after("key c") == ratios[2]);
}
