//! Two bats on hinges, each with a motor.

use prall::{Body, Error, Joint, JointId, Motor, Shape, World2};

pub struct Flipper {
    hinge: JointId,
    /// 1 if it strikes counter-clockwise, as the left one does, and else -1.
    sense: f64,
}

impl Flipper {
    pub fn add(world: &mut World2, sense: f64) -> Result<Self, Error> {
        let outline = [[0.0, 0.008], [0.0, -0.008], [0.075, -0.04], [0.078, -0.034]];
        let pivot = [-0.1 * sense, 0.145];
        let bat = world
            .add(Body::dynamic(Shape::hull(outline.map(|[x, y]| [sense * x, y]))).at(pivot).mass(0.03))?;
        let stroke = 0.9 * sense;
        let hinge =
            world.add_joint(Joint::hinge(bat, None, pivot).limits(stroke.min(0.0), stroke.max(0.0)))?;
        Ok(Self { hinge, sense })
    }

    pub fn press(&self, world: &mut World2, is_down: bool) -> Result<(), Error> {
        let speed = if is_down { 25.0 } else { -12.0 };
        world.set_motor(self.hinge, Motor { speed: speed * self.sense, max_force: 2.0 })
    }
}
