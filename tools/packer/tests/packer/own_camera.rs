//! Looking through the camera that a model brings.

use halation_core::stage::{Buttons, Grip, Input, Preset};
use halation_packer::model::glam::{DAffine3, DQuat, DVec3, Vec4};
use halation_packer::model::{Camera, Material, Model, Primitive, Projection};
use halation_packer::{Packed, pack_model, shapes};

use crate::playing::{Picture, drag, plain, stage, wait};

fn lens(degrees: f64) -> Projection {
    Projection::Perspective {
        vertical_fov: degrees.to_radians(),
    }
}

/// It sees the cube's front face as a fifth of the picture's height.
fn camera() -> Camera {
    Camera {
        position: DVec3::Z * 6.0,
        rotation: DQuat::IDENTITY,
        projection: lens(90.0),
        aspect: None,
        near: 0.1,
        far: None,
    }
}

fn cube(camera: Camera) -> Model {
    let white = Material {
        unlit: true,
        ..Material::default()
    };
    Model {
        camera: Some(camera),
        ..Model::single(shapes::cube(), white)
    }
}

fn packed(model: Model) -> Packed {
    pack_model(model, Preset::Desktop).unwrap()
}

fn after(packed: &Packed, inputs: &[Input]) -> Picture {
    let mut stage = stage(packed, plain(100, 100));
    for input in inputs {
        stage.tick(input);
        wait(&mut stage, 60);
    }
    Picture::of(&mut stage)
}

fn wheel(notches: i8) -> Input {
    let mut input = Input::default();
    input.zoom = notches.into();
    input
}

#[test]
fn it_is_seen_through_and_stands_still() {
    let rotation =
        DQuat::from_rotation_y(90_f64.to_radians()) * DQuat::from_rotation_z(90_f64.to_radians());
    let position = rotation * DVec3::new(0.5, 0.0, 6.0);
    let packed = packed(cube(Camera {
        position,
        rotation,
        ..camera()
    }));
    assert_eq!(
        after(&packed, &[Input::default()]).outline(),
        [35, 40, 54, 59]
    );
}

#[test]
fn a_subject_on_a_vast_ground_stays_in_view() {
    for projection in [lens(45.0), Projection::Orthographic { half_height: 3.0 }] {
        let rotation = DQuat::from_rotation_x(-0.3);
        let position = rotation * DVec3::Z * 7.0;
        let mut model = cube(Camera {
            position,
            rotation,
            projection,
            ..camera()
        });
        let mut ground = Primitive {
            material: 1,
            ..shapes::plane(1)
        };
        ground.transform(
            DAffine3::from_translation(DVec3::NEG_Y) * DAffine3::from_scale(DVec3::splat(500.0)),
        );
        model.meshes[0].primitives.push(ground);
        model.materials.push(Material {
            color: Vec4::W,
            ..Material::default()
        });
        let packed = packed(model);
        for input in [
            Input::default(),
            drag(Grip::Primary, [60, 50]),
            wheel(3),
            wheel(-3),
        ] {
            assert_eq!(
                after(&packed, &[input]).at(50, 50),
                [255; 3],
                "{projection:?}"
            );
        }
    }
}

#[test]
fn its_far_plane_holds_until_the_user_moves_it() {
    let packed = packed(cube(Camera {
        far: Some(4.9),
        ..camera()
    }));
    let mut reset = Input::default();
    reset.buttons = Buttons::RESET;
    let centre = |inputs: &[Input]| after(&packed, inputs).at(50, 50)[0];
    assert_eq!(centre(&[]), 0);
    assert_eq!(centre(&[wheel(-5)]), 255);
    assert_eq!(centre(&[drag(Grip::Primary, [51, 50])]), 255);
    assert_eq!(centre(&[wheel(-5), reset]), 0);
}

#[test]
fn its_whole_picture_fits_a_narrower_frame() {
    let packed = packed(cube(Camera {
        aspect: Some(2.0),
        ..camera()
    }));
    let outline = |width| Picture::of(&mut stage(&packed, plain(width, 100))).outline();
    assert_eq!(outline(100), [45, 45, 54, 54]);
    assert_eq!(outline(200), [90, 40, 109, 59]);
    assert_eq!(outline(300), [140, 40, 159, 59]);
}

#[test]
fn a_view_that_is_empty_or_too_narrow_is_warned_of() {
    let warnings = |camera| packed(cube(camera)).warnings.join("\n");
    let rotation = DQuat::from_rotation_y(3.0);
    assert!(
        warnings(Camera {
            rotation,
            ..camera()
        })
        .contains("sees nothing")
    );
    assert!(
        warnings(Camera {
            far: Some(3.0),
            ..camera()
        })
        .contains("sees nothing")
    );
    assert!(
        warnings(Camera {
            projection: lens(0.5),
            ..camera()
        })
        .contains("0.500 degrees")
    );
    // A speck that lies between the rays is still something.
    for position in [camera().position, DVec3::new(25.0, 25.0, 500.0)] {
        assert_eq!(
            warnings(Camera {
                position,
                ..camera()
            }),
            ""
        );
    }
}
