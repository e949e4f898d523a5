//! Automatic exposure: how bright a picture is, and how a camera gets used to that.

use crate::image::{Format, Ratio, Rows, Xrgb8888};
use crate::math::{Fx, exp2, log2, recip};

/// Rec. 709's shares of red, green and blue, in 256ths.
const LUMA: [u32; 3] = [54, 183, 19];
/// The luma of a pixel at the top of the buffer's range.
const FULL_SCALE: i32 = 255 << 8;

/// The base-2 logarithm of some rows' geometric mean luminance, where white is 0.
/// It is within 0.01 stop.
///
/// No pixel counts as darker than 1/255. A few hundred pixels are enough to meter a scene by.
pub fn brightness(hdr: &Rows<Xrgb8888>, ratio: Ratio) -> Fx {
    let darkest = recip(ratio.get()).to_bits() as u32 >> 8;
    // Multiplying the pixels together, in floating point by hand, leaves one logarithm to take.
    let (mut mantissa, mut exponent) = (1_u32 << 15, 0_i64);
    for &pixel in hdr.pixels() {
        let [r, g, b] = Xrgb8888::to_rgb(pixel).map(u32::from);
        let product = mantissa * (r * LUMA[0] + g * LUMA[1] + b * LUMA[2]).max(darkest);
        let excess = product.ilog2() - 15;
        (mantissa, exponent) = (product >> excess, exponent + i64::from(excess));
    }
    let fraction = log2(Fx::from_bits(2 * mantissa as i32));
    let mean = ((exponent << 16) + i64::from(fraction.to_bits())) / hdr.pixels().len() as i64;
    let to_white = log2(ratio.get()) - log2(Fx::from_bits(FULL_SCALE)) - Fx::ONE * 16;
    Fx::from_bits(mean as i32) + to_white
}

/// A camera that sets its own exposure. Its EV counts from the one whose gain is 1.
///
/// ```
/// use halation_core::image::{Ratio, Rows, Size};
/// use halation_core::math::Fx;
/// use halation_core::post::{AutoExposure, brightness, exposure};
///
/// let mut probe = [0x5c_5c_5c; 16 * 12]; // 0.72 of white: two stops too bright.
/// let probe = Rows::new(Size::new(16, 12).unwrap(), 0, &mut probe)?;
/// let (auto, mut ev) = (AutoExposure::default(), Fx::ZERO);
/// for _ in 0..300 {
///     ev = auto.adapt(ev, brightness(&probe, Ratio::default()), Fx::ONE / 60);
/// }
/// assert!(exposure(ev, Fx::ZERO).dist(Fx::lit("0.25")) < 0.01);
/// # Ok::<(), halation_core::image::BufferError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AutoExposure {
    /// What it brings the picture's mean luminance to.
    pub grey: Fx,
    /// The most stops that it goes either way.
    pub range: Fx,
    /// The seconds in which it goes 63% of the way.
    pub time: Fx,
}

impl AutoExposure {
    /// The EV that it settles on at some [`brightness`].
    pub fn target(self, brightness: Fx) -> Fx {
        let range = self.range.max(Fx::ZERO);
        let stops = brightness.saturating_sub(log2(self.grey.max(Fx::DELTA)));
        stops.clamp(-range, range)
    }

    /// The EV so many `seconds` after it was `ev`.
    pub fn adapt(self, ev: Fx, brightness: Fx, seconds: Fx) -> Fx {
        let target = self.target(brightness);
        target.saturating_add(decayed(ev.saturating_sub(target), seconds, self.time))
    }
}

impl Default for AutoExposure {
    fn default() -> Self {
        const {
            Self {
                grey: Fx::lit("0.18"),
                range: Fx::lit("2"),
                time: Fx::lit("0.5"),
            }
        }
    }
}

/// `gap * e^(-seconds / time)`, rounded toward zero so that it comes to rest.
pub(crate) fn decayed(gap: Fx, seconds: Fx, time: Fx) -> Fx {
    let halvings = seconds.max(Fx::ZERO).saturating_mul(Fx::LOG2_E);
    let left = exp2(-halvings.saturating_div(time.max(Fx::DELTA)));
    let size = gap.saturating_abs().saturating_mul(left);
    if gap < 0 { -size } else { size }
}
