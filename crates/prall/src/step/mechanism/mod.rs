//! Mechanisms: dynamic bodies that joints connect.
//!
//! Every link keeps its own pose and velocity, and all joints of a mechanism are solved together, directly. So a joint
//! is as stiff under a heavy load as under none, and there is nothing to tune.
//!
//! A mechanism moves in *segments*: the whole step, or less if a link turns far. For each, the integrator finds the
//! poses at its end with the joints closed, and the links get paths there that the queue checks like any others. When
//! a link is hit on the way, the mechanism is brought to that moment, takes the impulse through its joints, and is
//! planned anew.
//!
//! | Module | Job |
//! |---|---|
//! | `assembly`, `link`, `axis` | A mechanism's parts, read from the world |
//! | `system`, `law`, `pivoting`, `sparse` | The joints as a piecewise linear system, and its factors |
//! | `segment`, `midpoint`, `velocity`, `energy` | One segment: its length, its poses, its velocities, its energy |
//! | `closing` | Joints that are open |
//! | `creep` | The little that the joints of a loop give |
//! | `mesh`, `pins`, `strain` | What takes the integrator's place in a net, and where the joints cannot be met |
//! | `paths` | The bodies' paths along a segment |
//! | `substeps`, `curve`, `damper` | A mechanism's part in lasting contact |
//! | `skeleton`, `chords` | The same, much faster, for a tree of hinges, ball joints and welds |
//! | `blow` | Its part in an impact |
//! | `whole_step` | The methods that move first and look afterwards |
//! | `edges` | A mechanism that lies across the edges of a wrap |
//! | `grouping` | Which bodies make a mechanism |
//!
//! All of this is a cache between steps: what decides a result is in the bodies and in the joints' records.

mod assembly;
mod axis;
mod blow;
mod chords;
mod closing;
mod creep;
mod curve;
mod damper;
mod edges;
mod energy;
mod grouping;
mod law;
mod link;
mod mesh;
mod midpoint;
mod paths;
mod pins;
mod pivoting;
mod segment;
mod skeleton;
mod sparse;
mod strain;
mod substeps;
mod system;
mod velocity;
mod whole_step;

use smallvec::SmallVec;

pub(super) use assembly::Mechanism;
pub(super) use blow::Push;
pub(super) use grouping::Seat;
pub(super) use substeps::Solved;

use super::state::State;
use crate::body::{Flags, Mode};
use crate::joint::{JointRecord, Reaction};
use crate::math::{Angular, Dimension, Vector};
use crate::sort::Sort;

#[derive(Debug, Default)]
pub(super) struct Mechanisms<D: Dimension> {
    /// Those without bodies are empty slots.
    slots: Vec<Mechanism<D>>,
    free: Vec<u32>,
    /// For each body, if any has a joint.
    seats: Vec<Option<Seat>>,
    /// False in a new world and in a copy, until the next step has sorted all bodies into mechanisms.
    is_grouped: bool,
    /// The mechanisms that have moved in this step, and a mark for each slot that is listed there.
    astir: Vec<u32>,
    is_astir: Vec<bool>,
}

impl<D: Dimension> Clone for Mechanisms<D> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.is_grouped = false;
    }
}

impl<D: Dimension> Mechanisms<D> {
    /// Where a dynamic body with a joint is.
    #[inline]
    pub fn seat(&self, body: u32) -> Option<Seat> {
        *self.seats.get(body as usize)?
    }

    #[inline]
    pub fn get(&self, slot: u32) -> &Mechanism<D> {
        &self.slots[slot as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> &mut Mechanism<D> {
        &mut self.slots[slot as usize]
    }

    /// Whether either is a link.
    #[inline]
    pub fn has_any_of(&self, bodies: [u32; 2]) -> bool {
        bodies.iter().any(|&index| self.seat(index).is_some())
    }

    /// The bodies of its mechanism, or the body alone.
    #[inline]
    pub fn whole_of<'a>(&'a self, body: &'a u32) -> &'a [u32] {
        self.seat(*body).map_or(std::slice::from_ref(body), |seat| &self.get(seat.slot).bodies)
    }

    /// The mechanisms of two bodies, each once.
    pub fn slots_of(&self, bodies: [u32; 2]) -> SmallVec<[u32; 2]> {
        let mut slots: SmallVec<_> =
            bodies.iter().filter_map(|&index| Some(self.seat(index)?.slot)).collect();
        slots.dedup();
        slots
    }

    /// Where the contact solver has one link of a mechanism, it gets them all.
    pub fn gather(&self, state: &mut State<D>) {
        let listed = state.touching.len();
        for Mechanism { bodies, .. } in &self.slots {
            let is_awake = bodies.first().is_some_and(|&first| !state.bodies[first].is_asleep());
            if is_awake && bodies.iter().any(|&index| state.bodies[index].flags.has(Flags::TOUCHING)) {
                bodies.iter().for_each(|&index| state.list_touching(index));
            }
        }
        for &index in &state.touching[listed..] {
            state.bodies[index].take_off(state.now, state.gravity);
        }
        if state.touching.len() > listed {
            state.touching.sort_unstable();
        }
    }

    /// Notes that the mechanism moves in this step. Its joints begin to sum up their reactions.
    fn stir(&mut self, state: &mut State<D>, slot: u32) {
        if !std::mem::replace(&mut self.is_astir[slot as usize], true) {
            self.astir.push(slot);
            for &joint in &self.slots[slot as usize].joints {
                state.joints[joint].reaction = Reaction::default();
            }
        }
    }

    /// Gives the links of every mechanism that is awake their first paths of the inner step.
    pub fn propose_paths(&mut self, state: &mut State<D>) {
        self.regroup(state);
        for slot in 0..self.slots.len() as u32 {
            let mechanism = &self.slots[slot as usize];
            let Some(mode) = mechanism.bodies.first().map(|&first| state.bodies[first].mode) else {
                continue;
            };
            let was_solved = mechanism.segment.is_linearised && mode != Mode::Flying;
            if mode == Mode::Asleep && !was_solved {
                continue;
            }
            self.stir(state, slot);
            let mechanism = &mut self.slots[slot as usize];
            if !was_solved {
                mechanism.load(state);
                mechanism.plan(state);
            } else if !mechanism.leave_solver(state, mode == Mode::Asleep) {
                continue;
            }
            if state.method.is_discrete() {
                mechanism.plan_whole_step(state);
            }
            mechanism.lay_paths(state);
        }
    }

    /// Wakes the mechanism and brings it to the present, to be [set going](Self::set_going) or held next. Says whether
    /// the work limit allows for the former.
    pub fn interrupt(&mut self, state: &mut State<D>, slot: u32) -> bool {
        state.wake(self.slots[slot as usize].bodies[0]);
        self.stir(state, slot);
        let mechanism = &mut self.slots[slot as usize];
        if mechanism.keeps_chords() {
            mechanism.interrupt_chords(state);
        } else if mechanism.segment.is_under_way {
            mechanism.catch_up(state);
            if !mechanism.pins.is_empty() && state.now >= mechanism.segment.end {
                mechanism.orient(0.0);
            }
        } else {
            mechanism.load(state);
            mechanism.orient(0.0);
        }
        mechanism.segment.is_interrupted = true;
        let has_work = mechanism.charge(state);
        state.log.stalls += u64::from(!has_work);
        has_work
    }

    /// If its links are on chords, they give back the descent that they will now miss. It is to be interrupted next.
    pub fn leave_chords(&mut self, state: &mut State<D>, slot: u32) {
        let mechanism = &mut self.slots[slot as usize];
        if mechanism.segment.is_supported && mechanism.segment.is_under_way {
            if mechanism.keeps_chords() {
                mechanism.end_chords(state, state.now - mechanism.segment.start);
            }
            mechanism.segment.is_under_way = false;
            mechanism.bodies.iter().for_each(|&index| state.bodies[index].take_off(state.now, state.gravity));
        }
    }

    /// Gives its links new paths from the present.
    pub fn set_going(&mut self, state: &mut State<D>, slot: u32) {
        let mechanism = &mut self.slots[slot as usize];
        mechanism.segment.is_interrupted = false;
        mechanism.plan(state);
        mechanism.lay_paths(state);
    }

    /// Gives the bodies of an interrupted mechanism their true motion as their paths, and lists them.
    pub fn release(&mut self, state: &mut State<D>, slot: u32) -> &[u32] {
        let mechanism = &mut self.slots[slot as usize];
        mechanism.segment.is_interrupted = false;
        mechanism.hand_over(state);
        mechanism.store_angles(state);
        &mechanism.bodies
    }

    /// Releases the mechanism if it has paths, or is interrupted.
    pub fn stop(&mut self, state: &mut State<D>, slot: u32) {
        let mechanism = &mut self.slots[slot as usize];
        if mechanism.keeps_chords() {
            mechanism.stop_chords(state);
            mechanism.hand_over(state);
        } else if mechanism.segment.is_under_way || mechanism.segment.is_interrupted {
            mechanism.catch_up(state);
            self.release(state, slot);
        }
    }

    /// Ends the inner step: every link has its true velocity again. `flew` is shown the mechanisms that the contact
    /// solver did not have.
    pub fn land(&mut self, state: &mut State<D>, flew: impl Fn(&mut State<D>, &Mechanism<D>)) {
        for &slot in &self.astir {
            let mechanism = &mut self.slots[slot as usize];
            if mechanism.keeps_chords() {
                mechanism.end_chords(state, state.now - mechanism.segment.start);
            }
            if !mechanism.segment.is_under_way {
                continue;
            }
            mechanism.catch_up(state);
            mechanism.store_angles(state);
            if !mechanism.segment.is_supported {
                if state.method.is_discrete() {
                    mechanism.take_up_hits(state);
                }
                mechanism.store_forces(state);
                mechanism.hand_over(state);
                if state.joints.outdated.is_empty() {
                    flew(state, mechanism);
                }
            }
        }
    }

    /// Has the mechanisms whose joints the user has changed read those again.
    fn forget_edited(&mut self, state: &State<D>) {
        let joints = state.joints.edited.iter().filter_map(|&index| state.joints.at(index));
        for body in joints.flat_map(JointRecord::bodies) {
            if let Some(seat) = self.seat(body) {
                self.get_mut(seat.slot).knows_settings = false;
            }
        }
    }

    /// Breaks the joints that have carried too much, and ends the user's changes.
    pub fn end_step(&mut self, state: &mut State<D>) {
        // Breaks are reported in an order that does not depend on the slots.
        self.astir.order_by_key(|&slot| self.slots[slot as usize].bodies.first().copied());
        for slot in self.astir.drain(..) {
            self.is_astir[slot as usize] = false;
            let mechanism = &self.slots[slot as usize];
            for &index in mechanism.joints.iter().take_while(|_| mechanism.traits.may_break) {
                let Some(joint) = state.joints.at(index).filter(|joint| !joint.is_broken) else {
                    continue;
                };
                let Reaction { force, torque } = joint.reaction;
                if joint.settings.break_force.is_some_and(|most| force.length() > most)
                    || joint.settings.break_torque.is_some_and(|most| torque.magnitude() > most)
                {
                    state.break_joint(index);
                }
            }
        }
        self.forget_edited(state);
        while let Some(index) = state.joints.edited.pop() {
            if let Some(joint) = state.joints.at_mut(index) {
                joint.frames.anchors[1] = joint.goal.take().unwrap_or(joint.frames.anchors[1]);
                joint.is_edited = false;
            }
        }
    }
}
