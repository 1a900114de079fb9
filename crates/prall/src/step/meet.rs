//! What happens when two parts meet: they bounce, come to rest, or turn out to be a seam.

use super::bounce::Outcome;
use super::contact::{Contact, Pair, Role};
use super::due::Kind;
use super::patch::{Patch, placed_parts};
use super::{Engine, Handler, Impact};
use crate::body::{Flags, Link, Material};
use crate::math::{Angular, Dimension, Each, Inertia, Rotation, Vector};
use crate::query::convex::separation;
use crate::response::{Mover, Touch, resolve};
use crate::shape::{Convex, Core, Site};
use crate::tolerance::{
    CORE, EVENTS_PER_BODY, FLAT_LANDING, JOSTLE, LARGEST, LIVELY, NEGLIGIBLE, ROUND_OFF, SAME_NORMAL,
    SHORTEST_HOP, SLOW,
};

impl<D: Dimension> Engine<D> {
    /// Serves an event of a solid pair. Says whether the two now part for good, as long as their paths hold.
    pub(super) fn meet(&mut self, kind: Kind, pair: Pair, handler: &mut Option<Handler>) -> bool {
        if self.out_of_work(pair) {
            return false;
        }
        if kind == Kind::Look {
            self.renew(pair.bodies[0]);
            return false;
        }
        if let Some(parts_for_good) = self.bounce_balls(pair, handler) {
            return parts_for_good;
        }
        let mut patches = std::mem::take(&mut self.scratch.patches);
        let mut touches = std::mem::take(&mut self.scratch.touches);
        let parts_for_good = self.meet_with(pair, &mut patches, &mut touches, handler);
        (self.scratch.patches, self.scratch.touches) = (patches, touches);
        parts_for_good
    }

    fn meet_with(
        &mut self,
        pair: Pair,
        patches: &mut Vec<Patch<D>>,
        touches: &mut Vec<Touch<D>>,
        handler: &mut Option<Handler>,
    ) -> bool {
        let patch = self.patch_of_impact(pair, patches);
        let contact = self.contacts.find(&self.bodies, pair);
        let guarded = contact.is_some_and(|contact| self.contacts[contact].is_guarded());
        if !guarded && patch.is_ghost(patches, &self.bodies) {
            self.record(&patch, Role::Muted);
            self.settle_around(pair, patches);
            return false;
        }
        let movers = self.movers(pair);
        touches.clear();
        self.add_touches(&patch, pair, touches);
        if !guarded && self.passes_one_way(&patch, touches[0].velocity(&movers)) {
            self.let_pass(pair);
            return false;
        }

        let closing = touches.iter().map(|touch| touch.closing_speed(&movers)).fold(f64::MIN, f64::max);
        let approach = closing * self.step / patch.size;
        let material = Material::between(&self.bodies[pair.bodies[0]], &self.bodies[pair.bodies[1]]);
        let rattles =
            (SLOW..self.rattle(pair, material.restitution)).contains(&approach) && self.is_crowded(pair);
        if guarded && (approach < SLOW || rattles) {
            self.deflect(&patch, touches);
            return false;
        }
        let jostles = !guarded && approach < JOSTLE && material.restitution < LIVELY && self.is_in_pile(pair);
        let rests = rattles
            || jostles
            || (approach < SLOW && self.comes_to_rest(&patch, closing, material.restitution));
        if rests && (approach < NEGLIGIBLE || contact.is_some_and(|contact| self.contacts[contact].lasting)) {
            self.settle_around(pair, patches);
            self.rest(&patch);
            return false;
        }

        // A body that lands across a seam lands on both sides of it at once.
        if !self.bodies[pair.bodies[0]].flags.has(Flags::ROUND) {
            let joins = |other: &&Patch<D>| {
                let coplanar = other.manifold.normal.dot(patch.manifold.normal) >= SAME_NORMAL;
                other.pair != pair
                    && (coplanar || other.pair.bodies == pair.bodies)
                    && !other.is_ghost(patches, &self.bodies)
            };
            patches.iter().filter(joins).for_each(|other| self.add_touches(other, pair, touches));
        }
        self.collide(&patch, touches, movers, material, rests, handler)
    }

    /// The pair's own patch. Where there may be a seam, `around` gets all that its subject touches nearby.
    #[inline]
    fn patch_of_impact(&self, pair: Pair, around: &mut Vec<Patch<D>>) -> Patch<D> {
        let parts = placed_parts(&self.bodies, pair, self.now);
        let size = pair.size(&self.bodies);
        let [subject, ground] = pair.bodies.each(|index| &self.bodies[index]);
        let round = subject.flags.has(Flags::ROUND);

        // The clock's round-off can leave a fast pair short of touching.
        let slack = FLAT_LANDING * size + 4.0 * ROUND_OFF * subject.path.position.abs().max_element();
        let mut patch = Patch::new(pair, &parts, size, if round { f64::INFINITY } else { slack }, None);
        if patch.gap == f64::INFINITY {
            patch = Patch::new(
                pair,
                &parts,
                size,
                1.001 * separation(&parts[0], &parts[1]).distance.abs() + slack,
                None,
            );
        }
        if patch.gap == f64::INFINITY {
            patch = Patch::new(pair, &parts, size, f64::INFINITY, None);
        }

        around.clear();
        let one_piece =
            !ground.is_fixed() && ground.shape.part_count() == 1 && subject.shape.part_count() == 1;
        if !(one_piece || round && is_face(&parts[1], patch.manifold.normal)) {
            self.patches_around(pair, patch.gap.max(0.0) + slack, around);
            // Right beside a seam, round-off may name the edge first. The face has the exact normal.
            let is_twin = |other: &&Patch<D>| {
                other.manifold.normal.dot(patch.manifold.normal) >= SAME_NORMAL
                    && is_face(&placed_parts(&self.bodies, other.pair, self.now)[1], other.manifold.normal)
            };
            if let Some(face) = around.iter().filter(|_| round).find(is_twin) {
                patch.manifold.normal = face.manifold.normal;
            }
        }
        patch
    }

    #[inline]
    pub(super) fn movers(&self, pair: Pair) -> [Mover<D>; 2] {
        pair.bodies.each(|index| self.bodies[index].mover_at(self.now))
    }

    /// With arms from the pivots of `pair`.
    #[inline]
    pub(super) fn add_touches(&self, patch: &Patch<D>, pair: Pair, touches: &mut Vec<Touch<D>>) {
        let pivots = pair.bodies.each(|index| self.bodies[index].centre_at(self.now));
        for point in patch.manifold.points() {
            let middle = (point.point_a + point.point_b) * 0.5;
            touches.push(Touch::new(pivots.each(|pivot| middle - pivot), patch.manifold.normal));
        }
    }

    /// An impact loosens a body from every triangle that it lies on. Those that it is not leaving or striking go
    /// back together, for one event each would cost a search of all of them.
    fn settle_around(&mut self, pair: Pair, around: &[Patch<D>]) {
        for patch in around.iter().filter(|patch| patch.pair != pair) {
            let Some(contact) = self.contacts.find(&self.bodies, patch.pair) else { continue };
            let Contact { role, lasting, .. } = self.contacts[contact];
            if role == Role::Loose && patch.is_ghost(around, &self.bodies) {
                self.record(patch, Role::Muted);
            } else if role == Role::Loose && lasting && self.approach(patch).abs() < SLOW {
                self.record(patch, Role::Resting);
            }
        }
    }

    /// The approach below which a lossy pair is left to the solver. A blow makes a pile, or a light body under a
    /// heavy or a kinematic one, rattle through ever more impacts. The busier and the duller the two are, the
    /// sooner that is cut short.
    #[inline]
    pub(super) fn rattle(&self, pair: Pair, restitution: f64) -> f64 {
        let events = f64::from(self.tally(pair.bodies[0]).max(self.tally(pair.bodies[1])));
        let busy = events * (1.0 - restitution).max(0.0) / f64::from(EVENTS_PER_BODY);
        SLOW + JOSTLE * busy * busy * busy
    }

    /// Whether it is more than one body among walls, which the queue follows exactly however often it bounces.
    fn is_crowded(&self, pair: Pair) -> bool {
        let moves = |other: u32| !self.bodies[other].is_fixed();
        moves(pair.bodies[1]) || self.bodies[pair.bodies[0]].links().iter().any(|link| moves(link.other))
    }

    /// Whether each of the two lies against some dynamic body already, or cannot be pushed.
    pub(super) fn is_in_pile(&self, pair: Pair) -> bool {
        let leans = |link: &Link| self.contacts[link.contact].lasting && self.bodies[link.other].is_dynamic();
        let mut bodies = pair.bodies.iter().map(|&index| &self.bodies[index]);
        bodies.all(|body| !body.is_dynamic() || body.links().iter().any(leans))
    }

    /// Whether a slow pair is handed to the solver. No rule uses a fixed speed, so a slow gas stays elastic.
    fn comes_to_rest(&self, patch: &Patch<D>, closing: f64, restitution: f64) -> bool {
        let [a, b] = patch.pair.bodies.each(|index| &self.bodies[index]);
        let press = (a.path.acceleration - b.path.acceleration).dot(patch.manifold.normal);
        let settled = [a, b].iter().all(|body| {
            !body.is_dynamic()
                || body.flags.has(Flags::TOUCHING | Flags::ASLEEP)
                || self.now - body.last_impact < self.step
        });
        let busy = patch.pair.bodies.iter().any(|&index| self.tally(index) >= EVENTS_PER_BODY);
        // Turning bodies can graze without closing, and fly on. That must not cost them their energy.
        let grazes = restitution >= 1.0 && (a.turns() || b.turns());
        busy || (closing * self.step < NEGLIGIBLE * patch.size && !grazes)
            || (press > 0.0 && 2.0 * restitution * closing < press * self.step * SHORTEST_HOP)
            || (restitution < 1.0 && settled)
    }

    /// Works out the impact, lets the game have its say, and carries it out. A pair that comes to rest gets
    /// no impulse here: the solver takes up its little speed.
    pub(super) fn collide(
        &mut self,
        patch: &Patch<D>,
        touches: &mut [Touch<D>],
        mut before: [Mover<D>; 2],
        material: Material,
        rests: bool,
        handler: &mut Option<Handler>,
    ) -> bool {
        let pair = patch.pair;
        if !rests && self.take_off(pair) {
            before = self.movers(pair);
        }
        for (mover, index) in before.iter_mut().zip(pair.bodies) {
            // Round-off in the normal would give a smooth ball spin.
            if material.friction == 0.0 && self.bodies[index].flags.has(Flags::ROUND) {
                mover.inverse_inertia = D::Inertia::NONE;
            }
        }
        let mut restitution = if rests { 0.0 } else { material.restitution };
        if restitution > 1.0 && restitution * touches[0].velocity(&before).length() > LARGEST {
            restitution = 1.0;
            self.log.runaways += 1;
        }
        let mut after = before;
        resolve(&mut after, touches, restitution, material.friction);

        let (impact, rest) = (self.impact(patch, touches), rests.then_some(patch));
        self.carry_out(
            Outcome { pair, impact, touches, before, after, restitution, size: patch.size, rest },
            handler,
        )
    }

    pub(super) fn rest(&mut self, patch: &Patch<D>) {
        self.record(patch, Role::Resting);
        self.fly_on(patch.pair);
    }

    /// Makes or changes the patch's contact, and lists its bodies for the solver.
    pub(super) fn record(&mut self, patch: &Patch<D>, role: Role) -> u32 {
        let pair = patch.pair;
        let index = self.contacts.find(&self.bodies, pair).unwrap_or_else(|| {
            let contact = Contact { pair, core: CORE * patch.size, ..Contact::default() };
            self.contacts.insert(&mut self.bodies, contact)
        });
        let contact = &mut self.contacts[index];
        (contact.normal, contact.gap, contact.measured) = (patch.manifold.normal, patch.gap, self.now);
        contact.drift = f64::INFINITY;
        self.set_role(index, role);
        for body in pair.bodies {
            if self.bodies[body].is_dynamic() {
                self.wake(body);
                self.list_touching(body);
            }
        }
        index
    }

    /// The record of an impact, unless nothing was closing after all.
    #[inline]
    pub(super) fn impact(&self, patch: &Patch<D>, touches: &[Touch<D>]) -> Option<Impact<D>> {
        let impulse: f64 = touches.iter().map(|touch| touch.impulse).sum();
        if impulse <= 0.0 {
            return None;
        }
        let Pair { bodies: indices, parts } = patch.pair;
        let bodies = indices.each(|index| &self.bodies[index]);
        let points = patch.manifold.points();
        let mean = |side: usize| {
            let sum =
                points.iter().fold(D::Vector::ZERO, |sum, point| sum + [point.point_a, point.point_b][side]);
            sum / points.len() as f64
        };
        let [a, b] = if indices[0] < indices[1] { [0, 1] } else { [1, 0] };
        let outward = [patch.manifold.normal, -patch.manifold.normal];

        let described = if bodies[1].is_fixed() { 1 } else { a };
        let site = if bodies[described].flags.has(Flags::ROUND) {
            Site::Convex
        } else {
            let pose = bodies[described].flight().pose_at(self.now);
            let point = pose.inverse_transform_point(mean(described));
            bodies[described].shape.site(parts[described], point, pose.rotation.unrotate(outward[described]))
        };
        Some(Impact {
            time: self.now,
            a: self.bodies.id(indices[a]),
            b: self.bodies.id(indices[b]),
            point: mean(1),
            normal: outward[a],
            impulse,
            site,
            part_a: bodies[a].shape.source_index(parts[a]),
            part_b: bodies[b].shape.source_index(parts[b]),
        })
    }
}

/// Whether a ball touches the part's flat face, which is never a seam.
fn is_face<D: Dimension>(part: &Convex<D>, normal: D::Vector) -> bool {
    let flat = |edge: D::Vector| edge.dot(normal).abs() <= 1e3 * ROUND_OFF * edge.length();
    match part.core {
        Core::Plane { .. } => true,
        Core::Segment([a, b]) => D::AXES == 2 && flat(b - a),
        Core::Triangle([a, b, c]) => flat(b - a) && flat(c - a) && D::cross(b - a, c - a) != D::Spin::NONE,
        Core::Box { pose, .. } => {
            (0..D::AXES).filter(|&axis| flat(pose.transform_vector(D::Vector::unit(axis)))).count()
                == D::AXES - 1
        }
        Core::Hull { pose, polytope } => {
            let outward = pose.rotation.unrotate(-normal);
            polytope.faces.iter().any(|face| (face.normal - outward).length() <= 1e3 * ROUND_OFF)
        }
        _ => false,
    }
}
