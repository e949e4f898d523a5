//! Textures, read in place.

use core::fmt;

/// A texture's pixels: every mip level in turn, largest first, each from its top row down.
/// A level is half as wide and high as the one before, but never less than 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texels<'a> {
    /// `0xAARRGGBB`, display-referred, with alpha not premultiplied.
    Direct(&'a [u32]),
    /// A byte a texel.
    Paletted {
        /// Places in the palette.
        indices: &'a [u8],
        /// Colours as in [`Self::Direct`].
        palette: &'a [u32; 256],
    },
}

/// What lies outside 0..1, as in glTF.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// Copies of the image.
    #[default]
    Repeat,
    /// Copies, every other one reflected.
    Mirror,
    /// The texels of the edge.
    Clamp,
}

/// How a mip level is read. The level itself is always the nearest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// One texel.
    #[default]
    Nearest,
    /// A blend of four.
    Bilinear,
}

/// Why [`Texture::new`] refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum TextureError {
    /// A side is not a power of two up to [`Texture::MAX_SIDE`].
    Size,
    /// The texels are not a whole number of mip levels.
    Length,
}

impl fmt::Display for TextureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Size => "a texture's sides must be powers of two, at most 8192",
            Self::Length => "a texture's texels are not a whole number of mip levels",
        })
    }
}

impl core::error::Error for TextureError {}

/// An image and how to sample it. (0, 0) is its top left corner and (1, 1) its bottom right.
///
/// ```
/// use halation_core::image::{Filter, Texels, Texture};
///
/// let checks = [0xff00_0000, 0xffff_ffff, 0xffff_ffff, 0xff00_0000];
/// let mut texture = Texture::new(2, 2, Texels::Direct(&checks))?;
/// texture.filter = Filter::Bilinear;
/// # Ok::<(), halation_core::image::TextureError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture<'a> {
    /// Across, then down.
    pub wrap: [Wrap; 2],
    /// Nearest unless changed.
    pub filter: Filter,
    texels: Texels<'a>,
    /// Base-2 logarithms of the width and the height.
    side_bits: [u8; 2],
    levels: u8,
}

impl<'a> Texture<'a> {
    /// The longest side that a texture can have.
    pub const MAX_SIDE: u16 = 8192;

    /// A repeating, unfiltered texture, with as many mip levels as `texels` holds.
    ///
    /// # Errors
    /// See [`TextureError`].
    pub fn new(width: u16, height: u16, texels: Texels<'a>) -> Result<Self, TextureError> {
        let sides = [width, height];
        if !sides
            .iter()
            .all(|&side| side.is_power_of_two() && side <= Self::MAX_SIDE)
        {
            return Err(TextureError::Size);
        }
        let side_bits = sides.map(|side| side.trailing_zeros() as u8);
        let mut texture = Self {
            wrap: [Wrap::Repeat; 2],
            filter: Filter::Nearest,
            texels,
            side_bits,
            levels: 0,
        };
        let mut left = texels.len();
        while left > 0 && texture.levels <= side_bits[0].max(side_bits[1]) {
            let [across, down] = texture.side_bits(texture.levels.into());
            left = (left.checked_sub(1 << (across + down))).ok_or(TextureError::Length)?;
            texture.levels += 1;
        }
        (left == 0 && texture.levels > 0)
            .then_some(texture)
            .ok_or(TextureError::Length)
    }

    /// The width and the height of the largest level.
    pub const fn sides(&self) -> [u16; 2] {
        [1 << self.side_bits[0], 1 << self.side_bits[1]]
    }

    /// How many mip levels there are, at least 1.
    pub const fn levels(&self) -> u8 {
        self.levels
    }

    /// The pixels of every level.
    pub const fn texels(&self) -> Texels<'a> {
        self.texels
    }

    /// Base-2 logarithms of a level's width and height.
    #[inline]
    pub(crate) fn side_bits(&self, level: u32) -> [u32; 2] {
        let [across, down] = self.side_bits;
        [
            u32::from(across).saturating_sub(level),
            u32::from(down).saturating_sub(level),
        ]
    }

    /// A level's texels. Each level's size is a different power of two, so the larger ones' sum
    /// is the top bits of the length.
    #[inline(always)]
    pub(crate) fn level<T>(texels: &[T], [across, down]: [u32; 2]) -> &[T] {
        let count = 1_usize.wrapping_shl(across + down);
        let start = texels.len() & (count << 1).wrapping_neg();
        texels
            .get(start..start.wrapping_add(count))
            .unwrap_or_default()
    }
}

impl Texels<'_> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Direct(colors) => colors.len(),
            Self::Paletted { indices, .. } => indices.len(),
        }
    }
}
