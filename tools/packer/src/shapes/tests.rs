use std::collections::HashMap;

use super::*;

fn corners(shape: &Primitive) -> impl Iterator<Item = [DVec3; 3]> {
    shape
        .triangles
        .iter()
        .map(|triangle| triangle.map(|index| shape.positions[index as usize]))
}

fn solids() -> [(Primitive, f64); 5] {
    [
        (cube(), 8.0),
        (sphere(128, 64), 4.0 / 3.0 * PI),
        (cylinder(128), TAU),
        (cone(128), TAU / 3.0),
        (torus(0.4, 128, 64), 2.0 * PI * PI * 0.16),
    ]
}

#[test]
fn solids_have_their_volume() {
    for (solid, expected) in solids() {
        let volume: f64 = corners(&solid)
            .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
            .sum();
        assert!(
            (volume / expected - 1.0).abs() < 0.005,
            "{volume} for {expected}"
        );
    }
}

#[test]
fn solids_are_closed_exactly() {
    for (solid, _) in solids() {
        let mut walked = HashMap::new();
        for points in corners(&solid) {
            let [a, b, c] = points.map(|point| (point + 0.0).to_array().map(f64::to_bits));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *walked.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
            }
        }
        assert!(walked.values().all(|&balance| balance == 0));
    }
}

#[test]
fn normals_agree_with_faces() {
    let solids = solids().map(|(solid, _)| solid);
    for shape in solids.into_iter().chain([plane(3), disc(16, 2)]) {
        assert_eq!(
            shape.uvs.as_ref().map(Vec::len),
            Some(shape.positions.len())
        );
        for (triangle, [a, b, c]) in shape.triangles.iter().zip(corners(&shape)) {
            let facing = (b - a).cross(c - a).normalize().as_vec3();
            assert!(
                triangle
                    .iter()
                    .all(|&index| shape.normals[index as usize].dot(facing) > 0.99)
            );
        }
    }
}

#[test]
fn the_torus_follows_its_formula() {
    let torus = torus(0.4, 48, 24);
    assert_eq!(torus.triangles.len(), 2304);
    for (position, uv) in torus.positions.iter().zip(torus.uvs.iter().flatten()) {
        let (u, v) = (f64::from(uv.x) * TAU / 4.0, f64::from(uv.y) * TAU / 2.0);
        let ring = 1.0 + 0.4 * v.cos();
        assert!(position.abs_diff_eq(
            DVec3::new(ring * u.cos(), ring * u.sin(), 0.4 * v.sin()),
            1e-6
        ));
    }
}

#[test]
fn a_texture_is_upright_on_the_front_of_the_cube() {
    let cube = cube();
    let front = (0..cube.positions.len()).filter(|&index| cube.normals[index].z > 0.5);
    let uvs = cube.uvs.as_ref().unwrap();
    let top_left: Vec<_> = front.filter(|&index| uvs[index] == Vec2::ZERO).collect();
    assert_eq!(cube.positions[top_left[0]], DVec3::new(-1.0, 1.0, 1.0));
}
