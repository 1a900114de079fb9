//! The contact solver: warm-started soft substeps, as Erin Catto describes them in "Solver2D" (2024).
//!
//! Each substep pushes overlaps apart like a stiff, heavily damped spring, moves the bodies, and then takes
//! the speed of that push out again. The solver only proposes: the queue still checks the paths.

use std::ops::Range;

use super::contact::{Contact, Contacts};
use crate::body::Material;
use crate::math::{Angular, Dimension, Inertia, Vector};
use crate::response::{Mover, split};
use crate::tolerance::{CONTACT_DAMPING, CONTACT_PHASE, LOADED_OVERLAP, PUSH_OUT, SUBSTEPS};

#[derive(Clone, Copy, Debug)]
pub(super) struct SolverBody<D: Dimension> {
    pub mover: Mover<D>,
    pub acceleration: D::Vector,
    /// Since the step's start.
    pub shift: D::Vector,
    pub turn: D::Spin,
}

/// One point of a contact.
#[derive(Clone, Copy, Debug)]
struct Row<D: Dimension> {
    bodies: [u32; 2],
    arms: [D::Vector; 2],
    normal: D::Vector,
    gap: f64,
    normal_mass: f64,
    tangent_mass: f64,
    friction: f64,
    size: f64,
    /// Per substep while the solver runs, and per unit of time before and after.
    impulse: f64,
    rub: D::Vector,
}

/// A contact's rolling and twisting friction.
#[derive(Clone, Debug)]
struct Brake<D: Dimension> {
    /// Its place among the contacts.
    contact: usize,
    rows: Range<usize>,
    /// The most angular impulse per unit of normal impulse, against rolling and against twisting.
    levers: [f64; 2],
    impulse: D::Spin,
}

#[derive(Debug, Default)]
pub(super) struct Solver<D: Dimension> {
    bodies: Vec<SolverBody<D>>,
    rows: Vec<Row<D>>,
    brakes: Vec<Brake<D>>,
    contacts: usize,
    /// The greatest acceleration that a contact must resist, in sizes per time².
    stress: f64,
}

/// How a pass treats overlap.
#[derive(Clone, Copy)]
struct Softness {
    push_rate: f64,
    push_limit: f64,
    mass_scale: f64,
}

impl<D: Dimension> Solver<D> {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.rows.clear();
        self.brakes.clear();
        (self.contacts, self.stress) = (0, 0.0);
    }

    pub fn bodies(&self) -> &[SolverBody<D>] {
        &self.bodies
    }

    pub fn bodies_mut(&mut self) -> &mut [SolverBody<D>] {
        &mut self.bodies
    }

    pub fn add_body(&mut self, mover: Mover<D>, acceleration: D::Vector) -> u32 {
        self.bodies.push(SolverBody { mover, acceleration, shift: D::Vector::ZERO, turn: D::Spin::NONE });
        self.bodies.len() as u32 - 1
    }

    pub fn add_contact(
        &mut self,
        contact: &Contact<D>,
        bodies: [u32; 2],
        pivots: [D::Vector; 2],
        material: Material,
        size: f64,
    ) {
        let [a, b] = bodies.map(|place| &self.bodies[place as usize]);
        let (normal, first) = (contact.normal, self.rows.len());
        let tangents = tangents::<D>(normal);
        // A weight that has only just arrived shows in no force yet.
        let weight = |body: &SolverBody<D>| {
            if body.mover.inverse_mass > 0.0 {
                body.acceleration.length() / body.mover.inverse_mass
            } else {
                0.0
            }
        };
        let load =
            contact.points().iter().map(|point| point.force).sum::<f64>().max(weight(a)).max(weight(b));
        self.stress = self.stress.max(load * (a.mover.inverse_mass + b.mover.inverse_mass) / size);

        for point in contact.points() {
            let arms = pivots.map(|pivot| point.position - pivot);
            let mobility =
                |direction| a.mover.mobility(arms[0], direction) + b.mover.mobility(arms[1], direction);
            // One mass for the whole tangent plane keeps friction round. The lighter is the stable one.
            let tangent_mobility =
                tangents[..D::AXES - 1].iter().map(|&tangent| mobility(tangent)).fold(0.0, f64::max);
            self.rows.push(Row {
                bodies,
                arms,
                normal,
                gap: point.gap,
                normal_mass: 1.0 / mobility(normal),
                tangent_mass: 1.0 / tangent_mobility,
                friction: material.friction,
                size,
                impulse: point.force,
                rub: split(point.friction, normal).1,
            });
        }
        let levers = [material.rolling_friction * size, material.twist_friction * size];
        if levers != [0.0; 2] {
            self.brakes.push(Brake {
                contact: self.contacts,
                rows: first..self.rows.len(),
                levers,
                impulse: contact.torque,
            });
        }
        self.contacts += 1;
    }

    /// A contact of frequency ω sinks by acceleration / ω², and a substep allows only so high an ω.
    /// The number falls slowly from `before`, or a pile would breathe.
    pub fn substeps_needed(&self, step: f64, before: u8) -> u8 {
        let needed = ((self.stress / LOADED_OVERLAP).sqrt() * step / CONTACT_PHASE).ceil() as u8;
        let eased = if needed < before / 2 { before - 1 } else { before };
        needed.max(eased).clamp(*SUBSTEPS.start(), *SUBSTEPS.end())
    }

    pub fn run(&mut self, step: f64, substeps: u8) {
        let substep = step / f64::from(substeps);
        let damped = 2.0 * CONTACT_DAMPING + CONTACT_PHASE;
        let soft = Softness {
            push_rate: CONTACT_PHASE / (damped * substep),
            push_limit: PUSH_OUT / step,
            mass_scale: CONTACT_PHASE * damped / (1.0 + CONTACT_PHASE * damped),
        };
        let rigid = Softness { push_rate: 0.0, push_limit: 0.0, mass_scale: 1.0 };

        self.scale_impulses(substep);
        for _ in 0..substeps {
            for body in &mut self.bodies {
                body.mover.velocity += body.acceleration * substep;
            }
            self.warm_start();
            self.pass(soft, substep);
            for body in &mut self.bodies {
                body.shift += body.mover.velocity * substep;
                body.turn += body.mover.spin * substep;
            }
            self.pass(rigid, substep);
        }
        self.scale_impulses(1.0 / substep);
    }

    fn scale_impulses(&mut self, factor: f64) {
        for row in &mut self.rows {
            (row.impulse, row.rub) = (row.impulse * factor, row.rub * factor);
        }
        for brake in &mut self.brakes {
            brake.impulse = brake.impulse * factor;
        }
    }

    fn warm_start(&mut self) {
        for row in &self.rows {
            row.apply(two(&mut self.bodies, row.bodies), row.normal * row.impulse + row.rub);
        }
        for brake in &self.brakes {
            twist(two(&mut self.bodies, self.rows[brake.rows.start].bodies), brake.impulse);
        }
    }

    fn pass(&mut self, softness: Softness, substep: f64) {
        let per_substep = 1.0 / substep;
        for row in &mut self.rows {
            let [a, b] = two(&mut self.bodies, row.bodies);
            let gap = row.gap_now(a, b);
            // A point that does not touch yet may close its gap, and no more.
            let (target, scale) = match gap > 0.0 {
                true => (-gap * per_substep, 1.0),
                false => {
                    ((-gap * softness.push_rate).min(softness.push_limit * row.size), softness.mass_scale)
                }
            };
            let velocity = |a: &SolverBody<D>, b: &SolverBody<D>| {
                b.mover.velocity_at(row.arms[1]) - a.mover.velocity_at(row.arms[0])
            };
            let wanted = row.impulse + row.normal_mass * (target - velocity(a, b).dot(row.normal));
            let impulse = (scale * wanted).max(0.0);
            row.apply([a, b], row.normal * (impulse - row.impulse));
            row.impulse = impulse;

            if row.friction > 0.0 {
                let wanted = row.rub - split(velocity(a, b), row.normal).1 * row.tangent_mass;
                let rub = wanted * share_within(wanted.length_squared(), row.friction * impulse);
                row.apply([a, b], rub - row.rub);
                row.rub = rub;
            }
        }
        for brake in &mut self.brakes {
            let rows = &self.rows[brake.rows.clone()];
            brake.solve(two(&mut self.bodies, rows[0].bodies), rows);
        }
    }

    /// Twice the work that the contacts' springs give back as overlaps shrink. They took it as they sank.
    pub fn spring_work(&self) -> f64 {
        let work = |row: &Row<D>| {
            let [a, b] = row.bodies.map(|place| &self.bodies[place as usize]);
            row.impulse * (row.gap_now(a, b).min(0.0) - row.gap).max(0.0)
        };
        2.0 * self.rows.iter().map(work).sum::<f64>()
    }

    /// Keeps the forces for the next step. `indices` are the contacts in the order in which they were added.
    pub fn store(&self, indices: &[u32], contacts: &mut Contacts<D>) {
        let mut rows = self.rows.iter();
        for &index in indices {
            let contact = &mut contacts[index];
            for (point, row) in contact.points[..usize::from(contact.point_count)].iter_mut().zip(&mut rows) {
                (point.force, point.friction) = (row.impulse, row.rub);
            }
        }
        for brake in &self.brakes {
            contacts[indices[brake.contact]].torque = brake.impulse;
        }
    }
}

impl<D: Dimension> Row<D> {
    #[inline(always)]
    fn gap_now(&self, a: &SolverBody<D>, b: &SolverBody<D>) -> f64 {
        let moved = |body: &SolverBody<D>, arm| body.shift + D::swing(body.turn, arm);
        self.gap + (moved(b, self.arms[1]) - moved(a, self.arms[0])).dot(self.normal)
    }

    #[inline(always)]
    fn apply(&self, [a, b]: [&mut SolverBody<D>; 2], impulse: D::Vector) {
        a.mover.push(-impulse, self.arms[0]);
        b.mover.push(impulse, self.arms[1]);
    }
}

impl<D: Dimension> Brake<D> {
    fn solve(&mut self, [a, b]: [&mut SolverBody<D>; 2], rows: &[Row<D>]) {
        let spin = b.mover.spin - a.mover.spin;
        let response = spin.inner((a.mover.inverse_inertia + b.mover.inverse_inertia).times(spin));
        let wanted =
            if response > 0.0 { self.impulse - spin * (spin.inner(spin) / response) } else { self.impulse };
        let (about_normal, across) = split(wanted.to_axis(), rows[0].normal.to_3d());
        let load: f64 = rows.iter().map(|row| row.impulse).sum();
        let [rolling, twisting] = [(across, self.levers[0]), (about_normal, self.levers[1])]
            .map(|(part, lever)| part * share_within(part.length_squared(), lever * load));
        let impulse = D::Spin::from_axis(rolling + twisting);
        twist([a, b], impulse - self.impulse);
        self.impulse = impulse;
    }
}

#[inline(always)]
fn two<D: Dimension>(bodies: &mut [SolverBody<D>], [a, b]: [u32; 2]) -> [&mut SolverBody<D>; 2] {
    bodies.get_disjoint_mut([a as usize, b as usize]).expect("a contact joins two different bodies")
}

fn twist<D: Dimension>([a, b]: [&mut SolverBody<D>; 2], impulse: D::Spin) {
    a.mover.twist(-impulse);
    b.mover.twist(impulse);
}

/// The factor that brings a vector of this squared length within `limit`.
#[inline(always)]
fn share_within(squared: f64, limit: f64) -> f64 {
    if squared > limit * limit { limit / squared.sqrt() } else { 1.0 }
}

/// The directions across a normal. In 2D only the first counts.
fn tangents<D: Dimension>(normal: D::Vector) -> [D::Vector; 2] {
    let normal = normal.to_3d();
    let tangents = if D::AXES == 2 {
        [glam::DVec3::Z.cross(normal); 2]
    } else {
        crate::response::collision_plane(normal)
    };
    tangents.map(D::Vector::from_3d)
}
