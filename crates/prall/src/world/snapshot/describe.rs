//! From a world to its description.

use super::format;
use super::shapes::ShapeList;
use crate::body::{BodyState, Flags};
use crate::broad::Sectors;
use crate::math::{Dimension, Image};
use crate::step::{Event, Exclusion};
use crate::tolerance::EVENT_POOL;
use crate::world::World;

impl<D: Dimension> World<D> {
    pub(super) fn describe(&self) -> format::Description<D> {
        let (engine, mut shapes) = (&self.engine, ShapeList::default());
        let slot = |body: &BodyState<D>| format::Slot {
            generation: body.generation,
            body: body.flags.has(Flags::PRESENT).then(|| Box::new(describe_body(body, &mut shapes))),
        };
        let slots = engine.state().bodies.slots().iter().map(slot).collect();
        let rooms = self.rooms().map(|(_, room)| shapes.placed(room.shape(), room.pose())).collect();

        let endings = engine.state().log.events.iter().filter_map(|event| match *event {
            Event::Exit { sensor, body, part, .. } => Some(format::Ending::Exit { sensor, body, part }),
            Event::End { a, b, .. } => Some(format::Ending::End { a, b }),
            _ => None,
        });
        let viewers = engine.culling().exclusions().viewers.list.iter().map(|(id, viewer)| format::Viewer {
            id: id.0,
            position: viewer.position,
            direction: viewer.direction,
            field_of_view: viewer.field_of_view,
            body: viewer.body,
        });
        let portals = self.portals().map(|(id, portal)| format::Portal {
            between: portal.between().map(|room| room.0),
            points: portal.points().to_vec(),
            wall: self.portal_wall(id),
        });
        let Exclusion { outside_view, beyond, unseen_rooms, share, slower_than } = self.exclusion();
        format::Description {
            time: self.time(),
            gravity: self.gravity(),
            sleep: !engine.state().never_sleep,
            method: self.method().name().to_owned(),
            stiffness: engine.stiffness(),
            work_limit: Some(self.work_limit()).filter(|&limit| limit != EVENT_POOL),
            wrap: self.wrap().map(|wrap| format::Wrap {
                min: wrap.bounds().min,
                max: wrap.bounds().max,
                axes: wrap.axes().collect(),
                energy: engine.state().edge_energy,
            }),
            shapes: shapes.records,
            slots,
            free: engine.state().bodies.free().to_vec(),
            overlaps: engine
                .overlaps()
                .map(|(bodies, image, sensed)| format::Overlap {
                    bodies,
                    sensed,
                    image: (image != Image::HOME).then_some(image.0),
                })
                .collect(),
            endings: endings.collect(),
            sectors: self.stated_sectors().as_ref().map(describe_sectors),
            exclusion: format::Exclusion { outside_view, beyond, unseen_rooms, share, slower_than },
            viewers: viewers.collect(),
            viewers_ever_added: engine.culling().exclusions().viewers.ever_added,
            rooms,
            portals: portals.collect(),
            joints: engine.state().joints.slots().to_vec(),
            attractors: self.attractors().to_vec(),
            free_joints: engine.state().joints.free().to_vec(),
        }
    }
}

fn describe_body<D: Dimension>(body: &BodyState<D>, shapes: &mut ShapeList<D>) -> format::Body<D> {
    let driven = body.support.as_ref().filter(|_| body.flags.has(Flags::DRIVEN));
    let drive = driven.map(|support| match support.goal {
        Some(goal) => format::Drive::Move { goal, bends: support.route.bends.clone() },
        None => format::Drive::Load { force: support.force, torque: support.torque },
    });
    format::Body {
        shape: shapes.place_of(body.shape()),
        definition: body.definition(),
        drive,
        arrival: body.arrival(),
    }
}

fn describe_sectors<D: Dimension>(sectors: &Sectors<D>) -> format::Sectors<D> {
    let [columns, rows, layers] = sectors.counts().map(|count| count as u32);
    let counts =
        if D::AXES == 2 || sectors.is_terrain() { vec![columns, rows] } else { vec![columns, layers, rows] };
    format::Sectors { min: sectors.bounds().min, max: sectors.bounds().max, counts }
}
