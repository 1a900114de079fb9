//! The least change of motion that keeps a set of points from closing.
//!
//! "Least" is by kinetic energy, which makes the answer unique, and so as symmetric as the problem. It is found by
//! the dual active-set method of Goldfarb and Idnani (1983): take up the point that closes fastest, raise its
//! impulse until it stops while those taken up before keep their speeds, and let go of any whose impulse reaches
//! zero. That is exact after finitely many steps, at any ratio of masses.

use super::{Rigid, Touch};
use crate::math::{Angular, Dimension, Inertia, Vector};
use crate::tolerance::{DEPENDENT, PROJECTION_PRECISION};

/// A point between two bodies of a list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint<D: Dimension> {
    pub places: [usize; 2],
    pub touch: Touch<D>,
    /// The greatest closing speed that it may keep. If negative, the two must part.
    pub allowance: f64,
}

impl<D: Dimension> Constraint<D> {
    #[inline]
    pub fn velocity(&self, bodies: &[Rigid<D>]) -> D::Vector {
        let [a, b] = self.places;
        bodies[b].velocity_at(self.touch.arms[1]) - bodies[a].velocity_at(self.touch.arms[0])
            + self.touch.belt
    }

    #[inline]
    pub fn closing_speed(&self, bodies: &[Rigid<D>]) -> f64 {
        -self.velocity(bodies).dot(self.touch.normal)
    }

    /// The second body gets the impulse, and the first its opposite.
    #[inline]
    pub fn apply(&self, bodies: &mut [Rigid<D>], impulse: D::Vector) {
        bodies[self.places[0]].push(-impulse, self.touch.arms[0]);
        bodies[self.places[1]].push(impulse, self.touch.arms[1]);
    }

    /// The speed apart that this point gains from a unit impulse at `other`.
    fn coupling(&self, other: &Self, bodies: &[Rigid<D>]) -> f64 {
        let mut sum = 0.0;
        for (own, others, sign) in [(0, 0, 1.0), (0, 1, -1.0), (1, 0, -1.0), (1, 1, 1.0)] {
            if self.places[own] == other.places[others] {
                let body = &bodies[self.places[own]];
                let lever = D::cross(self.touch.arms[own], self.touch.normal);
                let turn = body.inverse_inertia.times(D::cross(other.touch.arms[others], other.touch.normal));
                sum += sign
                    * (body.inverse_mass * self.touch.normal.dot(body.free(other.touch.normal))
                        + lever.inner(turn));
            }
        }
        sum
    }
}

/// No motion meets all constraints: bodies that nothing can push close in on the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Infeasible;

#[derive(Debug, Default)]
pub(crate) struct Projection {
    /// The answer: each constraint's impulse. If that is [`Infeasible`], those in conflict have one.
    pub impulses: Vec<f64>,
    /// The constraints that are taken up.
    active: Vec<usize>,
    /// The Cholesky factor of their couplings, row after row.
    factor: Vec<f64>,
    /// What each of their impulses loses per unit of the new one's.
    shares: Vec<f64>,
}

impl Projection {
    /// Changes the bodies' motion. `applies` tells by its place whether a constraint counts.
    pub fn solve<D: Dimension>(
        &mut self,
        bodies: &mut [Rigid<D>],
        constraints: &[Constraint<D>],
        applies: impl Fn(usize) -> bool,
    ) -> Result<(), Infeasible> {
        self.impulses.clear();
        self.impulses.resize(constraints.len(), 0.0);
        self.active.clear();
        self.factor.clear();
        let tolerance = noise(bodies, constraints);
        // Only round-off could make it cycle, and then the motion is as good as it gets.
        for _ in 0..4 * constraints.len() {
            let mut worst = (tolerance, None);
            for (place, constraint) in constraints.iter().enumerate() {
                if self.impulses[place] == 0.0 && applies(place) {
                    let excess = constraint.closing_speed(bodies) - constraint.allowance;
                    if excess > worst.0 {
                        worst = (excess, Some(place));
                    }
                }
            }
            let Some(new) = worst.1 else { break };
            self.take_up(new, bodies, constraints)?;
        }
        Ok(())
    }

    fn take_up<D: Dimension>(
        &mut self,
        new: usize,
        bodies: &mut [Rigid<D>],
        constraints: &[Constraint<D>],
    ) -> Result<(), Infeasible> {
        let constraint = &constraints[new];
        loop {
            let start = self.factor.len();
            let freedom = self.add_row(self.active.len(), constraint, bodies, constraints);
            self.find_shares(start);
            let excess = (constraint.closing_speed(bodies) - constraint.allowance).max(0.0);
            let is_free = freedom > DEPENDENT * constraint.coupling(constraint, bodies);
            let (mut rise, mut released) = (if is_free { excess / freedom } else { f64::INFINITY }, None);
            for (row, (&old, &share)) in self.active.iter().zip(&self.shares).enumerate() {
                if share > DEPENDENT && self.impulses[old] < rise * share {
                    (rise, released) = (self.impulses[old] / share, Some(row));
                }
            }
            if rise == f64::INFINITY {
                self.impulses.fill(0.0);
                self.impulses[new] = 1.0;
                for (&old, &share) in self.active.iter().zip(&self.shares) {
                    self.impulses[old] = if share < -DEPENDENT { -share } else { 0.0 };
                }
                return Err(Infeasible);
            }

            let changes = self.active.iter().zip(&self.shares).map(|(&old, share)| (old, -rise * share));
            for (place, change) in changes.chain([(new, rise)]) {
                self.impulses[place] += change;
                constraints[place].apply(bodies, constraints[place].touch.normal * change);
            }
            let Some(row) = released else {
                self.factor.push(freedom.sqrt());
                self.active.push(new);
                return Ok(());
            };
            self.impulses[self.active.remove(row)] = 0.0;
            self.factor.truncate(row * (row + 1) / 2);
            for row in row..self.active.len() {
                let freedom = self.add_row(row, &constraints[self.active[row]], bodies, constraints);
                self.factor.push(freedom.max(f64::MIN_POSITIVE).sqrt());
            }
        }
    }

    /// Appends a row of the factor, but for its diagonal. Gives the square of that: the speed that a unit impulse
    /// gives the point while the earlier ones keep theirs.
    fn add_row<D: Dimension>(
        &mut self,
        row: usize,
        constraint: &Constraint<D>,
        bodies: &[Rigid<D>],
        constraints: &[Constraint<D>],
    ) -> f64 {
        let (start, mut freedom) = (self.factor.len(), constraint.coupling(constraint, bodies));
        for (column, &old) in self.active[..row].iter().enumerate() {
            let above = &self.factor[column * (column + 1) / 2..][..=column];
            let known: f64 = above.iter().zip(&self.factor[start..]).map(|(a, b)| a * b).sum();
            let entry = (constraint.coupling(&constraints[old], bodies) - known) / above[column];
            self.factor.push(entry);
            freedom -= entry * entry;
        }
        freedom
    }

    /// Substitutes back through the factor, from the row that begins at `start`.
    fn find_shares(&mut self, start: usize) {
        self.shares.clear();
        self.shares.extend_from_slice(&self.factor[start..]);
        for row in (0..self.active.len()).rev() {
            let entries = &self.factor[row * (row + 1) / 2..][..=row];
            let share = self.shares[row] / entries[row];
            self.shares[row] = share;
            self.shares[..row].iter_mut().zip(entries).for_each(|(other, entry)| *other -= entry * share);
        }
    }
}

/// The closing speed that round-off may leave.
pub(crate) fn noise<D: Dimension>(bodies: &[Rigid<D>], constraints: &[Constraint<D>]) -> f64 {
    let speeds = constraints.iter().flat_map(|constraint| {
        [0, 1].map(|side| {
            bodies[constraint.places[side]].velocity_at(constraint.touch.arms[side]).length_squared()
        })
    });
    PROJECTION_PRECISION * speeds.fold(0.0, f64::max).sqrt()
}
