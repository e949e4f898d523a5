//! Checks of sand.

mod drawing;
mod loads;
mod scenes;
mod splash;
mod traces;
mod wind;

use glam::{DAffine3, DVec3};
use halation_core::math::Affine;
use halation_core::sand::{Sandbox, Shape};
use halation_packer::bake::{self, BakedModel};
use halation_packer::model::{Material, Model, Primitive};
use halation_packer::shapes;
use halation_tests::accuracy::sand::{DEPTH, LEVEL, Pit, at};

/// A shape's meshes, in cells.
struct Solid {
    baked: BakedModel,
    radius: u16,
}

impl Solid {
    fn new(mut primitive: Primitive, scale: [f64; 3]) -> Self {
        primitive.transform(DAffine3::from_scale(scale.into()));
        let radius = primitive
            .positions
            .iter()
            .map(|it| it.length())
            .fold(0.0, f64::max);
        let model = Model::single(primitive, Material::default());
        Self {
            baked: bake::model(&model, &bake::Options::default()).unwrap(),
            radius: radius.ceil() as u16,
        }
    }

    fn block(half_sides: [f64; 3]) -> Self {
        Self::new(shapes::cube(), half_sides)
    }

    /// 18 cells high and 16 to 20 across, with walls a quarter of a cell thick.
    fn bucket() -> Self {
        const AROUND: u32 = 16;
        let profile = [
            [0.0, -9.0],
            [8.0, -9.0],
            [10.0, 9.0],
            [9.75, 9.0],
            [7.75, -8.75],
            [0.0, -8.75],
        ];
        let mut bucket = Primitive::default();
        for (ring, [radius, y]) in (0..).zip(profile) {
            for step in 0..AROUND {
                let (sin, cos) =
                    (f64::from(step) / f64::from(AROUND) * std::f64::consts::TAU).sin_cos();
                bucket
                    .positions
                    .push(DVec3::new(radius * sin, y, radius * cos));
                bucket.normals.push(glam::Vec3::Y);
                let [a, b] = [step, (step + 1) % AROUND].map(|it| ring * AROUND + it);
                if ring > 0 {
                    bucket
                        .triangles
                        .extend([[a - AROUND, b - AROUND, b], [a - AROUND, b, a]]);
                }
            }
        }
        Self::new(bucket, [1.0; 3])
    }

    fn with<T>(&self, work: impl FnOnce(&Shape<'_>) -> T) -> T {
        let parts = |index: usize| {
            let instance = self.baked.instances.get(index)?;
            Some((self.baked.meshes[instance.mesh].view(), instance.transform))
        };
        work(&Shape {
            parts: &parts,
            radius: self.radius,
        })
    }

    fn press_with(&self, sandbox: &mut Sandbox<'_>, coarseness: u8) {
        self.with(|shape| sandbox.set_underside(shape, &Affine::IDENTITY, coarseness));
    }
}

/// Steps until nothing moves, and says how many steps that took.
fn settle(sandbox: &mut Sandbox<'_>) -> usize {
    (0..5000)
        .find(|_| {
            sandbox.step();
            sandbox.is_still()
        })
        .expect("the sand never came to rest")
}

fn heights(sandbox: &Sandbox<'_>) -> Vec<i32> {
    let (ground, side) = (sandbox.ground(), i32::from(sandbox.ground().side()));
    (0..side * side)
        .map(|it| ground.at([it % side, it / side]))
        .collect()
}

#[track_caller]
fn assert_close(what: &str, found: f64, expected: f64, within: f64) {
    println!("{what}: {found:.4} against {expected:.4}");
    assert!(
        (found - expected).abs() <= within,
        "{what}: {found} is not within {within} of {expected}"
    );
}
