//! How she stands, walks, turns and lifts the lantern.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, DVec4, EulerRot, dvec3};
use halation_core::motion;

use super::Frame;
use crate::model::{Channel, Clip, Rig};

/// A moment of a clip.
struct Stance {
    /// Of her hips.
    shift: DVec3,
    /// Degrees about x, y and z. About x, a bone that hangs swings back and one that stands bows.
    turns: Vec<(usize, [f64; 3])>,
}

/// Each is a loop of so many keys.
pub fn all(rig: &Rig, frame: &Frame, keys: u32) -> Vec<Clip> {
    let clip = |name: &str, seconds: f64, stance: &dyn Fn(f64) -> Stance| {
        let parts = (0..=keys).map(|key| f64::from(key) / f64::from(keys));
        let stances: Vec<_> = parts.clone().map(|part| stance(part * TAU)).collect();
        let channel = |bone, property, value: &dyn Fn(&Stance) -> DVec4| Channel {
            bone,
            property,
            curve: motion::Channel::LINEAR,
            times: parts.clone().map(|part| part * seconds).collect(),
            values: stances.iter().map(value).collect(),
        };
        let place = |it: &Stance| rig.bones[frame.hips].rest[0] + it.shift.extend(0.0);
        let mut channels = vec![channel(frame.hips, motion::Channel::TRANSLATION, &place)];
        for (index, &(bone, _)) in stances[0].turns.iter().enumerate() {
            channels.push(channel(bone, motion::Channel::ROTATION, &|it| {
                let [x, y, z] = it.turns[index].1.map(f64::to_radians);
                DQuat::from_euler(EulerRot::YXZ, y, x, z).into()
            }));
        }
        let name = name.into();
        Clip { name, channels }
    };
    vec![
        clip("stand", 6.0, &|phase| stand(frame, phase, 0.0)),
        clip("walk", 1.3, &|phase| step(frame, phase, 1.0, 0.0)),
        clip("turn", 1.2, &|phase| step(frame, phase, 0.3, 1.0)),
        clip("lift", 6.0, &|phase| stand(frame, phase, 1.0)),
    ]
}

/// She breathes and looks about. With `lift` at 1 she holds the lantern high and looks up.
fn stand(frame: &Frame, phase: f64, lift: f64) -> Stance {
    let (breath, gaze) = ((2.0 * phase).sin(), phase.sin());
    let [arm, forearm] = frame.arms[1];
    Stance {
        shift: dvec3(0.012, 0.0, 0.0),
        turns: vec![
            (frame.hips, [0.0, 0.0, 1.5]),
            (frame.chest, [0.8 * breath - 4.0 * lift, 3.0 * gaze, -3.0]),
            (frame.head, [4.0 - 15.0 * lift, 14.0 * gaze - 6.0, 4.0]),
            (arm, [-22.0 * lift, -22.0 * lift, 0.0]),
            (forearm, [-1.2 * breath - 6.0 * lift, 0.0, 0.0]),
        ],
    }
}

/// Two steps, which at a `stride` of 1 cover 0.72 m. With `lead` her head goes first into a turn to
/// her left.
fn step(frame: &Frame, phase: f64, stride: f64, lead: f64) -> Stance {
    let (sin, cos) = phase.sin_cos();
    let bob = (2.0 * phase).cos();
    let mut turns = vec![
        (frame.hips, [0.0, -5.0 * stride * cos, 2.0 * sin]),
        (
            frame.chest,
            [2.0 * stride, 6.5 * stride * cos + 10.0 * lead, -2.6 * sin],
        ),
        (
            frame.head,
            [3.0, 22.0 * lead - 1.5 * stride * cos, 0.8 * sin],
        ),
        (frame.arms[1][1], [-3.0 - 1.2 * stride * bob, 0.0, 0.0]),
    ];
    for ([thigh, shin, foot], phase) in frame.legs.into_iter().zip([phase, phase + TAU / 2.0]) {
        let knee = (14.0 + 20.0 * stride) * (-(phase + 0.4).sin()).max(0.0).powi(2);
        let swing = -13.0 * stride * phase.cos() - 0.4 * knee;
        let pitches = [(thigh, swing), (shin, knee), (foot, -0.6 * (swing + knee))];
        turns.extend(pitches.map(|(bone, degrees)| (bone, [degrees, 0.0, 0.0])));
    }
    Stance {
        shift: dvec3(0.014 * sin, -0.008 * stride * (1.0 + bob), 0.0),
        turns,
    }
}
