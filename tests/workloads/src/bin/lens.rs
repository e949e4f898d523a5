//! Times each post effect alone, on one thread, from a whole HDR frame to 32-bit pixels.

use std::hint::black_box;
use std::time::Instant;

use halation_core::image::{BufferError, Rows, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::Fx;
use halation_core::post::{
    Bloom, BloomSettings, Curve, DepthOfField, LayerSettings, Layers, Optics, Pyramid, Star,
    StarGrid, StarSettings, Tone, Vignette,
};
use halation_core::raster::DepthScale;

const SIZES: [Size; 2] = [Size::new(640, 448).unwrap(), Size::new(1920, 1080).unwrap()];
const ROUNDS: usize = 40;
const SCALE: DepthScale = DepthScale {
    near: Fx::lit("0.125"),
    far: Fx::MAX,
    is_perspective: true,
};

/// A frame, and all that an effect may need to finish it.
struct Bench<'a> {
    size: Size,
    hdr: Rows<'a, Xrgb8888>,
    depth: &'a [u32],
    memory: &'a mut [u32],
    output: Rows<'a, Xrgb8888>,
}

type Effect = fn(&mut Bench<'_>) -> Result<(), BufferError>;

const EFFECTS: [(&str, Effect); 6] = [
    ("Tone", |it| {
        tone(Curve::Clamp).map(&it.hdr, &mut it.output, Simd::best())
    }),
    ("Bloom and tone", |it| bloom(it, Curve::Clamp)),
    ("Bloom and the three-band curve", |it| {
        bloom(it, Curve::ThreeBand)
    }),
    ("Star glare and tone", |it| {
        let (grid, settings) = (StarGrid::for_size(it.size), StarSettings::default());
        Star::new(grid, settings, tone(Curve::Clamp), it.memory, Simd::best())?
            .apply(&it.hdr, &mut it.output)
    }),
    ("Depth of field", |it| {
        let layers = Layers::for_size(it.size, LayerSettings::DEFAULT);
        DepthOfField::new(layers, Optics::default(), SCALE, it.memory, Simd::best())?.apply(
            &mut it.hdr,
            it.depth,
            true,
        )
    }),
    ("Vignette", |it| {
        Vignette::default().apply(&mut it.hdr, true, Simd::best());
        Ok(())
    }),
];

fn tone(curve: Curve) -> Tone {
    Tone {
        curve,
        dither: true,
        ..Tone::default()
    }
}

fn bloom(it: &mut Bench<'_>, curve: Curve) -> Result<(), BufferError> {
    let (pyramid, settings) = (Pyramid::for_size(it.size), BloomSettings::default());
    Bloom::new(pyramid, settings, tone(curve), it.memory, Simd::best())?
        .apply(&it.hdr, &mut it.output)
}

/// A near ball that is bright enough to glow, and a lamp with rays, over a floor that recedes.
fn picture(size: Size) -> (Vec<u32>, Vec<u32>) {
    let places = (0..size.height()).flat_map(|y| (0..size.width()).map(move |x| [x, y]));
    let pixels = places.map(|place| {
        let [x, y] = place.map(|it| f64::from(it) / f64::from(size.height()));
        let (color, distance) = match [(x - 0.6).hypot(y - 0.5), (x - 1.2).hypot(y - 0.3)] {
            [..0.3, _] => (0x90_88_70, 1.0),
            [_, ..0.03] => (0xff_e0_a0, 3.0),
            _ => (0x18_20_28, 2.0 / (y + 0.01)),
        };
        (color, SCALE.nearness(Fx::from_num(distance)) as u32)
    });
    pixels.unzip()
}

fn least_milliseconds(size: Size, effect: Effect) -> Result<f64, BufferError> {
    let (colors, depth) = picture(size);
    let [mut hdr, mut output, mut memory] = [1, 1, 2].map(|it| vec![0; it * size.pixels()]);
    (0..ROUNDS).try_fold(f64::MAX, |least, _| {
        hdr.copy_from_slice(&colors);
        let mut bench = Bench {
            size,
            hdr: Rows::new(size, 0, &mut hdr)?,
            depth: &depth,
            memory: &mut memory,
            output: Rows::new(size, 0, &mut output)?,
        };
        let start = Instant::now();
        effect(black_box(&mut bench))?;
        Ok(least.min(start.elapsed().as_secs_f64() * 1e3))
    })
}

fn main() -> Result<(), BufferError> {
    println!("| Milliseconds | 640x448 | 1920x1080 |\n|---|--:|--:|");
    for (name, effect) in EFFECTS {
        let [small, large] = SIZES.map(|size| least_milliseconds(size, effect));
        println!("| {name} | {:.2} | {:.2} |", small?, large?);
    }
    Ok(())
}
