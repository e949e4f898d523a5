//! The potential that bolts follow, and the light that they give.

use glam::{DAffine3, DVec3, dvec3};
use halation_core::geometry::Precision;
use halation_core::image::Color;
use halation_core::lanes::Simd;
use halation_core::light::{Light, Material, Shading};
use halation_core::lightning::{Field, Grid};
use halation_core::math::{Fx, Vec3};
use halation_packer::{bake, shapes};
use proptest::array::uniform2;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Bound, Check, Effort, Image};
use crate::engine::{BakedScene, Buffers, Method};
use crate::inputs::{cases, magnitude, within};
use crate::reference::caster::cast;
use crate::reference::lightning::potential;
use crate::reference::numbers::Real;
use crate::scene::{Item, Scene, Viewpoint, size};

/// Where the usual bolt starts.
pub const START: DVec3 = dvec3(16.0, 28.0, 16.0);
/// And where it is aimed.
pub const END: DVec3 = dvec3(12.0, 3.0, 16.0);
/// The corners of the box in [`with_tower`].
pub const TOWER: [DVec3; 2] = [dvec3(22.0, 0.0, 14.0), dvec3(24.0, 11.0, 16.0)];

/// The nearest point in fixed point.
pub fn fixed(point: DVec3) -> Vec3 {
    bake::point(point).unwrap()
}

/// A field's memory, on a grid of unit cells whose lowest is centred on the origin.
#[derive(Clone)]
pub struct Site(Grid, Vec<u32>);

impl Site {
    /// With nothing in it.
    pub fn new(side: u8) -> Self {
        let center = Vec3::splat(Fx::from_num(side - 1) / 2);
        Self(
            Grid::new(center, side.into(), side),
            vec![0; Field::words(side)],
        )
    }

    /// With the plane y = 0 in it.
    pub fn ground(side: u8) -> Self {
        let mut site = Self::new(side);
        let corners = [(-900.0, 900.0), (900.0, 900.0), (0.0, -900.0)];
        site.field()
            .add_triangle(corners.map(|(x, z)| fixed(dvec3(x, 0.0, z))));
        site
    }

    /// Adds the six sides of a box.
    pub fn with_box(mut self, least: DVec3, most: DVec3) -> Self {
        let corner =
            |bits: u32| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), most, least);
        for (fixed_bit, a, b) in [(1, 2, 4), (2, 4, 1), (4, 1, 2)] {
            for base in [0, fixed_bit] {
                for middle in [a, b] {
                    let corners = [base, base | middle, base | a | b];
                    self.field()
                        .add_triangle(corners.map(|it| fixed(corner(it))));
                }
            }
        }
        self
    }

    /// The field in it.
    pub fn field(&mut self) -> Field<'_> {
        Field::new(self.0, &mut self.1).unwrap()
    }

    /// The settled field between two points.
    pub fn solve(&mut self, from: DVec3, to: DVec3) -> Field<'_> {
        let mut field = self.field();
        field.aim(fixed(from), fixed(to));
        settle(&mut field);
        field
    }
}

/// Sweeps as often as a bolt does.
pub fn settle(field: &mut Field<'_>) {
    (0..field.grid().side() / 2 * 3 + 2).for_each(|_| field.sweep());
}

/// The ground, and a tower on it.
pub fn with_tower() -> Site {
    Site::ground(32).with_box(TOWER[0], TOWER[1])
}

/// `conducts` says which cells of the site do. The pictures are the slice through the start, with
/// black for -1 and white for 1.
fn solved(
    name: String,
    mut site: Site,
    [start, end]: [DVec3; 2],
    conducts: fn(DVec3) -> bool,
) -> Check {
    let field = site.solve(start, end);
    let side = usize::from(field.grid().side());
    let place = |cell: [usize; 3]| DVec3::from(cell.map(|it| it as f64));
    let expected = potential(side, |cell| match place(cell) {
        cell if cell == start => Some(-1.0),
        cell => (cell == end || conducts(cell)).then_some(1.0),
    });
    let cells =
        (0..expected.len()).map(|it| place([it % side, it / side % side, it / side / side]));
    let found: Vec<_> = cells.map(|it| field.potential(fixed(it)).real()).collect();
    let slice = |values: &[f64]| {
        let rows = values[start.z as usize * side * side..]
            .chunks(side)
            .take(side)
            .rev();
        Image::grey(
            size(side as u16, side as u16),
            rows.flatten().map(|it| (it + 1.0) / 2.0),
        )
    };
    let errors = found.iter().zip(&expected).map(|(a, b)| 256.0 * (a - b));
    Check::new(name, "256ths", Bound::Worst(1.0), errors).showing(slice(&found), slice(&expected))
}

fn field() -> Check {
    let by_tower = |it: DVec3| it.y == 0.0 || it.clamp(TOWER[0], TOWER[1]) == it;
    let large = [
        solved("in the open".into(), Site::new(32), [START, END], |_| false),
        solved("by a tower".into(), with_tower(), [START, END], by_tower),
    ];
    let small = [4, 7, 16, 21].map(|side| {
        let ends = [dvec3(1.0, f64::from(side - 1), 2.0), dvec3(3.0, 1.0, 0.0)];
        solved(
            format!("{side} cells a side"),
            Site::ground(side),
            ends,
            |it| it.y == 0.0,
        )
    });
    Check::worst_of("the potential", large.into_iter().chain(small))
}

/// From the line between two points to a unit ball.
fn gap([from, to]: [DVec3; 2]) -> f64 {
    let along = (-from.dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    from.lerp(to, along).length() - 1.0
}

/// A ball fills the frame, so the line sinks below the horizon of much of it.
fn line_light() -> Check {
    let ends = uniform2(within(4.0).prop_map(|it| it + DVec3::Z * 1.5))
        .prop_filter("apart", |it| gap(*it) > 0.5);
    let shots = (
        ends,
        any::<bool>(),
        select(&[Shading::Gouraud, Shading::Phong]),
        magnitude(0.05, 120.0),
    );
    let checks = cases(shots, 80)
        .into_iter()
        .flat_map(|(ends, dipole, shading, scale)| {
            let line = Light::Line {
                ends: ends.map(|end| fixed(end * scale)),
                color: Color::lit("0.9", "0.9", "0.9"),
                reach: Fx::from_num(gap(ends) * scale),
                dipole,
            };
            let material = Material {
                shading,
                ..Material::default()
            };
            let ball = Item::Mesh(
                shapes::sphere(48, 24),
                material,
                DAffine3::from_scale(DVec3::splat(scale)),
            );
            let viewpoint = Viewpoint {
                near: scale / 4.0,
                ..Viewpoint::new(dvec3(0.2, 0.3, 1.85) * scale, DVec3::ZERO)
            };
            let scene = Scene {
                sources: vec![line],
                ..Scene::new(size(20, 20), viewpoint, vec![ball])
            };
            let (baked, expected) = (
                BakedScene::new(&scene).expect("a ball fits"),
                Image::from(&cast(&scene)),
            );
            let method = Method::new(Precision::Fine, Buffers::Xrgb8888Depth32);
            let [best, scalar] = [Simd::best(), Simd::SCALAR]
                .map(|simd| Image::from(&baked.drawing().draw(Method { simd, ..method }).picture));
            [
                Check::pictures(
                    "SIMD against scalar",
                    Bound::Worst(0.0),
                    best.clone(),
                    scalar,
                ),
                Check::pictures(
                    format!("{shading:?}, {scale:.2} units wide"),
                    Bound::Worst(3.0),
                    best,
                    expected,
                ),
            ]
        });
    Check::worst_of("the line light", checks)
}

pub(super) fn measure(_: Effort) -> Vec<Check> {
    vec![field(), line_light()]
}
