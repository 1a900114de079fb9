//! Following a small island that rolls, rocks or slides along a curve, to second order.
//!
//! The solver keeps each normal and lever arm for a whole step, and what turns in that time loses energy. So its answer
//! for such an island is replaced by that of RATTLE (Andersen, 1983), in inner steps of the island's own:
//!
//! 1. A kick at the touching points, such that each has the same gap again after
//! 2. an exact free flight, after which the points are measured anew, and
//! 3. a kick that stops them there.
//!
//! An inner step ends where another point arrives, so each corner and each rocking takes just what an impact takes.
//! The result is a chord like any other. Where the work does not suffice, the solver's answer stands.

mod actor;
mod kick;
mod stage;

use self::actor::Actor;
use self::kick::{Hold, kick};
use self::stage::{Point, Stage};
use super::solver::{Edge, SolverBody, Twist};
use crate::math::{Angular, Dimension, Vector, larger, smaller};
use crate::step::state::State;
use crate::tolerance::{
    ARRIVAL, SHORTEST_TRACE, SLOW, STRAIGHT, TRACE_ANGLE, TRACE_PRECISION, TRACE_WORK, TRACED_ROLL,
    TRACED_TILT,
};

/// The flights that are tried for an inner step of one length. Each gains a digit or two.
const PASSES: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Tracer<D: Dimension> {
    stage: Stage<D>,
    tick: Option<u32>,
    /// At the inner step's start, and after the flight that is being tried.
    actors: Vec<Actor<D>>,
    trial: Vec<Actor<D>>,
    /// The points that touch at the start, and all that are near at the end.
    holds: Vec<Hold<D>>,
    ends: Vec<Point<D>>,
}

/// How well a flight has gone.
enum Verdict {
    /// With the angle by which the contacts have turned.
    Good(f64),
    /// The kick was off, and is known better now.
    Again,
    /// With the share of its length that is to be tried.
    TooLong(f64),
}

impl<D: Dimension> Tracer<D> {
    /// The inner steps of one `tick` share its work.
    pub fn begin_step(&mut self, tick: u32) {
        if self.tick.replace(tick) != Some(tick) {
            self.stage.work = TRACE_WORK;
        }
    }

    /// For a world that is put back to an earlier step.
    pub fn forget_step(&mut self) {
        self.tick = None;
    }

    /// Replaces the `solved` motion of the island's `members`, if it needs that and can get it. Gives the energy that
    /// the kicks have taken by error, which may be negative.
    pub fn trace(
        &mut self,
        state: &State<D>,
        (members, edges): (&[u32], &[Edge]),
        solved: &mut [SolverBody<D>],
        origin: D::Vector,
    ) -> Option<f64> {
        if self.stage.work < 0 || !edges.iter().any(|edge| is_turning(state, edge, solved)) {
            return None;
        }
        let way = solved.iter().map(|body| body.travel.linear.length()).fold(0.0, larger);
        self.stage.set(state, members, 1.5 * way, &mut self.actors)?;
        self.stage.measure(state, &self.actors, 0.0, &mut self.ends);
        self.holds.clear();
        self.take_up_points(state)?;

        let (mut left, mut stride, mut error) = (state.step, state.step, 0.0);
        while left > 0.0 {
            let longest = self.actors.iter().map(Actor::longest_flight).fold(stride, smaller);
            let (span, turn) = self.find_flight(state, left / (left / longest).ceil(), state.step - left)?;
            error += self.finish_flight(state, span)?;
            // A steady motion is the solver's, which is exact for that and undoes the sag.
            if span == state.step && turn < STRAIGHT && self.actors.iter().all(|actor| actor.is_steady(state))
            {
                return None;
            }
            left = if span < left { left - span } else { 0.0 };
            stride = smaller(larger(1.5 * span, 0.2 * stride), span * TRACE_ANGLE / turn);
            stride = larger(stride, SHORTEST_TRACE * state.step);
        }
        for (&index, solved) in members.iter().zip(solved) {
            if let Some(actor) = self.actors.iter().find(|actor| actor.index == index && actor.is_dynamic()) {
                let (velocity, travel) = actor.chord(state);
                solved.velocity = Twist { linear: velocity.linear - origin, ..velocity };
                solved.travel = Twist { linear: travel.linear - origin * state.step, ..travel };
            }
        }
        Some(-error)
    }

    /// Gives the contacts of the island that was traced last their mean forces, and reports the blows that the solver
    /// has not seen coming.
    pub fn store(&self, state: &mut State<D>) {
        self.stage.store(state, &self.holds);
        self.stage.report_blows(state);
    }

    /// Takes the `trial` over at most `span`, from `elapsed` into the step. Gives how long it has flown, and the turn.
    fn find_flight(&mut self, state: &State<D>, mut span: f64, elapsed: f64) -> Option<(f64, f64)> {
        let (shortest, mut passes) = (SHORTEST_TRACE * state.step, 0);
        loop {
            self.trial.clone_from(&self.actors);
            self.holds.iter_mut().for_each(|hold| hold.aim(span));
            kick(&mut self.holds, &mut self.trial, span, &mut self.stage.work)?;
            let way = self.trial.iter_mut().map(|actor| actor.fly(state, elapsed, span)).sum();
            self.stage.measure(state, &self.trial, way, &mut self.ends);
            passes += 1;
            let share = match self.judge(span) {
                Verdict::Good(turn) => {
                    self.stage.advance(way);
                    return Some((span, turn));
                }
                Verdict::Again if passes < PASSES => continue,
                Verdict::Again => 0.5,
                Verdict::TooLong(share) => share,
            };
            if span <= shortest {
                self.stage.advance(way);
                return Some((span, 0.0));
            }
            (span, passes) = (larger(span * share, shortest), 0);
        }
    }

    fn judge(&mut self, span: f64) -> Verdict {
        let (mut turn, mut miss) = (0.0, 0.0);
        for hold in &mut self.holds {
            hold.end = hold.point.successor(&self.ends);
            if let Some(end) = hold.end {
                self.ends[end].is_continued = true;
                miss = larger(hold.learn(&self.ends[end], &self.trial, span), miss);
                if hold.is_loaded() {
                    turn = larger(hold.point.turn_to(&self.ends[end], &self.trial), turn);
                }
            }
        }
        // It aims a little past an arrival, where a new face is sure to be the nearest.
        let early = self.ends.iter().filter(|end| !end.is_continued).filter_map(|end| {
            let beside = self.holds.iter().filter(|hold| hold.point.actors == end.actors);
            let depth = beside.map(|hold| hold.point.gap).fold(0.0, smaller) - end.gap;
            let closing = larger(-end.velocity(&self.trial).dot(end.normal), 0.0);
            let precision = TRACE_PRECISION * end.size;
            (depth > 2.0 * precision).then(|| smaller((depth - 0.1 * precision) / (closing * span), 0.9))
        });
        match early.reduce(larger) {
            _ if turn > 1.5 * TRACE_ANGLE => Verdict::TooLong(larger(TRACE_ANGLE / turn, 0.1)),
            Some(early) => Verdict::TooLong(1.0 - early),
            None if miss > TRACE_PRECISION => Verdict::Again,
            None => Verdict::Good(turn),
        }
    }

    /// Makes the trial the truth, and gives the second kick. Gives the work that smooth contact should not have done.
    fn finish_flight(&mut self, state: &State<D>, span: f64) -> Option<f64> {
        let before = self.holds.iter().map(|hold| hold.work_done([&self.actors, &self.trial], true));
        let mut work = before.sum::<f64>();
        self.holds.iter().for_each(|hold| self.stage.add_load(state, hold));
        self.actors.clone_from(&self.trial);
        self.holds.retain(Hold::is_loaded);
        for hold in &mut self.holds {
            // A point that has left its face keeps that plane, as the first kick has assumed.
            hold.stop_at(hold.end.map_or(hold.point, |end| self.ends[end]));
        }
        kick(&mut self.holds, &mut self.actors, span, &mut self.stage.work)?;
        work += self.holds.iter().map(|hold| hold.work_done([&self.trial, &self.actors], false)).sum::<f64>();
        self.holds.iter().for_each(|hold| self.stage.add_load(state, hold));
        self.take_up_points(state)?;
        Some(work)
    }

    /// Holds the `ends` that touch, and gives those that close their impact.
    fn take_up_points(&mut self, state: &State<D>) -> Option<()> {
        let known = self.holds.len();
        for (place, end) in self.ends.iter().enumerate() {
            match self.holds[..known].iter().find(|hold| hold.end == Some(place)) {
                Some(&hold) => self.holds.push(hold),
                None if end.gap <= ARRIVAL * end.size => {
                    let closes =
                        -end.velocity(&self.actors).dot(end.normal) * state.step > TRACE_PRECISION * end.size;
                    if closes && self.stage.is_lively_stranger(state, end) {
                        return None;
                    }
                    self.holds.push(Hold::new(*end, self.stage.material(end), &self.actors))
                }
                None => {}
            }
        }
        self.holds.drain(..known);
        // As in the solver, a blow is faster than the bodies gain speed in two steps. Nothing slower bounces.
        let pull = self.actors.iter().map(|actor| actor.acceleration.length()).fold(0.0, larger);
        let mut is_blow = false;
        for hold in &mut self.holds {
            is_blow |=
                hold.strike(&self.actors, SLOW * hold.point.size / state.step + 2.0 * pull * state.step);
        }
        kick(&mut self.holds, &mut self.actors, state.step, &mut self.stage.work)?;
        // The next step starts from the loads, and must not repeat a blow.
        if is_blow {
            self.stage.add_blows(&self.holds, &self.actors);
        } else {
            self.holds.iter().for_each(|hold| self.stage.add_load(state, hold));
        }
        Some(())
    }
}

/// Whether the contact's normal or arms may turn noticeably: a side tilts, or a ball moves along.
fn is_turning<D: Dimension>(state: &State<D>, edge: &Edge, solved: &[SolverBody<D>]) -> bool {
    let contact = &state.contacts[edge.contact];
    let bodies = contact.pair.bodies.map(|index| &state.bodies[index]);
    let [a, b] = edge.places.map(|place| solved[place as usize].velocity * state.step);
    if bodies.iter().any(|body| body.shape.as_ball().is_some()) {
        D::cross(a.linear - b.linear, contact.normal).magnitude() > TRACED_ROLL * contact.size
    } else {
        let spin = bodies[0].spin - bodies[1].spin;
        [a.angular - b.angular, spin * state.step].into_iter().any(|turn| {
            let tilt = D::swing(turn, contact.normal).length();
            tilt > TRACED_TILT && (usize::from(edge.point_count) < D::AXES || tilt > 0.1 * turn.magnitude())
        })
    }
}
