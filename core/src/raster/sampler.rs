//! Reading textures.

use super::vertex::UV_BITS;
use crate::image::{Filter, Texels, Texture, Wrap};
use crate::lanes::Lanes;

/// Two of a texel's four bytes, with room for each to be multiplied by up to 256.
pub const ALTERNATE_BYTES: i32 = 0x00ff_00ff;

/// One mip level of a texture.
#[derive(Clone, Copy)]
pub struct Level {
    /// Where its texels start.
    start: usize,
    /// Base-2 logarithms of its width and height.
    pub side_bits: [u32; 2],
}

impl Level {
    /// The largest level that moves less than two texels a pixel.
    #[inline(always)]
    pub fn of(texture: &Texture<'_>, footprint: [u32; 2]) -> Self {
        let mut level = 0;
        if texture.levels() > 1 {
            let [across, down] = texture.side_bits(0);
            let bits = ((footprint[0] | 1).ilog2() + across).max((footprint[1] | 1).ilog2() + down);
            level = bits
                .saturating_sub(UV_BITS)
                .min(u32::from(texture.levels()) - 1);
        }
        Self {
            start: texture.level_start(level),
            side_bits: texture.side_bits(level),
        }
    }

    /// `0xAARRGGBB` at the coordinates, by the texture's own filter and wrap modes.
    #[inline(always)]
    pub fn sample<L: Lanes>(&self, texture: &Texture<'_>, u: L, v: L) -> L {
        let ([across, down], [wrap_u, wrap_v]) = (self.side_bits, texture.wrap);
        if texture.filter == Filter::Nearest {
            let (x, y) = (u >> (UV_BITS - across), v >> (UV_BITS - down));
            return self.fetch(
                texture,
                wrapped(x, across, wrap_u) | (wrapped(y, down, wrap_v) << across),
            );
        }
        let (x, right_weight) = between_texels(u, across);
        let (y, lower_weight) = between_texels(v, down);
        let (left, right) = (wrapped(x, across, wrap_u), wrapped(x + 1, across, wrap_u));
        let (upper, lower) = (
            wrapped(y, down, wrap_v) << across,
            wrapped(y + 1, down, wrap_v) << across,
        );
        let above = mix(
            self.fetch(texture, upper | left),
            self.fetch(texture, upper | right),
            right_weight,
        );
        let below = mix(
            self.fetch(texture, lower | left),
            self.fetch(texture, lower | right),
            right_weight,
        );
        mix(above, below, lower_weight)
    }

    #[inline(always)]
    fn fetch<L: Lanes>(&self, texture: &Texture<'_>, index: L) -> L {
        match texture.texels() {
            Texels::Direct(colors) => index.look_up(self.part_of(colors), |color| color),
            Texels::Paletted { indices, palette } => {
                index.look_up(self.part_of(indices), |entry| palette[usize::from(entry)])
            }
        }
    }

    /// This level's texels, out of all the texture's.
    #[inline(always)]
    pub fn part_of<'a, T>(&self, texels: &'a [T]) -> &'a [T] {
        let count = 1 << (self.side_bits[0] + self.side_bits[1]);
        texels
            .get(self.start..self.start + count)
            .unwrap_or_default()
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
