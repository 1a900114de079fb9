//! What `world.rs` needs to know of Box2D.

#[path = "world.rs"]
pub mod world;

mod api {
    pub use boxdd_sys::ffi::{
        b2Body_GetLinearVelocity as velocity, b2Body_GetPosition as position,
        b2Body_SetLinearVelocity as set_velocity, b2BodyDef as BodyDef, b2BodyId as BodyId,
        b2BodyType_b2_dynamicBody as DYNAMIC, b2BodyType_b2_staticBody as STATIC,
        b2CreateBody as create_body, b2CreateWorld as create_world, b2DefaultBodyDef as default_body,
        b2DefaultShapeDef as default_shape, b2DefaultWorldDef as default_world,
        b2DestroyBody as destroy_body, b2DestroyWorld as destroy_world, b2GetByteCount as byte_count,
        b2World_GetBodyEvents as body_events, b2World_Step as step, b2WorldDef as WorldDef,
        b2WorldId as WorldId,
    };
}

use boxdd_sys::ffi::*;
use prall::glam::{DQuat, DVec3};

use crate::scene::Form;

const NAME: &str = "Box2D";

fn vector(vector: DVec3) -> b2Vec2 {
    b2Vec2 { x: vector.x as f32, y: vector.y as f32 }
}

fn widen(vector: b2Vec2) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), 0.0)
}

fn rotation(rotation: DQuat) -> b2Rot {
    let (sin, cos) = rotation.to_scaled_axis().z.sin_cos();
    b2Rot { c: cos as f32, s: sin as f32 }
}

fn spin(axis: DVec3) -> f32 {
    axis.z as f32
}

fn rotation_and_spin(body: b2BodyId) -> (DQuat, DVec3) {
    let (rotation, spin) = unsafe { (b2Body_GetRotation(body), b2Body_GetAngularVelocity(body)) };
    (DQuat::from_rotation_z(rotation.s.atan2(rotation.c).into()), DVec3::Z * f64::from(spin))
}

fn surface(shape: &mut b2ShapeDef) -> &mut b2SurfaceMaterial {
    &mut shape.material
}

enum Solid {
    Circle(b2Circle),
    Polygon(b2Polygon),
    Segments(Vec<b2Segment>),
}

impl Solid {
    fn new(form: &Form) -> Self {
        match form {
            Form::Ball { radius } => {
                Self::Circle(b2Circle { center: vector(DVec3::ZERO), radius: *radius as f32 })
            }
            Form::Cuboid { half_extents } => {
                Self::Polygon(unsafe { b2MakeBox(half_extents.x as f32, half_extents.y as f32) })
            }
            Form::Contour(points) => {
                let ends = points.iter().zip(points.iter().cycle().skip(1));
                Self::Segments(
                    ends.map(|(&a, &b)| b2Segment { point1: vector(a), point2: vector(b) }).collect(),
                )
            }
            Form::Mesh(_) | Form::Walls(_) => unreachable!("2D scenes have no meshes"),
        }
    }

    fn attach(&self, body: b2BodyId, shape: &b2ShapeDef) {
        match self {
            Self::Circle(circle) => _ = unsafe { b2CreateCircleShape(body, shape, circle) },
            Self::Polygon(polygon) => _ = unsafe { b2CreatePolygonShape(body, shape, polygon) },
            Self::Segments(segments) => {
                segments.iter().for_each(|segment| _ = unsafe { b2CreateSegmentShape(body, shape, segment) });
            }
        }
    }
}
