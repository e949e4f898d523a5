//! How a pixel is laid out in a word.

use crate::lanes::{Lanes, One, Word, three};

/// A pixel format. Buffers are plain slices of its `Word`, ready for a window or for DMA.
pub trait Format: Copy + Send + Sync + 'static {
    /// `u16` or `u32`.
    type Word: Word;
    /// How many bits of red, green and blue it keeps.
    const BITS: [u32; 3];

    /// Packs channels that each have their byte in bits 8 to 15. Other bits are ignored, which
    /// saves kernels a shift and a mask.
    #[doc(hidden)]
    fn pack<L: Lanes>(channels: [L; 3]) -> L;

    /// For a 16-bit format: its word for the low half of `word`, which is laid out as [`Rgb565`].
    #[doc(hidden)]
    #[inline(always)]
    fn arrange<L: Lanes>(word: L) -> L {
        word
    }

    /// The channels as bytes.
    #[doc(hidden)]
    fn unpack<L: Lanes>(word: L) -> [L; 3];

    /// The word for a colour.
    fn from_rgb(rgb: [u8; 3]) -> Self::Word {
        let mut word = [Self::Word::default()];
        Word::store(
            Self::pack(three!(|i| One(i32::from(rgb[i]) << 8))),
            &mut word,
        );
        word[0]
    }

    /// The colour of a word.
    fn to_rgb(word: Self::Word) -> [u8; 3] {
        Self::unpack(One(word.into() as i32)).map(|channel| channel.0 as u8)
    }
}

/// `0x00RRGGBB` in a `u32`: desktop windows, and the HDR-ratio buffer.
#[derive(Clone, Copy, Debug)]
pub struct Xrgb8888;

/// Five bits of red above six of green and five of blue, in a `u16`.
#[derive(Clone, Copy, Debug)]
pub struct Rgb565;

/// [`Rgb565`] with its two bytes exchanged, as SPI panels take it from a little-endian processor.
#[derive(Clone, Copy, Debug)]
pub struct Rgb565Swapped;

impl Format for Xrgb8888 {
    type Word = u32;
    const BITS: [u32; 3] = [8; 3];

    #[inline(always)]
    fn pack<L: Lanes>([r, g, b]: [L; 3]) -> L {
        ((r & 0xff00) << 8) | (g & 0xff00) | (b.shr_unsigned(8) & 0xff)
    }

    #[inline(always)]
    fn unpack<L: Lanes>(word: L) -> [L; 3] {
        [
            word.shr_unsigned(16) & 0xff,
            word.shr_unsigned(8) & 0xff,
            word & 0xff,
        ]
    }
}

impl Format for Rgb565 {
    type Word = u16;
    const BITS: [u32; 3] = [5, 6, 5];

    #[inline(always)]
    fn pack<L: Lanes>([r, g, b]: [L; 3]) -> L {
        (r & 0xf800) | (g.shr_unsigned(5) & 0x07e0) | (b.shr_unsigned(11) & 0x001f)
    }

    #[inline(always)]
    fn unpack<L: Lanes>(word: L) -> [L; 3] {
        let top = [(word >> 8) & 0xf8, (word >> 3) & 0xfc, (word << 3) & 0xf8];
        // Repeating the top bits makes full scale 255.
        three!(|i| top[i] | (top[i] >> Self::BITS[i]))
    }
}

impl Format for Rgb565Swapped {
    type Word = u16;
    const BITS: [u32; 3] = Rgb565::BITS;

    #[inline(always)]
    fn pack<L: Lanes>(channels: [L; 3]) -> L {
        swap_bytes(Rgb565::pack(channels))
    }

    #[inline(always)]
    fn arrange<L: Lanes>(word: L) -> L {
        swap_bytes(word)
    }

    #[inline(always)]
    fn unpack<L: Lanes>(word: L) -> [L; 3] {
        Rgb565::unpack(swap_bytes(word))
    }
}

#[inline(always)]
fn swap_bytes<L: Lanes>(word: L) -> L {
    ((word & 0xff) << 8) | ((word >> 8) & 0xff)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_lay_out_their_channels() {
        let blue = [0x39, 0x51, 0xff];
        assert_eq!(Xrgb8888::from_rgb(blue), 0x39_51ff);
        assert_eq!(Rgb565::from_rgb(blue), 0x3a9f);
        assert_eq!(Rgb565Swapped::from_rgb(blue), 0x9f3a);
        assert_eq!(Xrgb8888::to_rgb(0x39_51ff), blue);
        assert_eq!(Rgb565::to_rgb(0x3a9f), blue);
        assert_eq!(Rgb565Swapped::to_rgb(0x9f3a), blue);
    }
}
