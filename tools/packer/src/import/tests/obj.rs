use glam::{DVec3, Vec2, Vec3, Vec4};

use super::{
    areas, assert_positions, assert_refused, assert_warned, first_primitive, load_files, png,
};
use crate::model::{Alpha, Model, Wrap};

const POINTS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
    f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

fn load(text: &str) -> anyhow::Result<Model> {
    load_files(&[("model.obj", text.as_bytes())])
}

fn with_library(library: &str, more: &[(&str, &[u8])]) -> Model {
    let text =
        format!("mtllib My Paints.mtl\n{POINTS}vt 0.25 0.25\nusemtl red paint\nf 1/1 2/1 3/1");
    let library = format!("newmtl red paint\n{library}");
    let files = [
        ("model.obj", text.as_bytes()),
        ("my paints.mtl", library.as_bytes()),
    ];
    load_files(&[&files, more].concat()).unwrap()
}

#[test]
fn a_triangle_may_be_spelled_in_many_ways() {
    let spellings: [&[u8]; 6] = [
        b"\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n",
        b"v 0 0 0\rv 1 0 0\rv 0 1 0\rf -3 -2 -1",
        b"# caf\xe9 \\\n  v\t0 0 0 # first\nv +1. 0 0 1\nv 0 1e0 0\ng\nf 1 2 \\\n 3",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 0\nf 1//1 2//1 3//1",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvn nan -nan(ind) NaN\nvn -1.#IND00 0 0\nf 1//1 2//2 3//1",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1/1/1 2/2/2 3/3/3",
    ];
    for bytes in spellings {
        let model = load_files(&[("A Model.OBJ", bytes)]).unwrap();
        assert_positions(&model, &[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        assert_eq!(first_primitive(&model).normals, [Vec3::Z; 3]);
    }
}

#[test]
fn a_concave_face_keeps_its_area_and_side() {
    let points = "v 0 0 0\nv 0 3 0\nv 0 3 3\nv 0 2 3\nv 0 2 1\nv 0 1 1\nv 0 1 3\nv 0 0 3\n";
    for (face, side) in [("f 1 2 3 4 5 6 7 8", 1.0), ("f 8 7 6 5 4 3 2 1", -1.0)] {
        let areas = areas(first_primitive(&load(&format!("{points}{face}")).unwrap()));
        assert!(areas.iter().all(|area| area.x * side > 0.0));
        assert_eq!(areas.iter().sum::<DVec3>(), DVec3::X * 7.0 * side);
    }
}

#[test]
fn made_normals_cross_seams_but_not_creases() {
    let vertices = |text: &str| first_primitive(&load(text).unwrap()).positions.len();
    assert_eq!(vertices(CUBE), 24);
    assert_eq!(vertices(&format!("s 1\n{CUBE}")), 8);

    let roof = "v 0 1 0\nv 0 1 4\nv 4 0 0\nv -4 0 0\nv 0 1 0\nv 0 1 4\nvt 0 0\nvt 1 1\n";
    let faces = "f 1/1 2/1 3/1\nf 6/2 5/2 4/2";
    let ridge = |smoothing| {
        first_primitive(&load(&format!("{roof}{smoothing}{faces}")).unwrap()).normals[0]
    };
    assert!(ridge("").abs_diff_eq(Vec3::Y, 1e-6));
    assert!(ridge("s off\n").x > 0.2);
}

#[test]
fn back_faces_are_drawn_except_on_solids_and_rooms() {
    let is_double_sided = |text: &str| load(text).unwrap().materials[0].double_sided;
    let open = CUBE.replace("f 5 6 7 8\n", "");
    assert!(!is_double_sided(CUBE));
    assert!(is_double_sided(&open));
    assert!(!is_double_sided(&open.replace("v 1 ", "v -1 ")));
    assert!(is_double_sided(&format!("{POINTS}f 1 2 3")));
}

#[test]
fn vertex_colours_may_be_fractions_or_bytes() {
    for color in ["1 0.2 0", "255 51 0"] {
        let model = load(&format!("v 0 0 0 {color}\nv 1 0 0\nv 0 1 0\nf 1 2 3")).unwrap();
        let expected = vec![Vec4::new(1.0, 0.2, 0.0, 1.0), Vec4::ONE, Vec4::ONE];
        assert_eq!(first_primitive(&model).colors, Some(expected));
        assert_eq!(model.materials[0].color, Vec4::ONE);
    }
}

#[test]
fn a_library_gives_colours() {
    let model = with_library(
        "Kd 1 0 0.5\nKs 0.25\nNs 60\nKe 0 3 0\nTr 0.75\nKa nonsense",
        &[],
    );
    let material = &model.materials[0];
    assert_eq!(
        (material.color, material.alpha),
        (Vec4::new(1.0, 0.0, 0.5, 0.25), Alpha::Blend)
    );
    assert_eq!(
        (material.specular, material.shininess),
        (Vec3::splat(0.25), 60.0)
    );
    assert_eq!(material.emission, Vec3::Y * 3.0);
    assert_eq!(model.warnings, [""; 0]);
    assert_eq!(
        with_library("d 1\nTr 1", &[]).materials[0].alpha,
        Alpha::Opaque
    );
}

#[test]
fn maps_take_options_and_paths_from_other_machines() {
    let library = "map_Kd -clamp on -s 2 2 -o 0.5 -bm 1 C:\\Art\\Maps\\Old Wood.PNG\nmap_d cut.png\nmap_Ke cut.png";
    let (wood, cut) = (png([1, 2, 3, 255]), png([0, 0, 0, 255]));
    let model = with_library(library, &[("maps/old wood.png", &wood), ("cut.png", &cut)]);
    let material = &model.materials[0];
    let texture = material.texture.unwrap();
    assert_eq!(
        (texture.wrap, material.alpha),
        ([Wrap::Clamp; 2], Alpha::Mask(0.5))
    );
    assert_eq!(model.images[texture.image][(0, 0)].0, [1, 2, 3, 0]);
    assert!(material.emission_texture.is_some() && material.emission == Vec3::ONE);
    assert_eq!(
        first_primitive(&model).uvs,
        Some(vec![Vec2::new(1.0, 0.5); 3])
    );
}

#[test]
fn a_material_is_never_invisible_without_a_word() {
    assert_eq!(with_library("Tr 1", &[]).materials[0].color.w, 1.0);
    assert_warned(&with_library("d 0", &[]), "invisible");
}

#[test]
fn what_is_missing_is_named() {
    let untextured = with_library("map_Kd lost.png", &[]);
    assert_warned(&untextured, "material \"red paint\"");
    assert_warned(&untextured, "lost.png is missing; keep it beside the .mtl");
    let latin = [b"mtllib caf\xe9.mtl\n", POINTS.as_bytes(), b"f 1 2 3"].concat();
    assert_warned(
        &load_files(&[("model.obj", &latin), ("café.mtl", b"")]).unwrap(),
        ".obj file is not UTF-8; save it as UTF-8",
    );
    assert_warned(&with_library("Kd 0,5 0 0", &[]), "decimal point");
    assert_warned(
        &load(&format!("mtllib lost.mtl\n{POINTS}f 1 2 3")).unwrap(),
        "lost.mtl",
    );
    assert_warned(
        &load(&format!("usemtl gold\n{POINTS}f 1 2 3")).unwrap(),
        "gold",
    );
    let with_line = load(&format!("{POINTS}l 1 2 3\nf 1 2 3")).unwrap();
    assert_warned(&with_line, "lines");
    assert_eq!(with_line.source_triangles(), 1);
}

#[test]
fn damage_is_refused_with_its_line() {
    for (line, cause) in [
        ("f 1 2 4", "vertex 4"),
        ("f 0 1 2", "vertex 0"),
        ("f 1 2 -9223372036854775808", "not among"),
        ("f 1 2 x", "\"x\""),
        ("f 1 2", "three corners"),
        ("v nan 0 0", "\"nan\""),
        ("v 1,5 0 0", "decimal point"),
        ("vn 1 0", "2 of the 3"),
    ] {
        assert_refused(
            load(&format!("{POINTS}{line}")),
            &[cause, "line 4", "model.obj"],
        );
    }
    assert_refused(load(POINTS), &["no triangles"]);
    assert_refused(
        load("v 1e300 0 0\nv 0 1e300 0\nv 0 0 1e300\nf 1 2 3"),
        &["from the origin"],
    );
}
