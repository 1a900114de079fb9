//! From a description to a world, through the same checks as the user's own calls.

use glam::DVec3;

use super::format::{self, COMBINES, METHODS, MOTIONS};
use super::shapes::{Shapes, rebuild_pose};
use crate::body::{Body, BodyId, Options};
use crate::broad::Sectors;
use crate::error::{self, Error};
use crate::math::{Angular, Dimension, Vector};
use crate::step::{Event, Exclusion, RoomId, Viewer, ViewerId};
use crate::tolerance::LARGEST;
use crate::wire::{damaged, require};
use crate::world::World;

impl<D: Dimension> World<D> {
    /// `length` is the snapshot's, in bytes.
    pub(super) fn rebuild(mut description: format::Description, length: usize) -> Result<Self, Error> {
        let mut world = Self::new();
        let time = error::not_negative("time", description.time)?.abs();
        world.engine.start_at(time);
        world.set_gravity(D::Vector::from_3d(description.gravity))?;
        world.set_sleep(description.sleep);
        world.set_method(choice(&METHODS, description.method)?);
        world.set_stiffness(description.stiffness)?;

        let shapes = Shapes::rebuild(std::mem::take(&mut description.shapes), length)?;
        world.rebuild_bodies(&description, &shapes)?;
        for overlap in &description.overlaps {
            world.engine.restore_overlap(overlap.bodies, overlap.sensed)?;
        }
        world.engine.restore_events(description.endings.iter().map(|ending| {
            let [a, b] = ending.bodies.map(BodyId::from_bits);
            if ending.exit { Event::Exit { time, sensor: a, body: b } } else { Event::End { time, a, b } }
        }));
        world.rebuild_rules(&description)?;
        world.rebuild_rooms(&description, &shapes)?;
        Ok(world)
    }

    fn rebuild_bodies(&mut self, description: &format::Description, shapes: &Shapes<D>) -> Result<(), Error> {
        for slot in &description.slots {
            let Some(body) = &slot.body else {
                self.engine.add_empty_slot(slot.generation)?;
                continue;
            };
            let index = self.add_naming_anything(rebuild_body(body, shapes)?)?.index;
            self.engine.restore_generation(index, slot.generation);
            let id = self.engine.state().bodies.id(index);
            match body.drive.as_deref() {
                Some(format::Drive { goal: Some(goal), bends, .. }) => {
                    self.move_to(id, rebuild_pose(goal)?)?;
                    let bends =
                        bends.iter().map(|&bend| error::finite_vector("bend", D::Vector::from_3d(bend)));
                    self.engine.bend_route(index, bends.collect::<Result<Vec<_>, _>>()?);
                }
                Some(drive) => {
                    self.apply_force(id, D::Vector::from_3d(drive.force))?;
                    self.apply_torque(id, D::Spin::from_axis(drive.torque))?;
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

    fn rebuild_rules(&mut self, description: &format::Description) -> Result<(), Error> {
        if let Some(format::Sectors { min, max, counts }) = &description.sectors {
            self.set_sectors(Some(Sectors::new(D::Vector::from_3d(*min), D::Vector::from_3d(*max), counts)?));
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
            let [position, direction] = [record.position, record.direction].map(D::Vector::from_3d);
            let mut viewer = Viewer::new(position, direction, record.field_of_view);
            viewer.validate(&self.engine.state().bodies)?;
            // Its body may have been removed since.
            viewer.body = record.body.map(BodyId::from_bits);
            self.engine.culling_mut().viewers_mut().list.push((ViewerId(record.id), viewer));
        }
        self.engine.culling_mut().viewers_mut().ever_added = description.viewers_ever_added;
        Ok(())
    }

    fn rebuild_rooms(&mut self, description: &format::Description, shapes: &Shapes<D>) -> Result<(), Error> {
        for room in &description.rooms {
            let (pose, shape) = shapes.placed(room)?;
            self.add_room(shape, pose)?;
        }
        for portal in &description.portals {
            let points = portal.points.iter().map(|&point| D::Vector::from_3d(point));
            let id = self.add_portal(portal.between.map(RoomId), points)?;
            self.engine.culling_mut().set_portal_wall(id, portal.wall.map(BodyId::from_bits));
        }
        Ok(())
    }
}

fn choice<T: Copy>(choices: &[T], number: u8) -> Result<T, Error> {
    choices.get(usize::from(number)).copied().ok_or_else(|| damaged("a choice has no known number"))
}

fn rebuild_body<D: Dimension>(record: &format::Body, shapes: &Shapes<D>) -> Result<Body<D>, Error> {
    // A body can fly past the limit on input, and must still come back. NaN stays, and is refused.
    let limited =
        |vector: DVec3| DVec3::from_array(vector.to_array().map(|value| value.clamp(-LARGEST, LARGEST)));
    let (pose, shape) = shapes.placed(&record.placed)?;
    let mut body = Body::new(choice(&MOTIONS, record.motion)?, shape)
        .at(D::Vector::from_3d(limited(pose.position.to_3d())))
        .velocity(D::Vector::from_3d(limited(record.velocity)))
        .spin(D::Spin::from_axis(limited(record.spin)))
        .mass(record.mass.unwrap_or(1.0))
        .restitution(record.restitution)
        .friction(record.friction)
        .layers(record.layers)
        .hits(record.hits)
        .lock_rotation(record.lock_rotation)
        .sensor(record.sensor)
        .user_data(record.user_data);
    body.pose.rotation = pose.rotation;
    if let Some(options) = &record.options {
        body.options = Options {
            combine: choice(&COMBINES, options.combine)?,
            rolling_friction: options.rolling_friction,
            twist_friction: options.twist_friction,
            damping: options.damping,
            spin_damping: options.spin_damping,
            gravity_scale: options.gravity_scale,
            one_way: options.one_way.map(D::Vector::from_3d),
            ignores: options.ignores.map(BodyId::from_bits),
            target: options.target.map(BodyId::from_bits),
            aimed_by: options.aimed_by.map(BodyId::from_bits),
            exempt: options.exempt,
        };
    }
    Ok(body)
}
