//! Islands of bodies that rest on one another: finding them, and their paths for the step.

use super::Resting;
use super::balance::balance;
use super::sleep::consider_sleep;
use super::solver::{Edge, Solver, SolverBody, Traits, Twist};
use crate::body::{BodyState, Flags, Friction, Mode};
use crate::broad::NONE;
use crate::math::simd::prefetch;
use crate::math::{Angular, Dimension, Inertia, Rotation, Vector};
use crate::parallel::Team;
use crate::query::tumble::tumble;
use crate::step::state::{Role, State};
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

impl<D: Dimension> Resting<D> {
    /// Gives every listed body its path for the step: a chord from the solver, or free flight.
    pub fn solve_islands(&mut self, state: &mut State<D>, team: Team) {
        let mut islands = std::mem::take(&mut self.islands);
        let mut solver = std::mem::take(&mut self.solver);
        islands.places.resize(state.bodies.slots().len(), NONE);
        for place in 0..state.touching.len() {
            let seed = state.touching[place];
            if islands.places[seed as usize] != NONE {
                continue;
            }
            let island = collect(state, seed, &mut islands);
            if islands.edges.is_empty() {
                islands.outcomes.push(Outcome::default());
            } else {
                solve(state, team, island, &mut islands, &mut solver);
            }
        }
        follow_solver(state, team, &islands, &solver);
        for island in islands.drowsy.drain(..) {
            consider_sleep(state, &island, &islands.members[island.span[0]..island.span[1]]);
        }
        launch_unsupported(state, &islands);

        islands.members.drain(..).for_each(|index| islands.places[index as usize] = NONE);
        islands.outcomes.clear();
        (self.islands, self.solver) = (islands, solver);
    }
}

#[inline(never)]
fn collect<D: Dimension>(
    state: &State<D>,
    seed: u32,
    Islands { members, places, edges, .. }: &mut Islands,
) -> Island {
    let (first, mut island) = (members.len() as u32, Island::default());
    edges.clear();
    members.push(seed);
    places[seed as usize] = first;
    let mut place = first;
    while let Some(&index) = members.get(place as usize) {
        let (body, own) = (&state.bodies[index], place - first);
        fetch_links(state, members, place as usize);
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
            let (contact, ground) = (&state.contacts[link.contact], || &state.bodies[link.other]);
            if contact.role != Role::Resting {
                island.restless |= contact.role == Role::Loose
                    || (contact.role == Role::Ghost && !ground().is_fixed() && !is_parked(ground()));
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

fn solve<D: Dimension>(
    state: &mut State<D>,
    team: Team,
    mut island: Island,
    islands: &mut Islands,
    solver: &mut Solver<D>,
) {
    let members = &islands.members[island.span[0]..];
    let describe = |place: usize, traits: &mut Traits<D>| {
        fetch_member(state, members, place + FETCH_AHEAD);
        describe(state, &state.bodies[members[place]], traits)
    };
    let strain =
        solver.load(team, (island.span[0]..island.span[1], &islands.edges), &state.contacts, describe);
    let substeps = strain.substeps_needed(state.step, island.substeps, members.len());
    solver.run(team, state.step, substeps, &strain, island.driven);

    let balance = (!island.driven).then(|| balance(state, team, members, solver));
    let spring_work = solver.store(f64::from(substeps) / state.step, &mut state.contacts);
    let credit = balance.map(|balance| balance.enforce(spring_work, island.anchored, solver.island_mut()));

    let may_sleep = !(state.never_sleep || island.driven || island.restless);
    islands.outcomes.resize(island.span[1], Outcome { substeps, may_sleep, credit });
    island.rough = strain.rough;
    islands.drowsy.extend(may_sleep.then_some(island));
}

#[inline(always)]
fn fetch_member<D: Dimension>(state: &State<D>, members: &[u32], place: usize) {
    if let Some(&index) = members.get(place) {
        prefetch(&state.bodies[index]);
    }
}

/// Each of a body, its support, its links and their contacts tells where the next lies.
#[inline(always)]
fn fetch_links<D: Dimension>(state: &State<D>, members: &[u32], place: usize) {
    let ahead =
        |stages: usize| members.get(place + stages * FETCH_AHEAD / 2).map(|&index| &state.bodies[index]);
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
        prefetch(&state.contacts[link.contact].role);
    }
}

/// Gives the velocity that the solver starts from.
#[inline(always)]
fn describe<D: Dimension>(state: &State<D>, body: &BodyState<D>, traits: &mut Traits<D>) -> Twist<D> {
    let (pivot, coefficient) = (body.centre_at(state.now), Friction::of(body));
    if !body.is_dynamic() {
        *traits = Traits { pivot, coefficient, is_central: !body.turns(), ..Traits::IMMOVABLE };
        return Twist { linear: body.velocity_at(state.now), angular: body.turn_at(state.now).1 };
    }
    let (velocity, acceleration) =
        (with_inner_forces(body, state.step), body.free_acceleration(state.gravity));
    let inverse_inertia = body.inverse_inertia(body.rotation);
    *traits = Traits {
        pivot,
        coefficient,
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

fn follow_solver<D: Dimension>(state: &mut State<D>, team: Team, islands: &Islands, solver: &Solver<D>) {
    let (per_step, step_end) = (1.0 / state.step, state.step_end);
    team.for_listed(state.bodies.slots_mut(), &state.touching, STEP_GRAIN, |listed, body| {
        let place = islands.places[state.touching[listed] as usize] as usize;
        let Outcome { substeps, may_sleep, credit } = islands.outcomes[place];
        if substeps > 0 {
            let SolverBody { velocity, travel, .. } = solver.body(place);
            (body.path.velocity, body.spin) = (velocity.linear, velocity.angular);
            body.begin_chord(step_end);
            (body.path.velocity, body.spin) = (travel.linear * per_step, travel.angular * per_step);
            body.mode = Mode::PROPOSED;
            let support = body.support_mut();
            support.credit = credit.unwrap_or(support.credit);
            (support.substeps, support.calm) = (substeps, if may_sleep { support.calm } else { 0.0 });
        }
    });
}

/// Those that rest on nothing fly. Whatever leaves the list, awake or asleep, is to be predicted.
fn launch_unsupported<D: Dimension>(state: &mut State<D>, islands: &Islands) {
    let mut touching = std::mem::take(&mut state.touching);
    touching.retain(|&index| {
        if islands.outcomes[islands.places[index as usize] as usize].substeps == 0 {
            state.launch(index);
            let in_touch =
                state.bodies[index].links().iter().any(|link| state.contacts[link.contact].is_solid());
            state.bodies[index].flags.set(Flags::TOUCHING, in_touch);
        }
        let stays = state.bodies[index].flags.has(Flags::TOUCHING);
        if !stays {
            state.mark(index);
        }
        stays
    });
    state.touching = touching;
}

/// Whether it is a fixed body, or a kinematic one that stands still.
fn is_parked<D: Dimension>(body: &BodyState<D>) -> bool {
    !body.is_dynamic() && body.path.velocity == D::Vector::ZERO && body.spin == D::Spin::NONE
}

/// The velocity after the whole step's damping, and its wandering of the spin within the body.
#[inline(always)]
fn with_inner_forces<D: Dimension>(body: &BodyState<D>, step: f64) -> Twist<D> {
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
    Twist { linear, angular }
}
