//! Single values, from floating point to fixed.

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3};
use halation_core::image::Color;
use halation_core::math::{Affine, Direction, Factor, Fx, Vec3};

/// A position, or an error if it is out of range.
pub fn point(point: DVec3) -> Result<Vec3> {
    let coordinate = |value: f64| {
        Fx::checked_from_num(value).with_context(|| {
            format!("{value} is too far from the origin: a scene must lie within 32767 units of it")
        })
    };
    Ok(Vec3::new(
        coordinate(point.x)?,
        coordinate(point.y)?,
        coordinate(point.z)?,
    ))
}

/// The unit vector along `vector`; zero if it has no direction.
pub fn direction(vector: DVec3) -> Direction {
    let [x, y, z] = vector.normalize_or_zero().to_array().map(Factor::from_num);
    Direction::new(x, y, z)
}

/// A matrix, or an error if an entry is out of range.
pub fn affine(transform: DAffine3) -> Result<Affine> {
    let entry = |value: f64| {
        Factor::checked_from_num(value)
            .with_context(|| format!("a matrix scales by {value}, and the limit is 127"))
    };
    let row = |index| {
        let row = transform.matrix3.row(index);
        anyhow::Ok(Direction::new(entry(row.x)?, entry(row.y)?, entry(row.z)?))
    };
    Ok(Affine {
        rows: [row(0)?, row(1)?, row(2)?],
        translation: point(transform.translation)?,
    })
}

/// A colour, limited to 64: the most that any HDR ratio holds.
pub fn color(color: glam::Vec3) -> Color {
    color.to_array().map(|channel| level(channel, 64.0)).into()
}

/// A value limited to `0..=most`, where NaN is 0.
pub(super) fn level(value: f32, most: f32) -> Fx {
    Fx::checked_from_num(value.clamp(0.0, most)).unwrap_or_default()
}

/// From 0..=1 to 0..=255.
pub(super) fn byte(fraction: f32) -> u8 {
    (fraction * 255.0).round() as u8
}
