//! A strip of cells: the sky where nothing is drawn, and haze over the rest.
//!
//! Most runs are all sky, all clear, or all at about one depth. Those need no look-up for each
//! pixel, and a cell that is all clear needs no nodes.

use core::ops::Range;

use super::grid::{Grid, Patch, WIDEST};
use super::haze::Gauge;
use super::run::{Run, is_board};
use crate::lanes::{Kernel, Lanes, One, Word, keep_rolled};
use crate::raster::Depth;

/// What a band is drawn with.
pub struct Brush<'a> {
    pub air: Grid<'a>,
    pub clouds: Option<Grid<'a>>,
    pub gauge: Gauge<'a>,
    pub cell_width: usize,
    pub dither: bool,
    /// For one run's opacities or sky.
    pub room: [u32; WIDEST],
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
        for left in (0..self.width).step_by(cell_width) {
            let mut cell = Cell {
                corner: [left as i32, self.rows.start],
                air: None,
                sky: None,
            };
            let (pixels, depths) = (&mut self.pixels[left..], &self.depths[left..]);
            let rows = pixels.chunks_mut(self.width).zip(depths.chunks(self.width));
            let count = self.width - left;
            if count >= cell_width {
                cell.draw_rows(zero, self.brush, rows);
                continue;
            }
            for (pixels, depths) in rows {
                cell.draw_part(self.brush, &mut pixels[..count], &depths[..count]);
            }
        }
    }
}

/// One cell, with those of its colours that have been needed so far.
struct Cell {
    /// The first pixel of its next run.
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

    /// Draws the runs at the start of some rows.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn draw_rows<'a, L: Lanes, D: Depth>(
        &mut self,
        zero: L,
        brush: &mut Brush<'_>,
        rows: impl Iterator<Item = (&'a mut [u32], &'a [D])>,
    ) {
        for (pixels, depths) in rows {
            let run = Run::new(self.corner[1], brush.cell_width, brush.dither);
            self.draw(zero, brush, &run, pixels, &depths[..run.width()]);
            self.corner[1] += 1;
        }
    }

    /// Draws a run that the frame's edge cuts short.
    #[inline(never)]
    fn draw_part<D: Depth>(&mut self, brush: &mut Brush<'_>, pixels: &mut [u32], depths: &[D]) {
        let (mut run, mut deep) = ([0; WIDEST], [depths[0]; WIDEST]);
        run[..pixels.len()].copy_from_slice(pixels);
        deep[..depths.len()].copy_from_slice(depths);
        self.draw_rows(
            One(0),
            brush,
            run.chunks_mut(WIDEST).zip(deep.chunks(WIDEST)),
        );
        pixels.copy_from_slice(&run[..pixels.len()]);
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
        let (has_haze, has_gaps) = measure(zero, &brush.gauge, depths, &mut brush.room);
        if has_haze {
            let air = self.air(brush);
            run.veil(zero, air, &brush.room, pixels);
        }
        if has_gaps {
            let sky = self.sky(brush);
            run.paint(zero, sky, &mut brush.room);
            for ((pixel, &depth), &sky) in pixels.iter_mut().zip(depths).zip(&brush.room) {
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
    let (mut all, mut has_gaps) = (zero, false);
    let (mut known, mut least, mut range) = (zero, -1, 0);
    let steps = depths.chunks_exact(L::COUNT);
    for (depths, hidden) in steps.zip(hidden.chunks_exact_mut(L::COUNT)) {
        // A board, which has one lane, lets a look-up stand for as long as the depth is like it.
        if !(is_board::<D>() && are_within(zero, depths, least, range)) {
            let (depth, last_hazy) = (Word::load(zero, depths), gauge.last_hazy::<D>());
            let is_hazy = zero.less(depth) & zero.splat(last_hazy).at_least(depth);
            has_gaps |= L::any(zero.at_least(depth));
            known = zero;
            if L::any(is_hazy) {
                known = L::select(is_hazy, gauge.hidden(depth << D::DROPPED_BITS), zero);
                all = all | known;
            }
            let first = depths[0].into() as i32;
            range = gauge.slack::<D>(first);
            least = first.wrapping_sub(range / 2);
        }
        known.store_u32(hidden);
        keep_rolled();
    }
    (L::any(zero.less(all)), has_gaps)
}
