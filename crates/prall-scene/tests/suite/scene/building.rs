use std::f64::consts::PI;

use prall::glam::{DVec2, DVec3};
use prall::{Body, D2, D3, Geometry, Motion, Shape};
use prall_scene::{Scene, SceneDimension, Simulation, Steps};

use super::{build, parse};

fn run<D: SceneDimension>(simulation: &mut Simulation<D>) -> usize {
    let steps = Steps::new(simulation.time, simulation.dt).unwrap();
    steps.map(|dt| simulation.world.step(dt).unwrap().impacts().count()).sum()
}

#[test]
fn keys_reach_the_world() {
    let simulation = build::<D3>(
        "[[body]]
         shape = { type = 'box', half_extents = [1, 2, 3], scale = [2, 1, 1] }
         position = [1, 2, 3]
         rotation = { degrees = 90, axis = [0, 0, 5] }
         velocity = [4, 5, 6]
         spin = [0, 1, 0]
         density = 0.5",
    );
    let body = &simulation.world[simulation.ids()[0]];
    assert_eq!((body.position(), body.velocity()), (DVec3::new(1.0, 2.0, 3.0), DVec3::new(4.0, 5.0, 6.0)));
    assert!(body.spin().abs_diff_eq(DVec3::Y, 1e-14));
    assert!((body.rotation() * DVec3::X).abs_diff_eq(DVec3::Y, 1e-15));
    assert!((body.mass() - 48.0).abs() < 1e-12);
}

#[test]
fn motion_defaults_by_shape() {
    let simulation = build::<D2>(
        "body = [
            { shape = { type = 'polygon', points = [[0, 0], [1, 0], [0, 1]] } },
            { shape = { type = 'plane', normal = [0, 1] } },
            { shape = { type = 'heightfield', heights = [0, 1], spacing = 2 } },
            { shape = { type = 'compound', parts = [{ shape = { type = 'contour', points = [[0, 0], [1, 0]] } }] } },
            { shape = { type = 'contour', points = [[0, 0], [1, 0]] }, motion = 'kinematic' },
        ]",
    );
    let motions: Vec<_> = simulation.world.bodies().map(|(_, body)| body.motion()).collect();
    assert_eq!(motions, [Motion::Dynamic, Motion::Fixed, Motion::Fixed, Motion::Fixed, Motion::Kinematic]);
}

#[test]
fn generated_names_avoid_given_ones() {
    let simulation = build::<D2>(
        "body = [
            { shape = { type = 'ball', radius = 1 } },
            { shape = { type = 'ball', radius = 1 }, name = 'body_0' },
            { shape = { type = 'ball', radius = 1 }, name = 'bee_1' },
        ]
        swarm = [{ name = 'bee', count = 2, min = [9, 9], max = [99, 99], shape = { type = 'ball', radius = 1 } }]",
    );
    let names: Vec<_> = simulation.ids().iter().map(|&id| simulation.name(id)).collect();
    assert_eq!(names, ["body_0_", "body_0", "bee_1", "bee_0", "bee_1_"]);
}

#[test]
fn equal_shapes_are_shared() {
    let body = "[[body]]\nshape = { type = 'hull', points = [[0, 0], [1, 0], [0, 1]] }\n";
    let simulation = build::<D2>(&body.repeat(2));
    let [first, second] = [0, 1].map(|index| simulation.world[simulation.ids()[index]].shape().geometry());
    assert!(std::ptr::eq(&*first, &*second));
}

#[test]
fn layers_and_names_decide_who_meets() {
    for (keys, impacts) in [
        ("", 1),
        ("layers = ['ghost']", 1),
        ("hits = ['default', 'wall']", 1),
        ("hits = ['wall']", 0),
        ("layers = []", 0),
        ("ignores = 'later'", 0),
        ("target = 'later'", 1),
    ] {
        let mut simulation = build::<D2>(&format!(
            "time = 1
             [[body]]\nshape = {{ type = 'ball', radius = 1 }}\nvelocity = [9, 0]\n{keys}
             [[body]]\nshape = {{ type = 'ball', radius = 1 }}\nposition = [5, 0]\nname = 'later'"
        ));
        assert_eq!(run(&mut simulation), impacts, "{keys}");
        assert_eq!(simulation.warnings.len(), usize::from(keys.contains("wall")));
    }
}

#[test]
#[cfg(feature = "svg")]
fn attached_files_stand_in_for_the_disk() {
    let drawing =
        br#"<svg xmlns="http://www.w3.org/2000/svg"><rect x="2" y="4" width="6" height="8"/></svg>"#;
    let mut scene = parse(
        r"dimensions = 2
          body = [{ shape = { type = 'file', path = 'art\crate.svg', as = 'box' }, motion = 'dynamic' }]",
    );
    scene.attach("crate.svg", &drawing[..]);
    let simulation = scene.build::<D2>().unwrap();
    let shape = simulation.world[simulation.ids()[0]].shape();
    assert_eq!((shape.volume(), shape.centre_of_mass()), (48.0, DVec2::new(5.0, 8.0)));
    assert!(simulation.y_down);

    let bare = Scene::from_bytes("crate.svg", drawing).unwrap();
    assert!(bare.is_bare_geometry() && !scene.is_bare_geometry());
    assert_eq!(bare.build::<D2>().unwrap().ids().len(), 1);
}

#[test]
fn a_scaled_ball_is_a_ball() {
    let simulation = build::<D2>("body = [{ shape = { type = 'ball', radius = 0.5, scale = 4 } }]");
    let body = &simulation.world[simulation.ids()[0]];
    assert_eq!(*body.shape().geometry(), Geometry::Ball { radius: 2.0 });
    assert!((body.mass() - 4.0 * PI).abs() < 1e-14);
}

#[test]
fn overlaps_are_those_of_pairs_that_would_collide() {
    let scene = parse(
        "dimensions = 2
         body = [
            { shape = { type = 'plane', normal = [0, 1] } },
            { shape = { type = 'ball', radius = 1 }, position = [0, 0.75] },
            { shape = { type = 'ball', radius = 1 }, position = [0, 2.25] },
            { shape = { type = 'ball', radius = 1 }, position = [9, 1] },
            { shape = { type = 'ball', radius = 1 }, position = [9, 1], sensor = true },
            { shape = { type = 'ball', radius = 1 }, position = [20, 0], motion = 'fixed' },
         ]",
    );
    let overlaps = scene.overlaps(&scene.build::<D2>().unwrap(), 10);
    let found: Vec<_> =
        overlaps.iter().map(|overlap| (overlap.a.index(), overlap.b.index(), overlap.depth)).collect();
    assert_eq!(found, [(1, 2, 0.5), (0, 1, 0.25)]);
}

#[test]
fn built_in_scenes_start_apart_and_run() {
    fn check<D: SceneDimension>(name: &str, scene: &Scene) {
        let mut simulation = scene.build::<D>().unwrap();
        assert_eq!(scene.overlaps(&simulation, 1), [], "{name}");
        assert_eq!(simulation.warnings, [""; 0], "{name}");
        for _ in 0..30 {
            assert_eq!(simulation.world.step(simulation.dt).unwrap().stalls(), 0, "{name}");
        }
    }
    for name in Scene::built_in_names() {
        let scene = Scene::built_in(name).unwrap();
        assert!(scene.description.is_some(), "{name}");
        if scene.dimensions == 2 { check::<D2>(name, &scene) } else { check::<D3>(name, &scene) }
    }
}

#[test]
fn a_name_does_not_pass_to_the_next_body_in_its_slot() {
    let mut simulation =
        build::<D2>("sleep = false\n[[body]]\nname = 'old'\nshape = { type = 'ball', radius = 1 }");
    assert!(!simulation.world.may_sleep());
    let old = simulation.find("old").unwrap();
    simulation.world.remove(old).unwrap();
    let nameless = simulation.world.add(Body::dynamic(Shape::ball(1.0))).unwrap();
    assert_eq!(nameless.index(), old.index());
    assert_eq!((simulation.name(old), simulation.name(nameless), simulation.find("old")), ("old", "", None));

    simulation.world.remove(nameless).unwrap();
    let new = simulation.add("new", Body::dynamic(Shape::ball(1.0))).unwrap();
    assert_eq!((simulation.name(old), simulation.name(new), simulation.find("new")), ("", "new", Some(new)));
}

#[test]
#[cfg(feature = "obj")]
fn a_missing_file_can_be_told_from_a_bad_one() {
    use prall_scene::{Syntax, import};

    let missing = Some(std::io::ErrorKind::NotFound);
    assert_eq!(Scene::load("gone.toml").unwrap_err().io_kind(), missing);
    assert_eq!(import::load("gone.obj", &import::Options::new()).unwrap_err().io_kind(), missing);
    let scene = parse("dimensions = 3\n[[body]]\nshape = { type = 'file', path = 'gone.obj' }");
    assert_eq!(scene.build::<D3>().unwrap_err().io_kind(), missing);
    assert_eq!(Scene::parse("dimensions = 4", Syntax::Toml).unwrap_err().io_kind(), None);
}
