//! Baked light, against light that is worked out in each frame and against closed forms.

use crate::playing::scene;
use crate::scene_files::{FLAT, assert_refused, picture};

/// A wall 8 units square that faces the camera, with a vertex every 5 pixels.
fn wall(shading: &str, rest: &str) -> String {
    format!(
        "{FLAT}material.wall = {{ shading = '{shading}', color = 0.8 }}\n{rest}
        [[object]]\nshape = 'card'\nsize = 8\nsegments = 16\nmaterial = 'wall'"
    )
}

fn worst_difference(a: &str, b: &str) -> u8 {
    let [a, b] = [a, b].map(|body| picture(body, 0).pixels);
    assert!(a.iter().any(|pixel| pixel[0] > 100));
    let channels = a.as_flattened().iter().zip(b.as_flattened());
    channels.map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn a_baked_lamp_lights_as_a_live_one_does() {
    let lamp = |is_baked| {
        format!(
            "bake.reach = 0.01\nambient = {{ sky = 0.4, ground = 0.2 }}
            light = [{{ position = [1, 1, 1.5], range = 4, color = [0.8, 0.5, 0.2], baked = {is_baked} }}]"
        )
    };
    let live = wall("gouraud", &lamp(false));
    for (shading, is_baked) in [("gouraud", true), ("baked", true), ("baked", false)] {
        let worst = worst_difference(&live, &wall(shading, &lamp(is_baked)));
        assert!(worst <= 4, "{shading}, {is_baked}: {worst}");
    }
}

#[test]
fn a_baked_surface_takes_the_skys_light() {
    let sky = "sky = { sun_elevation = 20, sun_azimuth = 130 }";
    let worst = worst_difference(&wall("gouraud", sky), &wall("baked", sky));
    assert!(worst <= 4, "{worst}");
}

#[test]
fn baked_lamps_follow_copies_and_are_not_counted() {
    let lamps = "ambient.sky = 0
        light = [{ parent = 'post', position = [0, 0, 0.5], range = 0.7, baked = true, strength = 3 }]
        [[object]]\nname = 'post'\nposition = [-3, 0, 0]\nrow = { count = 12, step = [1, 0, 0] }";
    let body = wall("baked", lamps);
    assert_eq!(scene(&body).unwrap().summary().lights, 0);
    let picture = picture(&body, 0);
    assert!([20, 50, 80].iter().all(|&x| picture.at(x, 50)[0] > 100));
    assert_eq!([picture.at(12, 50), picture.at(50, 30)], [[0; 3]; 2]);
}

#[test]
fn a_baked_shadow_falls_away_from_its_light() {
    let body = wall(
        "baked",
        "ambient.sky = 0\nbake.occlusion = 0\nlight = [{ toward = [1, 0, 1], baked = true }]
        [[object]]\nshape = 'card'\nposition = [2, 0, 3]",
    );
    let picture = picture(&body, 0);
    // 0.8 cos 45° is 144 in 255.
    assert!(
        [(20, 50), (40, 25)]
            .iter()
            .all(|&(x, y)| picture.at(x, y)[0].abs_diff(144) <= 2)
    );
    assert_eq!(picture.at(40, 50), [0; 3]);
}

#[test]
fn a_corner_hides_half_of_the_sky() {
    let body = wall(
        "baked",
        "ambient.sky = 1\nbake = { occlusion = 1, reach = 2, rays = 256 }
        [[object]]\nshape = 'plane'\nsize = 8\nposition = [0, -1.001, 0]",
    );
    let picture = picture(&body, 0);
    let [open, corner] = [30, 59].map(|y| picture.at(50, y)[0]);
    assert!(
        open.abs_diff(204) <= 1 && corner.abs_diff(102) <= 8,
        "{open}, {corner}"
    );
}

#[test]
fn a_baked_light_must_be_still() {
    assert_refused(&[
        (
            "[[light]]\nbaked = true\ntoward = 'y'\nstrength = { keys = [[0, 1], [1, 2]] }",
            ["line 2:", "baked", "`keys`"],
        ),
        (
            "object = [{ name = 'a', transform = [{ spin = 9 }] }]\n[[light]]\nbaked = true\ntoward = 'y'\nparent = 'a'",
            ["line 3:", "baked", "cannot move"],
        ),
        (
            "[[light]]\nbaked = true\nposition = [0, 0, 0]",
            ["line 2:", "baked", "`range`"],
        ),
        ("[bake]\nrays = 0", ["line 3:", "rays", "from 1 to 256"]),
    ]);
}
