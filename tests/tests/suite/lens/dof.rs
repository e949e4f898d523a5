//! Depth of field against the thin lens and the f64 reference.

use std::f64::consts::FRAC_PI_2;

use halation_core::image::{BufferError, Size};
use halation_core::lanes::Simd;
use halation_core::math::Fx;
use halation_core::post::{DepthOfField, LayerSettings, Layers, Optics};
use halation_core::raster::DepthScale;
use halation_tests::accuracy::lens::{PORTRAIT, SCALE, balls, depth, optics};
use halation_tests::reference::lens::dof::ThinLens;
use halation_tests::reference::post::{Plane, psnr};

use super::{SIZES, channel, painted, part};
use crate::post::{LITTER, assert_near, rows, size};

/// Lenses, distances and the diameters of their blur in millimetres.
const TABLE: [(ThinLens, f64, f64); 5] = [
    (lens(50.0, 2.0, 2.0), 4.0, 0.3205),
    (lens(50.0, 2.0, 2.0), 1.0, 0.6410),
    (lens(50.0, 2.0, 2.0), f64::INFINITY, 0.6410),
    (lens(85.0, 1.8, 1.5), 10.0, 2.4112),
    (lens(24.0, 8.0, 5.0), f64::INFINITY, 0.0145),
];

const fn lens(focal_length: f64, f_number: f64, focus: f64) -> ThinLens {
    ThinLens {
        focal_length,
        f_number,
        focus,
    }
}

fn fixed(distance: f64) -> Fx {
    Fx::saturating_from_num(distance.min(1e9))
}

/// A picture, with each pixel's distance, and how to blur it.
struct Shot {
    size: Size,
    pixels: Vec<(u32, f64)>,
    optics: Optics,
    layers: Layers,
}

impl Shot {
    fn new(size: Size, lens: ThinLens, pixel: impl Fn(usize, usize) -> (u32, f64)) -> Self {
        Self {
            size,
            pixels: painted(size, pixel),
            optics: optics(lens),
            layers: Layers::for_size(size, LayerSettings::default()),
        }
    }

    fn balls(size: Size, pan: usize) -> Self {
        Self {
            pixels: balls(size, pan),
            ..Self::new(size, PORTRAIT, |_, _| (0, 0.0))
        }
    }

    fn colors(&self) -> Vec<u32> {
        self.pixels.iter().map(|it| it.0).collect()
    }

    fn depth(&self) -> Vec<u32> {
        self.pixels.iter().map(|it| depth(it.1)).collect()
    }

    fn start<'a>(&self, memory: &'a mut Vec<u32>, simd: Simd) -> DepthOfField<'a> {
        *memory = vec![LITTER; self.layers.words()];
        DepthOfField::new(self.layers, self.optics, SCALE, memory, simd).unwrap()
    }

    fn whole(&self, dither: bool, simd: Simd) -> Vec<u32> {
        let (mut hdr, mut memory) = (self.colors(), Vec::new());
        let dof = self.start(&mut memory, simd);
        dof.apply(&mut rows(self.size, 0, &mut hdr), &self.depth(), dither)
            .unwrap();
        hdr.iter().map(|it| it & 0xff_ffff).collect()
    }

    /// Splits bands of one height, draws the picture again, and blends bands of another.
    fn banded(&self, [split, blended]: [usize; 2], simd: Simd) -> Vec<u32> {
        let (size, width, depth) = (self.size, usize::from(self.size.width()), self.depth());
        let (mut hdr, mut memory) = (self.colors(), Vec::new());
        let mut dof = self.start(&mut memory, simd);
        for (mut part, (i, band)) in dof
            .splitters(split as u16)
            .zip(hdr.chunks_mut(split * width).enumerate())
        {
            part.split(
                &mut rows(size, i * split, band),
                &depth[i * split * width..],
            )
            .unwrap();
        }
        let (defocus, mut hdr) = (dof.blur(), self.colors());
        for (i, band) in hdr.chunks_mut(blended * width).enumerate() {
            let mut band = rows(size, i * blended, band);
            defocus
                .mark(&mut band, &depth[i * blended * width..])
                .unwrap();
            defocus.blend(&mut band, true).unwrap();
        }
        hdr.iter().map(|it| it & 0xff_ffff).collect()
    }

    fn green(&self) -> Plane {
        channel(self.size, &self.whole(false, Simd::best()), 1)
    }
}

#[test]
fn the_lens_has_the_worked_diameters() {
    for (lens, distance, diameter) in TABLE {
        assert_near(lens.blur(distance).abs(), diameter, 0.000_05);
        assert_near(
            optics(lens).blur(fixed(distance)).to_num(),
            diameter,
            0.000_15,
        );
    }
    let in_centimetres = Optics {
        focus: Fx::from_num(200),
        unit: Fx::from_num(0.01),
        ..Optics::default()
    };
    assert_near(
        in_centimetres.blur(Fx::from_num(400)).to_num(),
        0.3205,
        0.000_5,
    );
}

#[test]
fn an_edge_is_blurred_to_the_worked_diameters() {
    for ((lens, distance, diameter), height) in TABLE
        .into_iter()
        .flat_map(|it| [213, 448, 1080].map(|rows| (it, rows)))
    {
        // Stripes of an odd width put edges at every place in a texel.
        let (stripe, count) = (usize::from(height) / 4 / 2 * 2 + 1, 4);
        let size = size((stripe * (count + 1)) as u16, height);
        let mut shot = Shot::new(size, lens, |x, _| {
            ((x / stripe % 2) as u32 * 0xff00, distance)
        });
        let widest = Fx::from_num(if diameter > 1.5 { 0.125 } else { 0.0625 });
        shot.layers = Layers::for_size(
            size,
            LayerSettings {
                widest,
                ..LayerSettings::default()
            },
        );
        let (sharp, blurred) = (channel(size, &shot.colors(), 1), shot.green());
        let moved: f64 = (0..sharp.width)
            .map(|x| (sharp.values[x] - blurred.values[x]).abs())
            .sum();
        // That is the mean distance that light has moved, and a diameter is four standard deviations.
        let pixels = 4.0 * FRAC_PI_2.sqrt() * moved / 255.0 / count as f64;
        let measured = pixels * 24.0 / f64::from(height);
        println!("{diameter} mm at {height} rows: {measured:.4}");
        // The last lens blurs by less than the eye can tell, and its picture stays sharp.
        assert_near(measured, diameter, (0.05 * diameter).max(0.015));
    }
}

#[test]
fn nothing_bleeds_into_the_sharp_zone_or_out_of_it() {
    for size in [size(160, 120), size(333, 448), size(200, 1080)] {
        let shot = Shot::new(size, PORTRAIT, |x, y| match (x + y / 3) % 50 < 21 {
            true => (0xff_00_00 >> (x % 2), PORTRAIT.focus),
            false => (y as u32 / 2 % 2 * 0xf0, f64::INFINITY),
        });
        let (mut behind, mut blurred) = (0, 0);
        for (pixel, &(sharp, distance)) in
            shot.whole(true, Simd::best()).into_iter().zip(&shot.pixels)
        {
            if distance.is_finite() {
                assert_eq!(pixel, sharp);
            } else {
                assert!(pixel <= 0xf0, "{pixel:x} at {size:?}");
                (behind, blurred) = (
                    behind + 1,
                    blurred + u32::from((0x50..0xa0).contains(&pixel)),
                );
            }
        }
        assert!(
            blurred > behind * 9 / 10,
            "{blurred} of {behind} at {size:?}"
        );
    }
}

#[test]
fn what_is_in_front_spills_over_the_sharp_zone_and_hides_its_own_edge() {
    let size = size(200, 448);
    let shot = Shot::new(size, PORTRAIT, |x, _| {
        if x < 101 {
            (0xff00, 0.4)
        } else {
            (0, PORTRAIT.focus)
        }
    });
    let row = &shot.green().values[..200];
    assert!(
        row[80] == 255.0 && row[108] > 40.0 && row[140] == 0.0,
        "{row:?}"
    );
    assert!(
        row.windows(2)
            .all(|it| (0.0..36.0).contains(&(it[0] - it[1]))),
        "{row:?}"
    );
}

#[test]
fn an_even_colour_stays_even_whatever_its_depth() {
    for color in [0, 0x7b_05_c8, 0xff_ff_ff] {
        let mut shot = Shot::balls(size(300, 448), 0);
        shot.pixels.iter_mut().for_each(|it| it.0 = color);
        let (sharp, blurred) = (channel(shot.size, &shot.colors(), 1), shot.green());
        assert!(
            sharp
                .values
                .iter()
                .zip(blurred.values)
                .all(|(a, b)| (a - b).abs() <= 1.0)
        );
    }
}

#[test]
fn the_look_is_the_same_at_every_size() {
    let small = |([width, height], scale): ([u16; 2], usize)| {
        let shot = Shot::balls(size(width, height), 0);
        [shot.green(), channel(shot.size, &shot.colors(), 1)]
            .map(|it| part(&it.reduced(scale), 0, [112, 120]))
    };
    let [expected, sharp] = small(SIZES[3]);
    for case in SIZES {
        let decibels = psnr(&small(case)[0], &expected);
        println!(
            "depth of field's look {case:?}: {decibels:.1} dB, sharp {:.1}",
            psnr(&sharp, &expected)
        );
        assert!(
            decibels > 35.0 && psnr(&sharp, &expected) < 28.0,
            "{decibels} dB at {case:?}"
        );
    }
}

#[test]
fn blur_holds_steady_in_a_slow_pan() {
    for size in [size(160, 120), size(400, 448)] {
        let seen = [usize::from(size.width()) - 64, size.height().into()];
        let followed = |by| part(&Shot::balls(size, by).green(), 32 - by, seen);
        let first = followed(0);
        for by in 1..8 {
            let decibels = psnr(&followed(by), &first);
            println!("pan {size:?} by {by}: {decibels:.1} dB");
            assert!(decibels > 42.0, "{decibels} dB, {by} pixels on");
        }
    }
}

#[test]
fn pixels_depend_on_neither_bands_nor_simd() {
    let widths = [1, 2, 3, 5, 31, 33, 70, 163, 1100];
    for (width, height) in widths
        .into_iter()
        .flat_map(|it| [(it, 1), (it, 61), (it.min(330), 450)])
    {
        let mut shot = Shot::balls(size(width, height), usize::from(height) / 3);
        // Scattered depths leave traces of cover, and the top byte holds anything.
        for (i, pixel) in shot.pixels.iter_mut().enumerate().step_by(97) {
            *pixel = (0xff_ff_00_ff, 1.0 + (i % 13) as f64 / 12.0);
        }
        let expected = shot.whole(true, Simd::SCALAR);
        for (simd, bands) in Simd::available().zip([[4, 1], [24, 7]].into_iter().cycle()) {
            assert!(
                shot.banded(bands, simd) == expected,
                "{width}x{height} {simd:?}"
            );
        }
    }
}

#[test]
fn extreme_optics_and_depth_are_safe() {
    let extremes = [Fx::MIN, Fx::DELTA, Fx::ONE * 50, Fx::MAX];
    let (size, mut memory) = (size(9, 5), Vec::new());
    for case in 0..4_usize.pow(7) {
        let pick = |digit: u32| extremes[case / 4_usize.pow(digit) % 4];
        let optics = Optics {
            focal_length: pick(0),
            f_number: pick(1),
            focus: pick(2),
            unit: pick(3),
            film_height: pick(4),
        };
        let scale = DepthScale {
            near: pick(5),
            far: pick(6),
            is_perspective: case % 3 > 0,
        };
        let layers = Layers::for_size(
            size,
            LayerSettings {
                back: case as u8,
                front: 255,
                widest: extremes[case % 7 % 4],
            },
        );
        let (mut hdr, depth) = (
            [0x40_40_40; 45],
            painted(size, |x, y| (x * 0x2fff_ffff + y) as u32),
        );
        memory.resize(layers.words(), LITTER);
        let dof = DepthOfField::new(layers, optics, scale, &mut memory, Simd::best()).unwrap();
        dof.apply(&mut rows(size, 0, &mut hdr), &depth, false)
            .unwrap();
        assert!(
            optics.blur(pick(6)) >= 0 && hdr.iter().all(|it| (it & 0xff).abs_diff(0x40) <= 1),
            "{optics:?}"
        );
    }
}

#[test]
fn buffers_that_do_not_fit_are_refused() {
    let (shot, mut memory) = (Shot::balls(size(16, 16), 0), Vec::new());
    let mut short = vec![0; shot.layers.words() - 1];
    assert!(DepthOfField::new(shot.layers, shot.optics, SCALE, &mut short, Simd::SCALAR).is_err());
    let (mut dof, mut hdr, depth) = (
        shot.start(&mut memory, Simd::SCALAR),
        shot.colors(),
        shot.depth(),
    );
    for (size, top, pixels, words) in [
        (shot.size, 1, 64, 64),
        (shot.size, 0, 64, 63),
        (size(15, 16), 0, 60, 60),
    ] {
        let result = dof.split(&mut rows(size, top, &mut hdr[..pixels]), &depth[..words]);
        assert_eq!(result, Err(BufferError));
    }
    let mut second = dof.splitters(4).nth(1).unwrap();
    for (top, result) in [(0, Err(BufferError)), (4, Ok(())), (8, Err(BufferError))] {
        assert_eq!(
            second.split(&mut rows(shot.size, top, &mut hdr[..64]), &depth),
            result
        );
    }
}
