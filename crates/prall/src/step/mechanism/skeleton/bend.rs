//! The rows of a skeleton's joint that act on its turn: a hinge's angle, a ball joint's twist and swing, or what locks them.

use glam::DVec3;

use super::Parts;
use super::joints::ordered;
use crate::joint::Frames;
use crate::math::{Angular, Dimension, Each, Inertia, Rotation, Vector, larger};
use crate::step::mechanism::assembly::Gauge;
use crate::step::mechanism::axis::{Axis, range_within};
use crate::step::mechanism::law::{Law, Piece};
use crate::step::mechanism::link::{Link, Tie};
use crate::tolerance::{CLOSING, LOOP_SOFTNESS, RESTING_JOINT_PRECISION};

/// A spring or damper this much weaker than its links are heavy is taken explicitly.
const FEEBLE: f64 = 1e-12;

/// A `Spin` here has one number for each row.
// What an idle one needs comes first.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Bend<D: Dimension> {
    /// Some row resists, so it is in the factors.
    pub is_stiff: bool,
    /// It is passive and within its limits, so it needs no laws.
    is_idle: bool,
    /// It has nothing but limits, from which it does not rebound.
    is_passive: bool,
    /// See [`Tie::forgets_angles`].
    pub forgets_angles: bool,

    /// What the spin of the bone against its parent adds to each row's rate.
    gradients: [D::Spin; 3],
    limits: [D::Spin; 2],
    pub values: D::Spin,
    rates: D::Spin,
    /// In this substep, and in the earlier ones.
    pub impulses: D::Spin,
    totals: D::Spin,

    /// Each row's inverse effective mass, if it were alone, and its rate at the step's start.
    mobility: D::Spin,
    start_rates: D::Spin,
    start_values: D::Spin,
    /// The rates that the locked rows are to have.
    targets: D::Spin,
    /// Rate per impulse that each row gives way by; infinite if it does not resist.
    compliance: D::Spin,
    /// The gradients of the rows that resist, and the inverse of their matrix.
    resisting: [D::Spin; 3],
    inverse: D::Inertia,
    /// What a solve is to add to their rates.
    lack: D::Spin,
    /// The rows that are free come first: so many of the mechanism's axes, from this one on.
    first_axis: usize,
    free: usize,

    /// Those of the contact solver's last substep.
    pub forces: D::Vector,
    /// As in its [`Tie`]. Without a cone, that is infinite.
    frames: Frames<D>,
    cone: f64,
    across: DVec3,
}

impl<D: Dimension> Bend<D> {
    const ROWS: usize = D::Spin::AXLES;

    pub fn new(frames: Frames<D>, first_axis: usize, free: usize) -> Self {
        let none = D::Spin::NONE;
        Self {
            is_stiff: false,
            is_idle: false,
            is_passive: false,
            frames,
            cone: f64::INFINITY,
            forgets_angles: false,
            across: DVec3::ZERO,
            first_axis,
            free,
            gradients: [none; 3],
            limits: [none; 2],
            values: none,
            rates: none,
            impulses: none,
            totals: none,
            forces: D::Vector::ZERO,
            mobility: none,
            start_rates: none,
            start_values: none,
            targets: none,
            compliance: none,
            resisting: [none; 3],
            inverse: D::Inertia::NONE,
            lack: none,
        }
    }

    pub fn load_settings(&mut self, tie: &Tie<D>, axes: &[Axis]) {
        let axes = &axes[self.first_axis..][..self.free];
        (self.frames, self.cone, self.forgets_angles) =
            (tie.frames, tie.cone.unwrap_or(f64::INFINITY), tie.forgets_angles);
        self.limits =
            [0, 1].each(|end| D::Spin::from_axles(|row| axes.get(row).map_or(0.0, |axis| axis.limits[end])));
        self.is_passive =
            self.free == Self::ROWS && axes.iter().all(|axis| axis.is_passive() && axis.restitution == 0.0);
    }

    /// As [`Tie::orient`], for the `links` of the bone and its parent. Gives the twist, which is `near` this angle.
    #[inline]
    pub fn orient(&mut self, links: [&Link<D>; 2], near: f64, sign: f64, span: f64) -> f64 {
        let [a, b] = ordered(links, sign).each(|link| (link.pose.rotation, link.velocity.angular));
        if D::AXES == 3 {
            self.frames.rest = if self.forgets_angles { a.0.inverse().after(b.0) } else { self.frames.rest };
            self.across = if self.cone.is_finite() {
                self.frames.heading([a, b], self.cone, span)
            } else {
                DVec3::ZERO
            };
        }
        self.measure(
            links.each(|link| link.pose.rotation),
            if self.forgets_angles { 0.0 } else { near },
            sign,
        );
        self.values.about(0)
    }

    /// Reads the rest of it after that. The two links have this inverse inertia together.
    #[inline]
    pub fn load(&mut self, links: [&Link<D>; 2], forces: D::Vector, inverse_inertia: D::Inertia) {
        self.mobility =
            D::Spin::from_axles(|row| self.gradients[row].inner(inverse_inertia.times(self.gradients[row])));
        self.note_spin(links[0].velocity.angular - links[1].velocity.angular);
        (self.start_values, self.start_rates, self.forces) = (self.values, self.rates, forces);
        (self.is_stiff, self.compliance) = (false, D::Spin::from_axles(|_| f64::INFINITY));
    }

    /// A ball joint has one bound for the friction of its three rows.
    #[inline]
    pub fn share_friction(&self, axes: &mut [Axis], links: [&Link<D>; 2], step: f64) {
        if !self.is_passive && self.free > 1 {
            let (axes, mobility) = (
                &mut axes[self.first_axis..][..self.free],
                links[0].turning_mobility() + links[1].turning_mobility(),
            );
            let wanted = (self.forces - block_of::<D>(self.rates) / (mobility * step)) / axes[0].friction;
            Axis::share_out(axes, wanted);
        }
    }

    /// The most that a row is beyond its limits.
    #[inline]
    pub fn excess(&self) -> f64 {
        let [below, above] = [self.limits[0] - self.values, self.values - self.limits[1]];
        (0..Self::ROWS).fold(0.0, |most, row| larger(larger(below.about(row), above.about(row)), most))
    }

    /// Starts from the last forces, which act for this long. Gives what the bone gets of them.
    #[inline]
    pub fn warm_start(&mut self, acting: f64) -> D::Spin {
        self.impulses = rows_of::<D>(self.forces) * acting;
        self.totals = -self.impulses;
        self.torque(self.impulses)
    }

    /// Keeps the forces of the last substep. Gives what the bone has got in all of them.
    #[inline]
    pub fn note_forces(&mut self, substep: f64) -> D::Spin {
        self.forces = block_of::<D>(self.impulses) / substep;
        self.torque(self.totals + self.impulses)
    }

    pub fn show(&self, axes: &[Axis], gauges: &mut [Gauge<D>]) {
        if self.free > 0 {
            let gauge = &mut gauges[axes[self.first_axis].block];
            [gauge.start_values, gauge.values, gauge.impulses] =
                [self.start_values, self.values, self.totals + self.impulses].each(block_of::<D>);
        }
    }

    /// At these rotations of the bone and its parent. `sign` is 1 if the bone is link A of the joint.
    #[inline]
    pub fn measure(&mut self, rotations: [D::Rotation; 2], near: f64, sign: f64) {
        let rows = self.frames.turn(ordered(rotations, sign), near, self.across);
        self.gradients = rows.jacobian.angular[0].each(|gradient| gradient * sign);
        self.values = rows_of::<D>(rows.values);
    }

    /// Whether its rows must be known exactly, when they may be off by this `angle`.
    #[inline]
    pub fn matters(&self, angle: f64) -> bool {
        !self.is_idle || !self.is_within_limits(self.values, angle)
    }

    #[inline(always)]
    fn is_within_limits(&self, values: D::Spin, margin: f64) -> bool {
        let [above, below] = [values - self.limits[0], self.limits[1] - values];
        (0..Self::ROWS).all(|row| above.about(row) >= margin && below.about(row) >= margin)
    }

    #[inline(always)]
    pub fn note_spin(&mut self, spin: D::Spin) {
        self.rates = D::Spin::from_axles(|row| self.gradients[row].inner(spin));
    }

    /// What the bone gets of these impulses along the rows.
    #[inline(always)]
    pub fn torque(&self, impulses: D::Spin) -> D::Spin {
        combine::<D>(&self.gradients, impulses)
    }

    /// Sets the laws of a substep, and guesses their pieces.
    #[inline(always)]
    pub fn begin_substep(&mut self, parts: &mut Parts<D>) {
        self.totals += self.impulses;
        self.is_idle = self.is_passive
            && !self.is_stiff
            && self.impulses == D::Spin::NONE
            && self.is_within_limits(self.values + self.rates * parts.substeps.length, 0.0);
        if !self.is_idle {
            self.set_laws(parts);
            self.targets =
                (self.start_values * parts.substeps.left() - self.values) * (1.0 / parts.substeps.length);
        }
    }

    #[inline]
    fn set_laws(&mut self, parts: &mut Parts<D>) {
        let times = [parts.substeps.acting, parts.substeps.length, parts.step];
        for row in 0..self.free.min(Self::ROWS) {
            let (index, limits) = (self.first_axis + row, self.limits.each(|limits| limits.about(row)));
            let [value, mobility, arrived] =
                [self.values, self.mobility, self.start_rates].each(|rows| rows.about(row));
            let freedom = &mut parts.freedoms[index];
            freedom.law = if self.is_passive {
                Law { range: range_within(limits, value, parts.substeps.length, 0.0), ..Law::FREE }
            } else {
                parts.axes[index].linear_law(value, mobility, arrived, times)
            };
            freedom.guess([self.rates.about(row), self.impulses.about(row), mobility]);
        }
    }

    /// After the links have moved for this long. From then on the locked rows are to stand still.
    #[inline(always)]
    pub fn advance(&mut self, length: f64) {
        (self.values, self.targets) = (self.values + self.rates * length, D::Spin::NONE);
    }

    /// Prepares a solve that puts each row on its piece, from this `spin`. Gives the angular impulse of the rows that do not
    /// resist, which is known beforehand, and says whether the factors still hold.
    #[inline(always)]
    pub fn aim(&mut self, parts: &Parts<D>, spin: D::Spin) -> Option<(D::Spin, bool)> {
        if self.is_idle {
            return None;
        }
        self.note_spin(spin);
        let (mut compliance, mut lack, mut known) = ([0.0; 3], [0.0; 3], [0.0; 3]);
        for row in 0..Self::ROWS {
            let rate = self.rates.about(row);
            let piece = if row < self.free {
                parts.freedoms[self.first_axis + row].piece
            } else {
                Piece::Pinned(self.targets.about(row))
            };
            match piece {
                Piece::Pinned(target) => lack[row] = target - rate,
                Piece::Sloped { push, slope } => {
                    let due = push - slope * rate - self.impulses.about(row);
                    if slope * self.mobility.about(row) > FEEBLE {
                        (compliance[row], lack[row]) = (1.0 / slope, due / slope);
                    } else {
                        (compliance[row], known[row]) = (f64::INFINITY, due);
                    }
                }
            }
        }
        self.is_stiff = compliance[..Self::ROWS].iter().any(|compliance| *compliance < f64::INFINITY);
        let [compliance, lack, known] =
            [compliance, lack, known].each(|rows| D::Spin::from_axles(|row| rows[row]));
        (self.lack, self.impulses) = (lack, self.impulses + known);
        Some((self.torque(known), std::mem::replace(&mut self.compliance, compliance) == compliance))
    }

    /// Prepares a solve that takes the rows which resist back within their limits. Gives the square of their way.
    #[inline]
    pub fn aim_at_limits(&mut self) -> f64 {
        self.lack = D::Spin::from_axles(|row| {
            let [least, greatest, value] =
                [self.limits[0], self.limits[1], self.values].each(|rows| rows.about(row));
            let way = (value.max(least).min(greatest) - value).clamp(-CLOSING, CLOSING);
            if self.compliance.about(row) == 0.0 { way } else { 0.0 }
        });
        self.lack.inner(self.lack)
    }

    /// Adds a turn of the bone against its parent.
    #[inline]
    pub fn turn_by(&mut self, turn: D::Spin) {
        self.values += D::Spin::from_axles(|row| self.gradients[row].inner(turn));
    }

    /// Counts the rows that are on the wrong piece after a solve, and moves the first `most` of them.
    #[inline(always)]
    pub fn review(&mut self, parts: &mut Parts<D>, most: usize) -> usize {
        if self.is_idle {
            if self.is_within_limits(self.values + self.rates * parts.substeps.length, 0.0) {
                return 0;
            }
            self.is_idle = false;
            self.set_laws(parts);
            return 1;
        }
        let (mut wrong, tolerance) = (0, RESTING_JOINT_PRECISION / parts.step);
        for row in 0..self.free.min(Self::ROWS) {
            let state = [self.rates, self.impulses, self.mobility].each(|rows| rows.about(row));
            wrong +=
                usize::from(parts.freedoms[self.first_axis + row].review(state, tolerance, wrong < most));
        }
        wrong
    }

    /// Gives the angular impulse per unit of spin with which the rows resist, on a bone of this inverse inertia.
    #[inline(always)]
    pub fn factor(&mut self, inverse_inertia: &D::Inertia) -> D::Inertia {
        let resists = |row: usize| self.compliance.about(row) < f64::INFINITY;
        self.resisting = [0, 1, 2].each(|row| if resists(row) { self.gradients[row] } else { D::Spin::NONE });
        let matrix = D::Inertia::from_columns(|column| {
            let spin = inverse_inertia.times(self.resisting[column]);
            D::Spin::from_axles(|row| match self.resisting[row].inner(spin) {
                entry if row != column => entry,
                // Half a turn from a ball joint's axis, its rows repeat each other.
                entry if resists(row) => entry * (1.0 + LOOP_SOFTNESS) + self.compliance.about(row),
                _ => self.mobility.about(row),
            })
        });
        self.inverse = matrix.inverted();
        D::Inertia::from_columns(|axle| {
            combine::<D>(
                &self.resisting,
                self.inverse.times(D::Spin::from_axles(|row| self.resisting[row].about(axle))),
            )
        })
    }

    /// The rows' impulses, and what the bone gets of them, if without them its spin against its parent changed by `spin`.
    #[inline(always)]
    pub fn resist(&self, spin: D::Spin) -> (D::Spin, D::Spin) {
        let impulses =
            self.inverse.times(self.lack - D::Spin::from_axles(|row| self.resisting[row].inner(spin)));
        (impulses, combine::<D>(&self.resisting, impulses))
    }
}

#[inline(always)]
fn combine<D: Dimension>(gradients: &[D::Spin; 3], impulses: D::Spin) -> D::Spin {
    (1..D::Spin::AXLES)
        .fold(gradients[0] * impulses.about(0), |sum, row| sum + gradients[row] * impulses.about(row))
}

/// From a block's rows, of which a turn in the plane uses only the first.
#[inline(always)]
fn rows_of<D: Dimension>(block: D::Vector) -> D::Spin {
    D::Spin::from_axles(|row| block[row])
}

#[inline(always)]
fn block_of<D: Dimension>(rows: D::Spin) -> D::Vector {
    D::Vector::from_fn(|row| if row < D::Spin::AXLES { rows.about(row) } else { 0.0 })
}
