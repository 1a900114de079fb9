//! Answering one question.

use prall::query::{self, Ray, Sweep};
use prall::{Motion, Pose, Shape, Vector};
use prall_scene::{BodySpec, Loader, Placed, Question, SceneDimension, Simulation};

use super::answer::{Answer, Finding};
use crate::failure::{Failure, Result};
use crate::source::Built;
use crate::text;

#[derive(Default)]
pub struct Oracle<D: SceneDimension> {
    loader: Loader<D>,
    scene: Option<Simulation<D>>,
}

/// A body of the question or of the scene.
struct Party<'a, D: SceneDimension> {
    name: Option<&'a str>,
    shape: Shape<D>,
    pose: Pose<D>,
    velocity: D::Vector,
    spin: D::Spin,
    motion: Motion,
}

impl<D: SceneDimension> Party<'_, D> {
    /// As in a world, a dynamic body turns about its centre of mass and any other about its origin.
    fn sweep(&self) -> Sweep<'_, D> {
        let pivot =
            if self.motion == Motion::Dynamic { self.shape.centre_of_mass() } else { D::Vector::ZERO };
        let velocity = self.velocity + D::swing(self.spin, self.pose.transform_vector(pivot));
        Sweep::new(&self.shape, self.pose).velocity(velocity).spin(self.spin).pivot(pivot)
    }

    /// An answer's `site` describes the fixed body, or `a` if both move.
    fn has_the_site(&self, a: &Self) -> bool {
        self.motion == Motion::Fixed && (a.motion != Motion::Fixed || self.name.is_some())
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
                let nearest = self.least(Some(spec), b, |b| {
                    let found = query::distance(&a.shape, &a.pose, &b.shape, &b.pose)?;
                    if found.distance.is_infinite() {
                        return Err(Failure::new("two planes that cross overlap without end"));
                    }
                    if found.is_estimate {
                        text::warn("the search for a way out of an overlap reached its limit; a shorter one may exist");
                    }
                    Ok(Some((found.distance, Finding::distance(&found, b.has_the_site(&a)))))
                });
                nearest?.ok_or_else(|| Failure::new("the scene has no body to measure the distance to"))
            }
            Question::Cast { a: spec, b, time } => {
                let a = self.party("a", spec)?;
                let first = self.least(Some(spec), b, |b| {
                    let hit = query::cast(a.sweep(), b.sweep(), *time)?;
                    Ok(hit.map(|hit| (hit.time, Finding::cast(&hit, b.has_the_site(&a)))))
                });
                Ok(first?.unwrap_or(miss))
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
                let first = self.least(None, b, |b| {
                    Ok(query::ray(&ray, &b.shape, &b.pose)?.map(|hit| (hit.time, Finding::ray(&hit))))
                });
                Ok(first?.unwrap_or(miss))
            }
            _ => Err(Failure::new("this build of the engine cannot answer that kind of question")),
        }
    }

    fn party(&mut self, key: &str, spec: &BodySpec) -> Result<Party<'static, D>> {
        let Placed { shape, pose, velocity, spin, .. } = Question::body(key, spec, &mut self.loader)?;
        self.loader.take_warnings().iter().for_each(|warning| text::warn(warning));
        Ok(Party { name: None, shape, pose, velocity, spin, motion: spec.effective_motion() })
    }

    /// Asks `b`, or else every body of the scene that `a` can collide with, and keeps the least measure.
    fn least(
        &mut self,
        a: Option<&BodySpec>,
        b: &Option<BodySpec>,
        ask: impl Fn(&Party<D>) -> Result<Option<(f64, Finding<D::Vector>)>>,
    ) -> Result<Option<Answer<'_, D::Vector>>> {
        if let Some(b) = b {
            return Ok(ask(&self.party("b", b)?)?.map(|(_, finding)| Answer { finding, body: None }));
        }
        let scene = self
            .scene
            .as_ref()
            .ok_or_else(|| Failure::new("`b` is missing, and there is no scene to ask"))?;
        let (_, hits) = a.map_or((u64::MAX, u64::MAX), |a| scene.layer_bits(a));
        let mut least: Option<(f64, _)> = None;
        for (id, body) in scene.world.bodies() {
            let name = Some(scene.name(id));
            let is_ignored = a.is_some_and(|a| a.ignores.as_deref() == name);
            if body.is_sensor() || is_ignored || body.layers() & hits == 0 {
                continue;
            }
            let (shape, pose, motion) = (body.shape().clone(), body.pose(), body.motion());
            let party = Party { name, shape, pose, velocity: body.velocity(), spin: body.spin(), motion };
            if let Some((measure, finding)) = ask(&party)?
                && least.as_ref().is_none_or(|(least, _)| measure < *least)
            {
                least = Some((measure, Answer { finding, body: name }));
            }
        }
        Ok(least.map(|(_, answer)| answer))
    }
}
