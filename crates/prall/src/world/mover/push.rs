//! Dynamic bodies in a driven character's way. The step pushes them; the mover only keeps from crushing them.

use super::contact::Contact;
use super::sweep::Stop;
use super::terrain::Terrain;
use crate::body::BodyId;
use crate::broad::{Relation, relation};
use crate::math::{Dimension, Pose, Vector};
use crate::query::{Sweep, cast_within};
use crate::tolerance::{CORE, PUSH_OPPOSITION, PUSHED_ROW, SEAM};
use crate::world::Filter;
use crate::world::search::Probe;

impl<'a, D: Dimension> Terrain<'a, D> {
    /// Where the character stops, if it touches the body at `share` of the motion and shoves it on from there.
    pub fn push(&self, share: f64, contact: Contact<'a, D>, motion: D::Vector) -> Option<Stop<'a, D>> {
        // The ground takes the downward part of a shove, so it drives the body along the ground.
        let across = self.compass.level(contact.normal).try_normalize();
        let normal = across.filter(|_| contact.normal.dot(self.compass.up) > 0.0).unwrap_or(contact.normal);
        // Earlier legs of this move have shoved it already, though it has yet to go.
        let shoved = (self.rules.skin - contact.gap).max(0.0) / normal.dot(contact.normal);
        let closing = -normal.dot(motion);
        if closing <= self.touch {
            return None;
        }
        let needed = shoved + closing * (1.0 - share);
        let room = self.room(contact.obstacle.id, -normal, needed, PUSHED_ROW);
        let further = (room - shoved).max(0.0) / closing;
        let point = contact.point + motion * further;
        (room < needed - self.touch).then_some((share + further, Contact { normal, point, ..contact }))
    }

    /// How far a body can go in a direction, up to `most`, with `row` others before it.
    fn room(&self, id: BodyId, direction: D::Vector, most: f64, row: usize) -> f64 {
        let (bodies, body) = (&self.world.engine.state().bodies, &self.world[id]);
        // What rests on a tile has sunk into it a little, and would catch on the side of the next.
        let contacts = body.links().iter().map(|link| &self.world.engine.state().contacts[link.contact]);
        let on_ground = contacts.filter(|contact| {
            contact.is_solid() && contact.is_anchored && contact.normal.dot(self.compass.up) < 0.0
        });
        let sag = on_ground
            .map(|contact| (SEAM * contact.size - 2.0 * contact.gap).min(CORE * contact.size))
            .fold(0.0, f64::max);
        let pose = Pose { position: body.position() + self.compass.up * sag, ..body.pose() };
        let sweep = Sweep::new(&body.shape, pose).velocity(direction);
        let probe = Probe::Along(body.shape.bounds(&sweep.pose), direction);
        let mut room = most;
        _ = self.world.search(&probe, most, &Filter::new().like(id), |other_id, other, pose, _| {
            if relation(bodies, id.index, other_id.index) == Relation::Collide
                && let Ok(Some(hit)) = cast_within(&sweep, &Sweep::new(&other.shape, *pose), most, 0.0)
                && hit.normal.dot(direction) > PUSH_OPPOSITION
            {
                let gives_way = row > 0 && self.can_push(other);
                let beyond =
                    if gives_way { self.room(other_id, direction, most - hit.time, row - 1) } else { 0.0 };
                room = room.min(hit.time + beyond);
            }
            room
        });
        room
    }
}
