//! The built-in figure: a shrine keeper with long hair, a cloak and a paper lantern.
//!
//! She is 1.63 m tall, stands on the origin and faces +z. Her bones are unturned at rest.

mod clips;
mod dress;
mod head;
mod tailor;

use anyhow::Result;
use glam::{DVec3, Vec3, dvec3, vec3};
use halation_core::stage::Preset;

use self::tailor::Tailor;
use super::Character;
use crate::model::{Material, Mesh, Model, Primitive, Rig};
use crate::scene::Builder;
use crate::scene::schema::{Name, tables};
use crate::scene::values::{Count, Rgb, Strength};

/// What `model` is set to, to get her.
const NAME: &str = "figure";
/// Tells her rig from any other.
const SIGNATURE: &str = "built-in figure";

// Her materials.
const CLOTH: usize = 0;
const HAIR: usize = 1;
const PAPER: usize = 2;

tables! {
    Figure {
        detail: Count<1, 6>,
        skin: Rgb,
        hair: Rgb,
        robe: Rgb,
        skirt: Rgb,
        cloak: Rgb,
        lining: Rgb,
        trim: Rgb,
        lantern: Rgb,
        glow: Strength,
        emission: Rgb,
    }
}

struct Colors {
    skin: Vec3,
    hair: Vec3,
    robe: Vec3,
    skirt: Vec3,
    cloak: Vec3,
    lining: Vec3,
    trim: Vec3,
}

/// The bones that clothes hang on. Pairs are left, then right.
struct Frame {
    hips: usize,
    spine: usize,
    chest: usize,
    head: usize,
    /// Thigh, shin and foot.
    legs: [[usize; 3]; 2],
    /// Upper arm and forearm.
    arms: [[usize; 2]; 2],
    lantern: usize,
}

/// Left, then right.
const WRISTS: [DVec3; 2] = [dvec3(0.05, 1.13, 0.16), dvec3(-0.17, 1.09, 0.25)];
/// The end of the pole, which the lantern hangs from.
const HOOK: DVec3 = dvec3(-0.25, 1.2, 0.68);

impl Frame {
    fn new(tailor: &mut Tailor) -> Self {
        let hips = tailor.bone("hips", 0, dvec3(0.0, 0.92, 0.0));
        let spine = tailor.bone("spine", hips, dvec3(0.0, 1.02, 0.0));
        let chest = tailor.bone("chest", spine, dvec3(0.0, 1.2, 0.0));
        let head = tailor.bone("head", chest, dvec3(0.0, 1.39, 0.0));
        let mut limb = |part: &str, side: usize, parent, [x, y, z]: [f64; 3]| {
            let name = format!("{part}.{}", ["left", "right"][side]);
            tailor.bone(&name, parent, dvec3([x, -x][side], y, z))
        };
        let legs = [0, 1].map(|side| {
            let thigh = limb("thigh", side, hips, [0.065, 0.88, 0.0]);
            let shin = limb("shin", side, thigh, [0.065, 0.48, 0.0]);
            [thigh, shin, limb("foot", side, shin, [0.065, 0.07, 0.0])]
        });
        let arms = [0, 1].map(|side| {
            let arm = limb("arm", side, chest, [0.125, 1.3, 0.0]);
            [arm, limb("forearm", side, arm, [0.175, 1.09, 0.03])]
        });
        Self {
            hips,
            spine,
            chest,
            head,
            legs,
            arms,
            lantern: tailor.bone("lantern", arms[1][1], HOOK),
        }
    }
}

impl Builder<'_> {
    /// The figure, if this is her name.
    pub(in crate::scene) fn figure(&mut self, name: &Name) -> Option<Result<Model>> {
        (name.get_ref() == NAME).then(|| {
            let detail = if self.preset == Preset::Board { 1 } else { 4 };
            let model = make(&self.file.figure, detail);
            let glow = model.materials[PAPER].color.max_element();
            self.brightest = self.brightest.max(glow);
            Ok(model)
        })
    }
}

/// Her own chains, sheets and colliders, if this is her rig.
pub fn physics(rig: &Rig) -> Option<Character> {
    (rig.bones[0].name == SIGNATURE).then(|| {
        let text = include_str!("physics.toml");
        let mut physics: Character = toml::from_str(text).expect("the tests parse it");
        // The least detail has no front locks, the last chain. Nor has it time for her back, the
        // first, which only a push would move.
        if !rig.bones.iter().any(|it| it.name.starts_with("lock")) {
            let chains = physics.chain.get_or_insert_default();
            chains.pop();
            chains.remove(0);
        }
        physics
    })
}

fn make(table: &Figure, detail: u32) -> Model {
    let color = |given: Option<Rgb>, default: Vec3| given.map_or(default, |it| it.0);
    let colors = Colors {
        skin: color(table.skin, vec3(1.0, 0.85, 0.74)),
        hair: color(table.hair, vec3(0.13, 0.11, 0.18)),
        robe: color(table.robe, vec3(1.0, 0.97, 0.92)),
        skirt: color(table.skirt, vec3(0.88, 0.16, 0.12)),
        cloak: color(table.cloak, vec3(0.96, 0.94, 0.92)),
        lining: color(table.lining, vec3(0.55, 0.09, 0.16)),
        trim: color(table.trim, vec3(1.0, 0.76, 0.3)),
    };
    let mut tailor = Tailor::new(table.detail.map_or(detail, |it| it.0));
    let frame = Frame::new(&mut tailor);
    dress::add(&mut tailor, &frame, &colors);
    head::add(&mut tailor, &frame, &colors);
    let Tailor { mut rig, parts, .. } = tailor;
    rig.bones[0].name = SIGNATURE.into();
    rig.clips = clips::all(&rig, &frame, if detail > 1 { 24 } else { 6 });

    let cloth = Material {
        emission: color(table.emission, Vec3::ZERO),
        ..Material::default()
    };
    let hair = Material {
        specular: vec3(0.3, 0.26, 0.3),
        shininess: 14.0,
        ..Material::default()
    };
    let glow = table.glow.map_or(3.0, |it| it.0 as f32);
    let paper = Material {
        color: (color(table.lantern, vec3(1.0, 0.66, 0.32)) * glow).extend(1.0),
        unlit: true,
        ..Material::default()
    };
    let primitives = parts.into_iter().enumerate();
    let primitives = primitives.map(|(material, part)| Primitive { material, ..part });
    Model {
        meshes: vec![Mesh {
            primitives: primitives.filter(|it| !it.triangles.is_empty()).collect(),
        }],
        materials: vec![cloth, hair, paper],
        rig: Some(rig),
        ..Model::single(Primitive::default(), Material::default())
    }
}
