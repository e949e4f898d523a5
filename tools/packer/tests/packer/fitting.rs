//! Content that is too much for a board is reduced, or refused with the figures.

use std::path::Path;

use halation_core::cartridge::Role;
use halation_core::stage::{Preset, Settings};
use halation_packer::board::Board;
use halation_packer::model::glam::{DAffine3, DVec3, Vec2, Vec4};
use halation_packer::model::{Instance, Material, Mesh, Model, Primitive, TextureUse};
use halation_packer::{Budget, Packed, shapes};

use crate::playing::{Picture, plain, stage};

fn pico() -> Budget {
    Board::find("pico-lcd-1.3").unwrap().budget()
}

/// 70,400 triangles in squares of red and blue, on 2048x2048 texels.
fn heavy() -> Model {
    let material = Material {
        texture: Some(TextureUse::new(0)),
        ..Material::default()
    };
    Model {
        images: vec![shapes::checker(
            2048,
            1024,
            [[230, 40, 40, 255], [40, 60, 230, 255]],
        )],
        ..Model::single(shapes::torus(0.4, 220, 160), material)
    }
}

fn picture(packed: &Packed) -> Picture {
    Picture::of(&mut stage(
        packed,
        Settings {
            preset: Preset::Board,
            ..plain(120, 120)
        },
    ))
}

/// The share of the pixels that the whole model covers in which the fitted one has another hue.
fn unlikeness(model: &Model, fitted: &Packed) -> f64 {
    let whole = picture(&halation_packer::pack_model(model.clone(), Preset::Board).unwrap());
    let hue = |&[red, _, blue]: &[u8; 3]| (red.max(blue) > 0).then_some(red > blue);
    let pairs = whole.pixels.iter().zip(picture(fitted).pixels);
    let wrong = pairs.filter(|(a, b)| hue(a) != hue(b)).count();
    wrong as f64 / whole.pixels.iter().filter_map(hue).count() as f64
}

#[test]
fn a_heavy_model_keeps_its_outline_and_its_texture() {
    let model = heavy();
    let fitted = halation_packer::pack_model(model.clone(), pico()).unwrap();
    let (summary, changes) = (fitted.summary(), fitted.changes.join("\n"));
    assert_eq!(summary.source_triangles, 70_400);
    assert!((300..3000).contains(&summary.triangles), "{summary:?}");
    for change in ["70400 triangles became", "256x256", "120x120"] {
        assert!(changes.contains(change), "{changes}");
    }
    assert!(fitted.warnings.is_empty(), "{:?}", fitted.warnings);
    assert!(
        unlikeness(&model, &fitted) < 0.15,
        "{}",
        unlikeness(&model, &fitted)
    );
    assert!(halation_packer::pack_model(model, pico()).unwrap().bytes() == fitted.bytes());
}

#[test]
fn a_texture_with_a_seam_at_every_edge_is_painted_on() {
    let mut model = heavy();
    let torus = shapes::torus(0.4, 100, 50);
    let mut shredded = Primitive::default();
    for (repeat, triangle) in (0..97).cycle().zip(&torus.triangles) {
        let mut piece = torus.select(&[*triangle]);
        piece
            .uvs
            .iter_mut()
            .flatten()
            .for_each(|uv| *uv += Vec2::X * repeat as f32);
        shredded.absorb(piece);
    }
    model.meshes[0].primitives = vec![shredded];
    let fitted = halation_packer::pack_model(model.clone(), pico()).unwrap();
    assert!(fitted.changes.join("\n").contains("vertex colours"));
    assert!(
        unlikeness(&model, &fitted) < 0.2,
        "{}",
        unlikeness(&model, &fitted)
    );
}

#[test]
fn a_crowd_of_objects_and_materials_becomes_one_mesh() {
    let mut model = Model::default();
    for index in 0..100 {
        let color = Vec4::new((index % 2) as f32, index as f32 / 100.0, 0.5, 1.0);
        model.materials.push(Material {
            color,
            ..Material::default()
        });
        model.meshes.push(Mesh {
            primitives: vec![Primitive {
                material: index,
                ..shapes::cube()
            }],
        });
        let place = DVec3::from([1, 10, 100].map(|it| (index / it % 10) as f64)) * 2.2;
        model.instances.push(Instance {
            name: String::new(),
            mesh: index,
            transform: DAffine3::from_translation(place),
        });
    }
    let fitted = halation_packer::pack_model(model.clone(), pico()).unwrap();
    assert!(fitted.summary().instances <= 3, "{:?}", fitted.summary());
    let outlines = [
        &fitted,
        &halation_packer::pack_model(model, Preset::Board).unwrap(),
    ]
    .map(|it| picture(it).outline());
    assert!(
        (0..4).all(|side| outlines[0][side].abs_diff(outlines[1][side]) <= 8),
        "{outlines:?}"
    );
    let covered = picture(&fitted)
        .pixels
        .iter()
        .filter(|it| **it != [0; 3])
        .count();
    assert!(covered > 1000, "{covered}");
}

#[test]
fn a_faster_chip_keeps_more_and_less_flash_shrinks_textures() {
    let fitted = |budget| halation_packer::pack_model(heavy(), budget).unwrap();
    let fast = fitted(Budget {
        frame_cycles: 60_000_000,
        arena_bytes: 400 << 10,
        ..pico()
    });
    assert_eq!(fast.cartridge().scale(), 1);
    assert!(fast.summary().triangles > 5000);
    let cramped = fitted(Budget {
        flash_bytes: 40_000,
        ..pico()
    });
    assert!(cramped.bytes().len() <= 40_000);
}

#[test]
fn what_cannot_fit_is_refused_with_the_figures() {
    let text = "version = 1\n[[object]]\nshape = 'sphere'\nsegments = 128";
    let refusal = |budget| {
        format!(
            "{:#}",
            halation_packer::pack_text(text, Path::new(""), budget).unwrap_err()
        )
    };
    assert!(
        refusal(Budget {
            flash_bytes: 5000,
            ..pico()
        })
        .contains("the board has 5000 of flash")
    );
    assert!(
        refusal(Budget {
            arena_bytes: 9000,
            ..pico()
        })
        .contains("bytes of RAM, and the board has 9000")
    );
    let slow =
        halation_packer::pack_text(&text.replace("128", "256"), Path::new(""), pico()).unwrap();
    assert!(
        slow.warnings.join("\n").contains("million cycles"),
        "{:?}",
        slow.warnings
    );
}

#[test]
fn a_scene_gives_up_its_floor_when_its_model_is_reduced() {
    let folder = tempfile::tempdir().unwrap();
    let torus = shapes::torus(0.4, 80, 40);
    let points = torus
        .positions
        .iter()
        .map(|it| format!("v {} {} {}\n", it.x, it.y, it.z));
    let faces = torus
        .triangles
        .iter()
        .map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    std::fs::write(
        folder.path().join("torus.obj"),
        String::from_iter(points.chain(faces)),
    )
    .unwrap();
    let floors = |object: &str, color: &str| {
        let text = format!("version = 1\n[[object]]\n{object}\n[floor]\n{color}");
        let packed = halation_packer::pack_text(&text, folder.path(), pico()).unwrap();
        let instances = packed.cartridge().instances().iter();
        instances.filter(|it| it.role == Role::FLOOR).count()
    };
    assert_eq!(floors("model = 'torus.obj'", ""), 0);
    assert_eq!(floors("model = 'torus.obj'", "color = 0.5"), 1);
    assert_eq!(floors("shape = 'cube'", ""), 1);
}
