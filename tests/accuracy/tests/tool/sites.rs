//! Where slips are planted.
//!
//! When a change to the core loses a site, set `right` to the expression as it now stands, or to
//! another that the subject's checks depend on, and `wrong` to the same with a sign flipped or a
//! rounding term dropped. It must be a whole expression, occur once in its file, and not be needed
//! at compile time. Then see that it is caught:
//!
//! ```sh
//! cargo test --workspace --all-features --test tool -- --ignored --nocapture
//! ```

pub struct Site {
    /// Whose checks must break.
    pub subject: &'static str,
    /// From `core/src`.
    pub file: &'static str,
    pub right: &'static str,
    pub wrong: &'static str,
}

const fn site(
    subject: &'static str,
    file: &'static str,
    right: &'static str,
    wrong: &'static str,
) -> Site {
    Site {
        subject,
        file,
        right,
        wrong,
    }
}

#[rustfmt::skip]
pub const SITES: &[Site] = &[
    // Dropped rounding terms.
    site("functions", "math/functions.rs", "LOGARITHM.at(top << 1) + 32", "LOGARITHM.at(top << 1)"),
    site("algebra", "math/wide.rs", "wrapping_dot(a, b, 1 << (SHIFT - 1))", "wrapping_dot(a, b, 0)"),
    site("projection", "geometry/projector.rs", "wide::product(fraction as i32, self.half_side) + (1 << 27)", "wide::product(fraction as i32, self.half_side)"),
    site("lightning", "lightning/relaxation.rs", "(neighbours - own * 6) * factor + (1 << (BITS - 1))", "(neighbours - own * 6) * factor"),
    // Flipped signs.
    site("functions", "math/angle.rs", "2 * QUARTER_TURN - quadrant", "2 * QUARTER_TURN + quadrant"),
    site("algebra", "math/quaternion.rs", "part([z, w, less_x], y)", "part([z, w, x], y)"),
    site("shading", "light/equation.rs", "sky[i] - ground[i]", "ground[i] - sky[i]"),
    site("shading", "raster/sampler.rs", "place & 0xff", "(place.splat(0) - place) & 0xff"),
    site("bloom", "post/level.rs", "below.saturating_sub(1)", "below.saturating_add(1)"),
    site("star", "post/star/streak.rs", "[cos, -sin]", "[cos, sin]"),
    site("dof", "post/dof/optics.rs", "nearness * self.toward - self.focus", "nearness * -self.toward - self.focus"),
    site("tone", "post/meter.rs", "Fx::from_bits(mean as i32) + to_white", "Fx::from_bits(mean as i32) - to_white"),
    site("vignette", "post/filters/vignette.rs", "square(x, self.step) + self.start", "square(x, self.step) - self.start"),
    site("sky", "sky/air.rs", "Fx::ONE.to_bits() - cosine", "Fx::ONE.to_bits() + cosine"),
    site("shadows", "shadow/blob.rs", "point - toward.times(along)", "point + toward.times(along)"),
    site("skinning", "motion/skin.rs", "other[i] - first[i]", "first[i] - other[i]"),
    site("sand", "sand/wind.rs", "z + (down >> 8)", "z - (down >> 8)"),
    site("whiteboard", "whiteboard/sheet.rs", "radius + TEXEL / 2", "radius - TEXEL / 2"),
];
