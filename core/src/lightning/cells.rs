//! The potential as coloured cells.

use super::Field;
use super::point::{self, Point};
use crate::geometry::View;
use crate::image::{Color, Format};
use crate::math::wide;
use crate::raster::vertex::SUBPIXEL_BITS;
use crate::raster::{Canvas, Depth};

const POSITIVE: Color = Color::lit("0.9", "0.25", "0.1");
const NEGATIVE: Color = Color::lit("0.1", "0.5", "1");

impl Field<'_> {
    /// Draws over one band: a dot for each conductor, and a square for each cell of the slice that
    /// faces the camera and holds the strike's end. Red is +1, black 0 and blue -1.
    pub fn draw<F: Format, D: Depth>(&self, view: &View, canvas: &mut Canvas<'_, F, D>) {
        let grid = self.grid();
        let (cell, side) = (grid.cell().to_bits(), grid.side());
        let shift = wide::magnitude_bits(&[wide::product(cell, side.into())]) - 14;
        let plotter = point::plotter(view, grid.center_of([0; 3]), shift);
        let pitch = wide::descale(cell.into(), shift - 8);
        let [right, up, back] = plotter.axes;
        let diagonal = point::from_world((right + up).times(grid.cell()), shift);
        let facing = (0..3)
            .max_by_key(|&axis| back.bits()[axis].unsigned_abs())
            .unwrap_or(0);
        let slice = grid.cell_at(self.ends()[1])[facing];
        let tints = [NEGATIVE, POSITIVE].map(|it| canvas.ratio().encode(it));

        for cell in grid.cells() {
            // Half of the square's side, in sixteenths of a cell.
            let half = match cell[facing] == slice {
                true => 7,
                false if self.conducts(cell) => 2,
                false => continue,
            };
            let corner = |half: i32| {
                let place: Point =
                    [0, 1, 2].map(|i| ((cell[i] * pitch) >> 8) + diagonal[i] * half / 16);
                Some(plotter.plot(point::narrow(place))?.screen)
            };
            if let (Some([left, bottom]), Some([right, top])) = (corner(-half), corner(half)) {
                let potential = self.at(cell);
                // Half of it is a root, which shows the faint slopes that steer a bolt.
                let size = u32::from(potential.unsigned_abs()).min(1 << 14);
                let level = size.isqrt() + (size >> 7);
                let color =
                    tints[usize::from(potential > 0)].map(|it| (u32::from(it) * level) >> 8);
                veil(canvas, [left, right], [top, bottom], color);
            }
        }
    }
}

/// Mixes three quarters of a colour into a rectangle that is given in subpixels, and is at least a pixel.
fn veil<F: Format, D: Depth>(
    canvas: &mut Canvas<'_, F, D>,
    columns: [i32; 2],
    rows: [i32; 2],
    color: [u32; 3],
) {
    let window = canvas.window();
    let pixels = |[from, to]: [i32; 2], first: i32, last: i32| {
        let (from, to) = (from >> SUBPIXEL_BITS, to >> SUBPIXEL_BITS);
        let [from, to] =
            [from, to.max(from + 1)].map(|it| (it.clamp(first, last) - first) as usize);
        from..to
    };
    let (columns, width) = (pixels(columns, 0, window.width), window.width as usize);
    for row in pixels(rows, window.top, window.bottom) {
        for word in &mut canvas.color().pixels_mut()[row * width..][columns.clone()] {
            let old = F::to_rgb(*word);
            *word = F::from_rgb([0, 1, 2].map(|i| ((u32::from(old[i]) + 3 * color[i]) / 4) as u8));
        }
    }
}
