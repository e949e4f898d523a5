//! Depth of field: what is behind the focus and what is in front are blurred apart, in small
//! pictures, and then laid over the frame.

mod blend;
mod layers;
mod optics;
mod split;
mod spread;

pub use layers::{LayerSettings, Layers};
pub use optics::Optics;

use self::blend::Blend;
use self::layers::{Planes, Side};
use self::optics::Ramp;
use self::split::{Blocks, Mark, Split};
use super::columns::run;
use super::enlarge::{Band, Picture};
use super::level::Level;
use crate::image::{BufferError, Rows, Size, Xrgb8888};
use crate::lanes::Simd;
use crate::raster::{Depth, DepthScale};

/// One side of the focus, and what it has so far.
#[derive(Clone, Copy, Debug)]
struct Half<T> {
    side: Side,
    ramp: Ramp,
    texels: T,
}

/// One frame's depth of field, while it collects what is out of focus.
/// Against the same layers in floats, its PSNR is at least 48 dB.
///
/// [`Self::apply`] does everything for a whole frame. Without one, [`Self::split`] every band,
/// [`Self::blur`] once, and then [`Defocus::blend`] every band. It changes the HDR buffer, whose
/// spare top bytes it also uses, so tone mapping comes afterwards.
///
/// ```
/// use halation_core::image::{Rows, Size};
/// use halation_core::post::{DepthOfField, LayerSettings, Layers, Optics};
/// use halation_core::{lanes::Simd, math::Fx, raster::DepthScale};
///
/// const SIZE: Size = Size::new(160, 120).unwrap();
/// const LAYERS: Layers = Layers::for_size(SIZE, LayerSettings::DEFAULT);
/// let scale = DepthScale { near: Fx::lit("0.25"), far: Fx::lit("100"), is_perspective: true };
/// let optics = Optics { focus: Fx::ONE, ..Optics::default() };
/// let (mut hdr, depth) = ([0; SIZE.pixels()], [0_u16; SIZE.pixels()]); // All at infinity.
/// hdr[160 * 60..160 * 61].fill(0xff_ff_ff);
///
/// let mut memory = [0; LAYERS.words()];
/// DepthOfField::new(LAYERS, optics, scale, &mut memory, Simd::best())?
///     .apply(&mut Rows::new(SIZE, 0, &mut hdr)?, &depth, false)?;
///
/// assert_ne!(hdr[160 * 58] & 0xff, 0);
/// # Ok::<(), halation_core::image::BufferError>(())
/// ```
#[derive(Debug)]
pub struct DepthOfField<'a> {
    size: Size,
    halves: [Option<Half<&'a mut [u32]>>; 2],
    simd: Simd,
}

impl<'a> DepthOfField<'a> {
    /// Starts a frame whose depth is drawn at `scale`. It touches no memory, so make a new one for
    /// each.
    ///
    /// # Errors
    /// If `memory` is shorter than [`Layers::words`].
    pub fn new(
        layers: Layers,
        optics: Optics,
        scale: DepthScale,
        memory: &'a mut [u32],
        simd: Simd,
    ) -> Result<Self, BufferError> {
        let mut memory = memory.get_mut(..layers.words()).ok_or(BufferError)?;
        let halves = layers.sides.map(|side| {
            let side = side?;
            let (ramp, texels) = (
                Ramp::new(optics, scale, side),
                memory.split_off_mut(..side.words())?,
            );
            Some(Half { side, ramp, texels })
        });
        let size = layers.size;
        Ok(Self { size, halves, simd })
    }

    /// Blurs a whole frame in place. See [`Defocus::blend`] for `dither`.
    ///
    /// # Errors
    /// Unless it is a whole frame of the layers' size, with a depth word for each pixel.
    pub fn apply<D: Depth>(
        mut self,
        hdr: &mut Rows<Xrgb8888>,
        depth: &[D],
        dither: bool,
    ) -> Result<(), BufferError> {
        if hdr.range() != (0..self.size.height()) {
            return Err(BufferError);
        }
        self.split(hdr, depth)?;
        self.blur().blend(hdr, dither)
    }

    /// Collects what is out of focus in a band, and [marks](Defocus::mark) its pixels. Every row
    /// must pass through here once, in any order.
    ///
    /// # Errors
    /// If the frame has another size, `depth` is too short, or the band cuts through a block.
    /// Bands of a multiple of [`Pyramid::BAND_ROWS`](super::Pyramid::BAND_ROWS) never do.
    pub fn split<D: Depth>(
        &mut self,
        hdr: &mut Rows<Xrgb8888>,
        depth: &[D],
    ) -> Result<(), BufferError> {
        let mut whole = self.splitters(u16::MAX).next().ok_or(BufferError)?;
        whole.split(hdr, depth)
    }

    /// Shares out [`Self::split`] for threads: one part for each `band_rows` of the frame, from the
    /// top down.
    pub fn splitters(&mut self, band_rows: u16) -> impl Iterator<Item = Splitter<'_>> {
        let (size, simd, band_rows) = (self.size, self.simd, band_rows.max(4));
        let mut halves = self.halves.each_mut().map(|half| {
            let &mut Half {
                side,
                ramp,
                ref mut texels,
            } = half.as_mut()?;
            let (mut planes, _) = side.planes(side.finest, &mut texels[side.scratch_words()..]);
            planes.colors = planes.colors.map(|it| &mut it[side.slack(side.finest)..]);
            Some(Half {
                side,
                ramp,
                texels: planes,
            })
        });
        let tops = (0..size.height()).step_by(band_rows.into());
        tops.map(move |top| Splitter {
            size,
            top,
            simd,
            halves: halves.each_mut().map(|half| {
                let &mut Half {
                    side,
                    ramp,
                    ref mut texels,
                } = half.as_mut()?;
                let count = usize::from(band_rows >> side.finest) * side.level(side.finest).width;
                Some(Half {
                    side,
                    ramp,
                    texels: texels.take(count),
                })
            }),
        })
    }

    /// Blurs the layers.
    pub fn blur(self) -> Defocus<'a> {
        let Self { size, halves, simd } = self;
        let halves = halves.map(|half| {
            let Half { side, ramp, texels } = half?;
            let texels = spread::spread(side, texels, simd)?;
            Some(Half { side, ramp, texels })
        });
        Defocus { size, halves, simd }
    }
}

/// One band's share of a [`DepthOfField`], which can go to another thread.
#[derive(Debug)]
pub struct Splitter<'a> {
    size: Size,
    top: u16,
    halves: [Option<Half<Planes<'a>>>; 2],
    simd: Simd,
}

impl Splitter<'_> {
    /// Does [`DepthOfField::split`] for rows inside this band.
    ///
    /// # Errors
    /// As there, or if the rows are outside this band.
    pub fn split<D: Depth>(
        &mut self,
        hdr: &mut Rows<Xrgb8888>,
        depth: &[D],
    ) -> Result<(), BufferError> {
        let (band, depth) = (Level::of_band(hdr), depth_of(self.size, hdr, depth)?);
        for half in self.halves.iter_mut().flatten() {
            let (side, ramp) = (half.side, half.ramp);
            let under = Level::under(hdr, side.finest, usize::from(self.top >> side.finest));
            let planes = under
                .and_then(|it| half.texels.get(it))
                .ok_or(BufferError)?;
            let split = Split {
                ramp,
                marks: !side.is_front,
                band,
                pixels: hdr.pixels_mut(),
                depth,
                planes,
            };
            match side.finest {
                1 => run(self.simd, Blocks::<D, 2>(split)),
                _ => run(self.simd, Blocks::<D, 4>(split)),
            }
        }
        Ok(())
    }
}

/// One frame's blurred layers, which any number of threads can lay over their bands.
#[derive(Clone, Copy, Debug)]
pub struct Defocus<'a> {
    size: Size,
    halves: [Option<Half<[&'a [u32]; 2]>>; 2],
    simd: Simd,
}

impl Defocus<'_> {
    /// Notes in each pixel's top byte how far behind the focus it is. Only a band that has been
    /// drawn again since it was [split](DepthOfField::split) needs this.
    ///
    /// # Errors
    /// If the frame has another size, or `depth` is too short.
    pub fn mark<D: Depth>(&self, hdr: &mut Rows<Xrgb8888>, depth: &[D]) -> Result<(), BufferError> {
        let (depth, pixels) = (depth_of(self.size, hdr, depth)?, hdr.pixels_mut());
        if let Some(Half { ramp, .. }) = self.halves[0] {
            self.simd.run(Mark {
                ramp,
                pixels,
                depth,
            });
        }
        Ok(())
    }

    /// Blurs a marked band of any height. `dither` keeps smooth blur from showing the buffer's steps.
    ///
    /// # Errors
    /// If the frame has another size.
    pub fn blend(&self, hdr: &mut Rows<Xrgb8888>, dither: bool) -> Result<(), BufferError> {
        if hdr.frame_size() != self.size {
            return Err(BufferError);
        }
        for &Half { side, texels, .. } in self.halves.iter().flatten() {
            let picture = Picture {
                planes: texels,
                level: side.level(side.finest),
                shift: side.finest,
            };
            Band::in_place(hdr).lay(Blend::new(side, dither), picture, self.simd);
        }
        Ok(())
    }
}

/// A word for each pixel of a band, which must be of a frame of this size.
fn depth_of<'a, D>(
    size: Size,
    hdr: &Rows<Xrgb8888>,
    depth: &'a [D],
) -> Result<&'a [D], BufferError> {
    let depth = depth.get(..hdr.pixels().len());
    depth
        .filter(|_| hdr.frame_size() == size)
        .ok_or(BufferError)
}
