//! Puts a skinned mesh in the pose that its joints' nodes have in the file, and reads its weights.

use anyhow::{Result, ensure};
use glam::{DAffine3, DMat4};

use super::accessor::Selection;
use super::animation::Rigger;
use super::document::Document;
use super::nodes::from_columns;
use super::schema::{Attributes, follow};
use crate::model::{Primitive, Weights, normal_matrix, undo};

/// One joint of a skin.
pub struct Joint {
    /// From the mesh to the world.
    matrix: DAffine3,
    bone: usize,
}

pub fn joints(
    document: &Document,
    skin: usize,
    world: &[DAffine3],
    rigger: &mut Rigger,
) -> Result<Vec<Joint>> {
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
    // Where the first joint puts the mesh stands for the pose that it was bound in.
    let mut from_first = None;
    let joint = |(&node, unbind): (&usize, DAffine3)| {
        let matrix = *follow(world, node, "node")? * unbind;
        ensure!(
            matrix.is_finite(),
            "the matrix of the joint at node {node} is not finite"
        );
        let settle = matrix * *from_first.get_or_insert(undo(matrix));
        let bone = rigger.bone(node, settle);
        Ok(Joint { matrix, bone })
    };
    joints.map(joint).collect()
}

/// Moves the vertices into the world. One without weights follows the first joint.
pub fn apply(
    document: &Document,
    attributes: &Attributes,
    wanted: &Selection,
    joints: &[Joint],
    primitive: &mut Primitive,
) -> Result<()> {
    let count = primitive.positions.len();
    let mut sums = vec![DMat4::ZERO; count];
    let mut shares = vec![Vec::new(); count];
    for set in 0.. {
        let read = |name| document.attribute::<4>(attributes, &format!("{name}_{set}"), wanted);
        let Some((indices, weights)) = read("JOINTS")?.zip(read("WEIGHTS")?) else {
            break;
        };
        for (vertex, (indices, weights)) in indices.into_iter().zip(weights).enumerate() {
            for (joint, weight) in indices
                .into_iter()
                .zip(weights)
                .filter(|(_, weight)| *weight > 0.0)
            {
                let joint = follow(joints, joint as usize, "joint")?;
                sums[vertex] += DMat4::from(joint.matrix) * weight;
                shares[vertex].push((joint.bone, weight));
            }
        }
    }
    let weights = |shares: Vec<_>| match shares[..] {
        [] => Weights::on(joints[0].bone),
        _ => Weights::new(shares),
    };
    primitive.weights = Some(shares.into_iter().map(weights).collect());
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
            joints[0].matrix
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
