//! The node hierarchy: where each node is, and whether it is taken.

use prall::glam::{DAffine3, DMat4, DQuat, DVec3};

use super::physics::properties;
use super::schema::{Node, Root, entry};
use crate::import::error::{Error, Result, quoted};
use crate::import::pieces::Carrier;
use crate::import::traits::Traits;
use crate::import::{Context, Properties};

#[derive(Clone, Default)]
pub(super) struct Placement {
    pub(super) transform: DAffine3,
    /// `None` outside the scene. Such a node can still be a joint.
    pub(super) traits: Option<Traits>,
    /// Of the node whose body it is a part of, which may be itself.
    pub(super) body_origin: DVec3,
    /// The nearest object, from itself upwards, that moves or has geometry.
    pub(super) carrier: Carrier,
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
        let transform = outer.transform * local_transform(node);
        let around = outer.traits.or(starts_scene[index].then(Traits::default));
        let traits = around.as_ref().map(|around| enter(root, node, &transform, around, context));
        let traits = traits.transpose().map_err(|error| error.at(describe(root, index)))?;
        let is_part = around.zip(traits.as_ref()).is_some_and(|(around, own)| around.object == own.object);
        let has_geometry = node.mesh.is_some() || node.extensions.physics.collider.is_some();
        let carrier =
            traits.as_ref().map(|own| Carrier { object: own.object, moves: context.marks(own).moves });
        let own = Placement {
            carrier: carrier.filter(|carrier| carrier.moves || has_geometry).unwrap_or(outer.carrier),
            transform,
            traits,
            body_origin: if is_part { outer.body_origin } else { transform.translation },
        };
        pending.extend(node.children.iter().rev().map(|&child| (child, own.clone())));
        placements[index] = Some(own);
    }
    let in_cycle = |index| Error::new("its chain of parents is a cycle").at(describe(root, index));
    placements
        .into_iter()
        .enumerate()
        .map(|(index, placement)| placement.ok_or_else(|| in_cycle(index)))
        .collect()
}

/// A node's name, and as its properties the extras of its mesh, its own, and the keys of its motion.
fn enter(
    root: &Root,
    node: &Node,
    transform: &DAffine3,
    outer: &Traits,
    context: &mut Context,
) -> Result<Traits> {
    let shared = node.mesh.and_then(|mesh| root.meshes.get(mesh)).map(|mesh| &mesh.extras);
    let mut own: Properties =
        shared.into_iter().chain([&node.extras]).flat_map(|extras| properties(extras.clone())).collect();
    let class = ["class", "type"].iter().find_map(|key| own.get(*key)?.as_str()).unwrap_or("").to_owned();
    own.extend(node.extensions.physics.motion.iter().flat_map(|motion| motion.keys(transform, context)));
    // `only` must name the node itself to take a mesh that the file gave no collider.
    context.object(
        &Traits { is_named: false, ..outer.clone() },
        node.name.as_deref().unwrap_or(""),
        &class,
        &own,
    )
}

pub(super) fn local_transform(node: &Node) -> DAffine3 {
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
