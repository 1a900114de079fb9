//! What each node contributes, and to which body. It is all counted before any of it is read: a small file
//! can show one mesh very many times.

use std::collections::{BTreeSet, HashMap};

use prall::glam::DAffine3;

use super::implicit::Implicit;
use super::nodes::{Placement, local_transform};
use super::physics::{Collider, Geometry};
use super::primitive::{RestPose, Surface};
use super::schema::{Attributes, Node, Root, entry};
use crate::import::error::{Error, Result};
use crate::import::limits::{Budget, ELEMENTS, TRIANGLES};
use crate::import::pieces::Slot;
use crate::import::traits::Traits;
use crate::import::{Context, Properties, Value};

pub(super) struct Plan<'a> {
    root: &'a Root,
    placements: &'a [Placement],
    /// Whether the file declares colliders. Then its other meshes are only for show.
    has_colliders: bool,
    /// By node: whether a skin or a physical joint uses it, so that it is no marker.
    is_rigging: Vec<bool>,
    /// By node: the compound trigger that it is a part of.
    compounds: HashMap<usize, usize>,
    /// The layers that colliders can be on.
    systems: BTreeSet<&'a str>,
    /// By slot: the material and the filter of the first collider.
    surfaces: HashMap<Slot, Properties>,
    pub(super) items: Vec<Item<'a>>,
    triangles: Budget,
    primitives: Budget,
}

/// One node's geometry for one body.
pub(super) struct Item<'a> {
    pub(super) node: usize,
    pub(super) slot: Slot,
    pub(super) form: Form<'a>,
}

pub(super) enum Form<'a> {
    Triangles(Vec<Part<'a>>),
    Hull(Vec<Part<'a>>),
    Implicit(&'a Implicit, DAffine3),
}

/// One primitive as one node shows it.
pub(super) struct Part<'a> {
    pub(super) surface: Surface<'a>,
    pub(super) pose: RestPose<'a>,
    pub(super) transform: DAffine3,
    pub(super) instancing: Option<&'a Attributes>,
    pub(super) instances: usize,
}

impl<'a> Plan<'a> {
    pub(super) fn new(root: &'a Root, placements: &'a [Placement]) -> Self {
        let physics = || root.nodes.iter().map(|node| &node.extensions.physics).enumerate();
        let mut is_rigging = vec![false; root.nodes.len()];
        let connected = physics().filter_map(|(_, physics)| physics.joint.as_ref()?.connected_node);
        for node in root.skins.iter().flat_map(|skin| skin.joints.iter().copied()).chain(connected) {
            is_rigging.get_mut(node).into_iter().for_each(|flag| *flag = true);
        }
        let parts = physics().flat_map(|(whole, physics)| {
            physics.trigger.iter().flat_map(|trigger| &trigger.nodes).map(move |&part| (part, whole))
        });
        Self {
            root,
            placements,
            has_colliders: physics().any(|(_, physics)| physics.collider.is_some()),
            is_rigging,
            compounds: parts.collect(),
            systems: root.extensions.physics.systems(),
            surfaces: HashMap::new(),
            items: Vec::new(),
            triangles: Budget::new(TRIANGLES, "triangles"),
            primitives: Budget::new(ELEMENTS, "primitives"),
        }
    }

    pub(super) fn add(&mut self, index: usize, context: &mut Context) -> Result<()> {
        let (node, placement) = (&self.root.nodes[index], &self.placements[index]);
        let Some(mut traits) = placement.traits.clone() else { return Ok(()) };
        let physics = &node.extensions.physics;
        if let Some(mesh) = node.mesh {
            let name = entry(&self.root.meshes, "mesh", mesh)?.name.as_deref().unwrap_or("");
            traits.is_named |= context.choose(&mut traits, name);
            if traits.name.is_empty() {
                traits.name = name.into();
            }
        }

        if let Some(collider) = &physics.collider {
            let keys = self.keys(collider, context.marks(&traits).moves)?;
            let traits = context.tile(&traits, "", &keys)?;
            if let Some(slot) = self.add_collider(index, collider, &traits, context)?
                && *self.surfaces.entry(slot).or_insert(keys.clone()) != keys
                && context.is_by_body
            {
                context
                    .warn("the colliders of a body differ in material or filter; it has those of the first");
            }
        }
        if let Some(trigger) = physics.trigger.as_ref().filter(|trigger| trigger.nodes.is_empty()) {
            let whole = self
                .compounds
                .get(&index)
                .and_then(|&whole| Some((whole, self.placements[whole].traits.as_ref()?)));
            let (owner, outer) = whole.unwrap_or((index, &traits));
            let sensor = Properties::from([("sensor".to_owned(), true.into())]);
            let mut traits =
                context.tile(outer, "", &self.keys(trigger, false)?.into_iter().chain(sensor).collect())?;
            let own = &self.root.nodes[owner].extensions.physics;
            if traits.marks.moves && (own.motion.is_none() || own.collider.is_some()) {
                if context.is_by_body {
                    context
                        .warn("a trigger on a moving body becomes a fixed sensor, which does not follow it");
                }
                let name = self.root.nodes[owner].name.as_deref().unwrap_or("");
                traits = context.object(
                    &traits,
                    name,
                    "",
                    &[("motion".to_owned(), Value::from("fixed"))].into(),
                )?;
            }
            self.add_collider(index, trigger, &traits, context)?;
        }
        if physics.collider.is_some() || physics.trigger.is_some() {
            return Ok(());
        }

        if node.mesh.is_none() {
            let is_empty =
                node.children.is_empty() && node.camera.is_none() && node.extensions.light.is_none();
            let has_meaning = node.name.is_some() || !node.extras.is_null();
            if is_empty && has_meaning && !self.is_rigging[index] && physics.joint.is_none() {
                // Even on a body that moves, it goes by its own name.
                traits.name = node.name.as_deref().map_or(traits.name, Into::into);
                context.marker(&traits, &placement.transform.translation.to_array())?;
            }
            return Ok(());
        }
        let marks = context.marks(&traits);
        if self.has_colliders
            && !(marks.collides.is_some() || marks.is_sensor || (traits.is_named && !marks.moves))
        {
            if context.selection.keeps(traits.choice) && !marks.moves {
                context.warn("the file declares colliders, so meshes without one are left out; name them in `only` to take them");
            }
            return Ok(());
        }
        if let Some(slot) = self.slot(index, &traits, context)? {
            let parts = self.parts(node, placement.transform, context)?;
            self.items.push(Item { node: index, slot, form: Form::Triangles(parts) });
        }
        Ok(())
    }

    fn keys(&self, collider: &Collider, moves: bool) -> Result<Properties> {
        collider.keys(&self.root.extensions.physics, &self.systems, moves)
    }

    fn slot(&self, index: usize, traits: &Traits, context: &mut Context) -> Result<Option<Slot>> {
        let slot = context.slot(traits)?;
        if let Some(slot) = slot {
            context.pieces.anchor(slot, self.placements[index].body_origin)?;
        }
        Ok(slot)
    }

    fn add_collider(
        &mut self,
        index: usize,
        collider: &Collider,
        traits: &Traits,
        context: &mut Context,
    ) -> Result<Option<Slot>> {
        let Some(slot) = self.slot(index, traits, context)? else { return Ok(None) };
        let (root, transform) = (self.root, self.placements[index].transform);
        let geometry = collider.geometry.unwrap_or_else(|| {
            context.warn("a collider or trigger has no `geometry`, as in drafts of the extension; its node's meshes stand in");
            Geometry { node: Some(index), ..Geometry::default() }
        });
        let wrap = if geometry.convex_hull { Form::Hull } else { Form::Triangles };
        let form = match geometry {
            Geometry { shape: Some(shape), .. } => {
                self.triangles.spend(Implicit::POINTS / 8)?;
                Form::Implicit(entry(&root.extensions.shapes.shapes, "implicit shape", shape)?, transform)
            }
            Geometry { mesh: Some(mesh), .. } => wrap(self.mesh_parts(mesh, None, transform, context)?),
            Geometry { node: Some(top), .. } => {
                let (mut parts, mut pending) =
                    (Vec::new(), vec![(entry(&root.nodes, "node", top)?, transform)]);
                while let Some((node, transform)) = pending.pop() {
                    self.primitives.spend(1)?;
                    parts.extend(self.parts(node, transform, context)?);
                    let children = node.children.iter().rev().map(|&child| &root.nodes[child]);
                    pending.extend(children.map(|child| (child, transform * local_transform(child))));
                }
                wrap(parts)
            }
            _ => {
                return Err(Error::new(
                    "the `geometry` of its collider or trigger names no shape, mesh or node",
                ));
            }
        };
        self.items.push(Item { node: index, slot, form });
        Ok(Some(slot))
    }

    fn parts(&mut self, node: &'a Node, transform: DAffine3, context: &mut Context) -> Result<Vec<Part<'a>>> {
        node.mesh.map_or(Ok(Vec::new()), |mesh| self.mesh_parts(mesh, Some(node), transform, context))
    }

    /// A node adds its copies, its morph weights and its skin.
    fn mesh_parts(
        &mut self,
        mesh: usize,
        node: Option<&'a Node>,
        transform: DAffine3,
        context: &mut Context,
    ) -> Result<Vec<Part<'a>>> {
        let root = self.root;
        let mesh = entry(&root.meshes, "mesh", mesh)?;
        let instancing = node
            .and_then(|node| node.extensions.instancing.as_ref())
            .map(|instancing| &instancing.attributes);
        let instances = match instancing.and_then(|attributes| attributes.values().next()) {
            Some(&accessor) => entry(&root.accessors, "accessor", accessor)?.count,
            None => 1,
        };
        let weights = node.and_then(|node| node.weights.as_ref()).unwrap_or(&mesh.weights);
        let skin =
            node.and_then(|node| node.skin).map(|skin| entry(&root.skins, "skin", skin)).transpose()?;
        let mut parts = Vec::new();
        for primitive in &mesh.primitives {
            let targets = &weights[..weights.len().min(primitive.targets.len())];
            self.primitives.spend(instances.saturating_add(targets.len()).max(1))?;
            let Some(surface) = Surface::new(primitive, root, context)? else { continue };
            let joint_sets = skin.map_or(0, |_| surface.joint_sets().count());
            // Each further pass over the vertices counts as a copy.
            let passes =
                targets.iter().filter(|&&weight| weight != 0.0).count() + joint_sets.saturating_sub(1);
            self.triangles
                .spend(surface.triangles.saturating_mul(instances.max(1).saturating_add(passes)))?;
            self.primitives.spend(joint_sets)?;
            let pose =
                RestPose { weights, skin: skin.filter(|_| joint_sets > 0), placements: self.placements };
            // Joints alone place a skinned mesh.
            let transform = if pose.skin.is_some() { DAffine3::IDENTITY } else { transform };
            parts.push(Part { surface, pose, transform, instancing, instances });
        }
        Ok(parts)
    }
}
