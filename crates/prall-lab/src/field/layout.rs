//! What a game knows of its world: sectors, rooms, portals and viewers.

use std::f64::consts::TAU;

use egui::{Stroke, Vec2, vec2};
use prall::glam::{DAffine3, DVec3};
use prall::{Aabb, Vector, Viewer};
use prall_scene::SceneDimension;
use prall_scene::drawing::{JointMarks, guides, placement};

use super::Pane;
use super::pen::Pen;
use crate::theme;

/// A sector gets its number if it is this many points wide, and its lines if a quarter of that.
const NUMBERED_WIDTH: f64 = 34.0;
/// In 3D, more numbers than this would cover each other. The selected body's are always shown.
const NUMBERED_IN_SPACE: usize = 100;

/// With more markers than this in the picture, their names would cover it: zoom in.
const NAMED_MARKERS: usize = 40;

/// The places that levels mark.
pub fn paint_markers<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    let lens = pen.lens;
    let markers = pane.experiment.start().levels.iter().flat_map(|level| &level.markers);
    let placed =
        markers.map(|marker| (D::Vector::from_fn(|axis| marker.position[axis]).to_3d(), &marker.name));
    let in_view: Vec<_> =
        placed.filter(|(point, _)| lens.project(*point).is_some_and(|at| lens.rect.contains(at))).collect();
    for &(point, name) in &in_view {
        pen.dot(point, 3.5, theme::PORTAL);
        if in_view.len() <= NAMED_MARKERS {
            pen.label(point, vec2(0.0, -13.0), name, theme::PORTAL);
        }
    }
}

pub fn paint_sectors<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    let world = &pane.run.world;
    let sectors = world.sectors();
    let corners = |bounds: Aabb<D>| [bounds.min.to_3d(), bounds.max.to_3d()];
    let Some([first_min, first_max]) = sectors.sector_bounds(0).map(corners) else { return };
    let cell = first_max - first_min;
    let width = cell.x.min(cell[D::AXES - 1]) * pen.lens.scale(sectors.bounds().centre().to_3d());

    let most_per_axis = if width >= NUMBERED_WIDTH / 4.0 { usize::MAX } else { 1 };
    for border in guides::sectors(&sectors, most_per_axis) {
        pen.polyline(&border, Stroke::new(1.0, theme::SECTOR.gamma_multiply(0.55)));
    }

    let own = pane.experiment.selected().and_then(|id| world.sectors_of(id).ok()).unwrap_or_default();
    let mut numbered = own.clone();
    if D::AXES == 3 && sectors.count() <= NUMBERED_IN_SPACE {
        numbered = (0..sectors.count()).collect();
    } else if D::AXES == 2 && width >= NUMBERED_WIDTH {
        let reach = f64::from(pen.lens.rect.size().length()) / 2.0 / pen.lens.focal;
        numbered = sectors.sectors_in(D::Vector::from_3d(pane.target), reach).into_iter().flatten().collect();
    }
    for number in numbered {
        let Some([min, max]) = sectors.sector_bounds(number).map(corners) else { continue };
        let middle = (min + max) / 2.0;
        if own.contains(&number) {
            pen.cuboid(
                DAffine3::from_translation(middle),
                (max - min) / 2.0,
                Stroke::new(2.5, theme::SECTOR),
            );
        }
        let top = if pane.experiment.start().y_down { min.y } else { max.y };
        let (at, offset) = match D::AXES {
            2 => (DVec3::new(min.x, top, 0.0), vec2(16.0, 12.0)),
            _ => (middle.with_y(min.y), Vec2::ZERO),
        };
        pen.label(at, offset, number.to_string(), theme::SECTOR);
    }
}

/// Under the bodies: the rooms that a viewer sees are lit.
pub fn paint_rooms<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    let world = &pane.run.world;
    let seen: Vec<_> = world.viewers().flat_map(|(id, _)| world.rooms_seen(id).unwrap_or_default()).collect();
    for ((id, room), figure) in world.rooms().zip(pane.experiment.room_figures()) {
        let place = placement(&room.pose());
        if D::AXES == 2 {
            let tint = if seen.contains(&id) { theme::VIEWER } else { theme::FAINT };
            pen.fill(figure, place, tint.gamma_multiply(0.07));
        }
        pen.dashed_outline(figure, place, Stroke::new(1.0, theme::ROOM));
    }
}

/// Over the bodies: portals, and the names of rooms.
pub fn paint_portals<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    let (world, names) = (&pane.run.world, pane.experiment.start());
    for ((id, room), figure) in world.rooms().zip(pane.experiment.room_figures()) {
        let middle = placement(&room.pose()).transform_point3(figure.middle());
        pen.label(middle, Vec2::ZERO, names.room_name(id), theme::ROOM);
    }
    for (id, portal) in world.portals() {
        let is_closed = world.portal_wall(id).is_some();
        let (colour, state) = if is_closed { (theme::ERROR, "closed") } else { (theme::PORTAL, "open") };
        pen.polyline(&guides::portal(portal), Stroke::new(if is_closed { 4.0 } else { 1.5 }, colour));
        pen.label(portal.centre().to_3d(), vec2(0.0, -17.0), state, colour);
    }
}

/// The field of view, and the distance beyond which pairs are skipped.
pub fn paint_view<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>, viewer: &Viewer<D>) {
    let (eye, beyond) = (viewer.position.to_3d(), pane.run.world.exclusion().beyond);
    let reach = beyond.min(pane.experiment.size() * if D::AXES == 2 { 2.0 } else { 0.4 });
    let stroke = Stroke::new(1.2, theme::VIEWER);
    if beyond.is_finite() {
        pen.circle(eye, beyond, stroke);
    }
    if viewer.field_of_view >= TAU {
        return;
    }
    for line in guides::field_of_view(viewer, reach) {
        if D::AXES == 2 {
            let fan = line.windows(2).map(|side| [eye, side[0], side[1]]);
            pen.triangles(fan, theme::VIEWER.gamma_multiply(0.08));
        }
        pen.polyline(&line, stroke);
    }
}

pub fn paint_joints<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    /// More would only grey the picture.
    const MOST: usize = 5000;
    let marks = JointMarks::new(&pane.run.world, MOST);
    marks.lines.into_iter().for_each(|line| pen.line(line, Stroke::new(1.3, theme::WALL)));
    for pin in marks.pins {
        pen.dot(pin, 3.0, theme::INK);
        pen.dot(pin, 1.8, theme::PAPER);
    }
}
