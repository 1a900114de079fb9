//! An impact of several bodies at once, by generalised reflections (Smith, Kaufman, Vouga, Tamstorf and Grinspun,
//! 2012).
//!
//! The *dead* answer projects the velocities so that no point closes. The *elastic* answer reflects them over just
//! the closing points, in rounds, until none is left. Restitution blends the two. Neither depends on an order of the
//! points, so a symmetric impact has a symmetric answer.

use super::projection::{Constraint, Infeasible, Projection, noise};
use super::{Rigid, split};
use crate::body::Material;
use crate::math::{Dimension, Vector};
use crate::tolerance::{FRICTION_SWEEPS, REFLECTION_WORK};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rebound {
    Free,
    /// The reflections had no end, as between two walls that a body fits exactly. The answer is the dead one.
    Jammed,
}

#[derive(Debug, Default)]
pub(crate) struct Simultaneous<D: Dimension> {
    pub projection: Projection,
    /// The motion and the impulses of the elastic answer.
    elastic: Vec<Rigid<D>>,
    reflected: Vec<f64>,
    closes: Vec<bool>,
}

impl<D: Dimension> Simultaneous<D> {
    /// Changes the bodies' motion, and notes each point's impulse. There is one material for each point. Those that
    /// are duller than `restitution` reflect less.
    pub fn resolve(
        &mut self,
        bodies: &mut [Rigid<D>],
        constraints: &mut [Constraint<D>],
        materials: &[Material],
        restitution: f64,
    ) -> Result<Rebound, Infeasible> {
        self.elastic.clear();
        self.elastic.extend_from_slice(bodies);
        self.projection.solve(bodies, constraints, |_| true)?;
        for (constraint, &impulse) in constraints.iter_mut().zip(&self.projection.impulses) {
            (constraint.touch.impulse, constraint.touch.friction) = (impulse, D::Vector::ZERO);
        }

        let is_free = restitution == 0.0 || self.reflect(constraints, materials, restitution)?;
        if is_free && restitution > 0.0 {
            for (body, elastic) in bodies.iter_mut().zip(&self.elastic) {
                body.velocity += (elastic.velocity - body.velocity) * restitution;
                body.spin += (elastic.spin - body.spin) * restitution;
            }
            for (constraint, reflected) in constraints.iter_mut().zip(&self.reflected) {
                constraint.touch.impulse += (reflected - constraint.touch.impulse) * restitution;
            }
        }

        if materials.iter().any(|material| material.friction > 0.0) {
            (0..FRICTION_SWEEPS).for_each(|_| rub(bodies, constraints, materials));
            // Friction may have turned a point inwards again.
            self.projection.solve(bodies, constraints, |_| true)?;
            for (constraint, impulse) in constraints.iter_mut().zip(&self.projection.impulses) {
                constraint.touch.impulse += impulse;
            }
        }
        Ok(if is_free { Rebound::Free } else { Rebound::Jammed })
    }

    /// Says whether the rounds came to an end.
    fn reflect(
        &mut self,
        constraints: &[Constraint<D>],
        materials: &[Material],
        restitution: f64,
    ) -> Result<bool, Infeasible> {
        let Self { projection, elastic, reflected, closes } = self;
        reflected.clear();
        reflected.resize(constraints.len(), 0.0);
        let tolerance = 2.0 * noise(elastic, constraints);
        for _ in 0..REFLECTION_WORK.div_ceil(constraints.len()).max(constraints.len()) {
            closes.clear();
            closes.extend(constraints.iter().map(|constraint| constraint.closing_speed(elastic) > tolerance));
            projection.solve(elastic, constraints, |place| closes[place])?;
            let total: f64 = projection.impulses.iter().sum();
            if total == 0.0 {
                return Ok(true);
            }
            // One factor for the whole round, since that can add no energy.
            let shares = projection.impulses.iter().zip(materials);
            let lively: f64 = shares
                .map(|(impulse, material)| impulse * (material.restitution / restitution).min(1.0))
                .sum();
            for ((constraint, &impulse), sum) in
                constraints.iter().zip(&projection.impulses).zip(&mut *reflected)
            {
                if impulse > 0.0 {
                    constraint.apply(elastic, constraint.touch.normal * (impulse * (lively / total)));
                    *sum += impulse * (1.0 + lively / total);
                }
            }
        }
        // Dull points make the rounds fade without end. A projection takes the little that is left.
        let fades = materials
            .iter()
            .zip(&*reflected)
            .any(|(material, &sum)| sum > 0.0 && material.restitution < restitution);
        if fades {
            projection.solve(elastic, constraints, |_| true)?;
            reflected.iter_mut().zip(&projection.impulses).for_each(|(sum, impulse)| *sum += impulse);
        }
        Ok(fades)
    }
}

/// One Gauss-Seidel sweep of friction, within what the normal impulses allow. It only ever takes energy.
fn rub<D: Dimension>(bodies: &mut [Rigid<D>], constraints: &mut [Constraint<D>], materials: &[Material]) {
    for (constraint, material) in constraints.iter_mut().zip(materials) {
        let limit = material.friction * constraint.touch.impulse;
        if limit > 0.0 {
            let pair = constraint.places.map(|place| bodies[place]);
            let slip = split(constraint.velocity(bodies), constraint.touch.normal).1;
            let change = constraint.touch.resist(&pair, slip, limit).0;
            constraint.apply(bodies, change);
        }
    }
}
