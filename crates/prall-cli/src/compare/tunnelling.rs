//! Which centres pass through fixed geometry. It follows the paths with rays, and takes no method's word.

use prall::query::{self, Ray, RayHit};
use prall::{BodyId, BodyState, Collision, Dimension, Filter, Motion, Vector, World};

use super::pose_near;
use crate::failure::Result;

/// Straight pieces that stand for an arc of free fall.
const PIECES: u32 = 16;

pub struct Tunnelling<D: Dimension> {
    /// In the order of their handles.
    tracks: Vec<Track<D>>,
    /// Where centres were at the impacts of the step under way.
    corners: Vec<(BodyId, Waypoint<D>)>,
}

#[derive(Clone, Copy)]
struct Waypoint<D: Dimension> {
    time: f64,
    centre: D::Vector,
    /// With which it arrives.
    velocity: D::Vector,
}

struct Track<D: Dimension> {
    id: BodyId,
    last: Waypoint<D>,
    /// The wall that the centre has entered, and where.
    entry: Option<(BodyId, RayHit<D>)>,
    /// The body has come clear of that wall on the far side. Until then it may still be brought back.
    is_through: bool,
}

impl<D: Dimension> Tunnelling<D> {
    pub fn new(world: &World<D>) -> Self {
        // A ring may lie around a peg.
        let holds_its_centre =
            |body: &BodyState<D>| query::contains(body.shape(), &body.pose(), body.centre()) == Ok(true);
        let followed = world
            .bodies()
            .filter(|(_, body)| body.motion() == Motion::Dynamic && is_solid(body) && holds_its_centre(body));
        let tracks = followed.map(|(id, body)| {
            let last = Waypoint { time: world.time(), centre: body.centre(), velocity: body.velocity() };
            Track { id, last, entry: None, is_through: false }
        });
        Self { tracks: tracks.collect(), corners: Vec::new() }
    }

    pub fn note(&mut self, collision: &Collision<D>) {
        for id in [collision.a, collision.b] {
            let motion = collision.centre(id).zip(collision.velocity_before(id));
            self.corners.extend(
                motion.map(|(centre, velocity)| (id, Waypoint { time: collision.time, centre, velocity })),
            );
        }
    }

    pub fn after_step(&mut self, world: &World<D>) -> Result {
        let walls = Filter::new().only(|_, body| body.motion() == Motion::Fixed && is_solid(body));
        for (id, corner) in self.corners.drain(..) {
            if let Ok(place) = self.tracks.binary_search_by_key(&id, |track| track.id) {
                self.tracks[place].go_to(corner, world, &walls)?;
            }
        }
        for track in self.tracks.iter_mut().filter(|track| !track.is_through) {
            let body = &world[track.id];
            track.go_to(
                Waypoint { time: world.time(), centre: body.centre(), velocity: body.velocity() },
                world,
                &walls,
            )?;
            let Some((wall, hit)) = track.entry else { continue };
            if world
                .wrap()
                .map_or(body.centre() - hit.point, |wrap| wrap.offset(hit.point, body.centre()))
                .dot(hit.normal)
                > 0.0
            {
                track.entry = None;
            } else {
                track.is_through = !query::overlap(
                    body.shape(),
                    &body.pose(),
                    world[wall].shape(),
                    &pose_near(world, &world[wall], body.centre()),
                )?;
            }
        }
        Ok(())
    }

    /// Where each body that tunnelled first did so. One that ends inside a solid has not passed through it.
    pub fn finish(self, world: &World<D>) -> Result<Vec<D::Vector>> {
        let mut points = Vec::new();
        for Track { last, entry, is_through, .. } in self.tracks {
            if let Some((wall, hit)) = entry
                && (is_through
                    || !query::contains(
                        world[wall].shape(),
                        &pose_near(world, &world[wall], last.centre),
                        last.centre,
                    )?)
            {
                points.push(hit.point);
            }
        }
        Ok(points)
    }
}

impl<D: Dimension> Track<D> {
    fn go_to(&mut self, to: Waypoint<D>, world: &World<D>, walls: &Filter<D>) -> Result {
        let from = std::mem::replace(&mut self.last, to);
        if self.entry.is_some() {
            return Ok(());
        }
        let walls = walls.clone().like(self.id);
        // In a world that wraps, the body has gone the way that is nearest to what its velocity says.
        let heading = from.centre + to.velocity * (to.time - from.time);
        let to = Waypoint {
            centre: world.wrap().map_or(to.centre, |wrap| heading + wrap.offset(heading, to.centre)),
            ..to
        };
        let first_hit = |from: D::Vector, to: D::Vector| match (to - from).length_squared().is_normal() {
            true => world.ray(&Ray::new(from, to - from).until(1.0), &walls),
            false => Ok(None),
        };
        let Some(entry) = first_hit(from.centre, to.centre)? else { return Ok(()) };
        // The chord may cut a corner that the arc has cleared.
        let on_arc = |piece: u32| {
            let (share, span) = (f64::from(piece) / f64::from(PIECES), to.time - from.time);
            from.centre + (to.centre - from.centre) * share
                - world.gravity() * (0.5 * span * span * share * (1.0 - share))
        };
        for piece in 0..PIECES {
            if first_hit(on_arc(piece), on_arc(piece + 1))?.is_some() {
                self.entry = Some(entry);
                break;
            }
        }
        Ok(())
    }
}

fn is_solid<D: Dimension>(body: &BodyState<D>) -> bool {
    !body.is_sensor() && body.one_way().is_none()
}
