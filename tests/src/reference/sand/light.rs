//! The light on dunes, with true rays toward the eye and the sun. Lengths are in cells.

use glam::DVec3;

use super::Heights;

/// Endless dunes in the sun.
pub struct Dunes {
    heights: Heights,
    /// For each cell, how squarely it meets the sun: 1 is as much as any ground can.
    facing: Heights,
    /// For each cell, how far it is under the sun's lowest ray.
    shade: Heights,
    /// The cosine that counts as 1.
    fullest: f64,
}

impl Dunes {
    /// `sun` is toward it, and of length 1.
    pub fn new(heights: Heights, sun: DVec3) -> Self {
        let fullest = (sun.y + 0.586).min(1.0);
        let facing = heights.map(|x, z| {
            let [east, west, south, north] =
                [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|[i, j]| heights.at(x + i, z + j));
            let normal = DVec3::new(west - east, 2.0, north - south).normalize();
            // Crests gain light and creases lose it.
            let bulge = 2.0 * heights.at(x, z) - (east + west + south + north) / 2.0;
            (normal.dot(sun) / fullest + bulge.clamp(-0.146, 0.146)).clamp(-1.0 / 3.0, 1.0)
        });
        let shade = heights.map(|x, z| {
            let depth = heights.shadow_depth([x.into(), z.into()], sun.to_array());
            depth.clamp(-1.5, 6.5)
        });
        Self {
            heights,
            facing,
            shade,
            fullest,
        }
    }

    /// Where a ray of length 1 that leads down meets the ground.
    pub fn hit(&self, from: DVec3, toward: DVec3) -> DVec3 {
        let mut point = from;
        loop {
            let above = point.y - self.heights.between(point.x, point.z);
            if above < 1e-3 {
                return point;
            }
            point += toward * above / 2.0;
        }
    }

    /// What white sand shows at a point, under a sun and a sky of these colours.
    pub fn color(&self, point: DVec3, sunlight: DVec3, skylight: DVec3) -> DVec3 {
        let [facing, shade] = [&self.facing, &self.shade].map(|it| it.between(point.x, point.z));
        // A shadow's edge takes an eighth of a cell of height.
        let direct = (facing * (0.75 - 8.0 * shade).clamp(0.0, 1.0)).max(0.0);
        let ambient = 0.906 + 0.375 * facing - shade.max(0.0) / 32.0;
        skylight * ambient + sunlight * self.fullest * direct * (2.0 - direct)
    }
}
