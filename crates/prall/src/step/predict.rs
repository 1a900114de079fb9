//! Finding a body's earliest event.
//!
//! The time of a pair's event follows from the two paths alone, from the later of their base times. "Now"
//! and the grid only decide which pairs are asked, so neither can change a bit of the result.

use super::Engine;
use super::calendar::{Due, Kind};
use super::contact::{Contact, Pair, WHOLE};
use super::corridor::Corridor;
use super::patch::gap_between;
use crate::body::{BodyState, Flags};
use crate::broad::{NONE, Relation, relation};
use crate::math::{Dimension, Each, Vector};
use crate::query::impact::{Finding, Moving, Search, first_impact, first_parting, point_entry};
use crate::query::path::Path;
use crate::tolerance::{ROUND_OFF, TOUCH};

impl<D: Dimension> Engine<D> {
    /// Predicts every marked body. The two that have `parted` have just bounced, and cannot meet again.
    pub(super) fn predict_changed(&mut self, parted: Option<[u32; 2]>) {
        self.watch_bubbles();
        let mut candidates = std::mem::take(&mut self.scratch.candidates);

        for place in 0..self.changed.len() {
            let index = self.changed[place];
            let body = &mut self.bodies[index];
            // The slot may be listed twice, or be empty, after a removal.
            if !body.flags.has(Flags::CHANGED) {
                continue;
            }
            body.flags.set(Flags::CHANGED, false);
            if body.is_fixed() {
                continue;
            }
            let exit_time = if body.flags.has(Flags::SIDELINED) {
                f64::INFINITY
            } else {
                self.grid.place(index, body, self.now)
            };
            let neighbours = self.grid.neighbours(index, &mut candidates);
            let neighbours = self.screen(index, neighbours);
            let mut forecast =
                Forecast::new(self, index, Due::alone(self.bodies[index].until, Kind::PathEnd, index));
            if let Some([a, b]) = parted.filter(|pair| pair.contains(&index)) {
                forecast.parted = a + b - index;
            }
            // The body finds itself among them.
            forecast.tests -= i64::from(!neighbours.is_empty());
            forecast.moving_bodies(neighbours);
            forecast.fixed_bodies();
            forecast.partings();
            forecast.portals();
            let (due, tests, repeats) = (forecast.due, forecast.tests, forecast.repeats);
            self.log.skipped.repeated_pairs += repeats;
            self.grid.publish(index, &self.bodies[index], self.gravity);
            self.queue(index, due, exit_time, tests);
        }
        self.changed.clear();
        self.scratch.candidates = candidates;
    }

    /// The body leaves its cell. Its event stands unless a new neighbour has an earlier one.
    pub(super) fn cross(&mut self, index: u32) {
        let mut candidates = std::mem::take(&mut self.scratch.candidates);
        let (exit_time, neighbours) =
            self.grid.cross(index, &self.bodies[index], self.now, self.tick, &mut candidates);
        let neighbours = self.screen(index, neighbours);
        let mut forecast = Forecast::new(self, index, self.calendar.due(index));
        forecast.moving_bodies(neighbours);
        self.queue(index, forecast.due, exit_time, forecast.tests);
        self.scratch.candidates = candidates;
    }

    #[inline]
    fn queue(&mut self, index: u32, due: Due, exit_time: f64, tests: i64) {
        self.log.pair_tests += tests.max(0) as u64;
        let exit_time = exit_time.max(self.now);
        // A chord needs no event at its end, where the next step replaces it.
        if due.time == self.step_end && exit_time >= due.time && self.bodies[index].flags.has(Flags::CHORD) {
            self.calendar.cancel(index);
        } else {
            self.calendar.set(index, due, exit_time);
        }
    }
}

/// The search for one body's earliest event.
struct Forecast<'a, D: Dimension> {
    engine: &'a Engine<D>,
    index: u32,
    body: &'a BodyState<D>,
    /// The earliest so far.
    due: Due,
    parted: u32,
    tests: i64,
    repeats: u64,
}

impl<'a, D: Dimension> Forecast<'a, D> {
    #[inline]
    fn new(engine: &'a Engine<D>, index: u32, due: Due) -> Self {
        Self { engine, index, body: &engine.bodies[index], due, parted: NONE, tests: 0, repeats: 0 }
    }

    #[inline]
    fn offer(&mut self, due: Due) {
        let due = Due { time: due.time.max(self.engine.now), ..due };
        if due.time < self.due.time
            || (due.time == self.due.time && due.rank(self.index) < self.due.rank(self.index))
        {
            self.due = due;
        }
    }

    #[inline]
    fn offer_pair(&mut self, time: f64, kind: Kind, pair: Pair) {
        let side = usize::from(pair.bodies[0] != self.index);
        let other = pair.bodies[1 - side];
        let parts = [pair.parts[side], pair.parts[1 - side]];
        self.offer(Due {
            other,
            stamp: self.engine.bodies[other].stamp,
            parts,
            ..Due::alone(time, kind, self.index)
        });
    }

    #[inline]
    fn meets(&self, other: u32) -> bool {
        match relation(&self.engine.bodies, self.index, other) {
            Relation::Ignore => false,
            Relation::Sense => !self.engine.blind,
            Relation::Collide => true,
        }
    }

    #[inline]
    fn moving_bodies(&mut self, candidates: &mut [u32]) {
        self.tests += candidates.len() as i64;
        let Engine { grid, now, .. } = self.engine;
        for &other in grid.sift(grid.course(self.index, self.body), [*now, self.due.time], candidates) {
            if other == self.index {
                continue;
            }
            if other == self.parted {
                self.repeats += 1;
            } else {
                self.moving_body(other);
            }
        }
    }

    #[inline]
    fn moving_body(&mut self, index: u32) {
        let (body, other) = (self.body, &self.engine.bodies[index]);
        let path = other.path.relative_to(&body.path, body.path.time.max(other.path.time));
        let end = body.until.min(other.until);
        let horizon = self.due.time.min(end);
        let entry = |radius: f64| {
            let time = path.time_after(point_entry(&path, radius, horizon.next_up() - path.time)?);
            (time <= horizon).then_some(time)
        };

        if let (Some(own), Some(others)) = (body.shape.as_ball(), other.shape.as_ball()) {
            let Some(time) = entry(own + others).filter(|_| self.meets(index)) else { return };
            let pair = Pair::new(&self.engine.bodies, [self.index, index], [0; 2]);
            let time = match self.engine.contacts.between(body, index).next() {
                Some((_, contact)) if contact.is_guarded() && contact.core < own + others => {
                    entry(own + others - contact.core)
                }
                _ if self
                    .engine
                    .contacts
                    .between(body, index)
                    .any(|(_, contact)| contact.is_guarded() || !contact.is_solid()) =>
                {
                    None
                }
                _ => Some(time),
            };
            return time.into_iter().for_each(|time| self.offer_pair(time, Kind::Impact, pair));
        }

        let reach = f64::from(body.reach) + f64::from(other.reach);
        let start = if path.position.length() <= reach { Some(path.time) } else { entry(reach) };
        let Some(start) = start.filter(|_| !(is_still(body) && is_still(other)) && self.meets(index)) else {
            return;
        };
        if body.shape.part_count() == 1 && other.shape.part_count() == 1 {
            return self.parts([self.index, index], [0; 2], start);
        }
        let sides = [(self.index, body), (index, other)];
        let [(few, guest), (many, host)] =
            if body.shape.part_count() <= other.shape.part_count() { sides } else { [sides[1], sides[0]] };
        let corridor = self.corridor(
            &guest.path,
            f64::from(guest.reach),
            Some(host),
            [start.max(self.engine.now), horizon],
        );
        self.parts_along(&corridor, [few, many], start);
    }

    fn fixed_bodies(&mut self) {
        if is_still(self.body) {
            return;
        }
        let (bodies, fixed) = (&self.engine.bodies, &self.engine.fixed);
        if fixed.is_empty() {
            return;
        }
        let (now, speed) =
            (self.engine.now, self.body.path.velocity_after(self.engine.now - self.body.path.time).length());
        let ahead = (now + (self.engine.grid.lookahead() / speed).max(self.engine.step)).next_up();
        self.offer(Due::alone(ahead, Kind::Recheck, self.index));
        let corridor = self.corridor(&self.body.path, f64::from(self.body.reach), None, [now, self.due.time]);
        let span = corridor.span_until(self.due.time);
        fixed.sweep(bodies, [corridor.origin, corridor.velocity], corridor.radius, span, |index| {
            if self.meets(index) {
                let host = &bodies[index];
                let pose = crate::math::Pose { position: host.path.position, rotation: host.rotation };
                self.parts_along(
                    &corridor.inside(&pose),
                    [self.index, index],
                    self.body.path.time.max(host.path.time),
                );
            }
            corridor.span_until(self.due.time)
        });
    }

    /// A corridor, and another search at its end if it falls short.
    #[inline]
    fn corridor(
        &mut self,
        path: &Path<D>,
        radius: f64,
        frame: Option<&BodyState<D>>,
        span: [f64; 2],
    ) -> Corridor<D> {
        let corridor = Corridor::new(path, radius, frame, span, 0.25 * self.engine.step);
        if corridor.to < span[1] {
            self.offer(Due::alone(corridor.to, Kind::Recheck, self.index));
        }
        corridor
    }

    /// Asks the pairs of parts along the corridor of `guest`, which is in `host`'s frame.
    #[inline]
    fn parts_along(&mut self, corridor: &Corridor<D>, pair: [u32; 2], start: f64) {
        let [guest, host] = pair.map(|index| &self.engine.bodies[index]);
        corridor.for_each_part(&host.shape, self.due.time, |host_part| {
            if guest.shape.part_count() == 1 {
                self.parts(pair, [0, host_part], start);
                return self.due.time;
            }
            // The guest has a tree too. Search it with a ball around the host's part.
            let (bounds, span) =
                (host.shape.part_bounds(host_part), [corridor.from, corridor.to.min(self.due.time)]);
            let radius = bounds.half_extents().length();
            let mut path = host.path.at(span[0]);
            if radius.is_finite() {
                path.position = host.flight().pose_at(span[0]).transform_point(bounds.centre());
            }
            let sway = if host.turns() { host.swing() * (span[1] - span[0]) } else { 0.0 };
            self.corridor(&path, radius + sway, Some(guest), span).for_each_part(
                &guest.shape,
                self.due.time,
                |guest_part| {
                    self.parts(pair, [guest_part, host_part], start);
                    self.due.time
                },
            );
            self.due.time
        });
    }

    fn parts(&mut self, indices: [u32; 2], parts: [u32; 2], start: f64) {
        let Engine { bodies, contacts, .. } = self.engine;
        let pair = Pair::new(bodies, indices, parts);
        let [a, b] = pair.bodies.each(|index| &bodies[index]);
        self.tests += i64::from(b.is_fixed());

        let mut search = Search {
            start,
            end: a.until.min(b.until),
            horizon: self.due.time,
            depth: 0.0,
            size: 0.0,
            hint: Default::default(),
        };
        for (_, contact) in contacts.between(a, pair.bodies[1]) {
            if contact.pair.parts == [WHOLE; 2] || (contact.pair.parts == pair.parts && !contact.is_solid()) {
                return;
            }
            if contact.pair.parts == pair.parts {
                search.hint = contact.normal.to_3d();
            }
            if contact.pair.parts == pair.parts && contact.is_guarded() {
                if self.stays_clear_of_core(contact, a, b) {
                    return;
                }
                (search.depth, search.end) = (contact.core, search.end.min(self.engine.step_end));
            }
        }
        search.size = pair.size(bodies);

        let (flights, parts) =
            ([a.flight(), b.flight()], [a.shape.part(pair.parts[0]), b.shape.part(pair.parts[1])]);
        let [a, b] = [0, 1].each(|side| Moving { flight: &flights[side], part: &parts[side] });
        match first_impact(a, b, &search) {
            Some(Finding::At(time)) => self.offer_pair(time, Kind::Impact, pair),
            Some(Finding::NotBefore(time)) => self.offer_pair(time, Kind::Look, pair),
            None => {}
        }
    }

    /// Nearly every resting pair moves too little in a step to need a search.
    fn stays_clear_of_core(&self, contact: &Contact<D>, a: &BodyState<D>, b: &BodyState<D>) -> bool {
        let span = self.engine.step_end - contact.measured;
        let speed = a.path.relative_to(&b.path, contact.measured).top_speed(span) + a.swing() + b.swing();
        let unchanged = a.path.time.max(b.path.time) <= contact.measured;
        contact.core == f64::INFINITY || (unchanged && speed * span < 0.5 * (contact.gap + contact.core))
    }

    #[inline]
    fn portals(&mut self) {
        if let Some((time, portal)) = self.engine.next_portal(self.index, self.due.time) {
            self.offer(Due { parts: [portal; 2], ..Due::alone(time, Kind::Portal, self.index) });
        }
    }

    fn partings(&mut self) {
        let Engine { bodies, contacts, blind, .. } = self.engine;
        for link in self.body.links() {
            let (contact, other) = (&contacts[link.contact], &bodies[link.other]);
            // A body that is still to be predicted asks for itself, but a fixed one never does.
            if contact.is_solid() || *blind || (other.flags.has(Flags::CHANGED) && !other.is_fixed()) {
                continue;
            }
            let pair = contact.pair;
            let [a, b] = pair.bodies.each(|index| &bodies[index]);
            let path = b.path.relative_to(&a.path, a.path.time.max(b.path.time));
            let size = pair.size(bodies);
            let search = Search {
                start: path.time,
                end: a.until.min(b.until),
                horizon: self.due.time,
                depth: 0.0,
                size,
                hint: Default::default(),
            };
            // Leaving takes a little more than entering, so that a graze cannot do both for ever.
            let clearance = TOUCH * size + 16.0 * ROUND_OFF * a.path.position.length();
            let gap = |delay: f64| gap_between(bodies, pair, [path.time, delay], size) - clearance;
            match first_parting(gap, &path, (a.swing() + b.swing()).min(f64::MAX), &search) {
                Some(Finding::At(time)) => self.offer_pair(time, Kind::Parting, pair),
                Some(Finding::NotBefore(time)) => self.offer_pair(time, Kind::PartingLook, pair),
                None => {}
            }
        }
    }
}

#[inline]
fn is_still<D: Dimension>(body: &BodyState<D>) -> bool {
    body.path.velocity == D::Vector::ZERO && body.path.acceleration == D::Vector::ZERO && !body.turns()
}
