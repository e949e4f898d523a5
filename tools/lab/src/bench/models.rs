//! Each workload's mesh and material, before and after the packer.

use anyhow::Result;
use halation_core::light::Shading;
use halation_packer::model::glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use halation_packer::model::{Filter, Material, Model, Primitive, TextureUse};
use halation_packer::{Packed, bake, shapes};
use halation_workloads::Workload;

/// RGB565's 0x3A9F and 0xFFFF.
const CHECKS: [[u8; 4]; 2] = [[0x39, 0x51, 0xff, 0xff], [0xff; 4]];

/// The model in floating point, as llvmpipe and the packer both get it.
pub fn model(workload: Workload) -> Model {
    match workload {
        Workload::TorusGouraud => coloured(shapes::torus(0.4, 48, 24)),
        Workload::TorusDense => coloured(shapes::torus(0.4, 128, 64)),
        Workload::TorusTextured | Workload::TorusBloom => textured(shapes::torus(0.4, 48, 24)),
        Workload::RoomFill => textured(room()),
    }
}

/// The cartridge, with nothing simplified or moved.
pub fn pack(workload: Workload) -> Result<Packed> {
    let options = bake::Options {
        shading: Shading::Gouraud,
        fine: false,
        ..bake::Options::default()
    };
    halation_packer::pack_baked(&bake::model(&model(workload), &options)?)
}

fn coloured(primitive: Primitive) -> Model {
    let material = Material {
        color: Vec4::new(0.9, 0.6, 0.2, 1.0),
        ..Material::default()
    };
    Model::single(primitive, material)
}

fn textured(primitive: Primitive) -> Model {
    let material = Material {
        texture: Some(TextureUse {
            filter: Filter::Nearest,
            mipmaps: false,
            ..TextureUse::new(0)
        }),
        ..Material::default()
    };
    Model {
        images: vec![shapes::checker(64, 8, CHECKS)],
        ..Model::single(primitive, material)
    }
}

/// A cube turned outside in.
fn room() -> Primitive {
    let mut room = shapes::cube();
    room.transform(DAffine3::from_scale(DVec3::splat(4.0)));
    room.normals.iter_mut().for_each(|normal| *normal *= -1.0);
    room.triangles.iter_mut().for_each(|face| face.swap(1, 2));
    // This lays the squares as they lay when the peers were measured.
    let uv = |(position, normal): (&DVec3, &Vec3)| {
        let axis = normal.abs().max_position();
        let [u, v] = [1, 2].map(|next| position[(axis + next) % 3] as f32);
        Vec2::new(u * normal[axis], v) / 2.0 + 2.0
    };
    room.uvs = Some(room.positions.iter().zip(&room.normals).map(uv).collect());
    room
}
