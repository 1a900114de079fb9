//! The first pair of parts that gets into each other.
//!
//! A touch is not yet a hit: a box that slides over tiles touches the side of each. So the search is for an
//! overlap of a tiny depth, the slack, which a seam never reaches.

use smallvec::SmallVec;

use super::Sweep;
use super::corridor::Corridor;
use super::shot::Shot;
use crate::error::Error;
use crate::math::{Aabb, Angular, Dimension, Each, Pose, Rotation, Vector};
use crate::query::convex::{gap_along, separation};
use crate::query::impact::{Finding, Moving, Search, first_impact};
use crate::query::pairing::{Placed, relative};
use crate::query::path::Flight;
use crate::shape::{Convex, Shape};
use crate::tolerance::{CAST_LOOKS, CAST_SLACK, CAST_SLICE_TURN, CAST_SLICES, HIDING_CONTACTS, ROUND_OFF};

/// Arrays hold the host, which is the shape with more parts, and then the guest.
pub(super) struct Cast<'a, D: Dimension> {
    pub shapes: [&'a Shape<D>; 2],
    pub flights: [Flight<'a, D>; 2],
    /// What was taken off the positions.
    pub origin: D::Vector,
    /// Whether the host is the caller's `b`.
    pub is_reversed: bool,
    /// Added to the guest's radius.
    pub skin: f64,
    pub slack: f64,
    pub shot: Option<Shot<D>>,
    /// The thickness of the thinner shape.
    size: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Overlap {
    pub time: f64,
    pub parts: [u32; 2],
}

/// An overlap at the start. Whatever lies behind its tangent plane may be entered as deeply.
#[derive(Clone, Copy)]
struct Sunk<D: Dimension> {
    normal: D::Vector,
    depth: f64,
}

type SunkList<D> = SmallVec<[Sunk<D>; 4]>;

impl<'a, D: Dimension> Cast<'a, D> {
    #[inline(always)]
    pub fn new(a: &Sweep<'a, D>, b: &Sweep<'a, D>, skin: f64) -> Self {
        let placed = [a, b].map(|side| Placed { shape: side.shape, pose: &side.pose });
        let is_reversed = placed[0].compare(&placed[1]).is_lt();
        let sides = if is_reversed { [b, a] } else { [a, b] };
        let shapes = sides.map(|side| side.shape);
        let reach = shapes[0].finite_reach() + shapes[1].finite_reach();
        let extent = reach + a.pose.position.length() + b.pose.position.length();
        let thicknesses = [a.shape.least_thickness() + skin, b.shape.least_thickness()];
        let thinner = thicknesses.into_iter().filter(|thickness| thickness.is_normal()).reduce(f64::min);
        let size = thinner.unwrap_or(reach);
        let origin = sides[0].pose.position;
        let slack = CAST_SLACK * size + 8.0 * ROUND_OFF * extent;
        let flights = sides.each(|side| side.flight(origin));
        let shot = shapes[1].as_ball().and_then(|radius| Shot::new(&flights, radius + skin, slack));
        Self { shapes, flights, origin, is_reversed, skin, slack, shot, size }
    }

    #[inline]
    pub fn parts(&self, indices: [u32; 2]) -> [Convex<'a, D>; 2] {
        let guest = self.shapes[1].part(indices[1]);
        [self.shapes[0].part(indices[0]), Convex { radius: guest.radius + self.skin, ..guest }]
    }

    /// The host's pose, and the guest's in the host's frame.
    #[inline]
    pub fn poses_at(&self, time: f64) -> [Pose<D>; 2] {
        let [host, guest] = self.flights.each_ref().each(|flight| {
            if flight.spins() || flight.pivot != D::Vector::ZERO {
                return flight.pose_at(time);
            }
            Pose { position: flight.path.position + flight.path.velocity * time, rotation: flight.rotation }
        });
        [host, relative(&host, &guest)]
    }

    pub fn first_overlap(&self, time: f64) -> Result<Option<Overlap>, Error> {
        let mut sunk = SunkList::new();
        let first = self.search(time, &[], &mut sunk)?;
        if first.is_some() && !sunk.is_empty() && self.shapes[0].part_count() > 1 {
            return self.search(time, &sunk, &mut SunkList::new());
        }
        Ok(first)
    }

    /// Adds the overlaps at the start to `sunk`, and forgives what `known` ones cover.
    fn search(&self, time: f64, known: &[Sunk<D>], sunk: &mut SunkList<D>) -> Result<Option<Overlap>, Error> {
        // A turning host's tree is searched in slices of time, each with the box that the guest sweeps in its frame.
        let turn =
            if self.shapes[0].part_count() > 1 { self.flights[0].spin.magnitude() * time } else { 0.0 };
        let slices = ((turn / CAST_SLICE_TURN) as usize + 1).min(CAST_SLICES);
        let (at_start, shot) = (self.poses_at(0.0), self.shot.as_ref().filter(|_| known.is_empty()));
        let mut looks = CAST_LOOKS;
        for slice in 0..slices {
            let [start, end] = [slice, slice + 1].map(|slice| time * (slice as f64 / slices as f64));
            let mut first: Option<Overlap> = None;
            let poses = if slice == 0 { at_start } else { self.poses_at(start) };
            self.for_each_pair([start, end], &poses, |parts, host, horizon| {
                let found = if let Some(shot) = shot.filter(|shot| shot.suits(host)) {
                    shot.time_of_overlap(host, horizon)
                } else {
                    let depth = self.allowed_depth(parts, &at_start[1], known, sunk);
                    let search = Search {
                        start,
                        end,
                        horizon,
                        depth,
                        size: self.size,
                        hint: Default::default(),
                        is_lossy: false,
                    };
                    self.time_of_overlap(parts, search, &mut looks)
                };
                let found = found.map(|time| Overlap { time, parts });
                if found.is_some() && (first.is_none() || found < first) {
                    first = found;
                }
                first.map_or(end, |first| first.time)
            });
            if looks == 0 {
                return Err(Error::invalid(
                    "time",
                    "spans too many turns of the shapes; cast over a shorter one",
                ));
            }
            if first.is_some() {
                return Ok(first);
            }
        }
        Ok(None)
    }

    /// Visits the pairs of parts that may meet within the slice, with the host's part and the latest time of
    /// interest, which `visit` returns anew. The poses are those at the slice's start.
    fn for_each_pair(
        &self,
        [start, end]: [f64; 2],
        [frame, pose]: &[Pose<D>; 2],
        mut visit: impl FnMut([u32; 2], &Convex<D>, f64) -> f64,
    ) {
        if self.shapes[0].part_count() == 1 {
            visit([0, 0], &self.shapes[0].part(0), end);
            return;
        }
        let [host, guest] = &self.flights;
        let velocity = frame.rotation.unrotate(guest.path.velocity - host.path.velocity);
        // A turn moves a point by at most its arm times the angle, and never by more than twice the arm.
        let [host_turn, guest_turn] =
            [host, guest].map(|side| (side.spin.magnitude() * (end - start)).min(2.0));
        let mut horizon = end;
        for index in 0..self.shapes[1].part_count() {
            let part = self.shapes[1].part(index);
            let placed = part.placed(pose);
            let mut growth = self.skin;
            if guest.spins() {
                growth += guest_turn * part.arm(guest.pivot);
            }
            if host.spins() {
                growth += host_turn * (placed.arm(host.pivot) + growth + velocity.length() * (end - start));
            }
            let bounds = if growth.is_finite() { placed.bounds().grown(growth) } else { Aabb::EVERYTHING };
            let radius = placed.arm(bounds.centre()) + placed.radius + growth + self.slack;
            let corridor = Corridor::new(bounds.centre(), velocity, radius);
            self.shapes[0].sweep_box_parts(&bounds, velocity, horizon - start, |other| {
                let host = self.shapes[0].part(other);
                if !corridor.as_ref().is_some_and(|corridor| corridor.misses(&host.core)) {
                    horizon = visit([other, index], &host, horizon);
                }
                horizon - start
            });
        }
    }

    /// How deep two parts may get before it counts. `pose` is the guest's at the start.
    #[inline(never)]
    fn allowed_depth(
        &self,
        indices: [u32; 2],
        pose: &Pose<D>,
        known: &[Sunk<D>],
        sunk: &mut SunkList<D>,
    ) -> f64 {
        let thickness = self.shapes[0].thickness(indices[0]) + self.shapes[1].thickness(indices[1]);
        // Flat parts may cross without ever having a depth.
        let slack = self.slack.min(0.5 * (thickness + self.skin));
        let [host, guest] = self.parts(indices);
        let guest = guest.placed(pose);
        let mut depth = 0.0_f64;
        if self.shapes[0].part_count() == 1
            || self.shapes[0].part_bounds(indices[0]).overlaps(&guest.bounds())
        {
            let found = separation(&host, &guest);
            if found.distance < 0.0 && found.distance.is_finite() && slack > 0.0 {
                // With spin they may part and meet again, and then the whole depth counts.
                depth = if self.flights.iter().any(Flight::spins) { 0.0 } else { -found.distance };
                if -found.distance > 0.5 * slack && sunk.len() < HIDING_CONTACTS {
                    sunk.push(Sunk { normal: found.normal, depth: -found.distance });
                }
            }
        }
        let covering =
            known.iter().filter(|sunk| gap_along(&host, &guest, sunk.normal) >= -sunk.depth - slack);
        covering.fold(depth, |depth, sunk| depth.max(sunk.depth + slack)) + slack
    }

    #[inline(never)]
    fn time_of_overlap(&self, indices: [u32; 2], mut search: Search, looks: &mut usize) -> Option<f64> {
        let parts = self.parts(indices);
        let [host, guest] = [0, 1].map(|side| Moving { flight: &self.flights[side], part: &parts[side] });
        while *looks > 0 {
            match first_impact(host, guest, &search)? {
                Finding::At(time) => return Some(time),
                Finding::NotBefore(time) => (search.start, *looks) = (time, *looks - 1),
            }
        }
        None
    }
}
