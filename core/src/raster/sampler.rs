//! Reading textures.

use super::vertex::UV_BITS;
use crate::image::{Filter, Format, Texels, Texture, Wrap, Xrgb8888};
use crate::lanes::Lanes;

/// Two of a texel's four bytes, with room for each to be multiplied by up to 256.
pub const ALTERNATE_BYTES: i32 = 0x00ff_00ff;

/// The sides of the largest level that moves less than two texels a pixel, as base-2 logarithms.
#[inline(always)]
pub fn choose_level(texture: &Texture<'_>, footprint: [u32; 2]) -> [u32; 2] {
    let [across, down] = texture.side_bits(0);
    let longer = across.max(down);
    // One logarithm serves both axes.
    let fastest = (footprint[0] >> (longer - across)) | (footprint[1] >> (longer - down));
    let level = ((fastest | 1).ilog2() + longer).saturating_sub(UV_BITS);
    texture.side_bits(level.min(u32::from(texture.levels()) - 1))
}

/// One mip level of a texture.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    texels: Texels<'a>,
    side_bits: [u32; 2],
    wrap: [Wrap; 2],
    filter: Filter,
}

impl<'a> Level<'a> {
    #[inline(always)]
    pub fn new(texture: &Texture<'a>, side_bits: [u32; 2]) -> Self {
        Self {
            texels: match texture.texels() {
                Texels::Direct(colors) => Texels::Direct(Texture::level(colors, side_bits)),
                Texels::Paletted { indices, palette } => Texels::Paletted {
                    indices: Texture::level(indices, side_bits),
                    palette,
                },
            },
            side_bits,
            wrap: texture.wrap,
            filter: texture.filter,
        }
    }

    /// `0xAARRGGBB` at the coordinates, by the texture's own filter and wrap modes.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn sample<L: Lanes>(&self, u: L, v: L) -> L {
        let ([across, down], [wrap_u, wrap_v]) = (self.side_bits, self.wrap);
        if self.filter == Filter::Nearest {
            let (x, y) = (u >> (UV_BITS - across), v >> (UV_BITS - down));
            return self.fetch(wrapped(x, across, wrap_u) | (wrapped(y, down, wrap_v) << across));
        }
        let x = Neighbours::new(u, u.splat(across as i32), wrap_u);
        let y = Neighbours::new(v, v.splat(down as i32), wrap_v);
        let ([left, right], [upper, lower]) = (x.texels, y.texels);
        let (upper, lower) = (upper << across, lower << across);
        // Away from the edges, a vector's lanes read two neighbours at a time.
        let is_inside = L::COUNT > 1 && !L::any(left.at_least(right));
        let texels = match is_inside {
            true => [self.fetch_pair(upper | left), self.fetch_pair(lower | left)],
            false => [
                [self.fetch(upper | left), self.fetch(upper | right)],
                [self.fetch(lower | left), self.fetch(lower | right)],
            ],
        };
        let [a, r, g, b] = mix(texels, [x.weight, y.weight]);
        (a + 0x80) >> 8 << 24 | Xrgb8888::pack([r + 0x80, g + 0x80, b + 0x80])
    }

    #[inline(always)]
    fn fetch_pair<L: Lanes>(&self, index: L) -> [L; 2] {
        match self.texels {
            Texels::Direct(colors) => index.look_up_pairs(colors, |pair| pair),
            Texels::Paletted { indices, palette } => index.look_up_pairs(indices, |[a, b]| {
                [palette[usize::from(a)], palette[usize::from(b)]]
            }),
        }
    }

    #[inline(always)]
    fn fetch<L: Lanes>(&self, index: L) -> L {
        match self.texels {
            Texels::Direct(colors) => index.look_up(colors, |color| color),
            Texels::Paletted { indices, palette } => {
                index.look_up(indices, |entry| palette[usize::from(entry)])
            }
        }
    }
}

/// The two texels whose centres are round a coordinate.
pub struct Neighbours<L> {
    pub texels: [L; 2],
    /// The second one's, out of 256.
    pub weight: L,
}

impl<L: Lanes> Neighbours<L> {
    #[inline(always)]
    pub fn new(coordinate: L, side_bits: L, wrap: Wrap) -> Self {
        const ONE: i32 = 1 << UV_BITS;
        let within = match wrap {
            Wrap::Repeat => coordinate & (ONE - 1),
            Wrap::Clamp => coordinate.clamp(0, ONE),
            Wrap::Mirror => {
                let in_pair = coordinate & (2 * ONE - 1);
                in_pair.min(coordinate.splat(2 * ONE) - in_pair)
            }
        };
        // In 256ths of a texel from the first centre, rounded.
        let place =
            ((within << 4).shr_each(within.splat(UV_BITS as i32 - 5) - side_bits) - 255) >> 1;
        let (first, last) = (place >> 8, within.splat(1).shl_each(side_bits) - 1);
        Self {
            texels: match wrap {
                Wrap::Repeat => [first & last, (first + 1) & last],
                _ => [first.max(first.splat(0)), (first + 1).min(last)],
            },
            weight: place & 0xff,
        }
    }
}

#[inline(always)]
fn wrapped<L: Lanes>(texel: L, side_bits: u32, wrap: Wrap) -> L {
    let last = (1 << side_bits) - 1;
    match wrap {
        Wrap::Repeat => texel & last,
        Wrap::Clamp => texel.clamp(0, last),
        Wrap::Mirror => {
            let in_pair = texel & (2 * last + 1);
            in_pair.min(texel.splat(2 * last + 1) - in_pair)
        }
    }
}

/// Blends two rows of two texels. Gives alpha, red, green and blue in 256ths of a byte.
#[inline(always)]
pub fn mix<L: Lanes>([[a, b], [c, d]]: [[L; 2]; 2], [right, lower]: [L; 2]) -> [L; 4] {
    let both = (right * lower + 0x80) >> 8;
    let first = both - right - lower + 256;
    let (mut even, mut odd) = (both.splat(0), both.splat(0));
    for (texel, weight) in [(a, first), (b, right - both), (c, lower - both), (d, both)] {
        even = even + (texel & ALTERNATE_BYTES) * weight;
        odd = odd + ((texel >> 8) & ALTERNATE_BYTES) * weight;
    }
    [
        odd.shr_unsigned(16),
        even.shr_unsigned(16),
        odd & 0xffff,
        even & 0xffff,
    ]
}
