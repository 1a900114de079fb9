//! An impact of two rigid bodies at several points at once, with friction.

use super::{Movers, impulse, split};
use crate::body::Material;
use crate::math::{Angular, Dimension, Each, Vector};
use crate::tolerance::{FRICTION_PRECISION, PATCH_ITERATIONS, ROUGH_PATCH_ITERATIONS, ROUND_OFF, UNRESOLVED};

/// One point of an impact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch<D: Dimension> {
    /// From each body's centre of mass to the point.
    pub arms: [D::Vector; 2],
    /// From the first body to the second.
    pub normal: D::Vector,
    /// What conveyors add to the velocity of the second surface against the first. It lies across the normal.
    pub belt: D::Vector,
    /// The answer: what the second body gets along the normal.
    pub impulse: f64,
    /// The answer: what the second body gets across it.
    pub friction: D::Vector,
}

impl<D: Dimension> Touch<D> {
    pub fn new(arms: [D::Vector; 2], normal: D::Vector) -> Self {
        Self { arms, normal, belt: D::Vector::ZERO, impulse: 0.0, friction: D::Vector::ZERO }
    }

    /// Of the second body's point against the first's.
    #[inline]
    pub fn velocity(&self, movers: &impl Movers<D>) -> D::Vector {
        let [a, b] = movers.bodies();
        b.velocity_at(self.arms[1]) - a.velocity_at(self.arms[0]) + self.belt
    }

    #[inline]
    pub fn closing_speed(&self, movers: &impl Movers<D>) -> f64 {
        -self.velocity(movers).dot(self.normal)
    }

    pub fn inverse_effective_mass(&self, movers: &impl Movers<D>, direction: D::Vector) -> f64 {
        movers.inverse_effective_mass(self.arms, direction)
    }

    /// Moves the friction towards what stops the `slip`, within `limit`. Gives the change, and the speed that it makes.
    pub(super) fn resist(
        &mut self,
        movers: &impl Movers<D>,
        slip: D::Vector,
        limit: f64,
    ) -> (D::Vector, f64) {
        let response = self.inverse_effective_mass(movers, slip.try_normalize().unwrap_or(self.normal));
        let wanted = if response > 0.0 { self.friction - slip / response } else { self.friction };
        let size = wanted.length();
        let change = if size > limit { wanted * (limit / size) } else { wanted } - self.friction;
        self.friction += change;
        (change, change.length() * response)
    }

    pub fn apply(&self, movers: &mut impl Movers<D>, impulse: D::Vector) {
        movers.apply(impulse, self.arms);
    }
}

/// Changes the two bodies' motion, and notes each point's impulses.
///
/// The impact has two phases. Compression finds the impulses that stop every point from closing, within
/// Coulomb's cone. Expansion gives the normal ones again, times the restitution (Poisson's rule), and
/// friction goes on acting with what is left of its cone: towards no slip, or with tangential restitution towards a
/// share of the first slip, reversed (Walton, 1993).
pub(crate) fn resolve<D: Dimension, M: Movers<D>>(
    movers: &mut M,
    touches: &mut [Touch<D>],
    material: &Material,
) {
    let Material { restitution, friction, tangential_restitution, .. } = *material;
    if let ([touch], 0.0) = (&mut *touches, friction) {
        touch.impulse = impulse(
            touch.closing_speed(movers).max(0.0),
            touch.inverse_effective_mass(movers, touch.normal),
            restitution,
        );
        return touch.apply(movers, touch.normal * touch.impulse);
    }
    let before = *movers;
    let fastest = touches.iter().map(|touch| touch.velocity(movers).length()).fold(0.0, f64::max);
    let tolerance = if friction > 0.0 { FRICTION_PRECISION } else { ROUND_OFF };
    let sweeps = if friction > 0.0 && touches.len() > 1 { ROUGH_PATCH_ITERATIONS } else { PATCH_ITERATIONS };
    let converge = |round: &mut dyn FnMut() -> f64| (0..sweeps).any(|_| round() <= tolerance * fastest);

    converge(&mut || {
        compress(movers, touches, friction).max(rub(movers, touches, friction, |_| D::Vector::ZERO))
    });
    if restitution > 0.0 {
        for touch in touches.iter_mut() {
            touch.apply(movers, touch.normal * (restitution * touch.impulse));
            touch.impulse *= 1.0 + restitution;
        }
    }
    if restitution > 0.0 || tangential_restitution > 0.0 {
        let reversed =
            |touch: &Touch<D>| split(touch.velocity(&before), touch.normal).1 * -tangential_restitution;
        converge(&mut || rub(movers, touches, friction, reversed));
    }

    // Scaled by s, these impulses change the energy by s·work + s²·response/2. That is zero at the elastic
    // scale, so using it keeps energy exactly even where the iterations ran out, and caps what friction adds.
    let (mut total, mut torques, mut work) = (D::Vector::ZERO, [D::Spin::NONE; 2], 0.0);
    for touch in touches.iter() {
        let impulse = touch.normal * touch.impulse + touch.friction;
        total += impulse;
        torques = [0, 1].each(|side| torques[side] + D::cross(touch.arms[side], impulse));
        work += impulse.dot(touch.velocity(&before));
    }
    let response = before.response(total, torques);
    let elastic = impulse(-work, response, restitution.max(1.0)).max(0.0);
    let scale = if restitution >= 1.0 && friction == 0.0 { elastic } else { elastic.min(1.0) };
    *movers = before;
    for touch in touches.iter_mut() {
        touch.impulse *= scale;
        touch.friction *= scale;
        touch.apply(movers, touch.normal * touch.impulse + touch.friction);
    }
    // Where the sweeps have failed, the same impact would come again at once. Without friction they cannot fail.
    let closing = |movers: &M| touches.iter().map(|touch| touch.closing_speed(movers)).fold(0.0, f64::max);
    if friction > 0.0 && (restitution == 0.0 || scale == 0.0) && closing(movers) > UNRESOLVED * fastest {
        (0..PATCH_ITERATIONS).any(|_| compress(movers, touches, 0.0) <= tolerance * fastest);
    }
}

/// One Gauss-Seidel sweep along the normals. Gives the largest change of speed.
///
/// A greater impulse allows more friction, which can itself speed the point apart. Counting that in keeps the sweeps
/// from overshooting for ever on a rough, slender body.
fn compress<D: Dimension>(movers: &mut impl Movers<D>, touches: &mut [Touch<D>], friction: f64) -> f64 {
    touches.iter_mut().fold(0.0, |largest: f64, touch| {
        let mut pushed = movers.at_rest();
        touch.apply(&mut pushed, touch.normal);
        let (along, across) = split(touch.velocity(&pushed), touch.normal);
        let response = along.dot(touch.normal) + friction * across.length();
        let change = impulse(touch.closing_speed(movers), response, 0.0).max(-touch.impulse);
        touch.impulse += change;
        touch.apply(movers, touch.normal * change);
        largest.max(change.abs() * response)
    })
}

/// One sweep of friction, towards the slip that is `wanted`. Gives the largest change of speed.
fn rub<D: Dimension>(
    movers: &mut impl Movers<D>,
    touches: &mut [Touch<D>],
    friction: f64,
    wanted: impl Fn(&Touch<D>) -> D::Vector,
) -> f64 {
    if friction == 0.0 {
        return 0.0;
    }
    touches.iter_mut().fold(0.0, |largest: f64, touch| {
        let slip = split(touch.velocity(movers), touch.normal).1 - wanted(touch);
        let (change, speed) = touch.resist(movers, slip, friction * touch.impulse);
        touch.apply(movers, change);
        largest.max(speed)
    })
}
