//! What happens when two parts meet: they bounce, come to rest, or turn out to be a seam.

use super::bounce::{Outcome, bounce_balls, carry_out, fly_on, take_off};
use super::decision::{Decision, Meeting};
use super::guard::{deflect, out_of_work};
use super::{Handler, Impacts, Sequel};
use crate::body::{Flags, Link, Material};
use crate::math::{Angular, Dimension, Each, Inertia, Rotation, Vector};
use crate::query::convex::separation;
use crate::response::{Rigid, Touch, resolve};
use crate::shape::{Convex, Core, Site};
use crate::step::queue::Kind;
use crate::step::state::{Contact, Impact, Pair, PairManifold, Role, State, placed_parts};
use crate::tolerance::{FLAT_LANDING, LARGEST, NEGLIGIBLE, ROUND_OFF, SAME_NORMAL, SHORTEST_HOP, SLOW};

impl<D: Dimension> Impacts<D> {
    /// Serves an event of a solid pair.
    pub fn meet(
        &mut self,
        state: &mut State<D>,
        kind: Kind,
        pair: Pair,
        handler: &mut Option<Handler>,
    ) -> Sequel {
        if out_of_work(state, pair) {
            return Sequel::MayMeetAgain;
        }
        if kind == Kind::Retry {
            state.renew(pair.bodies[0]);
            return Sequel::MayMeetAgain;
        }
        if let Some(sequel) = bounce_balls(state, pair, handler) {
            return sequel;
        }
        let mut manifolds = std::mem::take(&mut self.manifolds);
        let mut touches = std::mem::take(&mut self.touches);
        let sequel = meet_with(state, pair, &mut manifolds, &mut touches, handler);
        (self.manifolds, self.touches) = (manifolds, touches);
        sequel
    }
}

fn meet_with<D: Dimension>(
    state: &mut State<D>,
    pair: Pair,
    manifolds: &mut Vec<PairManifold<D>>,
    touches: &mut Vec<Touch<D>>,
    handler: &mut Option<Handler>,
) -> Sequel {
    let manifold = manifold_of_impact(state, pair, manifolds);
    let contact = state.contacts.find(&state.bodies, pair);
    let guarded = contact.is_some_and(|contact| state.contacts[contact].is_guarded());
    if !guarded && manifold.is_ghost(manifolds, &state.bodies) {
        state.record(&manifold, Role::Ghost);
        settle_around(state, pair, manifolds);
        return Sequel::MayMeetAgain;
    }
    let movers = state.movers(pair);
    touches.clear();
    state.add_touches(&manifold, pair, touches);
    if !guarded && state.passes_one_way(&manifold, touches[0].velocity(&movers)) {
        state.let_pass(pair);
        return Sequel::MayMeetAgain;
    }

    let closing = touches.iter().map(|touch| touch.closing_speed(&movers)).fold(f64::MIN, f64::max);
    let approach = closing * state.step / manifold.size;
    let material = Material::between(&state.bodies[pair.bodies[0]], &state.bodies[pair.bodies[1]]);
    let rests = match describe(state, &manifold, closing, material.restitution, guarded).decide() {
        Decision::Deflect => {
            deflect(state, &manifold, touches);
            return Sequel::MayMeetAgain;
        }
        decision => decision == Decision::Rest,
    };
    if rests && (approach < NEGLIGIBLE || contact.is_some_and(|contact| state.contacts[contact].persistent)) {
        settle_around(state, pair, manifolds);
        come_to_rest(state, &manifold);
        return Sequel::MayMeetAgain;
    }

    // A body that lands across a seam lands on both sides of it at once.
    if !state.bodies[pair.bodies[0]].flags.has(Flags::ROUND) {
        let joins = |other: &&PairManifold<D>| {
            let coplanar = other.normal.dot(manifold.normal) >= SAME_NORMAL;
            other.pair != pair
                && (coplanar || other.pair.bodies == pair.bodies)
                && !other.is_ghost(manifolds, &state.bodies)
        };
        manifolds.iter().filter(joins).for_each(|other| state.add_touches(other, pair, touches));
    }
    collide(state, &manifold, touches, movers, material, rests, handler)
}

/// The pair's own manifold. Where there may be a seam, `around` gets all that its subject touches nearby.
#[inline]
fn manifold_of_impact<D: Dimension>(
    state: &State<D>,
    pair: Pair,
    around: &mut Vec<PairManifold<D>>,
) -> PairManifold<D> {
    let parts = placed_parts(&state.bodies, pair, state.now);
    let size = pair.size(&state.bodies);
    let [subject, ground] = pair.bodies.each(|index| &state.bodies[index]);
    let round = subject.flags.has(Flags::ROUND);

    // The clock's round-off can leave a fast pair short of touching.
    let slack = FLAT_LANDING * size + 4.0 * ROUND_OFF * subject.path.position.abs().max_element();
    let mut manifold = PairManifold::new(pair, &parts, size, if round { f64::INFINITY } else { slack }, None);
    if manifold.gap == f64::INFINITY {
        manifold = PairManifold::new(
            pair,
            &parts,
            size,
            1.001 * separation(&parts[0], &parts[1]).distance.abs() + slack,
            None,
        );
    }
    if manifold.gap == f64::INFINITY {
        manifold = PairManifold::new(pair, &parts, size, f64::INFINITY, None);
    }

    around.clear();
    let one_piece = !ground.is_fixed() && ground.shape.part_count() == 1 && subject.shape.part_count() == 1;
    if !(one_piece || round && is_face(&parts[1], manifold.normal)) {
        state.manifolds_around(pair, manifold.gap.max(0.0) + slack, around);
        // Right beside a seam, round-off may name the edge first. The face has the exact normal.
        let is_twin = |other: &&PairManifold<D>| {
            other.normal.dot(manifold.normal) >= SAME_NORMAL
                && is_face(&placed_parts(&state.bodies, other.pair, state.now)[1], other.normal)
        };
        if let Some(face) = around.iter().filter(|_| round).find(is_twin) {
            manifold.geometry.normal = face.normal;
        }
    }
    manifold
}

/// An impact loosens a body from every triangle that it lies on. Those that it is not leaving or striking go
/// back together, for one event each would cost a search of all of them.
fn settle_around<D: Dimension>(state: &mut State<D>, pair: Pair, around: &[PairManifold<D>]) {
    for manifold in around.iter().filter(|manifold| manifold.pair != pair) {
        let Some(contact) = state.contacts.find(&state.bodies, manifold.pair) else { continue };
        let Contact { role, persistent, .. } = state.contacts[contact];
        if role == Role::Loose && manifold.is_ghost(around, &state.bodies) {
            state.record(manifold, Role::Ghost);
        } else if role == Role::Loose && persistent && state.approach(manifold).abs() < SLOW {
            state.record(manifold, Role::Resting);
        }
    }
}

/// Whether it is more than one body among walls, which the queue follows exactly however often it bounces.
fn is_crowded<D: Dimension>(state: &State<D>, pair: Pair) -> bool {
    let moves = |other: u32| !state.bodies[other].is_fixed();
    moves(pair.bodies[1]) || state.bodies[pair.bodies[0]].links().iter().any(|link| moves(link.other))
}

/// Whether each of the two lies against some dynamic body already, or cannot be pushed.
pub fn is_in_pile<D: Dimension>(state: &State<D>, pair: Pair) -> bool {
    let leans =
        |link: &Link| state.contacts[link.contact].persistent && state.bodies[link.other].is_dynamic();
    let mut bodies = pair.bodies.iter().map(|&index| &state.bodies[index]);
    bodies.all(|body| !body.is_dynamic() || body.links().iter().any(leans))
}

fn describe<D: Dimension>(
    state: &State<D>,
    manifold: &PairManifold<D>,
    closing: f64,
    restitution: f64,
    is_guarded: bool,
) -> Meeting {
    let [a, b] = manifold.pair.bodies.each(|index| &state.bodies[index]);
    let press = (a.path.acceleration - b.path.acceleration).dot(manifold.normal);
    let is_settled = [a, b]
        .iter()
        .all(|body| !body.is_dynamic() || body.is_supported() || state.now - body.last_impact < state.step);
    Meeting {
        approach: closing * state.step / manifold.size,
        restitution,
        is_guarded,
        events: state.tally(manifold.pair.bodies[0]).max(state.tally(manifold.pair.bodies[1])),
        is_crowded: is_crowded(state, manifold.pair),
        is_in_pile: is_in_pile(state, manifold.pair),
        is_settled,
        hop_is_short: press > 0.0 && 2.0 * restitution * closing < press * state.step * SHORTEST_HOP,
        turns: a.turns() || b.turns(),
    }
}

/// Works out the impact, lets the game have its say, and carries it out. A pair that comes to rest gets
/// no impulse here: the solver takes up its little speed.
pub fn collide<D: Dimension>(
    state: &mut State<D>,
    manifold: &PairManifold<D>,
    touches: &mut [Touch<D>],
    mut before: [Rigid<D>; 2],
    material: Material,
    rests: bool,
    handler: &mut Option<Handler>,
) -> Sequel {
    let pair = manifold.pair;
    if !rests && take_off(state, pair) {
        before = state.movers(pair);
    }
    for (mover, index) in before.iter_mut().zip(pair.bodies) {
        // Round-off in the normal would give a smooth ball spin.
        if material.friction == 0.0 && state.bodies[index].flags.has(Flags::ROUND) {
            mover.inverse_inertia = D::Inertia::NONE;
        }
    }
    let mut restitution = if rests { 0.0 } else { material.restitution };
    if restitution > 1.0 && restitution * touches[0].velocity(&before).length() > LARGEST {
        restitution = 1.0;
        state.log.runaways += 1;
    }
    let mut after = before;
    resolve(&mut after, touches, restitution, material.friction);

    let (impact, rest) = (impact(state, manifold, touches), rests.then_some(manifold));
    carry_out(
        state,
        Outcome { pair, impact, touches, before, after, restitution, size: manifold.size, rest },
        handler,
    )
}

pub(super) fn come_to_rest<D: Dimension>(state: &mut State<D>, manifold: &PairManifold<D>) {
    state.record(manifold, Role::Resting);
    fly_on(state, manifold.pair);
}

/// The record of an impact, unless nothing was closing after all.
#[inline]
pub fn impact<D: Dimension>(
    state: &State<D>,
    manifold: &PairManifold<D>,
    touches: &[Touch<D>],
) -> Option<Impact<D>> {
    let impulse: f64 = touches.iter().map(|touch| touch.impulse).sum();
    if impulse <= 0.0 {
        return None;
    }
    let Pair { bodies: indices, parts } = manifold.pair;
    let bodies = indices.each(|index| &state.bodies[index]);
    let points = manifold.points();
    let mean = |side: usize| {
        let sum =
            points.iter().fold(D::Vector::ZERO, |sum, point| sum + [point.point_a, point.point_b][side]);
        sum / points.len() as f64
    };
    let [a, b] = if indices[0] < indices[1] { [0, 1] } else { [1, 0] };
    let outward = [manifold.normal, -manifold.normal];

    let described = if bodies[1].is_fixed() { 1 } else { a };
    let site = if bodies[described].flags.has(Flags::ROUND) {
        Site::Convex
    } else {
        let pose = bodies[described].flight().pose_at(state.now);
        let point = pose.inverse_transform_point(mean(described));
        bodies[described].shape.site(parts[described], point, pose.rotation.unrotate(outward[described]))
    };
    Some(Impact {
        time: state.now,
        a: state.bodies.id(indices[a]),
        b: state.bodies.id(indices[b]),
        point: mean(1),
        normal: outward[a],
        impulse,
        site,
        part_a: bodies[a].shape.source_index(parts[a]),
        part_b: bodies[b].shape.source_index(parts[b]),
    })
}

/// Whether a ball touches the part's flat face, which is never a seam.
fn is_face<D: Dimension>(part: &Convex<D>, normal: D::Vector) -> bool {
    let flat = |edge: D::Vector| edge.dot(normal).abs() <= 1e3 * ROUND_OFF * edge.length();
    match part.core {
        Core::Plane { .. } => true,
        Core::Segment([a, b]) => D::AXES == 2 && flat(b - a),
        Core::Triangle([a, b, c]) => flat(b - a) && flat(c - a) && D::cross(b - a, c - a) != D::Spin::NONE,
        Core::Box { pose, .. } => {
            (0..D::AXES).filter(|&axis| flat(pose.transform_vector(D::Vector::unit(axis)))).count()
                == D::AXES - 1
        }
        Core::Hull { pose, polytope } => {
            let outward = pose.rotation.unrotate(-normal);
            polytope.faces.iter().any(|face| (face.normal - outward).length() <= 1e3 * ROUND_OFF)
        }
        _ => false,
    }
}
