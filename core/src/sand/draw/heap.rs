//! The sand on the tool, as a mesh over its columns.

use super::map::mix;
use super::mesher::{Mesher, Piece};
use super::palette::Palette;
use super::relief::Sun;
use super::{Land, Look};
use crate::image::Ratio;
use crate::lanes::One;
use crate::math::{Fx, Random};
use crate::sand::field::{AROUND, Cell};
use crate::sand::sandbox::Contents;
use crate::sand::tool::Column;

/// What a vertex colour of 255 stands for.
pub const RATIO: Fx = Fx::lit("2");
/// Less than this is a dusting, and is not drawn.
const THINNEST: i16 = 24;

#[inline(never)]
pub fn build<'m>(land: &Land<'_>, look: &Look<'_>, sun: &Sun, mut mesher: Mesher<'m>) -> Piece<'m> {
    let (exponent, mut transform) = land.mesh_grid([8, 8]);
    if let Some(sandbox) = land.sandbox.as_ref().filter(|it| it.pose.has_spans != 0) {
        let (half, palette) = (
            sandbox.pose.side / 2,
            Palette::new(look, sun, Ratio::new(RATIO)),
        );
        // Its grain slides as one, by the mean of what the ground's rule would give.
        let area = sandbox.pose.side.pow(2).max(1);
        let slid = sandbox.pose.slid.map(|it| (it / area).wrapping_mul(6));
        let vertex = |place: [i16; 2]| {
            let column = place.map(|it| half + i32::from(it >> 8));
            let (height, facing) = sandbox.corner(column, sun);
            let grain = grain([0, 1].map(|i| i32::from(place[i]).wrapping_sub(slid[i])));
            let grain = 256 + ((grain * sun.roughness) >> 7);
            let [blue, green, red, _] = palette.plain(facing, grain).to_le_bytes();
            (height as i16, [red, green, blue, 255])
        };
        let mut quads = sandbox.pose.filled.grown(1);
        quads.high = quads.high.map(|it| it - 1);
        for [x, z] in quads.cells() {
            let corners = [[x, z], [x, z + 1], [x + 1, z + 1], [x + 1, z]];
            let is_loaded = corners.map(|it| sandbox.load(it).is_some());
            if is_loaded == [false; 4] {
                continue;
            }
            // A lone corner gets one triangle, which rounds the outline.
            let first = usize::from(is_loaded[0] || is_loaded[2]);
            for triangle in [
                [first, first + 1, first + 2],
                [first + 2, (first + 3) % 4, first],
            ] {
                if triangle.iter().any(|&it| is_loaded[it]) {
                    mesher.add(
                        triangle.map(|it| corners[it].map(|it| ((it - half) << 8) as i16)),
                        vertex,
                    );
                }
            }
        }
        transform.translation = land.origin + sandbox.pose.position * land.cell;
    }
    mesher.finish((exponent, transform))
}

/// From -128 to 127, at a place in 256ths of a cell.
fn grain([x, z]: [i32; 2]) -> i32 {
    let row = |z: i32| {
        let bytes = [0, 1].map(|i| Random::hash((z << 16 ^ ((x >> 8) + i)) as u32) as i8);
        mix(One(bytes[0].into()), One(bytes[1].into()), One(x & 0xff))
    };
    mix(row(z >> 8), row((z >> 8) + 1), One(z & 0xff)).0 >> 16
}

impl Contents<'_> {
    #[inline(always)]
    fn column(&self, column @ [x, z]: Cell) -> Option<&Column> {
        let index = self
            .pose
            .filled
            .holds(column)
            .then(|| z * self.pose.side + x)?;
        self.columns.get(index as usize)
    }

    /// The base and the surface of a column's lowest load.
    fn load(&self, column: Cell) -> Option<[i32; 2]> {
        let column = self.column(column)?;
        let layer = column.iter().position(|it| it.load >= THINNEST)?;
        let ceiling = column.get(layer + 1).map_or(i16::MAX, |it| it.bottom);
        Some([
            column[layer].top.into(),
            column[layer].surface().min(ceiling.into()),
        ])
    }

    /// How a column's load faces the sun.
    fn facing(&self, [x, z]: Cell, own: i32, sun: &Sun) -> i32 {
        let height = |column| self.load(column).map_or(own, |[_, surface]| surface);
        let slopes = [
            2 * (height([x + 1, z]) - height([x - 1, z])),
            2 * (height([x, z + 1]) - height([x, z - 1])),
        ];
        sun.facing(slopes.map(One)).0
    }

    /// A vertex's height from the pivot, and how it faces the sun.
    fn corner(&self, [x, z]: Cell, sun: &Sun) -> (i32, i32) {
        if let Some([_, own]) = self.load([x, z]) {
            return (own, self.facing([x, z], own, sun));
        }
        // At its edge the sand runs level into a wall, or else down to what is there.
        let mut around = AROUND
            .into_iter()
            .map(|[across, down]| [x + across, z + down]);
        let nearest = around.find_map(|column| Some((column, self.load(column)?)));
        let (column, [base, surface]) = nearest.unwrap_or_default();
        let mut spans = self.column([x, z]).into_iter().flatten();
        let under = spans.rfind(|it| i32::from(it.bottom) < surface);
        let half = self.pose.side / 2;
        let [east, up, south] = self.pose.position.bits().map(|it| it >> 8);
        let ground = self
            .ground
            .between([east + ((x - half) << 8), south + ((z - half) << 8)])
            - up;
        let height = under.map_or(ground.max(base), |it| it.top.into());
        (height.min(surface), self.facing(column, surface, sun))
    }
}
