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

/// The inverse of [`display`].
pub fn linear(display: Vec3) -> Vec3 {
    display.map(|value| {
        if value <= 0.040_45 {
            value / 12.92
        } else {
            ((value + 0.055) / 1.055).powf(2.4)
        }
    })
}

/// A surface's colour and alpha, from 0 to 1. Alpha is coverage, so it takes no curve.
pub fn display_with_alpha(linear: Vec4) -> Vec4 {
    display(linear.truncate())
        .extend(linear.w)
        .clamp(Vec4::ZERO, Vec4::ONE)
}

/// Dims a display-referred colour so that, fully lit and with emission added, it is as bright as
/// the sum of the two in linear light. Added as they are, a faint glow would wash it out.
pub fn leave_room(color: Vec4, linear_emission: Vec3) -> Vec4 {
    let linear = linear(color.truncate());
    (display(linear + linear_emission) - display(linear_emission)).extend(color.w)
}
