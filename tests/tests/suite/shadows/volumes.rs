use halation_core::lanes::Simd;
use halation_core::math::Random;

use super::*;

#[test]
fn open_tangled_and_inside_out_meshes_cast_right() {
    let whole = cube([0.8; 3], [0.0, 1.5, 0.0]);
    let flipped = |&[a, b, c]: &Triangle| [a, c, b];
    let fin = [whole[0][0], whole[0][1], dvec3(2.0, 3.0, 2.0)];
    let meshes = [
        whole[..1].to_vec(),
        whole[2..8].to_vec(),
        whole.iter().map(flipped).collect(),
        [&whole[..5], &Vec::from_iter(whole[5..].iter().map(flipped))].concat(),
        [&whole[..], &whole[..3], &[fin]].concat(),
        [whole.clone(), cube([0.8; 3], [1.6, 3.1, 0.0])].concat(),
    ];
    for mesh in meshes {
        let counts = cast(ABOVE, SUN, &mesh, Preset::Desktop).counts();
        assert!(counts[0] >= 21 && counts[1] == 0, "{counts:?} {mesh:?}");
    }
}

#[test]
fn a_mirrored_caster_in_motion_does_not_cancel_another() {
    let slab = |height| cube([1.0, 0.2, 1.0], [0.0, height, 0.0]);
    let rest = object("low", &slab(1.0))
        + &object("high", &slab(1.0))
        + "transform = [{ scale = [1, 1, 1], to = [-1, 1, 1], period = 1 }, { translate = [0, 0.6, 0] }]
        [shadows]";
    let packed = pack(ABOVE, SUN, &rest, Preset::Desktop).unwrap();
    let picture = render(&packed, settings(Preset::Desktop), 30);
    let counts =
        Verdict::of_volumes(picture, ABOVE, SUN, &[slab(1.0), slab(1.6)].concat()).counts();
    assert!(counts[0] >= 201 && counts[1] == 0, "{counts:?}");
}

#[test]
fn without_self_shadow_a_caster_gets_only_the_shadows_of_others() {
    let (table, cloud) = (
        [
            cube([2.0, 0.2, 1.5], [0.0, 0.4, 0.0]),
            cube([0.4; 3], [-1.0, 1.6, 0.0]),
        ]
        .concat(),
        cube([0.4; 3], [1.0, 1.6, 0.0]),
    );
    let sun = Light::Sun(DVec3::Y);
    let objects = object("table", &table) + &object("cloud", &cloud);
    let under = |x: f64, switch: bool| {
        let eye = eye(ABOVE.position, dvec3(x, 0.6, 0.0));
        let rest = format!("{objects}[shadows]\nself_shadow = {switch}");
        let packed = pack(eye, sun, &rest, Preset::Desktop).unwrap();
        render(&packed, settings(Preset::Desktop), 0)[50 * 150 + 75] < AMBIENT + 0.02
    };
    assert_eq!([under(-1.0, true), under(1.0, true)], [true, true]);
    assert_eq!([under(-1.0, false), under(1.0, false)], [false, true]);
}

#[test]
fn bands_threads_and_simd_change_no_pixel() {
    let rest = object("gate", &gate())
        + "[[light]]\nposition = [1, 4, 2]\nrange = 12
        [shadows]\nlights = [1, 2]\nself_shadow = false\nfoliage = {}
        blob = [{ under = 'gate', points = [[0, 0, 2], [3, 0, 3]], radius = 0.6 }]";
    for preset in [Preset::Desktop, Preset::Board] {
        let packed = pack(ABOVE, SUN, &rest, preset).unwrap();
        let whole = Settings {
            band_rows: 100,
            ..settings(preset)
        };
        let thin = Settings {
            band_rows: 1,
            threads: 2,
            simd: Simd::SCALAR,
            ..whole
        };
        assert!(render(&packed, whole, 7) == render(&packed, thin, 7));
        let off = Settings {
            effects: Effects::NONE,
            ..whole
        };
        let bare = pack(ABOVE, SUN, rest.split("[shadows]").next().unwrap(), preset).unwrap();
        assert!(render(&packed, off, 7) == render(&bare, whole, 7));
    }
}

#[test]
#[ignore = "casts rays through hundreds of frames"]
fn random_triangles_match_ray_casting_from_anywhere() {
    let mut random = Random::new(1);
    let mut point = |low: f64| {
        let [x, y, z] = [(); 3].map(|()| (f64::from(random.below(17)) - 8.0) / 4.0);
        dvec3(x, y.abs() + low, z)
    };
    let (mut shadowed, mut wrong) = (0, 0);
    for round in 0..300 {
        let things = [(); 4].map(|()| [(); 3].map(|()| point(0.5)));
        let light = match round % 3 {
            0 => Light::Lamp(point(0.0) * 0.2 + DVec3::Y * 30.0, 100.0),
            _ => Light::Sun(point(1.5)),
        };
        let eye = eye(point(0.5) * 1.5, point(0.0) + dvec3(0.1, -0.5, 0.1));
        let counts = cast(eye, light, &things, Preset::Desktop).counts();
        (shadowed, wrong) = (shadowed + counts[0], wrong + counts[1]);
    }
    // Slivers can slip between the rays that look for edges. This is 1 pixel in 100,000.
    assert!(shadowed > 50_000 && wrong <= 45, "{wrong} of {shadowed}");
}
