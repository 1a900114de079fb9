//! Four contacts that share no body: a push at each point, and friction once for each patch.

use fearless_simd::{Simd, f64x4, prelude::*};

use super::body::{Pairs, Places, SolverBody};
use super::row::{Point, Roll, Slide, Twist};
use crate::math::Dimension;
use crate::math::wide::{Four, Packed, Spins, Vectors, Wide, larger, smaller};
use crate::step::contact::Contacts;

/// How a push treats overlap.
pub(super) struct Softness {
    pub per_substep: f64,
    /// The speed apart per unit of depth, and its limit per unit of size.
    pub push_rate: f64,
    pub push_limit: f64,
    pub mass_scale: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Head<D: Dimension> {
    pub places: Places,
    pub contacts: [u32; 4],
    /// The lanes beyond these repeat the last, and so agree with it on its bodies.
    pub lanes: u8,
    /// Of points, slides, twists and rolls.
    pub counts: [u8; 4],
    pub normal: Packed<D::Vector>,
    pub inverse_masses: [Four; 2],
    pub size: Four,
    pub friction: Four,
}

/// It has only the rows that one of its contacts needs.
pub(super) struct Batch<'a, D: Dimension> {
    pub head: &'a Head<D>,
    pub points: &'a mut [Point<D>],
    pub slides: &'a mut [Slide<D>],
    pub twists: &'a mut [Twist<D>],
    pub rolls: &'a mut [Roll<D>],
}

impl<D: Dimension> Batch<'_, D> {
    #[inline(always)]
    fn velocities<S: Simd>(&self, simd: S, bodies: &[SolverBody<D>]) -> Pairs<S, D> {
        Pairs::gather(simd, bodies, &self.head.places, |body| &body.velocity)
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, simd: S) -> Vectors<S, D> {
        Wide::load(simd, &self.head.normal)
    }

    #[inline(always)]
    fn inverse_masses<S: Simd>(&self, simd: S) -> [f64x4<S>; 2] {
        [self.head.inverse_masses[0].load(simd), self.head.inverse_masses[1].load(simd)]
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f64x4<S> {
        let mut load = f64x4::splat(simd, 0.0);
        for point in &*self.points {
            load += point.row.impulse.load(simd);
        }
        load
    }

    /// Applies the last step's forces for one substep, with at most `limit` of impulse along the normal.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&mut self, simd: S, bodies: &mut [SolverBody<D>], substep: f64, limit: f64) {
        let share = share_within(self.load(simd) * substep, f64x4::splat(simd, limit));
        self.scale(simd, bodies, share * substep, 0.0);
    }

    /// Takes back what a repeated substep has applied beyond `limit`.
    #[inline(always)]
    pub fn cap<S: Simd>(&mut self, simd: S, bodies: &mut [SolverBody<D>], limit: f64) {
        self.scale(simd, bodies, share_within(self.load(simd), f64x4::splat(simd, limit)), 1.0);
    }

    /// Multiplies the impulses by `factor`. The bodies have had them `applied` times.
    #[inline(always)]
    fn scale<S: Simd>(&mut self, simd: S, bodies: &mut [SolverBody<D>], factor: f64x4<S>, applied: f64) {
        let (mut pairs, mut push) = (self.velocities(simd, bodies), f64x4::splat(simd, 0.0));
        for point in &mut *self.points {
            push += point.row.scale(&mut pairs, factor, applied);
        }
        let mut total = self.normal(simd) * push;
        for slide in &mut *self.slides {
            total += Wide::load(simd, &slide.tangent) * slide.row.scale(&mut pairs, factor, applied);
        }
        for twist in &mut *self.twists {
            twist.row.scale(&mut pairs, factor, applied);
        }
        for roll in &mut *self.rolls {
            let impulse = Wide::load(simd, &roll.impulse);
            roll.set(simd, &mut pairs, impulse * factor, impulse * f64x4::splat(simd, applied));
        }
        pairs.shove(total, self.inverse_masses(simd));
        pairs.scatter(bodies, &self.head.places);
    }

    /// Keeps each point from closing, and pushes overlaps apart.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, bodies: &mut [SolverBody<D>], softness: &Softness) {
        let mut pairs = self.velocities(simd, bodies);
        self.keep_apart::<S, true>(simd, &mut pairs, softness);
        pairs.scatter(bodies, &self.head.places);
    }

    /// After the bodies have moved: takes the speed of the push out again, and lets friction act. Says whether
    /// a load is beyond `limit`.
    #[inline(always)]
    pub fn relax<S: Simd>(
        &mut self,
        simd: S,
        bodies: &mut [SolverBody<D>],
        softness: &Softness,
        limit: f64,
    ) -> bool {
        let travels = Pairs::gather(simd, bodies, &self.head.places, |body| &body.travel);
        let apart = travels.relative().dot(self.normal(simd));
        for point in &mut *self.points {
            point.gap = (point.first_gap.load(simd) + apart + point.row.speed(simd, &travels)).into();
        }
        let mut pairs = self.velocities(simd, bodies);
        let load = self.keep_apart::<S, false>(simd, &mut pairs, softness);
        self.resist_sliding(simd, &mut pairs, load);
        self.resist_twisting(simd, &mut pairs);
        self.resist_rolling(simd, &mut pairs, load);
        pairs.scatter(bodies, &self.head.places);
        load.simd_gt(limit).any_true()
    }

    /// Gives the load.
    #[inline(always)]
    fn keep_apart<S: Simd, const SOFT: bool>(
        &mut self,
        simd: S,
        pairs: &mut Pairs<S, D>,
        softness: &Softness,
    ) -> f64x4<S> {
        let (normal, inverse_masses) = (self.normal(simd), self.inverse_masses(simd));
        let (zero, fastest) = (f64x4::splat(simd, 0.0), self.head.size.load(simd) * softness.push_limit);
        let (mut speed, mut total, mut load) = (pairs.relative().dot(normal), zero, zero);
        for Point { row, gap, .. } in &mut *self.points {
            let (gap, before) = (gap.load(simd), row.impulse.load(simd));
            // A point that does not touch yet may close its gap, and no more.
            let (open, closing) = (gap.simd_gt(zero), gap * -softness.per_substep);
            let parting = if SOFT { smaller(gap * -softness.push_rate, fastest) } else { zero };
            let lack = open.select(closing, parting) - speed - row.speed(simd, pairs);
            let mut wanted = before + row.mass.load(simd) * lack;
            if SOFT {
                wanted *= open.select(f64x4::splat(simd, 1.0), f64x4::splat(simd, softness.mass_scale));
            }
            let impulse = larger(wanted, zero);
            let change = row.set(pairs, impulse, before);
            speed += change * (inverse_masses[0] + inverse_masses[1]);
            (total, load) = (total + change, load + impulse);
        }
        pairs.shove(normal * total, inverse_masses);
        load
    }

    #[inline(always)]
    fn resist_sliding<S: Simd>(&mut self, simd: S, pairs: &mut Pairs<S, D>, load: f64x4<S>) {
        let (limit, inverse_masses) = (self.head.friction.load(simd) * load, self.inverse_masses(simd));
        let Some(slides) = self.slides.get_mut(..D::AXES - 1) else { return };
        let mut wanted = [limit; 2];
        for (Slide { row, tangent }, wanted) in slides.iter().zip(&mut wanted) {
            let speed = pairs.relative().dot(Wide::load(simd, tangent)) + row.speed(simd, pairs);
            *wanted = row.impulse.load(simd) - speed * row.mass.load(simd);
        }
        if D::AXES == 2 {
            wanted[0] = clamp(wanted[0], limit);
        } else {
            let share = share_within((wanted[0] * wanted[0] + wanted[1] * wanted[1]).sqrt(), limit);
            wanted = [wanted[0] * share, wanted[1] * share];
        }
        for (Slide { row, tangent }, wanted) in slides.iter_mut().zip(wanted) {
            let change = row.set(pairs, wanted, row.impulse.load(simd));
            pairs.shove(Wide::load(simd, tangent) * change, inverse_masses);
        }
    }

    #[inline(always)]
    fn resist_twisting<S: Simd>(&mut self, simd: S, pairs: &mut Pairs<S, D>) {
        let Some(Twist { row, arms }) = self.twists.first_mut().filter(|_| D::AXES == 3) else { return };
        let mut limit = f64x4::splat(simd, 0.0);
        for (point, arm) in self.points.iter().zip(arms) {
            limit += point.row.impulse.load(simd) * arm.load(simd);
        }
        let before = row.impulse.load(simd);
        row.set(pairs, clamp(before - row.speed(simd, pairs) * row.mass.load(simd), limit), before);
    }

    /// One step of steepest descent, which is exact for balls.
    #[inline(always)]
    fn resist_rolling<S: Simd>(&mut self, simd: S, pairs: &mut Pairs<S, D>, load: f64x4<S>) {
        let normal = self.normal(simd);
        let Some(roll) = self.rolls.first_mut() else { return };
        let spin = across::<S, D>(normal, pairs.angular[1] - pairs.angular[0]);
        let response = spin.dot(roll.gain(simd, 0, spin) + roll.gain(simd, 1, spin));
        let mass = response.simd_ge(f64::MIN_POSITIVE).select(spin.dot(spin) / response, f64x4::splat(simd, 0.0));
        let before = Wide::load(simd, &roll.impulse);
        let wanted = before - spin * mass;
        let share = share_within(wanted.dot(wanted).sqrt(), roll.arm.load(simd) * load);
        roll.set(simd, pairs, wanted * share, before);
    }

    /// See [`Solver::store`](super::Solver::store).
    #[inline(always)]
    pub fn store<S: Simd>(&self, simd: S, per_substep: f64, contacts: &mut Contacts<D>) -> f64 {
        let (zero, per_substep) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, per_substep));
        let (mut forces, mut work) = ([Four::default(); 4], zero);
        for (point, kept) in self.points.iter().zip(&mut forces) {
            let force = point.row.impulse.load(simd) * per_substep;
            work += force * larger(smaller(point.gap.load(simd), zero) - point.first_gap.load(simd), zero);
            *kept = force.into();
        }
        let (mut friction, mut torque) = (Vectors::<S, D>::zero(simd), Spins::<S, D>::zero(simd));
        for slide in &*self.slides {
            friction += Wide::load(simd, &slide.tangent) * slide.row.impulse.load(simd);
        }
        for twist in &*self.twists {
            torque += self.normal(simd).cast() * twist.row.impulse.load(simd);
        }
        for roll in &*self.rolls {
            torque += Wide::load(simd, &roll.impulse);
        }
        let (friction, torque, work) = (friction * per_substep, torque * per_substep, work.to_array());

        let mut total = 0.0;
        for (lane, &index) in self.head.contacts.iter().enumerate().take(self.head.lanes.into()) {
            let contact = &mut contacts[index];
            for ((kept, point), force) in contact.points.iter_mut().zip(&*self.points).zip(&forces) {
                (kept.force, kept.gap) = (force.0[lane], point.gap.0[lane]);
            }
            friction.write_lane(lane, &mut contact.friction);
            torque.write_lane(lane, &mut contact.torque);
            total += work[lane];
        }
        total
    }
}

/// The part of a spin that rolls.
#[inline(always)]
pub(super) fn across<S: Simd, D: Dimension>(normal: Vectors<S, D>, spin: Spins<S, D>) -> Spins<S, D> {
    if D::AXES == 2 { spin } else { spin - normal.cast() * spin.dot(normal.cast()) }
}

#[inline(always)]
fn clamp<S: Simd>(value: f64x4<S>, limit: f64x4<S>) -> f64x4<S> {
    smaller(larger(value, -limit), limit)
}

/// The factor that brings a length within `limit`.
#[inline(always)]
fn share_within<S: Simd>(length: f64x4<S>, limit: f64x4<S>) -> f64x4<S> {
    length.simd_gt(limit).select(limit / length, f64x4::splat(limit.simd, 1.0))
}
