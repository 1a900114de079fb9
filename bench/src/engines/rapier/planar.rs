//! What `world.rs` needs to know of Rapier in 2D.

#[path = "world.rs"]
pub mod world;

use prall::glam::{DQuat, DVec3};
use rapier2d::prelude as rapier;
use rapier2d::prelude::{RigidBody, RigidBodyBuilder, SharedShape, Vector};

use crate::scene::{Form, State};

fn vector(vector: DVec3) -> Vector {
    Vector::new(vector.x as f32, vector.y as f32)
}

fn widen(vector: Vector) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), 0.0)
}

fn shapes(form: &Form) -> Vec<SharedShape> {
    match form {
        Form::Ball { radius } => vec![SharedShape::ball(*radius as f32)],
        Form::Cuboid { half_extents } => {
            vec![SharedShape::cuboid(half_extents.x as f32, half_extents.y as f32)]
        }
        Form::Contour(points) => {
            let ends = points.iter().zip(points.iter().cycle().skip(1));
            ends.map(|(&a, &b)| SharedShape::segment(vector(a), vector(b))).collect()
        }
        Form::Mesh(_) | Form::Walls(_) => unreachable!("2D scenes have no meshes"),
    }
}

fn turned(body: RigidBodyBuilder, state: &State) -> RigidBodyBuilder {
    body.rotation(state.rotation.to_scaled_axis().z as f32).angvel(state.spin.z as f32)
}

fn rotation_and_spin(body: &RigidBody) -> (DQuat, DVec3) {
    (DQuat::from_rotation_z(body.rotation().angle().into()), DVec3::Z * f64::from(body.angvel()))
}
