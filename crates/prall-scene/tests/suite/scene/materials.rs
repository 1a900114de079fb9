//! Presets, and stated mass.

use prall::glam::{DMat3, DVec3};
use prall::{Combine, D3, Lock, PartOptions, Preset};
use prall_scene::{Scene, Syntax};

fn ball_with(keys: &str) -> Scene {
    Scene::parse(
        &format!("dimensions = 3\n[[body]]\nshape = {{ type = 'ball', radius = 1 }}\n{keys}"),
        Syntax::Toml,
    )
    .unwrap()
}

#[test]
fn a_key_overrides_the_preset_even_with_its_usual_default() {
    let scene = ball_with("material = 'rubber'\nfriction = 0");
    assert_eq!(Scene::parse(&scene.to_toml(), Syntax::Toml).unwrap(), scene);
    assert!(!scene.to_toml().contains("restitution"));
    let built = scene.build::<D3>().unwrap();
    let body = &built.world[built.ids()[0]];
    assert_eq!(
        (body.restitution(), body.friction(), body.definition().options.combine),
        (0.8, 0.0, Some(Combine::Max))
    );
    assert_eq!(body.mass(), 1.1 * body.shape().volume());

    let mut plain = ball_with("");
    plain.bodies[0].set_material(Preset::Wood);
    assert_eq!(plain, ball_with("material = 'wood'"));
}

#[test]
fn inertia_is_three_moments_or_a_tensor() {
    for keys in ["inertia = [2, 3, 4]", "inertia = [[2, 0, 0], [0, 3, 0], [0, 0, 4]]"] {
        let built = ball_with(&format!("mass = 2\n{keys}")).build::<D3>().unwrap();
        assert_eq!(built.world[built.ids()[0]].inertia(), DMat3::from_diagonal(DVec3::new(2.0, 3.0, 4.0)));
    }
    let error = ball_with("inertia = 2").build::<D3>().unwrap_err().to_string();
    assert!(error.contains("`inertia` must be three moments"), "{error}");
}

#[test]
fn a_part_has_its_own_material_and_layers() {
    let scene = |inner: &str| {
        let ball = "shape = { type = 'ball', radius = 1 }";
        let parts = format!(
            "{{ {ball} }}, {{ {ball}, material = 'ice', friction = 0.1, layers = ['skate'] }}, {inner}"
        );
        let text = format!(
            "dimensions = 3\n[[body]]\nlock = ['z']\nshape = {{ type = 'compound', parts = [{parts}] }}"
        );
        Scene::parse(&text, Syntax::Toml).unwrap().build::<D3>()
    };
    let built = scene("").unwrap();
    let options = built.world[built.ids()[0]].definition().options;
    assert_eq!(options.parts, [(1, PartOptions::new().material(Preset::Ice).friction(0.1).layers(2))]);
    assert_eq!(options.lock, Lock::Z);

    let nested = "{ shape = { type = 'compound', parts = [{ shape = { type = 'ball', radius = 1 }, sensor = true }] } }";
    assert!(scene(nested).unwrap_err().to_string().contains("outermost compound"));
}
