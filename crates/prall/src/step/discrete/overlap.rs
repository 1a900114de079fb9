//! The overlaps at the end of a whole step: how deep they are, from which side, and how far back they lead.

use super::{Method, Workspace};
use crate::body::{Flags, Material};
use crate::broad::Relation;
use crate::math::{Dimension, Pose, Vector};
use crate::query::convex::{for_each_axis, gap_along, separation};
use crate::response::Touch;
use crate::shape::{Convex, Core};
use crate::step::Engine;
use crate::step::contact::Pair;
use crate::step::patch::{Patch, placed_parts};
use crate::tolerance::{CONTACT_GAP, CORE, JOSTLE, LIVELY, NEGLIGIBLE, ROUND_OFF, SAME_SIDE, SLOW, TOUCH};

/// An overlap that is still closing, or that has stopped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit<D: Dimension> {
    pub pair: Pair,
    /// From subject to ground, on the side where the step began.
    pub normal: D::Vector,
    pub depth: f64,
    pub central_speed: f64,
    pub time_back: f64,
    /// The two are handed to the solver, and do not bounce.
    pub rests: bool,
}

#[derive(Debug, Default)]
pub(super) struct Found<D: Dimension> {
    pub hits: Vec<Hit<D>>,
    /// Pairs that a one-way surface lets through.
    pub passing: Vec<Pair>,
    /// Close pairs with a sensor.
    pub sensed: Vec<[u32; 2]>,
    /// For each slot, whether the body has its one impact of the step.
    pub taken: Vec<bool>,
}

impl<D: Dimension> Engine<D> {
    /// Looks at the bodies where they are now, after the step from `start`.
    pub(super) fn find_overlaps(&mut self, start: f64, work: &mut Workspace<D>) {
        let Workspace { search, patches, touches, found, .. } = work;
        self.find_close_pairs(0.0, search);
        for &(indices, relation) in &search.pairs {
            if relation == Relation::Sense {
                found.sensed.push(indices);
            } else if !self.is_carried(indices) {
                patches.clear();
                self.patches_between(indices, 0.0, patches);
                self.judge(patches, start, touches, found);
            }
        }

        let mut tests = 0;
        for index in self.slot_numbers().filter(|&index| !self.fixed.is_empty() && self.is_astir(index)) {
            patches.clear();
            let mut last = None;
            self.for_each_wall_near(index, 0.0, |wall, relation, _| {
                tests += 1;
                match relation {
                    _ if last.replace(wall) == Some(wall) => {}
                    Relation::Sense => found.sensed.push([index, wall]),
                    _ => self.patches_between([index, wall], 0.0, patches),
                }
            });
            self.judge(patches, start, touches, found);
        }
        self.log.pair_tests += tests;
    }

    /// Whether the solver already keeps all of these two apart.
    fn is_carried(&self, [a, b]: [u32; 2]) -> bool {
        self.contacts.between(&self.bodies[a], b).any(|(_, contact)| contact.is_guarded())
            && [a, b].iter().all(|&index| self.bodies[index].shape.part_count() == 1)
    }

    /// `patches` are all that one body has with one surface.
    fn judge(&self, patches: &[Patch<D>], start: f64, touches: &mut Vec<Touch<D>>, found: &mut Found<D>) {
        for patch in patches {
            let Patch { pair, size, .. } = *patch;
            let noise = 4.0 * ROUND_OFF * self.bodies[pair.bodies[0]].path.position.length();
            let carried =
                self.contacts.find(&self.bodies, pair).is_some_and(|at| self.contacts[at].is_guarded());
            if patch.gap > -TOUCH * size - noise || carried || patch.is_ghost(patches, &self.bodies) {
                continue;
            }
            let before = placed_parts(&self.bodies, pair, start);
            let normal = entry_normal(&before, &placed_parts(&self.bodies, pair, self.now), patch);
            let (seen, central_speed) = self.touch_along(pair, normal, self.now, touches);
            // What counts for a one-way surface is how far in the body was when the step began.
            let arrival = Patch { gap: gap_along(&before[0], &before[1], normal), ..seen };
            if self.passes_one_way(&arrival, touches[0].velocity(&self.movers(pair))) {
                found.passing.push(pair);
            } else {
                found.hits.extend(self.hit(&seen, central_speed, start, touches));
            }
        }
    }

    fn hit(&self, patch: &Patch<D>, speed: f64, start: f64, touches: &mut Vec<Touch<D>>) -> Option<Hit<D>> {
        let (pair, normal, depth) = (patch.pair, patch.manifold.normal, -patch.gap);
        let rests = self.settles(patch, speed);
        if !rests && speed <= 0.0 {
            return None;
        }
        // A body that slides on to the next piece of floor must not lose its step.
        let stays = self.discrete.method == Method::Uncorrected
            || (rests && (depth <= CONTACT_GAP * patch.size || speed * self.step < SLOW * patch.size));
        let mut time_back = if stays { 0.0 } else { (depth / speed).min(self.step) };
        // Gravity or spin may have turned the two round since. Back there, nothing could be reflected.
        if !stays && self.touch_along(pair, normal, (self.now - time_back).max(start), touches).1 <= 0.0 {
            time_back = 0.0;
        }
        Some(Hit { pair, normal, depth, central_speed: speed, time_back, rests })
    }

    /// Whether a pair that overlaps at this central speed is at rest, as far as steps of this length can tell.
    fn settles(&self, patch: &Patch<D>, speed: f64) -> bool {
        let [a, b] = patch.pair.bodies.map(|index| &self.bodies[index]);
        let restitution = Material::between(a, b).restitution;
        let approach = speed.abs() * self.step / patch.size;
        let gain = (a.path.acceleration - b.path.acceleration).dot(patch.manifold.normal) * self.step;
        let settled = [a, b].iter().all(|body| {
            !body.is_dynamic()
                || body.flags.has(Flags::TOUCHING | Flags::ASLEEP)
                || self.now - body.last_impact < 2.0 * self.step
        });
        let slides = a.flags.has(Flags::CHORD) && !b.is_dynamic();
        // It is no faster than one step's fall would make it, or would not be after its bounce.
        let is_pressed = speed > 0.0 && speed * restitution.max(0.5) <= gain * (1.0 + SLOW);
        let jostles = approach < JOSTLE && restitution < LIVELY && self.is_in_pile(patch.pair);
        approach < NEGLIGIBLE
            || is_pressed
            || jostles
            || (approach < SLOW && (slides || (settled && restitution < 1.0)))
    }

    /// Where the pair would touch at `time` if it were pulled apart along `normal`, and how fast it closes there.
    pub(super) fn touch_along(
        &self,
        pair: Pair,
        normal: D::Vector,
        time: f64,
        touches: &mut Vec<Touch<D>>,
    ) -> (Patch<D>, f64) {
        let [a, b] = placed_parts(&self.bodies, pair, time);
        let gap = Some(gap_along(&a, &b, normal)).filter(|gap| gap.is_finite());
        // A plane that has turned leaves no gap along its earlier normal.
        let gap = gap.unwrap_or_else(|| separation(&a, &b).distance);
        let (shift, size) = (normal * gap, pair.size(&self.bodies));
        let parts = [a.placed(&Pose { position: shift, ..Pose::default() }), b];
        let mut patch = Patch::new(pair, &parts, size, CONTACT_GAP * size, None);
        if patch.gap == f64::INFINITY {
            let distance = separation(&parts[0], &parts[1]).distance;
            patch = Patch::new(pair, &parts, size, 1.001 * distance.abs() + CONTACT_GAP * size, None);
        }
        (patch.manifold.normal, patch.gap) = (normal, gap);

        let bodies = pair.bodies.map(|index| &self.bodies[index]);
        touches.clear();
        touches.extend(patch.manifold.points().iter().map(|point| {
            let arm = |side: usize| match bodies[side].shape.as_ball() {
                Some(radius) => normal * [radius, -radius][side],
                None => [point.point_a - shift, point.point_b][side] - bodies[side].centre_at(time),
            };
            Touch::new([0, 1].map(arm), normal)
        }));
        let movers = bodies.map(|body| body.mover_at(time));
        (patch, touches.iter().map(|touch| touch.closing_speed(&movers)).fold(f64::MIN, f64::max))
    }
}

/// The normal on the side where the step began.
///
/// That is the overlap's own, unless the step went so deep that the shortest way out leads on or sideways. Then
/// it is the axis along which the gap closed last, as in a swept separating-axis test.
fn entry_normal<D: Dimension>(
    [a, b]: &[Convex<D>; 2],
    after: &[Convex<D>; 2],
    patch: &Patch<D>,
) -> D::Vector {
    let shortest = patch.manifold.normal;
    let has_plane = after.iter().any(|part| matches!(part.core, Core::Plane { .. }));
    if has_plane || gap_along(a, b, shortest) > -CONTACT_GAP * patch.size {
        return shortest;
    }
    let first = separation(a, b).normal;
    let only_rounding_overlaps = -patch.gap < a.radius + b.radius;
    if first.dot(shortest) > if only_rounding_overlaps { 0.0 } else { SAME_SIDE } {
        return shortest;
    }
    let mut last = (f64::NEG_INFINITY, first);
    for_each_axis(a, b, &[first], |axis, gap| {
        let closed = gap - gap_along(&after[0], &after[1], axis);
        if gap > -CORE * patch.size && closed > 0.0 && gap / closed > last.0 {
            last = (gap / closed, axis);
        }
    });
    last.1
}
