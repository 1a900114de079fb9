//! Rapier in either dimension. It has no bounce threshold, and no damping by default.

use prall::glam::DVec3;

use super::rapier::{
    ColliderBuilder, Group, InteractionGroups, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};
use super::{rotation_and_spin, shapes, turned, vector, widen};
use crate::engines::Engine;
use crate::race::Counts;
use crate::scene::{DT, Item, Scene, State};

pub struct Rapier {
    world: PhysicsWorld,
    shapes: Vec<Vec<SharedShape>>,
    sleep: bool,
}

impl Engine for Rapier {
    const NAME: &'static str = "Rapier";
    type Handle = RigidBodyHandle;

    fn new(scene: &Scene) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(scene.gravity);
        world.integration_parameters.dt = DT as f32;
        world.integration_parameters.normalized_max_linear_velocity = f32::MAX;
        // One substep sweeps every fast body against the fixed ones. Zero saves looking for them.
        world.integration_parameters.max_ccd_substeps = scene.fast.into();
        Self { world, shapes: scene.forms.iter().map(shapes).collect(), sleep: scene.sleep }
    }

    fn add(&mut self, item: &Item) -> RigidBodyHandle {
        let body = if item.mass.is_some() { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() };
        let body = turned(body, &item.state)
            .translation(vector(item.state.position))
            .linvel(vector(item.state.velocity))
            .can_sleep(self.sleep)
            .allow_fast_rotation(true);
        let groups = InteractionGroups::all()
            .with_memberships(Group::from_bits_retain(item.layers))
            .with_filter(Group::from_bits_retain(item.hits));
        let body = self.world.insert_body(body);
        for shape in &self.shapes[item.form] {
            let collider = ColliderBuilder::new(shape.clone())
                .mass(item.mass.unwrap_or(0.0) as f32)
                .restitution(item.material.restitution as f32)
                .friction(item.material.friction as f32)
                .collision_groups(groups);
            self.world.insert_collider(collider, Some(body));
        }
        body
    }

    fn remove(&mut self, body: RigidBodyHandle) {
        self.world.remove_body(body);
    }

    fn velocity(&self, body: RigidBodyHandle) -> DVec3 {
        widen(self.world.bodies[body].linvel())
    }

    fn set_velocity(&mut self, body: RigidBodyHandle, velocity: DVec3) {
        self.world.bodies[body].set_linvel(vector(velocity), false);
    }

    fn step(&mut self) -> Counts {
        self.world.step();
        Counts::default()
    }

    fn sum_of_positions(&self) -> DVec3 {
        widen(self.world.bodies.iter().map(|(_, body)| body.translation()).sum())
    }

    fn state(&self, body: RigidBodyHandle) -> State {
        let body = &self.world.bodies[body];
        let (rotation, spin) = rotation_and_spin(body);
        State { position: widen(body.translation()), rotation, velocity: widen(body.linvel()), spin }
    }
}
