//! A strip of cells: the sky where nothing is drawn, and haze over the rest.
//!
//! Most runs are all sky, all clear, or all at about one depth. Those need no look-up for each
//! pixel, and a cell that is all clear needs no nodes.

use core::ops::Range;

use super::grid::{Grid, Patch, WIDEST};
use super::haze::Gauge;
use super::run::Run;
use crate::lanes::{Kernel, Lanes, One, Word, keep_rolled};
use crate::raster::Depth;

/// What a band is drawn with.
pub struct Brush<'a> {
    pub air: Grid<'a>,
    pub clouds: Option<Grid<'a>>,
    pub gauge: Gauge<'a>,
    pub cell_width: usize,
    pub dither: bool,
}

impl<'a> Brush<'a> {
    /// What shows where nothing is drawn.
    pub fn sky(&mut self) -> &mut Grid<'a> {
        self.clouds.as_mut().unwrap_or(&mut self.air)
    }
}

/// Whole rows of the frame, between two rows of nodes.
pub struct Strip<'a, 'b, D> {
    pub pixels: &'a mut [u32],
    pub depths: &'a [D],
    pub width: usize,
    pub rows: Range<i32>,
    pub brush: &'a mut Brush<'b>,
}

impl<D: Depth> Kernel for Strip<'_, '_, D> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let cell_width = Run::<D>::new(0, self.brush.cell_width, false).width();
        let (mut spare_pixels, mut spare_depths) = ([0; WIDEST], [D::default(); WIDEST]);
        for left in (0..self.width).step_by(cell_width) {
            let mut cell = Cell {
                corner: [left as i32, self.rows.start],
                air: None,
                sky: None,
            };
            let count = cell_width.min(self.width - left);
            let mut start = left;
            for y in self.rows.clone() {
                let own = start..start + count;
                let (mut pixels, mut depths) =
                    (&mut self.pixels[own.clone()], &self.depths[own.clone()]);
                // The frame may end in the middle of its last cell.
                if count < cell_width {
                    spare_pixels[..count].copy_from_slice(pixels);
                    spare_depths.fill(depths[0]);
                    spare_depths[..count].copy_from_slice(depths);
                    (pixels, depths) = (&mut spare_pixels, &spare_depths);
                }
                let run = Run::new(y, cell_width, self.brush.dither);
                cell.draw(zero, self.brush, &run, pixels, &depths[..cell_width]);
                if count < cell_width {
                    self.pixels[own].copy_from_slice(&spare_pixels[..count]);
                }
                start += self.width;
            }
        }
    }
}

/// One cell, with those of its colours that have been needed so far.
struct Cell {
    corner: [i32; 2],
    air: Option<Patch>,
    sky: Option<Patch>,
}

impl Cell {
    #[inline(always)]
    fn air(&mut self, brush: &mut Brush<'_>) -> &Patch {
        let [x, y] = self.corner;
        self.air.get_or_insert_with(|| brush.air.patch(x, y))
    }

    #[inline(always)]
    fn sky(&mut self, brush: &mut Brush<'_>) -> &Patch {
        let [x, y] = self.corner;
        match &mut brush.clouds {
            Some(clouds) => self.sky.get_or_insert_with(|| clouds.patch(x, y)),
            None => self.air(brush),
        }
    }

    #[inline(always)]
    fn draw<L: Lanes, D: Depth>(
        &mut self,
        zero: L,
        brush: &mut Brush<'_>,
        run: &Run<D>,
        pixels: &mut [u32],
        depths: &[D],
    ) {
        let (first, last_hazy) = (depths[0].into() as i32, brush.gauge.last_hazy::<D>());
        if first > last_hazy {
            if are_within(zero, depths, last_hazy + 1, i32::MAX - 1 - last_hazy) {
                return;
            }
        } else if first == 0 {
            if are_within(zero, depths, 0, 0) {
                return run.paint(zero, self.sky(brush), pixels);
            }
        } else {
            let middle: D = depths[depths.len() / 2];
            let depth = middle.into() as i32;
            let slack = brush.gauge.slack::<D>(depth);
            if are_within(zero, depths, depth.wrapping_sub(slack), 2 * slack) {
                let hidden = brush.gauge.hidden(One(middle.nearness())).0 as u32;
                return run.veil_evenly(zero, self.air(brush), hidden, pixels);
            }
        }
        self.draw_unevenly(zero, brush, run, pixels, depths);
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn draw_unevenly<L: Lanes, D: Depth>(
        &mut self,
        zero: L,
        brush: &mut Brush<'_>,
        run: &Run<D>,
        pixels: &mut [u32],
        depths: &[D],
    ) {
        let (pixels, depths) = (&mut pixels[..run.width()], &depths[..run.width()]);
        let mut room = [0; WIDEST];
        let (has_haze, has_gaps) = measure(zero, &brush.gauge, depths, &mut room);
        if has_haze {
            run.veil(zero, self.air(brush), &room, pixels);
        }
        if has_gaps {
            run.paint(zero, self.sky(brush), &mut room);
            for ((pixel, &depth), sky) in pixels.iter_mut().zip(depths).zip(room) {
                *pixel = if depth == D::default() { sky } else { *pixel };
            }
        }
    }
}

/// Whether every depth is from `least` to `least + range`.
#[inline(always)]
fn are_within<L: Lanes, D: Depth>(zero: L, depths: &[D], least: i32, range: i32) -> bool {
    // Offset so, one signed comparison tests both ends.
    let (offset, limit) = (i32::MIN.wrapping_sub(least), i32::MIN.wrapping_add(range));
    for depths in depths.chunks_exact(L::COUNT) {
        if L::any(zero.splat(limit).less(Word::load(zero, depths) + offset)) {
            return false;
        }
    }
    true
}

/// Looks up what the air hides. Says whether that is anything, and whether there are gaps.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn measure<L: Lanes, D: Depth>(
    zero: L,
    gauge: &Gauge<'_>,
    depths: &[D],
    hidden: &mut [u32],
) -> (bool, bool) {
    let (mut has_haze, mut has_gaps) = (false, false);
    let last_hazy = zero.splat(gauge.last_hazy::<D>());
    let steps = depths.chunks_exact(L::COUNT);
    for (depths, hidden) in steps.zip(hidden.chunks_exact_mut(L::COUNT)) {
        let depth = Word::load(zero, depths);
        let is_hazy = zero.less(depth) & last_hazy.at_least(depth);
        has_gaps |= L::any(zero.at_least(depth));
        if L::any(is_hazy) {
            has_haze = true;
            L::select(is_hazy, gauge.hidden(depth << D::DROPPED_BITS), zero).store_u32(hidden);
        }
        keep_rolled();
    }
    (has_haze, has_gaps)
}
