//! What `world.rs` needs to know of Box2D.

#[path = "world.rs"]
pub mod world;

mod api {
    pub use boxdd_sys::ffi::{
        b2Body_GetLinearVelocity as velocity, b2Body_GetPosition as position,
        b2Body_SetLinearVelocity as set_velocity, b2BodyDef as BodyDef, b2BodyId as BodyId,
        b2BodyType_b2_dynamicBody as DYNAMIC, b2BodyType_b2_kinematicBody as KINEMATIC,
        b2BodyType_b2_staticBody as STATIC, b2CreateBody as create_body, b2CreateWorld as create_world,
        b2DefaultBodyDef as default_body, b2DefaultShapeDef as default_shape,
        b2DefaultWorldDef as default_world, b2DestroyBody as destroy_body, b2DestroyWorld as destroy_world,
        b2GetByteCount as byte_count, b2SetLogFcn as set_log, b2World_GetBodyEvents as body_events,
        b2World_Step as step, b2WorldDef as WorldDef, b2WorldId as WorldId,
    };
}

use boxdd_sys::ffi::*;
use prall::D2;
use prall::glam::{DQuat, DVec3};

use crate::engines::Space;
use crate::scene::{Form, Place};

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

fn create_pin(world: b2WorldId, bodies: [b2BodyId; 2], frames: [Place; 2], cone: Option<f32>) {
    let mut joint = unsafe { b2DefaultRevoluteJointDef() };
    [joint.base.bodyIdA, joint.base.bodyIdB] = bodies;
    [joint.base.localFrameA, joint.base.localFrameB] =
        frames.map(|frame| b2Transform { p: vector(frame.position), q: rotation(frame.rotation) });
    if let Some(cone) = cone {
        (joint.enableLimit, joint.lowerAngle, joint.upperAngle) = (true, -cone, cone);
    }
    unsafe { b2CreateRevoluteJoint(world, &joint) };
}

enum Solid {
    Circle(b2Circle),
    Capsule(b2Capsule),
    Polygons(Vec<b2Polygon>),
    Segments(Vec<b2Segment>),
}

impl Solid {
    fn new(form: &Form, place: &Place) -> Self {
        let at = |point: DVec3| vector(place.transform_point(point));
        match form {
            Form::Ball { radius } => {
                Self::Circle(b2Circle { center: at(DVec3::ZERO), radius: *radius as f32 })
            }
            Form::Cuboid { half_extents } => {
                let (half, turn) = (vector(*half_extents), rotation(place.rotation));
                Self::Polygons(vec![unsafe { b2MakeOffsetBox(half.x, half.y, at(DVec3::ZERO), turn) }])
            }
            &Form::Capsule { radius, half_length } => {
                let [center1, center2] = [-half_length, half_length].map(|y| at(DVec3::Y * y));
                Self::Capsule(b2Capsule { center1, center2, radius: radius as f32 })
            }
            Form::Hull(_) => {
                let outline = D2::shape(form).outline(0.0);
                Self::Polygons(fan(&outline
                    .iter()
                    .map(|[corner, _]| at(corner.extend(0.0)))
                    .collect::<Vec<_>>()))
            }
            Form::Contour(points) => Self::Segments(
                points
                    .windows(2)
                    .map(|ends| b2Segment { point1: at(ends[0]), point2: at(ends[1]) })
                    .collect(),
            ),
            _ => unreachable!("it is no part of a 2D shape"),
        }
    }

    fn attach(&self, body: b2BodyId, shape: &b2ShapeDef) {
        match self {
            Self::Circle(circle) => _ = unsafe { b2CreateCircleShape(body, shape, circle) },
            Self::Capsule(capsule) => _ = unsafe { b2CreateCapsuleShape(body, shape, capsule) },
            Self::Polygons(polygons) => {
                polygons.iter().for_each(|polygon| _ = unsafe { b2CreatePolygonShape(body, shape, polygon) });
            }
            Self::Segments(segments) => {
                segments.iter().for_each(|segment| _ = unsafe { b2CreateSegmentShape(body, shape, segment) });
            }
        }
    }
}

/// Cuts a convex ring into polygons that share its first corner, since Box2D's have at most eight.
fn fan(ring: &[b2Vec2]) -> Vec<b2Polygon> {
    let polygon = |start: usize| {
        let corners = [&ring[..1], &ring[start..ring.len().min(start + 7)]].concat();
        let hull = unsafe { b2ComputeHull(corners.as_ptr(), corners.len() as i32) };
        // Box2D drops a sliver that is thinner than its slop.
        (hull.count > 0).then(|| unsafe { b2MakePolygon(&hull, 0.0) })
    };
    (1..ring.len() - 1).step_by(6).filter_map(polygon).collect()
}
