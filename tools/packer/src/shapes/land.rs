//! Hills and rocks. [`super::edit::crease`] gives them their normals.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::noise::{self, Dice};
use super::{edit, sheet, sphere};
use crate::model::Primitive;

/// Hills that rise from y = 0.
pub struct Terrain {
    /// Its width, the height of its hills, and its depth.
    pub size: DVec3,
    /// About how wide a hill is.
    pub hills: f64,
    /// The width and depth of a level oval in the middle.
    pub clearing: Option<DVec2>,
    pub segments: u32,
    pub seed: u32,
}

impl Terrain {
    /// Around a clearing the quads are smallest in the middle, where the camera will be.
    pub fn mesh(&self) -> Primitive {
        let side = self.segments as usize;
        let crowding = if self.clearing.is_some() { 0.7 } else { 0.0 };
        sheet(side, side, |column, row| {
            let uv = DVec2::new(column as f64, row as f64) / side as f64;
            let even = 2.0 * uv - 1.0;
            let place = even.lerp(even * even * even, crowding) / 2.0;
            let DVec2 { x, y: z } = place * self.size.xz();
            (DVec3::new(x, self.height(DVec2::new(x, z)), z), place + 0.5)
        })
    }

    fn height(&self, place: DVec2) -> f64 {
        let hill = noise::fractal((place / self.hills).extend(0.5), 4, self.seed);
        let rise = self.clearing.map_or(1.0, |clearing| {
            let radii = (2.0 * place / clearing).length().max(1.0);
            noise::ease(0.0, self.hills, place.length() * (1.0 - 1.0 / radii))
        });
        self.size.y * rise * (0.5 + 0.75 * hill).clamp(0.0, 1.0)
    }
}

/// A lumpy ball with some sides cut flat, about the origin.
pub fn rock(size: DVec3, segments: u32, seed: u32) -> Primitive {
    let mut dice = Dice::new(seed);
    let cuts = [(); 14].map(|()| (dice.direction(), dice.between(0.6, 0.95)));
    let mut rock = sphere(segments, (segments * 2 / 3).max(3));
    for position in &mut rock.positions {
        let reach = cuts
            .iter()
            .map(|(normal, depth)| depth / position.dot(*normal).max(1e-3));
        *position *= reach.fold(1.0, f64::min) + 0.24 * noise::fractal(*position * 1.7, 3, seed);
    }
    edit::resize(&mut rock, size);
    rock
}
