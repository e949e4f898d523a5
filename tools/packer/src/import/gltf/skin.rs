//! Puts a skinned mesh in the pose that its joints' nodes have in the file.

use anyhow::{Result, ensure};
use glam::{DAffine3, DMat4};

use super::document::Document;
use super::nodes::from_columns;
use super::schema::{Attributes, follow};
use crate::model::{Primitive, normal_matrix};

/// For each joint of a skin, the transform from the mesh to the world.
pub fn joints(document: &Document, skin: usize, world: &[DAffine3]) -> Result<Vec<DAffine3>> {
    let skin = follow(&document.root.skins, skin, "skin")?;
    let unbind = match skin.inverse_bind_matrices {
        Some(accessor) => document.read(accessor)?.iter().map(from_columns).collect(),
        None => vec![DAffine3::IDENTITY; skin.joints.len()],
    };
    ensure!(
        unbind.len() >= skin.joints.len(),
        "its skin has too few inverse bind matrices"
    );
    let joints = skin.joints.iter().zip(unbind);
    joints
        .map(|(&node, unbind)| Ok(*follow(world, node, "node")? * unbind))
        .collect()
}

/// Moves the vertices into the world. One without weights follows the first joint.
pub fn apply(
    document: &Document,
    attributes: &Attributes,
    joints: &[DAffine3],
    primitive: &mut Primitive,
) -> Result<()> {
    let count = primitive.positions.len();
    let mut sums = vec![DMat4::ZERO; count];
    for set in 0.. {
        let read = |name| document.attribute::<4>(attributes, &format!("{name}_{set}"), count);
        let Some((indices, weights)) = read("JOINTS")?.zip(read("WEIGHTS")?) else {
            break;
        };
        for ((sum, indices), weights) in sums.iter_mut().zip(indices).zip(weights) {
            for (joint, weight) in indices
                .into_iter()
                .zip(weights)
                .filter(|(_, weight)| *weight > 0.0)
            {
                *sum += DMat4::from(*follow(joints, joint as usize, "joint")?) * weight;
            }
        }
    }
    let mut mirrored = Vec::with_capacity(count);
    for ((sum, position), normal) in sums
        .into_iter()
        .zip(&mut primitive.positions)
        .zip(&mut primitive.normals)
    {
        let weight = sum.w_axis.w;
        let blend = if weight > 0.0 {
            DAffine3::from_mat4(sum / weight)
        } else {
            joints[0]
        };
        *position = blend.transform_point3(*position);
        *normal = (normal_matrix(blend.matrix3) * normal.as_dvec3())
            .normalize_or_zero()
            .as_vec3();
        mirrored.push(blend.matrix3.determinant() < 0.0);
    }
    for triangle in &mut primitive.triangles {
        if triangle.iter().all(|&vertex| mirrored[vertex as usize]) {
            triangle.swap(1, 2);
        }
    }
    Ok(())
}
