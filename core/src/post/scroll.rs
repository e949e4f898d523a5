//! Raster scroll: what consoles did by changing the scroll register between scanlines.

use crate::image::{Format, Rows};

/// Slides each row right by `offset(y)` pixels, or left if that is negative. Rows wrap around.
///
/// ```
/// use halation_core::image::{Rgb565, Rows, Size};
///
/// let mut pixels = [1, 2, 3, 1, 2, 3, 1, 2, 3];
/// let mut rows = Rows::<Rgb565>::new(Size::new(3, 3).unwrap(), 0, &mut pixels).unwrap();
/// halation_core::post::scroll(&mut rows, |y| i32::from(y) - 1);
/// assert_eq!(pixels, [2, 3, 1, 1, 2, 3, 3, 1, 2]);
/// ```
pub fn scroll<F: Format>(rows: &mut Rows<F>, mut offset: impl FnMut(u16) -> i32) {
    let width = i32::from(rows.frame_size().width());
    for (y, row) in rows.iter_mut() {
        row.rotate_right(offset(y).rem_euclid(width) as usize);
    }
}
