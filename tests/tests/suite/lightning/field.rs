//! The conductors and the potential.

use glam::{DVec3, dvec3};
use halation_core::lightning::Field;
use halation_core::math::{Affine, Direction, Vec3};
use halation_packer::model::{Material, Model};
use halation_packer::{bake, shapes};
use halation_tests::accuracy::lightning::{END, START, with_tower};
use halation_tests::reference::numbers::Real;
use proptest::array::uniform3;
use proptest::prelude::*;

use super::{Site, fixed};
use crate::inputs::{seeded, within};

#[test]
fn the_worked_potentials_hold() {
    let check = |field: Field<'_>, cells: [[i32; 3]; 3], expected: [f64; 3]| {
        for ([x, y, z], expected) in cells.into_iter().zip(expected) {
            let found = field.potential(Vec3::from_ints(x, y, z)).real();
            assert!((found - expected).abs() < 0.001, "{found}, not {expected}");
        }
    };
    let column = [27, 20, 8].map(|y| [16, y, 16]);
    check(
        Site::new(32).solve(START, END),
        column,
        [-0.31654, -0.01523, 0.02312],
    );
    check(
        with_tower().solve(START, END),
        column,
        [-0.28417, 0.12603, 0.58502],
    );
    check(
        Site::new(5).solve(dvec3(2.0, 4.0, 2.0), dvec3(2.0, 0.0, 2.0)),
        [[2, 1, 2], [2, 2, 2], [0, 0, 0]],
        [0.23354, 0.0, 0.01145],
    );
}

#[test]
fn a_mesh_fills_the_cells_of_its_surface() {
    let ball = Model::single(shapes::sphere(48, 24), Material::default());
    let baked = bake::model(&ball, &bake::Options::default()).unwrap();
    let center = Vec3::from_ints(15, 14, 16);
    let place = Affine::translation(center) * Affine::scale(Direction::from_ints(10, 10, 10));
    let mut site = Site::new(32);
    let mut field = site.field();
    field.add_mesh(
        &baked.meshes[0].view(),
        &(place * baked.instances[0].transform),
    );
    assert!(
        field
            .conductors()
            .all(|it| (it - center).length().dist(10_u8.into()) < 0.1)
    );
    // A surface meets 1.5 cells for each unit of its area, on average over its slopes.
    let expected = 1.5 * 4.0 * std::f64::consts::PI * 100.0;
    assert!((field.conductors().count() as f64 / expected - 1.0).abs() < 0.05);
    field.clear();
    assert_eq!(field.conductors().count(), 0);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_triangle_fills_just_the_cells_that_it_meets(corners in uniform3(within(14.0)), side in 4_u8..20) {
        let [a, b, c] = corners.map(|it| it + 8.0);
        let mut site = Site::new(side);
        site.field().add_triangle([a, b, c].map(fixed));
        let landings: Vec<DVec3> = site.field().conductors().map(Real::real).collect();
        let cells: Vec<DVec3> = landings.iter().map(|it| it.round()).collect();
        let steps = (0..=60).flat_map(|i| (0..=60 - i).map(move |j| [i, j].map(|it| f64::from(it) / 60.0)));
        for point in steps.map(|[u, v]| a + (b - a) * u + (c - a) * v) {
            let is_inside = point.round().clamp(DVec3::ZERO, DVec3::splat(f64::from(side - 1))) == point.round();
            let is_clear = (point - point.round()).abs().max_element() < 0.49;
            prop_assert!(!is_inside || !is_clear || cells.contains(&point.round()), "{point}");
        }
        let normal = (b - a).cross(c - a).normalize();
        for landing in landings {
            let inside_by = [(a, b), (b, c), (c, a)].map(|(p, q)| normal.cross(q - p).normalize().dot(landing - p));
            prop_assert!(normal.dot(landing - a).abs() < 0.04 && inside_by.iter().all(|&it| it > -0.04), "{landing}");
        }
    }
}
