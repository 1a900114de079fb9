//! The pairs of parts that the crowd could bring together in this step, each with a lower bound on its distance.
//!
//! Each member of the crowd has an *envelope*, a box that holds it for a few steps. So has each *guest*: a flying,
//! kinematic or sleeping body nearby. A pair is listed while its envelopes overlap and one of the two is a member.
//! The lists are a cache. They only tell which pairs need no look, so no result depends on them.

use super::envelope::{Envelope, Pace, wander};
use super::near::{Near, list_parts, list_walls};
use super::stride::Stride;
use crate::body::Flags;
use crate::broad::{Copies, NONE, PairFinder};
use crate::math::{Aabb, Dimension, Each, Image, Vector};
use crate::sort::Sort;
use crate::step::state::{Pair, State};
use crate::tolerance::{CONTACT_GAP, ENVELOPE_SKIN, FAST, MOST_OVERLAPS};

/// The place of the proxy that stands for all fixed bodies.
pub(super) const FIXED: u32 = 0;

#[derive(Debug, Default)]
pub(super) struct Neighbourhood<D: Dimension> {
    /// Each listed body has a *proxy*: one place in these three.
    pub paces: Vec<Pace>,
    pub strides: Vec<Stride<D>>,
    pub envelopes: Vec<Envelope<D>>,
    pub pairs: Vec<Near<D>>,
    /// The bodies that pass too fast to be listed, and must look at the crowd themselves.
    pub strangers: Vec<u32>,
    pub doubtful: Vec<(u32, Pair)>,
    /// For each slot of the world, the place of its proxy, or `NONE`.
    pub places: Vec<u32>,
    free: Vec<u32>,
    /// The fixed parts that renewed members had listed, sorted.
    walls: Vec<Near<D>>,
    finder: PairFinder,
    copies: Copies,
    boxes: Vec<Aabb<D>>,
    indices: Vec<u32>,
    /// The places of the new ones among the boxes, and their overlaps while they are few.
    renewed: Vec<u32>,
    few: Vec<[u32; 2]>,
    nearby: Vec<u32>,
}

impl<D: Dimension> Neighbourhood<D> {
    pub fn clear(&mut self) {
        for envelope in self.envelopes.drain(..).filter(|envelope| envelope.body != NONE) {
            self.places[envelope.body as usize] = NONE;
        }
        self.paces.clear();
        self.strides.clear();
        self.pairs.clear();
        self.free.clear();
    }

    /// Lists every pair that the crowd's free paths can bring within the contact gap.
    pub fn update(&mut self, state: &mut State<D>) {
        if std::mem::take(&mut state.neighbours_lost) {
            self.clear();
        }
        self.places.resize(self.places.len().max(state.bodies.slots().len()), NONE);
        if self.paces.is_empty() {
            self.paces.push(Pace { yields: true, ..Pace::default() });
            self.strides.push(Stride::STILL);
            self.envelopes.push(Envelope::UNUSED);
        }
        for index in state.replaced.drain(..) {
            if let Some(pace) = self.paces.get_mut(self.places[index as usize] as usize) {
                pace.is_reset = true;
            }
        }
        for region in state.changed_walls.drain(..) {
            for (pace, envelope) in self.paces.iter_mut().zip(&self.envelopes) {
                pace.is_reset |= envelope.body != NONE && state.bodies.overlap(&envelope.bounds, &region);
            }
        }
        self.envelopes.iter_mut().for_each(|envelope| envelope.is_wanted = false);

        let region = self.enlist_members(state);
        let awake = self.enlist_guests(state, region);
        self.enlist_sleepers(state, state.grid.listed() > awake);

        let mut has_changed = false;
        for (place, (pace, envelope)) in (0..).zip(self.paces.iter_mut().zip(&mut self.envelopes)) {
            if envelope.body != NONE && !envelope.is_wanted {
                self.places[std::mem::replace(&mut envelope.body, NONE) as usize] = NONE;
                self.free.push(place);
                (pace.is_reset, pace.is_renewed) = (true, false);
            }
            has_changed |= pace.is_reset | pace.is_renewed;
        }
        if has_changed {
            self.list_pairs(state);
        }
    }

    /// Gives the box around their envelopes.
    fn enlist_members(&mut self, state: &mut State<D>) -> Aabb<D> {
        let mut region = Aabb { min: D::Vector::INFINITY, max: D::Vector::NEG_INFINITY };
        for place in 0..state.touching.len() {
            let index = state.touching[place];
            let body = &state.bodies[index];
            let stride = Stride::free(state, body);
            // Thousands of bodies that were put in one spot would make millions of pairs.
            let is_swamped = body.links().len() >= MOST_OVERLAPS
                && body.support.as_ref().is_some_and(|support| support.credit == f64::INFINITY);
            state.bodies[index].flags.set(Flags::UNLISTED, is_fast(&stride) || is_swamped);
            if !(is_fast(&stride) || is_swamped) {
                region = region.union(self.enlist(state, index, stride, true));
            }
        }
        region
    }

    /// Gives the number of bodies in the grid that are awake.
    fn enlist_guests(&mut self, state: &mut State<D>, region: Aabb<D>) -> usize {
        let (mut guests, mut awake) = (std::mem::take(&mut self.indices), 0);
        guests.clear();
        let (now, step, step_end) = (state.now, state.step, state.step_end);
        let wrap = state.bodies.wrap().copied();
        state.for_each_awake(|index, body| {
            let is_in_grid = !body.flags.has(Flags::SIDELINED);
            awake += usize::from(is_in_grid);
            if is_in_grid && !body.flags.has(Flags::TOUCHING) {
                let path = body.path.at(now);
                let radius = (1.0 + ENVELOPE_SKIN) * f64::from(body.reach) + path.top_speed(step) * step;
                let bounds = Aabb::around(path.position, radius);
                let is_near = match wrap {
                    None => region.overlaps(&bounds),
                    Some(wrap) => wrap.overlap(&region, &bounds),
                };
                if !body.is_dynamic() || is_near {
                    guests.push(index);
                }
            }
        });
        self.strangers.clear();
        for &index in &guests {
            // A new segment in the middle of the step would have to search all that the body carries.
            if !state.bodies[index].is_dynamic() && state.bodies[index].until < step_end {
                state.renew(index);
            }
            let stride = Stride::free(state, &state.bodies[index]);
            if is_fast(&stride) {
                self.strangers.push(index);
            } else {
                self.enlist(state, index, stride, false);
            }
        }
        self.indices = guests;
        awake
    }

    /// A sleeper stays while it has a pair. Only an envelope that is new can have reached another.
    fn enlist_sleepers(&mut self, state: &mut State<D>, any_sleeps: bool) {
        if !any_sleeps {
            return;
        }
        let mut nearby = std::mem::take(&mut self.nearby);
        for place in 0..self.paces.len() {
            let (pace, Envelope { body, bounds, is_wanted, .. }) =
                (&self.paces[place], self.envelopes[place]);
            if is_wanted && pace.is_member && pace.is_renewed {
                // The members' skin covers the contact gap.
                for image in state.bodies.images_near(&bounds) {
                    let region = state.bodies.region_for(&bounds, image);
                    for &index in &*state.grid.near(&region, &mut nearby) {
                        self.enlist_sleeper(state, index, &region);
                    }
                }
            } else if body != NONE && !is_wanted && self.envelopes[place].listed.is_some() {
                self.enlist_sleeper(state, body, &bounds);
            }
        }
        self.nearby = nearby;
    }

    /// If the body is asleep, and reaches into the region.
    #[inline]
    fn enlist_sleeper(&mut self, state: &mut State<D>, index: u32, region: &Aabb<D>) {
        let (body, place) = (&state.bodies[index], self.places[index as usize]);
        let is_wanted = place != NONE && self.envelopes[place as usize].is_wanted;
        if body.is_asleep()
            && !is_wanted
            && region.overlaps(&Aabb::around(body.path.position, f64::from(body.reach)))
        {
            self.enlist(state, index, Stride::free(state, body), false);
        }
    }

    /// Gives the envelope's bounds.
    #[inline]
    fn enlist(&mut self, state: &mut State<D>, index: u32, stride: Stride<D>, is_member: bool) -> Aabb<D> {
        if self.places[index as usize] == NONE {
            let place = self.free.pop().unwrap_or_else(|| {
                self.paces.push(Pace::default());
                self.strides.push(Stride::STILL);
                self.envelopes.push(Envelope::UNUSED);
                self.paces.len() as u32 - 1
            });
            (self.places[index as usize], self.paces[place as usize].is_reset) = (place, true);
        }
        let place = self.places[index as usize] as usize;
        let (pace, envelope, body) =
            (&mut self.paces[place], &mut self.envelopes[place], &mut state.bodies[index]);
        pace.is_reset |= pace.is_member != is_member;
        let stray = envelope.follow(body, &self.strides[place], stride.centre, state.now);
        pace.error = if pace.is_reset { 0.0 } else { stray };
        pace.contacts_changed = body.take_contacts_changed();
        (self.strides[place], pace.travel, pace.is_member) = (stride, stride.travel, is_member);
        (envelope.body, envelope.is_wanted) = (index, true);

        // No pair's size is above either body's reach.
        let bend = if is_member {
            0.0
        } else {
            body.path.acceleration.length() * state.step * state.step + wander(body, state.step)
        };
        let margin = CONTACT_GAP * stride.finite_reach() + bend;
        if pace.is_reset || envelope.listed.is_none() || !envelope.holds(body, &stride, margin) {
            envelope.renew(body, &stride, margin);
            pace.is_renewed = true;
        }
        envelope.bounds
    }

    fn list_pairs(&mut self, state: &State<D>) {
        let Self { paces, envelopes, pairs, walls, boxes, indices, finder, copies, renewed, few, .. } = self;
        walls.clear();
        pairs.retain(|near| {
            let [a, b] = near.proxies.each(|place| &paces[place as usize]);
            if a.is_reset | b.is_reset | !(a.is_renewed | b.is_renewed) {
                return !(a.is_reset | b.is_reset);
            }
            walls.extend((near.proxies[1] == FIXED).then_some(*near));
            let [a, b] = near.proxies.each(|place| &envelopes[place as usize].bounds);
            near.proxies[1] != FIXED && meet(state, [a, b], near.pair.image)
        });
        walls.order_by_key(|near| near.pair);

        indices.clear();
        boxes.clear();
        renewed.clear();
        for (place, (pace, envelope)) in (0..).zip(paces.iter().zip(&mut *envelopes)) {
            envelope.listed = envelope.listed.filter(|_| !pace.is_reset);
            if envelope.body != NONE {
                renewed.extend(pace.is_renewed.then_some(boxes.len() as u32));
                indices.push(place);
                boxes.push(envelope.bounds);
            }
            if pace.is_member && pace.is_renewed {
                list_walls(state, (place, envelope), walls, pairs);
            }
        }
        copies.add_to(boxes, &state.bodies);
        let overlaps = if renewed.len() <= FEW_RENEWED && state.bodies.wrap().is_none() {
            overlaps_of(renewed, boxes, few)
        } else {
            finder.find(boxes).expect("an envelope is a sound box")
        };
        for &found in overlaps {
            let Some((found, image)) = copies.originals(found, boxes) else { continue };
            let places = found.each(|found| indices[found as usize]);
            let [a, b] = places.each(|place| &paces[place as usize]);
            if !((a.is_renewed | b.is_renewed) & (a.is_member | b.is_member)) {
                continue;
            }
            let [a, b] = places.each(|place| &envelopes[place as usize]);
            let is_listed = a.listed.zip(b.listed).is_some_and(|(a, b)| meet(state, [&a, &b], image));
            if !is_listed && meet(state, [&a.bounds, &b.bounds], image) {
                list_parts(state, [(places[0], a.body), (places[1], b.body)], image, pairs);
            }
        }

        for (pace, envelope) in paces.iter_mut().zip(&mut *envelopes) {
            let is_idle = envelope.body == NONE || state.bodies[envelope.body].is_asleep();
            (pace.is_reset, pace.is_renewed, envelope.listed) =
                (false, false, (!is_idle).then_some(envelope.bounds));
        }
        for place in pairs.iter().flat_map(|near| near.proxies).filter(|&place| place != FIXED) {
            let envelope = &mut envelopes[place as usize];
            envelope.listed = Some(envelope.bounds);
        }
    }
}

/// Whether the first box overlaps this image of the second. The answer has the same round-off from either side.
#[inline(always)]
fn meet<D: Dimension>(state: &State<D>, [a, b]: [&Aabb<D>; 2], image: Image) -> bool {
    if image == Image::HOME {
        return a.overlaps(b);
    }
    let (a, b, image) = if image > Image::HOME { (a, b, image) } else { (b, a, -image) };
    a.overlaps(&b.shifted(state.bodies.shift(image)))
}

/// Up to so many new envelopes, it costs less to compare each with all than to sort all.
const FEW_RENEWED: usize = 24;

/// Each pair of overlapping boxes of which one is among the sorted `renewed`, once.
fn overlaps_of<'a, D: Dimension>(
    renewed: &[u32],
    boxes: &[Aabb<D>],
    found: &'a mut Vec<[u32; 2]>,
) -> &'a [[u32; 2]] {
    found.clear();
    for &own in renewed {
        let bounds = boxes[own as usize];
        let meets =
            |other: &Aabb<D>| (bounds.min - other.max).max(other.min - bounds.max).max_element() <= 0.0;
        let others = (0..).zip(boxes).filter(|(_, other)| meets(other)).map(|(other, _)| other);
        found.extend(
            others
                .filter(|other| *other > own || renewed.binary_search(other).is_err())
                .map(|other| [own, other]),
        );
    }
    found
}

fn is_fast<D: Dimension>(stride: &Stride<D>) -> bool {
    stride.shift.length() > FAST * stride.reach
}
