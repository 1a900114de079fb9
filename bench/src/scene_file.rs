//! A world of prall's as a scene that the peers can build.

use std::collections::{BTreeSet, HashMap};

use prall::glam::{DQuat, DVec3};
use prall::{BodyOptions, BodyState, Geometry, JointKind, JointSettings, Motion, Shape, Vector};
use prall_scene::Simulation;

use crate::engines::Space;
use crate::scene::{Form, Item, Material, Mesh, Pin, Place, Scene, State};

/// The peers have no endless plane, and get a slab that reaches this far.
const PLANE_REACH: f64 = 500.0;

/// The scene, and the names of what the peers go without.
pub fn translate<D: Space>(simulation: &Simulation<D>, sleep: bool) -> (Scene, BTreeSet<&'static str>) {
    let world = &simulation.world;
    let mut scene =
        Scene { dt: simulation.dt, gravity: world.gravity().to_3d(), sleep, ..Scene::game(D::AXES) };
    let mut lacking = BTreeSet::new();
    let mut last_shape = None;
    for body in simulation.ids().iter().map(|&id| &world[id]) {
        if last_shape.replace(body.shape()) != Some(body.shape()) {
            scene.add_form(form(body.shape()));
        }
        scene.items.push(item(body, scene.forms.len() - 1));
        let features = [
            ("sensors", body.is_sensor()),
            ("locks", body.is_rotation_locked()),
            ("rarer keys of bodies", body.definition().options != BodyOptions::DEFAULT),
            ("layers after the 32nd", body.layers() > u32::MAX.into()),
        ];
        lacking.extend(features.into_iter().filter(|&(_, is_used)| is_used).map(|(name, _)| name));
    }
    let items: HashMap<_, _> = simulation.ids().iter().zip(0..).collect();
    for (_, joint) in world.joints().filter(|(_, joint)| !joint.is_broken()) {
        let is_pin = joint.kind() == if D::AXES == 2 { JointKind::Hinge } else { JointKind::Ball };
        match joint.b().filter(|_| is_pin) {
            Some(b) => {
                let items = [joint.a(), b].map(|id| items[&id]);
                scene.pins.push(Pin { items, anchor: joint.anchors()[0].to_3d(), cone: None });
                lacking.extend(
                    (joint.settings() != JointSettings::default()).then_some("the settings of joints"),
                );
            }
            None => _ = lacking.insert("joints other than pins between two bodies"),
        }
    }
    scene.count_falls_as_escapes();
    (scene, lacking)
}

fn item<D: Space>(body: &BodyState<D>, form: usize) -> Item {
    Item {
        form,
        mass: (body.motion() == Motion::Dynamic).then(|| body.mass()),
        is_kinematic: body.motion() == Motion::Kinematic,
        state: State {
            position: body.position().to_3d(),
            rotation: D::quaternion(body.rotation()),
            velocity: body.velocity().to_3d(),
            spin: D::axis(body.spin()),
        },
        material: Material { restitution: body.restitution(), friction: body.friction() },
        layers: body.layers() as u32,
        hits: if body.is_sensor() { 0 } else { body.hits() as u32 },
    }
}

fn form<D: Space>(shape: &Shape<D>) -> Form {
    let in_space = |points: &[D::Vector]| points.iter().map(|point| point.to_3d()).collect::<Vec<_>>();
    let together =
        |parts: Vec<Form>| Form::Compound(parts.into_iter().map(|part| (Place::IDENTITY, part)).collect());
    match &*shape.geometry() {
        &Geometry::Ball { radius } | &Geometry::Capsule { radius, half_length: 0.0 } => Form::Ball { radius },
        Geometry::Cuboid { half_extents } => Form::Cuboid { half_extents: half_extents.to_3d() },
        &Geometry::Capsule { radius, half_length } => Form::Capsule { radius, half_length },
        &Geometry::Cylinder { radius, half_length } => Form::Cylinder { radius, half_length },
        Geometry::Hull { points } if shape.volume() > 0.0 => Form::Hull(in_space(points)),
        Geometry::Mesh { vertices, triangles } => {
            Form::Mesh(Mesh { vertices: in_space(vertices), triangles: triangles.clone() })
        }
        Geometry::Plane { normal } => {
            let up = normal.to_3d().normalize();
            let rotation = match D::AXES {
                2 => DQuat::from_rotation_z((-up.x).atan2(up.y)),
                _ => DQuat::from_rotation_arc(DVec3::Y, up),
            };
            let slab = Form::Cuboid { half_extents: DVec3::new(PLANE_REACH, 1.0, PLANE_REACH) };
            Form::Compound(vec![(Place { position: -up, rotation }, slab)])
        }
        Geometry::Compound { parts } => Form::Compound(
            parts
                .iter()
                .map(|(pose, part)| {
                    (
                        Place { position: pose.position.to_3d(), rotation: D::quaternion(pose.rotation) },
                        form(part),
                    )
                })
                .collect(),
        ),
        // Any other shape is built from the triangles or lines that draw it.
        _ => {
            let triangles = shape.triangles(PLANE_REACH);
            if triangles.is_empty() {
                together(
                    shape.outline(PLANE_REACH).iter().map(|ends| Form::Contour(in_space(ends))).collect(),
                )
            } else if D::AXES == 2 {
                together(triangles.iter().map(|corners| Form::Hull(in_space(corners))).collect())
            } else if shape.volume() > 0.0 {
                Form::Hull(in_space(triangles.as_flattened()))
            } else {
                let corners =
                    (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
                Form::Mesh(Mesh {
                    vertices: in_space(triangles.as_flattened()),
                    triangles: corners.collect(),
                })
            }
        }
    }
}
