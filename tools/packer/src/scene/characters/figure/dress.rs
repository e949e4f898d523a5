//! Her robe, skirt, cloak and lantern.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec3, dvec3, vec3};

use super::tailor::{Ring, Tailor, along, around, between, ramp, spline};
use super::{CLOTH, Colors, Frame, HOOK, PAPER, WRISTS};
use crate::model::Weights;

const TORSO: [Ring; 5] = [
    [0.0, 1.365, -0.005, 0.036, 0.038],
    [0.0, 1.32, -0.003, 0.115, 0.066],
    [0.0, 1.22, 0.01, 0.118, 0.092],
    [0.0, 1.13, 0.006, 0.098, 0.078],
    [0.0, 1.04, 0.0, 0.09, 0.07],
];
const SKIRT: [Ring; 4] = [
    [0.0, 1.09, 0.002, 0.098, 0.08],
    [0.0, 0.86, 0.0, 0.148, 0.118],
    [0.0, 0.46, 0.005, 0.18, 0.158],
    [0.0, 0.045, 0.0, 0.225, 0.21],
];
/// From the collar to the hem. Bones start at the third.
const CLOAK: [Ring; 7] = [
    [0.0, 1.385, -0.012, 0.05, 0.05],
    [0.0, 1.342, -0.012, 0.142, 0.088],
    [0.0, 1.25, -0.012, 0.196, 0.122],
    [0.0, 1.0, -0.02, 0.245, 0.16],
    [0.0, 0.72, -0.04, 0.275, 0.2],
    [0.0, 0.44, -0.06, 0.305, 0.24],
    [0.0, 0.16, -0.085, 0.34, 0.29],
];
const WOOD: Vec3 = vec3(0.2, 0.12, 0.08);

pub fn add(tailor: &mut Tailor, frame: &Frame, colors: &Colors) {
    robe(tailor, frame, colors);
    skirt(tailor, frame, colors);
    cloak(tailor, frame, colors);
    lantern(tailor, frame, colors);
}

fn robe(tailor: &mut Tailor, frame: &Frame, colors: &Colors) {
    let tie = |v: f64| along(&[frame.chest, frame.spine], 3.0 * v - 1.3);
    tailor.surface(CLOTH, [4, 2], |u, v| {
        (around(spline(&TORSO, v), u * TAU, 1.0), colors.robe, tie(v))
    });
    for (side, [arm, forearm]) in frame.arms.into_iter().enumerate() {
        let ring = |at: DVec3, wide, deep| [at.x, at.y, at.z, wide, deep];
        let (elbow, wrist) = (tailor.origin(forearm), WRISTS[side]);
        let sleeve = [
            ring(tailor.origin(arm), 0.028, 0.036),
            ring(elbow + dvec3(0.0, 0.03, 0.0), 0.042, 0.056),
            ring(elbow.midpoint(wrist) - DVec3::Y * 0.05, 0.04, 0.09),
            ring(wrist - DVec3::Y * 0.09, 0.022, 0.125),
        ];
        tailor.tube(CLOTH, [3, 3], &sleeve, |v| {
            let color = colors
                .robe
                .lerp(colors.lining, ramp(v, 0.9, 0.96) as f32 * 0.6);
            (color, along(&[arm, forearm], 3.0 * v - 0.5))
        });
        if tailor.is_fine() {
            let hand = wrist + (wrist - elbow).normalize() * 0.03;
            tailor.bead(hand, dvec3(0.026, 0.026, 0.04), colors.skin, forearm);
            tailor.bead(
                wrist - DVec3::Y * 0.09,
                dvec3(0.022, 0.122, 0.03),
                colors.lining,
                forearm,
            );
        }
    }
    if tailor.is_fine() {
        // The collar's two sides cross on her breast.
        for side in [1.0, -1.0] {
            tailor.surface(CLOTH, [1, 2], |u, v| {
                let angle = side * (0.9 - 1.1 * v.sqrt()) + (u - 0.5) * (0.4 - 0.25 * v.sqrt());
                let point = around(spline(&TORSO, 0.62 * v), angle, 1.05 + 0.01 * side);
                (point, colors.lining, tie(0.62 * v))
            });
        }
    }
}

fn skirt(tailor: &mut Tailor, frame: &Frame, colors: &Colors) {
    let is_fine = tailor.is_fine();
    tailor.surface(CLOTH, [if is_fine { 12 } else { 6 }, 3], |u, v| {
        // Both sides of the seam must get the very same bones.
        let u = u.fract();
        let pleat = if is_fine { (u * TAU * 12.0).cos() } else { 0.0 };
        let point = around(spline(&SKIRT, v), u * TAU, 1.0 + 0.055 * pleat * v.sqrt());
        let leg = |bones: &[usize; 3]| along(&bones[..2], 1.1 * v - 0.5);
        let legs = between(&frame.legs, 0.5 - 0.5 * (u * TAU).sin(), leg);
        let shade = 1.0 - 0.25 * v + 0.08 * (pleat - 1.0);
        let weights = Weights::on(frame.hips).mix(legs, 0.85 * ramp(v, 0.15, 0.7));
        (point, colors.skirt * shade as f32, weights)
    });
    if !is_fine {
        return;
    }
    let sash = [
        [0.0, 1.115, 0.004, 0.104, 0.086],
        [0.0, 1.05, 0.002, 0.115, 0.094],
    ];
    tailor.tube(CLOTH, [4, 1], &sash, |_| {
        (colors.trim, Weights::on(frame.spine))
    });
    for [.., foot] in frame.legs {
        let centre = tailor.origin(foot) + dvec3(0.0, -0.04, 0.055);
        tailor.bead(centre, dvec3(0.035, 0.032, 0.1), colors.robe, foot);
    }
}

fn cloak(tailor: &mut Tailor, frame: &Frame, colors: &Colors) {
    let is_fine = tailor.is_fine();
    // It is clasped at the throat, and falls open behind her arms.
    let angle = |u: f64, v: f64| PI + (2.0 * u - 1.0) * (2.9 - 1.2 * ramp(v, 0.05, 0.6));
    let names: &[&str] = match is_fine {
        true => &[
            "left",
            "left-side",
            "left-back",
            "back",
            "right-back",
            "right-side",
            "right",
        ],
        false => &["left", "back", "right"],
    };
    let last = (names.len() - 1) as f64;
    let strand = |(index, name): (usize, &&str)| {
        let at = |row: usize| {
            around(
                CLOAK[row],
                angle(index as f64 / last, row as f64 / 6.0),
                1.0,
            )
        };
        tailor.strand(
            &format!("cloak.{name}"),
            frame.chest,
            (2..if is_fine { 6 } else { 5 }).map(at),
        )
    };
    let strands: Vec<_> = names.iter().enumerate().map(strand).collect();
    let cloth = |u: f64, v: f64, swell: f64| {
        let fold = f64::from(is_fine) * (u * TAU * 6.0).cos() * ramp(v, 0.25, 0.9);
        let point = around(spline(&CLOAK, v), angle(u, v), swell + 0.06 * fold);
        let weights = between(&strands, u * last, |bones| along(bones, 6.0 * v - 1.5));
        (point, (0.94 + 0.06 * fold) as f32, weights)
    };
    // A board spends its rows below the shoulders.
    let (counts, row) = match is_fine {
        true => ([9, 6], 0.0),
        false => ([4, 3], 1.0 / 6.0),
    };
    tailor.surface(CLOTH, counts, |u, v| {
        let (point, shade, weights) = cloth(u, row + v * (1.0 - row), 1.0);
        let edge = ramp(v, 0.93, 0.95).max(ramp((u - 0.5).abs(), 0.475, 0.49));
        let dyed = colors
            .cloak
            .lerp(colors.lining, 0.75 * ramp(v, 0.62, 1.05) as f32);
        let color = dyed.lerp(colors.trim, f32::from(is_fine) * edge as f32);
        (point, color * shade, weights)
    });
    tailor.surface(CLOTH, counts, |u, v| {
        let (point, shade, weights) = cloth(1.0 - u, row + v * (1.0 - row), 0.975);
        (point, colors.lining * shade, weights)
    });
    if is_fine {
        tailor.bead(
            dvec3(0.0, 1.335, 0.078),
            DVec3::splat(0.016),
            colors.trim,
            frame.chest,
        );
    }
}

fn lantern(tailor: &mut Tailor, frame: &Frame, colors: &Colors) {
    let ring = |at: DVec3, radius| [at.x, at.y, at.z, radius, radius];
    let below = |drop: f64, radius| ring(HOOK - DVec3::Y * drop, radius);
    let (is_fine, hung) = (tailor.is_fine(), Weights::on(frame.lantern));
    let paper = [
        (0.09, 0.045),
        (0.135, 0.082),
        (0.21, 0.094),
        (0.285, 0.082),
        (0.33, 0.045),
    ];
    let paper = paper.map(|(drop, radius)| below(drop, radius));
    tailor.tube(PAPER, [4, 3], &paper, |v| {
        let heat = (v * PI).sin() as f32;
        (vec3(0.6, 0.3, 0.2).lerp(Vec3::ONE, heat), hung)
    });
    let thickness = if is_fine { 0.007 } else { 0.014 };
    let grip = WRISTS[1].lerp(HOOK, -0.12);
    let pole = [grip, grip.midpoint(HOOK) + DVec3::Y * 0.025, HOOK].map(|it| ring(it, thickness));
    tailor.tube(CLOTH, [3, 1], &pole, |_| {
        (WOOD, Weights::on(frame.arms[1][1]))
    });
    if is_fine {
        let cord = [below(0.0, 0.003), below(0.09, 0.003)];
        tailor.tube(CLOTH, [1, 1], &cord, |_| (WOOD, hung));
        for drop in [0.088, 0.332] {
            tailor.bead(
                HOOK - DVec3::Y * drop,
                dvec3(0.053, 0.016, 0.053),
                WOOD,
                frame.lantern,
            );
        }
        let tassel = [below(0.34, 0.002), below(0.38, 0.009), below(0.45, 0.014)];
        tailor.tube(CLOTH, [2, 1], &tassel, |_| (colors.lining, hung));
    }
}
