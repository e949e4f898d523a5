//! The scene that a bare model gets.

use halation_core::stage::{Buttons, Effects, Input, Preset, Settings};
use halation_packer::model::glam::{DAffine3, DVec3, Vec3};
use halation_packer::model::{Light, LightKind, Material, Model};
use halation_packer::{Packed, pack_model, shapes};

use crate::playing::{Picture, plain, size, stage, wait};

fn grey_cube(transform: DAffine3) -> Model {
    let color = Vec3::splat(0.5).extend(1.0);
    let material = Material {
        color,
        unlit: true,
        double_sided: true,
        ..Material::default()
    };
    let mut model = Model::single(shapes::cube(), material);
    model.instances[0].transform = transform;
    model
}

fn packed(model: Model) -> Packed {
    pack_model(model, Preset::Desktop).unwrap()
}

#[test]
fn plain_shows_the_model_in_its_own_colour_and_nothing_else() {
    let packed = packed(grey_cube(DAffine3::IDENTITY));
    let picture = Picture::of(&mut stage(&packed, plain(64, 48)));
    assert_eq!(picture.at(32, 24), [128; 3]);
    assert!(
        picture
            .pixels
            .iter()
            .all(|&it| it == [0; 3] || it == [128; 3])
    );
    let summary = packed.summary();
    assert_eq!((summary.source_triangles, summary.triangles), (12, 12));
}

#[test]
fn any_model_stays_inside_any_frame_and_fills_much_of_it() {
    for scale in [
        [1e-3; 3],
        [9e3, 1e3, 1e3],
        [1.0, 12.0, 1.0],
        [5.0, 0.01, 5.0],
    ] {
        let far_away = DAffine3::from_translation(DVec3::splat(1e6));
        let packed = packed(grey_cube(far_away * DAffine3::from_scale(scale.into())));
        for (width, height) in [(160, 90), (60, 160)] {
            let mut stage = stage(&packed, plain(width, height));
            let mut fullest = 0.0_f64;
            for _ in 0..16 {
                let [left, top, right, bottom] = Picture::of(&mut stage).outline();
                let inside = left > 0
                    && top > 0
                    && right + 1 < usize::from(width)
                    && bottom + 1 < usize::from(height);
                assert!(inside, "{scale:?} at {width}x{height}");
                let [across, down] = [
                    (right - left) as f64 / f64::from(width),
                    (bottom - top) as f64 / f64::from(height),
                ];
                fullest = fullest.max(across).max(down);
                wait(&mut stage, 45);
            }
            assert!(
                fullest > 0.65,
                "{scale:?} fills {fullest} of {width}x{height}"
            );
        }
    }
}

#[test]
fn a_lamp_lights_the_middle_of_a_large_face_on_a_board() {
    let brightest = |preset| {
        let mut model = Model::single(shapes::plane(1), Material::default());
        model.lights.push(Light {
            kind: LightKind::Point {
                position: DVec3::Y / 10.0,
                range: None,
            },
            color: Vec3::splat(0.5),
            intensity: 1.0,
        });
        let packed = pack_model(model, preset).unwrap();
        let settings = Settings {
            preset,
            ..plain(100, 100)
        };
        let picture = Picture::of(&mut stage(&packed, settings));
        picture.pixels.iter().map(|it| it[0]).max().unwrap()
    };
    let [desktop, board] = [Preset::Desktop, Preset::Board].map(brightest);
    assert!(
        desktop > 150 && desktop.abs_diff(board) < 8,
        "{desktop}, {board}"
    );
}

#[test]
fn zooming_goes_inside() {
    let packed = packed(grey_cube(DAffine3::IDENTITY));
    let mut closer = Input::default();
    closer.buttons = Buttons::ZOOM_IN;
    for preset in [Preset::Desktop, Preset::Board] {
        let mut stage = stage(
            &packed,
            Settings {
                preset,
                ..plain(64, 48)
            },
        );
        (0..400).for_each(|_| stage.tick(&closer));
        assert!(
            Picture::of(&mut stage)
                .pixels
                .iter()
                .all(|&it| it == [128; 3])
        );
    }
}

/// How much bloom adds around a white ball. On the ball, white's limit hides it.
fn glow(emission: f32) -> i64 {
    let material = Material {
        emission: Vec3::new(1.0, 0.5, 0.2) * emission,
        ..Material::default()
    };
    let packed = packed(Model::single(shapes::sphere(24, 12), material));
    let desktop = Settings::desktop(size(160, 90));
    let unglowing = Settings {
        effects: Effects::ALL.without(Effects::BLOOM),
        ..desktop
    };
    let [with, without, plain] = [
        desktop,
        unglowing,
        Settings {
            plain: true,
            ..desktop
        },
    ]
    .map(|settings| Picture::of(&mut stage(&packed, settings)).pixels);
    let sum = |pixel: &[u8; 3]| pixel.iter().copied().map(i64::from).sum::<i64>();
    let around = (0..plain.len()).filter(|&i| plain[i] == [0; 3]);
    around.map(|i| sum(&with[i]) - sum(&without[i])).sum()
}

#[test]
fn stronger_emission_always_glows_more_and_white_paint_faintly() {
    let glows = [0.0, 1.0, 1.5, 2.0, 3.0, 6.0, 20.0].map(glow);
    assert!(glows.is_sorted_by(|a, b| a < b), "{glows:?}");
    assert!(0 < glows[0] && glows[0] * 4 < glows[3], "{glows:?}");
}

#[test]
fn the_shadow_darkens_the_floor_and_can_be_turned_off() {
    let packed = packed(Model::single(shapes::sphere(24, 12), Material::default()));
    let [with, without] = [Effects::SHADOWS, Effects::NONE].map(|effects| {
        let picture = Picture::of(&mut stage(
            &packed,
            Settings {
                effects,
                ..Settings::desktop(size(100, 100))
            },
        ));
        picture
            .pixels
            .into_iter()
            .map(|[_, _, blue]| i32::from(blue))
    });
    let darkening: Vec<_> = without
        .zip(with)
        .map(|(lit, shaded)| lit - shaded)
        .collect();
    assert!(darkening[..5000].iter().all(|&it| it == 0));
    assert!(darkening[5000..].iter().any(|&it| it > 25));
}
