//! Divides each placement between a mesh and a matrix so that both suit fixed point.
//!
//! Nothing moves in the world. Every mesh is centred on its bounds and takes over its instances'
//! scale, so each matrix is close to a rotation and each translation lies inside the model.

use glam::{DAffine3, DMat3, DVec3};

use crate::model::{Mesh, Model};

/// Instances share a copy of a mesh while their scales are within this factor of the copy's.
const SHARED_SCALE: f64 = 8.0;

/// One of the model's instances, restated for a centred mesh.
pub struct Placement {
    pub instance: usize,
    pub mesh: usize,
    pub transform: DAffine3,
}

/// A mesh that is placed at very different scales is copied. Meshes that nothing places, and
/// instances scaled down to a line or a point, are dropped.
pub fn centre(model: &Model) -> (Vec<Mesh>, Vec<Placement>) {
    let centres: Vec<_> = model
        .meshes
        .iter()
        .map(|mesh| mesh.bounds().centre())
        .collect();
    let mut copies: Vec<Vec<(DVec3, usize)>> = vec![Vec::new(); centres.len()];
    let (mut meshes, mut placements) = (Vec::new(), Vec::new());
    let mut skins = std::collections::HashMap::new();
    for (index, instance) in model.instances.iter().enumerate() {
        // Bones place a skin's vertices, so its space must stay theirs.
        if model.rig.is_none() && model.meshes[instance.mesh].is_skin() {
            let mesh = *skins.entry(instance.mesh).or_insert_with(|| {
                meshes.push(model.meshes[instance.mesh].clone());
                meshes.len() - 1
            });
            placements.push(Placement {
                instance: index,
                mesh,
                transform: instance.transform,
            });
            continue;
        }
        let Some((axes, scale)) = split_scale(instance.transform.matrix3) else {
            continue;
        };
        let (source, centre) = (instance.mesh, centres[instance.mesh]);
        let shared = copies[source].iter().find_map(|&(baked, mesh)| {
            remaining_scale(scale, baked).map(|remaining| (remaining, mesh))
        });
        let (remaining, mesh) = shared.unwrap_or_else(|| {
            copies[source].push((scale, meshes.len()));
            meshes.push(centred_copy(&model.meshes[source], centre, scale));
            (DVec3::ONE, meshes.len() - 1)
        });
        let transform = DAffine3::from_mat3_translation(
            axes * DMat3::from_diagonal(remaining),
            instance.transform.transform_point3(centre),
        );
        placements.push(Placement {
            instance: index,
            mesh,
            transform,
        });
    }
    (meshes, placements)
}

/// Unit axes and their lengths. One flattened axis is rebuilt from the other two.
fn split_scale(linear: DMat3) -> Option<(DMat3, DVec3)> {
    let columns = [linear.x_axis, linear.y_axis, linear.z_axis];
    let units = columns.map(DVec3::normalize_or_zero);
    let axis = |index: usize| {
        let rebuilt = || {
            units[(index + 1) % 3]
                .cross(units[(index + 2) % 3])
                .try_normalize()
        };
        units[index].try_normalize().or_else(rebuilt)
    };
    let axes = DMat3::from_cols(axis(0)?, axis(1)?, axis(2)?);
    Some((axes, DVec3::from_array(columns.map(DVec3::length))))
}

/// What is left of `wanted` for the instance's matrix, if a copy scaled by `baked` will do.
fn remaining_scale(wanted: DVec3, baked: DVec3) -> Option<DVec3> {
    let ratio = DVec3::select(wanted.cmpeq(baked), DVec3::ONE, wanted / baked);
    (ratio.min_element() >= 1.0 / SHARED_SCALE && ratio.max_element() <= SHARED_SCALE)
        .then_some(ratio)
}

fn centred_copy(source: &Mesh, centre: DVec3, scale: DVec3) -> Mesh {
    let mut mesh = source.clone();
    let transform = DAffine3::from_scale(scale) * DAffine3::from_translation(-centre);
    for primitive in &mut mesh.primitives {
        primitive.transform(transform);
        primitive.weights = None;
    }
    mesh
}
