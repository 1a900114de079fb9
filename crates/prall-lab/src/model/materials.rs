//! The restitution and friction of a whole scene.

use prall::{BodyState, Combine, Dimension, Motion};
use prall_scene::{RuleSpec, Scene, ShapeKind, Simulation};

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
        if bodies.clone().any(|body| self.is_irregular(body)) {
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
            // A preset may bring a rule of its own.
            let rule = body.material.map(|_| self.usual_rule().0);
            match self {
                Self::Restitution => (body.restitution, body.combine) = (value, rule),
                Self::Friction => (body.friction, body.friction_combine) = (value, rule),
            }
            let ShapeKind::Compound { parts } = &mut body.shape.kind else { continue };
            for part in parts.iter_mut().map(|part| &mut part.options) {
                let (value, rule) = part.material.map(|_| (value, self.usual_rule().0)).unzip();
                match self {
                    Self::Restitution => (part.restitution, part.combine) = (value, rule),
                    Self::Friction => (part.friction, part.friction_combine) = (value, rule),
                }
            }
        }
        for level in &mut scene.levels {
            if level.rules.last().is_none_or(|rule| rule.names.is_some()) {
                level.rules.push(RuleSpec::default());
            }
            let keys = &mut level.rules.last_mut().expect("one was added").keys;
            let names = match self {
                Self::Restitution => ["restitution", "combine"],
                Self::Friction => ["friction", "friction_combine"],
            };
            keys.extend(names.map(str::to_owned).into_iter().zip([value.into(), self.usual_rule().1.into()]));
        }
    }

    /// With its word in a scene.
    fn usual_rule(self) -> (Combine, &'static str) {
        if self == Self::Restitution { (Combine::Min, "min") } else { (Combine::Max, "max") }
    }

    fn default(self) -> f64 {
        if self == Self::Restitution { 1.0 } else { 0.0 }
    }

    fn of<D: Dimension>(self, body: &BodyState<D>) -> f64 {
        if self == Self::Restitution { body.restitution() } else { body.friction() }
    }

    /// Whether the body combines its value in another way than usual, or has a part with another value.
    fn is_irregular<D: Dimension>(self, body: &BodyState<D>) -> bool {
        let options = body.definition().options;
        let own = (None, if self == Self::Restitution { options.combine } else { options.friction_combine });
        let parts = options.parts.iter().map(|(_, part)| match self {
            Self::Restitution => (part.restitution, part.combine),
            Self::Friction => (part.friction, part.friction_combine),
        });
        parts.chain([own]).any(|(value, rule)| {
            value.is_some_and(|value| value != self.of(body))
                || rule.is_some_and(|rule| rule != self.usual_rule().0)
        })
    }
}
