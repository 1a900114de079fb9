//! The step of `Spring`: bodies fly freely, and those that overlap get a kick in the middle of every substep.
//!
//! Most bodies touch nothing, and pay nothing for the substeps. The sectors give a list of close pairs, which
//! holds until the fastest body may have crossed a skin (Verlet, 1967), and each pair in it waits until the
//! fastest body may have closed its gap.

mod contact;
mod law;
mod touch;
mod tuning;

use self::tuning::Tuning;
use super::correct::are_present;
use super::flight::{begin_flight, fly_to, is_astir, land_all, slot_numbers};
use super::passing::{look_at_sensor, may_sense};
use super::search::{Search, find_close_pairs, for_each_wall_near};
use super::{Discrete, StepWorkspace};
use crate::broad::{NONE, Relation};
use crate::math::{Dimension, Image, Twist, Vector};
use crate::sort::Sort;
use crate::step::culling::Culling;
use crate::step::mechanism::Mechanisms;
use crate::step::state::{Handler, PairManifold, State};
use crate::tolerance::CONTACT_GAP;

#[derive(Debug, Default)]
pub(super) struct Workspace<D: Dimension> {
    watches: Vec<Watch>,
    /// The manifolds of one body with one surface that are no seams, and those of them that make one spring.
    real: Vec<PairManifold<D>>,
    spring: Vec<PairManifold<D>>,
    depths: Vec<law::Depths>,
    /// The contacts with that surface that go on.
    kept: Vec<u32>,
    kicks: Vec<(u32, Twist<D>)>,
}

/// A close pair.
#[derive(Clone, Copy, Debug)]
struct Watch {
    /// In place of the second, `NONE` stands for all solid fixed bodies, which make one surface.
    bodies: [u32; 2],
    /// That of the second. `NONE` has all of them.
    image: Image,
    senses: bool,
    /// The two cannot touch before the fastest body has travelled this far.
    due: f64,
}

/// The substep under way.
struct Substep<D: Dimension> {
    tuning: Tuning,
    is_first: bool,
    /// No body's centre is faster, until the next kick.
    top_speed: f64,
    /// What it has added to the motion of links, and their joints have not answered yet.
    kicks: Vec<(u32, Twist<D>)>,
}

impl<D: Dimension> Discrete<D> {
    pub(super) fn step_on_springs(
        &mut self,
        state: &mut State<D>,
        culling: &mut Culling<D>,
        mechanisms: &mut Mechanisms<D>,
        work: &mut StepWorkspace<D>,
        handler: &mut Option<Handler>,
    ) {
        let (start, mut top_speed) = (state.now, 0.0_f64);
        for index in slot_numbers(state) {
            if is_astir(state, index) {
                begin_flight(state, index);
                top_speed = top_speed.max(state.bodies[index].path.top_speed(state.step));
            }
        }
        let tuning = self.tune_springs(state, mechanisms);
        let mut substep =
            Substep { tuning, is_first: true, top_speed, kicks: std::mem::take(&mut work.springs.kicks) };
        let mut watches = std::mem::take(&mut work.springs.watches);
        let (mut travelled, mut skin) = (0.0, 0.0);

        for number in 0..tuning.substeps {
            state.now = start + (f64::from(number) + 0.5) * tuning.substep;
            let stride = substep.top_speed * tuning.substep;
            // A spring acts from one substep before the touch.
            travelled += stride;
            if number == 0 || travelled + stride > skin {
                let wanted = 1.25 * stride * f64::from(tuning.substeps - number + 1);
                (travelled, skin) = (0.0, wanted.clamp(CONTACT_GAP * tuning.mean_reach, tuning.mean_reach));
                list_watches(state, culling, skin, &mut work.search, &mut watches);
            }
            for watch in watches.iter_mut().filter(|watch| watch.due <= travelled + stride) {
                let gap = room_between(state, watch, skin);
                if gap > 2.0 * stride && !has_contact(state, watch) {
                    watch.due = travelled + 0.5 * gap;
                } else if watch.senses {
                    look_at_sensor(state, culling, watch.bodies, watch.image);
                } else {
                    self.push_apart(state, culling, (watch.bodies, watch.image), &mut substep, work, handler);
                }
            }
            pass_kicks_on(state, culling, mechanisms, &mut substep);
            substep.is_first = false;
        }
        (work.springs.watches, work.springs.kicks) = (watches, substep.kicks);
        land_all(state, culling);
    }
}

/// Has the joints answer the substep's kicks.
fn pass_kicks_on<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    mechanisms: &mut Mechanisms<D>,
    Substep { kicks, top_speed, .. }: &mut Substep<D>,
) {
    while let Some(seat) = kicks.first().and_then(|kick| mechanisms.seat(kick.0)) {
        let mechanism = mechanisms.get_mut(seat.slot);
        for (index, change) in mechanism.answer_kicks(state, kicks) {
            if is_astir(state, index) {
                fly_to(state, culling, index, state.now);
                let body = &mut state.bodies[index];
                (body.path.velocity, body.spin) =
                    (body.path.velocity + change.linear, body.spin + change.angular);
                *top_speed = top_speed.max(body.path.top_speed(state.step_end - state.now));
            }
        }
    }
    kicks.clear();
}

fn list_watches<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    skin: f64,
    search: &mut Search<D>,
    watches: &mut Vec<Watch>,
) {
    find_close_pairs(state, culling, skin, search);
    watches.clear();
    let watch = |watches: &mut Vec<Watch>, bodies: [u32; 2], image, relation| {
        if may_sense(state, bodies, relation) {
            watches.push(Watch { bodies, image, senses: true, due: 0.0 });
        }
        if relation == Relation::Collide {
            let (other, image) =
                if state.bodies[bodies[1]].is_fixed() { (NONE, Image::HOME) } else { (bodies[1], image) };
            watches.push(Watch { bodies: [bodies[0], other], image, senses: false, due: 0.0 });
        }
    };
    search.pairs.iter().for_each(|&(bodies, image, relation)| watch(watches, bodies, image, relation));
    let mut tests = 0;
    for index in slot_numbers(state).filter(|&index| !state.fixed.is_empty() && is_astir(state, index)) {
        let mut last = None;
        for_each_wall_near(state, index, skin, |wall, relation, distance| {
            tests += 1;
            if last != Some(wall) && distance() <= skin {
                last = Some(wall);
                watch(watches, [index, wall.0], wall.1, relation);
            }
        });
    }
    state.log.pair_tests += tests;
    // The order in which the sectors gave them must not reach the result.
    watches.order_by_key(|watch| (watch.bodies, watch.image, watch.senses));
    watches.dedup_by_key(|watch| (watch.bodies, watch.image, watch.senses));
}

/// A lower bound on the gap, from bounding spheres. Infinite if the handler has removed one of the two.
fn room_between<D: Dimension>(state: &State<D>, watch: &Watch, skin: f64) -> f64 {
    let [index, other] = watch.bodies;
    if !are_present(state, [index, if other == NONE { index } else { other }]) {
        return f64::INFINITY;
    }
    if other != NONE {
        let [a, b] = watch.bodies.map(|index| &state.bodies[index]);
        let distance =
            (a.centre_at(state.now) - b.centre_at(state.now) - state.bodies.shift(watch.image)).length();
        return distance - f64::from(a.reach) - f64::from(b.reach);
    }
    if !state.bodies[index].links().is_empty() {
        return 0.0;
    }
    let mut room = skin;
    for_each_wall_near(state, index, skin, |_, relation, distance| {
        if relation == Relation::Collide {
            room = room.min(distance());
        }
    });
    room
}

fn has_contact<D: Dimension>(state: &State<D>, Watch { bodies: [index, other], .. }: &Watch) -> bool {
    state.contacts.between(&state.bodies[*index], *other).next().is_some()
}
