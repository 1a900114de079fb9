//! A world together with what only its scene knows.

use prall::{Body, BodyId, Dimension, Joint, JointId, PortalId, RoomId, World};

use super::AddedLevel;
use super::layers::Layers;
use crate::BodySpec;

/// A built scene: the world, the names of its bodies and how long to run it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simulation<D: Dimension> {
    /// The world, ready to step.
    pub world: World<D>,
    /// The length of a step.
    pub dt: f64,
    /// The time to run for.
    pub time: f64,
    /// Whether geometry came from a format in which y points down, so that pictures should show it so.
    pub y_down: bool,
    /// What was odd but could be used. Names in them are not escaped.
    pub warnings: Vec<String>,
    /// What each of the scene's levels became. A snapshot keeps the bodies and their names, but not this.
    pub levels: Vec<AddedLevel>,
    pub(crate) layers: Layers,
    /// By the handles' indices.
    pub(crate) room_names: Vec<String>,
    pub(crate) portal_names: Vec<String>,
    /// In the scene's order.
    pub(crate) joints: Vec<(JointId, String)>,
    ids: Vec<BodyId>,
    /// All names, end to end: a `String` for each would be a tenth of a ball's memory.
    names: String,
    /// Beside `ids`: where each name ends in `names`.
    ends: Vec<usize>,
    /// By a handle's index: the place in `ids` of the last body that was named in that slot.
    places: Vec<usize>,
}

impl<D: Dimension> Simulation<D> {
    /// A world whose bodies have no names yet.
    pub fn new(world: World<D>, dt: f64, time: f64) -> Self {
        let (warnings, layers, room_names, portal_names, ids, names, ends, places) = Default::default();
        Self {
            world,
            dt,
            time,
            y_down: false,
            warnings,
            levels: Vec::new(),
            layers,
            room_names,
            portal_names,
            joints: Vec::new(),
            ids,
            names,
            ends,
            places,
        }
    }

    /// Adds a body to the world under a name.
    pub fn add(&mut self, name: &str, body: Body<D>) -> Result<BodyId, prall::Error> {
        let id = self.world.add(body)?;
        self.set_name(id, name);
        Ok(id)
    }

    pub(crate) fn set_name(&mut self, id: BodyId, name: &str) {
        self.places.resize(self.places.len().max(id.index() + 1), 0);
        self.places[id.index()] = self.ids.len();
        self.names.push_str(name);
        self.ends.push(self.names.len());
        self.ids.push(id);
    }

    /// The handles in the scene's order: its bodies, levels and swarms, then what was added. Those of removed
    /// bodies keep their places.
    pub fn ids(&self) -> &[BodyId] {
        &self.ids
    }

    /// A body's name. The wall of a closed portal has the portal's, and a body that was added to the world
    /// directly an empty one. A removed body keeps its name until a named body takes its index.
    pub fn name(&self, id: BodyId) -> &str {
        match self.places.get(id.index()) {
            Some(&place) if self.ids[place] == id => {
                let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
                &self.names[start..self.ends[place]]
            }
            _ => {
                let mut portals = self.world.portals().map(|(portal, _)| portal);
                let closed = portals.find(|&portal| self.world.portal_wall(portal) == Some(id));
                closed.map_or("", |portal| self.portal_name(portal))
            }
        }
    }

    /// Adds a joint to the world under a name.
    pub fn add_joint(&mut self, name: &str, joint: Joint<D>) -> Result<JointId, prall::Error> {
        let id = self.world.add_joint(joint)?;
        self.joints.push((id, name.to_owned()));
        Ok(id)
    }

    /// The named joints that were not removed, in the scene's order and then as they were added.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &str)> + Clone {
        self.joints
            .iter()
            .filter(|(id, _)| self.world.joint(*id).is_ok())
            .map(|(id, name)| (*id, name.as_str()))
    }

    /// A joint's name; empty for one that was added to the world directly.
    pub fn joint_name(&self, id: JointId) -> &str {
        // A scene without gears has each joint at its own index.
        let mut named = self.joints.get(id.index()).into_iter().chain(&self.joints);
        named.find(|(other, _)| *other == id).map_or("", |(_, name)| name)
    }

    /// The joint with this name, unless it was removed. It looks through all of them.
    pub fn find_joint(&self, name: &str) -> Option<JointId> {
        self.joints().find(|&(_, other)| other == name).map(|(id, _)| id)
    }

    /// A room's name; empty for one that was added to the world directly.
    pub fn room_name(&self, id: RoomId) -> &str {
        self.room_names.get(id.index()).map_or("", String::as_str)
    }

    /// A portal's name; empty for one that was added to the world directly.
    pub fn portal_name(&self, id: PortalId) -> &str {
        self.portal_names.get(id.index()).map_or("", String::as_str)
    }

    /// The body with this name, unless it was removed. It looks through all of them.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        self.ids.iter().copied().find(|&id| self.world.get(id).is_some() && self.name(id) == name)
    }

    /// The engine's bits for a body's `layers` and for its `hits`. A name that no body is on has no bit.
    #[doc(hidden)]
    pub fn layer_bits(&self, body: &BodySpec) -> (u64, u64) {
        self.layers.of(body)
    }
}
