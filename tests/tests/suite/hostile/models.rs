//! A glTF and an OBJ model that use all that is read are damaged, then packed and played.

use std::fs;
use std::path::Path;

use bytemuck::cast_slice;
use halation_packer::shapes;
use halation_tests::monkey::Dice;

use super::campaign::{Bench, campaigns};
use super::damage::{self, line_at, numeral, numerals, replaced};
use super::{play, scenes};

campaigns!(damaged_gltf_models, 80);
campaigns!(damaged_obj_models, 80);

const GLTF: &str = include_str!("samples/everything.gltf");
const OBJ: &str = include_str!("samples/everything.obj");
const MTL: &str = include_str!("samples/everything.mtl");
const ODD_FLOATS: [f32; 7] = [f32::NAN, f32::INFINITY, f32::MAX, -1e20, 1e-40, 0.0, 1e5];

/// The buffer of [`GLTF`]: positions, four-part values, times, matrices, and then small integers.
fn buffer(dice: &mut Dice, bench: &Bench) -> Vec<u8> {
    let mut floats = [
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.2, 0.2, 1.0][..],
        &[0.1, 0.2, 0.3, 0.9, 0.7, 0.0, 0.1, 0.7].repeat(3),
        &[0.0, 0.5],
        &glam::Mat4::IDENTITY.to_cols_array().repeat(2),
    ]
    .concat();
    for _ in 1..dice.count(3) {
        let at = dice.below(floats.len());
        floats[at] = *dice.pick(&ODD_FLOATS);
        bench.note(format_args!("float {at} is {}", floats[at]));
    }
    let (indices, joints) = ([0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3], [0, 1, 1, 0].repeat(4));
    [cast_slice(&floats), &indices[..], &joints].concat()
}

/// Changes a few numbers or lines.
fn edit(text: &str, dice: &mut Dice, bench: &Bench) -> String {
    (1..dice.count(5)).fold(text.into(), |text, _| {
        let [line, other] = [(); 2].map(|()| line_at(&text, dice.below(text.len())));
        let (part, new) = match dice.below(8) {
            0 => (line, ""),
            1 => (line, &text[other]),
            _ => (dice.pick(&numerals(&text)).clone(), numeral(dice)),
        };
        let old = text[line_at(&text, part.start)].trim();
        bench.note(format_args!(
            "{:?} to {new:?} in {old}",
            &text[part.clone()]
        ));
        replaced(&text, part, new)
    })
}

/// Now and then damages a file's bytes.
fn spoil(bytes: impl Into<Vec<u8>>, dice: &mut Dice, bench: &Bench) -> Vec<u8> {
    let mut bytes = bytes.into();
    if dice.one_in(8) {
        bench.note(damage::file(dice, &mut bytes));
    }
    bytes
}

/// Saves a picture as `tiles.png`, whatever its format.
fn write_texture(dice: &mut Dice, bench: &Bench) {
    let format = dice.pick(&["png", "bmp", "webp"]);
    let path = bench.write(&format!("whole.{format}"), "");
    let colors = [[200, 90, 20, 255], [0, 0, 90, dice.word() as u8]];
    let tiles = shapes::checker(2 + dice.below(12) as u32, 2, colors);
    tiles.save(&path).unwrap();
    bench.write("tiles.png", spoil(fs::read(path).unwrap(), dice, bench));
}

fn glb(json: &str, buffer: &[u8]) -> Vec<u8> {
    let json = json.replace(r#""uri": "everything.bin","#, "");
    let word = |value: usize| (value as u32).to_le_bytes();
    let length = 28 + json.len() + buffer.len();
    let header = [*b"glTF", word(2), word(length), word(json.len()), *b"JSON"];
    let chunk = [word(buffer.len()), *b"BIN\0"];
    [
        header.as_flattened(),
        json.as_bytes(),
        chunk.as_flattened(),
        buffer,
    ]
    .concat()
}

/// Packs it bare, or placed in a scene that asks much of it.
fn pack_and_play(model: &Path, dice: &mut Dice, bench: &Bench) -> Option<()> {
    let (name, target) = (model.file_name()?.display(), scenes::target(dice));
    let mut path = model.to_owned();
    if dice.one_in(4) {
        let object = format!(
            "{{ model = '{name}', fit = 1, merge = {} }}",
            dice.one_in(2)
        );
        bench.note(&object);
        let scene = format!("version = 1\nobject = [{object}]\n[floor]\n[shadows]");
        path = bench.write("scene.toml", scene);
    }
    bench.note(format_args!("{name} for {target:?}"));
    let packed = halation_packer::load(path, target).ok()?;
    play::cartridge(packed.cartridge(), dice, bench)
}

fn damaged_gltf_models(dice: &mut Dice, bench: &Bench) -> Option<()> {
    write_texture(dice, bench);
    let json = edit(GLTF, dice, bench);
    let buffer = spoil(buffer(dice, bench), dice, bench);
    bench.write("everything.bin", &buffer);
    let model = match dice.one_in(2) {
        true => bench.write("model.gltf", spoil(json, dice, bench)),
        false => bench.write("model.glb", spoil(glb(&json, &buffer), dice, bench)),
    };
    pack_and_play(&model, dice, bench)
}

fn damaged_obj_models(dice: &mut Dice, bench: &Bench) -> Option<()> {
    write_texture(dice, bench);
    let [_, model] = [("everything.mtl", MTL), ("model.obj", OBJ)]
        .map(|(name, text)| bench.write(name, spoil(edit(text, dice, bench), dice, bench)));
    pack_and_play(&model, dice, bench)
}
