//! Lightning: a bolt finds its way to some peaks, and lights them.

mod panel;

use halation_core::geometry::{
    Camera, Cluster, Mesh, Painter, Precision, Projection, Scratch, View,
};
use halation_core::image::{BufferError, Color, Ratio, Rows, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::light::{Lights, Material, Shading};
use halation_core::lightning::{Bolt, Field, Grid, Look, Shape, Sketch, Stroke, Timing};
use halation_core::math::{Affine, Angle, Direction, Fx, Random, Vec3};
use halation_core::raster::Canvas;

const SIZE: Size = Size::new(240, 240).unwrap();
const SHAPE: Shape = Shape {
    spread: Fx::ONE,
    resolution: 100,
    tie: Fx::lit("0.2"),
    ..Shape::PAPER
};
const R: i16 = i16::MAX;
const PEAK: Mesh = Mesh {
    exponent: 2,
    clusters: &[Cluster::whole(5, 4)],
    positions: &[[0, R, 0], [R, 0, 0], [0, 0, -R], [-R, 0, 0], [0, 0, R]],
    triangles: &[[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]],
    ..Mesh::EMPTY
};

fn main() -> Result<(), BufferError> {
    let mut dice = Random::new(3);
    let places: [Affine; 40] = core::array::from_fn(|index| {
        let [x, z] = [index % 8, index / 8].map(|it| Fx::from_num(3 * it) + dice.signed());
        let at = Vec3::new(x, dice.signed(), z) - Vec3::from_ints(10, 10, 6);
        Affine::translation(at) * Affine::rotation_y(Angle::from_degrees(dice.below(90).into()))
    });

    // The simulation: solve for the potential, grow a bolt through it, and wait for its flash.
    let mut memory = [0; Field::words(16)];
    let mut field = Field::new(Grid::new(Vec3::ZERO, Fx::lit("24"), 16), &mut memory)?;
    places.iter().for_each(|place| field.add_mesh(&PEAK, place));
    field.aim(Vec3::from_ints(-2, 11, 0), Vec3::from_ints(1, -7, 0));
    (0..24).for_each(|_| field.sweep());
    let mut bolt = Bolt::new([0; SHAPE.words()])?;
    bolt.grow(&field, &SHAPE, 1);
    (0..17).for_each(|_| bolt.tick(&Timing::PAPER));

    let color = Color::lit("1.2", "1.3", "2").scaled(bolt.intensity(&Timing::PAPER));
    let lines: heapless::Vec<_, 2> = bolt.lights(2, color, Fx::lit("5"), false).collect();
    let lights = Lights {
        sky: Color::lit("0.1", "0.1", "0.2"),
        sources: &lines,
        ..Lights::default()
    };
    let camera = Camera {
        view: Affine::look_at(Vec3::from_ints(0, 2, 26), Vec3::ZERO, Direction::Y),
        projection: Projection::Perspective {
            fov: Angle::from_degrees(45),
        },
        near: Fx::ONE,
        far: Fx::lit("50"),
    };
    let view = View::new(&camera, &lights, SIZE, Ratio::ONE, Precision::Fast);
    let mut strokes = [Stroke::default(); Look::DEFAULT.strokes(&SHAPE)];
    let mut sketch = Sketch::new(&mut strokes, Ratio::ONE);
    sketch.bolt(&bolt, &Timing::PAPER, &Look::DEFAULT, &view);

    let rock = Material {
        shading: Shading::Flat,
        ..Material::default()
    };
    let mut panel = panel::Panel::new();
    let (mut pixels, mut depth, mut scratch) = ([0; 240 * 16], [0_u16; 240 * 16], Scratch::new());
    for top in (0..240).step_by(16) {
        let band = Rows::<Xrgb8888>::new(SIZE, top, &mut pixels)?;
        let mut canvas = Canvas::new(band, &mut depth, Ratio::ONE, Simd::best())?;
        canvas.clear(Color::lit("0.03", "0.03", "0.1"));
        let mut painter = Painter::new(&view, &mut canvas, &mut scratch);
        places
            .iter()
            .for_each(|place| painter.mesh(&PEAK, &rock, place));
        sketch.draw(&mut canvas);
        let Ok(()) = canvas.color().send_to(&mut panel);
    }
    panel.save("lightning.png");
    Ok(())
}
