//! Planning a mechanism's next segment: how long it may be, and what to do when the joints cannot be met.

use super::assembly::Mechanism;
use super::link::{Link, Owner};
use super::midpoint::Failure;
use super::substeps::{Course, Substeps};
use crate::joint::{Coordinates, Reaction};
use crate::math::{Angular, Dimension, Twist, Vector};
use crate::step::state::State;
use crate::tolerance::{
    CENTRED_LEVERAGE, CLOSING, LOOP_SEGMENTS, SEGMENT_ANGLE, SEGMENT_ATTEMPTS, SHORTEST_HOP, SLOW,
    STEADY_ANGLE, STRAINED_SEGMENTS,
};

/// In flight, how many times a change of a link's spin counts towards the angle that bounds a segment.
const URGENCY: f64 = 4.0;

/// The stretch of time for which a mechanism's links have paths.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Segment {
    pub start: f64,
    pub end: f64,
    /// The inner step's length.
    pub step: f64,
    /// How it takes the contact solver's substeps, and how far it has come in them.
    pub course: Course,
    pub substeps: Substeps,
    /// The links are at `end`, and their bodies on the way there. Otherwise the links are at the present.
    pub is_under_way: bool,
    /// The links are at the present, and their bodies do not know yet.
    pub is_interrupted: bool,
    /// When the last segment would have ended, if it was cut short and had begun with its joints closed.
    pub cut_until: f64,
    /// How often it has been nudged.
    pub nudges: u32,
    /// How fast the cores were closing at the first nudge of the step.
    pub first_approach: Option<f64>,
    /// The contact solver has had the mechanism in this step, and has seen to its forces.
    pub is_supported: bool,
    /// That was in a pile, where the turns of its links need not be followed closely.
    pub is_piled: bool,
    /// Springs have pushed its links in this step.
    pub is_kicked: bool,
    /// Newton's method has failed on it in this step, so its loops creep more.
    pub is_loosened: bool,
    /// It is the first or the last of the inner step.
    pub is_first: bool,
    pub is_last: bool,
    /// The system is as that solver left it.
    pub is_linearised: bool,
    /// Its joints could not be met in this step, and give way for the rest of it.
    pub is_strained: bool,
    /// How fast its rows turn, in radians per unit of time.
    pub swing_rate: f64,
    /// The longest segment that is worth trying, after Newton's method has failed on a longer one.
    pub longest: f64,
}

impl Segment {
    pub fn before<D: Dimension>(state: &State<D>) -> Self {
        Self {
            start: state.now,
            end: state.now,
            cut_until: state.now,
            step: state.step,
            longest: f64::INFINITY,
            is_first: true,
            ..Self::default()
        }
    }

    /// How fast a joint of this `size` closes a `gap`. The gap that a path has left in cutting a curve closes as
    /// soon as that path would have closed it.
    #[inline]
    pub fn closing_speed(&self, size: f64, gap: f64) -> f64 {
        let owed = if self.cut_until > self.start { gap / (self.cut_until - self.start) } else { 0.0 };
        CLOSING * (size + gap) / self.step + 0.5 * self.swing_rate * size + owed
    }
}

impl<D: Dimension> Mechanism<D> {
    /// Takes the links from the present to the end of their next segment.
    pub(super) fn plan(&mut self, state: &mut State<D>) {
        let remaining = self.horizon(state) - state.now;
        if !self.segment.is_linearised {
            self.orient(remaining);
        }
        let was_strained = self.segment.is_strained;
        self.note_openings();
        self.ledger.is_closing &= state.now >= self.segment.cut_until;
        // A loop that is wide open while something kinematic pulls at it is being torn.
        self.segment.is_strained |=
            self.ledger.is_closing && self.has_loops && self.is_driven() && !self.system.is_iterative;
        self.links.iter_mut().for_each(|link| link.given = link.velocity);
        // Only free rows need their rates in a net.
        if !(self.system.is_iterative && self.axes.is_empty()) {
            self.measure_rates();
        }
        if !(self.segment.is_linearised
            || self.system.is_iterative
            || self.segment.is_strained
            || self.is_consistent())
        {
            let before = self.kinetic_energy();
            self.project(true);
            self.credit_impulses(state);
            self.cap_energy(before);
            self.measure_rates();
        }
        self.mark_start(state.now);

        let coasts = self.coast(remaining);
        let span = if coasts || self.bend_chords(state, remaining) {
            Some(remaining)
        } else {
            self.segment.course = Course::Linear;
            self.integrate_within(self.first_span(remaining), remaining, state.now)
        };
        let span = span.unwrap_or_else(|| {
            // Velocities that obey joints which cannot be met may be wild.
            self.links.iter_mut().for_each(|link| link.start_velocity = link.given);
            let span = Self::part_of(
                remaining,
                self.first_span(remaining).max(state.step / STRAINED_SEGMENTS),
                state.now,
            );
            self.give_way(span);
            span
        });
        self.segment.is_linearised = false;
        self.segment.end = if span == remaining { self.horizon(state) } else { state.now + span };
        (self.segment.is_under_way, self.segment.is_last) = (true, self.segment.end == state.step_end);
        if !coasts {
            self.close_account(span);
        }
        state.log.strains += u64::from(self.segment.is_strained && !was_strained);
    }

    /// Counts an event for every link, since a new plan costs in proportion. Says whether all are within the work limit.
    pub(super) fn charge(&self, state: &mut State<D>) -> bool {
        self.bodies.iter().fold(true, |has_work, &index| !state.charge(index) & has_work)
    }

    /// The end of the inner step, or the next bend in the path of a kinematic body that it hangs on.
    pub(super) fn horizon(&self, state: &State<D>) -> f64 {
        let bends = self.links[self.bodies.len()..].iter().filter_map(|link| match link.owner {
            Owner::Body(index) if !state.method.is_discrete() => Some(state.bodies[index].until),
            _ => None,
        });
        bends.filter(|&bend| bend > state.now).fold(state.step_end, f64::min)
    }

    /// The system has the rates.
    fn mark_start(&mut self, now: f64) {
        self.segment.start = now;
        for link in &mut self.links {
            (link.start_pose, link.start_velocity, link.mean) = (link.pose, link.velocity, link.velocity);
            link.closing = Twist::default();
        }
        // A net has just been oriented, and needs no more.
        for tie in
            self.ties.iter_mut().take_while(|_| !self.system.is_iterative || self.segment.is_linearised)
        {
            (tie.start_jacobian, tie.start_angle) = (tie.rows.jacobian, tie.angle);
        }
        for (gauge, block) in self.gauges.iter_mut().zip(&self.system.blocks) {
            (gauge.start_values, gauge.start_rates) = (gauge.values, block.rates);
        }
        self.share_bounds(self.segment.step);
        self.segment.swing_rate = self.swing_rate(Link::travel);
        self.open_account();
    }

    /// A segment ends before any row has turned far, and just before a bounce at a limit.
    fn first_span(&self, remaining: f64) -> f64 {
        let mut span = (SEGMENT_ANGLE / self.segment.swing_rate).min(self.segment.longest);
        for axis in self.axes.iter().filter(|axis| axis.restitution > 0.0 && !self.segment.is_supported) {
            let gauge = &self.gauges[axis.block];
            let (value, rate) = (gauge.values[axis.row], gauge.start_rates[axis.row]);
            let arrival = axis.room(value, rate) / rate.abs();
            if arrival < 1.25 * span.min(remaining) && rate.abs() * self.segment.step > SLOW * axis.size {
                let is_imminent = arrival < SHORTEST_HOP * self.segment.step;
                span =
                    span.min(if is_imminent { arrival.max(1e-3 * self.segment.step) } else { 0.8 * arrival });
            }
        }
        span
    }

    /// Equal parts leave no sliver at the end, and the clock must be able to tell the end from now.
    fn part_of(remaining: f64, longest: f64, now: f64) -> f64 {
        let parts = (remaining / longest).ceil();
        if parts > 1.0 {
            ((now + remaining / parts).max(now.next_up()) - now).min(remaining)
        } else {
            remaining
        }
    }

    /// Tries ever shorter segments, from `span` down. Gives the length of the one that it has completed.
    fn integrate_within(&mut self, mut span: f64, remaining: f64, now: f64) -> Option<f64> {
        if self.system.is_iterative {
            let span = Self::part_of(remaining, span * (STEADY_ANGLE / SEGMENT_ANGLE), now);
            self.relax(span);
            return Some(span);
        }
        // A loop may have no way on at all, and ever shorter segments would only creep up to that point.
        let motors = self.axes.iter().map(|axis| URGENCY * axis.motor.speed.abs() / axis.size);
        let usual = (SEGMENT_ANGLE / motors.fold(self.segment.swing_rate, f64::max)).min(self.segment.step);
        let shortest = if self.has_loops { (usual / LOOP_SEGMENTS).min(span) } else { 0.0 };
        for _ in 0..SEGMENT_ATTEMPTS {
            if self.segment.is_strained || span < shortest || self.segment.longest < shortest {
                break;
            }
            span = Self::part_of(remaining, span, now);
            let outcome = self.integrate(span);
            // A turn of several radians is no motion of the mechanism, but a step of Newton's method gone wild.
            let is_lost =
                outcome.is_err_and(|failure| !matches!(failure, Failure::Turns(rate) if rate * span < 10.0));
            match outcome {
                Ok(()) => {
                    self.finish_segment(span);
                    self.segment.longest *= 2.0;
                    return Some(span);
                }
                Err(Failure::Turns(rate)) => span = (SEGMENT_ANGLE / rate).clamp(span / 8.0, span / 2.0),
                Err(Failure::Diverges) => (span, self.segment.longest) = (span / 2.0, span / 2.0),
            }
            self.segment.is_linearised = false;
            if is_lost {
                self.segment.is_loosened = true;
                self.set_creep(1.0);
            }
        }
        None
    }

    fn finish_segment(&mut self, span: f64) {
        self.segment.swing_rate = self.swing_rate(Link::travel);
        for link in &mut self.links[..self.bodies.len()] {
            link.velocity = link.damped(link.velocity, 0.5 * span);
        }
        self.finish_velocities(span);
        for (reaction, tie) in self.reactions.iter_mut().zip(&self.ties) {
            let (half_way, all) = (self.gauges[tie.block].impulses, self.system.blocks[tie.block].impulses);
            let during = tie.start_jacobian.mean(&tie.rows.jacobian).wrenches(half_way)[0];
            *reaction = tie.reaction((during + tie.rows.jacobian.wrenches(all - half_way)[0]) * (1.0 / span));
        }
        if !self.segment.is_supported {
            self.gauges
                .iter_mut()
                .zip(&self.system.blocks)
                .for_each(|(gauge, block)| gauge.forces = block.impulses / span);
        }
    }

    /// Takes the rows' forces for those of the whole segment.
    pub(super) fn note_reactions(&mut self) {
        for (reaction, tie) in self.reactions.iter_mut().zip(&self.ties) {
            *reaction = tie.reaction(tie.rows.jacobian.wrenches(self.gauges[tie.block].forces)[0]);
        }
    }

    /// How fast the links turn, as far as that changes any row. In flight a change of spin counts too, since a path
    /// has a steady one, and would leave the joints open in between.
    fn turn_rate(&self, motion: impl Fn(&Link<D>) -> Twist<D>) -> f64 {
        if D::AXES == 3 && self.segment.is_piled && self.skeleton.is_some() {
            let arms = self.ties.iter().flat_map(|tie| tie.places.into_iter().zip(tie.rows.arms));
            return arm_rate::<D>(arms.map(|(place, arm)| (motion(&self.links[place]).angular, arm)));
        }
        let urgency = if self.segment.is_supported { 0.0 } else { URGENCY };
        self.links.iter().fold(0.0, |most: f64, link| {
            let change = if link.leverage == 1.0 {
                (link.mean.angular - link.start_velocity.angular).magnitude()
            } else {
                0.0
            };
            most.max((motion(link).angular.magnitude() * link.leverage).max(urgency * change))
        })
    }

    /// The same, and how fast rods, ropes and springs swing.
    pub(super) fn swing_rate(&self, motion: impl Fn(&Link<D>) -> Twist<D>) -> f64 {
        let lines = self.ties.iter().filter(|tie| tie.coordinates == Coordinates::Distance);
        lines.fold(self.turn_rate(&motion), |most, tie| {
            let mut rates = tie.rates(|place| motion(&self.links[place]));
            rates[0] = 0.0;
            let gauge = &self.gauges[tie.block];
            let length = (gauge.start_values[0] + tie.offset).max(0.5 * tie.offset);
            most.max(rates.length() / length)
        })
    }

    /// Adds the system's impulses to what the joints report.
    pub(super) fn credit_impulses(&self, state: &mut State<D>) {
        for tie in &self.ties {
            let impulse = tie.rows.jacobian.wrenches(self.system.blocks[tie.block].impulses)[0];
            credit(state, tie.joint, tie.reaction(impulse), 1.0);
        }
    }

    /// The same for the segment's forces, which have acted for `elapsed`.
    pub(super) fn credit_forces(&self, state: &mut State<D>, elapsed: f64) {
        self.ties
            .iter()
            .zip(&self.reactions)
            .for_each(|(tie, reaction)| credit(state, tie.joint, *reaction, elapsed));
    }
}

/// The greatest rate at which any of these spins would have to turn across its arm, to take the anchor as far from a
/// straight way as it does. A spin about the arm counts only a little.
#[inline]
pub(super) fn arm_rate<D: Dimension>(arms: impl Iterator<Item = (D::Spin, D::Vector)>) -> f64 {
    let least = (CENTRED_LEVERAGE * CENTRED_LEVERAGE) * (CENTRED_LEVERAGE * CENTRED_LEVERAGE);
    let fourth_powers = arms.map(|(spin, arm)| {
        let (square, across) =
            (spin.inner(spin), D::swing(spin, arm).length_squared() / arm.length_squared());
        square * across.max(square * least)
    });
    fourth_powers.fold(0.0, f64::max).sqrt().sqrt()
}

pub(super) fn credit<D: Dimension>(
    state: &mut State<D>,
    joint: u32,
    Reaction { force, torque }: Reaction<D>,
    time: f64,
) {
    let share = time / state.whole_step;
    if let Some(joint) = state.joints.at_mut(joint) {
        joint.reaction.force += force * share;
        joint.reaction.torque += torque * share;
    }
}
