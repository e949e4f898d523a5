use std::collections::HashMap;

use super::*;

fn corners(shape: &Primitive) -> impl Iterator<Item = [DVec3; 3]> {
    shape
        .triangles
        .iter()
        .map(|triangle| triangle.map(|index| shape.positions[index as usize]))
}

fn points<const N: usize>(points: [[f64; 2]; N]) -> [DVec2; N] {
    points.map(DVec2::from)
}

fn solids() -> [(Primitive, f64); 11] {
    let cup = points([
        [0.0, 0.0],
        [2.0, 0.0],
        [2.0, 3.0],
        [1.0, 3.0],
        [1.0, 1.0],
        [0.0, 1.0],
    ]);
    let tyre = points([[1.0, 0.0], [1.0, 1.0], [2.0, 1.0], [2.0, 0.0], [1.0, 0.0]]);
    let square = points([[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]]);
    let elbow = [DVec3::ZERO, DVec3::X * 3.0, DVec3::new(3.0, 2.0, 0.0)];
    let mut fine = cube();
    edit::subdivide(&mut fine, 0.3, 10_000).unwrap();
    let creased = |shape| edit::crease(&shape, 10.0);
    [
        (creased(lofts::lathe(&cup, 128)), 10.0 * PI),
        (creased(lofts::lathe(&tyre, 128)), 3.0 * PI),
        (
            creased(lofts::sweep(
                &cup,
                &[DVec3::ZERO, DVec3::Z * 2.0],
                &[1.0; 2],
            )),
            8.0,
        ),
        (creased(lofts::sweep(&square, &elbow, &[1.0; 3])), 5.0),
        (
            creased(lofts::sweep(
                &square,
                &[DVec3::ZERO, DVec3::Y * 3.0],
                &[1.0, 0.0],
            )),
            1.0,
        ),
        (edit::map_box(&fine, DVec2::ONE), 8.0),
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

#[test]
fn a_roof_and_a_rock_face_outward() {
    for shape in [
        lofts::roof(DVec3::new(4.0, 1.0, 3.0), 0.5, 8),
        land::rock(DVec3::ONE, 12, 5),
    ] {
        let volume: f64 = corners(&shape).map(|[a, b, c]| a.dot(b.cross(c))).sum();
        assert!(volume > 1.0, "{volume}");
    }
}

#[test]
fn a_curve_passes_through_its_points() {
    let through = [DVec3::ZERO, DVec3::X, DVec3::ONE, DVec3::NEG_Z];
    let curve = lofts::curve(&through, 4);
    assert!(curve.iter().step_by(4).eq(&through));
}

#[test]
fn a_terrain_is_level_in_its_clearing_and_hilly_beyond() {
    let terrain = land::Terrain {
        size: DVec3::new(100.0, 8.0, 60.0),
        hills: 15.0,
        clearing: Some(DVec2::new(30.0, 10.0)),
        segments: 40,
        seed: 1,
    };
    let points = terrain.mesh().positions;
    let (inside, outside): (Vec<DVec3>, _) = points
        .iter()
        .partition(|it| (it.x / 15.0).hypot(it.z / 5.0) <= 1.0);
    assert!(inside.len() > 100 && inside.iter().all(|it| it.y == 0.0));
    let highest = outside.iter().fold(0.0, |most, it| it.y.max(most));
    assert!((5.0..=8.0).contains(&highest), "{highest}");
}

#[test]
fn opaque_patterns_have_no_seam_and_fit_a_palette() {
    use patterns::Pattern::*;
    for pattern in [
        Noise, Stone, Paving, Bricks, Moss, Wood, Planks, Bark, Tiles, Paper,
    ] {
        let brush = patterns::Brush {
            colors: pattern.colors(),
            side: 128,
            seed: 3,
            is_paletted: true,
        };
        let image = pattern.draw(&brush);
        let colors: std::collections::HashSet<_> = image.pixels().collect();
        assert!((16..=256).contains(&colors.len()), "{pattern:?}");
        for image in [image::imageops::rotate90(&image), image] {
            let step = |x: u32| -> u32 {
                let difference = |y| image[(x, y)][1].abs_diff(image[((x + 1) % 128, y)][1]);
                (0..128).map(|y| u32::from(difference(y))).sum()
            };
            let within = (0..127).map(step).max().unwrap();
            assert!(step(127) <= within * 5 / 4, "{pattern:?}");
        }
    }
}
