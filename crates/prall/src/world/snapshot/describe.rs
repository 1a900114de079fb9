//! From a world to its description.

use super::format::{self, COMBINES, METHODS, MOTIONS};
use super::shapes::{ShapeList, describe_pose};
use crate::body::{BodyId, BodyState, Flags, Options};
use crate::broad::Sectors;
use crate::math::{Angular, Dimension, Vector};
use crate::step::{Event, Exclusion};
use crate::world::World;

impl<D: Dimension> World<D> {
    pub(super) fn describe(&self) -> format::Description {
        let (engine, mut shapes) = (&self.engine, ShapeList::default());
        let slot = |body: &BodyState<D>| format::Slot {
            generation: body.generation,
            body: body.flags.has(Flags::PRESENT).then(|| Box::new(describe_body(body, &mut shapes))),
        };
        let slots = engine.state().bodies.slots().iter().map(slot).collect();
        let rooms = self.rooms().map(|(_, room)| shapes.placed(room.shape(), &room.pose())).collect();

        let endings = engine.state().log.events.iter().filter_map(|event| match *event {
            Event::Exit { sensor, body, .. } => Some((true, [sensor, body])),
            Event::End { a, b, .. } => Some((false, [a, b])),
            _ => None,
        });
        let viewers = engine.culling().exclusions().viewers.list.iter().map(|(id, viewer)| format::Viewer {
            id: id.0,
            position: viewer.position.to_3d(),
            direction: viewer.direction.to_3d(),
            field_of_view: viewer.field_of_view,
            body: viewer.body.map(BodyId::to_bits),
        });
        let portals = self.portals().map(|(id, portal)| format::Portal {
            between: portal.between().map(|room| room.0),
            points: portal.points().iter().map(|point| point.to_3d()).collect(),
            wall: self.portal_wall(id).map(BodyId::to_bits),
        });
        let Exclusion { outside_view, beyond, unseen_rooms, share, slower_than } = self.exclusion();
        format::Description {
            time: self.time(),
            gravity: self.gravity().to_3d(),
            sleep: !engine.state().never_sleep,
            method: number(&METHODS, self.method()),
            stiffness: engine.stiffness(),
            shapes: shapes.records,
            slots,
            free: engine.state().bodies.free().to_vec(),
            overlaps: engine.overlaps().map(|(bodies, sensed)| format::Overlap { bodies, sensed }).collect(),
            endings: endings
                .map(|(exit, ids)| format::Ending { exit, bodies: ids.map(BodyId::to_bits) })
                .collect(),
            sectors: self.stated_sectors().as_ref().map(describe_sectors),
            exclusion: format::Exclusion { outside_view, beyond, unseen_rooms, share, slower_than },
            viewers: viewers.collect(),
            viewers_ever_added: engine.culling().exclusions().viewers.ever_added,
            rooms,
            portals: portals.collect(),
        }
    }
}

fn number<T: PartialEq>(choices: &[T], choice: T) -> u8 {
    choices.iter().position(|other| *other == choice).expect("the format has a number for every choice") as u8
}

fn describe_body<D: Dimension>(body: &BodyState<D>, shapes: &mut ShapeList) -> format::Body {
    let drive =
        body.support.as_ref().filter(|_| body.flags.has(Flags::DRIVEN)).map(|support| format::Drive {
            force: support.force.to_3d(),
            torque: support.torque.to_axis(),
            goal: support.goal.as_ref().map(describe_pose),
            bends: support.route.bends.iter().map(|bend| bend.to_3d()).collect(),
        });
    format::Body {
        motion: number(&MOTIONS, body.motion),
        placed: shapes.placed(&body.shape, &body.pose()),
        velocity: body.velocity().to_3d(),
        spin: body.spin().to_axis(),
        mass: body.is_dynamic().then_some(body.mass),
        restitution: body.restitution,
        friction: body.friction,
        layers: body.layers,
        hits: body.hits,
        lock_rotation: body.flags.has(Flags::LOCKED),
        sensor: body.is_sensor(),
        user_data: body.user_data,
        options: body.options.as_deref().map(describe_options).map(Box::new),
        drive: drive.map(Box::new),
    }
}

fn describe_options<D: Dimension>(options: &Options<D>) -> format::Options {
    // Naming every field makes a new one a compile error here.
    let Options {
        combine,
        rolling_friction,
        twist_friction,
        damping,
        spin_damping,
        gravity_scale,
        one_way,
        ignores,
        target,
        aimed_by,
        exempt,
    } = *options;
    let [ignores, target, aimed_by] = [ignores, target, aimed_by].map(|id| id.map(BodyId::to_bits));
    let (combine, one_way) = (number(&COMBINES, combine), one_way.map(Vector::to_3d));
    format::Options {
        combine,
        rolling_friction,
        twist_friction,
        damping,
        spin_damping,
        gravity_scale,
        one_way,
        ignores,
        target,
        aimed_by,
        exempt,
    }
}

fn describe_sectors<D: Dimension>(sectors: &Sectors<D>) -> format::Sectors {
    let [columns, rows, layers] = sectors.counts().map(|count| count as u32);
    let counts =
        if D::AXES == 2 || sectors.is_terrain() { vec![columns, rows] } else { vec![columns, layers, rows] };
    format::Sectors { min: sectors.bounds().min.to_3d(), max: sectors.bounds().max.to_3d(), counts }
}
