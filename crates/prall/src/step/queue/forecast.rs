//! The search for one body's earliest event.
//!
//! The time of a pair's event follows from the two paths alone, from the later of their base times. "Now"
//! and the grid only decide which pairs are asked, so neither can change a bit of the result.

use fearless_simd::Simd;

use super::due::{Due, Kind};
use super::edges::next_edge;
use crate::body::{BodyState, Flags};
use crate::broad::{Course, NONE, Relation, part_relation, relation};
use crate::math::{Aabb, Dimension, Each, Image, Vector, larger, smaller};
use crate::query::convex::needs_search;
use crate::query::impact::{
    Finding, Moving, Search, ball_impact, first_impact, first_parting, path_in_frame_of, point_entry,
};
use crate::query::path::Path;
use crate::shape::Core;
use crate::step::culling::Culling;
use crate::step::state::{Contact, Pair, State, SweptSphere, WHOLE, gap_between};
use crate::tolerance::{CORE, LIVELY, ROUND_OFF, TIE, TOUCH};

pub(super) struct Forecast<'a, D: Dimension> {
    state: &'a State<D>,
    index: u32,
    body: &'a BodyState<D>,
    /// The earliest so far.
    pub due: Due,
    /// A little later, so that a tie with it is noticed.
    horizon: f64,
    pub parted: u32,
    /// That of the bodies that are being asked.
    pub image: Image,
    pub tests: u64,
    pub repeats: u64,
}

impl<'a, D: Dimension> Forecast<'a, D> {
    #[inline(always)]
    pub fn new(state: &'a State<D>, index: u32, due: Due) -> Self {
        let horizon = due.time + TIE * state.step;
        Self {
            state,
            index,
            body: &state.bodies[index],
            due,
            horizon,
            parted: NONE,
            image: Image::HOME,
            tests: 0,
            repeats: 0,
        }
    }

    #[inline(always)]
    fn offer(&mut self, due: Due) {
        let (time, tie) = (larger(due.time, self.state.now), TIE * self.state.step);
        let is_tied = (time - self.due.time).abs() <= tie;
        if time < self.due.time || (time == self.due.time && due.rank(self.index) < self.due.rank(self.index))
        {
            (self.due, self.horizon) = (Due { time, is_tied, ..due }, time + tie);
        } else {
            self.due.is_tied |= is_tied;
        }
    }

    #[inline]
    fn offer_pair(&mut self, time: f64, kind: Kind, pair: Pair) {
        let side = usize::from(pair.bodies[0] != self.index);
        let other = pair.bodies[1 - side];
        let parts = [pair.parts[side], pair.parts[1 - side]];
        self.offer(Due {
            other,
            stamp: self.state.bodies[other].stamp,
            parts,
            image: pair.image_from(self.index),
            ..Due::alone(time, kind, self.index)
        });
    }

    #[inline(always)]
    fn meets(&self, other: u32) -> bool {
        match relation(&self.state.bodies, self.index, other) {
            Relation::Ignore => false,
            Relation::Sense => !self.is_blind_to(other),
            Relation::Collide => true,
        }
    }

    fn is_blind_to(&self, other: u32) -> bool {
        (self.body.flags | self.state.bodies[other].flags).has(Flags::BLIND)
    }

    /// Asks one pair of this body's, by parts or whole.
    pub fn pair(&mut self, pair: Pair) {
        let index = pair.bodies[usize::from(pair.bodies[0] == self.index)];
        let other = &self.state.bodies[index];
        self.image = pair.image_from(self.index);
        if !other.is_fixed() {
            self.tests += 1;
            if pair.parts[0] == WHOLE || [self.body, other].iter().all(|body| body.flags.has(Flags::ROUND)) {
                self.moving_body(index);
            } else if let Some(start) = self.start_with(index) {
                self.parts(pair.bodies, pair.parts, start);
            }
        } else if pair.parts[0] == WHOLE {
            self.fixed_bodies();
        } else if self.meets(index) {
            self.parts(pair.bodies, pair.parts, self.body.path.time.max(other.path.time));
        }
    }

    #[inline(always)]
    pub fn moving_bodies<S: Simd>(&mut self, simd: S, course: &Course<D>, candidates: &mut [u32]) {
        if candidates.is_empty() {
            return;
        }
        self.tests += candidates.len() as u64;
        let near = self.state.grid.sift(simd, course, self.horizon, candidates);
        for &other in near {
            self.state.bodies.fetch_head(other);
            self.state.bodies.fetch_head(self.index);
        }
        for &other in near {
            if other == self.parted {
                self.repeats += 1;
            } else {
                self.moving_body(other);
            }
        }
    }

    #[inline(never)]
    fn moving_body(&mut self, index: u32) {
        let (body, other) = (self.body, &self.state.bodies[index]);
        let (Some(own), Some(others)) = (body.shape.as_ball(), other.shape.as_ball()) else {
            return self.moving_shape(index);
        };
        let mut radius = own + others;
        if body.support.is_some() || other.support.is_some() {
            let contact = self
                .state
                .contacts
                .between(body, index)
                .find(|(_, contact)| contact.pair.image_from(self.index) == self.image);
            let sunk = || {
                let size = own.min(others);
                Some(if self.state.may_sink([self.index, index]) { CORE * size } else { 0.0 })
            };
            match contact.map_or_else(sunk, |(_, contact)| contact.allowed_overlap()) {
                Some(depth) if depth < radius => radius -= depth,
                _ => return,
            }
        }
        if let Some(time) = self.entry(other, &self.path_of(other), radius).filter(|_| self.meets(index)) {
            self.offer(Due {
                other: index,
                stamp: other.stamp,
                image: self.image,
                ..Due::alone(time, Kind::Impact, self.index)
            });
        }
    }

    /// As seen from this body, from the later base time on.
    #[inline(always)]
    fn path_of(&self, other: &BodyState<D>) -> Path<D> {
        let mut path = other.path.relative_to(&self.body.path, larger(self.body.path.time, other.path.time));
        if self.image != Image::HOME {
            path.position += self.state.bodies.shift(self.image);
        }
        path
    }

    /// From one of the two bodies to the image of it that the other meets.
    #[inline(always)]
    fn shift_of(&self, index: u32) -> D::Vector {
        self.state.bodies.shift(if index == self.index { -self.image } else { self.image })
    }

    /// Nothing of this pair matters later.
    #[inline(always)]
    fn horizon(&self, other: &BodyState<D>) -> f64 {
        smaller(self.horizon, smaller(self.body.until, other.until))
    }

    /// When the other's pivot, on `path`, comes within `radius` of this one's.
    #[inline(always)]
    fn entry(&self, other: &BodyState<D>, path: &Path<D>, radius: f64) -> Option<f64> {
        let horizon = self.horizon(other);
        let time = path.time_after(point_entry(path, radius, horizon.next_up() - path.time)?);
        (time <= horizon).then_some(time)
    }

    /// When the search of a moving body's parts begins: once the bounding spheres overlap. None if there is none.
    #[inline]
    fn start_with(&self, index: u32) -> Option<f64> {
        let (body, other) = (self.body, &self.state.bodies[index]);
        let path = self.path_of(other);
        let reach = f64::from(body.reach) + f64::from(other.reach);
        let start =
            if path.position.length() <= reach { Some(path.time) } else { self.entry(other, &path, reach) };
        start.filter(|_| !(is_still(body) && is_still(other)) && self.meets(index))
    }

    #[inline(never)]
    fn moving_shape(&mut self, index: u32) {
        let (body, other) = (self.body, &self.state.bodies[index]);
        let (Some(start), horizon) = (self.start_with(index), self.horizon(other)) else { return };
        if body.shape.part_count() == 1 && other.shape.part_count() == 1 {
            return self.parts([self.index, index], [0; 2], start);
        }
        let sides = [(self.index, body), (index, other)];
        let [(few, guest), (many, host)] =
            if body.shape.part_count() <= other.shape.part_count() { sides } else { [sides[1], sides[0]] };
        let path = Path { position: guest.path.position + self.shift_of(few), ..guest.path };
        let sweep =
            self.sweep(&path, f64::from(guest.reach), Some(host), [start.max(self.state.now), horizon]);
        self.parts_along(&sweep, [few, many], start);
    }

    #[inline(never)]
    pub fn fixed_bodies(&mut self) {
        let bodies = &self.state.bodies;
        let (now, speed) =
            (self.state.now, self.body.path.velocity_after(self.state.now - self.body.path.time).length());
        let ahead = (now + (self.state.grid.lookahead() / speed).max(self.state.step)).next_up();
        self.offer(Due::alone(ahead, Kind::Recheck, self.index));
        let sweep = self.sweep(&self.body.path, f64::from(self.body.reach), None, [now, self.horizon]);
        let Some(wrap) = bodies.wrap() else { return self.walls_along(&sweep) };
        // On an axis that wraps, the path either ends at an edge or does not move.
        let mut region = Aabb::<D>::around(sweep.origin, 0.0);
        for axis in wrap.axes().filter(|&axis| sweep.velocity[axis] != 0.0) {
            let end = sweep.origin[axis] + sweep.velocity[axis] * sweep.span_until(self.horizon);
            let end = end.clamp(wrap.bounds().min[axis], wrap.bounds().max[axis]);
            (region.min[axis], region.max[axis]) = (end.min(sweep.origin[axis]), end.max(sweep.origin[axis]));
        }
        for image in bodies.images_near(&region.grown(sweep.radius)) {
            self.image = image;
            self.walls_along(&sweep.shifted(-bodies.shift(image)));
        }
    }

    #[inline]
    fn walls_along(&mut self, sweep: &SweptSphere<D>) {
        let (bodies, fixed) = (&self.state.bodies, &self.state.fixed);
        let span = sweep.span_until(self.horizon);
        fixed.sweep(bodies, [sweep.origin, sweep.velocity], sweep.radius, span, |index| {
            if self.meets(index) && bodies.has_image(index, self.image) {
                let host = &bodies[index];
                let pose = crate::math::Pose { position: host.path.position, rotation: host.rotation };
                let (sweep, start) = (sweep.inside(&pose), self.body.path.time.max(host.path.time));
                match self.as_free_ball().filter(|_| host.groups().is_none() && !host.turns()) {
                    Some(radius) => self.ball_along(&sweep, index, radius, start),
                    None => self.parts_along(&sweep, [self.index, index], start),
                }
            }
            sweep.span_until(self.horizon)
        });
    }

    /// The body's radius, if it is a ball that meets every part of a wall at first touch.
    #[inline]
    fn as_free_ball(&self) -> Option<f64> {
        let body = self.body;
        let is_free =
            body.is_dynamic() && !body.on_chord() && body.links().is_empty() && body.groups().is_none();
        body.shape.as_ball().filter(|_| is_free)
    }

    /// As [`Self::parts_along`], for such a ball and a fixed body. All segments and triangles share one path then.
    fn ball_along(&mut self, sweep: &SweptSphere<D>, wall: u32, radius: f64, start: f64) {
        let (bodies, whole) =
            (&self.state.bodies, Pair { bodies: [self.index, wall], parts: [0; 2], image: self.image });
        let path = path_in_frame_of(&whole.flight(bodies, 1), &self.body.flight(), D::Vector::ZERO, start);
        let host = &bodies[wall];
        sweep.for_each_part(&host.shape, self.horizon, |part| {
            let (convex, parts) = (host.shape.part(part), [0, part]);
            if matches!(convex.core, Core::Segment(_) | Core::Triangle(_)) {
                self.tests += 1;
                if let Some(time) =
                    ball_impact(&path, &convex.core, radius + convex.radius, self.horizon(host))
                {
                    self.offer_pair(time, Kind::Impact, Pair { parts, ..whole });
                }
            } else {
                self.parts(whole.bodies, parts, start);
            }
            self.horizon
        });
    }

    /// A swept sphere, and another search at its end if it falls short.
    #[inline]
    fn sweep(
        &mut self,
        path: &Path<D>,
        radius: f64,
        frame: Option<&BodyState<D>>,
        span: [f64; 2],
    ) -> SweptSphere<D> {
        let sweep = SweptSphere::new(path, radius, frame, span, 0.25 * self.state.step);
        if sweep.to < span[1] {
            self.offer(Due::alone(sweep.to, Kind::Recheck, self.index));
        }
        sweep
    }

    /// Asks the pairs of parts along the swept sphere of `guest`, which is in `host`'s frame.
    #[inline]
    fn parts_along(&mut self, sweep: &SweptSphere<D>, pair: [u32; 2], start: f64) {
        let [guest, host] = pair.map(|index| &self.state.bodies[index]);
        sweep.for_each_part(&host.shape, self.horizon, |host_part| {
            if guest.shape.part_count() == 1 {
                self.parts(pair, [0, host_part], start);
                return self.horizon;
            }
            // The guest has a tree too. Search it with a ball around the host's part.
            let (bounds, span) =
                (host.shape.part_bounds(host_part), [sweep.from, sweep.to.min(self.horizon)]);
            let radius = bounds.half_extents().length();
            let mut path = host.path.at(span[0]);
            if radius.is_finite() {
                path.position = host.flight().pose_at(span[0]).transform_point(bounds.centre());
            }
            path.position += self.shift_of(pair[1]);
            let sway = if host.turns() { host.swing() * (span[1] - span[0]) } else { 0.0 };
            self.sweep(&path, radius + sway, Some(guest), span).for_each_part(
                &guest.shape,
                self.horizon,
                |guest_part| {
                    self.parts(pair, [guest_part, host_part], start);
                    self.horizon
                },
            );
            self.horizon
        });
    }

    fn parts(&mut self, indices: [u32; 2], parts: [u32; 2], start: f64) {
        let State { bodies, contacts, .. } = self.state;
        let pair = Pair::new(
            bodies,
            indices,
            parts,
            if indices[0] == self.index { self.image } else { -self.image },
        );
        let [a, b] = pair.bodies.each(|index| &bodies[index]);
        self.tests += u64::from(b.is_fixed());
        match part_relation(bodies, pair.bodies, pair.parts) {
            Some(Relation::Ignore) => return,
            Some(Relation::Sense) if (a.flags | b.flags).has(Flags::BLIND) => return,
            _ => {}
        }

        let mut search = Search {
            start,
            end: a.until.min(b.until),
            horizon: self.horizon,
            depth: 0.0,
            size: 0.0,
            hint: Default::default(),
            is_lossy: false,
        };
        if let Some(contact) = contacts.governing(bodies, pair).map(|contact| &contacts[contact]) {
            match contact.allowed_overlap() {
                Some(depth) if depth == 0.0 || !self.stays_clear_of_core(contact, depth, a, b) => {
                    search.depth = depth
                }
                _ => return,
            }
            (search.hint, search.size) = (contact.normal.to_3d(), contact.size);
        } else {
            search.size = pair.size(bodies);
            search.depth = if self.state.may_sink(pair.bodies) { CORE * search.size } else { 0.0 };
        }
        if search.depth > 0.0 {
            search.end = search.end.min(self.state.step_end);
        }

        let (flights, parts) = (
            [a.flight(), pair.flight(bodies, 1)],
            [a.shape.part(pair.parts[0]), b.shape.part(pair.parts[1])],
        );
        search.is_lossy = D::AXES == 3
            && needs_search(&parts[0].core, &parts[1].core)
            && self.state.material(pair).restitution < LIVELY;
        let [a, b] = [0, 1].each(|side| Moving { flight: &flights[side], part: &parts[side] });
        match first_impact(a, b, &search) {
            Some(Finding::At(time)) => self.offer_pair(time, Kind::Impact, pair),
            Some(Finding::NotBefore(time)) => self.offer_pair(time, Kind::Retry, pair),
            None => {}
        }
    }

    /// Nearly every resting pair moves too little in a step to need a search.
    fn stays_clear_of_core(
        &self,
        contact: &Contact<D>,
        core: f64,
        a: &BodyState<D>,
        b: &BodyState<D>,
    ) -> bool {
        let span = self.state.step_end - contact.measured;
        let speed = a.path.relative_to(&b.path, contact.measured).top_speed(span) + a.swing() + b.swing();
        let unchanged = contact.drift.is_some() && a.path.time.max(b.path.time) <= contact.measured;
        unchanged && speed * span < 0.5 * (contact.gap + core)
    }

    #[inline(always)]
    pub fn edges(&mut self) {
        if let Some(due) = self.state.bodies.wrap().and_then(|wrap| next_edge(self.state, wrap, self.index)) {
            self.offer(due);
        }
    }

    #[inline(always)]
    pub fn portals(&mut self, culling: &Culling<D>) {
        if let Some((time, portal)) = culling.next_portal(self.state, self.index, self.horizon) {
            self.offer(Due { parts: [portal; 2], ..Due::alone(time, Kind::Portal, self.index) });
        }
    }

    pub fn partings(&mut self) {
        let State { bodies, contacts, .. } = self.state;
        for link in self.body.links() {
            let (contact, other) = (&contacts[link.contact], &bodies[link.other]);
            // A body that is still to be predicted asks for itself, but a fixed one never does.
            if contact.is_solid()
                || self.is_blind_to(link.other)
                || (other.flags.has(Flags::CHANGED) && !other.is_fixed())
            {
                continue;
            }
            let pair = contact.pair;
            let [a, b] = pair.bodies.each(|index| &bodies[index]);
            let path = pair
                .flight(bodies, 1)
                .path
                .relative_to(&a.path, a.path.time.max(b.path.time).max(contact.measured));
            let size = pair.size(bodies);
            let search = Search {
                start: path.time,
                end: a.until.min(b.until),
                horizon: self.horizon,
                depth: 0.0,
                size,
                hint: Default::default(),
                is_lossy: false,
            };
            // Leaving takes a little more than entering, so that a graze cannot do both for ever.
            let clearance = TOUCH * size + 16.0 * ROUND_OFF * a.path.position.length();
            if let (Some(own), Some(others)) = (a.shape.as_ball(), b.shape.as_ball()) {
                let delay = path.leaves_for_good(own + others + clearance);
                if delay.is_finite() {
                    self.offer_pair(path.time + delay.max(0.0), Kind::Parting, pair);
                    continue;
                }
            }
            let gap = |delay: f64| gap_between(bodies, pair, [path.time, delay], size) - clearance;
            match first_parting(gap, &path, (a.swing() + b.swing()).min(f64::MAX), &search) {
                Some(Finding::At(time)) => self.offer_pair(time, Kind::Parting, pair),
                Some(Finding::NotBefore(time)) => self.offer_pair(time, Kind::PartingRetry, pair),
                None => {}
            }
        }
    }
}

#[inline]
pub(super) fn is_still<D: Dimension>(body: &BodyState<D>) -> bool {
    body.path.velocity == D::Vector::ZERO && body.path.acceleration == D::Vector::ZERO && !body.turns()
}
