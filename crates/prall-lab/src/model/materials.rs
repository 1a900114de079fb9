//! The restitution and friction of a whole scene.

use prall::{BodyState, Combine, Dimension, Motion};
use prall_scene::{RuleSpec, Scene, Simulation};

#[derive(Clone, Copy, PartialEq)]
pub enum Material {
    Restitution,
    Friction,
}

impl Material {
    /// The value at every impact that the bodies can have; `None` if it differs from pair to pair.
    pub fn in_effect<D: Dimension>(self, simulation: &Simulation<D>) -> Option<f64> {
        let bodies = simulation
            .ids()
            .iter()
            .filter_map(|&id| simulation.world.get(id))
            .filter(|body| !body.is_sensor());
        if bodies.clone().any(|body| self.has_own_rule(body)) {
            return None;
        }
        // The lossier of two surfaces decides.
        let sign = if self == Self::Friction { 1.0 } else { -1.0 };
        let loss = |body: &BodyState<D>| sign * self.of(body);
        let Some(most) = bodies.clone().map(loss).reduce(f64::max) else { return Some(self.default()) };
        let milder = bodies.filter(|body| loss(body) < most);
        let can_meet =
            milder.clone().nth(1).is_some() && milder.clone().any(|body| body.motion() == Motion::Dynamic);
        (!can_meet).then_some(sign * most)
    }

    /// Makes it the value of every pair.
    pub fn set(self, scene: &mut Scene, value: f64) {
        for body in scene.bodies.iter_mut().chain(scene.swarms.iter_mut().map(|swarm| &mut swarm.body)) {
            match self {
                Self::Restitution => {
                    (body.restitution, body.combine) = (value, body.material.map(|_| Combine::Min))
                }
                Self::Friction => body.friction = value,
            }
        }
        for level in &mut scene.levels {
            if level.rules.last().is_none_or(|rule| rule.names.is_some()) {
                level.rules.push(RuleSpec::default());
            }
            let keys = &mut level.rules.last_mut().expect("one was added").keys;
            match self {
                Self::Restitution => {
                    keys.extend([("restitution".into(), value.into()), ("combine".into(), "min".into())])
                }
                Self::Friction => _ = keys.insert("friction".into(), value.into()),
            }
        }
    }

    fn default(self) -> f64 {
        if self == Self::Restitution { 1.0 } else { 0.0 }
    }

    fn of<D: Dimension>(self, body: &BodyState<D>) -> f64 {
        if self == Self::Restitution { body.restitution() } else { body.friction() }
    }

    fn has_own_rule<D: Dimension>(self, body: &BodyState<D>) -> bool {
        self == Self::Restitution
            && body.definition().options.combine.is_some_and(|rule| rule != Combine::Min)
    }
}
