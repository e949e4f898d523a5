//! Discrete elements, and the body that they push back.

use halation_core::math::{Affine, Angle, Direction, Fx, Quaternion};
use halation_core::sand::{Body, Clod, Soil};
use halation_tests::accuracy::sand::{clod, contact, roll};
use halation_tests::reference::numbers::Real;
use halation_tests::reference::sand as reference;

use super::{DEPTH, Pit, Solid, assert_close, at, settle};

#[test]
fn an_element_leaves_the_ground_as_the_float_model_does() {
    for (damping, worked) in [(0.1, 0.744), (0.3, 0.451), (0.5, 0.299)] {
        let exact = reference::restitution(damping);
        assert_close("the model", exact, worked, 0.002);
        let mut pit = contact(damping, 0.5, 0.2);
        pit.physics.gravity = Fx::ZERO;
        let mut sandbox = pit.open();
        sandbox.fill(0, |_| DEPTH as i16 * 256);
        sandbox.add_element(&clod([20.0, 1.2], [0.0, -0.3]));
        let rises = (0..60).map(|_| {
            sandbox.move_elements();
            sandbox.elements().next().unwrap().velocity.y.real()
        });
        // Gravity is never quite off, and takes a little during the contact.
        assert_close("the ground", rises.fold(0.0, f64::max) / 0.3, exact, 0.1);
    }
}

#[test]
fn a_sliding_element_rolls_at_five_sevenths() {
    roll(0.0, 0.0, 40)
        .iter()
        .for_each(|&it| assert_close("rolling", it, 5.0 / 7.0, 0.02));
}

#[test]
fn an_element_splits_in_the_air_and_its_grains_merge_with_another() {
    let mut pit = contact(0.3, 0.5, 0.2);
    let mut sandbox = pit.open();
    sandbox.add_element(&Clod {
        mass: 67,
        ..clod([20.0, 7.0], [0.0, -1.0])
    });
    for [across, down] in (0..9).map(|it| [it % 3 - 1, it / 3 - 1].map(f64::from)) {
        sandbox.add_element(&Clod {
            position: at(20.0 + 2.0 * across, DEPTH + 0.95, 20.0 + 2.0 * down),
            ..clod([0.0; 2], [0.0; 2])
        });
    }
    let before = sandbox.mass();
    sandbox.step();
    assert_eq!((sandbox.grains().len(), sandbox.mass().grains), (8, 67));
    (0..6).for_each(|_| sandbox.step());
    assert_eq!((sandbox.elements().count(), sandbox.mass().grains), (9, 0));
    assert!(sandbox.mass().elements > 9 * 7 * 64 + 30);
    settle(&mut sandbox);
    assert_eq!(sandbox.mass().ground, before.total());
}

#[test]
fn elements_alone_stop_a_light_slab() {
    let (slab, mut pit) = (Solid::block([5.0, 3.0, 5.0]), Pit::new(64, Soil::SAND));
    pit.capacity.elements = 1200;
    let mut pit = Pit::holding(pit.capacity, pit.physics);
    let mut sandbox = pit.open();
    let mut body = Body::new(at(32.0, DEPTH + 13.0, 32.0), Quaternion::IDENTITY);
    body.density = Fx::ONE / 2;
    let falls: Vec<_> = (0..18)
        .map(|_| {
            slab.with(|shape| sandbox.step_with(&mut body, shape));
            -body.velocity.y.real()
        })
        .collect();
    assert!(
        falls.iter().any(|&it| it > 1.2) && falls[12..].iter().any(|&it| it < 0.2),
        "{falls:?}"
    );
    // It has not reached the ground under them.
    assert_eq!(sandbox.mass().compacted, 0);
}

#[test]
fn a_dropped_post_splashes_and_topples() {
    let (post, mut pit) = (Solid::block([4.0, 16.0, 4.0]), Pit::new(128, Soil::SAND));
    let mut sandbox = pit.open();
    let before = sandbox.mass().total();
    let mut body = Body::new(
        at(50.0, DEPTH + 36.0, 64.0),
        Quaternion::about(Direction::Z, Angle::from_degrees(-30)),
    );
    body.density = Fx::ONE;
    let (mut elements, mut grains) = (0, 0);
    while !body.is_at_rest() {
        post.with(|shape| sandbox.step_with(&mut body, shape));
        assert_eq!(sandbox.mass().total(), before);
        (elements, grains) = (
            elements.max(sandbox.elements().count()),
            grains.max(sandbox.grains().len()),
        );
    }
    assert!(
        elements > 300 && grains > 20,
        "{elements} elements and {grains} grains"
    );

    let axis = Affine::rotation(body.orientation)
        .transform_direction(Direction::Y)
        .real();
    assert!(axis.x > 0.85, "it points along {axis}");
    // On its side, its middle is half its width over the sand.
    assert_close("height", body.position.y.real(), DEPTH + 4.0, 3.0);
    settle(&mut sandbox);
    assert_eq!(sandbox.mass().elements + sandbox.mass().grains, 0);
}

#[test]
fn a_bed_gains_no_energy_at_any_allowed_parameters() {
    for corner in 0..48 {
        let pick = |bit: u32, most: f64| f64::from(corner >> bit & 1) * most;
        let mut pit = contact(pick(0, 1.0), pick(1, 2.0), pick(2, 1.0));
        pit.capacity.elements = 100;
        pit.physics.gravity = Fx::from_num(pick(3, 1.0).max(1.0 / 256.0));
        pit.physics.element_bits = 1 + corner / 16;
        let mut pit = Pit::holding(pit.capacity, pit.physics);
        let (gravity, width) = (pit.physics.gravity.real(), f64::from(2 << (corner / 16)));
        let mut sandbox = pit.open();
        sandbox.lay_bed([128, 128]);
        // Each element's energy, as a height.
        let head = |clod: Clod| {
            let kinetic = clod.velocity.real().length_squared() / 2.0
                + clod.spin.real().length_squared() / 5.0;
            clod.position.y.real() + kinetic / gravity
        };
        let count = sandbox.elements().count() as f64;
        let first: f64 = sandbox.elements().map(head).sum();
        assert!(count > 50.0);
        for _ in 0..150 {
            sandbox.move_elements();
            // Its springs start a little squeezed.
            let gain = (sandbox.elements().map(head).sum::<f64>() - first) / count / width;
            assert!(gain < 1.0, "{corner:06b} gained {gain} diameters");
        }
    }
}

#[test]
fn a_bed_in_parts_holds_together_and_ends_the_same_on_any_threads() {
    let slab = Solid::block([6.0, 3.0, 6.0]);
    let [alone, shared] = [false, true].map(|threads| {
        let mut pit = Pit::new(128, Soil::SAND);
        (pit.capacity.elements, pit.physics.threads) = (3000, threads);
        let mut pit = Pit::holding(pit.capacity, pit.physics);
        let mut sandbox = pit.open();
        let mut body = Body::new(at(64.0, DEPTH + 13.0, 64.0), Quaternion::IDENTITY);
        for _ in 0..22 {
            slab.with(|shape| sandbox.step_with(&mut body, shape));
        }
        // Two that had missed each other would have sunk together. A diameter is 2.
        let centers: Vec<_> = sandbox.elements().map(|it| it.position.real()).collect();
        let pairs = (0..centers.len()).flat_map(|i| (0..i).map(move |j| [i, j]));
        let least = pairs
            .map(|[i, j]| centers[i].distance(centers[j]))
            .fold(2.0, f64::min);
        assert!(
            centers.len() > 2400 && least > 1.0,
            "{} elements, {least} apart",
            centers.len()
        );
        (pit.memory, body)
    });
    assert!(alone == shared);
}
