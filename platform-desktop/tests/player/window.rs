//! The window, driven by a mouse and a keyboard.

use std::fs;

use halation_core::cartridge::CameraRecord;
use halation_core::stage::{Buttons, Grip, Input, Recording};
use halation_packer::{BUILT_IN, Packed};
use image::RgbImage;

use crate::folder::{Folder, wait_for};
use crate::xvfb::Window;

const SMALL: &str = "pyramid.obj --size 160x120";

/// The ticks that the player has written to `take.rec` so far.
pub fn recorded(folder: &Folder) -> Vec<Input> {
    wait_for("a recording", || {
        let bytes = fs::read(folder.path("take.rec")).ok()?;
        Some(Recording::new(&bytes).ok()?.inputs().collect())
    })
}

/// The pixels from the middle of a scene's picture to its top, in a window of this size.
pub fn half_height(folder: &Folder, scene: &str, [width, height]: [u32; 2]) -> f64 {
    folder.run(&format!("pack {scene} -o measured.cart"), 0);
    let packed = Packed::from_bytes(&folder.read("measured.cart")).unwrap();
    let aspect: f64 = packed.cartridge().records::<CameraRecord>()[0]
        .aspect
        .to_num();
    f64::from(height).min(f64::from(width) / aspect) / 2.0
}

/// Waits until the last sample is at the centre of this pixel of a window of this size.
fn wait_for_pointer(folder: &Folder, scene: &str, [x, y]: [u32; 2], size: [u32; 2], grip: Grip) {
    let (unit, [width, height]) = (half_height(folder, scene, size), size);
    let from_centre = |pixel, side| (f64::from(pixel) + 0.5 - f64::from(side) / 2.0) / unit;
    let expected = [from_centre(x, width), -from_centre(y, height)];
    wait_for(&format!("{grip:?} at {x}, {y}"), || {
        let inputs = recorded(folder);
        let last = inputs.iter().flat_map(Input::pointer).last()?;
        let near = |i: usize| (last.position[i].to_num::<f64>() - expected[i]).abs() < 0.001;
        (last.grip == grip && near(0) && near(1)).then_some(())
    });
}

/// Waits until the player has printed these words.
pub fn wait_for_log(folder: &Folder, words: &str) {
    let log = || String::from_utf8(folder.read("log")).unwrap();
    wait_for(words, || log().contains(words).then_some(()));
}

/// Presses S and waits for the new file.
pub fn screenshot(folder: &Folder, window: &Window) -> (String, RgbImage) {
    let before = folder.names();
    window.send("key s");
    let is_new = |name: &String| name.ends_with(".png") && !before.contains(name);
    let name = wait_for("a screenshot", || folder.names().into_iter().find(is_new));
    let picture = folder.picture(&name);
    (name, picture)
}

#[test]
fn the_window_shows_what_render_saves_as_it_steps_resizes_and_drops_bloom() {
    let folder = Folder::new();
    let look = "pyramid.obj --scale 2 --preset board --rgb565";
    let render = |more: &str| folder.render(&format!("{look} {more}"));
    let arguments = format!("{look} --size 100x80 --frame 30 --paused --no-overlay");
    let mut window = Window::open(&folder, &arguments);
    window.wait_to_show(&render("--size 100x80 --frame 30"));
    window.send("key period period");
    window.wait_to_show(&render("--size 100x80 --frame 32"));
    window.send("windowsize WINDOW 380 130");
    window.wait_to_show(&render("--size 190x65 --frame 32"));
    window.send("key b");
    window.wait_to_show(&render("--size 190x65 --frame 32 --off bloom"));
    window.send("key Escape");
    assert_eq!(window.player.exit_code(), Some(0));
}

#[test]
fn overlays_come_and_go_and_stay_out_of_screenshots_which_never_overwrite() {
    let folder = Folder::new();
    let bare = folder.render("affine --size 400x300");
    let window = Window::open(&folder, "affine --size 400x300 --paused --no-overlay");
    for key in ["key h", "key f", "key Tab"] {
        window.wait_to_show(&bare);
        window.send(key);
        let covered = || (window.pixels(bare.dimensions()) != bare).then_some(());
        wait_for("an overlay", covered);
        assert!(screenshot(&folder, &window).1 == bare);
        window.send(key);
    }
    window.wait_to_show(&bare);
    assert!(folder.picture("affine-0000.png") == folder.picture("affine-0000-2.png"));
}

#[test]
fn the_tour_goes_through_every_scene_and_round_again() {
    let folder = Folder::new();
    let window = Window::open(&folder, "--size 64x48 --paused --no-overlay");
    for scene in BUILT_IN {
        window.wait_for_title(scene.name);
        window.send("key n");
    }
    window.wait_to_show(&folder.render(&format!("{} --size 64x48", BUILT_IN[0].name)));
}

#[test]
fn a_drag_orbits_and_replays_to_the_same_frame_in_render_and_in_the_window() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &format!("play {SMALL} --record take.rec"));
    for (command, place, grip) in [
        ("mousemove 40 30", [40, 30], Grip::Hover),
        ("mousedown 1", [40, 30], Grip::Primary),
        ("mousemove 110 70", [110, 70], Grip::Primary),
        ("mouseup 1", [110, 70], Grip::Hover),
    ] {
        window.send(command);
        wait_for_pointer(&folder, "pyramid.obj", place, [160, 120], grip);
    }
    window.send("key space");
    let (name, dragged) = screenshot(&folder, &window);
    let frame = recorded(&folder).len();
    assert_eq!(name, format!("pyramid-{frame:04}.png"));
    assert!(dragged != folder.render(&format!("{SMALL} --frame {frame}")));

    window.send("key space click 4");
    wait_for("one notch of the wheel", || {
        let notches = recorded(&folder)
            .into_iter()
            .map(|input| input.zoom.to_num::<f64>());
        (notches.sum::<f64>() == 1.0).then_some(())
    });
    window.send("key Left");
    let is_left = |input: &Input| input.buttons == Buttons::LEFT;
    wait_for("an arrow", || recorded(&folder).into_iter().find(is_left));
    window.send("key space");
    let (_, last) = screenshot(&folder, &window);
    window.send("key q");
    assert_eq!(window.player.exit_code(), Some(0));

    let replay = format!("{SMALL} --replay take.rec");
    assert!(folder.render(&format!("{replay} --frame {frame}")) == dragged);
    assert!(folder.render(&replay) == last);
    let log = String::from_utf8(folder.read("log")).unwrap();
    assert!(
        log.contains(&format!("--frame {frame} --replay take.rec")),
        "{log}"
    );

    let window = Window::open(&folder, &format!("{replay} --no-overlay"));
    window.send("mousemove 20 20 mousedown 1 mousemove 90 90");
    window.wait_to_show(&last);
}

#[test]
fn the_mouse_maps_to_the_picture_at_any_scale_and_after_a_resize() {
    let folder = Folder::new();
    let window = Window::open(&folder, "affine --size 80x60 --scale 3 --record take.rec");
    window.send("mousemove 200 31");
    wait_for_pointer(&folder, "affine", [200, 31], [240, 180], Grip::Hover);
    window.send("windowsize WINDOW 150 390 mousemove 7 350 mousedown 3");
    wait_for_pointer(&folder, "affine", [7, 350], [150, 390], Grip::Secondary);
    // The last column and row of squares are cut, and the picture stays anchored at the top left.
    window.send("mouseup 3 windowsize WINDOW 301 200 mousemove 299 0");
    wait_for_pointer(&folder, "affine", [299, 0], [303, 201], Grip::Hover);
}

#[test]
fn a_recording_survives_ctrl_c_and_the_loss_of_the_window() {
    for interrupted in [true, false] {
        let folder = Folder::new();
        let mut window = Window::open(&folder, &format!("{SMALL} --paused --record take.rec"));
        window.send("key period period period");
        let (_, shown) = screenshot(&folder, &window);
        if interrupted {
            assert!(window.player.signal("INT"));
        } else {
            window.send("windowkill WINDOW");
        }
        assert_eq!(window.player.exit_code(), Some(i32::from(!interrupted)));
        assert_eq!(recorded(&folder).len(), 3);
        assert!(folder.render(&format!("{SMALL} --replay take.rec")) == shown);
    }
}

#[test]
fn a_boards_window_keeps_its_pixels_and_enlarges_them_to_fit() {
    let folder = Folder::new();
    let look = "pyramid.obj --board picosystem";
    let window = Window::open(&folder, &format!("{look} --paused --no-overlay"));
    window.wait_to_show(&folder.render(look));
    window.send("windowsize WINDOW 790 500");
    window.wait_to_show(&folder.render(&format!("{look} --scale 2")));
}

#[test]
fn the_mouse_is_sampled_between_frames() {
    let folder = Folder::new();
    let window = Window::open(&folder, &format!("{SMALL} --record take.rec"));
    let moves = (10..150).map(|x| format!("mousemove {x} 50 sleep 0.002"));
    let stroke = moves.collect::<Vec<_>>().join(" ");
    wait_for("a tick with several samples", || {
        window.send(&stroke);
        recorded(&folder)
            .into_iter()
            .find(|it| it.pointer().len() > 2)
    });
}
