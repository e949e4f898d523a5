//! What geometry hands to the rasteriser.
//!
//! A vertex has a slot for every value that can vary across a triangle, in an order that lets
//! each kind of surface use one unbroken range of them.

use bytemuck::{Pod, Zeroable};

/// Screen positions are in sixteenths of a pixel.
pub const SUBPIXEL_BITS: u32 = 4;

/// Three slots: the position in view space, as `Fx` bits.
pub const POSITION: usize = 0;
/// Two slots, in place of [`POSITION`] unless lighting is per pixel: what rounding took from the
/// place on the screen, with [`SLIP_BITS`] more fraction bits. Only the fine precision sets them.
pub const SLIP: usize = POSITION;
/// Two slots: texture coordinates with [`UV_BITS`] fraction bits.
pub const UV: usize = 3;
/// Three slots, from 0 to [`FULL`]: what multiplies the texel.
///
/// From here on the slots are small: they hold at most 12 bits and a sign, and gain
/// [`SMALL_BITS`] fraction bits across the triangle. That lets set-up use plain 32-bit products.
pub const LIGHT: usize = 5;
/// From 0 to [`FULL`].
pub const ALPHA: usize = 8;
/// Three slots, from 0 to 255: highlights, added after the texture.
pub const GLOSS: usize = 9;
/// Three slots, in place of [`GLOSS`] when lighting is per pixel: the normal, [`NORMAL_BITS`] long.
pub const NORMAL: usize = 9;
/// [`DEPTH_FLOOR`] plus up to [`DEPTH_RANGE`]; nearer is greater. Every surface uses it, and it is
/// not small.
pub const DEPTH: usize = 12;
/// How many slots there are.
pub const SLOTS: usize = 13;

pub const SLIP_BITS: u32 = 4;
pub const UV_BITS: u32 = 20;
pub const SMALL_BITS: u32 = 18;
pub const NORMAL_BITS: u32 = 11;
/// The whole of the buffer's range, or opaque.
pub const FULL: i32 = 256;
/// Margins at both ends of depth's range keep rounding from wrapping it.
pub const DEPTH_FLOOR: i32 = 1 << 21;
pub const DEPTH_RANGE: i32 = 63 << 25;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub slots: [i32; SLOTS],
    /// Right and down from the frame's corner, within ±2¹⁸.
    pub screen: [i32; 2],
    pub zone: Zone,
}

/// Where a vertex lies beside a band, in one word, so that few tests dismiss most triangles.
///
/// The low half counts the band's rows whose centres are above it. The high half has a bit for
/// each limit that it is beyond.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Zone(u32);

impl Zone {
    pub const LEFT: u16 = 1;
    pub const RIGHT: u16 = 2;
    /// The first of geometry's bits, one for each clip plane. With any, `screen` means nothing.
    pub const CLIPPED: u16 = 4;

    #[inline(always)]
    pub const fn new(row: u32, beyond: u16) -> Self {
        Self(row | (beyond as u32) << 16)
    }

    #[inline(always)]
    pub const fn row(self) -> i32 {
        (self.0 & 0xffff) as i32
    }

    #[inline(always)]
    pub const fn beyond(self) -> u16 {
        (self.0 >> 16) as u16
    }

    /// The limits that some corner is beyond.
    #[inline(always)]
    pub const fn any([a, b, c]: [Self; 3]) -> u16 {
        Self(a.0 | b.0 | c.0).beyond()
    }

    /// The limits that every corner is beyond.
    #[inline(always)]
    pub const fn all([a, b, c]: [Self; 3]) -> u16 {
        Self(a.0 & b.0 & c.0).beyond()
    }
}
