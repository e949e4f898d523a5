//! The least that draws lit and textured meshes, to measure the engine's code size.
#![no_std]
#![no_main]

use core::hint::black_box;

use halation_core::geometry::{Camera, Mesh, Painter, Precision, Projection, Scratch, View};
use halation_core::image::{Color, Ratio, Rgb565, Rows, Size};
use halation_core::lanes::Simd;
use halation_core::light::{Lights, Material};
use halation_core::math::{Affine, Angle, Fx};
use halation_core::raster::Canvas;

const SIZE: Size = Size::new(320, 240).unwrap();

#[halation_qemu::entry]
fn main() -> ! {
    // black_box keeps the compiler from dropping the code that these values do not need.
    let camera = black_box(Camera {
        view: Affine::IDENTITY,
        projection: Projection::Perspective { fov: Angle::ZERO },
        near: Fx::ONE,
        far: Fx::MAX,
    });
    let lights = black_box(Lights::default());
    let (mesh, material) = black_box((Mesh::EMPTY, Material::default()));
    let model = Affine::rotation_y(black_box(Angle::ZERO));

    let view = View::new(&camera, &lights, SIZE, Ratio::ONE, Precision::Fast);
    let (mut color, mut depth) = ([0; 320 * 8], [0_u16; 320 * 8]);
    if let Ok(rows) = Rows::<Rgb565>::new(SIZE, black_box(0), &mut color)
        && let Ok(mut canvas) = Canvas::new(rows, &mut depth, Ratio::ONE, Simd::SCALAR)
    {
        canvas.clear(Color::BLACK);
        Painter::new(&view, &mut canvas, &mut Scratch::new()).basic_mesh(&mesh, &material, &model);
    }
    black_box(&color);
    semihosting::process::exit(0)
}
