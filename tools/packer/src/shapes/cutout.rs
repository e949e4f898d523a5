//! Cards of foliage, trimmed to their texture. A clear pixel costs as much to draw as a leaf does.

use glam::{DVec2, DVec3};

use super::sheet;
use crate::model::{Primitive, RgbaImage};

/// Room for filtering and for coarser mip levels, as a fraction of half the texture's width.
const MARGIN: f64 = 0.04;
/// An end comes to a point, which saves a triangle, if that adds no more than this much of a strip.
const LONGEST_POINT: f64 = 0.45;

/// For each row of a texture from the top, how far from its middle anything shows, up to 1.
pub struct Cutout(Vec<f64>);

impl Cutout {
    pub fn new(image: &RgbaImage) -> Self {
        let half = f64::from(image.width()) / 2.0;
        let reach = |y: u32| {
            let shown = (0..image.width()).filter(|&x| image.get_pixel(x, y)[3] > 0);
            let offsets = shown.map(|x| ((f64::from(x) + 0.5 - half).abs() + 0.5) / half);
            (offsets.fold(0.0, f64::max) + MARGIN).min(1.0)
        };
        Self((0..image.height()).map(reach).collect())
    }

    /// One that trims nothing.
    pub fn whole() -> Self {
        Self(vec![1.0; 64])
    }

    /// The reach at each end of so many strips, whose straight sides cut nothing off.
    fn widths(&self, strips: usize) -> Vec<f64> {
        let mut widths = vec![1.0; strips + 1];
        let place = |row: usize| (row as f64 + 0.5) / self.0.len() as f64 * strips as f64;
        // Each end in turn narrows as far as its neighbours allow, the tip and the stem first.
        for end in [0, strips].into_iter().chain(1..strips) {
            let needed = self.0.iter().enumerate().filter_map(|(row, reach)| {
                let offset = place(row) - end as f64;
                let other = *widths.get(end.checked_add_signed(offset.signum() as isize)?)?;
                (offset.abs() < 1.0).then(|| (reach - other * offset.abs()) / (1.0 - offset.abs()))
            });
            widths[end] = needed.fold(MARGIN, f64::max).min(1.0);
        }
        widths
    }

    /// A strip that reaches up to `side` to both sides of a spine, with normals that point away
    /// from `heart`.
    pub fn card(&self, spine: &[DVec3], side: DVec3, heart: DVec3) -> Primitive {
        let rows = spine.len() - 1;
        let widths = self.widths(rows);
        let mut ends =
            Vec::from_iter((0..=rows).map(|row| (spine[rows - row], row as f64, widths[row])));
        for (end, next) in [(0, 1), (rows, rows - 1)] {
            let beyond = widths[end] / (widths[next] - widths[end]);
            if (0.0..LONGEST_POINT).contains(&beyond) {
                let ((place, row, _), (next_place, next_row, _)) = (ends[end], ends[next]);
                ends[end] = (
                    place.lerp(next_place, -beyond),
                    row + (row - next_row) * beyond,
                    0.0,
                );
            }
        }
        let mut card = sheet(1, rows, |column, row| {
            let (place, row, width) = ends[row];
            let aside = width * (2.0 * column as f64 - 1.0);
            (
                place + side * aside,
                DVec2::new(0.5 + aside / 2.0, row / rows as f64),
            )
        });
        let has_area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|it| card.positions[it as usize]);
            a != b && b != c && c != a
        };
        card.triangles.retain(has_area);
        let away = |position: &DVec3| (position - heart).normalize_or(DVec3::Y).as_vec3();
        card.normals = card.positions.iter().map(away).collect();
        card
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diamond_keeps_every_texel_in_little_over_half_a_card() {
        let image = RgbaImage::from_fn(64, 64, |x, y| {
            [
                0,
                0,
                0,
                255 * u8::from(x.abs_diff(32) + y.abs_diff(32) < 28),
            ]
            .into()
        });
        let cutout = Cutout::new(&image);
        let widths = cutout.widths(2);
        for (row, reach) in cutout.0.iter().enumerate() {
            let (strip, part) = (row / 32, (row % 32) as f64 / 32.0 + 1.0 / 64.0);
            assert!(widths[strip] * (1.0 - part) + widths[strip + 1] * part >= reach - 1e-9);
        }
        assert!(widths[0] + 2.0 * widths[1] + widths[2] < 2.1, "{widths:?}");
        let spine = [0.0, 1.0, 2.0].map(|up| DVec3::Y * up);
        let triangles = |it: &Cutout| it.card(&spine, DVec3::X, DVec3::ZERO).triangles.len();
        assert_eq!([triangles(&cutout), triangles(&Cutout::whole())], [2, 4]);
        assert_eq!(Cutout::whole().widths(3), [1.0; 4]);
    }
}
