//! What a game knows about its world, drawn over it: its wrap, sectors, rooms, portals and fields of view.

use prall::{Dimension, World};
use prall_scene::drawing::{guides, wrap};

use super::{Highlight, Recording, theme};

/// More borders than this across a picture would only grey it.
const BORDERS: usize = 64;

impl<D: Dimension> Recording<D> {
    /// Adds the guides, with the viewers where the run left them.
    pub fn add_guides(&mut self, world: &World<D>) {
        let mut sectors = Highlight::new("sector", theme::SECTOR.faded(0.7));
        sectors.lines =
            world.stated_sectors().map(|grid| guides::sectors(&grid, BORDERS)).unwrap_or_default();

        let mut rooms = Highlight::new("room", theme::ROOM.faded(0.25));
        rooms.lines = world.rooms().flat_map(|(_, room)| guides::room(room)).collect();

        let mut open = Highlight::new("portal", theme::SENSOR);
        let mut closed = Highlight::new("closed portal", theme::FAULT);
        for (id, portal) in world.portals() {
            if world.portal_wall(id).is_some() { &mut closed } else { &mut open }
                .lines
                .push(guides::portal(portal));
        }

        let mut views = Highlight::new("field of view", theme::VIEW.faded(0.7));
        let (beyond, diagonal) =
            (world.exclusion().beyond, 2.0 * self.subject(world).half_extents().length());
        let reach = beyond.min(4.0 * diagonal);
        views.lines = world.viewers().flat_map(|(_, viewer)| guides::field_of_view(&viewer, reach)).collect();

        let mut edges = Highlight::new("edge that wraps", theme::SENSOR);
        edges.lines =
            wrap::in_space(world).map(|edges| wrap::edges(&edges, self.subject(world))).unwrap_or_default();
        [edges, sectors, rooms, open, closed, views]
            .into_iter()
            .for_each(|highlight| self.highlight(highlight));
    }
}
