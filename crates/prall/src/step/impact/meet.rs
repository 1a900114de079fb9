//! Where two parts meet, and which kind of answer they get.

use super::bounce::{bounce_balls, carry_out, collide, come_to_rest, fly_on, plan};
use super::decision::{Decision, Meeting};
use super::group::sort_out;
use super::strike::Strike;
use super::{Impacts, Sequel};
use crate::body::{BodyState, Flags, Motion};
use crate::math::{Angular, Dimension, Each, Rotation, Vector};
use crate::query::convex::{Rough, rough_manifold, separation};
use crate::shape::{Convex, Core};
use crate::step::mechanism::Mechanisms;
use crate::step::state::{Contact, Handler, Pair, PairManifold, Role, Standing, State, placed_parts};
use crate::tolerance::{
    CONTACT_GAP, CONTACT_PRECISION, CORE, FLAT_LANDING, LIVELY, NEGLIGIBLE, PRESS, ROUND_OFF, SAGGED_LANDING,
    SAME_NORMAL, SHORTEST_HOP, TIE,
};

impl<D: Dimension> Impacts<D> {
    /// Serves an event of a solid pair. If it `is_tied`, another may come at the same moment.
    #[inline]
    pub(super) fn meet(
        &mut self,
        state: &mut State<D>,
        mechanisms: &mut Mechanisms<D>,
        pair: Pair,
        is_tied: bool,
        handler: &mut Option<Handler>,
    ) -> Sequel {
        self.around.clear();
        if mechanisms.has_any_of(pair.bodies) {
            return self.meet_shapes(state, mechanisms, pair, handler);
        }
        if is_tied {
            self.group.find_ties(state, pair, &mut self.around);
        }
        if self.around.is_empty()
            && let Some(sequel) = bounce_balls(state, pair, handler)
        {
            return sequel;
        }
        self.meet_shapes(state, mechanisms, pair, handler)
    }

    fn meet_shapes(
        &mut self,
        state: &mut State<D>,
        mechanisms: &mut Mechanisms<D>,
        pair: Pair,
        handler: &mut Option<Handler>,
    ) -> Sequel {
        let Self { around, touches, group } = self;
        let contact = state.contacts.find(&state.bodies, pair).map(|contact| &state.contacts[contact]);
        let is_sunk = contact.map_or_else(|| state.may_sink(pair.bodies), Contact::is_guarded);
        let is_persistent = contact.is_some_and(|contact| contact.persistent);
        let own = manifold_of_impact(state, pair, is_sunk, around);
        // A seam is as solid as anything else once the cores meet.
        let manifold = match around.iter().find(|manifold| manifold.pair == pair) {
            Some(seam) if !is_sunk && seam.standing == Standing::Hidden => {
                state.record(seam, Role::Ghost);
                guard_around(state, pair, around);
                return Sequel::MayMeetAgain;
            }
            Some(joined) if !is_sunk => *joined,
            _ => own,
        };
        let movers = state.movers(pair);
        touches.clear();
        state.add_touches(&manifold, pair, touches);
        if !is_sunk && state.passes_one_way(&own, touches[0].velocity(&movers)) {
            state.let_pass(pair);
            return Sequel::MayMeetAgain;
        }

        let closing = touches.iter().map(|touch| touch.closing_speed(&movers)).fold(f64::MIN, f64::max);
        let mut material = state.material(pair);
        let meeting = describe(state, &manifold, closing, material.restitution, is_sunk);
        let decision = meeting.decide();
        state.budget.dull_impacts += usize::from(
            matches!(decision, Decision::Deflect)
                || (meeting.both_move && meeting.is_supported && material.restitution < LIVELY),
        );
        if meeting.is_in_press {
            for index in pair.bodies {
                if state.bodies[index].is_dynamic() {
                    state.bodies[index].support_mut().pressed_in = Some(state.tick);
                }
            }
        }
        match decision {
            Decision::Rest if meeting.approach < NEGLIGIBLE || is_persistent => {
                come_to_rest(state, &manifold)
            }
            _ if mechanisms.has_any_of(pair.bodies) => Strike::new(state, mechanisms, &manifold).serve(
                touches,
                material,
                (decision, is_sunk),
                handler,
            ),
            Decision::Deflect => return group.deflect(state, &manifold, handler),
            Decision::Rest => _ = collide(state, &manifold, touches, material, true, handler),
            _ => {
                if decision == Decision::Land {
                    material.restitution = 0.0;
                }
                let outcome = plan(state, &manifold, touches, material, false);
                let (sequel, happened) = if group.is_reached(state, &manifold, &outcome.after, around) {
                    (Sequel::MayMeetAgain, group.bounce(state, outcome.restitution, handler))
                } else {
                    carry_out(state, outcome, handler)
                };
                if decision == Decision::Bounce || !happened {
                    return sequel;
                }
                let contact = state.record(&manifold, Role::Resting);
                state.contacts[contact].struck_in = Some(state.tick);
                if decision == Decision::Land {
                    state.make_persistent(contact);
                }
                fly_on(state, pair);
            }
        }
        guard_around(state, pair, around);
        Sequel::MayMeetAgain
    }
}

/// The pair's own manifold. Where there may be a seam, all that body A touches on that surface is added to `around`.
/// There every manifold gets its standing.
#[inline]
fn manifold_of_impact<D: Dimension>(
    state: &State<D>,
    pair: Pair,
    is_sunk: bool,
    around: &mut Vec<PairManifold<D>>,
) -> PairManifold<D> {
    let parts = placed_parts(&state.bodies, pair, state.now);
    let size = pair.size(&state.bodies);
    let [a, b] = pair.bodies.each(|index| &state.bodies[index]);
    let round = a.flags.has(Flags::ROUND);

    if is_sunk {
        around.clear();
        let manifold = PairManifold::rough(pair, &parts, size, 0.0, None);
        if manifold.gap.is_finite() {
            return manifold;
        }
    }

    // The clock's round-off can leave a fast pair short of touching.
    let tilt = if a.is_supported() || b.is_supported() { SAGGED_LANDING } else { FLAT_LANDING };
    let slack = tilt * size + 4.0 * ROUND_OFF * a.path.position.abs().max_element();
    let is_lossy = D::AXES == 3 && state.material(pair).restitution < LIVELY;
    let within = |margin: f64| {
        let rough = Rough { axis: None, size, precision: CONTACT_PRECISION };
        let geometry = if is_lossy {
            rough_manifold(&parts, margin, None, rough)
        } else {
            crate::query::convex::manifold(&parts[0], &parts[1], margin, None)
        };
        Some(PairManifold::of(pair, geometry, size)).filter(|found| found.gap.is_finite())
    };
    let mut manifold = within(if round { f64::INFINITY } else { slack })
        .or_else(|| within(1.001 * separation(&parts[0], &parts[1]).distance.abs() + slack))
        .unwrap_or_else(|| PairManifold::new(pair, &parts, size, f64::INFINITY, None));

    let one_piece = !b.is_fixed() && b.shape.part_count() == 1 && a.shape.part_count() == 1;
    // A ball on a face is at no seam. But if it was hit just now, it may be jammed against another wall.
    let on_face =
        round && a.last_impact < state.now - TIE * state.step && is_face(&parts[1], manifold.normal);
    // At a speed that the clock cannot follow, it may even be far short, and then touches nothing else.
    if !(is_sunk || one_piece || on_face) && manifold.gap < CONTACT_GAP * size {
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
    around.retain(|other| other.pair != pair && !is_sunk);
    if !around.is_empty() {
        around.push(PairManifold { standing: Standing::Leading, ..manifold });
        sort_out(&state.bodies, around);
        let own = around.iter_mut().find(|other| other.pair == pair);
        own.filter(|own| round && own.is_own()).into_iter().for_each(|own| own.geometry = manifold.geometry);
    }
    manifold
}

/// Guards the parts that lie under the same side of body A as a pair that has come to rest. One event for each would
/// cost a search of all of them.
fn guard_around<D: Dimension>(state: &mut State<D>, pair: Pair, around: &[PairManifold<D>]) {
    let is_guarded = |state: &State<D>, pair| {
        state.contacts.find(&state.bodies, pair).is_some_and(|at| state.contacts[at].is_guarded())
    };
    if around.is_empty()
        || !pair.bodies.iter().all(|&index| state.bodies[index].flags.has(Flags::PRESENT))
        || !is_guarded(state, pair)
    {
        return;
    }
    let surface = pair.surface(&state.bodies);
    for manifold in around {
        let is_covered = manifold.pair.surface(&state.bodies) == surface && !manifold.is_own();
        if is_covered
            && !is_guarded(state, manifold.pair)
            && !state.contacts.is_passing(&state.bodies, manifold.pair)
        {
            state.record(manifold, Role::Ghost);
        }
    }
}

fn describe<D: Dimension>(
    state: &State<D>,
    manifold: &PairManifold<D>,
    closing: f64,
    restitution: f64,
    is_sunk: bool,
) -> Meeting {
    let [a, b] = manifold.pair.bodies.each(|index| &state.bodies[index]);
    let press = (a.path.acceleration - b.path.acceleration).dot(manifold.normal);
    let events = state.tally(manifold.pair.bodies[0]).max(state.tally(manifold.pair.bodies[1]));
    let has_no_room = closing * (state.now - a.last_impact) < CORE * manifold.size;
    let is_pressed = |body: &BodyState<D>| {
        body.support.as_ref().is_some_and(|support| support.pressed_in == Some(state.tick))
    };
    Meeting {
        approach: closing * state.step / manifold.size,
        restitution,
        is_sunk,
        events,
        is_supported: a.is_supported() || b.is_supported(),
        both_move: !b.is_fixed(),
        hop_is_short: press > 0.0 && 2.0 * restitution * closing < press * state.step * SHORTEST_HOP,
        is_in_press: has_no_room
            && ((b.motion == Motion::Kinematic && events >= PRESS) || is_pressed(a) || is_pressed(b)),
        turns: a.turns() || b.turns(),
    }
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
