//! Bloom's second step: Kawase's multiple Gaussian filter.
//!
//! One small blur at several sizes costs little more than at the first, and their sum has the
//! sharp core and the long tail of real glare. The sum is made from the coarsest level up,
//! doubling one level at a time, which rounds off the creases that one large bilinear
//! enlargement would show.

use super::filter::{blur_row, enlarge_row, halve};
use super::pyramid::Pyramid;
use super::texel::{self, Tens, WHOLE};
use crate::lanes::{Kernel, Lanes, One, three};

const BINOMIAL: [u32; 5] = [2, 8, 12, 8, 2];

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
                halve::<Tens>(level.row(fine, 2 * y), level.row(fine, 2 * y + 1), row);
            }
        }
        for index in (0..pyramid.levels()).rev() {
            let (level, share) = (pyramid.level(index), pyramid.share(index));
            let (coarser, texels) = levels.split_at_mut(pyramid.start(index) - pyramid.slack());
            let coarse = pyramid.level(index + 1);
            for y in 0..level.height {
                if share > 0 {
                    blur_row::<L, Tens>(level, (texels, pyramid.slack()), y, BINOMIAL, line);
                }
                if share < WHOLE {
                    let glow = (coarse, &coarser[coarser.len() - coarse.texels()..]);
                    let row = &mut texels[y * level.width..][..level.width];
                    enlarge_row::<Tens>(glow, y, share, line, row);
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
