//! Tone mapping and bloom against worked values and the f64 reference.

use halation_core::image::{BufferError, Format, Ratio, Rgb565, Rgb565Swapped, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::Fx;
use halation_core::post::{
    Bloom, BloomSettings, Curve, Pyramid, Tone, exposure, exposure_value, scroll,
};
pub use halation_tests::accuracy::lens::{LITTER, exposed as tone, rows};
use halation_tests::accuracy::lens::{lamps, painted};
use halation_tests::reference::post::{Plane, psnr};

pub fn size(width: u16, height: u16) -> Size {
    Size::new(width, height).unwrap()
}

fn settings(threshold: f64, strength: f64) -> BloomSettings {
    BloomSettings {
        threshold: Fx::from_num(threshold),
        strength: Fx::from_num(strength),
    }
}

/// An HDR frame and how to finish it.
#[derive(Clone)]
struct Shot {
    size: Size,
    hdr: Vec<u32>,
    pyramid: Pyramid,
    settings: BloomSettings,
    tone: Tone,
}

impl Shot {
    fn new(size: Size, pixel: impl Fn(usize, usize) -> u32) -> Self {
        Self {
            size,
            hdr: painted(size, pixel),
            pyramid: Pyramid::for_size(size),
            settings: settings(1.0, 1.0),
            tone: Tone::default(),
        }
    }

    fn lamps(size: Size) -> Self {
        Self {
            hdr: lamps(size),
            ..Self::new(size, |_, _| 0)
        }
    }

    fn bloom<'a>(&self, memory: &'a mut Vec<u32>, simd: Simd) -> Bloom<'a> {
        *memory = vec![LITTER; self.pyramid.words()];
        Bloom::new(self.pyramid, self.settings, self.tone, memory, simd).unwrap()
    }

    fn whole<F: Format>(&self, simd: Simd) -> Vec<F::Word> {
        let mut output = vec![F::Word::default(); self.size.pixels()];
        let mut frame = rows::<F>(self.size, 0, &mut output);
        self.bloom(&mut Vec::new(), simd)
            .apply(&rows(self.size, 0, &mut self.hdr.clone()), &mut frame)
            .unwrap();
        output
    }

    /// Extracts each band on a thread of its own, and resolves bands of another height.
    fn banded<F: Format>(&self, extracted: usize, resolved: usize, simd: Simd) -> Vec<F::Word> {
        let (size, width) = (self.size, usize::from(self.size.width()));
        let (mut hdr, mut memory) = (self.hdr.clone(), Vec::new());
        let mut bloom = self.bloom(&mut memory, simd);
        std::thread::scope(|scope| {
            let bands = hdr.chunks_mut(extracted * width).enumerate();
            for (mut part, (i, band)) in bloom.extractors(extracted as u16).zip(bands) {
                scope.spawn(move || part.extract(&rows(size, i * extracted, band)).unwrap());
            }
        });
        let glow = bloom.blur();
        let mut output = vec![F::Word::default(); size.pixels()];
        let bands = hdr.chunks_mut(resolved * width).enumerate();
        for ((i, band), output) in bands.zip(output.chunks_mut(resolved * width)) {
            let mut output = rows::<F>(size, i * resolved, output);
            glow.resolve(&rows(size, i * resolved, band), &mut output)
                .unwrap();
        }
        output
    }

    fn mapped<F: Format>(&self, simd: Simd) -> Vec<F::Word> {
        let mut output = vec![F::Word::default(); self.size.pixels()];
        let mut frame = rows::<F>(self.size, 0, &mut output);
        self.tone
            .map(&rows(self.size, 0, &mut self.hdr.clone()), &mut frame, simd)
            .unwrap();
        output
    }

    /// The green of the glow alone, laid over black.
    fn glow(&self) -> Plane {
        let (mut memory, mut output) = (Vec::new(), vec![0; self.size.pixels()]);
        let mut bloom = self.bloom(&mut memory, Simd::best());
        bloom
            .extract(&rows(self.size, 0, &mut self.hdr.clone()))
            .unwrap();
        let mut black = vec![0; self.size.pixels()];
        let mut frame = rows::<Xrgb8888>(self.size, 0, &mut output);
        bloom
            .blur()
            .resolve(&rows(self.size, 0, &mut black), &mut frame)
            .unwrap();
        self.plane::<Xrgb8888>(&output, 1)
    }

    fn plane<F: Format>(&self, pixels: &[F::Word], channel: usize) -> Plane {
        Plane {
            width: self.size.width().into(),
            height: self.size.height().into(),
            values: pixels
                .iter()
                .map(|&pixel| F::to_rgb(pixel)[channel].into())
                .collect(),
        }
    }
}

pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}

#[test]
fn exposure_follows_the_camera() {
    let ev = exposure_value(Fx::from_num(8), Fx::from_num(125));
    assert_near(ev.to_num(), 12.966, 0.0005);
    assert_eq!(exposure(ev, ev), 1);
    assert_eq!(exposure(ev - Fx::ONE, ev), 2);
    assert_near(exposure(ev, Fx::from_num(12)).to_num(), 0.512, 0.0001);
    assert_eq!(exposure(Fx::MIN, Fx::MAX), Fx::MAX);
    assert!(exposure_value(Fx::MIN, Fx::ZERO) < -40);
}

#[test]
fn undithered_rgb565_is_the_nearest_to_xrgb8888() {
    let mut shot = Shot::new(size(256, 1), |x, _| x as u32 * 0x01_01_01);
    for gain in [0.0, 0.02, 0.75, 1.5, 2.0, 2.55, 1500.0] {
        shot.tone = tone(2.0, gain / 2.0, false);
        let mapped = shot.mapped::<Xrgb8888>(Simd::best()).into_iter();
        let nearest = mapped.map(|it| Rgb565::from_rgb(Xrgb8888::to_rgb(it)));
        assert_eq!(shot.mapped::<Rgb565>(Simd::best()), Vec::from_iter(nearest));
    }
}

#[test]
fn dither_keeps_the_mean_and_leaves_black_and_white_clean() {
    for byte in 0..=255 {
        let mut shot = Shot::new(size(4, 4), |_, _| byte * 0x01_01_01);
        shot.tone = tone(1.0, 1.0, true);
        let pixels = shot.mapped::<Rgb565>(Simd::best());
        for channel in 0..3 {
            let mean = shot.plane::<Rgb565>(&pixels, channel).energy() / 16.0;
            assert_near(mean, byte.into(), if byte % 255 == 0 { 0.0 } else { 1.0 });
        }
        shot.tone = tone(1.0, 0.3125, true);
        let fine = shot.plane::<Xrgb8888>(&shot.mapped::<Xrgb8888>(Simd::best()), 0);
        assert_near(fine.energy() / 16.0, f64::from(byte) * 0.3125, 0.0);
    }
}

#[test]
fn the_reference_has_the_worked_sigmas_and_keeps_energy() {
    let impulse = Plane::from_fn(128, 128, |x, y| f64::from((x, y) == (64, 64)));
    for (level, sigma) in [1.0, 2.18, 4.33, 8.65].into_iter().enumerate() {
        let weights: Vec<f64> = (0..4).map(|i| f64::from(i == level)).collect();
        let glow = impulse.multiple_gaussian(&weights);
        assert_near(glow.spread().1, sigma, 0.005);
        assert_near(glow.energy(), 1.0, 1e-9);
    }
}

#[test]
fn a_line_spreads_by_the_worked_sigmas_and_keeps_its_energy() {
    // One texel wide. The last enlargement adds 2.75 square pixels of its own.
    let mut shot = Shot::new(size(512, 8), |x, _| if x / 4 == 64 { 0xff00 } else { 0 });
    (shot.settings, shot.tone) = (settings(0.0, 1.0), tone(2.0, 1.0, true));
    let sigmas = [1.0, 2.18, 4.33, 8.65];
    for levels in 1..=4 {
        shot.pyramid = Pyramid::new(shot.size, 4, levels as u8).unwrap();
        let glow = shot.glow();
        let variance = sigmas[..levels].iter().map(|s| s * s).sum::<f64>() / levels as f64;
        // A coarse texel's centre is up to 3.5 texels from the line, which widens the sum.
        let offsets = [0.0f64, 0.5, 1.5, 3.5];
        let mean =
            |power| offsets[..levels].iter().map(|o| o.powi(power)).sum::<f64>() / levels as f64;
        let sigma = (16.0 * (variance + mean(2) - mean(1).powi(2)) + 2.75).sqrt();
        // Enlarging by steps, and rounding the faintest texels up, each widen it by up to 3%.
        assert_near(glow.spread().1 / sigma, 1.03, 0.04);
        assert_near(glow.energy() / (4.0 * 8.0 * 2.0 * 255.0), 1.0, 0.02);
    }
}

fn assert_same_everywhere<F: Format>(shot: &Shot) {
    let (expected, plain) = (
        shot.whole::<F>(Simd::SCALAR),
        shot.mapped::<F>(Simd::SCALAR),
    );
    for simd in Simd::available() {
        assert!(shot.mapped::<F>(simd) == plain, "{:?}", shot.size);
        for (extracted, resolved) in [(4, 1), (12, 7), (300, 300)] {
            let banded = shot.banded::<F>(extracted, resolved, simd);
            assert!(banded == expected, "{:?} {simd:?} {extracted}", shot.size);
        }
    }
}

#[test]
fn pixels_depend_on_neither_bands_nor_threads_nor_simd() {
    for width in (1..=9).chain([15, 16, 17, 31, 32, 33, 34, 63, 64, 65, 130]) {
        for (height, reduction, dither) in
            [(1, 4, true), (6, 2, true), (21, 4, false), (9, 2, false)]
        {
            let mut shot = Shot::lamps(size(width, height));
            shot.pyramid = Pyramid::new(shot.size, reduction, 4).unwrap();
            (shot.settings, shot.tone) = (settings(0.6, 1.0), tone(2.0, 0.9, dither));
            assert_same_everywhere::<Xrgb8888>(&shot);
            assert_same_everywhere::<Rgb565>(&shot);
            assert_same_everywhere::<Rgb565Swapped>(&shot);
        }
    }
}

#[test]
fn nothing_bright_means_plain_tone_mapping() {
    let mut shot = Shot::new(size(70, 30), |x, y| (x * 0x01_00_01 + y * 0x04_00) as u32);
    shot.hdr[100] = 0x80_80_80;
    for dither in [false, true] {
        shot.tone.dither = dither;
        assert_eq!(
            shot.whole::<Rgb565>(Simd::best()),
            shot.mapped::<Rgb565>(Simd::best())
        );
    }
}

#[test]
fn an_even_picture_glows_evenly_up_to_its_edges() {
    for size in [size(1, 1), size(5, 3), size(161, 119), size(33, 1081)] {
        let glow = Shot::new(size, |_, _| 0xc0_c0_c0).glow();
        assert!(glow.values.iter().all(|&value| value == 128.0), "{size:?}");
    }
}

#[test]
fn the_look_is_the_same_at_every_size() {
    let small = |scale: u16| {
        let (side, band) = (usize::from(scale), 58..62);
        let lit = |x: usize, y: usize| band.contains(&(y / side)) && (70..90).contains(&(x / side));
        let shot = Shot::new(size(160 * scale, 120 * scale), |x, y| {
            u32::from(lit(x, y)) * 0xff00
        });
        shot.glow().reduced(side)
    };
    let expected = small(2);
    for scale in [1, 3, 4, 6, 9] {
        let decibels = psnr(&small(scale), &expected);
        assert!(decibels > 48.0, "{decibels} dB at scale {scale}");
    }
}

#[test]
fn a_thin_line_glows_steadily_wherever_it_falls() {
    let glow = |at: usize| {
        let mut shot = Shot::new(size(320, 240), |x, _| u32::from(x == at) * 0xff00);
        (shot.settings, shot.tone.dither) = (BloomSettings::default(), true);
        shot.glow().energy()
    };
    let first = glow(144);
    for at in 145..176 {
        assert_near(glow(at) / first, 1.0, 0.03);
    }
}

#[test]
fn faint_glow_falls_one_step_at_a_time() {
    let mut shot = Shot::new(size(640, 448), |x, _| u32::from(x < 100) * 0xff00);
    shot.settings = BloomSettings::default();
    let glow = shot.glow();
    let faint = glow.values[..640].iter().skip_while(|&&value| value > 20.0);
    let mut steps: Vec<u8> = faint.map(|&value| value as u8).collect();
    steps.dedup();
    assert_eq!(steps, (0..=20).rev().collect::<Vec<_>>());
}

#[test]
fn a_held_frame_gets_the_same_glow_to_within_a_step() {
    for dither in [false, true] {
        let mut shot = Shot::lamps(size(150, 50));
        shot.tone.dither = dither;
        let expected = shot.whole::<Rgb565>(Simd::best());
        let [best, scalar] = [Simd::best(), Simd::SCALAR].map(|simd| {
            let (mut memory, mut held) = (Vec::new(), shot.mapped::<Rgb565>(simd));
            let mut bloom = shot.bloom(&mut memory, simd);
            (bloom.extract(&rows(shot.size, 0, &mut shot.hdr.clone()))).unwrap();
            (bloom
                .blur()
                .add(&mut rows::<Rgb565>(shot.size, 0, &mut held)))
            .unwrap();
            held
        });
        assert!(best == scalar && best != shot.mapped::<Rgb565>(Simd::best()));
        for (&pixel, &expected) in best.iter().zip(&expected) {
            let [a, b] = [pixel, expected].map(Rgb565::to_rgb);
            assert!((0..3).all(|i| a[i].abs_diff(b[i]) <= 9), "{a:?} {b:?}");
        }
    }
}

#[test]
fn holding_is_extracting_and_mapping() {
    let tones = [Tone::default(), tone(2.0, 1.0, true), tone(3.0, 0.9, false)];
    for (width, height) in [
        (1, 1),
        (15, 6),
        (16, 9),
        (50, 21),
        (64, 13),
        (131, 30),
        (700, 9),
    ] {
        // Black rows, and rows that are lit from and to every place.
        let mut shot = Shot::lamps(size(width, height));
        let width = usize::from(width);
        for (y, row) in shot.hdr.chunks_mut(width).enumerate() {
            row[..y * 11 % width].fill(0);
            row[width - y * y * 7 % width..].fill(0);
            row[y * 37 % width] |= y as u32 % 3 * 0x70_50_60;
        }
        for (case, simd) in (0..6).flat_map(|it| Simd::available().map(move |simd| (it, simd))) {
            shot.pyramid = Pyramid::new(shot.size, 2 << (case % 2), 3).unwrap();
            shot.tone = tones[case / 2];
            let (mut memory, mut hdr) = (Vec::new(), shot.hdr.clone());
            let mut bloom = shot.bloom(&mut memory, simd);
            let mut held = vec![0xdead; shot.size.pixels()];
            let bands = hdr.chunks_mut(8 * width).zip(held.chunks_mut(8 * width));
            for (i, (mut part, (hdr, held))) in bloom.extractors(8).zip(bands).enumerate() {
                let mut held = rows::<Rgb565Swapped>(shot.size, 8 * i, held);
                (part.hold(&rows(shot.size, 8 * i, hdr), shot.tone, &mut held)).unwrap();
            }
            assert!(held == shot.mapped::<Rgb565Swapped>(Simd::SCALAR));
            let (glow, mut resolved) = (bloom.blur(), held.clone());
            let mut output = rows::<Rgb565Swapped>(shot.size, 0, &mut resolved);
            (glow.resolve(&rows(shot.size, 0, &mut hdr), &mut output)).unwrap();
            assert!(resolved == shot.whole::<Rgb565Swapped>(Simd::SCALAR));
            for (i, band) in held.chunks_mut(3 * width).enumerate() {
                (glow.add(&mut rows::<Rgb565Swapped>(shot.size, 3 * i, band))).unwrap();
            }
            for (&pixel, &expected) in held.iter().zip(&resolved) {
                let [a, b] = [pixel, expected].map(Rgb565Swapped::to_rgb);
                assert!((0..3).all(|i| a[i].abs_diff(b[i]) <= 9), "{a:?} {b:?}");
            }
        }
    }
}

#[test]
fn rgb565_shows_the_same_picture_as_32_bits() {
    for (height, curve) in [
        (120, Curve::Clamp),
        (240, Curve::Clamp),
        (240, Curve::ThreeBand),
    ] {
        let mut shot = Shot::lamps(size(200, height));
        (shot.settings, shot.tone) = (BloomSettings::default(), tone(2.0, 1.3, true));
        shot.tone.curve = curve;
        let (narrow, wide) = (
            shot.whole::<Rgb565>(Simd::best()),
            shot.whole::<Xrgb8888>(Simd::best()),
        );
        for channel in 0..3 {
            // Averaging takes the dither away.
            let narrow = shot.plane::<Rgb565>(&narrow, channel).reduced(4);
            let decibels = psnr(&narrow, &shot.plane::<Xrgb8888>(&wide, channel).reduced(4));
            println!("RGB565 at {height} rows, {curve:?}, channel {channel}: {decibels:.1} dB");
            assert!(decibels > 45.0, "{decibels} dB");
        }
        assert_same_everywhere::<Rgb565>(&shot);
    }
}

#[test]
fn a_wide_frame_has_no_seams() {
    // The glow is enlarged in strips, and the pattern repeats many times across them.
    for reduction in [2, 4] {
        let mut shot = Shot::new(size(4200, 2), |x, _| u32::from(x % 24 < 9) * 0xff00);
        shot.pyramid = Pyramid::new(shot.size, reduction, 2).unwrap();
        let glow = shot.glow().values;
        assert!(glow[96] > glow[112] && glow[96..4000] == glow[120..4024]);
    }
}

#[test]
fn extreme_parameters_saturate() {
    let extremes = [Fx::MIN, Fx::ZERO, Fx::DELTA, Fx::ONE, Fx::MAX];
    let mut shot = Shot::new(size(37, 9), |x, _| if x < 20 { u32::MAX } else { 0 });
    for case in 0..5 * 5 * 5 * 5 * 2 {
        let pick = |digit: u32| extremes[case / 5usize.pow(digit) % 5];
        shot.pyramid = Pyramid::new(shot.size, 4, Pyramid::MAX_LEVELS).unwrap();
        (shot.settings.threshold, shot.settings.strength) = (pick(0), pick(1));
        (shot.tone.ratio, shot.tone.exposure) = (Ratio::new(pick(2)), pick(3));
        shot.tone.dither = case >= 625;
        let glowing = shot.whole::<Xrgb8888>(Simd::best());
        assert_eq!(glowing, shot.whole::<Xrgb8888>(Simd::SCALAR));
        // A sum that wrapped would come out darker than the picture alone.
        let plain = shot.mapped::<Xrgb8888>(Simd::best());
        assert!(
            glowing.iter().zip(plain).all(|(&a, b)| a >= b),
            "case {case}"
        );
    }
    for size in [size(Size::MAX_SIDE, 1), size(1, Size::MAX_SIDE)] {
        let white = Shot::new(size, |_, _| u32::MAX).whole::<Rgb565>(Simd::best());
        assert!(white.iter().all(|&pixel| pixel == 0xffff));
    }
}

#[test]
fn buffers_that_do_not_fit_are_refused() {
    let mut shot = Shot::lamps(size(16, 16));
    shot.pyramid = Pyramid::new(shot.size, 4, 2).unwrap();
    assert_eq!(Pyramid::new(shot.size, 3, 4), None);
    assert_eq!(Pyramid::new(shot.size, 4, 0), None);
    let mut short = vec![0; shot.pyramid.words() - 1];
    assert!(
        Bloom::new(
            shot.pyramid,
            shot.settings,
            shot.tone,
            &mut short,
            Simd::SCALAR
        )
        .is_err()
    );

    let (mut memory, mut hdr, mut output) = (Vec::new(), [0; 256], [0; 256]);
    let mut bloom = shot.bloom(&mut memory, Simd::SCALAR);
    for (size, top, count) in [
        (shot.size, 2, 64),
        (shot.size, 4, 48),
        (size(15, 16), 0, 240),
    ] {
        assert_eq!(
            bloom.extract(&rows(size, top, &mut hdr[..count])),
            Err(BufferError)
        );
    }
    let mut second = bloom.extractors(4).nth(1).unwrap();
    for (top, result) in [(0, Err(BufferError)), (4, Ok(())), (8, Err(BufferError))] {
        assert_eq!(
            second.extract(&rows(shot.size, top, &mut hdr[..64])),
            result
        );
    }
    let mut lower = rows::<Rgb565>(shot.size, 8, &mut output);
    let upper = rows(shot.size, 0, &mut hdr[..128]);
    assert_eq!(bloom.blur().resolve(&upper, &mut lower), Err(BufferError));
    assert_eq!(
        shot.tone.map(&upper, &mut lower, Simd::SCALAR),
        Err(BufferError)
    );
}

#[test]
fn scroll_counts_rows_from_the_top_of_the_frame() {
    let mut band = [1, 2, 3, 4, 5, 1, 2, 3, 4, 5];
    let offset = |y| if y == 7 { 6 } else { i32::MIN };
    scroll(&mut rows::<Rgb565>(size(5, 9), 7, &mut band), offset);
    assert_eq!(band, [5, 1, 2, 3, 4, 4, 5, 1, 2, 3]);
}
