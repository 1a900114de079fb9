//! Rapier in either dimension. It has no bounce threshold, and no damping by default.

use prall::glam::DVec3;

use super::rapier::{
    ColliderBuilder, GenericJointBuilder, Group, InteractionGroups, PhysicsWorld, Pose, RigidBodyBuilder,
    RigidBodyHandle, SharedShape,
};
use super::{PIN, SWINGS, angle, rotation_and_spin, shapes, turned, vector, widen};
use crate::engines::Engine;
use crate::race::Counts;
use crate::scene::{Form, Item, Pin, Place, Scene, State};

pub struct Rapier {
    world: PhysicsWorld,
    solids: Vec<Solid>,
    sleep: bool,
}

struct Solid {
    parts: Vec<(Place, SharedShape)>,
    volume: f64,
    centre_of_mass: DVec3,
}

impl Solid {
    fn new(form: &Form, dimension: usize) -> Self {
        let placed = |(place, part)| shapes(part).into_iter().map(move |shape| (place, shape));
        let parts = form.parts().into_iter().flat_map(placed).collect();
        Self { parts, volume: form.volume(dimension), centre_of_mass: form.centre_of_mass(dimension) }
    }
}

impl Engine for Rapier {
    const NAME: &'static str = "Rapier";
    type Handle = RigidBodyHandle;

    fn new(scene: &Scene) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(scene.gravity);
        world.integration_parameters.dt = scene.dt as f32;
        world.integration_parameters.normalized_max_linear_velocity = f32::MAX;
        // One substep sweeps every fast body against the fixed ones. Zero saves looking for them.
        world.integration_parameters.max_ccd_substeps = scene.fast.into();
        let solids = scene.forms.iter().map(|form| Solid::new(form, scene.dimension)).collect();
        Self { world, solids, sleep: scene.sleep }
    }

    fn add(&mut self, item: &Item) -> RigidBodyHandle {
        let (solid, state) = (&self.solids[item.form], item.state);
        let (body, lever) = match item.mass {
            Some(_) => (RigidBodyBuilder::dynamic(), state.rotation * solid.centre_of_mass),
            None if item.is_kinematic => (RigidBodyBuilder::kinematic_velocity_based(), DVec3::ZERO),
            None => (RigidBodyBuilder::fixed(), DVec3::ZERO),
        };
        let body = turned(body, &state)
            .translation(vector(state.position))
            .linvel(vector(state.velocity + state.spin.cross(lever)))
            .can_sleep(self.sleep)
            .allow_fast_rotation(true);
        let groups = InteractionGroups::all()
            .with_memberships(Group::from_bits_retain(item.layers))
            .with_filter(Group::from_bits_retain(item.hits));
        let body = self.world.insert_body(body);
        for (place, shape) in &solid.parts {
            let collider = ColliderBuilder::new(shape.clone())
                .translation(vector(place.position))
                .rotation(angle(place.rotation))
                .density(item.mass.map_or(0.0, |mass| mass / solid.volume) as f32)
                .restitution(item.material.restitution as f32)
                .friction(item.material.friction as f32)
                .collision_groups(groups);
            self.world.insert_collider(collider, Some(body));
        }
        body
    }

    fn pin(&mut self, pin: &Pin, [a, b]: [RigidBodyHandle; 2], frames: [Place; 2]) {
        let [first, second] = frames.map(|frame| Pose::new(vector(frame.position), angle(frame.rotation)));
        let mut joint =
            GenericJointBuilder::new(PIN).local_frame1(first).local_frame2(second).contacts_enabled(false);
        if let Some(cone) = pin.cone {
            joint =
                SWINGS.into_iter().fold(joint, |joint, axis| joint.limits(axis, [-cone as f32, cone as f32]));
        }
        self.world.insert_impulse_joint(a, b, joint);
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
