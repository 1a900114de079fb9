//! Joints in scene files.

use prall::D2;
use prall_scene::{Scene, Simulation, Syntax};

fn build(joints: &str) -> Result<Simulation<D2>, String> {
    let text = format!(
        r#"
        dimensions = 2
        body = [
            {{ name = "cog", shape = {{ type = "ball", radius = 0.5 }} }},
            {{ name = "rack", shape = {{ type = "ball", radius = 0.5 }}, position = [0, -2] }},
        ]
        joint = [{joints}]
        "#
    );
    Scene::parse(&text, Syntax::Toml).and_then(|scene| scene.build()).map_err(|error| error.to_string())
}

#[test]
fn a_gear_may_come_before_its_joints_and_names_survive_a_snapshot() {
    let mut simulation = build(
        r#"{ type = "gear", joints = ["axle", "rail"], ratio = 0.5 },
        { name = "axle", type = "hinge", a = "cog", anchor = [0, 0], motor = { speed = 2, max_force = 1e6 } },
        { name = "rail", type = "slider", a = "rack", axis = [1, 0] }"#,
    )
    .unwrap();
    simulation.world.step(1.0).unwrap();
    let restored =
        Scene::from_bytes("saved.prall", &simulation.to_snapshot()).unwrap().build::<D2>().unwrap();
    assert_eq!(restored.joints().map(|(_, name)| name).collect::<Vec<_>>(), ["joint_0", "axle", "rail"]);
    let rail = restored.world.joint(restored.find_joint("rail").unwrap()).unwrap();
    assert!((rail.value() - 1.0).abs() < 1e-6);
}

#[test]
fn an_error_names_the_joint_and_the_key() {
    let hinge = r#"name = "pin", type = "hinge", a = "cog", anchor = [0, 0]"#;
    let cases = [
        (format!(r#"{hinge}, b = "rock""#), r#"joint "pin": `b` is "rock", but no body has that name"#),
        (format!("{hinge}, limits = [1, 0]"), "`limits` must have the lesser first"),
        (
            format!("{hinge}, motor = {{ speed = 1, max_force = -1 }}"),
            "`motor.max_force` must not be negative",
        ),
        (format!("{hinge}, spring = {{ stiffness = -1 }}"), "`spring.stiffness` must not be negative"),
        (format!("{hinge}, stiffness = 1"), "`stiffness` does not apply to a hinge joint"),
        (r#"type = "rod", a = "cog", anchor_a = [0, 0]"#.into(), "joint[0]: `anchor_b` is missing"),
        (r#"type = "gear", joints = ["x", "y"]"#.into(), "no joint has that name"),
    ];
    for (keys, message) in cases {
        let error = build(&format!("{{ {keys} }}")).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
