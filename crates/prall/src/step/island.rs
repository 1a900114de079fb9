//! Islands of bodies that rest on one another: their paths for the step, their energy and their sleep.

use super::Engine;
use super::contact::Role;
use super::solver::Solver;
use crate::body::{BodyState, Flags, Material};
use crate::broad::NONE;
use crate::math::{Angular, Dimension, Each, Rotation, Vector};
use crate::query::tumble::tumble;
use crate::tolerance::{NEGLIGIBLE, SLEEP_SPEED, SLEEP_SPEED_SMOOTH, SLEEP_STEPS, SLEEP_TIME, TUMBLE_ANGLE};

#[derive(Debug, Default)]
pub(super) struct Island {
    /// Its dynamic bodies, in the order of the solver's.
    bodies: Vec<u32>,
    /// Its resting contacts, in the order of the solver's.
    contacts: Vec<u32>,
    /// For each body of the world, its place in its island during this step, or `NONE`.
    places: Vec<u32>,
    /// It rests on something that nothing can push.
    anchored: bool,
    /// That something moves, and may do work on it.
    driven: bool,
    /// Some contact has friction.
    rough: bool,
    /// It has a contact that is not at rest, or a force.
    restless: bool,
}

impl<D: Dimension> Engine<D> {
    /// Gives every listed body its path for the step: a chord from the solver, or free flight.
    pub(super) fn solve_islands(&mut self) {
        if self.touching.is_empty() {
            return;
        }
        let mut island = std::mem::take(&mut self.scratch.island);
        let mut solver = std::mem::take(&mut self.scratch.solver);
        island.places.resize(self.bodies.slots().len(), NONE);
        for place in 0..self.touching.len() {
            let seed = self.touching[place];
            self.mark(seed);
            if island.places[seed as usize] != NONE {
                continue;
            }
            self.collect(seed, &mut island);
            if island.contacts.is_empty() {
                self.launch(seed);
                let body = &self.bodies[seed];
                let in_touch = body.links().iter().any(|link| self.contacts[link.contact].is_solid());
                self.bodies[seed].flags.set(Flags::TOUCHING, in_touch);
            } else {
                self.solve(&mut island, &mut solver);
                self.consider_sleep(&island);
            }
        }
        self.touching.iter().for_each(|&index| island.places[index as usize] = NONE);
        self.touching.retain(|&index| self.bodies[index].flags.has(Flags::TOUCHING));
        (self.scratch.island, self.scratch.solver) = (island, solver);
    }

    fn collect(&self, seed: u32, island: &mut Island) {
        (island.anchored, island.driven, island.rough, island.restless) = Default::default();
        island.contacts.clear();
        island.bodies.clear();
        island.bodies.push(seed);
        island.places[seed as usize] = 0;
        let mut done = 0;
        while let Some(&index) = island.bodies.get(done) {
            done += 1;
            island.restless |= self.bodies[index].flags.has(Flags::DRIVEN);
            for link in self.bodies[index].links() {
                let (contact, other) = (&self.contacts[link.contact], &self.bodies[link.other]);
                if contact.role != Role::Resting {
                    island.restless |= contact.role == Role::Loose
                        || (contact.role == Role::Muted && !other.is_fixed() && !is_parked(other));
                    continue;
                }
                if contact.pair.bodies[0] == index {
                    island.contacts.push(link.contact);
                }
                if !other.is_dynamic() {
                    island.anchored = true;
                    island.driven |= !is_parked(other);
                } else if island.places[link.other as usize] == NONE {
                    island.places[link.other as usize] = island.bodies.len() as u32;
                    island.bodies.push(link.other);
                }
            }
        }
    }

    fn solve(&mut self, island: &mut Island, solver: &mut Solver<D>) {
        solver.clear();
        let (mut substeps, mut weight) = (0, 0.0);
        for &index in &island.bodies {
            let body = &mut self.bodies[index];
            apply_inner_forces(body, self.step);
            let acceleration = body.free_acceleration(self.gravity);
            solver.add_body(body.mover_at(self.now), acceleration);
            weight += body.mass * acceleration.length();
            substeps = substeps.max(body.support_mut().substeps);
        }
        for &index in &island.contacts {
            let contact = &self.contacts[index];
            let bodies = contact.pair.bodies.each(|index| &self.bodies[index]);
            let places = [0, 1].each(|side| match bodies[side].is_dynamic() {
                true => island.places[contact.pair.bodies[side] as usize],
                false => solver.add_body(bodies[side].mover_at(self.now), D::Vector::ZERO),
            });
            let material = Material::between(bodies[0], bodies[1]);
            island.rough |= material.friction > 0.0;
            let pivots = bodies.each(|body| body.centre_at(self.now));
            solver.add_contact(contact, places, pivots, material, contact.pair.size(&self.bodies));
        }

        let substeps = solver.substeps_needed(self.step, substeps);
        solver.run(self.step, substeps, if island.driven { f64::INFINITY } else { weight });
        solver.store(&island.contacts, &mut self.contacts);
        if !island.driven {
            self.limit_energy(island, solver);
        }

        for (&index, solved) in island.bodies.iter().zip(solver.bodies()) {
            let body = &mut self.bodies[index];
            (body.path.velocity, body.spin) = (solved.velocity, solved.spin);
            body.begin_chord(self.step_end);
            (body.path.velocity, body.spin) = (solved.shift / self.step, solved.turn * (1.0 / self.step));
            body.support_mut().substeps = substeps;
        }
    }

    /// Scales the solved velocities so that the island's energy cannot rise. An island that rests on nothing
    /// is scaled about its centre of mass, which keeps its momentum.
    fn limit_energy(&self, island: &Island, solver: &mut Solver<D>) {
        let members = || island.bodies.iter().map(|&index| &self.bodies[index]);
        let (mut budget, mut descent, mut energy) = (0.0, 0.0, 0.0);
        let (mut mass, mut momentum) = (0.0, D::Vector::ZERO);
        for (body, solved) in members().zip(solver.bodies()) {
            budget += body.energy_of(body.path.velocity, body.rotation, body.spin);
            descent += body.mass * body.free_acceleration(self.gravity).dot(solved.shift);
            energy += body.energy_of(solved.velocity, body.rotation, solved.spin);
            mass += body.mass;
            momentum += solved.velocity * body.mass;
        }
        // Contacts may lift a body back out of its sag, but never speed it up. Their force is known only for
        // the last substep, hence the margin.
        budget += if descent < 0.0 { (descent + 2.0 * solver.spring_work()).min(0.0) } else { descent };
        if energy <= budget {
            return;
        }
        let drift = if island.anchored { D::Vector::ZERO } else { momentum / mass };
        let kept = 0.5 * mass * drift.length_squared();
        let scale = if budget > kept { ((budget - kept) / (energy - kept)).sqrt() } else { 0.0 };
        for solved in &mut solver.bodies_mut()[..island.bodies.len()] {
            solved.velocity = drift + (solved.velocity - drift) * scale;
            solved.spin = solved.spin * scale;
        }
    }

    /// An island sleeps when all its bodies have been slow for a while. Both are measured against a body's
    /// fall through its own thickness, so neither units nor the step's length matter.
    fn consider_sleep(&mut self, island: &Island) {
        let may_sleep = !(self.never_sleep || island.driven || island.restless);
        let share = if !island.anchored {
            0.0
        } else if island.rough {
            SLEEP_SPEED
        } else {
            SLEEP_SPEED_SMOOTH
        };
        let mut all_calm = may_sleep;
        for &index in &island.bodies {
            let body = &mut self.bodies[index];
            if !may_sleep {
                body.support_mut().calm = 0.0;
                continue;
            }
            let size = body.shape.least_thickness();
            let weight = body.free_acceleration(self.gravity).length();
            let limit = (share * (weight * size).sqrt()).max(NEGLIGIBLE * size / self.step);
            let speed = |velocity: D::Vector, spin: D::Spin| {
                velocity.length() + spin.magnitude() * f64::from(body.reach)
            };
            let slow = speed(body.path.velocity, body.spin)
                .max(speed(body.velocity_at(self.now), body.turn_at(self.now).1))
                <= limit;
            let wait = if weight > 0.0 { SLEEP_TIME * (size / weight).sqrt() } else { 0.0 };
            let calm = &mut body.support_mut().calm;
            *calm = if slow { *calm + self.step } else { 0.0 };
            all_calm &= *calm >= wait.max(SLEEP_STEPS * self.step);
        }
        for &index in island.bodies.iter().filter(|_| all_calm) {
            let body = &mut self.bodies[index];
            (body.path.velocity, body.spin, body.until) = (D::Vector::ZERO, D::Spin::NONE, f64::INFINITY);
            body.flags.set(Flags::CHORD | Flags::TOUCHING, false);
            body.flags.set(Flags::ASLEEP, true);
        }
    }

    /// Wakes the body's island, if it sleeps. Its bodies stand still until the solver next sees them.
    #[inline]
    pub(super) fn wake(&mut self, index: u32) {
        if self.bodies[index].flags.has(Flags::ASLEEP) {
            self.wake_island(index);
        }
    }

    fn wake_island(&mut self, seed: u32) {
        let mut done = self.touching.len();
        self.rouse(seed);
        while let Some(&index) = self.touching.get(done) {
            done += 1;
            for place in 0..self.bodies[index].links().len() {
                let link = self.bodies[index].links()[place];
                if self.bodies[link.other].flags.has(Flags::ASLEEP) && self.contacts[link.contact].is_solid()
                {
                    self.rouse(link.other);
                }
            }
        }
    }

    fn rouse(&mut self, index: u32) {
        let body = &mut self.bodies[index];
        body.flags.set(Flags::ASLEEP, false);
        body.support_mut().calm = 0.0;
        body.rebase(self.now);
        body.begin_chord(self.step_end);
        self.list_touching(index);
        self.mark(index);
    }
}

/// Whether it is a fixed body, or a kinematic one that stands still.
fn is_parked<D: Dimension>(body: &BodyState<D>) -> bool {
    !body.is_dynamic() && body.path.velocity == D::Vector::ZERO && body.spin == D::Spin::NONE
}

/// The whole step's damping, and its wandering of the spin within the body.
#[inline]
fn apply_inner_forces<D: Dimension>(body: &mut BodyState<D>, step: f64) {
    if let Some(options) = &body.options {
        body.path.velocity *= libm::exp(-options.damping * step);
        body.spin = body.spin * libm::exp(-options.spin_damping * step);
    }
    if body.turns() && body.wobbles() {
        let mut turn = (body.rotation, body.spin);
        let pieces = (body.spin.magnitude() * step / TUMBLE_ANGLE).ceil().min(16.0);
        for _ in 0..pieces as u32 {
            turn =
                tumble(&body.shape, turn.0, turn.1, (step / pieces).min(TUMBLE_ANGLE / turn.1.magnitude()));
        }
        body.spin = body.rotation.after(turn.0.inverse()).rotate_spin(turn.1);
    }
}
