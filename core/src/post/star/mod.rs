//! Star glare: the rays that a cross filter, or an iris's blades, draw from bright lights.

mod streak;

use self::streak::Streak;
use super::bloom::{Bloom, BloomSettings, Glow};
use super::extract::{Collector, Extractor, Response};
use super::pyramid::Pyramid;
use super::resample::{self, MARGINS};
use super::texel::Light;
use super::tone::Tone;
use crate::image::{BufferError, Format, Rows, Size, Xrgb8888};
use crate::lanes::Simd;
use crate::math::{Angle, Factor, Fx};

/// What has rays, and their shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StarSettings {
    /// Each channel has rays by how far it is above this after exposure. 1 is white.
    pub threshold: Fx,
    /// What the rays are multiplied by. At 1 they hold just the light above the threshold.
    pub strength: Fx,
    /// How many. They come in opposite pairs, from 2 to [`Self::MAX_RAYS`].
    pub rays: u8,
    /// Of the first ray, anticlockwise from the right.
    pub angle: Angle,
    /// Where a ray has faded to a sixteenth, as a fraction of the frame's height, up to 1.
    pub length: Fx,
}

impl StarSettings {
    /// The most rays that a star can have.
    pub const MAX_RAYS: u8 = 16;
}

impl Default for StarSettings {
    fn default() -> Self {
        const {
            Self {
                threshold: Fx::lit("1.2"),
                strength: Fx::lit("3"),
                rays: 6,
                angle: Angle::from_degrees(15),
                length: Fx::lit("0.25"),
            }
        }
    }
}

/// The small picture that rays are drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StarGrid {
    level: Pyramid,
    /// Whether the rays are drawn in bloom's memory.
    is_shared: bool,
}

impl StarGrid {
    /// Half the frame's size, or a quarter from 480 rows up.
    pub const fn for_size(size: Size) -> Self {
        Self::new(size, 480)
    }

    /// For boards: a quarter from 240 rows up.
    pub const fn coarse(size: Size) -> Self {
        Self::new(size, 240)
    }

    const fn new(size: Size, quarter_from: u16) -> Self {
        Self {
            level: Pyramid::single(size, size.height() >= quarter_from),
            is_shared: false,
        }
    }

    /// The same for a star that is always [streaked](Star::streak) over bloom of this shape. Where
    /// their pictures are of one size, that halves its memory.
    pub const fn over(self, bloom: Pyramid) -> Self {
        Self {
            is_shared: self.level.shift() == bloom.shift(),
            ..self
        }
    }

    /// How many `u32`s [`Star::new`] needs. They need not be cleared.
    pub const fn words(self) -> usize {
        let (level, pictures) = (self.level.level(0), if self.is_shared { 1 } else { 2 });
        pictures * level.texels() + Streak::scratch_words(level) + MARGINS
    }
}

/// One frame's star glare, while it collects the bright parts. It is used as
/// [`Bloom`] is, and both can share the last pass: see [`Self::streak`].
/// Against a true rotation in floats, its PSNR is at least 45 dB and its total light within 6%.
///
/// ```
/// use halation_core::image::{Rows, Size, Xrgb8888};
/// use halation_core::post::{Star, StarGrid, StarSettings, Tone};
/// use halation_core::{lanes::Simd, math::Angle};
///
/// const SIZE: Size = Size::new(160, 120).unwrap();
/// const GRID: StarGrid = StarGrid::for_size(SIZE);
/// let (mut hdr, mut screen) = ([0; SIZE.pixels()], [0; SIZE.pixels()]);
/// hdr[160 * 60 + 78..][..4].fill(0xff_ff_ff);
///
/// let cross = StarSettings { rays: 4, angle: Angle::ZERO, ..StarSettings::default() };
/// let mut memory = [0; GRID.words()];
/// Star::new(GRID, cross, Tone::default(), &mut memory, Simd::best())?
///     .apply(&Rows::new(SIZE, 0, &mut hdr)?, &mut Rows::<Xrgb8888>::new(SIZE, 0, &mut screen)?)?;
///
/// assert_ne!(screen[160 * 45 + 80], 0);
/// assert_eq!(screen[160 * 45 + 95], 0);
/// # Ok::<(), halation_core::image::BufferError>(())
/// ```
#[derive(Debug)]
pub struct Star<'a> {
    collector: Collector<'a>,
    settings: StarSettings,
    tone: Tone,
    scratch: &'a mut [u32],
    /// Empty if the grid shares bloom's memory.
    rays: &'a mut [u32],
}

impl<'a> Star<'a> {
    /// Starts a frame. It touches no memory, so make a new one for each.
    ///
    /// # Errors
    /// If `memory` is shorter than [`StarGrid::words`].
    pub fn new(
        grid: StarGrid,
        settings: StarSettings,
        tone: Tone,
        memory: &'a mut [u32],
        simd: Simd,
    ) -> Result<Self, BufferError> {
        let memory = memory.get_mut(..grid.words()).ok_or(BufferError)?;
        let level = grid.level.level(0);
        let (texels, rest) = memory.split_at_mut(level.texels());
        let (scratch, rays) = rest.split_at_mut(Streak::scratch_words(level) + MARGINS);
        let bright = BloomSettings {
            threshold: settings.threshold,
            strength: settings.strength,
        };
        Ok(Self {
            collector: Collector {
                pyramid: grid.level,
                response: Response::new(bright, tone.gain(), grid.level),
                simd,
                texels,
            },
            settings,
            tone,
            scratch,
            rays,
        })
    }

    /// Tone-maps a whole frame to `output`, with its rays.
    ///
    /// # Errors
    /// Unless both are whole frames of the grid's size.
    pub fn apply<F: Format>(
        mut self,
        hdr: &Rows<Xrgb8888>,
        output: &mut Rows<F>,
    ) -> Result<(), BufferError> {
        self.collector.extract_frame(hdr)?;
        self.streak(None)?.resolve(hdr, output)
    }

    /// As [`Bloom::extract`].
    ///
    /// # Errors
    /// As there.
    pub fn extract(&mut self, hdr: &Rows<Xrgb8888>) -> Result<(), BufferError> {
        self.collector.extract(hdr)
    }

    /// As [`Bloom::extractors`].
    pub fn extractors(&mut self, band_rows: u16) -> impl Iterator<Item = Extractor<'_>> {
        self.collector.extractors(band_rows)
    }

    /// Draws the bright parts out into rays. Any `bloom` of the same frame is blurred too, and
    /// both become one glow.
    ///
    /// # Errors
    /// If the bloom is of another size of frame, its first level is finer than the grid, or it is
    /// not what the grid is [over](StarGrid::over).
    pub fn streak(self, bloom: Option<Bloom<'a>>) -> Result<Glow<'a>, BufferError> {
        let (bright, settings) = (self.collector, self.settings);
        let (grid, level) = (bright.pyramid, bright.pyramid.level(0));
        let texels = match bloom.map(Bloom::blurred) {
            Some((pyramid, _))
                if pyramid.size() != grid.size() || pyramid.shift() < grid.shift() =>
            {
                return Err(BufferError);
            }
            Some((pyramid, glow)) if pyramid.shift() == grid.shift() => glow,
            _ if self.rays.is_empty() => return Err(BufferError),
            bloom => {
                self.rays.fill(0);
                if let Some((pyramid, glow)) = bloom {
                    let glow = (pyramid.level(0), &*glow);
                    for (y, row) in self.rays.chunks_mut(level.width).enumerate() {
                        resample::add_enlarged::<Light>(glow, y, self.scratch, row, bright.simd);
                    }
                }
                self.rays
            }
        };
        let pairs = i32::from(settings.rays.clamp(2, StarSettings::MAX_RAYS) / 2);
        let rows = i32::from(grid.size().height());
        let length = (settings.length.clamp(Fx::ZERO, Fx::ONE) * rows) >> grid.shift();
        for pair in 0..pairs {
            let angle = settings.angle + Angle::from_turns(Factor::ONE * pair / (2 * pairs));
            let gain = (bright.response.boost << 8) / pairs;
            Streak::new(level, angle, length, gain).draw(bright.texels, texels, self.scratch);
        }
        Ok(Glow::new(grid, texels, self.tone, bright.simd))
    }
}
