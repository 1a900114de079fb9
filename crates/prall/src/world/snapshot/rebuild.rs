//! From a description to a world, through the same checks as the user's own calls.

use super::format;
use super::shapes::{Shapes, checked_pose};
use crate::body::{Body, Motion, check_motion};
use crate::broad::Sectors;
use crate::error::{self, Error};
use crate::math::{Angular, Dimension, Image, Vector, Wrap};
use crate::step::{Event, Exclusion, RoomId, Viewer, ViewerId};
use crate::tolerance::LARGEST;
use crate::wire::require;
use crate::world::World;

impl<D: Dimension> World<D> {
    /// `length` is the snapshot's, in bytes.
    pub(super) fn rebuild(mut description: format::Description<D>, length: usize) -> Result<Self, Error> {
        let mut world = Self::new();
        let time = error::not_negative("time", description.time)?.abs();
        world.engine.start_at(time);
        world.set_gravity(description.gravity)?;
        world
            .engine
            .set_attractors(description.attractors.iter().map(|it| it.checked()).collect::<Result<_, _>>()?);
        world.set_sleep(description.sleep);
        description.work_limit.into_iter().for_each(|limit| world.set_work_limit(limit));
        world.set_method(description.method.parse()?);
        world.set_stiffness(description.stiffness)?;

        if let Some(format::Wrap { min, max, axes, energy }) = &description.wrap {
            require(energy.is_finite(), "an energy is out of range")?;
            world.set_wrap(Some(Wrap::on_axes(*min, *max, axes)?))?;
            world.engine.restore_edge_energy(*energy);
        }
        let shapes = Shapes::rebuild(std::mem::take(&mut description.shapes), length)?;
        world.rebuild_bodies(&description, &shapes)?;
        let (joints, free) =
            (std::mem::take(&mut description.joints), std::mem::take(&mut description.free_joints));
        world.engine.restore_joints(joints, free)?;
        for overlap in &description.overlaps {
            world.engine.restore_overlap(
                overlap.bodies,
                Image(overlap.image.unwrap_or_default()),
                overlap.sensed,
            )?;
        }
        world.engine.restore_events(description.endings.iter().map(|ending| match *ending {
            format::Ending::Exit { sensor, body, part } => Event::Exit { time, sensor, body, part },
            format::Ending::End { a, b } => Event::End { time, a, b },
        }));
        world.rebuild_rules(&description)?;
        world.rebuild_rooms(&description, &shapes)?;
        Ok(world)
    }

    fn rebuild_bodies(
        &mut self,
        description: &format::Description<D>,
        shapes: &Shapes<D>,
    ) -> Result<(), Error> {
        for slot in &description.slots {
            let Some(body) = &slot.body else {
                self.engine.add_empty_slot(slot.generation)?;
                continue;
            };
            let index = self.add_naming_anything(rebuild_body(body, shapes)?)?.index;
            self.engine.restore_generation(index, slot.generation);
            let id = self.engine.state().bodies.id(index);
            if let Some(arrival) = body.arrival {
                check_motion::<D>(
                    self[id].motion(),
                    false,
                    limited(arrival.velocity),
                    D::Spin::from_axis(limited(arrival.spin.to_axis())),
                )?;
                self.engine.restore_arrival(self.find_as(id, Motion::Kinematic)?, arrival);
            }
            match &body.drive {
                Some(format::Drive::Move { goal, bends }) => {
                    self.send_to(id, checked_pose(*goal)?)?;
                    let bends = bends.iter().map(|&bend| error::finite_vector("bend", bend));
                    self.engine.bend_route(index, bends.collect::<Result<Vec<_>, _>>()?);
                }
                Some(format::Drive::Load { force, torque }) => {
                    self.apply_force(id, *force)?;
                    self.apply_torque(id, *torque)?;
                }
                None => {}
            }
        }
        let mut listed = description.free.clone();
        listed.sort_unstable();
        let empty = description.slots.iter().zip(0..).filter(|(slot, _)| slot.body.is_none());
        require(empty.map(|(_, index)| index).eq(listed), "its empty slots are not the ones listed")?;
        self.engine.restore_free_slots(description.free.clone());
        Ok(())
    }

    fn rebuild_rules(&mut self, description: &format::Description<D>) -> Result<(), Error> {
        if let Some(format::Sectors { min, max, counts }) = &description.sectors {
            self.set_sectors(Some(Sectors::new(*min, *max, counts)?));
        }
        let format::Exclusion { outside_view, beyond, unseen_rooms, share, slower_than } =
            description.exclusion;
        self.set_exclusion(Exclusion { outside_view, beyond, unseen_rooms, share, slower_than })?;

        let ids = description
            .viewers
            .iter()
            .map(|viewer| viewer.id)
            .chain([description.viewers_ever_added, u64::MAX / 2]);
        require(ids.is_sorted_by(|a, b| a < b), "its viewers are out of order")?;
        for record in &description.viewers {
            let mut viewer = Viewer::new(record.position, record.direction, record.field_of_view);
            viewer.validate(&self.engine.state().bodies)?;
            // Its body may have been removed since.
            viewer.body = record.body;
            self.engine.culling_mut().viewers_mut().list.push((ViewerId(record.id), viewer));
        }
        self.engine.culling_mut().viewers_mut().ever_added = description.viewers_ever_added;
        Ok(())
    }

    fn rebuild_rooms(
        &mut self,
        description: &format::Description<D>,
        shapes: &Shapes<D>,
    ) -> Result<(), Error> {
        for room in &description.rooms {
            self.add_room(shapes.get(room.shape)?, checked_pose(room.pose)?)?;
        }
        for portal in &description.portals {
            let id = self.add_portal(portal.between.map(RoomId), portal.points.iter().copied())?;
            self.engine.culling_mut().set_portal_wall(id, portal.wall);
        }
        Ok(())
    }
}

/// A body can fly past the limit on input, and must still come back. NaN stays, and is refused.
fn limited<V: Vector>(vector: V) -> V {
    V::from_fn(|axis| vector[axis].clamp(-LARGEST, LARGEST))
}

fn rebuild_body<D: Dimension>(record: &format::Body<D>, shapes: &Shapes<D>) -> Result<Body<D>, Error> {
    let mut definition = record.definition.clone();
    definition.pose.position = limited(checked_pose(definition.pose)?.position);
    definition.velocity = limited(definition.velocity);
    definition.spin = D::Spin::from_axis(limited(definition.spin.to_axis()));
    Ok(Body { definition, shape: shapes.get(record.shape)? })
}
