//! Answering one question.

use prall::query::{self, Ray, Sweep};
use prall::{Filter, Motion, Mover, Pose, Shape, Vector};
use prall_scene::internal::{Placed, Question};
use prall_scene::{BodySpec, Loader, SceneDimension, Simulation};

use super::answer::{Answer, Finding};
use crate::failure::{Failure, Result};
use crate::source::Built;
use crate::text;

#[derive(Default)]
pub struct Oracle<D: SceneDimension> {
    loader: Loader<D>,
    scene: Option<Simulation<D>>,
}

/// A body of the question.
struct Party<D: SceneDimension> {
    shape: Shape<D>,
    pose: Pose<D>,
    velocity: D::Vector,
    spin: D::Spin,
    motion: Motion,
}

impl<D: SceneDimension> Party<D> {
    /// As in a world, a dynamic body turns about its centre of mass and any other about its origin.
    fn sweep(&self) -> Sweep<'_, D> {
        let pivot =
            if self.motion == Motion::Dynamic { self.shape.centre_of_mass() } else { D::Vector::ZERO };
        let velocity = self.velocity + D::swing(self.spin, self.pose.transform_vector(pivot));
        Sweep::new(&self.shape, self.pose).velocity(velocity).spin(self.spin).pivot(pivot)
    }

    /// An answer's `site` describes the fixed body, or `a` if both move.
    fn has_the_site(&self, a: &Self) -> bool {
        self.motion == Motion::Fixed && a.motion != Motion::Fixed
    }
}

impl<D: SceneDimension> Oracle<D> {
    pub fn about(built: Built<D>) -> Self {
        Self { loader: built.loader, scene: Some(built.simulation) }
    }

    pub fn answer(&mut self, question: &Question) -> Result<Answer<'_, D::Vector>> {
        let miss = Answer { finding: Finding::MISS, body: None };
        match question {
            Question::Distance { a: spec, b } => {
                let a = self.party("a", spec)?;
                let (found, site_is_of_b, body) = if let Some(b) = b {
                    let b = self.party("b", b)?;
                    (query::distance(&a.shape, &a.pose, &b.shape, &b.pose)?, b.has_the_site(&a), None)
                } else {
                    let scene = self.scene()?;
                    let nearest =
                        scene.world.nearest(&a.shape, &a.pose, f64::INFINITY, &seen_by(spec, scene))?;
                    let (id, found) = nearest
                        .ok_or_else(|| Failure::new("the scene has no body to measure the distance to"))?;
                    (found, scene.world[id].motion() == Motion::Fixed, Some(scene.name(id)))
                };
                if found.distance.is_infinite() {
                    return Err(Failure::new("two planes that cross overlap without end"));
                }
                if found.is_estimate {
                    text::warn(
                        "the search for a way out of an overlap reached its limit; a shorter one may exist",
                    );
                }
                Ok(Answer { finding: Finding::distance(&found, site_is_of_b), body })
            }
            Question::Cast { a, b: Some(b), time } => {
                let (a, b) = (self.party("a", a)?, self.party("b", b)?);
                let hit = query::cast(a.sweep(), b.sweep(), *time)?;
                Ok(hit.map_or(miss, |hit| Answer {
                    finding: Finding::cast(&hit, b.has_the_site(&a)),
                    body: None,
                }))
            }
            Question::Cast { a: spec, b: None, time } => {
                let (a, scene) = (self.party("a", spec)?, self.scene()?);
                let first = scene.world.cast_ahead(a.sweep(), *time, &seen_by(spec, scene))?;
                Ok(first.map_or(miss, |(id, hit)| Answer {
                    finding: Finding::cast(&hit, scene.world[id].motion() == Motion::Fixed),
                    body: Some(scene.name(id)),
                }))
            }
            Question::Sector { point, radius } => {
                let scene =
                    self.scene.as_ref().ok_or_else(|| Failure::new("`sector` needs a scene to ask"))?;
                let sectors =
                    scene.world.sectors().sectors_in(Question::vector::<D>("point", point)?, *radius)?;
                Ok(Answer { finding: Finding::Sectors { sectors: sectors.collect() }, body: None })
            }
            Question::Ray { origin, direction, b, time } => {
                let ray = Ray::new(
                    Question::vector::<D>("origin", origin)?,
                    Question::vector::<D>("direction", direction)?,
                );
                let ray = time.map_or(ray, |time| ray.until(time));
                let first = if let Some(b) = b {
                    let b = self.party("b", b)?;
                    query::ray(&ray, &b.shape, &b.pose)?.map(|hit| (None, hit))
                } else {
                    let scene = self.scene()?;
                    scene.world.ray(&ray, &Filter::new())?.map(|(id, hit)| (Some(scene.name(id)), hit))
                };
                Ok(first.map_or(miss, |(body, hit)| Answer { finding: Finding::ray(&hit), body }))
            }
            Question::Slide { a: spec, by, skin, step_height, snap, up, max_slope } => {
                let (a, by) = (self.party("a", spec)?, Question::vector::<D>("by", by)?);
                let scene =
                    self.scene.as_ref().ok_or_else(|| Failure::new("`slide` needs a scene to move in"))?;
                let mut mover = Mover::new().skin(*skin).step_height(*step_height).snap(*snap);
                mover = max_slope.map_or(mover, |max_slope| mover.max_slope(max_slope));
                if let Some(up) = up {
                    mover = mover.up(Question::vector::<D>("up", up)?);
                }
                let slide = mover.slide(&scene.world, &a.shape, &a.pose, by, &seen_by(spec, scene))?;
                if slide.is_cut_short() {
                    text::warn("the slide met too many surfaces in one spot, and gave up part of its move");
                }
                Ok(Answer { finding: Finding::slide(&slide, |id| scene.name(id)), body: None })
            }
            _ => Err(Failure::new("this build of the engine cannot answer that kind of question")),
        }
    }

    fn party(&mut self, key: &str, spec: &BodySpec) -> Result<Party<D>> {
        let Placed { shape, pose, velocity, spin, .. } = Question::body(key, spec, &mut self.loader)?;
        self.loader.take_warnings().iter().for_each(|warning| text::warn(warning));
        Ok(Party { shape, pose, velocity, spin, motion: spec.effective_motion() })
    }

    fn scene(&self) -> Result<&Simulation<D>> {
        self.scene.as_ref().ok_or_else(|| Failure::new("`b` is missing, and there is no scene to ask"))
    }
}

/// The bodies of the scene that `a` could collide with.
fn seen_by<D: SceneDimension>(a: &BodySpec, scene: &Simulation<D>) -> Filter<'static, D> {
    let (layers, hits) = scene.layer_bits(a);
    // A layer that the scene does not know has no bit, but a body that hits all layers hits that one too.
    let filter =
        Filter::new().layers(hits).only(move |_, body| body.hits() == u64::MAX || body.hits() & layers != 0);
    a.ignored().iter().filter_map(|name| scene.find(name)).fold(filter, Filter::except)
}
