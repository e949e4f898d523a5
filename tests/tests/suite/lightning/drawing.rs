//! A bolt's pixels.

use glam::dvec3;
use halation_core::geometry::{Camera, Precision, Projection, View};
use halation_core::image::{Ratio, Rows, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::light::Lights;
use halation_core::lightning::{Bolt, Look, Shape, Sketch, Stroke, Timing};
use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
use halation_core::raster::Canvas;
use halation_tests::scene::size;

use super::{Site, grown};

const SIDE: usize = 120;
/// The default's core and sheath, for such a frame.
const THIN: Look = Look {
    width: Fx::lit("0.48"),
    glow: Fx::lit("1.9"),
    halo: Fx::ZERO,
    sparks: 0,
    ..Look::DEFAULT
};

fn aged(shape: &Shape, seed: u32, ticks: u32) -> Bolt<Vec<u32>> {
    let mut site = Site::new(8);
    let mut bolt = grown(
        &site.solve(dvec3(2.0, 16.0, 0.0), dvec3(-2.0, -16.0, 0.0)),
        shape,
        seed,
    );
    (0..ticks).for_each(|_| bolt.tick(&Timing::PAPER));
    bolt
}

/// The bolt runs from about row 7 to row 113. `wall` is how far away everything else is.
fn draw(bolt: &Bolt<Vec<u32>>, look: &Look, band: usize, simd: Simd, wall: i32) -> Vec<u32> {
    let camera = Camera {
        view: Affine::look_at(Vec3::Z * Fx::lit("100"), Vec3::ZERO, Direction::Y),
        projection: Projection::Perspective {
            fov: Angle::from_degrees(21),
        },
        near: Fx::ONE,
        far: Fx::ONE * 500,
    };
    let (size, ratio) = (size(SIDE as u16, SIDE as u16), Ratio::default());
    let view = View::new(&camera, &Lights::default(), size, ratio, Precision::Fast);
    let mut strokes = vec![Stroke::default(); look.strokes(&Shape::PAPER)];
    let mut sketch = Sketch::new(&mut strokes, ratio);
    sketch.bolt(bolt, &Timing::PAPER, look, &view);
    let mut pixels = vec![0; SIDE * SIDE];
    let mut depth = vec![view.depth_scale().nearness(Fx::ONE * wall) as u32; band * SIDE];
    for (top, part) in (0..).step_by(band).zip(pixels.chunks_mut(band * SIDE)) {
        let rows = Rows::<Xrgb8888>::new(size, top, part).unwrap();
        sketch.draw(&mut Canvas::new(rows, &mut depth, ratio, simd).unwrap());
    }
    pixels
}

/// The most blue in each row.
fn peaks(bolt: &Bolt<Vec<u32>>, wall: i32) -> Vec<u32> {
    let pixels = draw(bolt, &THIN, SIDE, Simd::best(), wall);
    (pixels
        .chunks(SIDE)
        .map(|row| row.iter().map(|it| it & 0xff).max().unwrap()))
    .collect()
}

#[test]
fn a_thin_bolt_has_no_gaps_and_does_not_flicker() {
    let trunk = Shape {
        branches: 0,
        ..Shape::PAPER
    };
    for seed in 0..12 {
        let mut bolt = aged(&trunk, seed, 17);
        let mut last = vec![255; SIDE];
        for tick in 17..44 {
            let now = peaks(&bolt, 400);
            let (least, most) = (
                now[30..105].iter().min().unwrap(),
                now[30..105].iter().max().unwrap(),
            );
            assert!(
                *least > 0 && least * 2 >= *most,
                "tick {tick}: {least} to {most}"
            );
            assert!(tick > 17 || *least > 200, "{least} at the peak");
            assert!(
                now.iter().zip(&last).all(|(now, last)| now <= last),
                "tick {tick}"
            );
            last = now;
            bolt.tick(&Timing::PAPER);
        }
    }
}

#[test]
fn the_leader_comes_down_dimly_and_nothing_is_left() {
    let lowest = |ticks| {
        peaks(&aged(&Shape::PAPER, 3, ticks), 400)
            .iter()
            .rposition(|&it| it > 0)
    };
    let rows = [3, 6, 9].map(|ticks| lowest(ticks).unwrap());
    assert!(rows[0] + 15 < rows[1] && rows[1] + 15 < rows[2], "{rows:?}");
    // White is 128, and only what is brighter blooms.
    for ticks in [9, 36] {
        assert!(
            peaks(&aged(&Shape::PAPER, 3, ticks), 400)
                .iter()
                .all(|&it| it <= 128)
        );
    }
    assert_eq!(lowest(53), None);
}

#[test]
fn what_is_nearer_hides_it() {
    assert!(
        peaks(&aged(&Shape::PAPER, 3, 17), 70)
            .iter()
            .all(|&it| it == 0)
    );
}

#[test]
fn bands_and_simd_change_nothing() {
    let bolt = aged(&Shape::PAPER, 5, 19);
    let whole = draw(&bolt, &Look::DEFAULT, SIDE, Simd::SCALAR, 98);
    assert!(whole.iter().filter(|&&it| it != 0).count() > 2000);
    for (band, simd) in [1, 7, 40]
        .into_iter()
        .zip(Simd::available().collect::<Vec<_>>().into_iter().cycle())
    {
        assert!(draw(&bolt, &Look::DEFAULT, band, simd, 98) == whole);
    }
}
