//! No cracks, no double hits, no holes from clipping, and no pixels lost to culling.

use glam::{DAffine3, DVec2, DVec3, dvec2};
use halation_core::geometry::{Bounds, Cluster, Cone, Mesh, Precision, Projection};
use halation_core::image::{Color, Size};
use halation_core::lanes::Simd;
use halation_core::light::{Blend, Material, Shading};
use halation_core::math::{Angle, Fx};
use halation_packer::model::Primitive;
use halation_packer::shapes;
use halation_tests::engine::{BakedScene, Buffers, Call, Drawing, Frame, Method};
use halation_tests::gallery::{inside_out, placed};
use halation_tests::reference::camera::Optics;
use halation_tests::scene::{Item, Scene, Viewpoint, size};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::inputs::{frame_size, lens, magnitude, precision, rotation, seeded, within};
use crate::invariance::assert_invariant;

/// Adds [`ONCE`] to a pixel each time that it is hit.
const COUNTER: Material = Material {
    shading: Shading::Unlit,
    blend: Blend::Add,
    ..Material::matt(Color::grey(Fx::lit("0.125")))
};
const ONCE: u8 = 32;
/// Quads along each side of a jittered sheet: enough for several clusters.
const QUADS: u32 = 14;
const VERTICES: usize = (QUADS as usize + 1).pow(2);

fn draw(scene: &Scene<'_>, precision: Precision) -> Frame {
    let method = Method {
        simd: Simd::best(),
        ..Method::new(precision, Buffers::Xrgb8888Depth32)
    };
    BakedScene::new(scene).unwrap().drawing().draw(method)
}

/// A grid whose vertices are at these places in the frame and these distances.
fn sheet(optics: &Optics, place: impl Fn(usize, DVec2) -> (DVec2, f64)) -> Primitive {
    let mut shape = shapes::plane(QUADS);
    for (index, position) in shape.positions.iter_mut().enumerate() {
        let (pixel, distance) = place(
            index,
            (dvec2(position.x, position.z) * f64::from(QUADS / 2)).round(),
        );
        let ray = optics.ray(pixel);
        *position = ray.origin + ray.direction * distance;
    }
    shape
}

/// Checks each pixel's hits against what `expected` says of its centre, where it says anything.
fn assert_hits(frame: &Frame, expected: impl Fn(DVec2) -> Option<u8>) {
    let width = usize::from(frame.picture.size.width());
    for (index, [red, ..]) in frame.picture.colors.iter().enumerate() {
        let centre = dvec2((index % width) as f64, (index / width) as f64) + 0.5;
        let hits = red.div_ceil(ONCE);
        assert!(
            hits == expected(centre).unwrap_or(hits.min(1)),
            "{centre} is hit {hits} times"
        );
    }
    assert_eq!(frame.statistics.shortfalls, 0);
}

fn middle(size: Size) -> DVec2 {
    dvec2(size.width().into(), size.height().into()) / 2.0
}

fn viewpoint(height: f64) -> impl Strategy<Value = Viewpoint> {
    (within(3.0), rotation(), lens(height)).prop_map(|(position, turn, projection)| Viewpoint {
        up: turn * DVec3::Y,
        projection,
        ..Viewpoint::new(position, position - turn * DVec3::Z)
    })
}

/// Convex, so that a ray from within leaves through one face.
fn closed_shape() -> impl Strategy<Value = usize> {
    0..CLOSED.len()
}

const CLOSED: [fn() -> Primitive; 4] = [
    shapes::cube,
    || shapes::sphere(7, 5),
    || shapes::sphere(24, 12),
    || shapes::cylinder(40),
];

/// Draws a scene of one mesh with nothing to cull by.
fn draw_unculled(scene: &Scene<'_>, method: Method) -> Frame {
    let baked = BakedScene::new(scene).unwrap();
    let drawing = baked.drawing();
    let Call::Mesh(mesh, material, transform) = drawing.calls[0] else {
        unreachable!("the scene is one mesh");
    };
    let open = |&cluster| Cluster {
        bounds: Bounds::EVERYTHING,
        cone: Cone::OPEN,
        ..cluster
    };
    let clusters: Vec<_> = mesh.clusters.iter().map(open).collect();
    let mesh = Mesh {
        bounds: Bounds::EVERYTHING,
        clusters: &clusters,
        ..mesh
    };
    Drawing {
        calls: vec![Call::Mesh(mesh, material, transform)],
        ..drawing
    }
    .draw(method)
}

/// The triangles that face the camera.
fn fronts(mut shape: Primitive, transform: DAffine3, optics: &Optics) -> Primitive {
    shape.triangles.retain(|triangle| {
        let [a, b, c] =
            triangle.map(|index| transform.transform_point3(shape.positions[index as usize]));
        (b - a).cross(c - a).dot(optics.sight(a)) * transform.matrix3.determinant() < 0.0
    });
    shape
}

proptest! {
    #![proptest_config(seeded(400))]

    /// Where a cell is under a pixel wide, rounding to sixteenths would fold a rougher sheet.
    #[test]
    fn a_jittered_sheet_hits_each_pixel_once(
        size in frame_size(200, 150),
        viewpoint in viewpoint(0.25),
        precision in precision(),
        cell in magnitude(0.4, 3000.0),
        roll in 0.0..6.3,
        shift in within(0.5),
        jitter in vec(within(1.0), VERTICES),
    ) {
        let (optics, roll) = (Optics::new(&viewpoint, size), DVec2::from_angle(roll));
        let cell = cell.min(middle(size).y * 40.0);
        let centre = middle(size) * (1.0 + shift.truncate());
        let roughness = (0.22 - 0.08 / cell).max(0.0);
        let shape = sheet(&optics, |index, grid| {
            let wobble = jitter[index];
            (centre + roll.rotate(grid + wobble.truncate() * roughness) * cell, 3.0 + 2.0 * wobble.z)
        });
        let scene = Scene::new(size, viewpoint, vec![Item::Mesh(shape, COUNTER, DAffine3::IDENTITY)]);
        assert_hits(&draw(&scene, precision), |pixel| {
            let in_grid = (roll * dvec2(1.0, -1.0)).rotate(pixel - centre) / cell;
            let beyond = in_grid.abs().max_element() - f64::from(QUADS / 2);
            (beyond.abs() > roughness + 0.25 / cell).then_some((beyond < 0.0).into())
        });
    }

    /// Every vertex and many edges fall exactly on pixel centres.
    #[test]
    fn ties_go_to_the_top_and_the_left(cell in 4..90_i32, jitter in vec([-1..=1_i32, -1..=1], VERTICES), precision in precision()) {
        let size = size(256, 256);
        let viewpoint = Viewpoint {
            projection: Projection::Perspective { fov: Angle::from_degrees(90) },
            ..Viewpoint::new(DVec3::ZERO, -DVec3::Z)
        };
        let (corner, side) = (dvec2(3.5, 5.5), f64::from(QUADS / 2));
        let shape = sheet(&Optics::new(&viewpoint, size), |index, grid| {
            let is_inner = grid.abs().max_element() < side;
            let wobble = DVec2::from(jitter[index].map(|by| f64::from(by * (cell / 5) * i32::from(is_inner))));
            (corner + (grid + side) * f64::from(cell) + wobble, 4.0)
        });
        let scene = Scene::new(size, viewpoint, vec![Item::Mesh(shape, COUNTER, DAffine3::IDENTITY)]);
        let end = corner + 2.0 * side * f64::from(cell);
        assert_hits(&draw(&scene, precision), |pixel| Some((pixel.cmpge(corner) & pixel.cmplt(end)).all().into()));
    }

    #[test]
    fn from_inside_a_closed_mesh_every_pixel_is_hit_once(
        size in frame_size(200, 150),
        mut viewpoint in viewpoint(0.001),
        precision in precision(),
        shape in closed_shape(),
        scale in magnitude(1.0, 100.0),
        turn in within(4.0),
        eye in within(0.4),
        near in magnitude(0.0002, 0.01),
    ) {
        // A frame far wider than it is tall would reach through the walls.
        prop_assume!(size.width() < 8 * size.height());
        viewpoint.near = near;
        let transform = placed(scale, turn, viewpoint.position + eye * scale * 0.9);
        let room = Item::Mesh(inside_out(CLOSED[shape]()), COUNTER, transform);
        assert_hits(&draw(&Scene::new(size, viewpoint, vec![room]), precision), |_| Some(1));
    }

    #[test]
    fn culling_and_binning_change_no_pixel(
        size in frame_size(120, 90),
        mut viewpoint in viewpoint(2.0),
        precision in precision(),
        (stretch, scale) in (within(1.0), magnitude(0.02, 20.0)),
        (turn, offset) in (within(4.0), within(1.0)),
        (distance, near, depth) in (magnitude(0.1, 30.0), magnitude(0.01, 1.0), magnitude(1.0, 100.0)),
        band_rows in 1..20_u16,
    ) {
        (viewpoint.near, viewpoint.far) = (near * scale, (near + depth) * scale);
        let ahead = (viewpoint.target - viewpoint.position) * distance;
        let transform = placed(1.0, turn, viewpoint.position + (ahead + offset) * scale)
            * DAffine3::from_scale(stretch + stretch.signum() * 0.3);
        let mut ring = shapes::torus(0.4, 48, 24);
        ring.transform(DAffine3::from_scale(DVec3::splat(scale)));
        let method = Method::new(precision, Buffers::Xrgb8888Depth32);
        let scene = |shape: &Primitive, double_sided| {
            let material = Material { double_sided, ..COUNTER };
            Scene::new(size, viewpoint, vec![Item::Mesh(shape.clone(), material, transform)])
        };

        let both_sides = scene(&ring, true);
        let unculled = draw_unculled(&both_sides, method);
        assert_eq!(draw(&both_sides, precision).first_difference(&unculled), None);

        // Rounding its corners can turn a sliver that faces away toward the eye. Its cone may
        // rightly cull it, so the hits lie between those of the true fronts and those of all.
        let one_side = scene(&ring, false);
        let baked = BakedScene::new(&one_side).unwrap();
        let true_fronts = scene(&fronts(ring, transform, &Optics::new(&viewpoint, size)), false);
        let frames = [draw_unculled(&true_fronts, method), baked.drawing().draw(method), draw_unculled(&one_side, method)];
        let is_between = |index: usize| frames.iter().map(|frame| frame.picture.colors[index]).is_sorted();
        assert_eq!(unculled.picture.find(|index| !is_between(index)), None);

        assert_invariant("a ring", &baked.drawing(), method, &[Some(band_rows)]);
    }
}

#[test]
fn culling_skips_clusters_that_face_away_or_lie_outside() {
    let facing = |target| Viewpoint::new(DVec3::Z * 5.0, target);
    let ball = Item::Mesh(shapes::sphere(96, 48), COUNTER, DAffine3::IDENTITY);
    for (target, most_drawn) in [
        (DVec3::ZERO, 0.7),
        (DVec3::X * 2.6, 0.35),
        (DVec3::Z * 9.0, 0.0),
    ] {
        let scene = Scene::new(size(64, 64), facing(target), vec![ball.clone()]);
        let all = draw_unculled(
            &Scene {
                viewpoint: facing(DVec3::ZERO),
                ..scene.clone()
            },
            Method::new(Precision::Fine, Buffers::Xrgb8888Depth32),
        );
        let drawn = f64::from(draw(&scene, Precision::Fine).statistics.clusters)
            / f64::from(all.statistics.clusters);
        assert!(
            drawn <= most_drawn,
            "{drawn} of the clusters are drawn when looking at {target}"
        );
    }
}
