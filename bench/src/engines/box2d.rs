//! Box2D, through its C interface.
//!
//! Safety, for every call here: ids come from this world and are not used once destroyed, and pointers
//! are to values that outlive the call.

use boxdd_sys::ffi::*;
use prall::glam::{DQuat, DVec3};

use super::Engine;
use crate::race::Counts;
use crate::scene::{DT, Form, Item, Scene, State};

/// The number that Box2D's manual recommends.
const SUBSTEPS: i32 = 4;

enum Outline {
    Circle(b2Circle),
    Polygon(b2Polygon),
    Segments(Vec<b2Segment>),
}

pub struct Box2d {
    world: b2WorldId,
    /// With their areas.
    outlines: Vec<(Outline, f64)>,
}

pub fn bytes() -> isize {
    unsafe { b2GetByteCount() as isize }
}

fn vector(vector: DVec3) -> b2Vec2 {
    b2Vec2 { x: vector.x as f32, y: vector.y as f32 }
}

fn widen(vector: b2Vec2) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), 0.0)
}

fn outline(form: &Form) -> Outline {
    match form {
        Form::Ball { radius } => {
            Outline::Circle(b2Circle { center: vector(DVec3::ZERO), radius: *radius as f32 })
        }
        Form::Cuboid { half_extents } => {
            Outline::Polygon(unsafe { b2MakeBox(half_extents.x as f32, half_extents.y as f32) })
        }
        Form::Contour(points) => {
            let ends = points.iter().zip(points.iter().cycle().skip(1));
            Outline::Segments(
                ends.map(|(&a, &b)| b2Segment { point1: vector(a), point2: vector(b) }).collect(),
            )
        }
        Form::Mesh(_) | Form::Walls(_) => unreachable!("2D scenes have no meshes"),
    }
}

impl Engine for Box2d {
    const NAME: &'static str = "Box2D";
    type Handle = b2BodyId;

    fn new(scene: &Scene) -> Self {
        let settings = b2WorldDef {
            gravity: vector(scene.gravity),
            restitutionThreshold: 0.0,
            maximumLinearSpeed: 1e9,
            enableSleep: scene.sleep,
            enableContinuous: scene.fast,
            workerCount: 1,
            ..unsafe { b2DefaultWorldDef() }
        };
        let outlines = scene.forms.iter().map(|form| (outline(form), form.volume(2))).collect();
        Self { world: unsafe { b2CreateWorld(&settings) }, outlines }
    }

    fn add(&mut self, item: &Item) -> b2BodyId {
        let (outline, area) = &self.outlines[item.form];
        let (sin, cos) = item.state.rotation.to_scaled_axis().z.sin_cos();
        let body = b2BodyDef {
            type_: if item.mass.is_some() { b2BodyType_b2_dynamicBody } else { b2BodyType_b2_staticBody },
            position: vector(item.state.position),
            rotation: b2Rot { c: cos as f32, s: sin as f32 },
            linearVelocity: vector(item.state.velocity),
            angularVelocity: item.state.spin.z as f32,
            allowFastRotation: true,
            ..unsafe { b2DefaultBodyDef() }
        };
        let mut shape = unsafe { b2DefaultShapeDef() };
        shape.density = item.mass.map_or(0.0, |mass| mass / area) as f32;
        shape.material.restitution = item.material.restitution as f32;
        shape.material.friction = item.material.friction as f32;
        shape.filter.categoryBits = item.layers.into();
        shape.filter.maskBits = item.hits.into();
        unsafe {
            let body = b2CreateBody(self.world, &body);
            match outline {
                Outline::Circle(circle) => _ = b2CreateCircleShape(body, &shape, circle),
                Outline::Polygon(polygon) => _ = b2CreatePolygonShape(body, &shape, polygon),
                Outline::Segments(segments) => {
                    for segment in segments {
                        b2CreateSegmentShape(body, &shape, segment);
                    }
                }
            }
            body
        }
    }

    fn remove(&mut self, body: b2BodyId) {
        unsafe { b2DestroyBody(body) }
    }

    fn velocity(&self, body: b2BodyId) -> DVec3 {
        widen(unsafe { b2Body_GetLinearVelocity(body) })
    }

    fn set_velocity(&mut self, body: b2BodyId, velocity: DVec3) {
        unsafe { b2Body_SetLinearVelocity(body, vector(velocity)) }
    }

    fn step(&mut self) -> Counts {
        unsafe { b2World_Step(self.world, DT as f32, SUBSTEPS) };
        Counts::default()
    }

    fn sum_of_positions(&self) -> DVec3 {
        let events = unsafe { b2World_GetBodyEvents(self.world) };
        (0..events.moveCount as usize)
            .map(|index| widen(unsafe { (*events.moveEvents.add(index)).transform.p }))
            .sum()
    }

    fn state(&self, body: b2BodyId) -> State {
        let rotation = unsafe { b2Body_GetRotation(body) };
        State {
            position: widen(unsafe { b2Body_GetPosition(body) }),
            rotation: DQuat::from_rotation_z(rotation.s.atan2(rotation.c).into()),
            velocity: self.velocity(body),
            spin: DVec3::Z * f64::from(unsafe { b2Body_GetAngularVelocity(body) }),
        }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.world) }
    }
}
