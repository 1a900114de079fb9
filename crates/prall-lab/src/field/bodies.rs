//! The bodies: painted in 2D, rasterised in 3D.

use egui::{Color32, Context, Rect, Shape, Stroke, TextureHandle, TextureOptions, pos2};
use prall::glam::DVec3;
use prall::{BodyId, BodyState, Motion, World};
use prall_scene::SceneDimension;
use prall_scene::drawing::{placement, wrap};

use super::camera::Lens;
use super::pen::Pen;
use super::raster::Raster;
use super::{Overlays, Pane};
use crate::model::Experiment;
use crate::theme;

/// A dense screen gets fewer pixels per point rather than more than this many.
const PIXELS: f32 = 2e6;

/// The members of a swarm share a colour.
pub fn own_colour<D: SceneDimension>(experiment: &Experiment<D>, id: BodyId) -> Color32 {
    theme::BODIES[experiment.group(id) % theme::BODIES.len()]
}

fn colour<D: SceneDimension>(experiment: &Experiment<D>, id: BodyId, body: &BodyState<D>) -> Color32 {
    match body.motion() {
        Motion::Fixed => theme::SCENERY,
        Motion::Kinematic => theme::KINEMATIC,
        _ if body.is_asleep() => theme::ASLEEP,
        _ => own_colour(experiment, id),
    }
}

pub fn paint_flat<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    let world = &pane.run.world;
    if let Some(edges) = wrap::in_space(world) {
        for rim in wrap::edges(&edges, edges.bounds()) {
            pen.polyline(&rim, Stroke::new(1.0, theme::PORTAL));
        }
    }
    for fixed in [true, false] {
        let bodies = world.bodies().filter(|(_, body)| (body.motion() == Motion::Fixed) == fixed);
        for (id, body, pose) in
            bodies.flat_map(|(id, body)| wrap::images(world, body).map(move |(pose, _)| (id, body, pose)))
        {
            let (figure, place) = (pane.experiment.figure(id), placement(&pose));
            if body.is_sensor() {
                pen.fill(figure, place, theme::SENSOR.gamma_multiply(0.12));
                pen.dashed_outline(figure, place, Stroke::new(1.2, theme::SENSOR));
                continue;
            }
            // Hollow as well as grey, so that colour is not the only cue.
            if pane.experiment.excluding(pane.index).is_excluded(id) {
                pen.outline(figure, place, Stroke::new(1.0, theme::EXCLUDED));
                continue;
            }
            pen.fill(figure, place, colour(pane.experiment, id, body));
            let is_small = figure.ball.is_some_and(|radius| radius * pen.lens.focal < 6.0);
            if !is_small {
                let width = if figure.ball.is_none() && figure.triangles.is_empty() { 2.0 } else { 1.0 };
                pen.outline(figure, place, Stroke::new(width, theme::WALL));
            }
            if let Some(radius) =
                figure.ball.filter(|_| !is_small && body.pose().rotation != Default::default())
            {
                let spoke = [DVec3::ZERO, DVec3::X * radius].map(|end| place.transform_point3(end));
                pen.line(spoke, Stroke::new(1.0, theme::WALL));
            }
        }
    }
}

/// A pane's 3D picture. The fixed geometry is drawn again only when the camera or the scene changes.
#[derive(Default)]
pub struct Picture {
    scenery: Option<(Key, Raster)>,
    whole: Option<(Key, TextureHandle)>,
}

type Key = (Lens, Overlays, u64);

impl Picture {
    pub fn paint<D: SceneDimension>(&mut self, context: &Context, pen: &mut Pen, pane: Pane<D>) {
        let lens = pen.lens;
        let key = (lens, pane.overlays, pane.experiment.stamp);
        if self.whole.as_ref().is_none_or(|(known, _)| *known != key) {
            let scenery_key = (lens, pane.overlays, pane.experiment.revision);
            self.scenery.take_if(|(known, _)| *known != scenery_key);
            let (_, scenery) = self.scenery.get_or_insert_with(|| {
                let density = context.pixels_per_point().min((PIXELS / lens.rect.area()).sqrt());
                let mut raster = Raster::new(lens, density);
                rasterise(&mut raster, lens, pane, true);
                (scenery_key, raster)
            });
            let mut raster = scenery.clone();
            rasterise(&mut raster, lens, pane, false);
            match &mut self.whole {
                Some((known, texture)) => {
                    *known = key;
                    texture.set(raster.into_image(), TextureOptions::LINEAR);
                }
                none => {
                    *none = Some((
                        key,
                        context.load_texture("field", raster.into_image(), TextureOptions::LINEAR),
                    ))
                }
            }
        }
        if let Some((_, texture)) = &self.whole {
            let all = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            pen.add(Shape::image(texture.id(), lens.rect, all, Color32::WHITE));
        }
    }
}

fn rasterise<D: SceneDimension>(raster: &mut Raster, lens: Lens, pane: Pane<D>, fixed: bool) {
    let world: &World<D> = &pane.run.world;
    // Seen from above, what lies wholly under the moving bodies is their floor and hides none of them.
    let moving =
        pane.experiment.start().world.bodies().filter(|(_, body)| fixed && body.motion() != Motion::Fixed);
    let lowest =
        moving.map(|(_, body)| body.centre()[1]).reduce(f64::min).filter(|&lowest| lowest < lens.eye.y);
    let bodies = world.bodies().filter(|(_, body)| (body.motion() == Motion::Fixed) == fixed);
    for (id, body, pose) in
        bodies.flat_map(|(id, body)| wrap::images(world, body).map(move |(pose, _)| (id, body, pose)))
    {
        let (figure, place) = (pane.experiment.figure(id), placement(&pose));
        let is_excluded = pane.experiment.excluding(pane.index).is_excluded(id);
        let colour = if is_excluded { theme::RULE } else { colour(pane.experiment, id, body) };
        let edge = if body.is_sensor() { theme::SENSOR } else { theme::WALL };
        if let Some(radius) = figure.ball.filter(|_| !body.is_sensor()) {
            raster.ball(place.translation, radius, colour);
        }
        let may_cut = fixed && pane.overlays.cutaway && !figure.is_terrain;
        for face in figure.triangles.iter().filter(|_| !body.is_sensor()) {
            let [a, b, c] = face.map(|corner| place.transform_point3(corner));
            let is_in_front = |point: DVec3| (b - a).cross(c - a).dot(point - a) > 0.0;
            let is_hidden = match figure.is_endless {
                true => !is_in_front(lens.eye),
                false if lowest.is_some_and(|lowest| a.y.max(b.y).max(c.y) < lowest) => false,
                false => may_cut && is_in_front(lens.eye) != is_in_front(pane.target),
            };
            if !is_hidden {
                raster.triangle([a, b, c], colour);
            }
            if pane.overlays.wireframe {
                [[a, b], [b, c], [c, a]].into_iter().for_each(|line| raster.line(line, theme::FAINT));
            }
        }
        for line in figure.lines.iter().filter(|_| !figure.is_endless && !is_excluded) {
            raster.line(line.map(|end| place.transform_point3(end)), edge);
        }
    }
}

/// A round sensor in 3D has no edges for the rasteriser to show.
pub fn paint_round_sensors<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    for (id, body) in pane.run.world.bodies().filter(|(_, body)| body.is_sensor()) {
        if let Some(radius) = pane.experiment.figure(id).ball {
            pen.circle(placement(&body.pose()).translation, radius, Stroke::new(1.2, theme::SENSOR));
        }
    }
}
