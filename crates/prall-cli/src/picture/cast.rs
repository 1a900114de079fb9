//! How each body looks.

use std::rc::Rc;

use prall::{BodyId, BodyState, Dimension, Motion, Pose, Shape, Vector, World, Wrap};
use prall_scene::drawing::placement;

use super::model::Model;
use super::paint::{Painter, Style};
use super::theme::{self, Colour};
use super::trail::Trail;
use super::view::View;

/// How many of the latest shapes are searched for one that is equal.
const RECENT: usize = 16;

/// The model and style of each of some bodies.
pub struct Cast<D: Dimension> {
    looks: Vec<(Rc<Model>, Style)>,
    /// In a world that wraps, with the shape of each body. One that lies on an edge shows on both sides.
    wrap: Option<(Wrap<D>, Vec<Shape<D>>)>,
}

impl<D: Dimension> Cast<D> {
    pub fn new(world: &World<D>, ids: &[BodyId], trails: &[Trail], view: &View) -> Self {
        let mut models: Vec<(&Shape<D>, Rc<Model>)> = Vec::new();
        let looks = ids.iter().map(|&id| {
            let (body, shape) = (&world[id], world[id].shape());
            let is_endless = !shape.bounds(&Pose::IDENTITY).half_extents().length().is_finite();
            let recent = models.len().saturating_sub(RECENT)..models.len();
            let kind =
                recent.rev().find(|&kind| !is_endless && models[kind].0 == shape).unwrap_or_else(|| {
                    let plane_reach =
                        body.position().to_3d().distance(view.region.centre()) + view.diagonal();
                    models.push((shape, Rc::new(Model::new(shape, plane_reach))));
                    models.len() - 1
                });
            let colour = match trails.binary_search_by_key(&id, |trail| trail.id) {
                Ok(index) => trail_colour(index),
                Err(_) => theme::CROWD[kind % theme::CROWD.len()],
            };
            (models[kind].1.clone(), style(body, colour))
        });
        let wrap = world.wrap().map(|wrap| (wrap, ids.iter().map(|&id| world[id].shape().clone()).collect()));
        Self { looks: looks.collect(), wrap }
    }

    pub fn paint(&self, painter: &mut Painter, poses: &[Pose<D>]) {
        let bodies = self.looks.iter().zip(poses);
        let Some((wrap, shapes)) = &self.wrap else {
            return painter.models(bodies.map(|((model, style), pose)| (&**model, placement(pose), *style)));
        };
        painter.models(bodies.zip(shapes).flat_map(|(((model, style), pose), shape)| {
            let place = move |shift| placement(&Pose { position: pose.position + shift, ..*pose });
            wrap.copies(&shape.bounds(pose)).map(move |shift| (&**model, place(shift), *style))
        }));
    }
}

pub fn trail_colour(index: usize) -> Colour {
    theme::FOLLOWED[index % theme::FOLLOWED.len()]
}

fn style<D: Dimension>(body: &BodyState<D>, colour: Colour) -> Style {
    let (fill, line, width) = match body.motion() {
        _ if body.is_sensor() => (theme::SENSOR.faded(0.15), theme::SENSOR, 1.0),
        Motion::Fixed => (theme::FIXED, theme::INK, 1.0),
        Motion::Kinematic => (theme::KINEMATIC, theme::INK, 1.0),
        _ => (colour, colour.mixed(theme::INK, 0.6), 0.8),
    };
    Style {
        fill,
        line,
        width,
        shows_turn: body.motion() != Motion::Fixed && body.rotation() != D::Rotation::default(),
    }
}
