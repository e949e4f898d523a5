//! The kernels for a run: the pixels of one row of one cell.
//!
//! A single lane takes one channel at a time, as bytes, since a Cortex-M0+ has the registers for
//! no more.

use core::marker::PhantomData;

use super::grid::{NARROWEST, Patch, Ramp, WIDEST};
use crate::image::{BAYER, Format, Xrgb8888};
use crate::lanes::{Lanes, three};
use crate::raster::Depth;

/// Each row's thresholds, with 16 fraction bits. The last row rounds, and does not dither.
static THRESHOLDS: [[u32; WIDEST]; 5] = {
    let (mut rows, mut i) = ([[1 << 15; WIDEST]; 5], 0);
    while i < 4 * WIDEST {
        rows[i / WIDEST][i % WIDEST] = (2 * BAYER[i / WIDEST][i % 4] as u32 + 1) << 11;
        i += 1;
    }
    rows
};
/// The same for whole rows.
static ROW_THRESHOLDS: [i32; 5] = [1 << 13, 5 << 13, 3 << 13, 7 << 13, 1 << 15];

/// Whether a depth buffer is a board's. Its cells are of one width, so that its loops unroll. And
/// it dithers by whole rows, which costs nothing a pixel and hides under a panel's coarser steps.
pub const fn is_board<D: Depth>() -> bool {
    D::DROPPED_BITS > 0
}

/// Where runs are: a row of the frame, and a cell's width.
pub struct Run<D> {
    y: i32,
    width: usize,
    /// Which row of thresholds it has.
    pattern: usize,
    depth: PhantomData<D>,
}

impl<D: Depth> Run<D> {
    #[inline(always)]
    pub fn new(y: i32, width: usize, dither: bool) -> Self {
        Self {
            y,
            width,
            pattern: if dither { y as usize % 4 } else { 4 },
            depth: PhantomData,
        }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        match is_board::<D>() {
            true => NARROWEST,
            false => self.width.min(WIDEST),
        }
    }

    /// The part of a threshold that is the same all along.
    #[inline(always)]
    fn row_threshold(&self) -> i32 {
        match is_board::<D>() {
            true => ROW_THRESHOLDS[self.pattern.min(4)],
            false => 0,
        }
    }

    /// The rest of it.
    #[inline(always)]
    fn threshold<L: Lanes>(&self, zero: L, at: usize) -> L {
        match is_board::<D>() {
            true => zero,
            false => zero.load_u32(&THRESHOLDS[self.pattern.min(4)][at % 4..]),
        }
    }

    /// Paints the sky.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn paint<L: Lanes>(&self, zero: L, sky: &Patch, pixels: &mut [u32]) {
        let (y, threshold) = (self.y, self.row_threshold());
        self.sweep::<L, true>(
            zero,
            pixels,
            #[inline(always)]
            |channel| sky.ramp(channel, y).raised(threshold),
            #[inline(always)]
            |_, _, _, sky, threshold| sky + threshold,
        );
    }

    /// Moves every pixel toward the air by the same 256ths, which are packed as a colour is.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn veil_evenly<L: Lanes>(&self, zero: L, air: &Patch, hidden: u32, pixels: &mut [u32]) {
        let (y, threshold) = (self.y, self.row_threshold());
        let hidden = |channel: usize| (hidden >> (16 - 8 * channel)) as i32 & 0xff;
        self.sweep::<L, false>(
            zero,
            pixels,
            #[inline(always)]
            |channel| {
                let Ramp { level, slope } = air.ramp(channel, y);
                Ramp {
                    level: (level >> 8) * hidden(channel) + threshold,
                    slope: (slope * hidden(channel)) >> 8,
                }
            },
            #[inline(always)]
            |channel, _, own, air, threshold| {
                own * ((256 - hidden(channel)) << 8) + air + threshold
            },
        );
    }

    /// The same with 256ths of each pixel's own.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn veil<L: Lanes>(&self, zero: L, air: &Patch, hidden: &[u32; WIDEST], pixels: &mut [u32]) {
        let (y, threshold) = (self.y, self.row_threshold());
        self.sweep::<L, false>(
            zero,
            pixels,
            #[inline(always)]
            |channel| air.ramp(channel, y).raised(threshold),
            #[inline(always)]
            |channel, at, own, air, more| {
                let gap = ((air + more) >> 16) - own;
                let change = gap * byte(zero, &hidden[at..], channel) + ((more + threshold) >> 8);
                (own + (change >> 8)) << 16
            },
        );
    }

    /// Sets each channel of each pixel to the whole part of what `shade` makes of the channel's
    /// number, the pixel's place, its own byte, the channel's ramp there, and a threshold.
    /// `IS_FRESH` pixels may hold anything.
    #[inline(always)]
    fn sweep<L: Lanes, const IS_FRESH: bool>(
        &self,
        zero: L,
        pixels: &mut [u32],
        ramp: impl Fn(usize) -> Ramp,
        shade: impl Fn(usize, usize, L, L, L) -> L,
    ) {
        let pixels = &mut pixels[..self.width()];
        if L::COUNT == 1 {
            three!(|turn| {
                let channel = 2 - turn;
                let Ramp { mut level, slope } = ramp(channel);
                for (at, pixel) in pixels.iter_mut().enumerate() {
                    let own = byte(zero, core::slice::from_ref(pixel), channel);
                    let threshold = self.threshold(zero, at);
                    let mut new = [0];
                    (shade(channel, at, own, zero.splat(level), threshold) >> 16)
                        .store_u32(&mut new);
                    if IS_FRESH && turn == 0 {
                        *pixel = new[0];
                    } else {
                        bytemuck::bytes_of_mut(pixel)[turn] = new[0] as u8;
                    }
                    level = level.wrapping_add(slope);
                }
            });
            return;
        }
        let (ramps, threshold) = (three!(|i| ramp(i)), self.threshold(zero, 0));
        let mut levels = three!(|i| zero.indices() * ramps[i].slope + ramps[i].level);
        for (step, pixels) in pixels.chunks_exact_mut(L::COUNT).enumerate() {
            let own = Xrgb8888::unpack(zero.load_u32(pixels));
            let [r, g, b] = three!(|i| shade(i, step * L::COUNT, own[i], levels[i], threshold));
            ((r & 0xff_0000) | ((g >> 8) & 0xff00) | (b >> 16)).store_u32(pixels);
            levels = three!(|i| levels[i] + ramps[i].slope * L::COUNT as i32);
        }
    }
}

/// One channel, counted from red. A single lane reads it from memory, and so spares a register.
#[inline(always)]
fn byte<L: Lanes>(zero: L, words: &[u32], channel: usize) -> L {
    if L::COUNT == 1 {
        zero.splat(bytemuck::bytes_of(&words[0])[2 - channel].into())
    } else {
        (zero.load_u32(words) >> (16 - 8 * channel as u32)) & 0xff
    }
}
