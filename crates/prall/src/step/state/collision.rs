//! The game's say in an impact.

use std::any::Any;
use std::ops::Deref;

use super::State;
use super::manifold::PairManifold;
use crate::body::{BodyId, Flags};
use crate::error::{self, Error};
use crate::math::{Dimension, Each, IntoSpin, IntoVector, Rotation, Vector};
use crate::response::{Rigid, Touch};
use crate::shape::Site;
use crate::step::state::{Impact, Pair};
use crate::tolerance::SLOW;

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
    ruling: Ruling<D>,
}

/// The handler. Its argument is a [`Collision`], without the type, so that the step is not generic and is compiled in
/// this crate whatever the profile of the caller's.
pub(crate) type Handler<'a> = &'a mut dyn FnMut(&mut dyn Any);

/// What the game has made of an impact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ruling<D: Dimension> {
    pub after: [Rigid<D>; 2],
    pub removed: [bool; 2],
    pub passes: bool,
    /// The game has set a velocity or a spin.
    pub steered: bool,
}

impl<D: Dimension> Ruling<D> {
    /// Whether the two fly on as they came, with no impact to report.
    pub fn is_void(&self) -> bool {
        self.passes && !self.steered
    }

    /// Whether the game has changed what physics would do with the two.
    pub fn overrides(&self) -> bool {
        self.passes || self.steered
    }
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
        Some(self.ruling.after[self.side(body)?].velocity)
    }

    /// The spin with which it arrives.
    pub fn spin_before(&self, body: BodyId) -> Option<D::Spin> {
        Some(self.before[self.side(body)?].spin)
    }

    /// The spin with which it will leave.
    pub fn spin_after(&self, body: BodyId) -> Option<D::Spin> {
        Some(self.ruling.after[self.side(body)?].spin)
    }

    /// Sets the velocity with which a dynamic body leaves. If the two then still close in, they pass.
    pub fn set_velocity(&mut self, body: BodyId, velocity: impl IntoVector<D>) -> Result<(), Error> {
        let side = self.dynamic_side(body)?;
        self.ruling.after[side].velocity = error::finite_vector("velocity", velocity.into_vector())?;
        self.ruling.steered = true;
        Ok(())
    }

    /// Sets the spin with which a dynamic body leaves.
    pub fn set_spin(&mut self, body: BodyId, spin: impl IntoSpin<D>) -> Result<(), Error> {
        let (side, spin) = (self.dynamic_side(body)?, spin.into_spin());
        crate::body::check_motion::<D>(
            crate::Motion::Dynamic,
            self.sides[side].locked,
            self.ruling.after[side].velocity,
            spin,
        )?;
        (self.ruling.after[side].spin, self.ruling.steered) = (spin, true);
        Ok(())
    }

    /// Lets the two fly on as they came. They ignore each other until they have parted, and the step's
    /// report has no impact for them.
    pub fn pass(&mut self) {
        (self.ruling.after, self.ruling.passes, self.ruling.steered) = (self.before, true, false);
    }

    /// Removes one of the two right after this impact. The other still bounces, unless they [pass](Self::pass).
    pub fn remove(&mut self, body: BodyId) -> Result<(), Error> {
        let side =
            self.side(body).ok_or_else(|| Error::invalid("body", "must be a body of this collision"))?;
        self.ruling.removed[side] = true;
        Ok(())
    }
}

impl<D: Dimension> State<D> {
    /// The record of an impact, unless nothing was closing after all.
    #[inline]
    pub fn impact(&self, manifold: &PairManifold<D>, impulse: f64) -> Option<Impact<D>> {
        if impulse <= 0.0 {
            return None;
        }
        let Pair { bodies: indices, parts, .. } = manifold.pair;
        let bodies = indices.each(|index| &self.bodies[index]);
        let points = manifold.points();
        let mean = |side: usize| {
            let sum =
                points.iter().fold(D::Vector::ZERO, |sum, point| sum + [point.point_a, point.point_b][side]);
            sum / points.len() as f64
        };
        let [a, b] = if indices[0] < indices[1] { [0, 1] } else { [1, 0] };
        let outward = [manifold.normal, -manifold.normal];

        let described = if bodies[1].is_fixed() { 1 } else { a };
        let site = if bodies[described].flags.has(Flags::ROUND) {
            Site::Convex
        } else {
            let pose = manifold.pair.flight(&self.bodies, described).pose_at(self.now);
            let point = pose.inverse_transform_point(mean(described));
            bodies[described].shape.site(parts[described], point, pose.rotation.unrotate(outward[described]))
        };
        Some(Impact {
            time: self.now,
            a: self.bodies.id(indices[a]),
            b: self.bodies.id(indices[b]),
            point: self.bodies.fold(mean(1)),
            normal: outward[a],
            impulse,
            site,
            part_a: bodies[a].shape.source_index(parts[a]),
            part_b: bodies[b].shape.source_index(parts[b]),
        })
    }

    /// Lets the game have its say in an impact, if it wants one.
    #[inline]
    pub fn ask(
        &self,
        handler: &mut Option<Handler>,
        impact: Option<Impact<D>>,
        pair: Pair,
        [before, after]: [[Rigid<D>; 2]; 2],
    ) -> Ruling<D> {
        let ruling = Ruling { after, removed: [false; 2], passes: false, steered: false };
        let (Some(impact), Some(handler)) = (impact, handler) else { return ruling };
        let sides = pair.bodies.map(|index| {
            let body = &self.bodies[index];
            let locked = body.flags.has(Flags::LOCKED);
            Side {
                id: self.bodies.id(index),
                user_data: body.user_data,
                centre: body.centre_at(self.now),
                locked,
            }
        });
        let mut collision = Collision { impact, sides, before, ruling };
        handler(&mut collision);
        collision.ruling
    }

    /// Whether the two are to go through each other. Velocities that still close would meet again at once, for ever.
    pub fn lets_through(
        &self,
        ruling: &Ruling<D>,
        touches: impl IntoIterator<Item = Touch<D>>,
        size: f64,
    ) -> bool {
        let closes = |touch: Touch<D>| touch.closing_speed(&ruling.after) * self.step > SLOW * size;
        ruling.passes || (ruling.steered && touches.into_iter().any(closes))
    }

    pub fn remove_marked(&mut self, pair: Pair, ruling: &Ruling<D>) {
        for (index, removed) in pair.bodies.into_iter().zip(ruling.removed) {
            // One impact can have two rulings on the same body.
            if removed && self.bodies[index].flags.has(Flags::PRESENT) {
                self.remove(index);
            }
        }
    }
}
