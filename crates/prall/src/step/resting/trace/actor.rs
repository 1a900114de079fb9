//! A copy of a body, which flies freely between two kicks.

use crate::body::BodyState;
use crate::math::{Angular, Dimension, Inertia, Pose, Rotation, Twist, Vector};
use crate::query::tumble::tumble;
use crate::response::Rigid;
use crate::step::state::State;
use crate::tolerance::{TRACE_PRECISION, TUMBLE_ANGLE};

#[derive(Clone, Copy, Debug)]
pub(super) struct Actor<D: Dimension> {
    /// The body's. One actor stands for all fixed bodies.
    pub index: u32,
    pub centre: D::Vector,
    pub rotation: D::Rotation,
    pub rigid: Rigid<D>,
    pub acceleration: D::Vector,
    /// The motion just before its last flight.
    pub launch: Twist<D>,
    /// Infinite if its turning moves no surface.
    pub reach: f64,
}

impl<D: Dimension> Actor<D> {
    pub fn new(state: &State<D>, index: u32) -> Self {
        let body = &state.bodies[index];
        let acceleration =
            if body.is_dynamic() { body.free_acceleration(state.gravity) } else { D::Vector::ZERO };
        let has_no_sides = body.is_fixed() || body.shape.as_ball().is_some();
        Self {
            index,
            centre: body.centre_at(state.now),
            rotation: body.turn_at(state.now).0,
            rigid: body.rigid_at(state.now),
            acceleration,
            launch: Twist::default(),
            reach: if has_no_sides { f64::INFINITY } else { f64::from(body.reach) },
        }
    }

    pub fn is_dynamic(&self) -> bool {
        self.rigid.inverse_mass > 0.0
    }

    pub fn motion(&self) -> Twist<D> {
        Twist { linear: self.rigid.velocity, angular: self.rigid.spin }
    }

    /// The kick before it may add to the spin.
    pub fn longest_flight(&self) -> f64 {
        if self.reach.is_finite() { 0.8 * TUMBLE_ANGLE / self.rigid.spin.magnitude() } else { f64::INFINITY }
    }

    /// Whether it has the velocity with which the step began.
    pub fn is_steady(&self, state: &State<D>) -> bool {
        let start = state.bodies[self.index].velocity_at(state.now);
        (self.rigid.velocity - start).length() <= TRACE_PRECISION * start.length()
    }

    pub fn pose_of(&self, body: &BodyState<D>) -> Pose<D> {
        match body.is_fixed() {
            true => Pose { position: body.path.position, rotation: body.rotation },
            false => body.flight().pose_with(self.centre, self.rotation),
        }
    }

    /// Gives the most that any point has moved.
    pub fn fly(&mut self, state: &State<D>, elapsed: f64, span: f64) -> f64 {
        let (body, from) = (&state.bodies[self.index], self.centre);
        self.launch = self.motion();
        if self.is_dynamic() {
            self.fly_freely(body, span);
        } else if !body.is_fixed() {
            let time = state.now + elapsed + span;
            (self.centre, self.rotation) = (body.centre_at(time), body.turn_at(time).0);
        }
        let swing = if self.reach.is_finite() { 1.5 * self.rigid.spin.magnitude() * self.reach } else { 0.0 };
        (self.centre - from).length() + swing * span
    }

    /// Damping acts in two halves, before and after.
    fn fly_freely(&mut self, body: &BodyState<D>, span: f64) {
        let rates = [body.options().damping, body.options().spin_damping];
        let [kept, kept_spin] =
            rates.map(|rate| if rate > 0.0 { libm::exp(-0.5 * rate * span) } else { 1.0 });
        let (velocity, mut spin) = (self.rigid.velocity * kept, self.rigid.spin * kept_spin);
        self.centre += (velocity + self.acceleration * (0.5 * span)) * span;
        if D::AXES == 3 && body.shape.unit_inertia().as_uniform().is_none() && spin != D::Spin::NONE {
            (self.rotation, spin) = tumble(&body.shape, (self.rotation, spin), span, span);
            self.rigid.inverse_inertia = body.inverse_inertia(self.rotation);
        } else {
            self.rotation = D::Rotation::from_turn(spin * span).after(self.rotation);
        }
        (self.rigid.velocity, self.rigid.spin) =
            ((velocity + self.acceleration * span) * kept, spin * kept_spin);
    }

    /// The velocity and the travel that give the body this end, as the solver states them: a chord takes the spin along
    /// with its turn.
    pub fn chord(&self, state: &State<D>) -> (Twist<D>, Twist<D>) {
        let body = &state.bodies[self.index];
        let turn = self.rotation.after(body.rotation.inverse()).normalized();
        let angular = if self.reach.is_finite() {
            turn.inverse().rotate_spin(self.rigid.spin)
        } else {
            self.rigid.spin
        };
        let travel = Twist { linear: self.centre - body.centre_at(state.now), angular: turn.to_turn() };
        (Twist { linear: self.rigid.velocity, angular }, travel)
    }
}
