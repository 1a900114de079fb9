//! Bounding volumes and contacts.

use egui::Stroke;
use prall::glam::DAffine3;
use prall::{Motion, Vector, query};
use prall_scene::SceneDimension;
use prall_scene::drawing::placement;

use super::Pane;
use super::pen::Pen;
use crate::theme;

/// The engine drops a lasting contact at a gap of about this share of the smaller radius.
const CONTACT_GAP: f64 = 0.04;

/// What is drawn besides the bodies.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Overlays {
    pub trails: bool,
    pub spheres: bool,
    pub aligned_boxes: bool,
    pub oriented_boxes: bool,
    pub contacts: bool,
    pub sectors: bool,
    pub rooms: bool,
    pub pair_tests: bool,
    /// In 3D, leaves out the fixed faces that stand between the eye and the middle of the view.
    pub cutaway: bool,
    pub wireframe: bool,
}

pub fn paint_volumes<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    let Overlays { spheres, aligned_boxes, oriented_boxes, .. } = pane.overlays;
    if !(spheres || aligned_boxes || oriented_boxes) {
        return;
    }
    for (id, body) in pane.run.world.bodies() {
        let (figure, pose) = (pane.experiment.figure(id), body.pose());
        if spheres && let Some(sphere) = figure.sphere().map(|sphere| sphere.placed(&pose)) {
            pen.circle(sphere.centre.to_3d(), sphere.radius, Stroke::new(1.2, theme::SPHERE));
        }
        if aligned_boxes && !figure.is_endless {
            let bounds = body.shape().bounds(&pose);
            let place = DAffine3::from_translation(bounds.centre().to_3d());
            pen.cuboid(place, bounds.half_extents().to_3d(), Stroke::new(1.2, theme::ALIGNED));
        }
        if oriented_boxes && let Some(fitted) = figure.oriented_box().map(|fitted| fitted.placed(&pose)) {
            pen.cuboid(
                placement(&fitted.pose()),
                fitted.half_extents().to_3d(),
                Stroke::new(1.2, theme::ORIENTED),
            );
        }
    }
}

/// The last step's impacts and the points of lasting contact, each with its normal.
pub fn paint_contacts<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    let world = &pane.run.world;
    let mut mark = |point: D::Vector, normal: D::Vector| {
        let (point, normal) = (point.to_3d(), normal.to_3d());
        pen.line([point, point + normal * 14.0 / pen.lens.scale(point)], Stroke::new(1.2, theme::CONTACT));
        pen.dot(point, 2.8, theme::CONTACT);
    };
    world.report().impacts().for_each(|impact| mark(impact.point, impact.normal));

    let radius = |id| pane.experiment.figure(id).sphere().map_or(f64::INFINITY, |sphere| sphere.radius);
    for (id, body) in world.bodies() {
        for other in world.touching(id).filter(|&other| other < id || world[other].motion() == Motion::Fixed)
        {
            let margin = CONTACT_GAP * radius(id).min(radius(other));
            let found = query::contacts(
                world[other].shape(),
                &world[other].pose(),
                body.shape(),
                &body.pose(),
                margin,
            );
            for contact in found.iter().flatten() {
                contact.points().iter().for_each(|point| mark(point.point_a, contact.normal));
            }
        }
    }
}
