//! The node hierarchy: where each node is, and whether it is taken.

use prall::glam::{DAffine3, DMat4, DQuat};

use super::schema::{Node, Root, entry};
use crate::import::Context;
use crate::import::error::{Error, Result, quoted};
use crate::import::selection::Choice;

#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    pub(super) transform: DAffine3,
    /// `None` outside the scene. Such a node can still be a joint.
    pub(super) choice: Option<Choice>,
}

/// One placement for each node.
pub(super) fn place(root: &Root, context: &mut Context) -> Result<Vec<Placement>> {
    let mut has_parent = vec![false; root.nodes.len()];
    for &child in root.nodes.iter().flat_map(|node| &node.children) {
        if *entry(&has_parent, "node", child)? {
            let error = Error::new("it is a child twice over, but nodes must form trees");
            return Err(error.at(describe(root, child)));
        }
        has_parent[child] = true;
    }

    // A file without scenes is a library, and all of it is taken.
    let mut starts_scene = vec![root.scenes.is_empty(); root.nodes.len()];
    if !root.scenes.is_empty() {
        let scene = root.scene.unwrap_or(0);
        for &node in &entry(&root.scenes, "scene", scene)?.nodes {
            entry(&root.nodes, "node", node)?;
            starts_scene[node] = true;
        }
        if root.scenes.len() > 1 {
            context.warn(format!(
                "of the {} scenes only the default one, number {scene}, is read",
                root.scenes.len()
            ));
        }
    }

    let mut placements = vec![None; root.nodes.len()];
    let tops = (0..root.nodes.len()).rev().filter(|&node| !has_parent[node]);
    let mut pending: Vec<_> = tops.map(|node| (node, Placement::default())).collect();
    while let Some((index, outer)) = pending.pop() {
        let node = &root.nodes[index];
        let mut choice = outer.choice.or(starts_scene[index].then(Choice::default));
        if let Some(choice) = &mut choice {
            *choice = context.selection.enter(*choice, node.name.as_deref().unwrap_or(""));
        }
        let own = Placement { transform: outer.transform * local_transform(node), choice };
        placements[index] = Some(own);
        pending.extend(node.children.iter().rev().map(|&child| (child, own)));
    }
    let in_cycle = |index| Error::new("its chain of parents is a cycle").at(describe(root, index));
    placements
        .into_iter()
        .enumerate()
        .map(|(index, placement)| placement.ok_or_else(|| in_cycle(index)))
        .collect()
}

fn local_transform(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => from_matrix(matrix),
        None => from_parts(node.translation, node.rotation, node.scale),
    }
}

pub(super) fn from_matrix(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

pub(super) fn from_parts(
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    // Exporters round the quaternion to seven digits or fewer.
    let rotation = rotation.map(DQuat::from_array).filter(|rotation| rotation.length().is_normal());
    let rotation = rotation.map_or(DQuat::IDENTITY, DQuat::normalize);
    DAffine3::from_scale_rotation_translation(scale.unwrap_or([1.0; 3]).into(), rotation, translation.into())
}

pub(super) fn describe(root: &Root, index: usize) -> String {
    match &root.nodes[index].name {
        Some(name) => format!("node {index} {}", quoted(name)),
        None => format!("node {index}"),
    }
}
