//! The second step: one side's layers are blurred, and laid over each other in one small picture.
//!
//! A texel's colour is multiplied by its cover. Dividing by the blurred cover fills the gaps that
//! sharp things left with the colours around them. Where there is little cover the division stops,
//! and the layer fades out instead: behind the focus below a quarter, and in front below a half,
//! which is how a blurred edge spills over what is sharp.

use super::layers::{COVERED, Planes, Side};
use crate::lanes::{Lanes, One, Simd};
use crate::post::columns::vectorised;
use crate::post::level::lit;
use crate::post::resample::{MARGINS, Smear, add_enlarged, halve};
use crate::post::texel::{BOTH_HALVES, Elevens, Packing};

/// The brightest colour of a texel.
const BRIGHTEST: i32 = 8 * 255;
const GAIN_BITS: u32 = 13;

/// One over each cover, up to 4. With none, or all, a texel stays as it is.
static GAINS: [u16; COVERED as usize + 1] = {
    let mut gains = [4 << GAIN_BITS; _];
    let mut cover = COVERED / 4;
    while cover <= COVERED {
        gains[cover as usize] = (((COVERED << GAIN_BITS) + cover / 2) / cover) as u16;
        cover += 1;
    }
    gains[0] = 1 << GAIN_BITS;
    gains
};

/// Turns a side's finest level into its picture, and returns that unless it is empty.
pub fn spread(side: Side, memory: &mut [u32], simd: Simd) -> Option<[&[u32]; 2]> {
    let (scratch, levels) = memory.split_at_mut(side.scratch_words());
    let (mut planes, coarser) = side.planes(side.finest, levels);
    let covers = &planes.colors[1][side.slack(side.finest)..];
    if lit(covers, u32::MAX).is_empty() {
        return None;
    }
    descend(side, side.finest, &mut planes, coarser, scratch, simd);
    Some(planes.colors.map(|plane| &*plane))
}

/// Finishes a level, after all that are coarser.
fn descend(
    side: Side,
    shift: u32,
    planes: &mut Planes<'_>,
    coarser: &mut [u32],
    scratch: &mut [u32],
    simd: Simd,
) {
    let mut job = Job {
        side,
        shift,
        planes,
        coarse: None,
        scratch,
        simd,
    };
    if shift < side.coarsest {
        let (mut coarse, rest) = side.planes(shift + 1, coarser);
        job.reduce(&mut coarse);
        descend(side, shift + 1, &mut coarse, rest, job.scratch, simd);
        job.coarse = Some(coarse.colors.map(|plane| &*plane));
    }
    job.finish();
}

/// Blurs one level if it is a layer, and lays the coarser ones over it.
struct Job<'a, 'p> {
    side: Side,
    shift: u32,
    planes: &'a mut Planes<'p>,
    coarse: Option<[&'a [u32]; 2]>,
    scratch: &'a mut [u32],
    simd: Simd,
}

/// The mask of the layer after a level, out of 32, by the blur of a texel of that level.
#[derive(Clone, Copy)]
struct Mask {
    onset: i32,
    steepness: i32,
}

impl Mask {
    /// `None` if the next level is not a layer after the first, and so takes everything.
    fn after(side: Side, shift: u32) -> Option<Self> {
        (side.first_layer()..side.coarsest)
            .contains(&shift)
            .then(|| Self {
                onset: side.onset(shift + 1),
                steepness: side.steepness(shift + 1),
            })
    }

    #[inline(always)]
    fn at(self, blur: u32) -> One {
        (((One(blur as i32) - self.onset) * self.steepness + 32) >> 6).clamp(0, 32)
    }
}

/// A word of [`Elevens`] times a share out of 32.
#[inline(always)]
fn scaled(word: u32, share: One) -> One {
    ((One(word as i32) * share + 16 * BOTH_HALVES) >> 5) & Elevens::MASK
}

impl Job<'_, '_> {
    /// Halves the level into the next, which takes only what its mask lets through.
    fn reduce(&mut self, next: &mut Planes<'_>) {
        let (side, shift, blur, simd) = (self.side, self.shift, &*self.planes.blur, self.simd);
        let (level, width) = (side.level(shift), side.level(shift + 1).width);
        let halve_row = |fine: &[u32], y: usize, row: &mut [u32]| {
            halve::<Elevens>(
                level.row(fine, 2 * y),
                level.row(fine, 2 * y + 1),
                row,
                simd,
            );
        };
        for (fine, coarse) in self.planes.colors.iter().zip(&mut next.colors) {
            let fine = &fine[side.slack(shift)..];
            let rows = coarse[side.slack(shift + 1)..].chunks_mut(width);
            for (y, row) in rows.enumerate() {
                let Some(mask) = Mask::after(side, shift) else {
                    halve_row(fine, y, row);
                    continue;
                };
                let pair = &mut self.scratch[..2 * level.width];
                for (masked, y) in pair.chunks_mut(level.width).zip(2 * y..) {
                    let (texels, blur) = (level.row(fine, y), level.row(blur, y));
                    vectorised!(simd, {
                        for ((masked, &texel), &blur) in masked.iter_mut().zip(texels).zip(blur) {
                            *masked = scaled(texel, mask.at(blur)).0 as u32;
                        }
                    });
                }
                halve::<Elevens>(&pair[..level.width], &pair[level.width..], row, simd);
            }
        }
        for (y, row) in next.blur.chunks_mut(width).enumerate() {
            halve_row(blur, y, row);
        }
    }

    fn finish(self) {
        let (side, shift, simd) = (self.side, self.shift, self.simd);
        let (level, weights) = (side.level(shift), side.weights(shift));
        let (line, enlarged) = self.scratch.split_at_mut(level.width + MARGINS);
        let (over_red_blue, over_green) = enlarged.split_at_mut(level.width);
        let mut over = [over_red_blue, &mut over_green[..level.width]];
        let (planes, mask) = (&mut self.planes.colors, Mask::after(side, shift));
        let mut smears = [(); 2].map(|()| Smear::new(level, side.slack(shift), simd));
        let [outer, inner, middle, ..] = weights;
        let taps = move |[a, b, c, d, e]: [u32; 5]| {
            Elevens::mix(
                [Elevens::add(a, e), Elevens::add(b, d), c],
                [outer, inner, middle],
            )
        };
        for y in 0..level.height {
            let is_layer = shift >= side.first_layer();
            let lit = is_layer.then(|| {
                smears[0].row(planes[0], y, line, taps);
                smears[1].row(planes[1], y, line, taps)
            });
            let mut own = planes
                .each_mut()
                .map(|it| &mut it[y * level.width..][..level.width]);
            if let Some(lit) = lit {
                let [red_blue, green] = own.each_mut().map(|it| &mut it[lit.clone()]);
                let most = if side.is_front { 2 } else { 4 };
                vectorised!(simd, { fill_gaps(red_blue, green, most) });
            }
            let Some(coarse) = self.coarse else { continue };
            let rows = if mask.is_some() {
                over.each_mut().map(|it| &mut **it)
            } else {
                own.each_mut().map(|it| &mut **it)
            };
            for (row, texels) in rows.into_iter().zip(coarse) {
                row.fill(0);
                add_enlarged::<Elevens>((side.level(shift + 1), texels), y, line, row, simd);
            }
            if let Some(mask) = mask {
                // What is in front hides all, and not only what is as blurred as itself.
                let share = move |blur| One::select(side.is_front, One(32), mask.at(blur));
                let (over, blur) = ([&*over[0], &*over[1]], level.row(self.planes.blur, y));
                vectorised!(simd, { lay_over(own, over, blur, share) });
            }
        }
    }
}

#[inline(always)]
fn halves(word: One) -> [One; 2] {
    [word >> 16, word & 0xffff]
}

/// Divides a row by its cover, but makes nothing more than `most` times as strong.
#[inline(always)]
fn fill_gaps(red_blue: &mut [u32], green: &mut [u32], most: i32) {
    const RUN: usize = 16;
    for (red_blue, green) in red_blue.chunks_mut(RUN).zip(green.chunks_mut(RUN)) {
        let partial = green.iter().fold(0, |all, word| all | word) >> 16;
        if partial & (COVERED as u32 - 1) == 0 {
            continue;
        }
        for (red_blue, green) in red_blue.iter_mut().zip(green) {
            let ([r, b], [cover, g]) = (halves(One(*red_blue as i32)), halves(One(*green as i32)));
            if !cfg!(feature = "simd") && cover.0 & (COVERED - 1) == 0 {
                continue;
            }
            let gain = i32::from(GAINS[cover.0.min(COVERED) as usize]).min(most << GAIN_BITS);
            let filled =
                |it: One| ((it * gain + (1 << (GAIN_BITS - 1))) >> GAIN_BITS).min(One(BRIGHTEST));
            *red_blue = ((filled(r) << 16) | filled(b)).0 as u32;
            *green = (((cover * most).min(One(COVERED)) << 16) | filled(g)).0 as u32;
        }
    }
}

/// Lays a `share` out of 32 of one row over another.
#[inline(always)]
fn lay_over(under: [&mut [u32]; 2], over: [&[u32]; 2], blur: &[u32], share: impl Fn(u32) -> One) {
    let ([red_blue, green], count) = (under, blur.len());
    let (red_blue, green) = (&mut red_blue[..count], &mut green[..count]);
    let over = [&over[0][..count], &over[1][..count]];
    for x in 0..count {
        let share = share(blur[x]);
        let ([r, b], [cover, g]) = (
            halves(scaled(over[0][x], share)),
            halves(scaled(over[1][x], share)),
        );
        let laid = |under: One, over: One, most: i32| {
            (over + ((under * (One(COVERED) - cover) + COVERED / 2) >> COVERED.ilog2()))
                .min(One(most))
        };
        let ([own_r, own_b], [own_cover, own_g]) = (
            halves(One(red_blue[x] as i32)),
            halves(One(green[x] as i32)),
        );
        red_blue[x] = ((laid(own_r, r, BRIGHTEST) << 16) | laid(own_b, b, BRIGHTEST)).0 as u32;
        green[x] = ((laid(own_cover, cover, COVERED) << 16) | laid(own_g, g, BRIGHTEST)).0 as u32;
    }
}
