//! Islands of bodies that rest on one another: finding them, and their paths for the step.

use super::Engine;
use super::contact::Role;
use super::solver::{Edge, Motion, Solver, SolverBody, Traits};
use crate::body::{BodyState, Flags, Grip};
use crate::broad::NONE;
use crate::math::simd::prefetch;
use crate::math::{Angular, Dimension, Inertia, Rotation, Vector};
use crate::parallel::Team;
use crate::query::tumble::tumble;
use crate::tolerance::{STEP_GRAIN, TUMBLE_ANGLE};

/// How many bodies before it is needed a record is asked for.
const FETCH_AHEAD: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Islands {
    /// The bodies of this step's islands, one island after another, each in the order of the solver's. What
    /// nothing can push stands here once for each contact, so that it joins no contacts.
    members: Vec<u32>,
    /// For each dynamic body of the world, its place in `members`, or `NONE`.
    places: Vec<u32>,
    /// For each member.
    outcomes: Vec<Outcome>,
    /// The resting contacts of the last island.
    edges: Vec<Edge>,
    /// The islands that may fall asleep.
    drowsy: Vec<Island>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Island {
    /// Its stretch of the members.
    span: [usize; 2],
    /// It rests on something that nothing can push.
    pub anchored: bool,
    /// That something moves, and may do work on it.
    driven: bool,
    /// Some contact has friction.
    pub rough: bool,
    /// It has a contact that is not at rest, or a force.
    restless: bool,
    /// The most that any of its bodies had in the last step.
    substeps: u8,
}

#[derive(Clone, Copy, Debug, Default)]
struct Outcome {
    /// Zero for a body that rests on nothing.
    substeps: u8,
    may_sleep: bool,
    /// Unless something may do work on the island.
    credit: Option<f64>,
}

impl<D: Dimension> Engine<D> {
    /// Gives every listed body its path for the step: a chord from the solver, or free flight.
    pub(super) fn solve_islands(&mut self, team: Team) {
        let mut islands = std::mem::take(&mut self.scratch.islands);
        let mut solver = std::mem::take(&mut self.scratch.solver);
        islands.places.resize(self.bodies.slots().len(), NONE);
        for place in 0..self.touching.len() {
            let seed = self.touching[place];
            if islands.places[seed as usize] != NONE {
                continue;
            }
            let island = self.collect(seed, &mut islands);
            if islands.edges.is_empty() {
                islands.outcomes.push(Outcome::default());
            } else {
                self.solve(team, island, &mut islands, &mut solver);
            }
        }
        self.follow_solver(team, &islands, &solver);
        for island in islands.drowsy.drain(..) {
            self.consider_sleep(&island, &islands.members[island.span[0]..island.span[1]]);
        }
        self.launch_unsupported(&islands);

        islands.members.drain(..).for_each(|index| islands.places[index as usize] = NONE);
        islands.outcomes.clear();
        (self.scratch.islands, self.scratch.solver) = (islands, solver);
    }

    #[inline(never)]
    fn collect(&self, seed: u32, Islands { members, places, edges, .. }: &mut Islands) -> Island {
        let (first, mut island) = (members.len() as u32, Island::default());
        edges.clear();
        members.push(seed);
        places[seed as usize] = first;
        let mut place = first;
        while let Some(&index) = members.get(place as usize) {
            let (body, own) = (&self.bodies[index], place - first);
            self.fetch_links(members, place as usize);
            place += 1;
            let Some(support) = body.support.as_deref().filter(|_| body.is_dynamic()) else { continue };
            island.restless |= body.flags.has(Flags::DRIVEN);
            island.substeps = island.substeps.max(support.substeps);
            for link in &support.links {
                let mut other = places[link.other as usize];
                // The other has seen to this contact.
                if (first..place).contains(&other) {
                    continue;
                }
                let (contact, ground) = (&self.contacts[link.contact], || &self.bodies[link.other]);
                if contact.role != Role::Resting {
                    island.restless |= contact.role == Role::Loose
                        || (contact.role == Role::Muted && !ground().is_fixed() && !is_parked(ground()));
                    continue;
                }
                if other == NONE {
                    other = members.len() as u32;
                    members.push(link.other);
                    if contact.is_anchored {
                        island.anchored = true;
                        island.driven |= !is_parked(ground());
                    } else {
                        places[link.other as usize] = other;
                    }
                }
                let other = other - first;
                edges.push(Edge {
                    places: if contact.pair.bodies[0] == index { [own, other] } else { [other, own] },
                    contact: link.contact,
                    has_many_points: contact.point_count > 1,
                });
            }
        }
        Island { span: [first as usize, members.len()], ..island }
    }

    fn solve(&mut self, team: Team, mut island: Island, islands: &mut Islands, solver: &mut Solver<D>) {
        let members = &islands.members[island.span[0]..];
        let describe = |place: usize, traits: &mut Traits<D>| {
            self.fetch_member(members, place + FETCH_AHEAD);
            self.describe(&self.bodies[members[place]], traits)
        };
        let strain =
            solver.load(team, (island.span[0]..island.span[1], &islands.edges), &self.contacts, describe);
        let substeps = strain.substeps_needed(self.step, island.substeps, members.len());
        solver.run(team, self.step, substeps, &strain, island.driven);

        let balance = (!island.driven).then(|| self.balance(team, members, solver));
        let spring_work = solver.store(f64::from(substeps) / self.step, &mut self.contacts);
        let credit =
            balance.map(|balance| balance.enforce(spring_work, island.anchored, solver.island_mut()));

        let may_sleep = !(self.never_sleep || island.driven || island.restless);
        islands.outcomes.resize(island.span[1], Outcome { substeps, may_sleep, credit });
        island.rough = strain.rough;
        islands.drowsy.extend(may_sleep.then_some(island));
    }

    #[inline(always)]
    fn fetch_member(&self, members: &[u32], place: usize) {
        if let Some(&index) = members.get(place) {
            prefetch(&self.bodies[index]);
        }
    }

    /// Each of a body, its support, its links and their contacts tells where the next lies.
    #[inline(always)]
    fn fetch_links(&self, members: &[u32], place: usize) {
        let ahead =
            |stages: usize| members.get(place + stages * FETCH_AHEAD / 2).map(|&index| &self.bodies[index]);
        if let Some(body) = ahead(4) {
            prefetch(&body.support);
            prefetch(&body.flags);
        }
        if let Some(support) = ahead(3).and_then(|body| body.support.as_deref()) {
            prefetch(&support.links);
            prefetch(&support.substeps);
        }
        if let Some(link) = ahead(2).and_then(|body| body.links().first()) {
            prefetch(link);
        }
        for link in ahead(1).map_or(&[][..], BodyState::links) {
            prefetch(&self.contacts[link.contact].role);
        }
    }

    /// Gives the velocity that the solver starts from.
    #[inline(always)]
    fn describe(&self, body: &BodyState<D>, traits: &mut Traits<D>) -> Motion<D> {
        let (pivot, grip) = (body.centre_at(self.now), Grip::of(body));
        if !body.is_dynamic() {
            *traits = Traits { pivot, grip, is_central: !body.turns(), ..Traits::IMMOVABLE };
            return Motion { linear: body.velocity_at(self.now), angular: body.turn_at(self.now).1 };
        }
        let (velocity, acceleration) =
            (with_inner_forces(body, self.step), body.free_acceleration(self.gravity));
        let inverse_inertia = body.inverse_inertia(body.rotation);
        *traits = Traits {
            pivot,
            grip,
            inverse_mass: 1.0 / body.mass,
            inverse_moment: inverse_inertia.as_uniform().unwrap_or(f64::NAN),
            is_central: body.flags.has(Flags::ROUND),
            acceleration,
            weight: body.mass * acceleration.length(),
            energy: body.energy_of(velocity.linear, body.rotation, velocity.angular),
            credit: body.support.as_ref().map_or(0.0, |support| support.credit),
            inverse_inertia,
        };
        velocity
    }

    fn follow_solver(&mut self, team: Team, islands: &Islands, solver: &Solver<D>) {
        let (per_step, step_end) = (1.0 / self.step, self.step_end);
        team.for_listed(self.bodies.slots_mut(), &self.touching, STEP_GRAIN, |listed, body| {
            let place = islands.places[self.touching[listed] as usize] as usize;
            let Outcome { substeps, may_sleep, credit } = islands.outcomes[place];
            if substeps > 0 {
                let SolverBody { velocity, travel, .. } = solver.body(place);
                (body.path.velocity, body.spin) = (velocity.linear, velocity.angular);
                body.begin_chord(step_end);
                (body.path.velocity, body.spin) = (travel.linear * per_step, travel.angular * per_step);
                body.on_course = true;
                let support = body.support_mut();
                support.credit = credit.unwrap_or(support.credit);
                (support.substeps, support.calm) = (substeps, if may_sleep { support.calm } else { 0.0 });
            }
        });
    }

    /// Those that rest on nothing fly. Whatever leaves the list, awake or asleep, is to be predicted.
    fn launch_unsupported(&mut self, islands: &Islands) {
        let mut touching = std::mem::take(&mut self.touching);
        touching.retain(|&index| {
            if islands.outcomes[islands.places[index as usize] as usize].substeps == 0 {
                self.launch(index);
                let in_touch =
                    self.bodies[index].links().iter().any(|link| self.contacts[link.contact].is_solid());
                self.bodies[index].flags.set(Flags::TOUCHING, in_touch);
            }
            let stays = self.bodies[index].flags.has(Flags::TOUCHING);
            if !stays {
                self.mark(index);
            }
            stays
        });
        self.touching = touching;
    }
}

/// Whether it is a fixed body, or a kinematic one that stands still.
fn is_parked<D: Dimension>(body: &BodyState<D>) -> bool {
    !body.is_dynamic() && body.path.velocity == D::Vector::ZERO && body.spin == D::Spin::NONE
}

/// The velocity after the whole step's damping, and its wandering of the spin within the body.
#[inline(always)]
fn with_inner_forces<D: Dimension>(body: &BodyState<D>, step: f64) -> Motion<D> {
    let (mut linear, mut angular) = (body.path.velocity, body.spin);
    if let Some(options) = &body.options {
        linear *= libm::exp(-options.damping * step);
        angular = angular * libm::exp(-options.spin_damping * step);
    }
    if body.turns() && body.wobbles() {
        let mut turn = (body.rotation, angular);
        let pieces = (angular.magnitude() * step / TUMBLE_ANGLE).ceil().min(16.0);
        for _ in 0..pieces as u32 {
            turn =
                tumble(&body.shape, turn.0, turn.1, (step / pieces).min(TUMBLE_ANGLE / turn.1.magnitude()));
        }
        angular = body.rotation.after(turn.0.inverse()).rotate_spin(turn.1);
    }
    Motion { linear, angular }
}
