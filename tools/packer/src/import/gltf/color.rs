//! From glTF's linear colours to the display-referred ones that the engine lights.

use glam::{Vec3, Vec4};

/// The sRGB curve, continued above 1 so that brighter stays brighter.
pub fn display(linear: Vec3) -> Vec3 {
    linear.max(Vec3::ZERO).map(|value| {
        if value <= 0.003_130_8 {
            value * 12.92
        } else {
            1.055 * value.powf(1.0 / 2.4) - 0.055
        }
    })
}

/// A surface's colour and alpha, from 0 to 1. Alpha is coverage, so it takes no curve.
pub fn display_with_alpha(linear: Vec4) -> Vec4 {
    display(linear.truncate())
        .extend(linear.w)
        .clamp(Vec4::ZERO, Vec4::ONE)
}
