//! What `world.rs` needs to know of Rapier in 3D.

#[path = "world.rs"]
#[allow(clippy::duplicate_mod, reason = "each copy uses another crate")]
pub mod world;

use prall::glam::{DQuat, DVec3};
use rapier3d::prelude as rapier;
use rapier3d::prelude::{
    JointAxesMask, JointAxis, RigidBody, RigidBodyBuilder, SharedShape, TriMeshFlags, Vector,
};

use crate::scene::{Form, Mesh, State};

fn vector(vector: DVec3) -> Vector {
    Vector::from_array(vector.as_vec3().to_array())
}

fn widen(vector: Vector) -> DVec3 {
    DVec3::from_array(vector.to_array().map(f64::from))
}

fn shapes(form: &Form) -> Vec<SharedShape> {
    match form {
        Form::Ball { radius } => vec![SharedShape::ball(*radius as f32)],
        Form::Cuboid { half_extents } => {
            let half = vector(*half_extents);
            vec![SharedShape::cuboid(half.x, half.y, half.z)]
        }
        Form::Capsule { radius, half_length } => {
            vec![SharedShape::capsule_y(*half_length as f32, *radius as f32)]
        }
        Form::Cylinder { radius, half_length } => {
            vec![SharedShape::cylinder(*half_length as f32, *radius as f32)]
        }
        Form::Hull(points) => {
            let points: Vec<_> = points.iter().copied().map(vector).collect();
            vec![SharedShape::convex_hull(&points).expect("the hull has a volume")]
        }
        Form::Mesh(mesh) => vec![trimesh(mesh)],
        Form::Walls(walls) => walls.sides().map(|side| trimesh(&side)).collect(),
        Form::Contour(_) | Form::Compound(_) => unreachable!("it is no part of a 3D shape"),
    }
}

fn trimesh(mesh: &Mesh) -> SharedShape {
    let vertices = mesh.vertices.iter().copied().map(vector).collect();
    // Without the flag, elastic balls gain energy at the edges, and Rapier slows down with them.
    SharedShape::trimesh_with_flags(vertices, mesh.triangles.clone(), TriMeshFlags::FIX_INTERNAL_EDGES)
        .expect("the mesh has triangles")
}

fn angle(rotation: DQuat) -> Vector {
    vector(rotation.to_scaled_axis())
}

const PIN: JointAxesMask = JointAxesMask::LOCKED_SPHERICAL_AXES;
/// Limits on each make a pyramid of the cone.
const SWINGS: [JointAxis; 2] = [JointAxis::AngX, JointAxis::AngY];

fn turned(body: RigidBodyBuilder, state: &State) -> RigidBodyBuilder {
    // Rapier is spared the gyroscopic force, which balls and cubes do not feel.
    body.rotation(angle(state.rotation)).angvel(vector(state.spin)).gyroscopic_forces_enabled(false)
}

fn rotation_and_spin(body: &RigidBody) -> (DQuat, DVec3) {
    (DQuat::from_array(body.rotation().to_array().map(f64::from)), widen(body.angvel()))
}
