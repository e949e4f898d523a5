//! What a material does to the vertices of a mesh: texture coordinates and colours.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::schema::Material;
use super::values::{Both, Coordinate, Rgb};
use crate::model::Primitive;
use crate::shapes::{edit, noise};

impl Material {
    pub fn paint(&self, mesh: &mut Primitive, seed: u32) {
        if let Some(tile) = self.tile.filter(|_| self.flatten != Some(true)) {
            *mesh = edit::map_box(mesh, tile.0.into());
        }
        if let Some(repeat) = self.repeat {
            let repeat = Vec2::from(repeat.0.map(|it| it.0 as f32));
            mesh.uvs.iter_mut().flatten().for_each(|uv| *uv *= repeat);
        }
        if self.gradient.is_none() && self.mottle.is_none() && self.top.is_none() {
            return;
        }
        let seed = seed.wrapping_add(self.seed.map_or(0, |it| it.0));
        let colors = mesh
            .colors
            .get_or_insert_with(|| vec![Vec4::ONE; mesh.positions.len()]);
        for (index, color) in colors.iter_mut().enumerate() {
            *color *= self
                .color_at(mesh.positions[index], mesh.normals[index], seed)
                .extend(1.0);
        }
    }

    fn color_at(&self, position: DVec3, normal: Vec3, seed: u32) -> Vec3 {
        let mut color = self
            .gradient
            .as_ref()
            .map_or(Vec3::ONE, |it| gradient(it.get_ref(), position.y));
        let size = self
            .mottle
            .as_ref()
            .and_then(|it| it.size)
            .map_or(1.0, |it| it.0);
        let patch = noise::fractal(position / size, 2, seed);
        if let Some(mottle) = &self.mottle {
            let other = mottle.color.map_or(Vec3::splat(0.6), |it| it.0);
            color *= Vec3::ONE.lerp(other, noise::ease(-0.35, 0.45, patch) as f32);
        }
        if let Some(top) = self.top {
            color *= Vec3::ONE.lerp(
                top.0,
                noise::ease(0.25, 0.8, f64::from(normal.y) + 0.4 * patch) as f32,
            );
        }
        color
    }
}

fn gradient(stops: &[Both<Coordinate, Rgb>], height: f64) -> Vec3 {
    let above = stops
        .partition_point(|it| it.0.0 < height)
        .clamp(1, stops.len() - 1);
    let [Both(low, below), Both(high, above)] = [stops[above - 1], stops[above]];
    below.0.lerp(
        above.0,
        ((height - low.0) / (high.0 - low.0)).clamp(0.0, 1.0) as f32,
    )
}
