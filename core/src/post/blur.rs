//! Bloom's second step: Kawase's multiple Gaussian filter.
//!
//! One small blur at several sizes costs little more than at the first, and their sum has the
//! sharp core and the long tail of real glare. The sum is made from the coarsest level up,
//! doubling one level at a time, which rounds off the creases that one large bilinear
//! enlargement would show.

use super::columns::vectorised;
use super::pyramid::Pyramid;
use super::resample::{Smear, add_enlarged, halve};
use super::texel::Light;
use crate::lanes::Simd;

/// Turns the first level into the glow, times `boost`, and returns that.
pub fn blur(pyramid: Pyramid, memory: &mut [u32], boost: i32, simd: Simd) -> &mut [u32] {
    let (line, levels) = memory.split_at_mut(pyramid.line_words());
    for index in 1..pyramid.levels() {
        let (coarse, fine) = levels.split_at_mut(pyramid.start(index - 1));
        let level = pyramid.level(index - 1);
        let rows = coarse[pyramid.start(index)..].chunks_mut(pyramid.level(index).width);
        for (y, row) in rows.enumerate() {
            let (upper, lower) = (level.row(fine, 2 * y), level.row(fine, 2 * y + 1));
            halve::<Light>(upper, lower, row, simd);
        }
    }
    for index in (0..pyramid.levels()).rev() {
        let level = pyramid.level(index);
        let gain = 256 * boost * pyramid.weight(index) / pyramid.unit_weight();
        let (coarser, texels) = levels.split_at_mut(pyramid.start(index) - pyramid.slack());
        let mut smear = Smear::new(level, pyramid.slack(), simd);
        for y in 0..level.height {
            let lit = (gain > 0).then(|| smear.row(texels, y, line, Light::binomial));
            let row = &mut texels[y * level.width..][..level.width];
            match lit {
                None => row.fill(0),
                Some(_) if gain == 256 => {}
                Some(lit) => scale(&mut row[lit], gain, simd),
            }
            if index + 1 < pyramid.levels() {
                let coarse = pyramid.level(index + 1);
                let glow = &coarser[coarser.len() - coarse.texels()..];
                add_enlarged::<Light>((coarse, glow), y, line, row, simd);
            }
            if index == 0 && pyramid.is_trimmed() {
                trim(row);
            }
        }
    }
    &mut levels[pyramid.start(0) - pyramid.slack()..]
}

/// Clears the texels at each end that are below one display step.
fn trim(row: &mut [u32]) {
    let is_faint = |texel: &&mut u32| **texel & !Light::each([3, 3, 1]) == 0;
    let mut texels = row.iter_mut();
    texels
        .by_ref()
        .take_while(is_faint)
        .for_each(|texel| *texel = 0);
    texels
        .rev()
        .take_while(is_faint)
        .for_each(|texel| *texel = 0);
}

fn scale(texels: &mut [u32], gain: i32, simd: Simd) {
    vectorised!(simd, {
        for texel in texels {
            *texel = Light::scaled(*texel, gain);
        }
    });
}
