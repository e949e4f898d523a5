//! What input does to the picture.

use halation_core::stage::{Buttons, Grip, Input};
use halation_packer::Packed;

use crate::playing::{Picture, drag, plain, scene, stage, wait};

/// A square 2 wide and `z` toward a camera whose picture is 10 high at the origin.
fn square(projection: &str, z: f64) -> Packed {
    scene(&format!(
        "camera = {{ projection = '{projection}', position = [0, 0, 5], fov = 90 }}
        material.white.shading = 'unlit'
        [[object]]
        shape = 'plane'
        material = 'white'
        transform = [{{ rotate = 90, axis = 'x' }}, {{ translate = [0, 0, {z}] }}]"
    ))
    .unwrap()
}

fn outline_after(packed: &Packed, input: &Input) -> [usize; 4] {
    let mut stage = stage(packed, plain(100, 100));
    stage.tick(input);
    wait(&mut stage, 60);
    Picture::of(&mut stage).outline()
}

fn pressing(buttons: Buttons) -> Input {
    let mut input = Input::default();
    input.buttons = buttons;
    input
}

#[test]
fn a_frame_of_another_shape_shows_more_and_never_less() {
    let packed = square("perspective", 0.0);
    let outline = |width, height| Picture::of(&mut stage(&packed, plain(width, height))).outline();
    assert_eq!(outline(100, 100), [40, 40, 59, 59]);
    assert_eq!(outline(200, 100), [90, 40, 109, 59]);
    assert_eq!(outline(100, 200), [40, 90, 59, 109]);
}

#[test]
fn panning_keeps_the_scene_under_the_pointer() {
    for projection in ["perspective", "orthographic", "off-axis"] {
        let outline = outline_after(&square(projection, 0.0), &drag(Grip::Secondary, [70, 40]));
        assert_eq!(outline, [60, 30, 79, 49], "{projection}");
    }
}

#[test]
fn five_notches_double_the_size() {
    let mut input = Input::default();
    input.zoom = 5.into();
    for projection in ["perspective", "orthographic", "off-axis"] {
        assert_eq!(
            outline_after(&square(projection, 0.0), &input),
            [30, 30, 69, 69],
            "{projection}"
        );
    }
}

#[test]
fn dragging_pulls_the_near_side_along() {
    let packed = square("perspective", 2.0);
    let [left, top, ..] = outline_after(&packed, &Input::default());
    assert!(outline_after(&packed, &drag(Grip::Primary, [60, 50]))[0] > left + 5);
    assert!(outline_after(&packed, &drag(Grip::Primary, [50, 60]))[1] > top + 5);
    assert!(outline_after(&packed, &pressing(Buttons::RIGHT))[0] > left);
}

#[test]
fn an_off_axis_eye_moves_all_but_the_window_plane() {
    let right = drag(Grip::Hover, [100, 50]);
    assert_eq!(
        outline_after(&square("off-axis", 0.0), &right),
        [40, 40, 59, 59]
    );
    // The eye is at (5, 0, 5), so x lands at (x + 5) / 2.
    assert_eq!(
        outline_after(&square("off-axis", -5.0), &right),
        [70, 45, 79, 54]
    );
}

#[test]
fn a_model_turns_until_it_is_touched_and_again_after_a_reset() {
    let packed = scene("[[object]]\nshape = 'cube'").unwrap();
    let mut stage = stage(&packed, plain(64, 64));
    let first = Picture::of(&mut stage);
    let mut turns_after = |input: Input| {
        stage.tick(&input);
        let before = Picture::of(&mut stage);
        wait(&mut stage, 30);
        (Picture::of(&mut stage) != before, before == first)
    };
    assert!(turns_after(drag(Grip::Hover, [60, 50])).0);
    assert_eq!(turns_after(drag(Grip::Primary, [60, 50])), (false, false));
    assert_eq!(turns_after(pressing(Buttons::RESET)), (true, true));
}
