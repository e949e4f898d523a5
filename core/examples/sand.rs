//! Only the sand: wind heaps random heights into dunes and ripples, and a low sun lights them.

mod panel;

use halation_core::geometry::{Camera, Precision, Projection, Scratch, View};
use halation_core::image::{BufferError, Color, Ratio, Rows, Size};
use halation_core::lanes::Simd;
use halation_core::light::Lights;
use halation_core::math::{Affine, Angle, Direction, Fx, Random, Vec3};
use halation_core::raster::Canvas;
use halation_core::sand::draw::{Eye, Land, Look, Picture, Ripples, Room};
use halation_core::sand::{Bedform, Field, Region, Wind};

const SIZE: Size = Size::new(240, 240).unwrap();
const ROOM: Room = Room {
    ripple_side: 64,
    ..Room::ground(64)
};
const TOWARD: Angle = Angle::from_degrees(200);

/// The simulation, which needs none of the drawing: rough ground after a long wind.
fn blown(form: Bedform, level: i16, roughness: u16) -> [i16; 64 * 64] {
    let (mut dice, mut scratch) = (Random::new(1), [0; 64 * 64]);
    let mut heights = scratch.map(|_| level + dice.below(roughness) as i16);
    for _ in 0..300 {
        Wind::new(form, TOWARD).blow(&mut heights, 0..64, &mut scratch);
    }
    heights
}

fn main() -> Result<(), BufferError> {
    let dunes = blown(Bedform::DUNES, 0, 4000);
    let ripples = blown(Bedform::WIDE_RIPPLES, -64, 129);
    let field = |heights| Field::new(heights).ok_or(BufferError);
    let land = Land::dunes(field(&dunes)?, Vec3::ZERO, Fx::ONE, 512, Fx::lit("3"));
    let land = land.rippled(Ripples {
        field: field(&ripples)?,
        bits: 4,
        depth: Fx::lit("0.6"),
        toward: TOWARD,
    });
    let sun = Direction::from_ints(10, 3, -4).normalized();
    let look = Look::new(
        sun,
        Color::lit("1.2", "0.9", "0.46"),
        Color::lit("0.32", "0.26", "0.55"),
    );

    let camera = &Camera {
        view: Affine::look_at(
            Vec3::from_ints(0, 10, 0),
            Vec3::from_ints(0, 2, -30),
            Direction::Y,
        ),
        projection: Projection::Perspective {
            fov: Angle::from_degrees(45),
        },
        near: Fx::ONE,
        far: Fx::lit("1000"),
    };
    let (size, ratio) = (SIZE, Ratio::ONE);
    let view = &View::new(camera, &Lights::default(), size, ratio, Precision::Fast);
    let eye = Eye { camera, view };
    let (mut cache, mut frame) = ([0; ROOM.cache_words()], [0; ROOM.frame_words()]);
    let picture = Picture::new(
        &land,
        &look,
        &eye,
        Region::ALL,
        &ROOM,
        &mut cache,
        &mut frame,
    );
    let picture = picture.ok_or(BufferError)?;

    let mut panel = panel::Panel::new();
    let (mut pixels, mut depth, mut scratch) = ([0; 240 * 8], [0_u16; 240 * 8], Scratch::new());
    for top in (0..240).step_by(8) {
        let band = Rows::new(SIZE, top, &mut pixels)?;
        let mut canvas = Canvas::new(band, &mut depth, ratio, Simd::best())?;
        for (y, row) in canvas.color().iter_mut() {
            row.fill(0x60_70_a0 + 0x03_02_00 * u32::from(y.min(50))); // The sky.
        }
        canvas.clear_depth();
        picture.draw(view, &mut canvas, &mut scratch);
        let Ok(()) = canvas.color().send_to(&mut panel);
    }
    panel.save("sand.png");
    Ok(())
}
