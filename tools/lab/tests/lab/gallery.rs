//! A generated scene with every way of drawing in it, and a recorded tour.

use std::fmt::Write;
use std::fs;

use halation_core::image::Size;
use halation_core::math::Fx;
use halation_core::stage::{Buttons, Grip, Input, Pointer, Preset, Recording, Turn};
use halation_packer::Packed;
use halation_packer::model::glam::{DAffine3, DVec3, Vec3, Vec4};
use halation_packer::model::{
    Filter, Instance, Material, Mesh, Model, Primitive, RgbaImage, TextureUse, Wrap,
};
use halation_packer::shapes;

/// The ground runs past the camera and the wall past every side of the frame, so both are clipped.
const SURROUNDINGS: &str = r#"
version = 1
camera = { position = [0, 2, 11], target = [-0.5, -0.5, 0], near = 0.5 }
ambient = { sky = [0.3, 0.3, 0.4], ground = [0.2, 0.1, 0.1] }
light = [{ toward = [0.4, 0.7, 0.6] }, { position = [-2, 1, 2], range = 6, color = [1, 0.5, 0] }]
line = [{ points = [[-4, -2, 30], [0, 3, -2], [4, 0, 1]], width = 2, strength = 2 }]
billboard = [{ position = [3, 2, 2], size = [2, 2], roll = 30, material = "flare" }]
[material.ground]
pattern = "checker"
color = [0.4, 0.4, 0.4]
[material.flare]
pattern = "glow"
blend = "add"
[[object]]
shape = "plane"
material = "ground"
transform = [{ scale = 100 }, { translate = [0, -3, 0] }]
[[object]]
shape = "cube"
material = "ground"
transform = [{ scale = [40, 40, 1] }, { rotate = 60, axis = [0, 1, 0] }, { translate = [-8, 0, 0] }]
"#;

/// A torus in each shading and blend mode, with a texture and without.
pub fn modes(preset: Preset) -> Packed {
    let folder = tempfile::tempdir().unwrap();
    rainbow().save(folder.path().join("rainbow.png")).unwrap();
    let mut text = SURROUNDINGS.to_owned();
    for (row, shading) in (-2..).zip(["unlit", "flat", "gouraud", "phong"]) {
        let blends = ["opaque", "mask", "alpha", "add"].into_iter();
        let columns = blends.flat_map(|blend| [(blend, ""), (blend, "texture = 'rainbow.png'")]);
        for (column, (blend, texture)) in (-4..).zip(columns) {
            let name = format!("{shading}{column}");
            writeln!(
                text,
                "[material.{name}]
                shading = '{shading}'
                blend = '{blend}'
                color = [0.9, 0.7, 0.5]
                alpha = 0.8
                specular = [0.6, 0.6, 0.6]
                {texture}
                [[object]]
                shape = 'torus'
                segments = 12
                material = '{name}'
                transform = [{{ scale = 0.4 }}, {{ spin = 40 }}, {{ translate = [{column}, {row}, 0] }}]"
            )
            .unwrap();
        }
    }
    fs::write(folder.path().join("modes.toml"), text).unwrap();
    halation_packer::pack(folder.path().join("modes.toml"), preset).unwrap()
}

/// A cube for each way of sampling, with a direct texture, a paletted one, and vertex colours.
/// The last row glows through its texture.
pub fn textures(preset: Preset) -> Packed {
    let checks = [[255, 40, 40, 255], [40, 40, 255, 255]];
    let mut model = Model {
        images: vec![rainbow(), shapes::checker(32, 4, checks)],
        ..Model::default()
    };
    let mut cube = shapes::cube();
    let uvs = cube.uvs.iter_mut().flatten();
    uvs.for_each(|uv| *uv = *uv * 3.0 - 1.0);
    let tint = |p: &DVec3| (p.as_vec3() * 0.3 + 0.7).extend(1.0);
    let colors: Vec<Vec4> = cube.positions.iter().map(tint).collect();
    for index in 0..24 {
        let texture = Some(TextureUse {
            wrap: [[Wrap::Repeat, Wrap::Mirror, Wrap::Clamp][index % 3]; 2],
            filter: [Filter::Nearest, Filter::Bilinear][index / 3 % 2],
            image: index / 6 % 2,
            mipmaps: index < 12,
        });
        let glows = index >= 18;
        model.materials.push(Material {
            texture,
            emission: if glows { Vec3::splat(1.5) } else { Vec3::ZERO },
            emission_texture: texture.filter(|_| glows),
            double_sided: index % 2 == 0,
            ..Material::default()
        });
        let primitives = vec![Primitive {
            material: index,
            colors: (index % 4 == 0).then(|| colors.clone()),
            ..cube.clone()
        }];
        model.meshes.push(Mesh { primitives });
        let place = DVec3::new((index % 6) as f64, (index / 6) as f64, 0.0);
        model.instances.push(Instance {
            name: String::new(),
            mesh: index,
            transform: DAffine3::from_translation(place * 3.0),
        });
    }
    halation_packer::pack_model(model, preset).unwrap()
}

/// Too many colours for a palette, and every level of alpha.
fn rainbow() -> RgbaImage {
    let texel = |x: u32, y: u32| [4 * x, 4 * y, 7 * (x ^ y), 4 * (x + y)].map(|c| c as u8);
    RgbaImage::from_fn(64, 64, |x, y| texel(x, y).into())
}

/// Drags the camera round while zooming in, for `ticks` ticks.
pub fn tour(packed: &Packed, ticks: i32) -> Vec<u8> {
    let size = Size::new(320, 240).unwrap();
    let mut bytes = Recording::header(7, packed.cartridge().checksum()).to_vec();
    for tick in 0..ticks {
        let mut input = Input::default();
        input.buttons = Buttons::ZOOM_IN;
        for half in 0..2 {
            let pixel = [160 - 2 * tick - half, 100 + tick].map(Fx::from_num);
            input.push(Pointer::at(pixel, size, Fx::ONE, Grip::Primary));
        }
        bytes.extend_from_slice(&Recording::encode(&input));
    }
    bytes
}

/// The mouse and four remotes drag at once, roll, and press buttons.
pub fn party(packed: &Packed, ticks: i32) -> Vec<u8> {
    let size = Size::new(320, 240).unwrap();
    let mut bytes = Recording::header(7, packed.cartridge().checksum()).to_vec();
    for tick in 0..ticks {
        let mut input = Input::default();
        for player in 0..Input::PLAYERS as i32 {
            let pixel =
                [60 + 45 * player + tick % 17, 40 + 4 * tick - 3 * player].map(Fx::from_num);
            let grip = if (tick + player) % 30 < 26 {
                Grip::Primary
            } else {
                Grip::Hover
            };
            let (player, twist) = (player as u8, tick as i8);
            input.push(Pointer {
                player,
                twist,
                ..Pointer::at(pixel, size, Fx::ONE, grip)
            });
        }
        let buttons = [
            Buttons::KIND,
            Buttons::DEBUG,
            Buttons::TOOL,
            Buttons::UNDO,
            Buttons::REDO,
        ];
        if tick % 8 == 7 {
            input.remotes[tick as usize / 8 % 4] = buttons[tick as usize / 8 % buttons.len()];
            input.zoom = 1_i8.into();
        }
        input.turn = (tick == 20).then_some(Turn {
            dial: 0,
            value: Fx::ONE,
        });
        bytes.extend_from_slice(&Recording::encode(&input));
    }
    bytes
}
