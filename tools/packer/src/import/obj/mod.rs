//! Wavefront OBJ with its MTL materials. The whole file becomes one mesh, with a primitive for
//! each material, so that objects which touch stay joined.

mod geometry;
mod library;
mod polygon;
mod statements;
mod surface;

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use glam::{DAffine3, Vec2, Vec3};

use self::geometry::{Geometry, Triangle};
use self::library::{Library, Map};
use self::surface::Surface;
use super::files;
use crate::model::{Instance, Material, Mesh, Model, Primitive};

const RECENT_VERTICES: usize = 4096;

pub(super) fn read(bytes: &[u8], folder: &Path) -> Result<Model> {
    let mut model = Model::default();
    let geometry = Geometry::parse(&files::text(bytes), &mut model.warnings)?;
    let mut library = Library::default();
    for names in &geometry.libraries {
        library.add(folder, names, &mut model);
    }
    let mut groups = vec![Vec::new(); geometry.material_names.len()];
    for triangle in &geometry.triangles {
        groups[triangle.material].push(triangle);
    }

    let surface = Surface::new(&geometry);
    let double_sided = surface.needs_back_faces();
    let mut mesh = Mesh::default();
    let named = geometry.material_names.iter().zip(&groups);
    for (name, triangles) in named.filter(|(_, triangles)| !triangles.is_empty()) {
        let (material, map) = library.material(name, !geometry.colors.is_empty(), &mut model);
        let primitive = assemble(&geometry, &surface, triangles, map.as_ref());
        mesh.primitives.push(Primitive {
            material: model.materials.len(),
            ..primitive
        });
        model.materials.push(Material {
            double_sided,
            ..material
        });
    }
    model.meshes.push(mesh);
    model.instances.push(Instance {
        name: String::new(),
        mesh: 0,
        transform: DAffine3::IDENTITY,
    });
    Ok(model)
}

/// Makes a vertex of each different combination of position, texture coordinate and normal.
fn assemble(
    geometry: &Geometry,
    surface: &Surface,
    triangles: &[&Triangle],
    map: Option<&Map>,
) -> Primitive {
    let mut primitive = Primitive::default();
    let mut vertices = HashMap::new();
    // Faces near each other in a file share corners, and this is far quicker than the map.
    let mut recent = vec![None; RECENT_VERTICES.min(triangles.len().next_power_of_two())];
    let mask = recent.len() - 1;
    for triangle in triangles {
        let indices = triangle.corners.map(|corner| {
            let given = corner.normal.map(|index| geometry.normals[index as usize]);
            let given = given.filter(|&normal| normal != Vec3::ZERO);
            let normal = given.unwrap_or_else(|| surface.normal(triangle, corner.position));
            let key = (
                corner.position,
                corner.uv,
                normal.to_array().map(f32::to_bits),
            );
            let slot = &mut recent[corner.position as usize & mask];
            if let Some((_, vertex)) = slot.filter(|(known, _)| *known == key) {
                return vertex;
            }
            let vertex = *vertices.entry(key).or_insert_with(|| {
                let position = corner.position as usize;
                primitive.positions.push(geometry.positions[position]);
                primitive.normals.push(normal);
                if let Some(color) = geometry.colors.get(position) {
                    let color = color.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0);
                    primitive.colors.get_or_insert_default().push(color);
                }
                if !geometry.uvs.is_empty() || map.is_some() {
                    let uv = corner
                        .uv
                        .map_or(Vec2::ZERO, |index| geometry.uvs[index as usize]);
                    let moved = map.map_or(uv, |map| map.apply(uv));
                    // OBJ's v runs upward.
                    primitive
                        .uvs
                        .get_or_insert_default()
                        .push(Vec2::new(moved.x, 1.0 - moved.y));
                }
                primitive.positions.len() as u32 - 1
            });
            *slot = Some((key, vertex));
            vertex
        });
        primitive.triangles.push(indices);
    }
    primitive
}
