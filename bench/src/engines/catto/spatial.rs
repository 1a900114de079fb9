//! What `world.rs` needs to know of Box3D.

#[path = "world.rs"]
#[allow(clippy::duplicate_mod, reason = "each copy uses another crate")]
pub mod world;

mod api {
    pub use boxddd_sys::ffi::{
        b3Body_GetLinearVelocity as velocity, b3Body_GetPosition as position,
        b3Body_SetLinearVelocity as set_velocity, b3BodyDef as BodyDef, b3BodyId as BodyId,
        b3BodyType_b3_dynamicBody as DYNAMIC, b3BodyType_b3_staticBody as STATIC,
        b3CreateBody as create_body, b3CreateWorld as create_world, b3DefaultBodyDef as default_body,
        b3DefaultShapeDef as default_shape, b3DefaultWorldDef as default_world,
        b3DestroyBody as destroy_body, b3DestroyWorld as destroy_world, b3GetByteCount as byte_count,
        b3World_GetBodyEvents as body_events, b3World_Step as step, b3WorldDef as WorldDef,
        b3WorldId as WorldId,
    };
}

use std::ptr::null_mut;

use boxddd_sys::ffi::*;
use prall::glam::{DQuat, DVec3};

use self::vector as spin;
use crate::scene::{Form, Mesh};

const NAME: &str = "Box3D";

fn vector(vector: DVec3) -> b3Vec3 {
    b3Vec3 { x: vector.x as f32, y: vector.y as f32, z: vector.z as f32 }
}

fn widen(vector: b3Vec3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

fn rotation(rotation: DQuat) -> b3Quat {
    b3Quat { v: vector(rotation.xyz()), s: rotation.w as f32 }
}

fn rotation_and_spin(body: b3BodyId) -> (DQuat, DVec3) {
    let (rotation, spin) = unsafe { (b3Body_GetRotation(body), b3Body_GetAngularVelocity(body)) };
    (DQuat::from_vec4(widen(rotation.v).extend(rotation.s.into())), widen(spin))
}

fn surface(shape: &mut b3ShapeDef) -> &mut b3SurfaceMaterial {
    &mut shape.baseMaterial
}

enum Solid {
    Sphere(b3Sphere),
    Hull(Box<b3BoxHull>),
    Meshes(Vec<*mut b3MeshData>),
}

impl Solid {
    fn new(form: &Form) -> Self {
        match form {
            Form::Ball { radius } => {
                Self::Sphere(b3Sphere { center: vector(DVec3::ZERO), radius: *radius as f32 })
            }
            Form::Cuboid { half_extents } => {
                let half = vector(*half_extents);
                Self::Hull(Box::new(unsafe { b3MakeBoxHull(half.x, half.y, half.z) }))
            }
            Form::Mesh(mesh) => Self::Meshes(vec![create_mesh(mesh)]),
            Form::Walls(walls) => Self::Meshes(walls.sides().map(|side| create_mesh(&side)).collect()),
            Form::Contour(_) => unreachable!("3D scenes have no contours"),
        }
    }

    fn attach(&self, body: b3BodyId, shape: &b3ShapeDef) {
        match self {
            Self::Sphere(sphere) => _ = unsafe { b3CreateSphereShape(body, shape, sphere) },
            // The hull's arrays follow its header, so the pointer must cover the whole box.
            Self::Hull(hull) => _ = unsafe { b3CreateHullShape(body, shape, (&raw const **hull).cast()) },
            Self::Meshes(meshes) => {
                for &mesh in meshes {
                    unsafe { b3CreateMeshShape(body, shape, mesh, vector(DVec3::ONE)) };
                }
            }
        }
    }
}

impl Drop for Solid {
    fn drop(&mut self) {
        if let Self::Meshes(meshes) = self {
            meshes.iter().for_each(|&mesh| unsafe { b3DestroyMesh(mesh) });
        }
    }
}

fn create_mesh(mesh: &Mesh) -> *mut b3MeshData {
    let mut vertices: Vec<_> = mesh.vertices.iter().copied().map(vector).collect();
    let mut indices: Vec<_> = mesh.triangles.iter().flatten().map(|&index| index as i32).collect();
    let definition = b3MeshDef {
        vertices: vertices.as_mut_ptr(),
        indices: indices.as_mut_ptr(),
        materialIndices: null_mut(),
        weldTolerance: 1e-4,
        vertexCount: vertices.len() as i32,
        triangleCount: mesh.triangles.len() as i32,
        weldVertices: true,
        useMedianSplit: false,
        identifyEdges: true,
    };
    let mesh = unsafe { b3CreateMesh(&definition, null_mut(), 0) };
    assert!(!mesh.is_null(), "Box3D refuses the mesh");
    mesh
}
