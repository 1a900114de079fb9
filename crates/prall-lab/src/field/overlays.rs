//! Bounding volumes and contacts.

use egui::Stroke;
use prall::glam::DAffine3;
use prall::{Motion, Vector};
use prall_scene::SceneDimension;
use prall_scene::drawing::placement;

use super::Pane;
use super::pen::Pen;
use crate::theme;

/// The width of the line for the greatest force, in points.
const WIDEST_CHAIN: f32 = 6.0;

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

/// The last step's impacts and the points of lasting contact, each with its normal. Lines from those points to
/// the bodies' centres, as wide as the forces, show the chains that carry the load.
pub fn paint_contacts<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    let world = &pane.run.world;
    let mut mark = |point: D::Vector, normal: D::Vector| {
        let (point, normal) = (point.to_3d(), normal.to_3d());
        pen.line([point, point + normal * 14.0 / pen.lens.scale(point)], Stroke::new(1.2, theme::CONTACT));
        pen.dot(point, 2.8, theme::CONTACT);
    };
    world.report().impacts().for_each(|impact| mark(impact.point, impact.normal));

    let contacts: Vec<_> = world.contacts().collect();
    contacts.iter().for_each(|contact| mark(contact.point, contact.normal));
    let greatest = contacts.iter().map(|contact| contact.force.length()).fold(f64::MIN_POSITIVE, f64::max);
    for contact in contacts {
        let stroke = Stroke::new(WIDEST_CHAIN * (contact.force.length() / greatest) as f32, theme::CONTACT);
        for body in
            [&world[contact.a], &world[contact.b]].into_iter().filter(|body| body.motion() == Motion::Dynamic)
        {
            pen.line([contact.point.to_3d(), body.centre().to_3d()], stroke);
        }
    }
}
