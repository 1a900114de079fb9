//! The step of `Correct` and `Uncorrected`: move, find overlaps, and give each body its deepest.

use super::overlap::{Found, Hit};
use super::{Correction, Method, Workspace};
use crate::body::{Flags, Material};
use crate::math::{Dimension, Vector};
use crate::parallel::Threads;
use crate::response::Touch;
use crate::step::patch::Patch;
use crate::step::{Engine, Event, Handler};
use crate::tolerance::{CONTACT_GAP, SAME_FACE};

impl<D: Dimension> Engine<D> {
    pub(super) fn step_and_correct(
        &mut self,
        threads: &Threads,
        work: &mut Workspace<D>,
        handler: &mut Option<Handler>,
    ) {
        let start = self.now;
        self.propose_paths(threads);
        for index in self.slot_numbers() {
            if self.is_astir(index) {
                self.begin_flight(index);
                self.log.discrete.too_fast += u64::from(self.outruns_its_size(index));
            }
        }

        self.now = self.step_end;
        self.find_overlaps(start, work);
        let Workspace { found, patches, touches, .. } = work;
        self.keep_deepest(found);
        for hit in found.hits.drain(..) {
            if self.are_present(hit.pair.bodies) {
                self.now = (self.step_end - hit.time_back).clamp(start, self.step_end);
                self.reflect(&hit, patches, touches, handler);
            }
        }
        self.land_all();

        // The order in which the sectors gave these must not reach the result.
        found.passing.sort_unstable_by_key(|pair| (pair.bodies, pair.parts));
        found.sensed.sort_unstable();
        for pair in found.passing.drain(..) {
            if self.are_present(pair.bodies) {
                self.let_pass(pair);
            }
        }
        for indices in found.sensed.drain(..) {
            if self.are_present(indices) {
                self.look_at_sensor(indices);
            }
        }
    }

    /// The handler may have removed one.
    pub(super) fn are_present(&self, indices: [u32; 2]) -> bool {
        indices.iter().all(|&index| self.bodies[index].flags.has(Flags::PRESENT))
    }

    /// Whether the step is too long for a thin wall to hold the body. A correction finds it up to a diameter
    /// on. Without one it stays there, and may begin its next step on the far side.
    #[inline]
    fn outruns_its_size(&self, index: u32) -> bool {
        let body = &self.bodies[index];
        let radii = if self.discrete.method == Method::Correct { 2.0 } else { 1.0 };
        let way = (body.centre_at(self.step_end) - body.path.position).length() + body.swing() * self.step;
        body.is_dynamic() && !body.is_sensor() && way >= radii * body.shape.least_thickness()
    }

    /// Leaves each dynamic body its deepest hit with a body that has no deeper one, and puts them in time
    /// order. Coming to rest at the step's end changes no path, so it is left to all that have no other hit.
    fn keep_deepest(&self, Found { hits, taken, .. }: &mut Found<D>) {
        let is_free = |hit: &Hit<D>| hit.rests && hit.time_back == 0.0;
        let name = |hit: &Hit<D>| (hit.pair.bodies, hit.pair.parts);
        hits.sort_unstable_by(|a, b| {
            is_free(a).cmp(&is_free(b)).then(b.depth.total_cmp(&a.depth)).then(name(a).cmp(&name(b)))
        });
        taken.clear();
        taken.resize(self.bodies.slots().len(), false);
        hits.retain(|hit| {
            let kept = hit.pair.bodies.iter().all(|&index| !taken[index as usize]);
            for index in hit.pair.bodies {
                taken[index as usize] |= kept && !is_free(hit) && self.bodies[index].is_dynamic();
            }
            kept
        });
        hits.sort_unstable_by(|a, b| b.time_back.total_cmp(&a.time_back).then(name(a).cmp(&name(b))));
    }

    /// Serves the hit where the two are now, and ends their step there.
    fn reflect(
        &mut self,
        hit: &Hit<D>,
        around: &mut Vec<Patch<D>>,
        touches: &mut Vec<Touch<D>>,
        handler: &mut Option<Handler>,
    ) {
        let pair = hit.pair;
        let mut ascending = pair.bodies;
        ascending.sort_unstable();
        let overshoot = ascending.map(|index| self.bodies[index].position_at(self.step_end));
        let dynamic = pair.bodies.map(|index| self.bodies[index].is_dynamic().then_some(index));
        dynamic.into_iter().flatten().for_each(|index| self.fly_to(index, self.now));

        let (patch, _) = self.touch_along(pair, hit.normal, self.now, touches);
        self.add_touches_across_seams(&patch, around, touches);
        let (movers, earlier) = (self.movers(pair), self.log.events.len());
        let material = Material::between(&self.bodies[pair.bodies[0]], &self.bodies[pair.bodies[1]]);
        // A kinematic body does not go back, so it takes along what it has hit.
        let pushing =
            if dynamic[1].is_none() { movers[1].velocity_at(touches[0].arms[1]) } else { D::Vector::ZERO };
        let drift = hit.normal * pushing.dot(hit.normal).min(0.0);
        self.collide(&patch, touches, movers, material, hit.rests, handler);

        let impact = self.log.events[earlier..].iter().find_map(|event| match event {
            Event::Impact(impact) => Some(*impact),
            _ => None,
        });
        let Hit { depth, central_speed, time_back, .. } = *hit;
        let correction = |impact| Correction { impact, depth, central_speed, time_back, overshoot };
        self.log.discrete.corrections.extend(impact.map(correction));

        for index in dynamic.into_iter().flatten() {
            if impact.is_none() && !hit.rests {
                // The game has let them pass.
                self.resume_flight(index);
            } else if time_back > 0.0 && self.is_astir(index) {
                self.end_flight(index, drift);
            }
        }
    }

    /// A body that lands across a seam lands on both sides of it at once.
    fn add_touches_across_seams(
        &self,
        patch: &Patch<D>,
        around: &mut Vec<Patch<D>>,
        touches: &mut Vec<Touch<D>>,
    ) {
        let [subject, ground] = patch.pair.bodies.map(|index| &self.bodies[index]);
        let one_piece = !ground.is_fixed() && ground.shape.part_count() == 1;
        if one_piece || subject.flags.has(Flags::ROUND) {
            return;
        }
        self.patches_around(patch.pair, patch.gap.max(0.0) + CONTACT_GAP * patch.size, around);
        for other in around.iter().filter(|other| other.pair != patch.pair) {
            if other.manifold.normal.dot(patch.manifold.normal) >= SAME_FACE {
                self.add_touches(other, patch.pair, touches);
            }
        }
    }
}
