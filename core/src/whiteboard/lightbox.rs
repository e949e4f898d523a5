//! A sheet straight to pixels, with the glow of its inks.
//!
//! Bloom needs an HDR frame and two passes over it. Here the light is known before any pixel is
//! drawn, so it is gathered from the texels into a coarse grid, blurred there, and laid under the
//! ink in the one pass that colours it.

use super::sheet::SOLID;
use super::{Sheet, Style};
use crate::image::{Color, Format, Ratio, Xrgb8888};
use crate::lanes::{keep_rolled, three};
use crate::math::Fx;

/// The texels from one node of the grid to the next.
const CELL: usize = 8;
/// A node is blurred as three channels of ten bits, which reach 4 times white.
const CHANNEL_BITS: u32 = 10;
const LOWEST_OF_WIDE: u32 = 1 | 1 << CHANNEL_BITS | 1 << (2 * CHANNEL_BITS);
const LOWEST_OF_BYTES: u32 = 0x01_0101;
/// What an ink has above this glows.
const THRESHOLD: Fx = Fx::lit("0.625");
const RED_BLUE: u32 = 0xff_00ff;
const GREEN: u32 = 0xff00;

/// One frame of a [`Sheet`] in colour, a pixel for each texel.
///
/// ```
/// use halation_core::image::{Color, Ratio};
/// use halation_core::math::Fx;
/// use halation_core::whiteboard::{Lightbox, Sheet, Stamp, Style};
///
/// let mut texels = [0; 64 * 64];
/// let mut sheet = Sheet::new(&mut texels, [64, 64], 64).unwrap();
/// sheet.stamp(&Stamp { center: [Fx::lit("224"); 2], diameter: Fx::lit("56") }, Some(0));
///
/// let style = Style { paper: Color::BLACK, inks: [Color::lit("2", "0", "0"); 8] };
/// let mut memory = [0; Lightbox::words([64, 64])];
/// let lightbox = Lightbox::new(sheet, &style, Ratio::ONE, Fx::ONE, &mut memory).unwrap();
/// let mut row = [0; 64];
/// lightbox.paint_row(32, &mut row);
/// assert_eq!([row[32], row[0]], [0xff_0000, 0]);
/// assert!(row[40] > 0x10_0000);
/// ```
#[derive(Debug)]
pub struct Lightbox<'a> {
    sheet: Sheet<'a>,
    palette: &'a [u32; 256],
    /// What the halo adds to the paper, as pixels.
    nodes: &'a [u32],
}

impl<'a> Lightbox<'a> {
    /// How many words of memory it needs for a sheet of so many columns and rows.
    pub const fn words([columns, rows]: [u16; 2]) -> usize {
        256 + nodes_along(columns) * nodes_along(rows)
    }

    /// For a buffer at `ratio`. `halo` is how strongly what the inks have above 5/8 lights the paper.
    /// `None` if there are fewer than [`Self::words`].
    pub fn new(
        sheet: Sheet<'a>,
        style: &Style,
        ratio: Ratio,
        halo: Fx,
        memory: &'a mut [u32],
    ) -> Option<Self> {
        let memory = memory.get_mut(..Self::words(sheet.size()))?;
        let (palette, nodes) = memory.split_first_chunk_mut()?;
        nodes.fill(0);
        if halo > 0 {
            let light = Style {
                paper: Color::BLACK,
                inks: style.inks.map(|ink| excess(ink).scaled(halo / 4)),
            };
            light.fill_palette(ratio, palette);
            gather(&sheet, palette, nodes);
            blur(nodes, nodes_along(sheet.size()[0]));
            let room = ratio.encode(style.paper).map(|it| u32::from(!it));
            for node in nodes.iter_mut().filter(|it| **it != 0) {
                let [r, g, b] = three!(|i| (*node >> wide_shift(i) & 0x3ff).min(room[i]));
                *node = r << 16 | g << 8 | b;
            }
        }
        style.fill_palette(ratio, palette);
        palette.iter_mut().for_each(|it| *it &= 0xff_ffff);
        Some(Self {
            sheet,
            palette,
            nodes,
        })
    }

    /// Its columns and rows.
    pub const fn size(&self) -> [u16; 2] {
        self.sheet.size()
    }

    /// Writes as much of a row as fits, in [`Xrgb8888`].
    pub fn paint_row(&self, y: u16, pixels: &mut [<Xrgb8888 as Format>::Word]) {
        let (texels, across) = (self.sheet.row(y), nodes_along(self.size()[0]));
        let length = texels.len().min(pixels.len());
        let above = self.nodes.get(usize::from(y) / CELL * across..);
        let above = above.unwrap_or_default();
        let mut pairs = above.iter().zip(above.get(across..).unwrap_or_default());
        let down = u32::from(y) % CELL as u32 * (32 / CELL as u32);
        let mut next = || {
            let (&above, &below) = pairs.next().unwrap_or((&0, &0));
            match above | below {
                0 => 0,
                _ => part(above, 32 - down) + part(below, down),
            }
        };
        let (runs, last_texels) = texels[..length].as_chunks();
        let (spans, last_pixels) = pixels[..length].as_chunks_mut();
        let mut left = next();
        for (run, span) in runs.iter().zip(spans) {
            let right = next();
            self.paint_run(run, [left, right], span);
            left = right;
        }
        if !last_texels.is_empty() {
            let (mut run, mut span) = ([0; CELL], [0; CELL]);
            run[..last_texels.len()].copy_from_slice(last_texels);
            self.paint_run(&run, [left, next()], &mut span);
            last_pixels.copy_from_slice(&span[..last_texels.len()]);
        }
    }

    #[inline(always)]
    fn paint_run(&self, run: &[u8; CELL], [left, right]: [u32; 2], span: &mut [u32; CELL]) {
        let paper = self.palette[0];
        // Halving needs no fraction bits, so a word holds all three channels.
        let half = |a, b| mean(a, b, LOWEST_OF_BYTES);
        let (first, last) = (paper + left, paper + right);
        if first == last {
            span.fill(first);
        } else {
            let middle = half(first, last);
            let (early, late) = (half(first, middle), half(middle, last));
            [span[0], span[2], span[4], span[6]] = [first, early, middle, late];
            [span[1], span[3]] = [half(first, early), half(early, middle)];
            [span[5], span[7]] = [half(middle, late), half(late, last)];
        }
        if run.iter().fold(0, |all, texel| all | texel) != 0 {
            self.ink(run, span);
        }
    }

    /// The halo shows where the ink leaves the paper bare, so no channel can pass 255.
    #[inline(never)]
    fn ink(&self, run: &[u8; CELL], span: &mut [u32; CELL]) {
        for (&texel, pixel) in run.iter().zip(span).filter(|(texel, _)| **texel != 0) {
            let halo = part(*pixel - self.palette[0], (!texel & SOLID).into());
            *pixel = self.palette[usize::from(texel)] + halo;
        }
    }
}

/// Taking the same from each channel gives a halo a deeper colour than its ink has.
fn excess(ink: Color) -> Color {
    let channels = ink.to_array();
    channels.map(|it| it.saturating_sub(THRESHOLD)).into()
}

const fn nodes_along(texels: u16) -> usize {
    (texels as usize).div_ceil(CELL) + 1
}

const fn wide_shift(channel: usize) -> u32 {
    (2 - channel as u32) * CHANNEL_BITS
}

/// So many 32nds of a pixel.
#[inline(always)]
fn part(pixel: u32, share: u32) -> u32 {
    ((((pixel & RED_BLUE) * share) >> 5) & RED_BLUE) | ((((pixel & GREEN) * share) >> 5) & GREEN)
}

/// Of each channel, where `lowest` has the channels' lowest bits.
#[inline(always)]
fn mean(a: u32, b: u32, lowest: u32) -> u32 {
    (a & b) + (((a ^ b) & !lowest) >> 1)
}

/// Gives each node the light of the texels that are nearest to it.
fn gather(sheet: &Sheet<'_>, light: &[u32; 256], nodes: &mut [u32]) {
    let [columns, rows] = sheet.size();
    for y in 0..rows {
        let first = (usize::from(y) + CELL / 2) / CELL * nodes_along(columns);
        let (halves, _) = sheet.row(y).as_chunks::<{ CELL / 2 }>();
        for (index, half) in halves.iter().enumerate() {
            keep_rolled();
            if half[0] | half[1] | half[2] | half[3] != 0 {
                let (mut red_blue, mut green) = (0, 0);
                for &texel in half {
                    red_blue += light[usize::from(texel)] & RED_BLUE;
                    green += light[usize::from(texel)] & GREEN;
                }
                // A node has 16 of these, of at most 63 each.
                let [r, g, b] = [red_blue >> 20, green >> 12, red_blue >> 4 & 0x3f];
                nodes[first + index.div_ceil(2)] += r << wide_shift(0) | g << wide_shift(1) | b;
            }
        }
    }
}

/// By 1, 4, 6, 4, 1 each way.
fn blur(nodes: &mut [u32], across: usize) {
    for _ in 0..2 {
        nodes.chunks_mut(across).for_each(|row| soften(row, 1));
        (0..across).for_each(|column| soften(&mut nodes[column..], across));
    }
}

/// By 1, 2, 1 along every `stride`th node.
#[inline(never)]
fn soften(nodes: &mut [u32], stride: usize) {
    let (mut before, mut index) = (0, 0);
    while let Some(&own) = nodes.get(index) {
        let after = nodes.get(index + stride).copied().unwrap_or(0);
        nodes[index] = mean(mean(before, after, LOWEST_OF_WIDE), own, LOWEST_OF_WIDE);
        (before, index) = (own, index + stride);
    }
}
