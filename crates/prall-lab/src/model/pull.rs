//! Pulling a jointed body. It cannot simply be put somewhere, so a spring from the pointer draws it there.

use std::collections::HashMap;

use prall::{BodyId, Joint, JointId, Motion, World};
use prall_scene::SceneDimension;

use super::{Error, Experiment};

/// Marks that spring among the world's joints.
const HAND: u64 = 1;
/// Its angular frequency for the jointed bodies together, per step. It is damped critically.
const BRISKNESS: f64 = 0.25;

impl<D: SceneDimension> Experiment<D> {
    /// Whether it is a dynamic body with a joint.
    pub fn is_jointed(&self, id: BodyId) -> bool {
        let world = &self.runs[0].world;
        let mut joints = world.joints().filter(|(_, joint)| !joint.is_broken());
        world[id].motion() == Motion::Dynamic
            && joints.any(|(_, joint)| joint.a() == id || joint.b() == Some(id))
    }

    /// Draws the body towards `to` in every run, until it is let go. The scene's start stays as it is.
    pub fn pull(&mut self, id: BodyId, to: D::Vector) -> Result<(), Error> {
        let rate = BRISKNESS / self.scene.dt;
        for world in self.runs.iter_mut().map(|run| &mut run.world) {
            let hand = match hand(world) {
                Some(hand) => hand,
                None => {
                    let (at, mass) = (world[id].position(), joined_mass(world, id));
                    let spring = Joint::spring(id, None, at, at).stiffness(mass * rate * rate);
                    world.add_joint(spring.damping(2.0 * mass * rate).user_data(HAND))?
                }
            };
            world.move_anchor(hand, to)?;
        }
        self.stamp += 1;
        Ok(())
    }

    pub fn let_go(&mut self) -> Result<(), Error> {
        for run in &mut self.runs {
            hand(&run.world).map_or(Ok(()), |hand| run.world.remove_joint(hand))?;
        }
        Ok(())
    }
}

fn hand<D: SceneDimension>(world: &World<D>) -> Option<JointId> {
    world.joints().find(|(_, joint)| joint.settings().user_data == HAND).map(|(id, _)| id)
}

/// Of the dynamic bodies that joints connect to this one, itself included.
fn joined_mass<D: SceneDimension>(world: &World<D>, id: BodyId) -> f64 {
    let mut neighbours: HashMap<BodyId, Vec<BodyId>> = HashMap::new();
    for (_, joint) in world.joints().filter(|(_, joint)| !joint.is_broken()) {
        neighbours.entry(joint.a()).or_default().extend(joint.b());
        joint.b().into_iter().for_each(|b| neighbours.entry(b).or_default().push(joint.a()));
    }
    let (mut waiting, mut mass) = (vec![id], 0.0);
    while let Some(id) = waiting.pop() {
        if let Some(next) = neighbours.remove(&id).filter(|_| world[id].motion() == Motion::Dynamic) {
            mass += world[id].mass();
            waiting.extend(next);
        }
    }
    mass
}
