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
        let Self {
            pixels,
            depths,
            width,
            rows,
            brush,
        } = self;
        let cell_width = Run::<D>::new(0, brush.cell_width, false).width();
        let last_hazy = zero.splat(brush.gauge.last_hazy::<D>());
        for left in (0..width).step_by(cell_width) {
            let mut cell = Cell {
                corner: [left as i32, rows.start],
                air: None,
                sky: None,
            };
            let (count, mut y) = (width - left, rows.start);
            let place = |y: i32| (y - rows.start) as usize * width + left;
            if count < cell_width {
                for y in rows.clone() {
                    let own = place(y)..place(y) + count;
                    cell.draw_part(brush, y, &mut pixels[own.clone()], &depths[own]);
                }
                continue;
            }
            while let Some(rest) = depths.get(place(y)..)
                && let Some(clear) = clear_runs(rest, [cell_width, width], last_hazy)
            {
                y += clear;
                cell.draw(zero, brush, y, &mut pixels[place(y)..], &depths[place(y)..]);
                y += 1;
            }
        }
    }
}

/// One cell, with those of its colours that have been needed so far.
struct Cell {
    /// Its first pixel.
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

    /// Draws a run that the frame's edge cuts short.
    #[inline(never)]
    fn draw_part<D: Depth>(
        &mut self,
        brush: &mut Brush<'_>,
        y: i32,
        pixels: &mut [u32],
        depths: &[D],
    ) {
        let (mut run, mut deep) = ([0; WIDEST], [depths[0]; WIDEST]);
        run[..pixels.len()].copy_from_slice(pixels);
        deep[..depths.len()].copy_from_slice(depths);
        self.draw(One(0), brush, y, &mut run, &deep);
        pixels.copy_from_slice(&run[..pixels.len()]);
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn draw<L: Lanes, D: Depth>(
        &mut self,
        zero: L,
        brush: &mut Brush<'_>,
        y: i32,
        pixels: &mut [u32],
        depths: &[D],
    ) {
        let run = &Run::new(y, brush.cell_width, brush.dither);
        let depths = &depths[..run.width()];
        let first = depths[0].into() as i32;
        if first == 0 {
            if are_within(zero, depths, 0, 0) {
                return run.paint(zero, self.sky(brush), pixels);
            }
        } else if first <= brush.gauge.last_hazy::<D>() {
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

/// How many rows start with a run that is all nearer than `limit`, unless all of them do.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn clear_runs<L: Lanes, D: Depth>(
    mut depths: &[D],
    [run, row]: [usize; 2],
    limit: L,
) -> Option<i32> {
    let (run, mut count) = (Run::<D>::new(0, run, false).width(), 0);
    loop {
        for depths in depths.get(..run)?.chunks_exact(L::COUNT) {
            if L::any(limit.at_least(Word::load(limit, depths))) {
                return Some(count);
            }
        }
        (depths, count) = (depths.get(row..)?, count + 1);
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
