//! What `world.rs` needs to know of Box3D.

#[path = "world.rs"]
#[allow(clippy::duplicate_mod, reason = "each copy uses another crate")]
pub mod world;

mod api {
    pub use boxddd_sys::ffi::{
        b3Body_GetLinearVelocity as velocity, b3Body_GetPosition as position,
        b3Body_SetLinearVelocity as set_velocity, b3BodyDef as BodyDef, b3BodyId as BodyId,
        b3BodyType_b3_dynamicBody as DYNAMIC, b3BodyType_b3_kinematicBody as KINEMATIC,
        b3BodyType_b3_staticBody as STATIC, b3CreateBody as create_body, b3CreateWorld as create_world,
        b3DefaultBodyDef as default_body, b3DefaultShapeDef as default_shape,
        b3DefaultWorldDef as default_world, b3DestroyBody as destroy_body, b3DestroyWorld as destroy_world,
        b3GetByteCount as byte_count, b3SetLogFcn as set_log, b3World_GetBodyEvents as body_events,
        b3World_Step as step, b3WorldDef as WorldDef, b3WorldId as WorldId,
    };
}

use std::f64::consts::TAU;
use std::ptr::null_mut;

use boxddd_sys::ffi::*;
use prall::glam::{DQuat, DVec3};

use self::vector as spin;
use crate::scene::{Form, Mesh, Place};

const NAME: &str = "Box3D";
/// Box3D has no round cylinder, so it gets a prism.
const CYLINDER_SIDES: u32 = 16;
/// Box3D numbers the edges of a hull with a byte, which this many corners cannot overflow.
const HULL_CORNERS: i32 = 40;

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

fn create_pin(world: b3WorldId, bodies: [b3BodyId; 2], frames: [Place; 2], cone: Option<f32>) {
    let mut joint = unsafe { b3DefaultSphericalJointDef() };
    [joint.base.bodyIdA, joint.base.bodyIdB] = bodies;
    [joint.base.localFrameA, joint.base.localFrameB] =
        frames.map(|frame| b3Transform { p: vector(frame.position), q: rotation(frame.rotation) });
    if let Some(cone) = cone {
        (joint.enableConeLimit, joint.coneAngle) = (true, cone);
    }
    unsafe { b3CreateSphericalJoint(world, &joint) };
}

enum Solid {
    Sphere(b3Sphere),
    Capsule(b3Capsule),
    Cuboid(Box<b3BoxHull>),
    Hull(*mut b3HullData),
    Meshes(Vec<*mut b3MeshData>),
}

impl Solid {
    fn new(form: &Form, place: &Place) -> Self {
        let at = |point: DVec3| vector(place.transform_point(point));
        match form {
            Form::Ball { radius } => {
                Self::Sphere(b3Sphere { center: at(DVec3::ZERO), radius: *radius as f32 })
            }
            Form::Cuboid { half_extents } => {
                let half = vector(*half_extents);
                let transform = b3Transform { p: at(DVec3::ZERO), q: rotation(place.rotation) };
                Self::Cuboid(Box::new(unsafe { b3MakeTransformedBoxHull(half.x, half.y, half.z, transform) }))
            }
            &Form::Capsule { radius, half_length } => {
                let [center1, center2] = [-half_length, half_length].map(|y| at(DVec3::Y * y));
                Self::Capsule(b3Capsule { center1, center2, radius: radius as f32 })
            }
            &Form::Cylinder { radius, half_length } => {
                let rim = (0..CYLINDER_SIDES)
                    .map(|side| (TAU * f64::from(side) / f64::from(CYLINDER_SIDES)).sin_cos());
                let edge = |(sin, cos): (f64, f64)| {
                    [-half_length, half_length].map(|y| DVec3::new(radius * cos, y, radius * sin))
                };
                Self::Hull(create_hull(rim.flat_map(edge).map(at).collect()))
            }
            Form::Hull(points) => Self::Hull(create_hull(points.iter().copied().map(at).collect())),
            Form::Mesh(mesh) => Self::Meshes(vec![create_mesh(mesh, place)]),
            Form::Walls(walls) => Self::Meshes(walls.sides().map(|side| create_mesh(&side, place)).collect()),
            Form::Contour(_) | Form::Compound(_) => unreachable!("it is no part of a 3D shape"),
        }
    }

    fn attach(&self, body: b3BodyId, shape: &b3ShapeDef) {
        match self {
            Self::Sphere(sphere) => _ = unsafe { b3CreateSphereShape(body, shape, sphere) },
            Self::Capsule(capsule) => _ = unsafe { b3CreateCapsuleShape(body, shape, capsule) },
            Self::Hull(hull) => _ = unsafe { b3CreateHullShape(body, shape, *hull) },
            // The hull's arrays follow its header, so the pointer must cover the whole box.
            Self::Cuboid(hull) => _ = unsafe { b3CreateHullShape(body, shape, (&raw const **hull).cast()) },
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
        match self {
            Self::Hull(hull) => unsafe { b3DestroyHull(*hull) },
            Self::Meshes(meshes) => meshes.iter().for_each(|&mesh| unsafe { b3DestroyMesh(mesh) }),
            _ => {}
        }
    }
}

fn create_hull(points: Vec<b3Vec3>) -> *mut b3HullData {
    let hull = unsafe { b3CreateHull(points.as_ptr(), points.len() as i32, HULL_CORNERS) };
    assert!(!hull.is_null(), "Box3D refuses the hull");
    hull
}

fn create_mesh(mesh: &Mesh, place: &Place) -> *mut b3MeshData {
    let mut vertices: Vec<_> =
        mesh.vertices.iter().map(|&vertex| vector(place.transform_point(vertex))).collect();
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
