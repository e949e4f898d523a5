//! The node hierarchy: where each node stands, and which ones are shown.

use anyhow::{Result, bail, ensure};
use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::accessor::Selection;
use super::document::Document;
use super::schema::{Node, Root, follow};
use crate::import::MAX_INSTANCES;

pub struct Hierarchy {
    /// Every node's transform to the world, shown or not: a skin may name any node as a joint.
    pub world: Vec<DAffine3>,
    /// The visible nodes of the default scene, in the file's order.
    pub shown: Vec<usize>,
    pub parents: Vec<Option<usize>>,
    /// Every node, each after its parent.
    pub downward: Vec<usize>,
}

impl Hierarchy {
    /// Without a default scene the first is shown, and without any scene every node.
    pub fn new(root: &Root) -> Result<Self> {
        let nodes = &root.nodes;
        let parents = parents(nodes)?;
        let mut in_scene = vec![root.scenes.is_empty(); nodes.len()];
        if !root.scenes.is_empty() {
            for &index in &follow(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes {
                follow(nodes, index, "node")?;
                in_scene[index] = true;
            }
        }

        let mut world = vec![None; nodes.len()];
        let (mut shown, mut downward) = (Vec::new(), Vec::new());
        let tops = (0..nodes.len()).filter(|&index| parents[index].is_none());
        let mut pending: Vec<_> = tops
            .map(|index| (index, DAffine3::IDENTITY, true))
            .collect();
        while let Some((index, parent, parent_visible)) = pending.pop() {
            let node = &nodes[index];
            let transform = parent * local(node);
            let visibility = node
                .extensions
                .visibility
                .as_ref()
                .and_then(|it| it.visible);
            let visible = parent_visible && visibility.unwrap_or(true);
            world[index] = Some(transform);
            downward.push(index);
            if visible && in_scene[index] {
                ensure!(
                    transform.is_finite(),
                    "the transform of node {index} is not finite"
                );
                shown.push(index);
            }
            for &child in &node.children {
                in_scene[child] |= in_scene[index];
                pending.push((child, transform, visible));
            }
        }
        if let Some(index) = world.iter().position(Option::is_none) {
            bail!("the nodes above node {index} form a cycle");
        }
        shown.sort_unstable();
        Ok(Self {
            world: world.into_iter().flatten().collect(),
            shown,
            parents,
            downward,
        })
    }
}

/// The transforms, within a node, of the copies of its mesh: one unless it uses GPU instancing.
pub fn copies(document: &Document, node: &Node) -> Result<Vec<DAffine3>> {
    let Some(instancing) = &node.extensions.instancing else {
        return Ok(vec![DAffine3::IDENTITY]);
    };
    let attributes = &instancing.attributes;
    let count = attributes
        .values()
        .next()
        .map_or(Ok(0), |&first| document.count(first))?;
    check_instance_count(count)?;
    let all = &Selection::all(count);
    let translations = document
        .attribute(attributes, "TRANSLATION", all)?
        .unwrap_or_default();
    let rotations = document
        .attribute(attributes, "ROTATION", all)?
        .unwrap_or_default();
    let scales = document
        .attribute(attributes, "SCALE", all)?
        .unwrap_or_default();
    let copy = |index: usize| {
        compose(
            translations.get(index).copied().unwrap_or_default(),
            rotations.get(index).copied().unwrap_or_default(),
            scales.get(index).copied(),
        )
    };
    Ok((0..count).map(copy).collect())
}

pub fn check_instance_count(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_INSTANCES,
        "it places more than {MAX_INSTANCES} objects; join some"
    );
    Ok(())
}

/// A 4x4 matrix stored by columns.
pub fn from_columns(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            follow(nodes, child, "node")?;
            if let Some(other) = parents[child].replace(parent) {
                bail!(
                    "node {child} is a child of both node {other} and node {parent}; \
                     nodes must form trees, with no cycle and no sharing"
                );
            }
        }
    }
    Ok(parents)
}

/// A node's translation, rotation and scale.
pub fn parts(node: &Node) -> [DVec4; 3] {
    let (scale, rotation, translation) = match node.matrix.as_ref().map(from_columns) {
        Some(matrix) if matrix.matrix3.determinant().is_normal() => {
            matrix.to_scale_rotation_translation()
        }
        Some(matrix) => (DVec3::ZERO, DQuat::IDENTITY, matrix.translation),
        None => (
            node.scale.map_or(DVec3::ONE, DVec3::from),
            DQuat::from_array(node.rotation),
            node.translation.into(),
        ),
    };
    let rotation = DVec4::from(rotation).normalize_or(DVec4::W);
    [translation.extend(0.0), rotation, scale.extend(0.0)]
}

fn local(node: &Node) -> DAffine3 {
    let composed = || compose(node.translation, node.rotation, node.scale);
    node.matrix.as_ref().map_or_else(composed, from_columns)
}

/// A rotation of all zeros, which stands for an absent one, turns nothing.
fn compose(translation: [f64; 3], rotation: [f64; 4], scale: Option<[f64; 3]>) -> DAffine3 {
    let rotation = DVec4::from(rotation)
        .try_normalize()
        .map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation,
        translation.into(),
    )
}
