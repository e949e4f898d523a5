//! Packed, sampled and skinned in fixed point, against the file's own meaning in `f64`.

use glam::{DMat4, DQuat, DVec3, DVec4};
use halation_core::cartridge::Cartridge;
use halation_core::cartridge::characters::{CharacterRecord, ClipRecord, SkinRecord};
use halation_core::math::{Affine, Fx};
use halation_core::motion::{Bone, Clip, Deformer, Skeleton, Skin};
use halation_core::stage::Preset;
use halation_packer::board::Board;
use halation_tests::reference::characters::{Node, Puppet, Track, Vertex};

use super::{float, folder, pack, post, save};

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
fn skinned(cartridge: &Cartridge<'_>, seconds: f64) -> Vec<DVec3> {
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
        Vec::from_iter((0..mesh.positions.len()).map(|it| float(posed.position(it))))
    };
    cartridge.records().iter().flat_map(vertices).collect()
}

/// The farthest that one of `these` is from all of `those`.
fn stray(these: &[DVec3], those: &[DVec3]) -> f64 {
    let nearest = |it: &DVec3| {
        those
            .iter()
            .map(|other| it.distance(*other))
            .fold(f64::MAX, f64::min)
    };
    these.iter().map(nearest).fold(0.0, f64::max)
}

#[test]
fn skinned_vertices_are_where_the_file_puts_them() {
    for interpolation in ["STEP", "LINEAR", "CUBICSPLINE"] {
        let mut worst = 0.0_f64;
        for (seed, unit) in [(1, 1.0), (2, 0.01), (3, 40.0)] {
            let puppet = tangle(seed, unit, interpolation);
            let packed = pack(&save(&puppet), "", Preset::Desktop).unwrap();
            for time in (0..120).step_by(5).map(|tick| f64::from(tick) / 60.0) {
                let (found, wanted) = (skinned(&packed.cartridge(), time), puppet.skinned(0, time));
                let size = 2.0 * wanted.iter().map(|it| it.length()).fold(0.0, f64::max);
                worst = worst.max(stray(&found, &wanted).max(stray(&wanted, &found)) / size);
            }
        }
        println!("{interpolation}: {:.3}% of the model's size", worst * 100.0);
        assert!(worst < 0.001, "{interpolation}: {worst}");
    }
}

#[test]
fn a_smooth_skin_is_within_a_two_thousandth_of_its_size() {
    let puppet = post();
    let packed = pack(&save(&puppet), "", Preset::Board).unwrap();
    let error = |tick: u32| {
        let time = f64::from(tick) / 60.0;
        stray(
            &skinned(&packed.cartridge(), time),
            &puppet.skinned(0, time),
        )
    };
    let worst = (0..120).step_by(7).map(error).fold(0.0, f64::max) / 1.6;
    println!("smooth: {:.3}% of the model's size", worst * 100.0);
    assert!(worst < 0.0005, "{worst}");
}

#[test]
fn simplifying_for_a_board_keeps_the_skin() {
    let mut puppet = post();
    for _ in 0..3 {
        let between = |a: Vertex, b: Vertex| {
            let place = |it: Vertex| it.joints[0] as f64 + it.weights[1];
            let place = place(a).midpoint(place(b));
            Vertex {
                position: a.position.midpoint(b.position),
                joints: [place.floor() as usize, place.ceil() as usize, 0, 0],
                weights: [1.0 - place.fract(), place.fract(), 0.0, 0.0],
            }
        };
        let quarter = |&[a, b, c]: &[Vertex; 3]| {
            let [ab, bc, ca] = [between(a, b), between(b, c), between(c, a)];
            [a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca]
        };
        puppet.vertices = puppet
            .vertices
            .as_chunks()
            .0
            .iter()
            .flat_map(quarter)
            .collect();
    }
    let text = format!("version = 1\n[[object]]\nmodel = '{}'", save(&puppet));
    let budget = Board::find("pico-lcd-1.3").unwrap().budget();
    let packed = halation_packer::pack_text(&text, folder(), budget).unwrap();
    assert!(packed.summary().triangles < 4096);
    let (found, wanted) = (skinned(&packed.cartridge(), 1.5), puppet.skinned(0, 1.5));
    assert!(stray(&found, &wanted) < 0.002);
    assert!(found.iter().any(|it| it.x > 0.75), "it still bows");
}
