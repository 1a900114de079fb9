//! Box2D or Box3D.

use std::ffi::c_char;

use prall::glam::DVec3;

use super::{NAME, Solid, api, create_pin, rotation, rotation_and_spin, spin, surface, vector, widen};
use crate::engines::Engine;
use crate::race::Counts;
use crate::scene::{Item, Pin, Place, Scene, State};

/// The number that Box2D's manual recommends.
const SUBSTEPS: i32 = 4;

pub struct World {
    world: api::WorldId,
    /// The parts of each form, and its volume.
    solids: Vec<(Vec<Solid>, f64)>,
    dt: f32,
}

pub fn bytes() -> isize {
    unsafe { api::byte_count() as isize }
}

/// They would be printed among the tables, and timed with the step.
extern "C" fn ignore_message(_: *const c_char) {}

impl Engine for World {
    const NAME: &'static str = NAME;
    type Handle = api::BodyId;

    fn new(scene: &Scene) -> Self {
        unsafe { api::set_log(Some(ignore_message)) };
        let usual = unsafe { api::default_world() };
        let settings = api::WorldDef {
            gravity: vector(scene.gravity),
            restitutionThreshold: if scene.is_game { usual.restitutionThreshold } else { 0.0 },
            maximumLinearSpeed: 1e9,
            enableSleep: scene.sleep,
            enableContinuous: scene.fast,
            workerCount: 1,
            ..usual
        };
        let solids = scene.forms.iter().map(|form| {
            let parts = form.parts().into_iter().map(|(place, part)| Solid::new(part, &place));
            (parts.collect(), form.volume(scene.dimension))
        });
        Self { world: unsafe { api::create_world(&settings) }, solids: solids.collect(), dt: scene.dt as f32 }
    }

    fn add(&mut self, item: &Item) -> api::BodyId {
        let (parts, volume) = &self.solids[item.form];
        let body = api::BodyDef {
            type_: match item.mass {
                Some(_) => api::DYNAMIC,
                None if item.is_kinematic => api::KINEMATIC,
                None => api::STATIC,
            },
            position: vector(item.state.position),
            rotation: rotation(item.state.rotation),
            linearVelocity: vector(item.state.velocity),
            angularVelocity: spin(item.state.spin),
            allowFastRotation: true,
            ..unsafe { api::default_body() }
        };
        let mut shape = unsafe { api::default_shape() };
        shape.density = item.mass.map_or(0.0, |mass| mass / volume) as f32;
        surface(&mut shape).restitution = item.material.restitution as f32;
        surface(&mut shape).friction = item.material.friction as f32;
        shape.filter.categoryBits = item.layers.into();
        shape.filter.maskBits = item.hits.into();
        let body = unsafe { api::create_body(self.world, &body) };
        parts.iter().for_each(|part| part.attach(body, &shape));
        body
    }

    fn pin(&mut self, pin: &Pin, bodies: [api::BodyId; 2], frames: [Place; 2]) {
        create_pin(self.world, bodies, frames, pin.cone.map(|cone| cone as f32));
    }

    fn remove(&mut self, body: api::BodyId) {
        unsafe { api::destroy_body(body) }
    }

    fn velocity(&self, body: api::BodyId) -> DVec3 {
        widen(unsafe { api::velocity(body) })
    }

    fn set_velocity(&mut self, body: api::BodyId, velocity: DVec3) {
        unsafe { api::set_velocity(body, vector(velocity)) }
    }

    fn step(&mut self) -> Counts {
        unsafe { api::step(self.world, self.dt, SUBSTEPS) };
        Counts::default()
    }

    fn sum_of_positions(&self) -> DVec3 {
        let events = unsafe { api::body_events(self.world) };
        (0..events.moveCount as usize)
            .map(|index| widen(unsafe { (*events.moveEvents.add(index)).transform.p }))
            .sum()
    }

    fn state(&self, body: api::BodyId) -> State {
        let (rotation, spin) = rotation_and_spin(body);
        State {
            position: widen(unsafe { api::position(body) }),
            rotation,
            velocity: self.velocity(body),
            spin,
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        unsafe { api::destroy_world(self.world) }
    }
}
