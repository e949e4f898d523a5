//! The gallery's textures. None has a symmetry that could hide a flip or a transposition.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use halation_core::image::{Filter, Texels, Texture, Wrap};

const SIDES: [u16; 2] = [32, 16];

/// Every mip level, as places in [`PALETTE`].
static INDICES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let level = |level: u16| {
        let [width, height] = SIDES.map(|side| (side >> level).max(1));
        // Smaller levels fade toward the middle of the palette, as averages would.
        let swing = 7.5 * 0.8_f64.powi(level.into());
        (0..width * height).map(move |index| {
            let [u, v] = [(index % width, width), (index / width, height)]
                .map(|(texel, side)| (f64::from(texel) + 0.5) / f64::from(side));
            let [high, low] = [(u * TAU + 1.0).sin(), ((u + 2.0 * v) * TAU).sin()]
                .map(|wave| (7.5 + swing * wave).round() as u8);
            high * 16 + low
        })
    };
    (0..6).flat_map(level).collect()
});

static PALETTE: LazyLock<[u32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let (high, low) = (index as u8 / 16, index as u8 % 16);
        u32::from_be_bytes([
            17 * high,
            90 + 11 * high,
            70 + 10 * low,
            230 - 5 * (high + low),
        ])
    })
});

static COLORS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    INDICES
        .iter()
        .map(|&index| PALETTE[usize::from(index)])
        .collect()
});

/// One way to store and read the gallery's picture: waves of colour and alpha, 32 by 16.
#[derive(Clone, Copy, Debug)]
pub struct Waves {
    /// A byte a texel, or a word.
    pub is_paletted: bool,
    /// Six levels, or one.
    pub has_mips: bool,
    /// What lies between texels.
    pub filter: Filter,
    /// What lies beyond the edges.
    pub wrap: [Wrap; 2],
}

impl Waves {
    /// Direct, unfiltered and repeating, with one level.
    pub const PLAIN: Self = Self {
        is_paletted: false,
        has_mips: false,
        filter: Filter::Nearest,
        wrap: [Wrap::Repeat; 2],
    };
    /// The same with a palette.
    pub const PALETTED: Self = Self {
        is_paletted: true,
        ..Self::PLAIN
    };
    /// The same with bilinear filtering.
    pub const SMOOTH: Self = Self {
        filter: Filter::Bilinear,
        ..Self::PLAIN
    };

    /// The texture.
    pub fn texture(self) -> Texture<'static> {
        let [width, height] = SIDES;
        let length = if self.has_mips {
            INDICES.len()
        } else {
            usize::from(width * height)
        };
        let texels = if self.is_paletted {
            Texels::Paletted {
                indices: &INDICES[..length],
                palette: &PALETTE,
            }
        } else {
            Texels::Direct(&COLORS[..length])
        };
        let mut texture = Texture::new(width, height, texels).expect("the levels are whole");
        (texture.filter, texture.wrap) = (self.filter, self.wrap);
        texture
    }
}
