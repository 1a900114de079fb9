//! The joints of `KHR_physics_rigid_bodies`.

use prall::glam::DVec3;
use prall::{D3, JointKind, JointState};
use prall_scene::Simulation;
use serde_json::{Value, json};

use super::gltf::gltf;
use super::levels::physics;
use super::{File, assert_near};

/// A unit cube of mass 2 at x = 1, whose pivot at the origin is joined to one on a fixed post. The joint is on the
/// post's pivot, or if `is_reversed` on the cube's.
fn door(limits: Value, drives: Value, is_reversed: bool) -> File {
    let collider = json!({ "geometry": { "shape": 0 } });
    let mut nodes = json!([
        { "name": "post", "children": [1], "extensions": physics(json!({ "collider": collider })) },
        {},
        { "name": "door", "translation": [1, 0, 0], "children": [3],
          "extensions": physics(json!({ "motion": { "mass": 2 }, "collider": collider })) },
        { "translation": [-1, 0, 0] },
    ]);
    let (own, other) = if is_reversed { (3, 1) } else { (1, 3) };
    nodes[own]["name"] = "pivot".into();
    nodes[own]["extensions"] = physics(json!({ "joint": { "connectedNode": other, "joint": 0 } }));
    gltf(json!({
        "extensions": {
            "KHR_implicit_shapes": { "shapes": [{ "type": "box" }] },
            "KHR_physics_rigid_bodies": { "physicsJoints": [{ "limits": limits, "drives": drives }] },
        },
        "scenes": [{ "nodes": [0, 2] }],
        "nodes": nodes,
    }))
}

fn linear(axes: &[u32], min: f64, max: f64) -> Value {
    json!({ "linearAxes": axes, "min": min, "max": max })
}

fn angular(axes: &[u32], min: f64, max: f64) -> Value {
    json!({ "angularAxes": axes, "min": min, "max": max })
}

fn pin() -> Value {
    linear(&[0, 1, 2], 0.0, 0.0)
}

fn pivot(level: &Simulation<D3>) -> JointState<'_, D3> {
    level.world.joint(level.levels[0].find_joint("pivot").unwrap()).unwrap()
}

fn run(mut level: Simulation<D3>, steps: u32) -> Simulation<D3> {
    (0..steps).for_each(|_| _ = level.world.step(1.0 / 60.0).unwrap());
    level
}

fn place(level: &Simulation<D3>) -> DVec3 {
    level.world[level.find("door").unwrap()].position()
}

#[test]
fn the_free_axes_decide_the_type() {
    use JointKind::{Ball, Hinge, Rod, Rope, Slider, Spring, Weld, Wheel};
    let soft = json!({ "linearAxes": [0, 1, 2], "min": 1, "max": 1, "stiffness": 5 });
    for (limits, kind) in [
        (json!([pin(), angular(&[0, 1, 2], 0.0, 0.0)]), Weld),
        (json!([pin(), angular(&[0], 0.0, 0.0), angular(&[2], 0.0, 0.0)]), Hinge),
        (json!([pin()]), Ball),
        (json!([pin(), angular(&[0, 2], 0.0, 0.5), angular(&[1], -0.1, 0.2)]), Ball),
        (json!([linear(&[1, 2], 0.0, 0.0), angular(&[0, 1, 2], 0.0, 0.0)]), Slider),
        (json!([linear(&[0, 2], 0.0, 0.0), angular(&[0, 1], 0.0, 0.0)]), Wheel),
        (json!([linear(&[0, 1, 2], 2.0, 2.0)]), Rod),
        (json!([{ "linearAxes": [0, 1, 2], "max": 2 }]), Rope),
        (json!([soft]), Spring),
    ] {
        let level = door(limits, json!([]), false).built::<D3>("");
        let joint = pivot(&level);
        assert_eq!((joint.kind(), joint.b(), &level.warnings[..]), (kind, level.find("post"), &[][..]));
        assert!(!joint.settings().collide && level.levels[0].markers.is_empty());
        assert_eq!(level.find_joint("pivot"), level.levels[0].find_joint("pivot"));
    }
}

#[test]
fn a_motor_turns_the_connected_node_to_its_limit() {
    let limits = json!([pin(), angular(&[0, 1], 0.0, 0.0), angular(&[2], -0.2, 1.0)]);
    let drives =
        json!([{ "type": "angular", "mode": "force", "axis": 2, "velocityTarget": 2, "damping": 50 }]);
    let (sin, cos) = 1.0_f64.sin_cos();
    for (is_reversed, keys, end) in [
        (false, "", DVec3::new(cos, sin, 0.0)),
        (true, "", DVec3::new(cos, -sin, 0.0)),
        (false, "scale = [-2, 2, 2]\nposition = [0, 0, 5]", DVec3::new(-2.0 * cos, 2.0 * sin, 5.0)),
    ] {
        let level = run(door(limits.clone(), drives.clone(), is_reversed).built(keys), 60);
        assert_near(place(&level).distance(end), 0.0, 1e-6);
    }
}

#[test]
fn a_drive_in_accelerations_is_weighed_and_travel_is_scaled() {
    let drive = |kind, axis| json!([{ "type": kind, "mode": "acceleration", "axis": axis, "positionTarget": 0.5, "stiffness": 100, "damping": 20 }]);
    let rail = json!([linear(&[1, 2], 0.0, 0.0), linear(&[0], -1.0, 3.0), angular(&[0, 1, 2], 0.0, 0.0)]);
    let level = run(door(rail, drive("linear", 0), false).built("scale = 2"), 150);
    assert_eq!(
        (pivot(&level).settings().stiffness, pivot(&level).settings().limits),
        (200.0, Some([-2.0, 6.0]))
    );
    assert_near(place(&level).x, 3.0, 1e-2);

    let hinged = door(json!([pin(), angular(&[0, 1], 0.0, 0.0)]), drive("angular", 2), false).built("");
    assert_near(pivot(&hinged).settings().stiffness, 100.0 * 2.0 * (1.0 / 6.0 + 1.0), 1e-9);
}

#[test]
fn what_does_not_fit_is_told() {
    let built = |limits, keys| door(limits, json!([]), false).try_built::<D3>(keys);
    for (limits, keys, joints, words) in [
        (json!([linear(&[1], 0.0, 0.0)]), "", 0, "no type of joint"),
        (json!([pin()]), "except = ['door']", 0, "a joint is left out"),
        (json!([pin(), angular(&[1], -0.2, 0.3), angular(&[2], -0.5, 0.5)]), "", 1, "one round cone"),
        (json!([pin(), angular(&[0, 1], 0.0, 0.0), angular(&[2], 1.0, 1.0)]), "", 1, "not aligned"),
    ] {
        let level = built(limits, keys).unwrap();
        assert!(
            level.joints().count() == joints && level.warnings[0].contains(words),
            "{:?}",
            level.warnings
        );
    }
    assert!(built(json!([linear(&[3], 0.0, 0.0)]), "").unwrap_err().contains("axis 3"));
    let crossed = built(json!([pin(), angular(&[0, 1], 0.0, 0.0), angular(&[2], 1.0, -1.0)]), "");
    assert!(crossed.unwrap_err().contains("joint \"pivot\""));

    let own =
        built(json!([pin()]), "[[joint]]\nname = 'pivot'\ntype = 'weld'\na = 'door'\nanchor = [0, 0, 0]");
    assert_eq!(Vec::from_iter(own.unwrap().joints().map(|(_, name)| name)), ["pivot", "pivot_2"]);
}
