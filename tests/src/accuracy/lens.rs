//! Bloom, star glare, depth of field, tone and the vignette, each alone on the same input as its reference.

use glam::DVec3;
use halation_core::image::{Format, Ratio, Rgb565, Rows, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::{Angle, Factor, Fx};
use halation_core::post::{
    Bloom, BloomSettings, Curve, DepthOfField, LayerSettings, Layers, Optics, Pyramid, Star,
    StarGrid, StarSettings, Tone, Vignette, brightness,
};
use halation_core::raster::DepthScale;

use super::{Bound, Check, Effort, Image, LEVELS};
use crate::reference::lens::dof::{Side, ThinLens};
use crate::reference::lens::{self as reference, three_bands};
use crate::reference::post::{Plane, Post, bloom_weights};
use crate::scene::size;

/// What lent memory holds beforehand. It must never show.
pub const LITTER: u32 = 0xdead_beef;
/// How [`depth`] stores distances.
pub const SCALE: DepthScale = DepthScale {
    near: Fx::lit("0.125"),
    far: Fx::MAX,
    is_perspective: true,
};
/// The lens that [`balls`] are laid out for.
pub const PORTRAIT: ThinLens = ThinLens {
    focal_length: 50.0,
    f_number: 1.2,
    focus: 1.5,
};

/// Something for each pixel, by its column and row.
pub fn painted<T>(size: Size, pixel: impl Fn(usize, usize) -> T) -> Vec<T> {
    let width = usize::from(size.width());
    (0..size.pixels())
        .map(|i| pixel(i % width, i / width))
        .collect()
}

/// Some whole rows of a frame, from row `top`.
pub fn rows<F: Format>(size: Size, top: usize, pixels: &mut [F::Word]) -> Rows<'_, F> {
    Rows::new(size, top as u16, pixels).expect("the rows are whole")
}

/// A tone with the clamping curve.
pub fn exposed(ratio: f64, exposure: f64, dither: bool) -> Tone {
    Tone {
        ratio: Ratio::new(Fx::from_num(ratio)),
        exposure: Fx::from_num(exposure),
        dither,
        ..Tone::default()
    }
}

fn noise(x: usize, y: usize) -> u32 {
    ((x * 7919 + y * 104_729) as u32).wrapping_mul(0x9e37_79b9)
}

fn named(size: Size) -> String {
    format!("{}x{}", size.width(), size.height())
}

/// Coloured lamps, two of them cut by the frame's edge, on a noisy floor under a black sky.
pub fn lamps(size: Size) -> Vec<u32> {
    let lamps = [
        (0.3, 0.4, 0.12, 0xff_c0_60),
        (0.7, 0.3, 0.03, 0x70_e0_ff),
        (1.0, 1.0, 0.1, 0x90_ff_90),
        (0.0, 0.0, 0.08, 0xff_ff_ff),
    ];
    let (width, height) = (f64::from(size.width()), f64::from(size.height()));
    painted(size, |x, y| {
        let (u, v) = ((x as f64 + 0.5) / width, (y as f64 + 0.5) / height);
        let floor = if v > 0.7 {
            noise(x, y) & 0xff_7f_7f_7f
        } else {
            0
        };
        let lamp = lamps.iter().find(|it| (u - it.0).hypot(v - it.1) < it.2);
        lamp.map_or(floor, |it| it.3)
    })
}

pub(super) fn bloom(_: Effort) -> Vec<Check> {
    let cases = [
        (size(320, 240), 4, [2.0, 1.0, 1.0, 1.0]),
        (size(160, 120), 2, [2.0, 1.0, 0.8, 1.5]),
        (size(323, 241), 4, [4.0, 0.6, 1.0, 0.7]),
        (size(77, 123), 2, [1.0, 1.0, 0.5, 2.0]),
        (size(640, 448), 4, [2.0, 1.0, 0.8, 1.5]),
        (size(1, 1), 2, [1.0, 0.5, 0.1, 1.0]),
    ];
    let check = |(size, reduction, [ratio, exposure, threshold, strength]): (Size, _, [f64; 4])| {
        let (pyramid, tone) = (Pyramid::for_size(size), exposed(ratio, exposure, false));
        let settings = BloomSettings {
            threshold: Fx::from_num(threshold),
            strength: Fx::from_num(strength),
        };
        let (mut hdr, mut output) = (lamps(size), vec![0; size.pixels()]);
        Bloom::new(
            pyramid,
            settings,
            tone,
            &mut vec![LITTER; pyramid.words()],
            Simd::best(),
        )
        .and_then(|it| {
            it.apply(
                &rows(size, 0, &mut hdr),
                &mut rows::<Xrgb8888>(size, 0, &mut output),
            )
        })
        .expect("the buffers fit");
        let reference = Post {
            range: ratio * exposure,
            threshold,
            strength,
            reduction,
            weights: bloom_weights(size.height(), reduction),
        };
        let [hdr, ours] = [hdr, output].map(|it| Image::of_words::<Xrgb8888>(size, &it));
        Check::pictures(
            named(size),
            Bound::Psnr(48.0),
            ours,
            hdr.filtered(|it| reference.apply(it)),
        )
    };
    vec![Check::worst_of("bloom", cases.map(check))]
}

/// Small round lamps, one of them cut by the frame's edge.
pub fn sparks(size: Size) -> Vec<u32> {
    let lamps = [
        (0.4, 0.4, 0.04, 0xff_e0_a0),
        (0.8, 0.7, 0.02, 0xb0_ff_ff),
        (0.0, 0.9, 0.05, 0xff_ff_ff),
    ];
    painted(size, |x, y| {
        let [u, v] = [x, y].map(|it| (it as f64 + 0.5) / f64::from(size.height()));
        let lamp = lamps.iter().find(|it| (u - it.0).hypot(v - it.1) < it.2);
        lamp.map_or(0x20_30_40, |it| it.3)
    })
}

/// A star of what is brighter than 1.2.
pub fn star_settings(rays: u8, degrees: f64, length: f64, strength: f64) -> StarSettings {
    StarSettings {
        threshold: Fx::from_num(1.2),
        strength: Fx::from_num(strength),
        rays,
        angle: Angle::from_turns(Factor::from_num(degrees / 360.0)),
        length: Fx::from_num(length),
    }
}

/// The rays alone, over black.
pub fn rays(size: Size, mut hdr: Vec<u32>, settings: StarSettings, simd: Simd) -> Vec<u32> {
    let grid = StarGrid::for_size(size);
    let (mut memory, mut output) = (vec![LITTER; grid.words()], vec![0; size.pixels()]);
    let drawn =
        Star::new(grid, settings, Tone::default(), &mut memory, simd).and_then(|mut star| {
            star.extract(&rows(size, 0, &mut hdr))?;
            hdr.fill(0);
            let mut screen = rows::<Xrgb8888>(size, 0, &mut output);
            star.streak(None)?
                .resolve(&rows(size, 0, &mut hdr), &mut screen)
        });
    drawn.expect("the buffers fit");
    output
}

pub(super) fn star(_: Effort) -> Vec<Check> {
    let cases = [
        (size(160, 120), 2, star_settings(6, 15.0, 0.25, 3.0)),
        (size(121, 123), 2, star_settings(4, 45.0, 0.4, 3.0)),
        (size(320, 240), 2, star_settings(2, -80.0, 0.5, 2.0)),
        (size(320, 240), 2, star_settings(16, 3.0, 0.2, 8.0)),
        (size(640, 480), 4, star_settings(8, 0.0, 0.25, 3.0)),
    ];
    let mut light = Vec::new();
    let checks = cases.map(|(size, reduction, settings)| {
        let star = reference::star::Star::new(&settings, 2.0, reduction);
        let drawn = rays(size, sparks(size), settings, Simd::best());
        let [hdr, ours] = [sparks(size), drawn].map(|it| Image::of_words::<Xrgb8888>(size, &it));
        let expected = hdr.filtered(|it| star.rays(it));
        let [found, wanted] = [&ours, &expected].map(|it| it.colors.iter().sum::<DVec3>());
        light.extend((100.0 * (found / wanted - 1.0)).to_array());
        Check::pictures(
            format!("{} rays at {}", settings.rays, named(size)),
            Bound::Psnr(45.0),
            ours,
            expected,
        )
    });
    vec![
        Check::worst_of("rays", checks),
        Check::new("their total light", "%", Bound::Worst(6.0), light),
    ]
}

/// Colours and distances: balls before, in and behind the focus, over a chequered floor and an
/// empty sky. It is laid out on 120 rows, and can be moved left by some pixels.
pub fn balls(size: Size, pan: usize) -> Vec<(u32, f64)> {
    let balls = [
        (25.0, 85.0, 20.0, 0xe0_50_30, 0.6),
        (55.0, 60.0, 22.0, 0xf0_d0_60, 1.5),
        (85.0, 45.0, 16.0, 0x40_a0_ff, 2.4),
    ];
    painted(size, |x, y| {
        let [u, v] = [x + pan, y].map(|it| it * 120 / usize::from(size.height()));
        match balls
            .iter()
            .find(|it| (u as f64 - it.0).hypot(v as f64 - it.1) < it.2)
        {
            Some(ball) => (ball.3, ball.4),
            None if v <= 40 => (0x20_40_60 + 0x01_01_00 * v as u32, f64::INFINITY),
            None => (
                [0x18_20_28, 0x70_70_68][(u / 9 + v / 7) % 2],
                80.0 / (v - 40) as f64,
            ),
        }
    })
}

/// The core's form of a lens.
pub fn optics(lens: ThinLens) -> Optics {
    Optics {
        focal_length: Fx::from_num(lens.focal_length),
        f_number: Fx::from_num(lens.f_number),
        focus: Fx::from_num(lens.focus),
        ..Optics::default()
    }
}

/// The depth buffer's word for a distance.
pub fn depth(distance: f64) -> u32 {
    match distance.is_finite() {
        true => SCALE.nearness(Fx::saturating_from_num(distance)) as u32,
        false => 0,
    }
}

pub(super) fn dof(effort: Effort) -> Vec<Check> {
    let (fine, coarse) = (
        Layers::for_size as fn(_, _) -> _,
        Layers::coarse as fn(_, _) -> _,
    );
    let cases = [
        (size(120, 120), coarse, [3, 2], [[1, 1, 1], [2, 2, 2]]),
        (size(161, 123), fine, [3, 2], [[1, 1, 1], [1, 1, 1]]),
        (size(320, 240), fine, [3, 2], [[1, 1, 2], [1, 1, 2]]),
        (size(450, 448), fine, [3, 2], [[1, 1, 3], [2, 2, 3]]),
        (size(450, 448), fine, [1, 1], [[2, 3, 3], [2, 3, 3]]),
        (size(700, 800), fine, [3, 2], [[2, 2, 4], [2, 3, 4]]),
    ];
    let cases = cases
        .into_iter()
        .filter(|it| effort == Effort::Long || it.0.height() < 800);
    let checks = cases.map(|(size, choose, [back, front], levels)| {
        let layers: Layers = choose(
            size,
            LayerSettings {
                back,
                front,
                ..LayerSettings::default()
            },
        );
        let (mut hdr, distances): (Vec<_>, Vec<_>) = balls(size, 0).into_iter().unzip();
        let (sharp, height) = (
            Image::of_words::<Xrgb8888>(size, &hdr),
            f64::from(size.height()),
        );
        let depths: Vec<_> = distances.iter().copied().map(depth).collect();
        DepthOfField::new(
            layers,
            optics(PORTRAIT),
            SCALE,
            &mut vec![LITTER; layers.words()],
            Simd::best(),
        )
        .and_then(|it| it.apply(&mut rows(size, 0, &mut hdr), &depths, false))
        .expect("the buffers fit");
        let blur = Plane {
            values: distances
                .iter()
                .map(|&it| PORTRAIT.blur(it) * height / 24.0)
                .collect(),
            ..sharp.plane(0)
        };
        let [behind, before] = [0, 1].map(|it| Side {
            is_front: it == 1,
            levels: levels[it],
            widest: height / 16.0,
        });
        let expected = sharp.filtered(|it| before.apply(&behind.apply(it, &blur), &blur));
        let name = format!("{back} + {front} layers at {}", named(size));
        Check::pictures(
            name,
            Bound::Psnr(48.0),
            Image::of_words::<Xrgb8888>(size, &hdr),
            expected,
        )
    });
    vec![Check::worst_of("depth of field", checks)]
}

/// What each grey byte shows as: each channel's mean over the 4x4 pixels of the dither.
pub fn ramp<F: Format>(tone: Tone, simd: Simd) -> Vec<DVec3> {
    let size = size(1024, 4);
    let (mut hdr, mut output) = (
        painted(size, |x, _| x as u32 / 4 * 0x01_01_01),
        painted(size, |_, _| F::Word::default()),
    );
    tone.map(
        &rows(size, 0, &mut hdr),
        &mut rows::<F>(size, 0, &mut output),
        simd,
    )
    .expect("the buffers fit");
    let shown = Image::of_words::<F>(size, &output).colors;
    let mean = |byte: usize| {
        (0..16)
            .map(|it| shown[it / 4 * 1024 + byte * 4 + it % 4])
            .sum::<DVec3>()
            / 16.0
    };
    (0..256).map(mean).collect()
}

/// Black and white must come out clean, so any error in them counts as a whole 255.
fn ramp_errors<F: Format>(curve: Curve, dither: bool, gains: &[[f64; 2]]) -> Vec<f64> {
    let mut errors = Vec::new();
    for (&[ratio, exposure], simd) in gains
        .iter()
        .flat_map(|it| Simd::available().map(move |simd| (it, simd)))
    {
        let tone = Tone {
            curve,
            ..exposed(ratio, exposure, dither)
        };
        for (byte, shown) in ramp::<F>(tone, simd).into_iter().enumerate() {
            let light = byte as f64 / 255.0 * ratio * exposure;
            let expected = 255.0
                * if curve == Curve::Clamp {
                    light.min(1.0)
                } else {
                    three_bands(light)
                };
            let is_dirty = |error: f64| expected % 255.0 == 0.0 && error != 0.0;
            errors.extend(
                (shown - expected)
                    .to_array()
                    .map(|it| if is_dirty(it) { 255.0 } else { it }),
            );
        }
    }
    errors
}

pub(super) fn tone(_: Effort) -> Vec<Check> {
    let ratios = [0.0625, 1.0, 1.5, 2.0, 4.0, 64.0];
    let any = ratios.map(|ratio| [0.0, 0.013, 0.5, 1.0, 1.7, 1000.0].map(|it| [ratio, it]));
    let usual = [[1.0, 1.0], [2.0, 1.0], [4.0, 0.7], [64.0, 3.875]];
    let bands = [false, true].map(|it| ramp_errors::<Xrgb8888>(Curve::ThreeBand, it, &usual));
    let meter = [
        (2.0, 0xff_ffff),
        (4.0, 0x0f_3f07),
        (1.0, 0x01_0101),
        (16.0, 0),
    ]
    .map(|(ratio, mask)| {
        let size = size(37, 29);
        let mut hdr = painted(size, |x, y| noise(x, y) & mask);
        let light = |&pixel: &u32| Xrgb8888::to_rgb(pixel).map(|it| f64::from(it) / 255.0 * ratio);
        let expected = reference::brightness(&hdr.iter().map(light).collect::<Vec<_>>());
        brightness(&rows(size, 0, &mut hdr), Ratio::new(Fx::from_num(ratio))).to_num::<f64>()
            - expected
    });
    let check = |name, most, errors| Check::new(name, LEVELS, Bound::Worst(most), errors);
    vec![
        check(
            "the clamp",
            1.0,
            ramp_errors::<Xrgb8888>(Curve::Clamp, false, any.as_flattened()),
        ),
        check("three bands", 0.65, bands.concat()),
        check(
            "three bands, dithered to RGB565",
            1.45,
            ramp_errors::<Rgb565>(Curve::ThreeBand, true, &usual),
        ),
        Check::new("brightness", "stops", Bound::Worst(0.01), meter),
    ]
}

pub(super) fn vignette(_: Effort) -> Vec<Check> {
    const COLOR: u32 = 0xff_80_21;
    let (mut errors, mut pictures) = (Vec::new(), Vec::new());
    for size in [size(1, 1), size(37, 9), size(320, 240), size(8192, 2)] {
        for (strength, radius) in [(0.0, 0.0), (0.5, 0.25), (1.0, 0.0), (1.0, 0.875)] {
            let mut pixels = vec![COLOR; size.pixels()];
            let filter = Vignette {
                strength: Fx::from_num(strength),
                radius: Fx::from_num(radius),
            };
            let mut expected = Image::of_words::<Xrgb8888>(size, &pixels);
            filter.apply(&mut rows(size, 0, &mut pixels), false, Simd::best());
            let ours = Image::of_words::<Xrgb8888>(size, &pixels);
            let kept = painted(size, |x, y| {
                let place = [(x, size.width()), (y, size.height())];
                let place = place.map(|(at, side)| (2 * at + 1) as f64 / f64::from(side) - 1.0);
                reference::vignette(strength, radius, place)
            });
            for ((color, kept), ours) in expected.colors.iter_mut().zip(kept).zip(&ours.colors) {
                *color *= kept;
                errors.extend((ours - *color).to_array());
            }
            if size.height() == 240 {
                let name = format!("strength {strength} from {radius}");
                pictures.push(Check::pictures(name, Bound::Psnr(48.0), ours, expected));
            }
        }
    }
    vec![
        Check::worst_of("vignette", pictures),
        Check::new("its worst pixel", LEVELS, Bound::Worst(1.5), errors),
    ]
}
