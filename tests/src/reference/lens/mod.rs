//! The tone curve, automatic exposure, star glare and depth of field in `f64`.

pub mod dof;
pub mod star;

use super::post::Plane;

/// The three-band curve, where 1 is white.
pub fn three_bands(light: f64) -> f64 {
    light.min(0.2 + 0.6 * light).min(0.6 + 0.2 * light).min(1.0)
}

/// The base-2 logarithm of the geometric mean luminance of some colours.
pub fn brightness(colors: &[[f64; 3]]) -> f64 {
    let luminance = |[r, g, b]: &[f64; 3]| 0.2126 * r + 0.7152 * g + 0.0722 * b;
    let stops = colors
        .iter()
        .map(|it| luminance(it).max(1.0 / 255.0).log2());
    stops.sum::<f64>() / colors.len() as f64
}

/// Two planes of one size, value by value.
fn combine(a: &Plane, b: &Plane, value: impl Fn(f64, f64) -> f64) -> Plane {
    Plane::from_fn(a.width, a.height, |x, y| value(a.at(x, y), b.at(x, y)))
}

/// The share of the light that a vignette leaves at a place, where the frame goes from -1 to 1.
pub fn vignette(strength: f64, radius: f64, [x, y]: [f64; 2]) -> f64 {
    let way = ((x * x + y * y) / 2.0 - radius * radius).max(0.0) / (1.0 - radius * radius);
    1.0 - strength * way * way * (3.0 - 2.0 * way)
}
