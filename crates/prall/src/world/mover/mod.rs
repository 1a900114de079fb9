//! The character mover: move-and-slide for any convex shape.
//!
//! | Question | Module |
//! |---|---|
//! | What is near, and what is in the way? | `terrain`, `contact`, `sweep`, `push` |
//! | Which way do the surfaces leave open? | `steer`, `planes` |
//! | Where does the mover go? | `settle`, then `walk` and `stairs`, then `ride` |
//! | What does it do to dynamic bodies? | `load` |

mod contact;
mod load;
mod planes;
mod push;
mod ride;
mod settle;
mod slide;
mod stairs;
mod steer;
mod sweep;
mod terrain;
mod walk;

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

pub use slide::{Slide, SlideHit};

use self::terrain::Terrain;
use self::walk::Walk;
use super::{Filter, World};
use crate::body::{BodyId, Motion};
use crate::error::{self, Error};
use crate::math::{Dimension, IntoVector, Pose, Vector};
use crate::shape::Shape;

/// The rules by which a character moves. It holds no state, so one serves many characters.
///
/// *Ground* is a surface within the slope limit. A character stands still on it whatever its weight, and walks
/// over it without losing speed or heading across the map. Anything else it slides along, but never uphill.
///
/// ```
/// use prall::{Body, Filter, Mover, Pose, Shape, World2};
///
/// let mut world = World2::new();
/// world.add(Body::fixed(Shape::plane([0.0, 1.0])))?;
/// let kerb = world.add(Body::fixed(Shape::cuboid([5.0, 0.2])).at([7.0, 0.0]))?;
///
/// let (mover, hero) = (Mover::new().skin(0.01).step_height(0.3), Shape::capsule(0.5, 0.5));
/// let slide = mover.slide(&world, &hero, &Pose::at([0.0, 1.01]), [4.0, -0.1], &Filter::new())?;
/// assert!(slide.position().abs_diff_eq([4.0, 1.21].into(), 1e-9));
/// assert_eq!(slide.ground().map(|ground| ground.body), Some(kerb));
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Mover<D: Dimension> {
    up: D::Vector,
    skin: f64,
    max_slope: f64,
    step_height: f64,
    snap: f64,
    ride: f64,
    max_push_mass: f64,
    weight: f64,
    strength: f64,
    floats: bool,
    drops: bool,
}

impl<D: Dimension> Default for Mover<D> {
    fn default() -> Self {
        Self {
            up: D::Vector::unit(1),
            skin: 0.0,
            max_slope: FRAC_PI_4,
            step_height: 0.0,
            snap: 0.0,
            ride: 0.0,
            max_push_mass: f64::INFINITY,
            weight: 0.0,
            strength: f64::INFINITY,
            floats: false,
            drops: false,
        }
    }
}

impl<D: Dimension> Mover<D> {
    /// The default rules. Their numbers are checked when they are used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Which way is up, at any length but zero. Default +y; tile maps have -y.
    pub fn up(self, up: impl IntoVector<D>) -> Self {
        Self { up: up.into_vector(), ..self }
    }

    /// The gap kept from every surface, along its normal. A length, zero or more; default 0.
    pub fn skin(self, skin: f64) -> Self {
        Self { skin, ..self }
    }

    /// The steepest slope that is ground, in radians, from 0 to below π/2. Default π/4.
    pub fn max_slope(self, max_slope: f64) -> Self {
        Self { max_slope, ..self }
    }

    /// The highest ledge that a character on the ground walks onto. A length, zero or more; default 0.
    pub fn step_height(self, step_height: f64) -> Self {
        Self { step_height, ..self }
    }

    /// The deepest drop that a character on the ground follows, unless it moves up. It keeps the feet on the way
    /// down slopes and stairs. A length, zero or more; default 0.
    pub fn snap(self, snap: f64) -> Self {
        Self { snap, ..self }
    }

    /// Makes platforms move: during the world's next step, of this length, the ground carries the character and
    /// kinematic bodies push it. Set their velocities or goals first. Zero or more; by default, 0, all hold still.
    pub fn ride(self, dt: f64) -> Self {
        Self { ride: dt, ..self }
    }

    /// The heaviest dynamic body that [`drive`](Self::drive) pushes; heavier ones are walls. Zero or more;
    /// default infinite.
    pub fn max_push_mass(self, max_push_mass: f64) -> Self {
        Self { max_push_mass, ..self }
    }

    /// The force with which a [driven](Self::drive) character presses down on dynamic ground, such as a see-saw. Zero or
    /// more; default 0.
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// The greatest force with which a [driven](Self::drive) character pushes. It fades to nothing as the body
    /// reaches the character's speed, so a heavier crate goes more slowly, and one whose friction is greater stays.
    /// Zero or more, and it needs [`ride`](Self::ride). By default, infinite, every body goes at the character's speed.
    pub fn strength(self, strength: f64) -> Self {
        Self { strength, ..self }
    }

    /// Whether there is no ground, and every surface is slid along alike: for games seen from above, and for
    /// flying. Default false.
    pub fn floats(self, floats: bool) -> Self {
        Self { floats, ..self }
    }

    /// Whether one-way surfaces let the character through from every side, as when it drops off a platform. Keep it
    /// on until the feet are below the surface. Default false.
    pub fn drops(self, drops: bool) -> Self {
        Self { drops, ..self }
    }

    /// Where a convex shape gets when it tries to move `by` from `pose`. It does not turn, and the world does not
    /// change. If it starts in overlap, it first takes the shortest way out.
    ///
    /// # Errors
    /// If a number is out of its range, or the shape is not convex, or has neither thickness nor a skin.
    pub fn slide(
        &self,
        world: &World<D>,
        shape: &Shape<D>,
        pose: &Pose<D>,
        by: impl IntoVector<D>,
        filter: &Filter<D>,
    ) -> Result<Slide<D>, Error> {
        self.max_push_mass(0.0).run(world, shape, pose, by.into_vector(), filter)
    }

    /// Slides a kinematic body, and sends it along that path during the next step. So it triggers the sensors and
    /// portals on the path, and pushes the dynamic bodies that have room to give way. It can stand on those too.
    ///
    /// The body's own layers apply as well as the filter. A later call before the step replaces this path, but the
    /// forces of weight and strength add up.
    ///
    /// # Errors
    /// As [`slide`](Self::slide), or if the body is not kinematic.
    pub fn drive(
        &self,
        world: &mut World<D>,
        id: BodyId,
        by: impl IntoVector<D>,
        filter: &Filter<D>,
    ) -> Result<Slide<D>, Error> {
        let index = world.find_as(id, Motion::Kinematic)?;
        let (shape, pose) = (world[id].solid_shape(), world[id].pose());
        // With limited strength, a body is a wall that a force moves.
        let (rules, by) = (
            if self.strength.is_finite() { self.checked()?.max_push_mass(0.0) } else { *self },
            by.into_vector(),
        );
        let slide = rules.run(world, shape, &pose, by, &filter.clone().like(id))?;
        self.press_and_push(world, &slide, by)?;
        world.send_to(id, Pose { position: slide.position(), ..pose })?;
        if let [_, bends @ .., _] = slide.path() {
            world.engine.bend_route(index, bends.iter().copied());
        }
        Ok(slide)
    }

    fn run(
        &self,
        world: &World<D>,
        shape: &Shape<D>,
        pose: &Pose<D>,
        by: D::Vector,
        filter: &Filter<D>,
    ) -> Result<Slide<D>, Error> {
        let by = error::finite_vector("by", by)?;
        let terrain = Terrain::new(self.checked()?, world, shape, pose, by, filter)?;
        let mut walk = Walk::start(&terrain);
        walk.settle();
        walk.walk(by);
        walk.settle();
        Ok(walk.ride_and_finish())
    }

    /// With `up` at unit length.
    fn checked(&self) -> Result<Self, Error> {
        let lengths = [("skin", self.skin), ("step_height", self.step_height), ("snap", self.snap)];
        for (name, value) in lengths.into_iter().chain([("ride", self.ride), ("weight", self.weight)]) {
            error::not_negative(name, value)?;
        }
        if self.max_push_mass != f64::INFINITY {
            error::not_negative("max_push_mass", self.max_push_mass)?;
        }
        if self.strength != f64::INFINITY {
            error::not_negative("strength", self.strength)?;
            if self.ride == 0.0 {
                return Err(Error::invalid(
                    "strength",
                    "needs the length of the coming step; give it to `ride`",
                ));
            }
        }
        if !(0.0..FRAC_PI_2).contains(&self.max_slope) {
            let reason = format!("must be from 0 to below π/2 radians, but is {:?}", self.max_slope);
            return Err(Error::invalid("max_slope", reason));
        }
        Ok(Self { up: error::direction("up", self.up)?, ..*self })
    }
}
