//! What a game knows about its world, drawn over it: sectors, rooms, portals and fields of view.

use std::f64::consts::TAU;

use prall::glam::DVec3;
use prall::{Dimension, Sectors, Vector, Viewer, World};

use super::{Highlight, Recording, theme};

/// More borders than this across a picture would only grey it.
const BORDERS: usize = 64;

impl<D: Dimension> Recording<D> {
    /// Adds the guides, with the viewers where the run left them.
    pub fn add_guides(&mut self, world: &World<D>) {
        let mut sectors = Highlight::new("sector", theme::SECTOR.faded(0.7));
        sectors.lines = world.stated_sectors().map(borders).unwrap_or_default();

        let mut rooms = Highlight::new("room", theme::ROOM.faded(0.25));
        for (_, room) in world.rooms() {
            let place = |point| room.pose().transform_point(point).to_3d();
            rooms.lines.extend(room.shape().outline(0.0).into_iter().map(|ends| ends.map(place).to_vec()));
        }

        let mut open = Highlight::new("portal", theme::SENSOR);
        let mut closed = Highlight::new("closed portal", theme::FAULT);
        for (id, portal) in world.portals() {
            let ring = portal.points().iter().chain(portal.points().first()).map(|point| point.to_3d());
            if world.portal_wall(id).is_some() { &mut closed } else { &mut open }.lines.push(ring.collect());
        }

        let mut views = Highlight::new("field of view", theme::VIEW.faded(0.7));
        let (beyond, diagonal) =
            (world.exclusion().beyond, 2.0 * self.subject(world).half_extents().length());
        let reach = beyond.min(4.0 * diagonal);
        views.lines = world.viewers().flat_map(|(_, viewer)| field_of_view(&viewer, reach)).collect();

        [sectors, rooms, open, closed, views].into_iter().for_each(|highlight| self.highlight(highlight));
    }
}

/// In 3D, on the floor of the grid.
fn borders<D: Dimension>(sectors: Sectors<D>) -> Vec<Vec<DVec3>> {
    let ([columns, rows, _], bounds) = (sectors.counts(), sectors.bounds());
    let (corner, size) = (bounds.min.to_3d(), (bounds.max - bounds.min).to_3d());
    let [wide, deep] = [0, D::AXES - 1].map(|axis| DVec3::AXES[axis] * size);
    let across = |count: usize, side: DVec3, length: DVec3| {
        let starts = (0..=count).map(move |border| corner + side * (border as f64 / count as f64));
        starts.map(move |start| vec![start, start + length])
    };
    if columns.max(rows) > BORDERS {
        return Vec::new();
    }
    across(columns, wide, deep).chain(across(rows, deep, wide)).collect()
}

/// A wedge; in 3D two that cross.
fn field_of_view<D: Dimension>(viewer: &Viewer<D>, reach: f64) -> Vec<Vec<DVec3>> {
    let (eye, ahead) = (viewer.position.to_3d(), viewer.direction.to_3d().normalize());
    let (left, up) =
        if D::AXES == 2 { (DVec3::Z.cross(ahead), DVec3::Z) } else { ahead.any_orthonormal_pair() };
    let wedge = |side: DVec3| {
        let arc = (-24..=24).map(|step| libm::sincos(viewer.field_of_view * f64::from(step) / 48.0));
        let tip = (viewer.field_of_view < TAU).then_some(eye);
        tip.into_iter()
            .chain(arc.map(|(sin, cos)| eye + (ahead * cos + side * sin) * reach))
            .chain(tip)
            .collect()
    };
    [left, up].into_iter().take(D::AXES - 1).map(wedge).collect()
}
