//! Lightning: the potential, the bolts, their light, their pixels, and the act.

mod bolts;
mod drawing;
mod field;
mod light;
mod playing;

use glam::{DVec3, dvec3};
use halation_core::lightning::{Bolt, Field, Grid, Shape};
use halation_core::math::{Fx, Vec3};
use halation_packer::bake;

fn fixed(point: DVec3) -> Vec3 {
    bake::point(point).unwrap()
}

/// A field's memory, on a grid of unit cells whose lowest is centred on the origin.
#[derive(Clone)]
struct Site(Grid, Vec<u32>);

impl Site {
    fn new(side: u8) -> Self {
        let center = Vec3::splat(Fx::from_num(side - 1) / 2);
        Self(
            Grid::new(center, side.into(), side),
            vec![0; Field::words(side)],
        )
    }

    /// With the plane y = 0 in it.
    fn ground(side: u8) -> Self {
        let mut site = Self::new(side);
        let corners = [(-900.0, 900.0), (900.0, 900.0), (0.0, -900.0)];
        site.field()
            .add_triangle(corners.map(|(x, z)| fixed(dvec3(x, 0.0, z))));
        site
    }

    /// Adds the six sides of a box.
    fn with_box(mut self, least: DVec3, most: DVec3) -> Self {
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

    fn field(&mut self) -> Field<'_> {
        Field::new(self.0, &mut self.1).unwrap()
    }

    fn solve(&mut self, from: DVec3, to: DVec3) -> Field<'_> {
        let mut field = self.field();
        field.aim(fixed(from), fixed(to));
        settle(&mut field);
        field
    }
}

fn settle(field: &mut Field<'_>) {
    (0..field.grid().side() / 2 * 3 + 2).for_each(|_| field.sweep());
}

fn grown(field: &Field<'_>, shape: &Shape, seed: u32) -> Bolt<Vec<u32>> {
    let mut bolt = Bolt::new(vec![0; shape.words()]).unwrap();
    bolt.grow(field, shape, seed);
    bolt
}
