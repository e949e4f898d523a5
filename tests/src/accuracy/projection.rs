//! Baked vertices on the screen, against their floating-point sources.

use std::ops::Range;

use crate::engine::{BakedScene, Call};
use crate::reference::camera::Optics;
use crate::reference::numbers::Real;
use crate::scene::{Item, Scene, Viewpoint, size};
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec2};
use halation_core::geometry::{Mesh, Precision, Projection};
use halation_core::image::Size;
use halation_core::light::Material;
use halation_core::math::Angle;
use halation_packer::model::Primitive;
use halation_packer::{bake, shapes};
use proptest::prelude::*;

use super::{Bound, Check, Effort};
use crate::inputs::{cases, lens, magnitude, rotation, within};

/// Each precision with its frame and its bound in pixels.
const PROMISES: [(Precision, Size, f64); 2] = [
    (Precision::Fine, size(1920, 1080), 0.125),
    (Precision::Fast, size(320, 240), 0.25),
];

/// A camera, and how a mesh before it is placed.
#[derive(Clone, Debug)]
struct Shot {
    viewpoint: Viewpoint,
    transform: DAffine3,
    /// The mesh has vertices all over the frame between these distances.
    distances: Range<f64>,
    /// It also has a square of this half-side round its own origin.
    spread: f64,
}

impl Shot {
    /// Texture coordinates number the vertices, since baking reorders them.
    fn shape(&self, optics: &Optics, frame: DVec2) -> Primitive {
        let mut shape = shapes::plane(1);
        shape.transform(DAffine3::from_scale(DVec3::splat(self.spread)));
        let Range { start, end } = self.distances;
        for index in 0..150 {
            // Irrational steps fill a cube evenly.
            let part =
                (DVec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * f64::from(index)).fract();
            let ray = optics.ray(part.truncate() * frame);
            let point = ray.origin + ray.direction * start * (end / start).powf(part.z);
            shape
                .positions
                .push(self.transform.inverse().transform_point3(point));
        }
        let count = shape.positions.len() as u32;
        shape.triangles.extend(
            (4..count)
                .step_by(3)
                .map(|first| [first, first + 1, first + 2]),
        );
        shape.normals.resize(count as usize, glam::Vec3::Y);
        shape.uvs = Some(
            (0..count)
                .map(|index| Vec2::new(index as f32, 0.0))
                .collect(),
        );
        shape
    }

    /// The distance in pixels from each vertex in the frame to where it should be.
    fn errors(&self, precision: Precision, size: Size) -> Vec<f64> {
        let optics = Optics::new(&self.viewpoint, size);
        let frame = DVec2::new(size.width().into(), size.height().into());
        let shape = self.shape(&optics, frame);
        let item = Item::Mesh(shape.clone(), Material::default(), self.transform);
        let scene = Scene::new(size, self.viewpoint, vec![item]);
        let baked = BakedScene::new(&scene).unwrap();
        let drawing = baked.drawing();
        let (view, Call::Mesh(mesh, _, transform)) = (drawing.view(precision), drawing.calls[0])
        else {
            unreachable!("the scene is one mesh");
        };
        let mut errors = Vec::new();
        for (projected, uv) in view.project_vertices(&mesh, &transform).zip(mesh.uvs) {
            let index = (uv[0] / Mesh::UV_ONE) as usize;
            if index >= 4 {
                let source = self.transform.transform_point3(shape.positions[index]);
                for projected in [projected, view.project(bake::point(source).unwrap())] {
                    let projected = projected.expect("a vertex in view is not clipped");
                    errors.push(
                        optics
                            .project(source)
                            .distance(projected.map(Real::real).into()),
                    );
                }
            }
        }
        assert!(errors.len() >= 300, "baking lost vertices");
        errors
    }
}

fn check(name: &str, shots: impl Strategy<Value = Shot>) -> [Check; 2] {
    let shots = cases(shots, 300);
    PROMISES.map(|(precision, size, bound)| {
        let name = format!(
            "{name}, {precision:?} at {}x{}",
            size.width(),
            size.height()
        );
        let errors = shots.iter().flat_map(|it| it.errors(precision, size));
        Check::new(name, "pixels", Bound::Worst(bound), errors)
    })
}

/// A camera that is aimed by points which fixed point holds exactly.
fn viewpoint(position: DVec3, turn: DQuat, projection: Projection) -> Viewpoint {
    let [position, target] = [position, position - turn * DVec3::Z * 10.0]
        .map(|point| bake::point(point).unwrap().real());
    Viewpoint {
        up: turn * DVec3::Y,
        projection,
        far: 30_000.0,
        ..Viewpoint::new(position, target)
    }
}

fn perspective(degrees: Range<i32>) -> impl Strategy<Value = Projection> {
    degrees.prop_map(|degrees| Projection::Perspective {
        fov: Angle::from_degrees(degrees),
    })
}

/// Things at about one distance, in a mesh that is turned and scaled.
fn model(
    distances: Range<f64>,
    lenses: impl Strategy<Value = Projection>,
) -> impl Strategy<Value = Shot> {
    let placing = (magnitude(0.25, 4.0), rotation(), within(5.0));
    (within(5.0), rotation(), lenses, placing).prop_map(
        move |(eye, turn, lens, (scale, spin, offset))| {
            let viewpoint = viewpoint(eye, turn, lens);
            let transform =
                DAffine3::from_scale_rotation_translation(DVec3::splat(scale), spin, offset);
            Shot {
                viewpoint,
                transform,
                distances: distances.clone(),
                spread: 1.0,
            }
        },
    )
}

/// A turned scene a kilometre wide, from two metres away and 500 from the origin.
fn landscape() -> impl Strategy<Value = Shot> {
    let shots = (rotation(), rotation(), rotation(), perspective(40..100));
    shots.prop_map(|(spin, bearing, turn, lens)| Shot {
        viewpoint: viewpoint(bearing * DVec3::X * 500.0, turn, lens),
        transform: DAffine3::from_quat(spin),
        distances: 2.0..500.0,
        spread: 500.0,
    })
}

pub(super) fn measure(_: Effort) -> Vec<Check> {
    [
        check("0.5 to 5 m", model(0.5..5.0, perspective(30..100))),
        check("100 m to 2 km", model(100.0..2000.0, perspective(5..100))),
        check("every lens", model(1.0..50.0, lens(4.0))),
        check("a kilometre wide", landscape()),
    ]
    .concat()
}
