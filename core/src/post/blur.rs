//! Bloom's second step: Kawase's multiple Gaussian filter.
//!
//! One small blur at several sizes costs little more than at the first, and their sum has the
//! sharp core and the long tail of real glare. The sum is made from the coarsest level up,
//! doubling one level at a time, which rounds off the creases that one large bilinear
//! enlargement would show. Beyond its edges a level repeats its last texel.
//!
//! These are plain loops, which the compiler vectorises inside a [`Kernel`].

use super::pyramid::{Level, Pyramid};
use super::texel::{self, WHOLE, mix};
use crate::lanes::{Kernel, Lanes, One, three};

const BINOMIAL: [u32; 5] = [2, 8, 12, 8, 2];
/// A texel's centre is a quarter of the way from the nearest coarser one to the next.
const NEAR_AND_FAR: [u32; 2] = [WHOLE * 3 / 4, WHOLE / 4];

/// Turns the first level into the glow, which ends up [`Pyramid::slack`] words before it.
pub struct Blur<'a> {
    pub pyramid: Pyramid,
    pub line: &'a mut [u32],
    pub levels: &'a mut [u32],
    /// What the finished glow is multiplied by.
    pub boost: i32,
}

impl Kernel for Blur<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let Self {
            pyramid,
            line,
            levels,
            boost,
        } = self;
        for index in 1..pyramid.levels() {
            let (coarse, fine) = levels.split_at_mut(pyramid.start(index - 1));
            let level = pyramid.level(index - 1);
            let rows = coarse[pyramid.start(index)..].chunks_mut(pyramid.level(index).width);
            for (y, row) in rows.enumerate() {
                halve(level.row(fine, 2 * y), level.row(fine, 2 * y + 1), row);
            }
        }
        for index in (0..pyramid.levels()).rev() {
            let (level, share) = (pyramid.level(index), pyramid.share(index));
            let (coarser, texels) = levels.split_at_mut(pyramid.start(index) - pyramid.slack());
            let coarse = pyramid.level(index + 1);
            for y in 0..level.height {
                if share > 0 {
                    blur_down::<L>(level, &texels[pyramid.slack()..], y, line);
                }
                let row = &mut texels[y * level.width..][..level.width];
                if share > 0 {
                    blur_across::<L>(line, row);
                }
                if share < WHOLE {
                    enlarge_down(coarse, &coarser[coarser.len() - coarse.texels()..], y, line);
                    enlarge_across(line, share, row);
                }
            }
        }
        if boost > 1 {
            let glow = &mut levels[pyramid.start(0) - pyramid.slack()..];
            brighten::<L>(&mut glow[..pyramid.level(0).texels()], boost);
        }
    }
}

/// Multiplies texels, up to white.
#[inline(always)]
fn brighten<L: Lanes>(texels: &mut [u32], boost: i32) {
    let faint = (1 << (texel::WHITE / boost).max(1).ilog2()) - 1;
    let not_faint = !texel::pack([One(faint); 3]).0 as u32;
    for texel in texels {
        *texel = if L::COUNT == 1 && *texel & not_faint == 0 {
            texel.wrapping_mul(boost as u32)
        } else {
            let channels = texel::unpack(One(*texel as i32));
            texel::pack(three!(|i| (channels[i] * boost).min(One(texel::WHITE)))).0 as u32
        };
    }
}

#[inline(always)]
fn halve(upper: &[u32], lower: &[u32], row: &mut [u32]) {
    let ((upper, upper_rest), (lower, lower_rest)) = (upper.as_chunks(), lower.as_chunks());
    for ((texel, &[a, b]), &[c, d]) in row.iter_mut().zip(upper).zip(lower) {
        *texel = mix([a, b, c, d], [WHOLE / 4; 4]);
    }
    if let ([.., texel], &[a], &[b]) = (row, upper_rest, lower_rest) {
        *texel = mix([a, b], [WHOLE / 2; 2]);
    }
}

/// Most of the first level is dark, and a single lane gains by looking first.
#[inline(always)]
fn binomial<L: Lanes>(texels @ [a, b, c, d, e]: [u32; 5]) -> u32 {
    if L::COUNT == 1 && a | b | c | d | e == 0 {
        return 0;
    }
    mix(texels, BINOMIAL)
}

#[inline(always)]
fn blur_down<L: Lanes>(level: Level, texels: &[u32], y: usize, line: &mut [u32]) {
    let row = |tap: usize| level.row(texels, (y + tap).saturating_sub(2));
    let (a, b, c, d, e) = (row(0), row(1), row(2), row(3), row(4));
    let inside = &mut line[2..][..level.width];
    for x in 0..level.width {
        inside[x] = binomial::<L>([a[x], b[x], c[x], d[x], e[x]]);
    }
    repeat_edges(&mut line[..level.width + 4]);
}

#[inline(always)]
fn blur_across<L: Lanes>(line: &[u32], row: &mut [u32]) {
    for (texel, &window) in row.iter_mut().zip(line.array_windows()) {
        *texel = binomial::<L>(window);
    }
}

/// Fills the line with the coarse level as it is at the height of the finer level's row `y`.
#[inline(always)]
fn enlarge_down(coarse: Level, texels: &[u32], y: usize, line: &mut [u32]) {
    let near = coarse.row(texels, y / 2);
    let far = coarse.row(texels, (y / 2 + y % 2 * 2).saturating_sub(1));
    for ((texel, &near), &far) in line[2..].iter_mut().zip(near).zip(far) {
        *texel = mix([near, far], NEAR_AND_FAR);
    }
    repeat_edges(&mut line[..coarse.width + 4]);
}

/// Mixes the line, at twice its width, into a row that keeps `share` of itself.
#[inline(always)]
fn enlarge_across(line: &[u32], share: u32, row: &mut [u32]) {
    let far = (WHOLE - share + 2) / 4;
    let weights = [share, WHOLE - share - far, far];
    let (pairs, rest) = row.as_chunks_mut();
    if let [texel] = rest {
        let x = pairs.len() + 2;
        *texel = mix([*texel, line[x], line[x - 1]], weights);
    }
    for ([even, odd], &[left, near, right]) in pairs.iter_mut().zip(line[1..].array_windows()) {
        *even = mix([*even, near, left], weights);
        *odd = mix([*odd, near, right], weights);
    }
}

#[inline(always)]
fn repeat_edges(line: &mut [u32]) {
    if let [a, b, first, ..] = line {
        (*a, *b) = (*first, *first);
    }
    if let [.., last, a, b] = line {
        (*a, *b) = (*last, *last);
    }
}
