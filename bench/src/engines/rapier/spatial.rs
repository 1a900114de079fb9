//! What `world.rs` needs to know of Rapier in 3D.

#[path = "world.rs"]
#[allow(clippy::duplicate_mod, reason = "each copy uses another crate")]
pub mod world;

use prall::glam::{DQuat, DVec3};
use rapier3d::prelude as rapier;
use rapier3d::prelude::{RigidBody, RigidBodyBuilder, SharedShape, TriMeshFlags, Vector};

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
        Form::Mesh(mesh) => vec![trimesh(mesh)],
        Form::Walls(walls) => walls.sides().map(|side| trimesh(&side)).collect(),
        Form::Contour(_) => unreachable!("3D scenes have no contours"),
    }
}

fn trimesh(mesh: &Mesh) -> SharedShape {
    let vertices = mesh.vertices.iter().copied().map(vector).collect();
    // Without the flag, elastic balls gain energy at the edges, and Rapier slows down with them.
    SharedShape::trimesh_with_flags(vertices, mesh.triangles.clone(), TriMeshFlags::FIX_INTERNAL_EDGES)
        .expect("the mesh has triangles")
}

fn turned(body: RigidBodyBuilder, state: &State) -> RigidBodyBuilder {
    // Balls and cubes feel no gyroscopic force, so Rapier is spared computing it.
    body.rotation(vector(state.rotation.to_scaled_axis()))
        .angvel(vector(state.spin))
        .gyroscopic_forces_enabled(false)
}

fn rotation_and_spin(body: &RigidBody) -> (DQuat, DVec3) {
    (DQuat::from_array(body.rotation().to_array().map(f64::from)), widen(body.angvel()))
}
