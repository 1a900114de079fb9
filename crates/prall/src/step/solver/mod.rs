//! The contact solver: warm-started soft substeps, as Erin Catto describes them in "Solver2D" (2024).
//!
//! Each substep pushes overlaps apart like a stiff, heavily damped spring, moves the bodies, and then takes
//! the speed of that push out again. The solver only proposes: the queue still checks the paths.
//!
//! Contacts are solved four at a time (`batch`), in regions that threads can share (`region`).

mod assemble;
mod batch;
mod body;
mod region;
mod row;

pub(super) use assemble::Strain;
pub(super) use body::{Motion, SolverBody};
pub(super) use region::Edge;

use self::batch::Softness;
use self::region::{Part, Region, sweep};
use super::contact::Contacts;
use crate::math::Dimension;
use crate::math::simd::dispatch;
use crate::parallel::Team;
use crate::tolerance::{BLOW, CONTACT_DAMPING, CONTACT_PHASE, PUSH_OUT, WEDGING};

#[derive(Debug, Default)]
pub(super) struct Solver<D: Dimension> {
    bodies: Vec<SolverBody<D>>,
    /// An island uses only the first few. The others keep their memory for a larger one.
    regions: Vec<Region<D>>,
    body_count: usize,
}

impl<D: Dimension> Solver<D> {
    pub fn bodies(&self) -> &[SolverBody<D>] {
        &self.bodies[..self.body_count]
    }

    pub fn bodies_mut(&mut self) -> &mut [SolverBody<D>] {
        &mut self.bodies[..self.body_count]
    }

    #[inline(always)]
    fn sweep<T: Send>(&mut self, team: Team, work: impl Fn(Part<D>) -> T + Sync, merge: impl Fn(T, T) -> T + Sync + Copy) -> T {
        let regions = &mut self.regions[..region::count_for(self.body_count)];
        sweep(team, regions, &mut self.bodies[..self.body_count], 0, &work, merge)
    }

    /// Takes up an island. `describe` gives the body at each place.
    pub fn load(
        &mut self,
        team: Team,
        (body_count, edges): (usize, &[Edge]),
        contacts: &Contacts<D>,
        describe: impl Fn(usize) -> SolverBody<D> + Sync,
    ) -> Strain {
        self.body_count = body_count;
        self.bodies.resize(self.bodies.len().max(body_count), SolverBody::NONE);
        self.regions.resize_with(self.regions.len().max(region::count_for(body_count)), Region::default);
        let load = |mut part: Part<D>| {
            let (first, mut weight) = (part.first, 0.0);
            for (place, body) in part.own_bodies().iter_mut().enumerate() {
                *body = describe(first + place);
                weight += body.weight();
            }
            part.arrange(edges);
            Strain { weight, ..dispatch!(simd => part.region.assemble(simd, part.bodies, contacts)) }
        };
        self.sweep(team, load, Strain::with)
    }

    /// `driven` says that something may do work on the island, so that its weight bounds no force.
    pub fn run(&mut self, team: Team, step: f64, substeps: u8, strain: &Strain, driven: bool) {
        // A greater force is a blow, which passes. Applying it again would make a dead pile springy.
        let share = if strain.approach * step > BLOW { 1.0 } else { WEDGING };
        let substep = step / f64::from(substeps);
        let limit = if driven { f64::INFINITY } else { share * strain.weight * substep };
        let damped = 2.0 * CONTACT_DAMPING + CONTACT_PHASE;
        let soft = Softness {
            per_substep: 1.0 / substep,
            push_rate: CONTACT_PHASE / (damped * substep),
            push_limit: PUSH_OUT / step,
            mass_scale: CONTACT_PHASE * damped / (1.0 + CONTACT_PHASE * damped),
        };

        let warm_start = |mut part: Part<D>| {
            part.own_bodies().iter_mut().for_each(|body| body.accelerate(substep));
            dispatch!(simd => for mut batch in part.region.batches() {
                batch.warm_start(simd, part.bodies, substep, limit);
            });
        };
        let cap = |mut part: Part<D>| {
            part.own_bodies().iter_mut().for_each(SolverBody::repeat_substep);
            dispatch!(simd => for mut batch in part.region.batches() {
                batch.cap(simd, part.bodies, limit);
            });
        };
        let push = |mut part: Part<D>, repeats: bool| {
            if repeats {
                part.own_bodies().iter_mut().for_each(SolverBody::repeat_substep);
            }
            dispatch!(simd => for mut batch in part.region.batches() {
                batch.push(simd, part.bodies, &soft);
            });
        };
        let relax = |mut part: Part<D>| {
            part.own_bodies().iter_mut().for_each(|body| body.advance(substep));
            let mut overloaded = false;
            dispatch!(simd => for mut batch in part.region.batches() {
                overloaded |= batch.relax(simd, part.bodies, &soft, limit);
            });
            overloaded
        };

        self.sweep(team, warm_start, |(), ()| ());
        let mut overloaded = false;
        for number in 0..substeps {
            if overloaded {
                self.sweep(team, cap, |(), ()| ());
            }
            self.sweep(team, |part| push(part, number > 0 && !overloaded), |(), ()| ());
            overloaded = self.sweep(team, relax, |a, b| a | b);
        }
    }

    /// Merges what `measure` makes of each body and its place, in an order that no thread count changes.
    #[inline(always)]
    pub fn sum<T: Default + Send>(
        &mut self,
        team: Team,
        measure: impl Fn(usize, &SolverBody<D>) -> T + Sync,
        merge: impl Fn(T, T) -> T + Sync + Copy,
    ) -> T {
        let work = |mut part: Part<D>| {
            let places = part.first..;
            let measures = part.own_bodies().iter().zip(places).map(|(body, place)| measure(place, body));
            measures.fold(T::default(), merge)
        };
        self.sweep(team, work, merge)
    }

    /// Keeps the forces and gaps for the next step. Gives the work that the contacts' springs have given back
    /// as overlaps shrank. They took it as they sank.
    pub fn store(&mut self, per_substep: f64, contacts: &mut Contacts<D>) -> f64 {
        let mut work = 0.0;
        dispatch!(simd => for region in &mut self.regions[..region::count_for(self.body_count)] {
            for batch in region.batches() {
                work += batch.store(simd, per_substep, contacts);
            }
        });
        work
    }
}
