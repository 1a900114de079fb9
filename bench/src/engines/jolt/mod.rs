//! Jolt, through `world.cpp`.
//!
//! Safety, for every call here: shapes and bodies come from their world, are not used once removed, and do not
//! outlive it.

use std::ffi::c_void;

// Builds and links the library.
use joltc_sys as _;
use prall::glam::{DVec3, Quat, Vec3};

use super::Engine;
use crate::race::Counts;
use crate::scene::{Form, Item, Mesh, Scene, Script, State};

type Pointer = *mut c_void;

#[repr(C)]
struct Settings {
    gravity: Vec3,
    bodies: u32,
    pairs: u32,
    contacts: u32,
    fast: bool,
    sleep: bool,
}

#[repr(C)]
#[derive(Default)]
struct Motion {
    position: Vec3,
    rotation: [f32; 4],
    velocity: Vec3,
    spin: Vec3,
}

#[repr(C)]
struct Matter {
    /// Zero for a fixed body.
    mass: f32,
    restitution: f32,
    friction: f32,
    layers: u8,
    hits: u8,
}

unsafe extern "C" {
    pub safe fn jolt_bytes() -> isize;
    fn jolt_new(settings: &Settings) -> Pointer;
    fn jolt_delete(world: Pointer);
    fn jolt_ball(world: Pointer, radius: f32) -> Pointer;
    fn jolt_cuboid(world: Pointer, half_extents: &Vec3) -> Pointer;
    fn jolt_mesh(world: Pointer, corners: *const [Vec3; 3], count: usize) -> Pointer;
    fn jolt_add(world: Pointer, shape: Pointer, motion: &Motion, matter: &Matter) -> Pointer;
    fn jolt_remove(world: Pointer, body: Pointer);
    fn jolt_step(world: Pointer, dt: f32) -> bool;
    fn jolt_sum_of_positions(world: Pointer, sum: &mut Vec3);
    fn jolt_velocity(body: Pointer, velocity: &mut Vec3);
    fn jolt_set_velocity(body: Pointer, velocity: &Vec3);
    fn jolt_motion(body: Pointer, motion: &mut Motion);
}

pub struct Jolt {
    world: Pointer,
    /// For each form. A body has one shape, so each wall is a body.
    shapes: Vec<Vec<Pointer>>,
    dt: f32,
}

fn shapes(world: Pointer, form: &Form) -> Vec<Pointer> {
    let mesh = |mesh: &Mesh| {
        let corner = |index: u32| mesh.vertices[index as usize].as_vec3();
        let corners: Vec<_> = mesh.triangles.iter().map(|triangle| triangle.map(corner)).collect();
        let shape = unsafe { jolt_mesh(world, corners.as_ptr(), corners.len()) };
        assert!(!shape.is_null(), "Jolt refuses the mesh");
        shape
    };
    match form {
        Form::Ball { radius } => vec![unsafe { jolt_ball(world, *radius as f32) }],
        Form::Cuboid { half_extents } => vec![unsafe { jolt_cuboid(world, &half_extents.as_vec3()) }],
        Form::Mesh(level) => vec![mesh(level)],
        Form::Walls(walls) => walls.sides().map(|side| mesh(&side)).collect(),
        _ => unreachable!("Jolt takes no part in the scenes with other forms"),
    }
}

impl Engine for Jolt {
    const NAME: &'static str = "Jolt";
    type Handle = Pointer;

    fn new(scene: &Scene) -> Self {
        // Jolt's tables have fixed sizes, and spare room costs it time and memory. Only piles need much.
        const SPARE: u32 = 1024;
        let leaving = if let Script::Fire { per_step, .. } = scene.script { per_step } else { 0 };
        let bodies = (scene.all_items().count() + leaving) as u32 + SPARE;
        let contacts = if scene.gravity == DVec3::ZERO { bodies / 2 } else { 5 * bodies };
        let (gravity, fast, sleep) = (scene.gravity.as_vec3(), scene.fast, scene.sleep);
        let world =
            unsafe { jolt_new(&Settings { gravity, bodies, pairs: 4 * contacts, contacts, fast, sleep }) };
        Self {
            world,
            shapes: scene.forms.iter().map(|form| shapes(world, form)).collect(),
            dt: scene.dt as f32,
        }
    }

    fn add(&mut self, item: &Item) -> Pointer {
        let [position, velocity, spin] =
            [item.state.position, item.state.velocity, item.state.spin].map(|vector| vector.as_vec3());
        let motion = Motion { position, rotation: item.state.rotation.as_quat().to_array(), velocity, spin };
        let matter = Matter {
            mass: item.mass.unwrap_or(0.0) as f32,
            restitution: item.material.restitution as f32,
            friction: item.material.friction as f32,
            layers: item.layers as u8,
            hits: item.hits as u8,
        };
        let mut body = std::ptr::null_mut();
        for &shape in &self.shapes[item.form] {
            body = unsafe { jolt_add(self.world, shape, &motion, &matter) };
            assert!(!body.is_null(), "Jolt has no room for another body");
        }
        body
    }

    fn remove(&mut self, body: Pointer) {
        unsafe { jolt_remove(self.world, body) }
    }

    fn velocity(&self, body: Pointer) -> DVec3 {
        let mut velocity = Vec3::ZERO;
        unsafe { jolt_velocity(body, &mut velocity) };
        velocity.into()
    }

    fn set_velocity(&mut self, body: Pointer, velocity: DVec3) {
        unsafe { jolt_set_velocity(body, &velocity.as_vec3()) }
    }

    fn step(&mut self) -> Counts {
        assert!(unsafe { jolt_step(self.world, self.dt) }, "Jolt has no room for all contacts");
        Counts::default()
    }

    fn sum_of_positions(&self) -> DVec3 {
        let mut sum = Vec3::ZERO;
        unsafe { jolt_sum_of_positions(self.world, &mut sum) };
        sum.into()
    }

    fn state(&self, body: Pointer) -> State {
        let mut motion = Motion::default();
        unsafe { jolt_motion(body, &mut motion) };
        let [position, velocity, spin] = [motion.position, motion.velocity, motion.spin].map(DVec3::from);
        State { position, rotation: Quat::from_array(motion.rotation).as_dquat(), velocity, spin }
    }
}

impl Drop for Jolt {
    fn drop(&mut self) {
        unsafe { jolt_delete(self.world) }
    }
}
