//! Box3D, through its C interface.
//!
//! Safety, for every call here: ids come from this world and are not used once destroyed, pointers are to
//! values that outlive the call, and meshes outlive the world.

use std::ptr::null_mut;

use boxddd_sys::ffi::*;
use prall::glam::{DQuat, DVec3};

use super::Engine;
use crate::race::Counts;
use crate::scene::{DT, Form, Item, Mesh, Scene, State};

/// As for Box2D.
const SUBSTEPS: i32 = 4;

enum Solid {
    Sphere(b3Sphere),
    Hull(Box<b3BoxHull>),
    Meshes(Vec<*mut b3MeshData>),
}

pub struct Box3d {
    world: b3WorldId,
    /// With their volumes.
    solids: Vec<(Solid, f64)>,
}

pub fn bytes() -> isize {
    unsafe { b3GetByteCount() as isize }
}

fn vector(vector: DVec3) -> b3Vec3 {
    b3Vec3 { x: vector.x as f32, y: vector.y as f32, z: vector.z as f32 }
}

fn widen(vector: b3Vec3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

fn solid(form: &Form) -> Solid {
    match form {
        Form::Ball { radius } => {
            Solid::Sphere(b3Sphere { center: vector(DVec3::ZERO), radius: *radius as f32 })
        }
        Form::Cuboid { half_extents } => {
            let half = vector(*half_extents);
            Solid::Hull(Box::new(unsafe { b3MakeBoxHull(half.x, half.y, half.z) }))
        }
        Form::Mesh(mesh) => Solid::Meshes(vec![create_mesh(mesh)]),
        Form::Walls(walls) => Solid::Meshes(walls.sides().map(|side| create_mesh(&side)).collect()),
        Form::Contour(_) => unreachable!("3D scenes have no contours"),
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

impl Engine for Box3d {
    const NAME: &'static str = "Box3D";
    type Handle = b3BodyId;

    fn new(scene: &Scene) -> Self {
        let settings = b3WorldDef {
            gravity: vector(scene.gravity),
            restitutionThreshold: 0.0,
            maximumLinearSpeed: 1e9,
            enableSleep: scene.sleep,
            enableContinuous: scene.fast,
            workerCount: 1,
            ..unsafe { b3DefaultWorldDef() }
        };
        let solids = scene.forms.iter().map(|form| (solid(form), form.volume(3))).collect();
        Self { world: unsafe { b3CreateWorld(&settings) }, solids }
    }

    fn add(&mut self, item: &Item) -> b3BodyId {
        let (solid, volume) = &self.solids[item.form];
        let body = b3BodyDef {
            type_: if item.mass.is_some() { b3BodyType_b3_dynamicBody } else { b3BodyType_b3_staticBody },
            position: vector(item.state.position),
            rotation: b3Quat { v: vector(item.state.rotation.xyz()), s: item.state.rotation.w as f32 },
            linearVelocity: vector(item.state.velocity),
            angularVelocity: vector(item.state.spin),
            allowFastRotation: true,
            ..unsafe { b3DefaultBodyDef() }
        };
        let mut shape = unsafe { b3DefaultShapeDef() };
        shape.density = item.mass.map_or(0.0, |mass| mass / volume) as f32;
        shape.baseMaterial.restitution = item.material.restitution as f32;
        shape.baseMaterial.friction = item.material.friction as f32;
        shape.filter.categoryBits = item.layers.into();
        shape.filter.maskBits = item.hits.into();
        unsafe {
            let body = b3CreateBody(self.world, &body);
            match solid {
                Solid::Sphere(sphere) => _ = b3CreateSphereShape(body, &shape, sphere),
                // The hull's arrays follow its header, so the pointer must cover the whole box.
                Solid::Hull(hull) => _ = b3CreateHullShape(body, &shape, (&raw const **hull).cast()),
                Solid::Meshes(meshes) => {
                    for &mesh in meshes {
                        b3CreateMeshShape(body, &shape, mesh, vector(DVec3::ONE));
                    }
                }
            }
            body
        }
    }

    fn remove(&mut self, body: b3BodyId) {
        unsafe { b3DestroyBody(body) }
    }

    fn velocity(&self, body: b3BodyId) -> DVec3 {
        widen(unsafe { b3Body_GetLinearVelocity(body) })
    }

    fn set_velocity(&mut self, body: b3BodyId, velocity: DVec3) {
        unsafe { b3Body_SetLinearVelocity(body, vector(velocity)) }
    }

    fn step(&mut self) -> Counts {
        unsafe { b3World_Step(self.world, DT as f32, SUBSTEPS) };
        Counts::default()
    }

    fn sum_of_positions(&self) -> DVec3 {
        let events = unsafe { b3World_GetBodyEvents(self.world) };
        (0..events.moveCount as usize)
            .map(|index| widen(unsafe { (*events.moveEvents.add(index)).transform.p }))
            .sum()
    }

    fn state(&self, body: b3BodyId) -> State {
        let rotation = unsafe { b3Body_GetRotation(body) };
        State {
            position: widen(unsafe { b3Body_GetPosition(body) }),
            rotation: DQuat::from_vec4(widen(rotation.v).extend(rotation.s.into())),
            velocity: self.velocity(body),
            spin: widen(unsafe { b3Body_GetAngularVelocity(body) }),
        }
    }
}

impl Drop for Box3d {
    fn drop(&mut self) {
        unsafe { b3DestroyWorld(self.world) };
        for (solid, _) in &self.solids {
            if let Solid::Meshes(meshes) = solid {
                meshes.iter().for_each(|&mesh| unsafe { b3DestroyMesh(mesh) });
            }
        }
    }
}
