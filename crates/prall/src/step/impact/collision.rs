//! The game's say in an impact.

use std::ops::Deref;

use crate::body::{Bodies, BodyId, Flags};
use crate::error::{self, Error};
use crate::math::{Dimension, IntoSpin, IntoVector};
use crate::response::Rigid;
use crate::step::state::{Impact, Pair};

/// An impact that is about to happen, as [`World::step_with`](crate::World::step_with) shows it.
///
/// It dereferences to the [`Impact`]. Left alone, the two bodies bounce. Velocities are those of the centre
/// of mass, and a handle of any third body gives `None` or an error.
#[derive(Debug)]
pub struct Collision<D: Dimension> {
    impact: Impact<D>,
    /// These arrays are in the order of the engine's pair, not of the impact.
    sides: [Side<D>; 2],
    before: [Rigid<D>; 2],
    pub(crate) after: [Rigid<D>; 2],
    pub(crate) removed: [bool; 2],
    pub(crate) passes: bool,
    pub(crate) steered: bool,
}

#[derive(Debug)]
struct Side<D: Dimension> {
    id: BodyId,
    user_data: u64,
    centre: D::Vector,
    locked: bool,
}

impl<D: Dimension> Deref for Collision<D> {
    type Target = Impact<D>;

    fn deref(&self) -> &Impact<D> {
        &self.impact
    }
}

impl<D: Dimension> Collision<D> {
    pub(crate) fn new(
        impact: Impact<D>,
        bodies: &Bodies<D>,
        pair: Pair,
        time: f64,
        [before, after]: [[Rigid<D>; 2]; 2],
    ) -> Self {
        let sides = pair.bodies.map(|index| {
            let body = &bodies[index];
            let locked = body.flags.has(Flags::LOCKED);
            Side { id: bodies.id(index), user_data: body.user_data, centre: body.centre_at(time), locked }
        });
        Self { impact, sides, before, after, removed: [false; 2], passes: false, steered: false }
    }

    fn side(&self, body: BodyId) -> Option<usize> {
        self.sides.iter().position(|side| side.id == body)
    }

    fn dynamic_side(&self, body: BodyId) -> Result<usize, Error> {
        let side = self.side(body).filter(|&side| self.before[side].inverse_mass > 0.0);
        side.ok_or_else(|| Error::invalid("body", "must be a dynamic body of this collision"))
    }

    /// The game's own number for one of the two.
    pub fn user_data(&self, body: BodyId) -> Option<u64> {
        Some(self.sides[self.side(body)?].user_data)
    }

    /// Where its centre of mass is at this moment, or its origin if it is not dynamic.
    pub fn centre(&self, body: BodyId) -> Option<D::Vector> {
        Some(self.sides[self.side(body)?].centre)
    }

    /// The velocity with which it arrives.
    pub fn velocity_before(&self, body: BodyId) -> Option<D::Vector> {
        Some(self.before[self.side(body)?].velocity)
    }

    /// The velocity with which it will leave.
    pub fn velocity_after(&self, body: BodyId) -> Option<D::Vector> {
        Some(self.after[self.side(body)?].velocity)
    }

    /// Sets the velocity with which a dynamic body leaves. If the two then still close in, they pass.
    pub fn set_velocity(&mut self, body: BodyId, velocity: impl IntoVector<D>) -> Result<(), Error> {
        let side = self.dynamic_side(body)?;
        self.after[side].velocity = error::finite_vector("velocity", velocity.into_vector())?;
        self.steered = true;
        Ok(())
    }

    /// Sets the spin with which a dynamic body leaves.
    pub fn set_spin(&mut self, body: BodyId, spin: impl IntoSpin<D>) -> Result<(), Error> {
        let (side, spin) = (self.dynamic_side(body)?, spin.into_spin());
        crate::body::check_motion::<D>(
            crate::Motion::Dynamic,
            self.sides[side].locked,
            self.after[side].velocity,
            spin,
        )?;
        (self.after[side].spin, self.steered) = (spin, true);
        Ok(())
    }

    /// Lets the two fly on as they came. They ignore each other until they have parted, and the step's
    /// report has no impact for them.
    pub fn pass(&mut self) {
        (self.after, self.passes, self.steered) = (self.before, true, false);
    }

    /// Removes one of the two right after this impact. The other still bounces, unless they [pass](Self::pass).
    pub fn remove(&mut self, body: BodyId) -> Result<(), Error> {
        let side =
            self.side(body).ok_or_else(|| Error::invalid("body", "must be a body of this collision"))?;
        self.removed[side] = true;
        Ok(())
    }
}
