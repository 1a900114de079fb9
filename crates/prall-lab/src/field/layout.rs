//! What a game knows of its world: sectors, rooms, portals and viewers.

use std::f64::consts::{PI, TAU};

use egui::{Stroke, Vec2, vec2};
use prall::glam::{DAffine3, DQuat, DVec3};
use prall::{Aabb, Vector, Viewer};
use prall_scene::SceneDimension;

use super::Pane;
use super::pen::Pen;
use crate::model::placement;
use crate::theme;

/// A sector gets its number if it is this many points wide, and its lines if a quarter of that.
const NUMBERED_WIDTH: f64 = 34.0;
/// In 3D, more numbers than this would cover each other. The selected body's are always shown.
const NUMBERED_IN_SPACE: usize = 100;
const ARC_SEGMENTS: u32 = 48;

pub fn paint_sectors<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    let (world, scene) = (&pane.run.world, pane.experiment.bounds);
    let sectors = world.sectors();
    // A terrain sector has neither top nor bottom, and is drawn as high as the scene.
    let finite = |bounds: Aabb<D>| {
        let pick =
            |value: D::Vector, or: DVec3| DVec3::select(value.to_3d().is_finite_mask(), value.to_3d(), or);
        [pick(bounds.min, scene.min), pick(bounds.max, scene.max)]
    };
    let Some([first_min, first_max]) = sectors.sector_bounds(0).map(finite) else { return };
    let ([min, max], cell) = (finite(sectors.bounds()), first_max - first_min);
    let width = cell.x.min(cell[D::AXES - 1]) * pen.lens.scale((min + max) / 2.0);

    // In 3D the grid is drawn on the floor and on two walls.
    let stroke = Stroke::new(1.0, theme::SECTOR.gamma_multiply(0.55));
    for axis in (0..D::AXES).filter(|&axis| cell[axis] > 0.0) {
        let count = ((max[axis] - min[axis]) / cell[axis]).round() as usize;
        let stride = if width >= NUMBERED_WIDTH / 4.0 { 1 } else { count.max(1) };
        for index in (0..=count).step_by(stride) {
            let start = min + DVec3::AXES[axis] * cell[axis] * index as f64;
            for along in (0..D::AXES).filter(|&along| along != axis) {
                pen.line([start, start + DVec3::AXES[along] * (max - min)], stroke);
            }
        }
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
        let Some([min, max]) = sectors.sector_bounds(number).map(finite) else { continue };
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
        let points = portal.points();
        for (a, b) in points.iter().zip(points.iter().cycle().skip(1)) {
            pen.line([a.to_3d(), b.to_3d()], Stroke::new(if is_closed { 4.0 } else { 1.5 }, colour));
        }
        pen.label(portal.centre().to_3d(), vec2(0.0, -17.0), state, colour);
    }
}

/// The field of view, and the distance beyond which pairs are skipped.
pub fn paint_view<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>, viewer: &Viewer<D>) {
    let (eye, ahead) = (viewer.position.to_3d(), viewer.direction.to_3d().normalize_or(DVec3::X));
    let (half, beyond) = ((viewer.field_of_view / 2.0).min(PI), pane.run.world.exclusion().beyond);
    let reach = beyond.min(pane.experiment.size() * if D::AXES == 2 { 2.0 } else { 0.4 });
    let stroke = Stroke::new(1.2, theme::VIEWER);
    let around = |axis: DVec3, arm: DVec3, angle: f64| -> Vec<DVec3> {
        let turn =
            |index| DQuat::from_axis_angle(axis, angle * (f64::from(index) / f64::from(ARC_SEGMENTS) - 0.5));
        (0..=ARC_SEGMENTS).map(|index| eye + turn(index) * arm * reach).collect()
    };
    if beyond.is_finite() {
        pen.circle(eye, beyond, stroke);
    }
    if half == PI {
        return;
    }
    if D::AXES == 2 {
        let rim = around(DVec3::Z, ahead, 2.0 * half);
        pen.triangles(rim.windows(2).map(|side| [eye, side[0], side[1]]), theme::VIEWER.gamma_multiply(0.08));
        [rim[0], rim[rim.len() - 1]].into_iter().for_each(|end| pen.line([eye, end], stroke));
    } else {
        let rim = around(ahead, ahead * half.cos() + ahead.any_orthonormal_vector() * half.sin(), TAU);
        rim.windows(2).for_each(|side| pen.line([side[0], side[1]], stroke));
        rim.iter().step_by(6).for_each(|&end| pen.line([eye, end], stroke));
    }
}
