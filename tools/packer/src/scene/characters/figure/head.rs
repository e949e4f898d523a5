//! Her face and her hair.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec3, dvec3};

use super::tailor::{Ring, Tailor, along, around, between, ramp, spline};
use super::{CLOTH, Colors, Frame, HAIR};
use crate::model::Weights;

const SKULL: [Ring; 6] = [
    [0.0, 1.61, 0.0, 0.0, 0.0],
    [0.0, 1.585, 0.0, 0.054, 0.06],
    [0.0, 1.52, 0.005, 0.074, 0.083],
    [0.0, 1.462, 0.012, 0.064, 0.073],
    [0.0, 1.42, 0.034, 0.032, 0.04],
    [0.0, 1.408, 0.048, 0.0, 0.0],
];
const CAP: [Ring; 5] = [
    [0.0, 1.63, -0.005, 0.0, 0.0],
    [0.0, 1.605, -0.005, 0.064, 0.072],
    [0.0, 1.535, -0.002, 0.087, 0.099],
    [0.0, 1.46, -0.008, 0.087, 0.097],
    [0.0, 1.385, -0.022, 0.08, 0.088],
];
/// The outermost tress on her left, from the crown to below her waist. Bones start at the second.
const TRESS: [Ring; 6] = [
    [0.04, 1.55, -0.055, 0.028, 0.03],
    [0.055, 1.41, -0.092, 0.032, 0.026],
    [0.075, 1.25, -0.16, 0.034, 0.022],
    [0.088, 1.05, -0.205, 0.034, 0.02],
    [0.085, 0.86, -0.24, 0.026, 0.015],
    [0.07, 0.68, -0.27, 0.001, 0.001],
];
/// The one that falls in front of her left shoulder.
const LOCK: [Ring; 4] = [
    [0.07, 1.54, 0.035, 0.012, 0.02],
    [0.076, 1.43, 0.052, 0.014, 0.021],
    [0.082, 1.3, 0.108, 0.017, 0.014],
    [0.078, 1.15, 0.125, 0.001, 0.001],
];

pub fn add(tailor: &mut Tailor, frame: &Frame, colors: &Colors) {
    let on_head = Weights::on(frame.head);
    tailor.surface(CLOTH, [5, 3], |u, v| {
        (
            around(spline(&SKULL, v), u * TAU, 1.0),
            colors.skin,
            on_head,
        )
    });
    if tailor.is_fine() {
        face(tailor, frame, colors);
    }
    hair(tailor, frame, colors);
}

fn face(tailor: &mut Tailor, frame: &Frame, colors: &Colors) {
    let neck = [
        [0.0, 1.45, -0.002, 0.027, 0.029],
        [0.0, 1.34, -0.004, 0.031, 0.032],
    ];
    tailor.tube(CLOTH, [3, 1], &neck, |v| {
        (colors.skin * 0.9, along(&[frame.head, frame.chest], v))
    });
    // Almonds: the angle and the row of the middle, half the width and the height, and the sag.
    let mut feature = |[angle, row, wide, high, sag]: [f64; 5], color: Vec3| {
        tailor.surface(CLOTH, [2, 1], |u, v| {
            let row = row + (u * PI).sin() * (sag + high * (2.0 * v - 1.0));
            let point = around(spline(&SKULL, row), angle + wide * (2.0 * u - 1.0), 1.025);
            (point, color, Weights::on(frame.head))
        });
    };
    for side in [-0.45, 0.45] {
        feature([side, 0.485, 0.22, 0.014, 0.018], colors.hair);
    }
    feature([0.0, 0.68, 0.16, 0.014, 0.004], colors.lining);
    let nose = dvec3(0.0, 1.472, 0.085);
    tailor.bead(nose, dvec3(0.007, 0.014, 0.008), colors.skin, frame.head);
    for (offset, radius, color) in [(0.0, 0.022, colors.lining), (0.03, 0.014, colors.trim)] {
        let flower = dvec3(0.08 + offset / 4.0, 1.565 - offset, 0.025);
        tailor.bead(flower, DVec3::splat(radius), color, frame.head);
    }
}

fn hair(tailor: &mut Tailor, frame: &Frame, colors: &Colors) {
    let is_fine = tailor.is_fine();
    let material = if is_fine { HAIR } else { CLOTH };
    tailor.surface(material, [if is_fine { 9 } else { 6 }, 3], |u, v| {
        // A fringe in front, and down to the nape elsewhere.
        let length = 0.54 + 0.46 * ramp(PI - (u * TAU - PI).abs(), 0.75, 1.15);
        let point = around(spline(&CAP, v * length), u * TAU, 1.0);
        (point, colors.hair, Weights::on(frame.head))
    });
    let moved = |across: f64, rings: &[Ring]| -> Vec<Ring> {
        let move_ring = |&[x, y, z, wide, deep]: &Ring| {
            [
                x * across,
                y,
                z + 0.22 * x * (across * across - 0.5),
                wide,
                deep,
            ]
        };
        rings.iter().map(move_ring).collect()
    };
    let strand = |tailor: &mut Tailor, name: &str, rings: &[Ring]| {
        let points = rings[1..rings.len() - 1]
            .iter()
            .map(|it| DVec3::from_slice(it));
        tailor.strand(name, frame.head, points)
    };
    let places: &[f64] = if is_fine {
        &[-1.0, -0.33, 0.33, 1.0]
    } else {
        &[0.0]
    };
    let strands = (1..).zip(places);
    let strands =
        strands.map(|(number, &it)| strand(tailor, &format!("hair.{number}"), &moved(it, &TRESS)));
    let strands: Vec<_> = strands.collect();

    let tresses = if is_fine { 7 } else { 1 };
    for tress in 0..tresses {
        let share = if is_fine { f64::from(tress) / 6.0 } else { 0.5 };
        let mut rings = moved(2.0 * share - 1.0, &TRESS);
        // Uneven ends and tones tell one tress from the next.
        let odd = f64::from(tress * 5 % 3);
        rings[5][1] += 0.045 * odd + 0.1 * (2.0 * share - 1.0).powi(2) - 0.05;
        (rings.iter_mut()).for_each(|it| it[3] *= if is_fine { 1.0 } else { 3.2 });
        tailor.tube(material, [if is_fine { 2 } else { 4 }, 4], &rings, |v| {
            let place = share * (strands.len() - 1) as f64;
            let weights = between(&strands, place, |bones| along(bones, 5.0 * v - 0.5));
            (colors.hair * (1.0 + 0.25 * odd * v) as f32, weights)
        });
    }
    let locks = [("lock.left", 1.0), ("lock.right", -1.0)];
    for (name, side) in locks.into_iter().filter(|_| is_fine) {
        let rings = moved(side, &LOCK);
        let bones = strand(tailor, name, &rings);
        tailor.tube(HAIR, [2, 3], &rings, |v| {
            (colors.hair, along(&bones, 3.0 * v - 0.5))
        });
    }
}
