//! Forces, torques and goals, which last for one step.

use crate::body::{Arrival, Flags, Support};
use crate::math::{Angular, Dimension, Inertia, Pose, Rotation, Vector};
use crate::step::Engine;
use crate::step::state::State;

/// Lists the body as having a force, a torque or a goal for the coming step.
fn drive<D: Dimension>(state: &mut State<D>, index: u32) -> &mut Support<D> {
    state.interrupt(index);
    if state.bodies[index].flags.raise(Flags::DRIVEN) {
        state.driven.push(index);
    }
    state.bodies[index].support_mut()
}

pub(super) fn begin_drives<D: Dimension>(state: &mut State<D>) {
    state.driven.retain(|&index| state.bodies[index].flags.has(Flags::DRIVEN));
    state.driven.sort_unstable();
    state.driven.dedup();
    for place in 0..state.driven.len() {
        let index = state.driven[place];
        let body = &mut state.bodies[index];
        let support = body.support_mut();
        let (torque, goal) = (support.torque, support.goal);
        body.spin += body.inverse_inertia(body.rotation).times(torque * state.step);
        if let Some(goal) = goal {
            body.path.velocity = (goal.position - body.path.position) / state.step;
            let turned = goal.rotation != body.rotation;
            let turn =
                if turned { goal.rotation.after(body.rotation.inverse()).to_turn() } else { D::Spin::NONE };
            body.spin = turn * (1.0 / state.step);
            let arrival =
                Arrival { time: state.now + state.step, velocity: body.path.velocity, spin: body.spin };
            body.support_mut().route.arrival = Some(arrival);
            if !state.method.is_discrete() {
                let ends = [body.path.position, goal.position];
                body.support_mut().route.schedule(ends, state.now, state.step);
            }
            if turned || goal.position != body.path.position {
                state.disturb(index);
            }
        }
    }
}

pub fn end_drives<D: Dimension>(state: &mut State<D>) {
    for place in 0..state.driven.len() {
        let index = state.driven[place];
        if !state.bodies[index].flags.has(Flags::DRIVEN) {
            continue;
        }
        state.interrupt(index);
        let body = &mut state.bodies[index];
        body.flags.set(Flags::DRIVEN, false);
        let support = body.support_mut();
        (support.force, support.torque) = (D::Vector::ZERO, D::Spin::NONE);
        support.route.clear();
        if let Some(goal) = support.goal.take() {
            // The body may have gone over an edge on its way.
            let position = state.bodies.beside(goal.position, state.bodies[index].path.position);
            let body = &mut state.bodies[index];
            body.place(&Pose { position, ..goal });
            body.set_motion(D::Vector::ZERO, D::Spin::NONE);
            state.fold(index);
        }
    }
    state.driven.clear();
}

impl<D: Dimension> Engine<D> {
    /// Adds to what acts on a dynamic body in the coming step.
    pub fn add_load(&mut self, index: u32, force: D::Vector, torque: D::Spin) {
        let support = drive(&mut self.state, index);
        support.force += force;
        support.torque += torque;
    }

    /// Sends a kinematic body straight to `goal` in the coming step.
    pub fn move_to(&mut self, index: u32, goal: Pose<D>) {
        let support = drive(&mut self.state, index);
        support.goal = Some(goal);
        support.route.clear();
    }

    pub fn cancel_move(&mut self, index: u32) {
        let body = &mut self.state.bodies[index];
        body.flags.set(Flags::DRIVEN, false);
        if let Some(support) = &mut body.support {
            support.goal = None;
            support.route.clear();
        }
    }

    /// Has a body that was given a goal pass these points on its way.
    pub fn bend_route(&mut self, index: u32, bends: impl IntoIterator<Item = D::Vector>) {
        self.state.bodies[index].support_mut().route.bends.extend(bends);
    }
}
