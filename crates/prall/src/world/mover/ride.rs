//! Moving platforms.
//!
//! The character's own move is made in the world as it is. Then it is carried and pushed by what the platforms
//! will do in the coming step, so that after that step it fits again.

use smallvec::SmallVec;

use super::Slide;
use super::sweep::keep_first;
use super::terrain::Terrain;
use super::walk::Walk;
use crate::body::{BodyId, BodyState, Motion};
use crate::math::{Angular, Dimension, Pose, Rotation, Vector};
use crate::response::split;
use crate::sort::Sort;

impl<'a, D: Dimension> Walk<'a, D> {
    pub fn ride_and_finish(self) -> Slide<D> {
        let (terrain, start) = (self.terrain, self.position);
        if terrain.rules.ride == 0.0 {
            return self.finish(D::Vector::ZERO);
        }
        let (ground, up) = (self.ground(terrain.seam), terrain.compass.up);
        let carrier =
            ground.and_then(|ground| Some((ground.obstacle.id, terrain.arrival(ground.obstacle.body)?)));
        let foot = start + up * (terrain.sole(start) - start.dot(up));
        let belt = ground.and_then(|ground| {
            let velocity =
                ground.obstacle.body.surface_velocity(ground.obstacle.index, terrain.world.time())?;
            Some(split(velocity, ground.normal).1 * terrain.rules.ride)
        });
        let carry = carrier.map_or(D::Vector::ZERO, |platform| terrain.shift(platform, foot))
            + belt.unwrap_or_default();
        let platforms = terrain.platforms_near(start, carry.length(), carrier);
        if platforms.is_empty() && belt.is_none() {
            return self.finish(D::Vector::ZERO);
        }

        let absent: SmallVec<[BodyId; 4]> = platforms.iter().map(|(id, _)| *id).collect();
        let still = Terrain { absent: &absent, ..*terrain };
        let mut barriers = self.barriers.clone();
        let mut walk = self.within(&still);
        walk.glide(carry);
        for &platform in &platforms {
            walk.give_way(platform, start);
        }

        let after = Terrain { arrived: &platforms, ..still };
        let mut walk = walk.within(&after);
        walk.settle();
        if let Some((id, pose)) = carrier {
            // A platform that tilts moves away under the edge of the character's foot.
            let turn = pose.rotation.after(terrain.world[id].rotation().inverse()).to_turn();
            walk.descend(turn.magnitude() * terrain.reach + terrain.seam, None);
        }
        std::mem::swap(&mut walk.barriers, &mut barriers);
        let carried = walk.position - start;
        walk.finish(carried)
    }

    /// Seen from the platform, the character moves and the platform holds still, so no speed is too high.
    fn give_way(&mut self, platform: (BodyId, Pose<D>), start: D::Vector) {
        let (terrain, id) = (self.terrain, platform.0);
        let motion = self.position - start - terrain.shift(platform, start);
        let (mut first, mut pose) = (None, terrain.world[id].pose());
        pose.position += terrain.shift_to_image(id);
        terrain.for_each_part(
            id,
            &pose,
            &terrain.figure(start),
            terrain.rules.skin,
            motion,
            1.0,
            &mut |part| {
                keep_first(&mut first, terrain.stop_at(part, start, motion));
                first.map_or(1.0, |(share, _)| share)
            },
        );
        let Some((share, hit)) = first else { return };
        let (up, depth) = (terrain.compass.up, -hit.normal.dot(motion) * (1.0 - share));
        self.record(&hit);
        self.glide(if terrain.is_level(hit.normal) {
            up * (depth / hit.normal.dot(up))
        } else {
            hit.normal * depth
        });
    }

    fn within<'b>(self, terrain: &'b Terrain<'b, D>) -> Walk<'b, D> {
        let Self { position, barriers, path, hits, is_cut_short, .. } = self;
        Walk { terrain, position, contacts: terrain.contacts(position), barriers, path, hits, is_cut_short }
    }
}

impl<D: Dimension> Terrain<'_, D> {
    /// Where a body will be after the step, unless it stays. A dynamic one is taken to keep its velocity.
    fn arrival(&self, body: &BodyState<D>) -> Option<Pose<D>> {
        let (pose, dt) = (body.pose(), self.rules.ride);
        let goal = body.support.as_ref().and_then(|support| support.goal);
        let arrival = match body.motion {
            Motion::Fixed => pose,
            Motion::Kinematic => goal.unwrap_or_else(|| body.flight().pose_at(self.world.time() + dt)),
            Motion::Dynamic => Pose { position: pose.position + body.velocity() * dt, ..pose },
        };
        (arrival != pose).then_some(arrival)
    }

    /// How far the platform's point that is now at `point` will move.
    fn shift(&self, (id, arrival): (BodyId, Pose<D>), point: D::Vector) -> D::Vector {
        let pose = self.world[id].pose();
        let arm = point - (pose.position + self.shift_to_image(id) - self.origin);
        let swing = if arrival.rotation == pose.rotation {
            D::Vector::ZERO
        } else {
            arrival.rotation.rotate(pose.rotation.unrotate(arm)) - arm
        };
        arrival.position - pose.position + swing
    }

    /// The carrier, and the kinematic bodies that move and may come within `margin` of the character.
    fn platforms_near(
        &self,
        position: D::Vector,
        margin: f64,
        carrier: Option<(BodyId, Pose<D>)>,
    ) -> SmallVec<[(BodyId, Pose<D>); 4]> {
        let bodies = &self.world.engine.state().bodies;
        let near = self.world.search.members(bodies, Motion::Kinematic).filter_map(|index| {
            let (body, arrival) = (&bodies[index], self.arrival(&bodies[index])?);
            let range = f64::from(body.reach) + (arrival.position - body.position()).length() + margin;
            let is_near =
                bodies.offset(self.origin + position, body.position()).length() <= range + 2.0 * self.reach;
            (is_near && self.filter.admits(bodies, index)).then(|| (bodies.id(index), arrival))
        });
        let mut platforms: SmallVec<[_; 4]> = near.chain(carrier).collect();
        platforms.order_by_key(|(id, _)| *id);
        platforms.dedup_by_key(|(id, _)| *id);
        platforms
    }
}
