//! What `world.rs` needs to know of Rapier in 2D.

#[path = "world.rs"]
pub mod world;

use prall::glam::{DQuat, DVec3};
use rapier2d::prelude as rapier;
use rapier2d::prelude::{JointAxesMask, JointAxis, RigidBody, RigidBodyBuilder, SharedShape, Vector};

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
        Form::Capsule { radius, half_length } => {
            vec![SharedShape::capsule_y(*half_length as f32, *radius as f32)]
        }
        Form::Hull(points) => {
            let points: Vec<_> = points.iter().copied().map(vector).collect();
            vec![SharedShape::convex_hull(&points).expect("the hull has an area")]
        }
        Form::Contour(points) => {
            points.windows(2).map(|ends| SharedShape::segment(vector(ends[0]), vector(ends[1]))).collect()
        }
        _ => unreachable!("it is no part of a 2D shape"),
    }
}

fn angle(rotation: DQuat) -> f32 {
    rotation.to_scaled_axis().z as f32
}

const PIN: JointAxesMask = JointAxesMask::LOCKED_REVOLUTE_AXES;
const SWINGS: [JointAxis; 1] = [JointAxis::AngX];

fn turned(body: RigidBodyBuilder, state: &State) -> RigidBodyBuilder {
    body.rotation(angle(state.rotation)).angvel(state.spin.z as f32)
}

fn rotation_and_spin(body: &RigidBody) -> (DQuat, DVec3) {
    (DQuat::from_rotation_z(body.rotation().angle().into()), DVec3::Z * f64::from(body.angvel()))
}
