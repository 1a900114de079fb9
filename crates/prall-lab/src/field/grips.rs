//! What can be taken with the pointer, and what dragging it does.

use egui::{Pos2, Rect, Shape, Stroke, Vec2};
use prall::glam::DVec3;
use prall::query::{self, Ray};
use prall::{BodyId, Motion, Pose, Vector};
use prall_scene::SceneDimension;
use prall_scene::drawing::placement;

use super::Pane;
use super::camera::Lens;
use super::pen::{Pen, arrowhead};
use crate::model::{Error, Experiment, corners};
use crate::theme;

/// How near the pointer must be to a handle, in points.
pub const REACH: f32 = 9.0;
/// The handle of a short arrow keeps this far from its body's, in points, so that both can be taken.
const SHORTEST_ARROW: f32 = 18.0;
/// The length of a viewer's arrow, in points.
const GAZE: f64 = 46.0;
/// With more corners than this in the picture, their handles would hide the scene: zoom in.
const CORNERS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Grip {
    Body(BodyId),
    /// A jointed body, which is drawn along while the scene runs.
    Pull(BodyId),
    Velocity(BodyId),
    Corner {
        body: usize,
        corner: usize,
    },
    Viewer(usize),
    Gaze(usize),
    Portal(usize),
}

#[derive(Clone, Copy)]
pub struct Handle {
    pub grip: Grip,
    /// What the grip moves.
    pub point: DVec3,
    pub at: Pos2,
}

impl Grip {
    pub fn label<D: SceneDimension>(self, experiment: &Experiment<D>) -> String {
        match self {
            Self::Body(id) | Self::Pull(id) => format!("Move {}", experiment.name(id)),
            Self::Velocity(id) => format!("Velocity of {}", experiment.name(id)),
            Self::Corner { body, corner } => {
                format!("Corner {corner} of {}", experiment.name(experiment.start().ids()[body]))
            }
            Self::Viewer(index) => format!("Move viewer {index}"),
            Self::Gaze(index) => format!("Turn viewer {index}"),
            Self::Portal(index) => format!("Open or close portal {index}"),
        }
    }

    /// Whether the scene waits while this is held.
    pub fn holds_time(self) -> bool {
        matches!(self, Self::Body(_) | Self::Velocity(_) | Self::Corner { .. })
    }

    /// `run` is the one in whose pane the pointer is.
    pub fn drag<D: SceneDimension>(
        self,
        experiment: &mut Experiment<D>,
        run: usize,
        to: DVec3,
        arrow_time: f64,
    ) -> Result<(), Error> {
        let (world, target) = (&experiment.runs[run].world, D::Vector::from_3d(to));
        match self {
            Self::Body(id) => {
                let body = &world[id];
                experiment.place(id, Pose { position: target, ..body.pose() }, body.velocity(), body.spin())
            }
            Self::Pull(id) => experiment.pull(id, target),
            Self::Velocity(id) => {
                let body = &world[id];
                experiment.place(id, body.pose(), (target - body.position()) / arrow_time, body.spin())
            }
            Self::Corner { body, corner } => experiment.move_corner(body, corner, to),
            Self::Viewer(index) => experiment.move_viewer(run, index, |viewer| viewer.position = target),
            Self::Gaze(index) => experiment.move_viewer(run, index, |viewer| {
                viewer.direction = (target - viewer.position).try_normalize().unwrap_or(viewer.direction);
            }),
            Self::Portal(_) => Ok(()),
        }
    }
}

/// Those in the picture, the topmost last.
pub fn handles<D: SceneDimension>(pane: Pane<D>, lens: &Lens, arrow_time: f64) -> Vec<Handle> {
    let (experiment, world) = (pane.experiment, &pane.run.world);
    let handle = |grip, point: DVec3| Some(Handle { grip, point, at: lens.project(point)? });
    let is_in_view = |handle: &Handle| lens.rect.contains(handle.at);

    let mut handles = Vec::new();
    for (body, (spec, &id)) in experiment.scene().bodies.iter().zip(experiment.start().ids()).enumerate() {
        if world[id].motion() == Motion::Fixed {
            let place = placement(&world[id].pose());
            let points = corners(spec).into_iter().map(|point| place.transform_point3(point.extend(0.0)));
            let all =
                points.enumerate().filter_map(|(corner, point)| handle(Grip::Corner { body, corner }, point));
            handles.extend(all.filter(is_in_view));
        }
    }
    if handles.len() > CORNERS {
        handles.clear();
    }
    for (index, (_, portal)) in world.portals().enumerate().filter(|_| pane.overlays.rooms) {
        handles.extend(handle(Grip::Portal(index), portal.centre().to_3d()));
    }
    for (index, (_, viewer)) in world.viewers().enumerate() {
        let eye = viewer.position.to_3d();
        handles.extend(handle(Grip::Viewer(index), eye));
        let ahead = viewer.direction.to_3d().normalize_or(DVec3::X) * GAZE / lens.scale(eye);
        handles.extend(handle(Grip::Gaze(index), eye + ahead));
    }
    for id in experiment.prominent() {
        let position = world[id].position().to_3d();
        let Some(body) = handle(Grip::Body(id), position) else { continue };
        let tip = handle(Grip::Velocity(id), position + world[id].velocity().to_3d() * arrow_time);
        handles.push(body);
        handles.extend(tip.map(|tip| {
            let arm = tip.at - body.at;
            let direction = if arm == Vec2::ZERO { Vec2::X } else { arm.normalized() };
            Handle { at: body.at + direction * arm.length().max(SHORTEST_ARROW), ..tip }
        }));
    }
    handles.retain(is_in_view);
    handles
}

/// The nearest handle in reach, or else the moving body under the pointer.
pub fn pick<D: SceneDimension>(pane: Pane<D>, lens: &Lens, handles: &[Handle], at: Pos2) -> Option<Handle> {
    let distance = |handle: &&Handle| handle.at.distance(at);
    let near = handles.iter().filter(|handle| distance(handle) <= REACH);
    near.min_by(|a, b| distance(a).total_cmp(&distance(b))).copied().or_else(|| pick_body(pane, lens, at))
}

fn pick_body<D: SceneDimension>(pane: Pane<D>, lens: &Lens, at: Pos2) -> Option<Handle> {
    let pointer = D::Vector::from_3d(lens.unproject(at, pane.target));
    let eye = D::Vector::from_3d(lens.eye);
    let moving = pane.run.world.bodies().filter(|(_, body)| body.motion() != Motion::Fixed);
    let candidates = moving.filter_map(|(id, body)| {
        let point = body.position().to_3d();
        let handle = Handle { grip: Grip::Body(id), point, at: lens.project(point)? };
        let miss = f64::from(handle.at.distance(at));
        let is_under = match pane.experiment.figure(id).ball {
            Some(radius) => miss <= radius * lens.scale(point),
            None if lens.is_flat() => query::contains(body.shape(), &body.pose(), pointer).unwrap_or(false),
            None => {
                matches!(query::ray(&Ray::new(eye, pointer - eye), body.shape(), &body.pose()), Ok(Some(_)))
            }
        };
        let rank = if is_under { (false, lens.view(point).z) } else { (true, miss) };
        (is_under || miss <= f64::from(REACH) / 2.0).then_some((rank, handle))
    });
    candidates.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, handle)| handle)
}

pub fn paint<D: SceneDimension>(
    pen: &mut Pen,
    pane: Pane<D>,
    handles: &[Handle],
    hot: Option<Grip>,
    arrow_time: f64,
) {
    let world = &pane.run.world;
    for id in pane.experiment.prominent() {
        let (position, velocity) = (world[id].position().to_3d(), world[id].velocity().to_3d());
        pen.arrow(position, position + velocity * arrow_time, Stroke::new(1.8, theme::INK));
    }
    for &Handle { grip, at, .. } in handles {
        let size = if hot == Some(grip) { 1.35 } else { 1.0 };
        match grip {
            Grip::Body(_) | Grip::Pull(_) => pen.add(Shape::circle_filled(at, 2.2 * size, theme::INK)),
            Grip::Velocity(_) => {
                pen.add(Shape::circle_stroke(at, 7.0 * size, Stroke::new(1.0, theme::FAINT)))
            }
            Grip::Corner { .. } | Grip::Portal(_) => {
                let colour = if matches!(grip, Grip::Portal(_)) { theme::PORTAL } else { theme::WALL };
                pen.add(Shape::rect_filled(Rect::from_center_size(at, Vec2::splat(9.0 * size)), 1.5, colour));
                pen.add(Shape::rect_filled(
                    Rect::from_center_size(at, Vec2::splat(6.0 * size)),
                    0.5,
                    theme::PAPER,
                ));
            }
            Grip::Viewer(_) => {
                for (radius, colour) in [(9.0, theme::VIEWER), (6.5, theme::PAPER), (3.5, theme::INK)] {
                    pen.add(Shape::circle_filled(at, radius * size, colour));
                }
            }
            Grip::Gaze(index) => {
                let Some(eye) = handles.iter().find(|handle| handle.grip == Grip::Viewer(index)) else {
                    continue;
                };
                let (stroke, arm) = (Stroke::new(2.5 * size, theme::VIEWER), at - eye.at);
                pen.add(Shape::line_segment([eye.at + arm.normalized() * 9.0, at], stroke));
                pen.add(arrowhead(at + arm.normalized() * 7.0, arm, stroke));
            }
        }
    }
}
