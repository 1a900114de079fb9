//! Points that pull every dynamic body, by the inverse square of the distance.
//!
//! For each inner step a body gets the constant acceleration whose work along its parabola is just the potential's
//! difference between the ends (LaBudde and Greenspan, 1974). About one attractor that stands still, energy and angular
//! momentum then hold to round-off.

use serde::{Deserialize, Serialize};

use super::state::State;
use crate::body::{Bodies, BodyId, BodyState, Flags, Mode};
use crate::error::{self, Error};
use crate::math::{Dimension, IntoVector, Vector, larger};
use crate::query::path::Path;
use crate::reuse::Scratch;
use crate::tolerance::{MOST_INNER_STEPS, ORBIT_ANGLE, SAG};

/// A point that gives every dynamic body an acceleration of `strength` / distance² towards itself, times the body's
/// gravity scale. It feels no reaction, so two bodies that pull each other need one each.
///
/// ```
/// use prall::{Attractor, Body, Shape, World2};
///
/// let mut world = World2::new();
/// world.set_attractors([Attractor::new([0.0, 0.0], 4.0)])?;
/// let moon = world.add(Body::dynamic(Shape::ball(0.1)).at([1.0, 0.0]).velocity([0.0, 2.0]))?;
/// for _ in 0..600 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!((world[moon].position().length() - 1.0).abs() < 1e-9);
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
#[non_exhaustive]
pub struct Attractor<D: Dimension> {
    /// In the world, or in the frame of `body`.
    pub position: D::Vector,
    /// In length³ per time²: Newton's G times a mass. A negative one repels.
    pub strength: f64,
    /// The body that carries it, and that it does not pull. Once that is removed, it pulls nothing.
    pub body: Option<BodyId>,
}

impl<D: Dimension> Attractor<D> {
    /// One that stands still.
    pub fn new(position: impl IntoVector<D>, strength: f64) -> Self {
        Self { position: position.into_vector(), strength, body: None }
    }

    /// Lets a body carry it. The position is then in that body's frame.
    #[must_use]
    pub fn on(self, body: BodyId) -> Self {
        Self { body: Some(body), ..self }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        error::finite_vector("position", self.position)?;
        error::finite("strength", self.strength).map(|_| self)
    }

    /// From `now` on, as if its body flew straight.
    fn source(&self, bodies: &Bodies<D>, now: f64) -> Option<Source<D>> {
        let mut path = Path { time: now, position: self.position, ..Path::default() };
        if let Some(id) = self.body {
            let body = bodies.get(id)?;
            path.position = body.flight().pose_at(now).transform_point(self.position);
            path.velocity = body.rigid_at(now).velocity_at(path.position - body.centre_at(now));
        }
        Some(Source {
            path,
            strength: self.strength,
            carrier: self.body.map(|id| id.index),
            next: D::Vector::ZERO,
        })
    }
}

#[derive(Clone, Copy, Debug)]
struct Source<D: Dimension> {
    path: Path<D>,
    strength: f64,
    carrier: Option<u32>,
    /// The next estimate of its acceleration.
    next: D::Vector,
}

impl<D: Dimension> Source<D> {
    /// Within this distance the pull falls linearly to zero, as inside a uniform ball. That is the body's own thickness,
    /// or the smallest orbit that the inner steps of `step` can follow.
    fn core(&self, body: &BodyState<D>, step: f64) -> f64 {
        let shortest = step / f64::from(MOST_INNER_STEPS);
        let (thickness, cube) =
            (body.shape.least_thickness(), 2.0 * self.strength.abs() * shortest * shortest);
        if thickness * thickness * thickness >= cube { thickness } else { libm::cbrt(cube) }
    }

    /// The path as seen from here. In a world that wraps, only the nearest image pulls.
    fn sees(&self, path: &Path<D>, state: &State<D>) -> Path<D> {
        let path = path.relative_to(&self.path, state.now);
        Path { position: state.bodies.offset(D::Vector::ZERO, path.position), ..path }
    }

    /// The potential per unit of mass and strength.
    fn potential(distance: f64, core: f64) -> f64 {
        if distance < core {
            (0.5 * (distance / core) * (distance / core) - 1.5) / core
        } else {
            -1.0 / distance
        }
    }

    /// On the way between two offsets from this source.
    fn pull(&self, [from, to]: [D::Vector; 2], core: f64) -> D::Vector {
        let [a, b] = [from.length(), to.length()];
        // The potential's difference over that of the squared distances.
        let slope = if (a < core) != (b < core) && (a - b).abs() > 1e-6 * core {
            (Self::potential(b, core) - Self::potential(a, core)) / (b * b - a * a)
        } else {
            let [a, b] = [larger(a, core), larger(b, core)];
            1.0 / (a * b * (a + b))
        };
        (from + to) * (-self.strength * slope)
    }
}

/// Rounds of the search for a body's acceleration. At the usual inner step each gains three digits.
const ROUNDS: usize = 40;

#[derive(Clone, Debug, Default)]
pub(super) struct Attraction<D: Dimension> {
    pub attractors: Vec<Attractor<D>>,
    sources: Scratch<Vec<Source<D>>>,
    /// The bodies that are being pulled, each with the force that the user has given it, if any.
    pulled: Scratch<Vec<(u32, Option<D::Vector>)>>,
}

impl<D: Dimension> Attraction<D> {
    /// Two bodies that pull each other share one potential, and count half of it each.
    pub fn energy(&self, state: &State<D>) -> f64 {
        let (bodies, now) = (&state.bodies, state.bodies.time());
        let sources: Vec<_> = self.attractors.iter().filter_map(|it| it.source(bodies, now)).collect();
        let carries = |index: u32| sources.iter().any(|source| source.carrier == Some(index));
        let of_source = |source: &Source<D>| {
            let recoils = source.carrier.is_some_and(|carrier| bodies[carrier].is_dynamic());
            let pulled =
                bodies.iter().filter(|(index, body)| is_pulled(body) && source.carrier != Some(*index));
            pulled.fold(0.0, |sum, (index, body)| {
                let distance = bodies.offset(source.path.position, body.centre()).length();
                let potential = Source::<D>::potential(distance, body.shape.least_thickness());
                let share = if recoils && carries(index) { 0.5 } else { 1.0 };
                sum + share * source.strength * potential * body.mass * body.options().gravity_scale
            })
        };
        sources.iter().map(of_source).sum()
    }

    /// Those that the tightest orbit needs, and with which nothing that rests sags too far.
    pub fn inner_steps(&mut self, state: &State<D>) -> u32 {
        self.find_sources(state);
        let mut urgency = 0.0;
        for source in self.sources.iter() {
            let awake = state.bodies.iter().filter(|(_, body)| is_pulled(body) && !body.is_asleep());
            for (_, body) in awake.filter(|(index, _)| source.carrier != Some(*index)) {
                let path = source.sees(&body.path, state);
                let nearest = path.position.length() - path.velocity.length() * state.step;
                let distance = larger(nearest, source.core(body, state.step));
                let strength = (source.strength * body.options().gravity_scale).abs();
                let length = match body.is_supported() {
                    true => SAG * body.shape.least_thickness(),
                    false => ORBIT_ANGLE * ORBIT_ANGLE * distance,
                };
                urgency = larger(strength / (distance * distance * length), urgency);
            }
        }
        ((state.step * urgency.sqrt()).ceil() as u32).clamp(1, MOST_INNER_STEPS)
    }

    fn find_sources(&mut self, state: &State<D>) {
        self.sources.clear();
        self.sources.extend(self.attractors.iter().filter_map(|it| it.source(&state.bodies, state.now)));
    }

    /// Adds to each body's force its pull for the inner step. Nothing sleeps while an attractor moves.
    pub fn begin(&mut self, state: &mut State<D>) {
        self.find_sources(state);
        if self.sources.is_empty() {
            return;
        }
        self.follow_carriers(state);
        let any_moves = self.sources.iter().any(|source| source.path.velocity != D::Vector::ZERO);
        for index in 0..state.bodies.slots().len() as u32 {
            let body = &state.bodies[index];
            if !(body.flags.has(Flags::PRESENT) && is_pulled(body)) {
                continue;
            }
            if any_moves || body.mode == Mode::Flying {
                state.interrupt(index);
            }
            let force = self.acceleration(state, index) * state.bodies[index].mass;
            let body = &mut state.bodies[index];
            let is_pushed = !body.flags.raise(Flags::DRIVEN);
            let support = body.support_mut();
            self.pulled.push((index, is_pushed.then_some(support.force)));
            (support.force, support.is_only_pulled) = (support.force + force, !(is_pushed || any_moves));
            if body.mode == Mode::Flying {
                state.launch(index);
            }
        }
    }

    /// Gives the bodies back the user's forces.
    pub fn end(&mut self, state: &mut State<D>) {
        for (index, pushed) in self.pulled.drain(..) {
            let body = &mut state.bodies[index];
            if body.flags.has(Flags::PRESENT) {
                body.flags.set(Flags::DRIVEN, pushed.is_some());
                let support = body.support_mut();
                (support.force, support.is_only_pulled) = (pushed.unwrap_or_default(), false);
                if body.mode == Mode::Flying {
                    state.renew(index);
                }
            }
        }
    }

    /// Bends the paths of the sources that are pulled themselves, all together, so that a binary keeps its momentum.
    fn follow_carriers(&mut self, state: &State<D>) {
        for _ in 0..ROUNDS {
            for place in 0..self.sources.len() {
                let flies =
                    |index: &u32| is_pulled(&state.bodies[*index]) && !state.bodies[*index].is_supported();
                self.sources[place].next =
                    self.sources[place].carrier.filter(flies).map_or(D::Vector::ZERO, |index| {
                        let body = &state.bodies[index];
                        let guess = self.sources[place].path.acceleration;
                        self.field(state, index, guess) + body.free_acceleration(state.gravity)
                    });
            }
            let mut is_settled = true;
            for source in self.sources.iter_mut() {
                is_settled &= are_close::<D>(
                    std::mem::replace(&mut source.path.acceleration, source.next),
                    source.next,
                );
            }
            if is_settled {
                return;
            }
        }
    }

    fn acceleration(&self, state: &State<D>, index: u32) -> D::Vector {
        let body = &state.bodies[index];
        // What carries a body keeps it from falling.
        if body.is_supported() {
            return self.field(state, index, D::Vector::ZERO);
        }
        let (other, mut pull) = (body.free_acceleration(state.gravity), D::Vector::ZERO);
        for _ in 0..ROUNDS {
            let next = self.field(state, index, other + pull);
            if are_close::<D>(std::mem::replace(&mut pull, next), next) {
                break;
            }
        }
        pull
    }

    /// The mean pull on a body that has this acceleration for the inner step.
    fn field(&self, state: &State<D>, index: u32, acceleration: D::Vector) -> D::Vector {
        let body = &state.bodies[index];
        let (position, velocity) = (body.centre_at(state.now), body.velocity_at(state.now));
        let path = Path { time: state.now, position, velocity, acceleration };
        let sources = self.sources.iter().filter(|source| source.carrier != Some(index));
        let pull = sources.fold(D::Vector::ZERO, |sum, source| {
            let path = source.sees(&path, state);
            sum + source
                .pull([path.position, path.position_after(state.step)], source.core(body, state.whole_step))
        });
        body.lock().free(pull * body.options().gravity_scale)
    }
}

fn is_pulled<D: Dimension>(body: &BodyState<D>) -> bool {
    body.is_dynamic() && body.options().gravity_scale != 0.0
}

fn are_close<D: Dimension>(a: D::Vector, b: D::Vector) -> bool {
    (a - b).length() <= 1e-13 * b.length()
}
