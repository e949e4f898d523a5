//! Turns a rig into the core's bones and clips.
//!
//! Each bone's own scale at rest is divided out, so that a skeleton in centimetres under a node
//! that scales by 0.01 suits fixed point as well as any other.

use anyhow::{Result, ensure};
use bytemuck::cast_slice;
use glam::{DAffine3, DVec3, DVec4};
use halation_core::cartridge::characters::{CharacterRecord, ClipRecord, Site};
use halation_core::cartridge::{Dial, NONE, Span};
use halation_core::math::{Affine, Fx};
use halation_core::motion::{self, Pose};

use super::{affine, point};
use crate::model::{Bounds, Channel, Clip, Mesh, Rig, undo};

/// The bits of a stored translation, rotation and scale that make 1.
const ONES: [f64; 3] = [65_536.0, 16_777_216.0, 16_777_216.0];
/// How far a key may be from the line between its neighbours and still be dropped: 1/25,000 of the
/// grid's reach, or 0.02 degrees.
const UNSEEN: [f64; 3] = [0.005, 0.0002, 0.0002];
/// The most keys dropped in a row, which bounds the time that looking takes.
const LONGEST_GAP: usize = 64;
const MAX_CLIPS: usize = 1024;

/// A rig in the units of a stored skeleton.
pub struct BakedRig<'a> {
    rig: &'a Rig,
    /// From each stored bone to the model, at rest and in the model's units.
    pub frames: Vec<DAffine3>,
    /// The skeleton's units in one of the model's.
    pub unit: f64,
    /// The model's longest side, in its own units.
    pub size: f64,
    exponent: i32,
    /// What was divided out of each bone.
    scales: Vec<f64>,
}

impl<'a> BakedRig<'a> {
    /// `skin` is the mesh that [`Model::bind`](crate::model::Model::bind) made. A loose one gets
    /// room to be blown about.
    pub fn new(rig: &'a Rig, skin: &Mesh, is_loose: bool) -> Result<Self> {
        let count = rig.clips.len();
        ensure!(
            count <= MAX_CLIPS,
            "it has {count} clips, and the limit is {MAX_CLIPS}"
        );
        let Bounds { min, max, .. } = skin.bounds();
        let size = (max - min).max_element();
        let reach = reach(rig, skin) * 1.2 + if is_loose { size * 0.75 } else { 0.0 };
        ensure!(
            reach < 32_767.0,
            "its clips reach over 27,000 units from its origin"
        );
        let exponent = (reach.log2().ceil() as i32).clamp(-30, 15);
        let matrices = rig.matrices(None);
        let scale = |it: &DAffine3| it.matrix3.determinant().abs().cbrt();
        let scales = matrices.iter().map(scale);
        let scales: Vec<_> = scales
            .map(|it| if it.is_normal() { it } else { 1.0 })
            .collect();
        let frame = |(it, scale): (&DAffine3, &f64)| it * DAffine3::from_scale(DVec3::ONE / scale);
        let mut frames: Vec<_> = matrices.iter().zip(&scales).map(frame).collect();
        frames[0] = DAffine3::IDENTITY;
        Ok(Self {
            rig,
            frames,
            unit: 2f64.powi(i32::from(CharacterRecord::GRID) - exponent),
            size,
            exponent,
            scales,
        })
    }

    /// A point of the resting model, as a bone carries it.
    pub fn site(&self, bone: usize, at: DVec3) -> Result<Site> {
        Ok(Site {
            bone: bone as u32,
            offset: point(undo(self.frames[bone]).transform_point3(at) * self.unit)?,
        })
    }

    /// A character that loops its first clip and has no physics. `store` puts arrays into the data
    /// section, and the clips in `once` do not loop.
    pub fn record(
        &self,
        once: &[usize],
        store: &mut dyn FnMut(&[u8]) -> Span,
    ) -> Result<CharacterRecord> {
        let bones = (0..self.frames.len()).map(|it| self.bone(it));
        let bones = bones.collect::<Result<Vec<_>>>()?;
        let clips = self.rig.clips.iter().enumerate();
        let clips: Vec<_> = clips
            .map(|(index, clip)| self.clip(clip, !once.contains(&index), store))
            .collect();
        let nothing = Dial::fixed(Fx::ZERO);
        Ok(CharacterRecord {
            node: NONE,
            transform: Affine::IDENTITY,
            exponent: self.exponent,
            size: Fx::saturating_from_num(self.size * self.unit),
            bones: store(cast_slice(&bones)),
            clips: store(cast_slice(&clips)),
            fade: 18,
            speed: Dial::fixed(Fx::ONE),
            gravity: nothing,
            wind: [nothing; 3],
            ..bytemuck::Zeroable::zeroed()
        })
    }

    /// One of a bone's own values, restated for the stored skeleton.
    fn restate(&self, bone: usize, property: u8, value: DVec4) -> DVec4 {
        let parent = self.rig.bones[bone].parent;
        let origin = self.rig.bones[0].rest[0] * f64::from(parent == 0);
        match property {
            motion::Channel::TRANSLATION => (origin + value * self.scales[parent]) * self.unit,
            motion::Channel::SCALE => value * self.scales[parent] / self.scales[bone],
            _ => return value,
        }
        .with_w(0.0)
    }

    fn bone(&self, index: usize) -> Result<motion::Bone> {
        let bone = &self.rig.bones[index];
        let mut unbind = undo(self.frames[index]) * bone.settle;
        unbind.translation *= self.unit;
        let mut rest = Pose::at(Default::default());
        if index > 0 {
            let [translation, rotation, scale] =
                [0, 1, 2].map(|it| self.restate(index, it, bone.rest[usize::from(it)]));
            let is_unscaled = scale.truncate().abs_diff_eq(DVec3::ONE, 1e-5);
            let bits = |it: DVec4| (it * ONES[1]).round().to_array().map(|it| it as i32);
            let [x, y, z, _] = bits(if is_unscaled { DVec4::ONE } else { scale });
            rest = Pose {
                translation: point(translation.truncate())?,
                rotation: bytemuck::cast(bits(rotation)),
                scale: bytemuck::cast([x, y, z]),
            };
        }
        Ok(motion::Bone {
            parent: if index > 0 { bone.parent as u32 } else { NONE },
            rest,
            unbind: affine(unbind)?,
        })
    }

    fn clip(&self, clip: &Clip, loops: bool, store: &mut dyn FnMut(&[u8]) -> Span) -> ClipRecord {
        let (seconds, mut channels, mut keys) = (clip.seconds().max(1e-3), Vec::new(), Vec::new());
        for source in &clip.channels {
            let (bone, property) = (source.bone, usize::from(source.property));
            let restate = |&value: &DVec4| self.restate(bone, source.property, value);
            let mut channel = Channel {
                values: source.values.iter().map(restate).collect(),
                ..source.clone()
            };
            thin(&mut channel);
            let rest = restate(&self.rig.bones[bone].rest[property]);
            if matches!(channel.values[..], [only] if only.abs_diff_eq(rest, UNSEEN[property])) {
                continue;
            }
            let width = 3 + usize::from(source.property == motion::Channel::ROTATION);
            let numbers = (channel.values.iter())
                .flat_map(|it| (it * ONES[property]).to_array().into_iter().take(width));
            let largest = numbers.clone().fold(1.0, |most, it| it.abs().max(most));
            let shift = (largest / 32_767.0).log2().ceil().clamp(0.0, 16.0);
            channels.push(motion::Channel {
                first: keys.len() as u32,
                count: channel.times.len() as u32,
                bone: bone as u8,
                property: source.property,
                curve: channel.curve,
                shift: shift as u8,
            });
            // Rounded down, so that a step at a tick's own time has been taken by then.
            let time = |it: &f64| (it / seconds * f64::from(u16::MAX) - 0.1) as u16 as i16;
            keys.extend(channel.times.iter().map(time));
            keys.extend(numbers.map(|it| (it / shift.exp2()).round() as i16));
        }
        ClipRecord {
            seconds: Fx::saturating_from_num(seconds),
            loops: loops.into(),
            channels: store(cast_slice(&channels)),
            keys: store(cast_slice(&keys)),
        }
    }
}

/// Drops the keys that their neighbours imply. Exporters write one for every frame of every bone.
fn thin(channel: &mut Channel) {
    let (times, values) = (&channel.times, &channel.values);
    let unseen = UNSEEN[usize::from(channel.property)];
    let mut kept = vec![0];
    if values.iter().all(|it| it.abs_diff_eq(values[0], unseen)) {
        channel.curve = motion::Channel::STEP;
    } else if channel.curve == motion::Channel::LINEAR {
        for next in 2..times.len() {
            let from = kept[kept.len() - 1];
            let is_implied = |key: usize| {
                let t = (times[key] - times[from]) / (times[next] - times[from]);
                values[key].abs_diff_eq(values[from].lerp(values[next], t), unseen)
            };
            if next - from > LONGEST_GAP || !(from + 1..next).all(is_implied) {
                kept.push(next - 1);
            }
        }
        kept.push(times.len() - 1);
    } else {
        return;
    }
    (channel.times, channel.values) = kept.iter().map(|&it| (times[it], values[it])).unzip();
}

/// The largest coordinate that the skin reaches. A vertex lies between where its bones would each
/// put it, so a box for each bone is enough.
fn reach(rig: &Rig, skin: &Mesh) -> f64 {
    let mut boxes = vec![None::<[DVec3; 2]>; rig.bones.len()];
    for (point, weights) in skin.weighted() {
        for &(bone, _) in weights.0.iter().filter(|it| it.1 > 0.0) {
            let [low, high] = boxes[bone].unwrap_or([point; 2]);
            boxes[bone] = Some([low.min(point), high.max(point)]);
        }
    }
    let bound = vec![DAffine3::IDENTITY; boxes.len()];
    let resting = rig.bones.iter().map(|it| it.settle).collect();
    let mut most = 0.0_f64;
    for deformers in rig.moments(96).chain([bound, resting]) {
        for (deformer, corners) in deformers.iter().zip(&boxes) {
            if let Some([low, high]) = *corners {
                let spread = deformer.matrix3.abs() * (high - low) / 2.0;
                let centre = deformer.transform_point3(low.midpoint(high));
                most = most.max((centre.abs() + spread).max_element());
            }
        }
    }
    most
}
