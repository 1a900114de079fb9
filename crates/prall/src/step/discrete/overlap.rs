//! The overlaps at the end of a whole step: how deep they are, from which side, and how far back they lead.

use super::StepWorkspace;
use super::flight::{is_astir, slot_numbers};
use super::passing::may_sense;
use super::search::{find_close_pairs, for_each_wall_near};
use crate::body::Link;
use crate::broad::Relation;
use crate::math::{Dimension, Image, Pose, Vector};
use crate::query::convex::{for_each_axis, gap_along, separation};
use crate::response::Touch;
use crate::shape::{Convex, Core};
use crate::step::culling::Culling;
use crate::step::state::{Method, Pair, PairManifold, State, placed_parts};
use crate::tolerance::{CONTACT_GAP, CORE, JOSTLE, LIVELY, NEGLIGIBLE, ROUND_OFF, SAME_SIDE, SLOW, TOUCH};

/// An overlap that is still closing, or that has stopped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit<D: Dimension> {
    pub pair: Pair,
    /// From A to B, on the side where the step began.
    pub normal: D::Vector,
    pub depth: f64,
    pub central_speed: f64,
    pub time_back: f64,
    /// The two are handed to the solver, and do not bounce.
    pub rests: bool,
}

impl<D: Dimension> Hit<D> {
    /// Coming to rest at the step's end changes no path.
    pub fn is_free(&self) -> bool {
        self.rests && self.time_back == 0.0
    }
}

#[derive(Debug, Default)]
pub(super) struct Found<D: Dimension> {
    pub hits: Vec<Hit<D>>,
    /// Pairs that a one-way surface lets through.
    pub passing: Vec<Pair>,
    /// Close pairs with a sensor.
    pub sensed: Vec<([u32; 2], Image)>,
    /// For each slot, whether the body has its one impact of the step.
    pub taken: Vec<bool>,
}

/// Looks at the bodies where they are now, after the step from `start`.
pub(super) fn find_overlaps<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    start: f64,
    work: &mut StepWorkspace<D>,
) {
    let StepWorkspace { search, manifolds, touches, found, .. } = work;
    find_close_pairs(state, culling, 0.0, search);
    for &(indices, image, relation) in &search.pairs {
        if may_sense(state, indices, relation) {
            found.sensed.push((indices, image));
        }
        if relation == Relation::Collide && !is_carried(state, indices, image) {
            manifolds.clear();
            state.manifolds_between(indices, image, 0.0, manifolds);
            judge(state, manifolds, start, touches, found);
        }
    }

    let mut tests = 0;
    for index in slot_numbers(state).filter(|&index| !state.fixed.is_empty() && is_astir(state, index)) {
        manifolds.clear();
        let mut last = None;
        for_each_wall_near(state, index, 0.0, |(wall, image), relation, _| {
            tests += 1;
            if last.replace((wall, image)) == Some((wall, image)) {
                return;
            }
            if may_sense(state, [index, wall], relation) {
                found.sensed.push(([index, wall], image));
            }
            if relation == Relation::Collide {
                state.manifolds_between([index, wall], image, 0.0, manifolds);
            }
        });
        judge(state, manifolds, start, touches, found);
    }
    state.log.pair_tests += tests;
}

/// Whether the solver already keeps all of these two apart.
fn is_carried<D: Dimension>(state: &State<D>, [a, b]: [u32; 2], image: Image) -> bool {
    state
        .contacts
        .between(&state.bodies[a], b)
        .any(|(_, contact)| contact.is_guarded() && contact.pair.image_from(a) == image)
        && [a, b].iter().all(|&index| state.bodies[index].shape.part_count() == 1)
}

/// `manifolds` are all that one body has with one surface.
fn judge<D: Dimension>(
    state: &State<D>,
    manifolds: &[PairManifold<D>],
    start: f64,
    touches: &mut Vec<Touch<D>>,
    found: &mut Found<D>,
) {
    for manifold in manifolds {
        let PairManifold { pair, size, .. } = *manifold;
        let noise = 4.0 * ROUND_OFF * state.bodies[pair.bodies[0]].path.position.length();
        let carried =
            state.contacts.find(&state.bodies, pair).is_some_and(|at| state.contacts[at].is_guarded());
        if manifold.gap > -TOUCH * size - noise || carried || manifold.is_ghost(manifolds, &state.bodies) {
            continue;
        }
        let before = placed_parts(&state.bodies, pair, start);
        let normal = entry_normal(&before, &placed_parts(&state.bodies, pair, state.now), manifold);
        let (seen, central_speed) = touch_along(state, pair, normal, state.now, touches);
        // What counts for a one-way surface is how far in the body was when the step began.
        let arrival = PairManifold { gap: gap_along(&before[0], &before[1], normal), ..seen };
        if state.passes_one_way(&arrival, touches[0].velocity(&state.movers(pair))) {
            found.passing.push(pair);
        } else {
            found.hits.extend(hit(state, &seen, central_speed, start, touches));
        }
    }
}

fn hit<D: Dimension>(
    state: &State<D>,
    manifold: &PairManifold<D>,
    speed: f64,
    start: f64,
    touches: &mut Vec<Touch<D>>,
) -> Option<Hit<D>> {
    let (pair, normal, depth) = (manifold.pair, manifold.normal, -manifold.gap);
    let rests = settles(state, manifold, speed);
    if !rests && speed <= 0.0 {
        return None;
    }
    // A body that slides on to the next piece of floor must not lose its step.
    let stays = state.method == Method::Uncorrected
        || (rests && (depth <= CONTACT_GAP * manifold.size || speed * state.step < SLOW * manifold.size));
    let mut time_back = if stays { 0.0 } else { (depth / speed).min(state.step) };
    // Gravity or spin may have turned the two round since. Back there, nothing could be reflected.
    if !stays && touch_along(state, pair, normal, (state.now - time_back).max(start), touches).1 <= 0.0 {
        time_back = 0.0;
    }
    Some(Hit { pair, normal, depth, central_speed: speed, time_back, rests })
}

/// Whether a pair that overlaps at this central speed is at rest, as far as steps of this length can tell.
fn settles<D: Dimension>(state: &State<D>, manifold: &PairManifold<D>, speed: f64) -> bool {
    let [a, b] = manifold.pair.bodies.map(|index| &state.bodies[index]);
    let restitution = state.material(manifold.pair).restitution;
    let approach = speed.abs() * state.step / manifold.size;
    let gain = (a.path.acceleration - b.path.acceleration).dot(manifold.normal) * state.step;
    let settled = [a, b].iter().all(|body| {
        !body.is_dynamic() || body.is_supported() || state.now - body.last_impact < 2.0 * state.step
    });
    let slides = a.on_chord() && !b.is_dynamic();
    // It is no faster than one step's fall would make it, or would not be after its bounce.
    let is_pressed = speed > 0.0 && speed * restitution.max(0.5) <= gain * (1.0 + SLOW);
    let jostles = approach < JOSTLE && restitution < LIVELY && is_in_pile(state, manifold.pair);
    approach < NEGLIGIBLE
        || is_pressed
        || jostles
        || (approach < SLOW && (slides || (settled && restitution < 1.0)))
}

/// Where the pair would touch at `time` if it were pulled apart along `normal`, and how fast it closes there.
pub(super) fn touch_along<D: Dimension>(
    state: &State<D>,
    pair: Pair,
    normal: D::Vector,
    time: f64,
    touches: &mut Vec<Touch<D>>,
) -> (PairManifold<D>, f64) {
    let [a, b] = placed_parts(&state.bodies, pair, time);
    let gap = Some(gap_along(&a, &b, normal)).filter(|gap| gap.is_finite());
    // A plane that has turned leaves no gap along its earlier normal.
    let gap = gap.unwrap_or_else(|| separation(&a, &b).distance);
    let (shift, size) = (normal * gap, pair.size(&state.bodies));
    let parts = [a.placed(&Pose { position: shift, ..Pose::default() }), b];
    let mut manifold = PairManifold::new(pair, &parts, size, CONTACT_GAP * size, None);
    if manifold.gap == f64::INFINITY {
        let distance = separation(&parts[0], &parts[1]).distance;
        manifold = PairManifold::new(pair, &parts, size, 1.001 * distance.abs() + CONTACT_GAP * size, None);
    }
    (manifold.geometry.normal, manifold.gap) = (normal, gap);

    let bodies = pair.bodies.map(|index| &state.bodies[index]);
    touches.clear();
    touches.extend(manifold.points().iter().map(|point| {
        let arm = |side: usize| match bodies[side].shape.as_ball() {
            Some(radius) => normal * [radius, -radius][side],
            None => [point.point_a - shift, point.point_b][side] - pair.pivots(&state.bodies, time)[side],
        };
        Touch { belt: state.belt(pair, normal), ..Touch::new([0, 1].map(arm), normal) }
    }));
    let movers = bodies.map(|body| body.rigid_at(time));
    (manifold, touches.iter().map(|touch| touch.closing_speed(&movers)).fold(f64::MIN, f64::max))
}

/// The normal on the side where the step began.
///
/// That is the overlap's own, unless the step went so deep that the shortest way out leads on or sideways. Then
/// it is the axis along which the gap closed last, as in a swept separating-axis test.
fn entry_normal<D: Dimension>(
    [a, b]: &[Convex<D>; 2],
    after: &[Convex<D>; 2],
    manifold: &PairManifold<D>,
) -> D::Vector {
    let shortest = manifold.normal;
    let has_plane = after.iter().any(|part| matches!(part.core, Core::Plane { .. }));
    if has_plane || gap_along(a, b, shortest) > -CONTACT_GAP * manifold.size {
        return shortest;
    }
    let first = separation(a, b).normal;
    let only_rounding_overlaps = -manifold.gap < a.radius + b.radius;
    if first.dot(shortest) > if only_rounding_overlaps { 0.0 } else { SAME_SIDE } {
        return shortest;
    }
    let mut last = (f64::NEG_INFINITY, first);
    for_each_axis(a, b, &[first], |axis, gap| {
        let closed = gap - gap_along(&after[0], &after[1], axis);
        if gap > -CORE * manifold.size && closed > 0.0 && gap / closed > last.0 {
            last = (gap / closed, axis);
        }
    });
    last.1
}

/// Whether each of the two lies against some dynamic body already, or cannot be pushed.
fn is_in_pile<D: Dimension>(state: &State<D>, pair: Pair) -> bool {
    let leans =
        |link: &Link| state.contacts[link.contact].persistent && state.bodies[link.other].is_dynamic();
    let mut bodies = pair.bodies.iter().map(|&index| &state.bodies[index]);
    bodies.all(|body| !body.is_dynamic() || body.links().iter().any(leans))
}
