//! Pairs that go through each other: one-way surfaces, and those that the game lets pass.

use super::State;
use super::contact::{Contact, Pair, Role, WHOLE};
use super::manifold::{PairManifold, placed_parts};
use crate::math::{Dimension, Rotation, Vector};
use crate::query::convex::separation;
use crate::shape::Convex;
use crate::tolerance::{CORE, ONE_WAY_FACING, SEAM, TOUCH};

impl<D: Dimension> State<D> {
    /// Ignores two parts, or two whole bodies, until they have parted.
    pub fn let_pass(&mut self, pair: Pair) {
        loop {
            let mut between = self.contacts.between(&self.bodies[pair.bodies[0]], pair.bodies[1]);
            let replaced = between.find(|(_, contact)| contact.pair.whole() == pair || contact.pair == pair);
            let Some(contact) = replaced.map(|(index, _)| index) else { break };
            drop(between);
            self.drop_contact(contact);
        }
        self.contacts.insert(&mut self.bodies, Contact { pair, role: Role::Passing, ..Contact::default() });
        self.renew(pair.bodies[0]);
    }

    /// The same for an aimed projectile and a body that its shooter does not see.
    pub fn pass_unseen(&mut self, pair: Pair) {
        self.log.skipped.unseen_by_shooter_pairs += 1;
        self.let_pass(pair.whole());
    }

    /// The same for two bodies of the crowd that will only meet later in this step. They cannot part before it ends.
    pub fn let_pass_later(&mut self, pair: Pair) {
        self.let_pass(pair.whole());
        if let Some(contact) = self.contacts.find(&self.bodies, pair.whole()) {
            self.contacts[contact].measured = self.step_end;
        }
        // A snapshot does not keep that time, so the next step must begin a path of its own there.
        let support = self.bodies[pair.bodies[0]].support_mut();
        support.linger = support.linger.max(2);
    }

    /// Whether one of the two is a one-way body that lets the other through. `velocity` is body B's
    /// against body A's.
    #[inline]
    pub fn passes_one_way(&self, manifold: &PairManifold<D>, velocity: D::Vector) -> bool {
        (0..2).any(|side| {
            let body = &self.bodies[manifold.pair.bodies[side]];
            let Some(direction) = body.options().one_way.and_then(Vector::try_normalize) else {
                return false;
            };
            let open_side = body.turn_at(self.now).0.rotate(direction) * [1.0, -1.0][side];
            let facing = manifold.normal.dot(open_side);
            let arrives = facing > ONE_WAY_FACING || (facing > TOUCH && velocity.dot(open_side) < 0.0);
            !arrives || manifold.gap < -CORE * manifold.size || self.is_inside_at(manifold, 1 - side)
        })
    }

    /// Whether the body on `side` is passing through a part that goes on at the manifold, like the tile before.
    fn is_inside_at(&self, manifold: &PairManifold<D>, side: usize) -> bool {
        let guest = manifold.pair.bodies[side];
        let point = manifold.points()[0];
        // In the guest's own coordinates.
        let point = [point.point_b, point.point_a - self.bodies.shift(manifold.pair.image)][side];
        self.bodies[guest].links().iter().map(|link| &self.contacts[link.contact]).any(|contact| {
            let host = usize::from(contact.pair.bodies[0] == guest);
            let point = Convex::ball([point + self.bodies.shift(contact.pair.image), point][host], 0.0);
            contact.role == Role::Passing
                && contact.pair.parts[0] != WHOLE
                && separation(&point, &placed_parts(&self.bodies, contact.pair, self.now)[host]).distance
                    <= SEAM * manifold.size
        })
    }
}
