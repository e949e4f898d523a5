//! Packed, sampled and skinned in fixed point, against the file's own meaning.

use glam::{DMat4, DQuat, DVec3, DVec4};
use halation_core::cartridge::Cartridge;
use halation_core::cartridge::characters::{CharacterRecord, ClipRecord, SkinRecord};
use halation_core::math::{Affine, Fx};
use halation_core::motion::{Bone, Clip, Deformer, Skeleton, Skin};
use halation_core::stage::Preset;

use super::{Bound, Check, Effort};
use crate::reference::characters::{Node, Puppet, Track, Vertex};
use crate::reference::numbers::Real;
use crate::scratch;

/// A square post of four bones, 1.6 high. Its first clip bows it, and its second moves it aside.
pub fn post() -> Puppet {
    const RINGS: u32 = 16;
    let node = |index: usize| Node {
        parent: index.checked_sub(1),
        rest: [DVec4::Y * 0.4 * f64::from(index > 0), DVec4::W, DVec4::ONE],
        unbind: DMat4::from_translation(DVec3::Y * -0.4 * index as f64),
    };
    let vertex = |(ring, side): (u32, u32)| {
        let height = 1.6 * f64::from(ring) / f64::from(RINGS);
        let place = (height / 0.4 - 0.5).clamp(0.0, 3.0);
        let (sin, cos) = (f64::from(side % 4) * 90.0 + 45.0).to_radians().sin_cos();
        Vertex {
            position: DVec3::new(0.15 * sin, height, 0.15 * cos),
            joints: [place.floor() as usize, place.ceil() as usize, 0, 0],
            weights: [1.0 - place.fract(), place.fract(), 0.0, 0.0],
        }
    };
    let quad = |(ring, side): (u32, u32)| {
        [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(|(up, on)| (ring + up, side + on))
    };
    let quads = (0..RINGS).flat_map(|ring| (0..4).map(move |side| (ring, side)));
    let track = |node, property, values: [DVec4; 2]| Track {
        node,
        property,
        interpolation: "LINEAR",
        times: vec![0.0, 2.0],
        values: values.into(),
    };
    Puppet {
        nodes: (0..4).map(node).collect(),
        vertices: quads.flat_map(quad).map(vertex).collect(),
        clips: vec![
            vec![track(2, 1, [DVec4::W, DQuat::from_rotation_z(-2.0).into()])],
            vec![track(0, 0, [DVec4::X * -0.8; 2])],
        ],
    }
}

/// Numbers from -1 to 1.
struct Dice(u64);

impl Dice {
    fn roll(&mut self) -> f64 {
        self.0 = (self.0.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1);
        (self.0 >> 40) as f64 / f64::from(1 << 23) - 1.0
    }

    fn below(&mut self, count: usize) -> usize {
        ((self.roll() + 1.0) / 2.0 * count as f64) as usize
    }

    fn vector(&mut self) -> DVec4 {
        DVec4::from_array([(); 4].map(|()| self.roll()))
    }

    fn value(&mut self, property: usize, unit: f64) -> DVec4 {
        match property {
            0 => self.vector() * 0.3 / unit,
            1 => (self.vector() + DVec4::W).normalize(),
            _ => self.vector() * 0.15 + 1.0,
        }
    }
}

/// A tree of bones in some unit, which does not rest as it was bound, with every kind of key.
fn tangle(seed: u64, unit: f64, interpolation: &'static str) -> Puppet {
    let (mut dice, mut puppet) = (Dice(seed), Puppet::default());
    for index in 0..10 {
        let mut rest = [0, 1, 2].map(|it| dice.value(it, if index == 0 { 1.0 } else { unit }));
        rest[2] *= if index == 0 { unit } else { 1.0 };
        puppet.nodes.push(Node {
            parent: (index > 0).then(|| dice.below(index)),
            rest,
            unbind: DMat4::IDENTITY,
        });
    }
    for (index, matrix) in puppet.matrices(&[], 0.0).into_iter().enumerate() {
        let bent = DMat4::from_quat(DQuat::from_rotation_x(0.5 * dice.roll()));
        puppet.nodes[index].unbind = bent * matrix.inverse();
    }
    for _ in 0..150 {
        let weights = dice.vector().abs();
        puppet.vertices.push(Vertex {
            position: dice.vector().truncate() * 0.5,
            joints: [(); 4].map(|()| dice.below(10)),
            weights: (weights / weights.element_sum()).to_array(),
        });
    }
    let track = |index: usize| {
        let (node, property) = (1 + index / 3, index % 3);
        let mut values: Vec<_> = (0..4).map(|_| dice.value(property, unit)).collect();
        if interpolation == "CUBICSPLINE" {
            let tangent = |dice: &mut Dice| dice.vector() * [0.3 / unit, 0.5, 0.1][property];
            values = (values.iter())
                .flat_map(|&it| [tangent(&mut dice), it, tangent(&mut dice)])
                .collect();
        }
        Track {
            node,
            property,
            interpolation,
            times: vec![0.25, 0.5, 1.25, 2.0],
            values,
        }
    };
    puppet.clips.push((0..27).step_by(2).map(track).collect());
    puppet
}

/// The first character's vertices in its first clip, by the core's public parts alone.
pub fn skinned(cartridge: &Cartridge<'_>, seconds: f64) -> Vec<DVec3> {
    let record: &CharacterRecord = cartridge.single().unwrap();
    let bones: &[Bone] = cartridge.array(record.bones).unwrap();
    let stored: ClipRecord = cartridge.array(record.clips).unwrap()[0];
    let clip = Clip {
        seconds: stored.seconds,
        loops: true,
        channels: cartridge.array(stored.channels).unwrap(),
        keys: cartridge.array(stored.keys).unwrap(),
    };
    let mut poses: Vec<_> = bones.iter().map(|it| it.rest).collect();
    clip.sample(Fx::from_num(seconds), &mut poses);
    let [locals, matrices] = &mut [(); 2].map(|()| vec![Affine::IDENTITY; bones.len()]);
    Skeleton {
        bones,
        locals,
        matrices,
    }
    .pose(&poses);
    let deformer = |(bone, matrix)| Deformer::new(bone, matrix, CharacterRecord::GRID);
    let deformers: Vec<_> = bones.iter().zip(matrices.iter()).map(deformer).collect();
    let vertices = |it: &SkinRecord| {
        let (mesh, weights) = (
            cartridge.mesh(it.mesh).unwrap(),
            cartridge.array(it.weights).unwrap(),
        );
        let mut memory = vec![0; Skin::words(&mesh)];
        let posed = Skin { mesh, weights }
            .pose(&deformers, record.exponent as i8, &mut memory)
            .unwrap();
        Vec::from_iter((0..mesh.positions.len()).map(|it| posed.position(it).real()))
    };
    cartridge.records().iter().flat_map(vertices).collect()
}

/// How far each of `these` is from the nearest of `those`.
pub fn strays(these: &[DVec3], those: &[DVec3]) -> impl Iterator<Item = f64> {
    these.iter().map(|it| {
        those
            .iter()
            .map(|other| it.distance(*other))
            .fold(f64::MAX, f64::min)
    })
}

/// The vertices' errors over the first two seconds of the first clip, in per cent of a size.
fn errors(puppet: &Puppet, preset: Preset, size: impl Fn(&[DVec3]) -> f64) -> Vec<f64> {
    let text = format!(
        "version = 1\n[[object]]\nmodel = '{}'",
        scratch::save("glb", &puppet.file())
    );
    let packed =
        halation_packer::pack_text(&text, scratch::folder(), preset).expect("the file is sound");
    let mut errors = Vec::new();
    for time in (0..120).step_by(5).map(|tick| f64::from(tick) / 60.0) {
        let (found, wanted) = (skinned(&packed.cartridge(), time), puppet.skinned(0, time));
        let (both_ways, size) = (
            strays(&found, &wanted).chain(strays(&wanted, &found)),
            size(&wanted),
        );
        errors.extend(both_ways.map(|it| 100.0 * it / size));
    }
    errors
}

pub(super) fn measure(_: Effort) -> Vec<Check> {
    const UNIT: &str = "% of its size";
    let width = |points: &[DVec3]| 2.0 * points.iter().map(|it| it.length()).fold(0.0, f64::max);
    let tangles = ["STEP", "LINEAR", "CUBICSPLINE"].map(|keys| {
        let puppets = [(1, 1.0), (2, 0.01), (3, 40.0)].map(|(seed, unit)| tangle(seed, unit, keys));
        let errors = puppets
            .iter()
            .flat_map(|it| errors(it, Preset::Desktop, width));
        Check::new(
            format!("ten random bones, {keys} keys"),
            UNIT,
            Bound::Worst(0.1),
            errors,
        )
    });
    let smooth = errors(&post(), Preset::Board, |_| 1.6);
    let smooth = Check::new(
        "a smooth skin, board preset",
        UNIT,
        Bound::Worst(0.05),
        smooth,
    );
    tangles.into_iter().chain([smooth]).collect()
}
