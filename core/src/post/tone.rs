//! Exposure and tone mapping.

use super::resolve::Finish;
use crate::image::{BufferError, Format, Ratio, Rows, Xrgb8888};
use crate::lanes::Simd;
use crate::math::{Fx, exp2, log2};

/// At this gain everything but black is as bright as white already.
pub(super) const MAX_GAIN: Fx = Fx::lit("255");

/// The gain of a camera set to `ev`, when `reference` gives a gain of 1. Each step up halves it.
///
/// ```
/// use halation_core::{math::Fx, post::exposure};
///
/// assert_eq!(exposure(Fx::lit("14"), Fx::lit("12")), Fx::lit("0.25"));
/// ```
pub fn exposure(ev: Fx, reference: Fx) -> Fx {
    exp2(reference.saturating_sub(ev))
}

/// The EV of an aperture and a shutter speed, both as a camera shows them: 125 is 1/125 s.
///
/// ```
/// use halation_core::{math::Fx, post::exposure_value};
///
/// assert_eq!(exposure_value(Fx::lit("4"), Fx::lit("64")), 10);
/// ```
pub fn exposure_value(f_number: Fx, shutter_speed: Fx) -> Fx {
    let stops = |x: Fx| log2(x.max(Fx::DELTA));
    stops(f_number) * 2 + stops(shutter_speed)
}

/// What becomes of exposed light, `y`, as it nears white and passes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Curve {
    /// `min(y, 1)`: the cheapest, and highlights burn out.
    #[default]
    Clamp,
    /// `min(y, 0.2 + 0.6y, 0.6 + 0.2y, 1)`: highlights keep their shape and colour up to 2.
    ThreeBand,
}

/// How the HDR-ratio buffer becomes display pixels: scaled by the exposure, then through a curve.
///
/// ```
/// use halation_core::image::{Rows, Size, Xrgb8888};
/// use halation_core::{lanes::Simd, post::Tone};
///
/// let size = Size::new(1, 1).unwrap();
/// let (mut hdr, mut screen) = ([0xc0_40_10], [0]);
/// let mut rows = Rows::<Xrgb8888>::new(size, 0, &mut screen)?;
/// Tone::default().map(&Rows::new(size, 0, &mut hdr)?, &mut rows, Simd::best())?;
/// assert_eq!(screen, [0xff_80_20]);
/// # Ok::<(), halation_core::image::BufferError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tone {
    /// The ratio that the buffer was drawn with.
    pub ratio: Ratio,
    /// What brightness is multiplied by. See [`exposure`].
    pub exposure: Fx,
    /// How highlights are brought down to white.
    pub curve: Curve,
    /// Whether to hide the output's steps under a 4x4 pattern that is fixed to the frame.
    pub dither: bool,
}

impl Tone {
    /// Maps some rows of the HDR-ratio buffer to the same rows of the output.
    /// Bytes are within 1 of the exact curve, and dithered RGB565 averages to within 1.45.
    ///
    /// # Errors
    /// If they are not the same rows of frames of one size.
    pub fn map<F: Format>(
        self,
        hdr: &Rows<Xrgb8888>,
        output: &mut Rows<F>,
        simd: Simd,
    ) -> Result<(), BufferError> {
        let (tone, glow) = (self, None);
        Finish { tone, glow, simd }.resolve(hdr, output)
    }

    /// The [gain](Self::gain), rounded to so many fraction bits.
    pub(super) fn rounded_gain(self, bits: u32) -> i32 {
        ((self.gain().to_bits() >> (Fx::FRAC_NBITS - bits - 1)) + 1) >> 1
    }

    /// Output bytes for each byte of the buffer.
    pub(super) fn gain(self) -> Fx {
        let gain = self.ratio.get().saturating_mul(self.exposure);
        gain.clamp(Fx::ZERO, MAX_GAIN)
    }
}

impl Default for Tone {
    fn default() -> Self {
        Self {
            ratio: Ratio::default(),
            exposure: Fx::ONE,
            curve: Curve::Clamp,
            dither: false,
        }
    }
}
