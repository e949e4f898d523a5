//! What happens to a picture once it is drawn: exposure, tone mapping, bloom, star glare, depth of
//! field, lens filters and raster scroll.
//!
//! Everything here reads and writes bands of rows, so a frame never has to be whole in memory.
//! [`Tone`] alone turns the HDR-ratio buffer into display pixels; [`Bloom`] and [`Star`] do so
//! with glow. [`DepthOfField`] and a [`Vignette`] change the buffer beforehand.
//!
//! ```
//! use halation_core::image::{Rgb565, Rows, Size};
//! use halation_core::lanes::Simd;
//! use halation_core::post::{Bloom, BloomSettings, Pyramid, Tone};
//!
//! const SIZE: Size = Size::new(160, 120).unwrap();
//! const PYRAMID: Pyramid = Pyramid::for_size(SIZE);
//! let (mut hdr, mut screen) = ([0; SIZE.pixels()], [0; SIZE.pixels()]);
//! hdr[160 * 60..160 * 62].fill(0xff_ff_ff); // Two rows, twice as bright as white.
//!
//! let mut memory = [0; PYRAMID.words()];
//! Bloom::new(PYRAMID, BloomSettings::default(), Tone::default(), &mut memory, Simd::best())?
//!     .apply(&Rows::new(SIZE, 0, &mut hdr)?, &mut Rows::<Rgb565>::new(SIZE, 0, &mut screen)?)?;
//!
//! assert_eq!(screen[160 * 60], 0xffff);
//! assert_ne!(screen[160 * 57], 0);
//! # Ok::<(), halation_core::image::BufferError>(())
//! ```

mod bloom;
mod blur;
mod columns;
mod course;
mod dof;
mod enlarge;
mod exposure;
mod extract;
mod filters;
mod held;
mod level;
mod meter;
mod narrow;
mod pyramid;
mod resample;
mod resolve;
mod rgb565;
mod scroll;
mod star;
mod texel;
mod tone;
mod wide;

pub use bloom::{Bloom, BloomSettings, Glow};
pub use dof::{Defocus, DepthOfField, LayerSettings, Layers, Optics, Splitter};
pub use extract::Extractor;
pub use filters::{FilterKey, LensFilter, Vignette};
pub(crate) use meter::decayed;
pub use meter::{AutoExposure, brightness};
pub use pyramid::Pyramid;
pub use scroll::scroll;
pub use star::{Star, StarGrid, StarSettings};
pub use tone::{Curve, Tone, exposure, exposure_value};
