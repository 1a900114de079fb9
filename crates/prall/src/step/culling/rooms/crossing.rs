//! When a body's centre goes through a portal.
//!
//! A crossing is an event that changes no path. It counts once the centre gets clear of the portal's plane, so
//! a body that stops in the plane, or starts a new path there, crosses once and only once.

use super::portal::{Portal, PortalId};
use crate::broad::NONE;
use crate::math::{Dimension, Vector};
use crate::query::path::Path;
use crate::step::culling::Culling;
use crate::step::state::{Event, State, SweptSphere};
use crate::tolerance::ROUND_OFF;

/// A time, and a *way*: twice the portal's number, plus the side that the body goes to.
pub(crate) type Crossing = (f64, u32);

impl<D: Dimension> Culling<D> {
    /// The body's next crossing on its present path, up to `horizon`. The way is `NONE` if the search fell
    /// short, and must go on from that time.
    #[inline]
    pub fn next_portal(&self, state: &State<D>, index: u32, horizon: f64) -> Option<Crossing> {
        if self.rooms.layout.portals.is_empty() {
            return None;
        }
        let (body, track) = (&state.bodies[index], &self.rooms.tracks[index as usize]);
        let served = track.served.filter(|_| track.stamp == body.stamp);
        self.first_crossing(state, index, &body.path, body.until, [state.now, horizon], served)
    }

    /// Serves that crossing.
    pub fn cross_portal(&mut self, state: &mut State<D>, index: u32, way: u32) {
        self.enter_room(state, index, (state.now, way));
    }

    /// Reports the crossings on a path that the body has followed from its base time to `until`.
    pub fn follow_portals(&mut self, state: &mut State<D>, index: u32, path: &Path<D>, until: f64) {
        if self.rooms.layout.portals.is_empty() {
            return;
        }
        let (mut from, mut served) = (path.time, None);
        while let Some(crossing) = self.first_crossing(state, index, path, until, [from, until], served) {
            self.enter_room(state, index, crossing);
            (from, served) = (crossing.0, if crossing.1 == NONE { served } else { Some(crossing) });
        }
    }

    fn enter_room(&mut self, state: &mut State<D>, index: u32, crossing @ (time, way): Crossing) {
        let Some(portal) = self.rooms.layout.portals.get((way / 2) as usize) else { return };
        let [from, to] = [1 - way % 2, way % 2].map(|side| portal.between()[side as usize]);
        let track = &mut self.rooms.tracks[index as usize];
        // Through the shared edge of two portals between the same rooms, it crosses the first.
        let repeated = track.room == Some(to) && track.served.is_some_and(|(last, _)| last == time);
        (track.room, track.served, track.stamp) = (Some(to), Some(crossing), state.bodies[index].stamp);
        if !repeated {
            let (portal, body) = (PortalId(way / 2), state.bodies.id(index));
            state.log.events.push(Event::Portal { time, portal, body, from, to });
        }
    }

    /// The first crossing after `served` and within `span`, of a path that ends at `until`.
    fn first_crossing(
        &self,
        state: &State<D>,
        index: u32,
        path: &Path<D>,
        until: f64,
        span: [f64; 2],
        served: Option<Crossing>,
    ) -> Option<Crossing> {
        if path.velocity == D::Vector::ZERO && path.acceleration == D::Vector::ZERO {
            return None;
        }
        let (layout, room) = (&self.rooms.layout, self.rooms.tracks[index as usize].room);
        // A parabola needs a swept sphere with some width, or it would have to be searched in tiny pieces.
        let radius = if path.acceleration == D::Vector::ZERO { 0.0 } else { layout.widest_portal };
        let sweep = SweptSphere::new(path, radius, None, span, 0.25 * state.step);
        let mut first = (sweep.to < span[1]).then_some((sweep.to, NONE));
        let limit = |first: Option<Crossing>| sweep.span_until(first.map_or(span[1], |first| first.0));
        layout.portal_tree().sweep(sweep.origin, sweep.velocity, sweep.radius, limit(first), |number| {
            let portal = &layout.portals[number as usize];
            for side in [0, 1] {
                let arrived = room == Some(portal.between()[side]);
                let Some(delay) = crossing_delay(portal, side, arrived, path, until) else { continue };
                let crossing = (path.time + delay, 2 * number + side as u32);
                if (span[0]..=span[1]).contains(&crossing.0)
                    && served.is_none_or(|served| crossing > served)
                    && first.is_none_or(|first| crossing < first)
                    && portal.faces(path.position_after(delay))
                {
                    first = Some(crossing);
                }
            }
            limit(first)
        });
        first
    }
}

/// How long after its base time the path goes through the portal's plane to `side`. `arrived` says that the
/// body counts as being there already, which decides if the path begins in the plane.
fn crossing_delay<D: Dimension>(
    portal: &Portal<D>,
    side: usize,
    arrived: bool,
    path: &Path<D>,
    until: f64,
) -> Option<f64> {
    // The way still to go is gap + speed·t + acceleration·t²/2.
    let sign = [1.0, -1.0][side];
    let gap = sign * portal.side(path.position);
    let [speed, acceleration] =
        [path.velocity, path.acceleration].map(|rate| sign * rate.dot(portal.normal()));
    // The falling root, in the form that has no cancellation.
    let fall = |gap: f64| {
        let root = Some(speed * speed - 2.0 * acceleration * gap).filter(|&square| square > 0.0)?.sqrt();
        let delay = if speed < 0.0 { 2.0 * gap / (root - speed) } else { (speed + root) / -acceleration };
        (speed < 0.0 || acceleration < 0.0).then_some(delay)
    };

    let thickness = portal.thickness();
    let clear = fall(gap + thickness)?;
    // The clock's round-off moves a fast body too.
    let band = 4.0 * thickness + ROUND_OFF * speed.abs() * path.time;
    let highest = gap + if speed > 0.0 { speed * speed / (-2.0 * acceleration) } else { 0.0 };
    let comes_from_the_other_side = if arrived {
        highest > thickness.max(if speed > 0.0 { 0.0 } else { band })
    } else {
        highest >= -band
    };
    (comes_from_the_other_side && clear <= until - path.time).then(|| fall(gap).unwrap_or(0.0).max(0.0))
}
