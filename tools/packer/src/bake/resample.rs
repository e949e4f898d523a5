//! Scales images with colours weighted by alpha, so that what cannot be seen never tints what can.

use glam::{Vec4, Vec4Swizzles};
use halation_core::image::Filter;

use crate::model::RgbaImage;

/// The image at another size. Without `has_alpha`, its alpha is taken to be full.
pub fn resample(
    image: &RgbaImage,
    [width, height]: [u32; 2],
    filter: Filter,
    has_alpha: bool,
) -> RgbaImage {
    if image.dimensions() == (width, height) {
        let mut copy = image.clone();
        if !has_alpha {
            copy.pixels_mut().for_each(|texel| texel[3] = 255);
        }
        return copy;
    }
    let columns = taps(image.width(), width, filter);
    let rows = taps(image.height(), height, filter);
    RgbaImage::from_fn(width, height, |x, y| {
        let mut sum = Vec4::ZERO;
        for &(row, row_weight) in &rows[y as usize] {
            for &(column, weight) in &columns[x as usize] {
                let [red, green, blue, alpha] = image[(column, row)].0;
                sum += premultiplied([red, green, blue, if has_alpha { alpha } else { 255 }])
                    * (weight * row_weight);
            }
        }
        straight(sum).into()
    })
}

/// Gives clear texels the colour of their visible neighbours. The core filters colour and alpha
/// apart, and would otherwise draw a dark fringe.
pub fn bleed(image: &mut RgbaImage) {
    let (width, height) = image.dimensions();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        if image[(x, y)][3] == 0 {
            let around = |at: u32, side: u32| [(at + side - 1) % side, at, (at + 1) % side];
            let neighbours = around(y, height)
                .into_iter()
                .flat_map(|y| around(x, width).map(|x| (x, y)));
            let [red, green, blue, _] =
                straight(neighbours.map(|at| premultiplied(image[at].0)).sum());
            image[(x, y)].0 = [red, green, blue, 0];
        }
    }
}

/// For each new texel along an axis, the old ones that it is made of and their weights: those that
/// it covers, or when a filtered image grows, the two that it lies between. An unfiltered image
/// keeps its own colours until it is halved.
fn taps(old: u32, new: u32, filter: Filter) -> Vec<Vec<(u32, f32)>> {
    let step = f64::from(old) / f64::from(new);
    let width = if filter == Filter::Bilinear {
        step.max(1.0)
    } else {
        step
    };
    let texel = |index: u32| {
        let middle = (f64::from(index) + 0.5) * step;
        if filter == Filter::Nearest && step < 2.0 {
            return vec![(middle as u32, 1.0)];
        }
        let start = middle - width / 2.0;
        let end = start + width;
        let covered = (start.floor() as i32..end.ceil() as i32).map(|source| {
            let overlap = end.min(f64::from(source + 1)) - start.max(source.into());
            (
                source.clamp(0, old as i32 - 1) as u32,
                (overlap / width) as f32,
            )
        });
        covered.collect()
    };
    (0..new).map(texel).collect()
}

fn premultiplied(texel: [u8; 4]) -> Vec4 {
    let [red, green, blue, alpha] = texel.map(f32::from);
    Vec4::new(red, green, blue, 1.0) * alpha
}

fn straight(sum: Vec4) -> [u8; 4] {
    let color = sum.xyz() / sum.w.max(f32::MIN_POSITIVE);
    (color.extend(sum.w) + 0.5)
        .to_array()
        .map(|channel| channel as u8)
}
