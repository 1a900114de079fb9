//! Which handle each body has in one build of a scene.

use std::collections::HashMap;

use prall::{BodyId, Dimension};
use prall_scene::Simulation;

/// The wall of a closed portal takes a handle too, so closing one renumbers the bodies after it.
#[derive(PartialEq)]
pub struct Roster {
    /// The bodies in the scene's order, and then each portal's wall if it has one.
    places: Vec<Option<BodyId>>,
}

impl Roster {
    pub fn of<D: Dimension>(simulation: &Simulation<D>) -> Self {
        let walls = simulation.world.portals().map(|(portal, _)| simulation.world.portal_wall(portal));
        Self { places: simulation.ids().iter().copied().map(Some).chain(walls).collect() }
    }

    /// From a handle here to that in another build with the same bodies; `None` for a wall that is gone.
    pub fn renumbering(&self, to: &Self) -> impl Fn(BodyId) -> Option<BodyId> + use<> {
        let pairs = self.places.iter().zip(&to.places).filter(|(old, new)| old != new);
        let changes: HashMap<_, _> = pairs.filter_map(|(old, new)| Some(((*old)?, *new))).collect();
        move |id| changes.get(&id).copied().unwrap_or(Some(id))
    }
}
