//! Reading textures.

use super::vertex::UV_BITS;
use crate::image::{Filter, Texels, Texture, Wrap};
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
        let (x, right_weight) = between_texels(u, across);
        let (y, lower_weight) = between_texels(v, down);
        let (left, right) = (wrapped(x, across, wrap_u), wrapped(x + 1, across, wrap_u));
        let upper = wrapped(y, down, wrap_v) << across;
        let lower = wrapped(y + 1, down, wrap_v) << across;
        // Away from the edges, a vector's lanes read two neighbours at a time.
        let is_inside = L::COUNT > 1 && !L::any(left.at_least(right));
        let [[a, b], [c, d]] = match is_inside {
            true => [self.fetch_pair(upper | left), self.fetch_pair(lower | left)],
            false => [
                [self.fetch(upper | left), self.fetch(upper | right)],
                [self.fetch(lower | left), self.fetch(lower | right)],
            ],
        };
        mix(
            mix(a, b, right_weight),
            mix(c, d, right_weight),
            lower_weight,
        )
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

/// The texel whose centre is at or before a coordinate, and the next one's weight out of 256.
#[inline(always)]
fn between_texels<L: Lanes>(coordinate: L, side_bits: u32) -> (L, L) {
    let fraction_bits = UV_BITS - side_bits;
    let centred = coordinate - (1 << (fraction_bits - 1));
    (
        centred >> fraction_bits,
        (centred << (32 - fraction_bits)).shr_unsigned(24),
    )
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

/// Blends all four bytes, two at a time.
#[inline(always)]
fn mix<L: Lanes>(from: L, to: L, weight: L) -> L {
    let even = mix_pair(from, to, weight);
    let odd = mix_pair(from >> 8, to >> 8, weight);
    ((even >> 8) & ALTERNATE_BYTES) | (odd & !ALTERNATE_BYTES)
}

#[inline(always)]
fn mix_pair<L: Lanes>(from: L, to: L, weight: L) -> L {
    let (from, to) = (from & ALTERNATE_BYTES, to & ALTERNATE_BYTES);
    (from << 8) + (to - from) * weight + 0x0080_0080
}
