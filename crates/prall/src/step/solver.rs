//! The contact solver: warm-started soft substeps, as Erin Catto describes them in "Solver2D" (2024).
//!
//! Each substep pushes overlaps apart like a stiff, heavily damped spring, moves the bodies, and then takes
//! the speed of that push out again. The solver only proposes: the queue still checks the paths.

use super::constraint::{Constraint, Point, Softness, SolverBody};
use super::contact::{Contact, Contacts};
use crate::body::Material;
use crate::math::{Angular, Dimension, Each, Vector};
use crate::response::Mover;
use crate::tolerance::{BLOW, CONTACT_DAMPING, CONTACT_PHASE, LOADED_OVERLAP, PUSH_OUT, SUBSTEPS, WEDGING};

#[derive(Debug, Default)]
pub(super) struct Solver<D: Dimension> {
    /// As they came, and their accelerations.
    movers: Vec<(Mover<D>, D::Vector)>,
    bodies: Vec<SolverBody<D>>,
    constraints: Vec<Constraint<D>>,
    /// Those of each constraint in turn.
    points: Vec<Point<D>>,
    /// The greatest acceleration that a contact must resist, in sizes per time².
    stress: f64,
    /// The greatest closing speed, in sizes per time.
    approach: f64,
}

impl<D: Dimension> Solver<D> {
    pub fn clear(&mut self) {
        self.movers.clear();
        self.bodies.clear();
        self.constraints.clear();
        self.points.clear();
        (self.stress, self.approach) = (0.0, 0.0);
    }

    pub fn bodies(&self) -> &[SolverBody<D>] {
        &self.bodies
    }

    pub fn bodies_mut(&mut self) -> &mut [SolverBody<D>] {
        &mut self.bodies
    }

    #[inline]
    pub fn add_body(&mut self, mover: Mover<D>, acceleration: D::Vector) -> u32 {
        self.movers.push((mover, acceleration));
        self.bodies.push(SolverBody {
            velocity: mover.velocity,
            spin: mover.spin,
            shift: D::Vector::ZERO,
            turn: D::Spin::NONE,
        });
        self.bodies.len() as u32 - 1
    }

    #[inline]
    pub fn add_contact(
        &mut self,
        contact: &Contact<D>,
        bodies: [u32; 2],
        pivots: [D::Vector; 2],
        material: Material,
        size: f64,
    ) {
        let [a, b] = [&self.movers[bodies[0] as usize], &self.movers[bodies[1] as usize]];
        let mobility = a.0.inverse_mass + b.0.inverse_mass;
        let mut stress = contact.points().iter().map(|point| point.force).sum::<f64>() * mobility / size;
        // A heavy body that has only just arrived shows in no force yet.
        for (mover, acceleration) in [a, b] {
            if mover.inverse_mass > 0.0 && mobility > 4.0 * mover.inverse_mass {
                stress = stress.max(acceleration.length() * mobility / (mover.inverse_mass * size));
            }
        }
        self.stress = self.stress.max(stress);
        self.approach = self.approach.max((a.0.velocity - b.0.velocity).dot(contact.normal) / size);
        self.constraints.push(Constraint::new(
            contact,
            bodies,
            [&a.0, &b.0],
            pivots,
            material,
            size,
            &mut self.points,
        ));
    }

    /// A contact of frequency ω sinks by acceleration / ω², and a substep allows only so high an ω.
    /// The number falls slowly from `before`, or a pile would breathe.
    pub fn substeps_needed(&self, step: f64, before: u8) -> u8 {
        let needed = ((self.stress / LOADED_OVERLAP).sqrt() * step / CONTACT_PHASE).ceil() as u8;
        let eased = if needed < before / 2 { before - 1 } else { before };
        needed.max(eased).clamp(*SUBSTEPS.start(), *SUBSTEPS.end())
    }

    /// `weight` is that of the whole island.
    pub fn run(&mut self, step: f64, substeps: u8, weight: f64) {
        // A greater force is a blow, which passes. Applying it again would make a dead pile springy.
        let greatest_load = if self.approach * step > BLOW { weight } else { WEDGING * weight };
        let substep = step / f64::from(substeps);
        let damped = 2.0 * CONTACT_DAMPING + CONTACT_PHASE;
        let soft = Softness {
            per_substep: 1.0 / substep,
            push_rate: CONTACT_PHASE / (damped * substep),
            push_limit: PUSH_OUT / step,
            mass_scale: CONTACT_PHASE * damped / (1.0 + CONTACT_PHASE * damped),
        };
        let rigid = Softness { push_rate: 0.0, mass_scale: 1.0, ..soft };

        self.scale_impulses(substep);
        for _ in 0..substeps {
            for (body, (_, acceleration)) in self.bodies.iter_mut().zip(&self.movers) {
                body.velocity += *acceleration * substep;
            }
            self.sweep(|constraint, points, bodies| {
                constraint.cap(points, greatest_load * substep);
                constraint.warm_start(points, bodies);
            });
            self.sweep(|constraint, points, bodies| constraint.push(points, bodies, &soft));
            for body in &mut self.bodies {
                body.shift += body.velocity * substep;
                body.turn += body.spin * substep;
            }
            self.sweep(|constraint, points, bodies| {
                constraint.push(points, bodies, &rigid);
                constraint.rub(points, bodies);
            });
        }
        self.scale_impulses(1.0 / substep);
    }

    #[inline(always)]
    fn sweep(&mut self, visit: impl Fn(&mut Constraint<D>, &mut [Point<D>], &mut [SolverBody<D>; 2])) {
        for constraint in &mut self.constraints {
            let [a, b] = constraint.bodies;
            let mut pair = [self.bodies[a as usize], self.bodies[b as usize]];
            let points = &mut self.points[constraint.points()];
            visit(constraint, points, &mut pair);
            for (place, solved) in [(a, &pair[0]), (b, &pair[1])] {
                let body = &mut self.bodies[place as usize];
                (body.velocity, body.spin) = (solved.velocity, solved.spin);
            }
        }
    }

    /// Impulses are per substep while the solver runs, and per unit of time before and after.
    fn scale_impulses(&mut self, factor: f64) {
        self.points.iter_mut().for_each(|point| point.impulse *= factor);
        self.constraints.iter_mut().for_each(|constraint| constraint.scale_friction(factor));
    }

    /// The work that the contacts' springs have given back as overlaps shrank. They took it as they sank.
    pub fn spring_work(&self) -> f64 {
        let work = |constraint: &Constraint<D>| {
            let pair = constraint.bodies.each(|place| self.bodies[place as usize]);
            constraint.spring_work(&self.points[constraint.points()], &pair)
        };
        self.constraints.iter().map(work).sum()
    }

    /// Keeps the forces for the next step. `indices` are the contacts in the order in which they were added.
    pub fn store(&self, indices: &[u32], contacts: &mut Contacts<D>) {
        for (&index, constraint) in indices.iter().zip(&self.constraints) {
            constraint.store(&self.points[constraint.points()], &mut contacts[index]);
        }
    }
}
