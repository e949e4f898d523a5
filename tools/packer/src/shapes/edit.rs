//! Changes to any mesh: normals, finer triangles, roughness and texture coordinates.

use std::collections::HashMap;

use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};

use super::noise;
use crate::model::{Bounds, Primitive};

/// Scales a shape about the origin until its box has this size. A flat side stays flat.
pub fn resize(shape: &mut Primitive, size: DVec3) {
    let Bounds { min, max, .. } = Bounds::around(shape.positions.iter().copied());
    let is_flat = (max - min).cmplt(DVec3::splat(1e-9));
    shape.transform(DAffine3::from_scale(DVec3::select(
        is_flat,
        DVec3::ONE,
        size / (max - min),
    )));
}

/// Twice a triangle's area, along its normal.
fn facing(shape: &Primitive, triangle: [u32; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|index| shape.positions[index as usize]);
    (b - a).cross(c - a)
}

/// Works normals out afresh. Edges that bend by more than `degrees` stay sharp.
pub fn crease(shape: &Primitive, degrees: f64) -> Primitive {
    let snapped: Vec<_> = (shape.positions.iter())
        .map(|position| (position * 1e7).round().to_array().map(|it| it as i64))
        .collect();
    let (count, places) = meshopt::generate_vertex_remap(&snapped, None);
    let mut fans = vec![Vec::new(); count];
    let normals: Vec<_> = (shape.triangles.iter())
        .map(|&triangle| facing(shape, triangle).normalize_or(DVec3::Y))
        .collect();
    for (triangle, &normal) in shape.triangles.iter().zip(&normals) {
        let corners = triangle.map(|index| shape.positions[index as usize]);
        for (corner, &index) in triangle.iter().enumerate() {
            let [a, b] = [1, 2]
                .map(|step| (corners[(corner + step) % 3] - corners[corner]).normalize_or_zero());
            // Weighted by about the corner's angle, so that the way a quad is cut does not show.
            fans[places[index as usize] as usize].push((normal, a.distance(b)));
        }
    }
    let least = degrees.to_radians().cos() - 1e-6;
    split(shape, |triangle, index| {
        let own = normals[triangle];
        let near = fans[places[index] as usize]
            .iter()
            .filter(|it| it.0.dot(own) >= least);
        let sum: DVec3 = near.map(|(normal, weight)| normal * weight).sum();
        (
            sum.normalize_or(own).as_vec3(),
            shape.uvs.as_ref().map_or(Vec2::ZERO, |uvs| uvs[index]),
        )
    })
}

/// Projects a texture onto each triangle along the nearest axis, once to every `tile`.
pub fn map_box(shape: &Primitive, tile: DVec2) -> Primitive {
    split(shape, |triangle, index| {
        // Hillsides count as tops, which spares a terrain any seam.
        let facing = facing(shape, shape.triangles[triangle]).abs() * DVec3::new(1.0, 1.3, 1.01);
        let DVec3 { x, y, z } = shape.positions[index];
        let flat = [[z, -y], [x, z], [x, -y]][facing.max_position()];
        (shape.normals[index], (DVec2::from(flat) / tile).as_vec2())
    })
}

/// Gives each corner of each triangle a normal and coordinates, sharing vertices that agree.
fn split(shape: &Primitive, corner: impl Fn(usize, usize) -> (Vec3, Vec2)) -> Primitive {
    let mut sources: Vec<(usize, (Vec3, Vec2))> = Vec::new();
    let mut twins = vec![Vec::<u32>::new(); shape.positions.len()];
    let mut vertex = |triangle, index: usize| {
        let wanted = corner(triangle, index);
        let known = twins[index]
            .iter()
            .find(|&&it| sources[it as usize].1 == wanted);
        known.copied().unwrap_or_else(|| {
            twins[index].push(sources.len() as u32);
            sources.push((index, wanted));
            sources.len() as u32 - 1
        })
    };
    let triangles = (shape.triangles.iter().enumerate())
        .map(|(number, triangle)| triangle.map(|index| vertex(number, index as usize)))
        .collect();
    Primitive {
        positions: sources.iter().map(|it| shape.positions[it.0]).collect(),
        normals: sources.iter().map(|it| it.1.0).collect(),
        uvs: Some(sources.iter().map(|it| it.1.1).collect()),
        colors: (shape.colors.as_ref())
            .map(|colors| sources.iter().map(|it| colors[it.0]).collect()),
        weights: (shape.weights.as_ref())
            .map(|weights| sources.iter().map(|it| weights[it.0]).collect()),
        triangles,
        material: shape.material,
    }
}

/// Halves edges until none is over `longest`, unless that makes over `most` triangles. Whether an
/// edge is halved depends only on its ends, so no cracks open.
pub fn subdivide(shape: &mut Primitive, longest: f64, most: usize) -> Option<()> {
    let mut waiting = std::mem::take(&mut shape.triangles);
    waiting.reverse();
    let mut middles = HashMap::new();
    while let Some(mut triangle) = waiting.pop() {
        let corners = triangle.map(|index| shape.positions[index as usize]);
        let sides = DVec3::from([0, 1, 2].map(|at| corners[at].distance(corners[(at + 1) % 3])));
        if sides.max_element() <= longest {
            shape.triangles.push(triangle);
            (shape.triangles.len() <= most).then_some(())?;
            continue;
        }
        triangle.rotate_left(sides.max_position());
        let [a, b, c] = triangle;
        let middle = middles.entry((a.min(b), a.max(b)));
        let middle = *middle.or_insert_with(|| add_middle(shape, a as usize, b as usize));
        waiting.extend([[middle, b, c], [a, middle, c]]);
    }
    Some(())
}

fn add_middle(shape: &mut Primitive, a: usize, b: usize) -> u32 {
    shape
        .positions
        .push(shape.positions[a].midpoint(shape.positions[b]));
    shape
        .normals
        .push((shape.normals[a] + shape.normals[b]).normalize_or(shape.normals[a]));
    if let Some(uvs) = &mut shape.uvs {
        uvs.push(uvs[a].midpoint(uvs[b]));
    }
    if let Some(colors) = &mut shape.colors {
        colors.push(colors[a].midpoint(colors[b]));
    }
    if let Some(weights) = &mut shape.weights {
        weights.push(weights[a].mix(weights[b], 0.5));
    }
    shape.positions.len() as u32 - 1
}

/// Moves each vertex by up to `amount` along each axis. Vertices at one place stay together.
pub fn roughen(shape: &mut Primitive, amount: f64, seed: u32) {
    for position in &mut shape.positions {
        let place = *position / (10.0 * amount);
        let along = |axis: u32| noise::fractal(place, 2, seed.wrapping_mul(3).wrapping_add(axis));
        *position += DVec3::from([0, 1, 2].map(along)) * amount;
    }
}
