//! The tone curve, exposure, star glare and depth of field: alone, and on the stage.

mod dof;
mod filters;
mod scenes;
mod star;
mod tone;

use halation_core::image::{Format, Size, Xrgb8888};
use halation_tests::accuracy::lens::painted;
use halation_tests::reference::post::Plane;

fn channel(size: Size, pixels: &[u32], channel: usize) -> Plane {
    let width = usize::from(size.width());
    Plane::from_fn(width, size.height().into(), |x, y| {
        Xrgb8888::to_rgb(pixels[y as usize * width + x as usize])[channel].into()
    })
}

/// So many columns and rows of a plane, from its top and from column `left`.
fn part(plane: &Plane, left: usize, [width, height]: [usize; 2]) -> Plane {
    Plane::from_fn(width, height, |x, y| plane.at(x + left as isize, y))
}

/// The sizes that a look is kept over, each with how many times 120 rows it has.
const SIZES: [([u16; 2], usize); 6] = [
    ([120, 120], 1),
    ([160, 120], 1),
    ([240, 240], 2),
    ([480, 360], 3),
    ([960, 720], 6),
    ([1920, 1080], 9),
];
