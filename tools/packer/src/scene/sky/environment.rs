//! An equirectangular image as spherical harmonics.
//!
//! Light adds up in linear terms, and the engine multiplies display-referred colours. So the image
//! is blurred in linear light, as a matt surface sees it; what such a surface would show is taken
//! through the sRGB curve; and nine coefficients are fitted to that.

use std::f64::consts::{PI, TAU};
use std::path::Path;

use anyhow::{Context, Result};
use glam::{DVec3, Vec3};
use halation_core::image::Color;
use halation_core::light::Harmonics;
use image::{ImageFormat, Rgb, Rgb32FImage};

use crate::import::{self, color};
use crate::studio::fixed;

/// What a matt surface keeps of each harmonic.
const MATT: [f64; 9] = {
    let (linear, quadratic) = (2.0 / 3.0, 0.25);
    [
        1.0, linear, linear, linear, quadratic, quadratic, quadratic, quadratic, quadratic,
    ]
};
/// How many normals the fit looks at, round and down.
const NORMALS: (u32, u32) = (128, 64);
/// Beyond the sun in any photograph, and no danger to a sum.
const BRIGHTEST: f32 = 1e9;

/// The image in linear light.
pub fn load(path: &Path) -> Result<Rgb32FImage> {
    let context = || format!("cannot read the image {}", path.display());
    let bytes = import::files::read(path).with_context(context)?;
    if bytes.starts_with(b"#?") {
        let image = image::load_from_memory_with_format(&bytes, ImageFormat::Hdr);
        return Ok(image.with_context(context)?.into_rgb32f());
    }
    let image = import::load_image(path)?;
    let linear = |byte: usize| color::linear(Vec3::splat(byte as f32 / 255.0)).x;
    let levels: [f32; 256] = std::array::from_fn(linear);
    Ok(Rgb32FImage::from_fn(
        image.width(),
        image.height(),
        |x, y| Rgb([0, 1, 2].map(|i| levels[usize::from(image[(x, y)][i])])),
    ))
}

/// The image's middle lies at an azimuth of `rotation` degrees.
pub fn harmonics(image: &Rgb32FImage, rotation: f64) -> Harmonics {
    let radiance = project(image.dimensions(), rotation.to_radians(), |at, _| {
        Vec3::from(image[at].0).min(Vec3::splat(BRIGHTEST))
    });
    let shown = project(NORMALS, 0.0, |_, basis| {
        let terms = (0..9).map(|i| radiance[i] * MATT[i] * basis[i]);
        color::display(terms.sum::<DVec3>().as_vec3())
    });
    let coefficient = |i: usize| (shown[i] / MATT[i]).to_array().map(fixed);
    Harmonics {
        coefficients: std::array::from_fn(|i| Color::from(coefficient(i))),
    }
}

/// The coefficients of a colour that is given for each texel, and the harmonics there.
fn project(
    (width, height): (u32, u32),
    rotation: f64,
    color: impl Fn((u32, u32), &[f64; 9]) -> Vec3,
) -> [DVec3; 9] {
    // A tiny image's texels are split, since each stands for more than one direction.
    let (across, down) = (
        NORMALS.0.div_ceil(width.max(1)),
        NORMALS.1.div_ceil(height.max(1)),
    );
    let (columns, rows) = (width * across, height * down);
    let azimuth = |x: u32| ((f64::from(x) + 0.5) / f64::from(columns) - 0.5) * TAU + rotation;
    let azimuths: Vec<_> = (0..columns).map(|x| azimuth(x).sin_cos()).collect();
    let mut sums = [DVec3::ZERO; 9];
    for y in 0..rows {
        let polar = |part: f64| (f64::from(y) + part) / f64::from(rows) * PI;
        let solid_angle = (polar(0.0).cos() - polar(1.0).cos()) * TAU / f64::from(columns);
        let (level, up) = polar(0.5).sin_cos();
        for (x, (east, north)) in (0..).zip(&azimuths) {
            let basis = basis(DVec3::new(east * level, up, -north * level));
            let light = color((x / across, y / down), &basis).as_dvec3() * solid_angle;
            for (sum, harmonic) in sums.iter_mut().zip(basis) {
                *sum += light * harmonic;
            }
        }
    }
    sums
}

/// In the order of [`Harmonics::coefficients`].
fn basis(DVec3 { x, y, z }: DVec3) -> [f64; 9] {
    let [linear, mixed] = [0.488_603, 1.092_548];
    [
        0.282_095,
        linear * y,
        linear * z,
        linear * x,
        mixed * x * y,
        mixed * y * z,
        mixed * x * z,
        0.315_392 * (3.0 * z * z - 1.0),
        0.546_274 * (x * x - y * y),
    ]
}
