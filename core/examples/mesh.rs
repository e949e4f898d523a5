//! Your own mesh in your own loop: a knot that is made at run time, with no packer, and drawn in
//! bands of 16 rows.

mod panel;

use core::array::from_fn;

use halation_core::geometry::{
    Camera, Cluster, Mesh, Painter, Precision, Projection, Scratch, View,
};
use halation_core::image::{BufferError, Color, Ratio, Rgb565, Rows, Size};
use halation_core::lanes::Simd;
use halation_core::light::{Light, Lights, Material, Shading};
use halation_core::math::{Affine, Angle, Direction, Factor, Fx, Vec3};
use halation_core::raster::Canvas;

const SIZE: Size = Size::new(240, 240).unwrap();
/// The tube is a ring of 15 vertices for each of 120 steps, and the first ring again.
const SIDES: usize = 15;
const VERTICES: usize = 121 * SIDES;

const LIGHTS: Lights = Lights {
    sky: Color::lit("0.25", "0.25", "0.4"),
    ground: Color::lit("0.15", "0.05", "0.1"),
    harmonics: None,
    sources: &[
        Light::Directional {
            toward: Direction::from_ints(-2, 3, 3),
            color: Color::lit("0.9", "0.8", "0.7"),
        },
        Light::Directional {
            toward: Direction::from_ints(3, -1, -1),
            color: Color::lit("0.3", "0.6", "1"),
        },
    ],
};

/// A point on the knot's middle line.
fn spine(along: Angle) -> Vec3 {
    let around = Affine::rotation_z(along * 2) * Affine::translation(Vec3::lit("0.56", "0", "0"));
    around * Affine::rotation_y(along * 3) * Vec3::lit("0.26", "0", "0")
}

/// A vertex's position and normal, in the units of a [`Mesh`].
fn vertex(index: usize) -> [[i16; 3]; 2] {
    let step = Angle::from_degrees(3);
    let along = step * (index / SIDES % 120) as i32;
    let (sin, cos) = Angle::from_degrees((index % SIDES * 360 / SIDES) as i32).sin_cos();
    let across = Affine::look_at(spine(along - step), spine(along + step), Direction::Z).rows;
    let normal = across[0] * cos + across[1] * sin;
    let position = spine(along) + normal.times(Fx::lit("0.16"));
    [
        position.to_array().map(|it| (it * 32767).to_num()),
        normal
            .to_array()
            .map(|it: Factor| (it.to_num::<Fx>() * 16384).to_num()),
    ]
}

fn main() -> Result<(), BufferError> {
    // A cluster has at most 64 vertices, so each takes four rings. They share their triangles.
    let knot = Mesh {
        positions: &from_fn::<_, VERTICES, _>(|index| vertex(index)[0]),
        normals: &from_fn::<_, VERTICES, _>(|index| vertex(index)[1]),
        clusters: &from_fn::<_, 40, _>(|index| Cluster {
            first_vertex: (index * 3 * SIDES) as u32,
            ..Cluster::whole(4 * SIDES as u8, 6 * SIDES as u8)
        }),
        triangles: &from_fn::<_, { 6 * SIDES }, _>(|index| {
            let a = index / 2;
            let b = a - a % SIDES + (a + 1) % SIDES;
            [[a, a + SIDES, b], [b, a + SIDES, b + SIDES]][index % 2].map(|it| it as u8)
        }),
        ..Mesh::EMPTY
    };
    let copper = Material {
        specular: Color::WHITE,
        shininess: 40,
        shading: Shading::Phong,
        ..Material::matt(Color::lit("1", "0.45", "0.2"))
    };
    let camera = Camera {
        view: Affine::look_at(Vec3::from_ints(0, 0, 4), Vec3::ZERO, Direction::Y),
        projection: Projection::Perspective {
            fov: Angle::from_degrees(30),
        },
        near: Fx::ONE,
        far: Fx::lit("10"),
    };
    let view = View::new(&camera, &LIGHTS, SIZE, Ratio::ONE, Precision::Fast);

    let mut panel = panel::Panel::new();
    let (mut pixels, mut depth, mut scratch) = ([0; 240 * 16], [0_u16; 240 * 16], Scratch::new());
    for frame in 0..10 {
        let place = Affine::rotation_y(Angle::from_degrees(2 * frame));
        for top in (0..240).step_by(16) {
            let band = Rows::<Rgb565>::new(SIZE, top, &mut pixels)?;
            let mut canvas = Canvas::new(band, &mut depth, Ratio::ONE, Simd::best())?;
            canvas.clear(Color::lit("0.03", "0.05", "0.12"));
            Painter::new(&view, &mut canvas, &mut scratch).mesh(&knot, &copper, &place);
            let Ok(()) = canvas.color().send_to(&mut panel);
        }
    }
    panel.save("mesh.png");
    Ok(())
}
