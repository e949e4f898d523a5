//! The sand on the tool, as a mesh over its columns.

use super::mesher::{Mesher, Piece};
use super::relief::Sun;
use super::shade::Palette;
use super::{Land, Look};
use crate::image::Ratio;
use crate::math::{Fx, Random};
use crate::sand::field::{AROUND, Cell};
use crate::sand::sandbox::Contents;
use crate::sand::tool::Column;

/// What a vertex colour of 255 stands for.
pub const RATIO: Fx = Fx::lit("2");
/// Less than this is a dusting, and is not drawn.
const THINNEST: i16 = 24;

pub fn build<'m>(land: &Land<'_>, look: &Look, sun: &Sun, mut mesher: Mesher<'m>) -> Piece<'m> {
    let (exponent, mut transform) = land.mesh_grid([8, 8]);
    if let Some(sandbox) = land.sandbox.as_ref().filter(|it| it.pose.has_spans != 0) {
        let (half, palette) = (
            sandbox.pose.side / 2,
            Palette::new(look, sun, Ratio::new(RATIO)),
        );
        let grain = look.grain.clamp(Fx::ZERO, Fx::ONE).to_bits() >> 8;
        let vertex = |place: [i16; 2]| {
            let column = place.map(|it| half + i32::from(it >> 8));
            let (height, facing) = sandbox.corner(column, sun);
            // Sand that slides changes its grain.
            let noise =
                Random::hash((column[0] << 24 | column[1] << 16 | height >> 4 & 0xfff) as u32)
                    as i32;
            let [blue, green, red, _] = palette
                .plain(facing, 256 + (((noise >> 24) * grain) >> 7))
                .to_le_bytes();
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

    /// A vertex's height from the pivot, and how it faces the sun.
    fn corner(&self, [x, z]: Cell, sun: &Sun) -> (i32, i32) {
        let beside = |[across, down]: Cell| self.load([x + across, z + down]);
        if let Some([_, own]) = self.load([x, z]) {
            let height = |step| beside(step).map_or(own, |[_, surface]| surface);
            let slope = [
                height([1, 0]) - height([-1, 0]),
                height([0, 1]) - height([0, -1]),
            ];
            return (own, sun.facing(slope.map(|it| 2 * it)));
        }
        // At its edge the sand runs level into a wall, or else down to what is there.
        let [base, surface] = AROUND.into_iter().find_map(beside).unwrap_or_default();
        let mut spans = self.column([x, z]).into_iter().flatten();
        let under = spans.rfind(|it| i32::from(it.bottom) < surface);
        let half = self.pose.side / 2;
        let [east, up, south] = self.pose.position.bits().map(|it| it >> 8);
        let ground = self
            .ground
            .between([east + ((x - half) << 8), south + ((z - half) << 8)])
            - up;
        let height = under.map_or(ground.max(base), |it| it.top.into());
        (height.min(surface), sun.level())
    }
}
