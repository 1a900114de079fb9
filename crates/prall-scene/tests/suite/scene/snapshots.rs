use std::fs;
use std::path::Path;

use prall::glam::{DVec2, DVec3};
use prall::{D2, D3};
use prall_scene::{BodySpec, Scene, Simulation};

use super::build;

/// The fixture is this scene after its two steps.
const SCENE: &str = "
    dt = 0.25
    time = 0.5
    body = [
        { name = 'wall', shape = { type = 'contour', points = [[9.5, -4], [9.5, 4]] }, layers = ['stone'] },
        { name = 'Kugel ü', shape = { type = 'ball', radius = 0.5 }, velocity = [4, 0] },
    ]
    room = [
        { name = 'west', shape = { type = 'box', half_extents = [5, 5] } },
        { name = 'east', shape = { type = 'box', half_extents = [5, 5] }, position = [10, 0] },
    ]
    portal = [{ name = 'door', between = ['west', 'east'], points = [[5, -1], [5, 1]] }]";

fn advance(simulation: &mut Simulation<D2>, steps: usize) {
    for _ in 0..steps {
        simulation.world.step(simulation.dt).unwrap();
    }
}

fn open(bytes: &[u8]) -> Result<Simulation<D2>, String> {
    Scene::from_bytes("a.prall", bytes).and_then(|scene| scene.build()).map_err(|error| error.to_string())
}

#[test]
fn version_1_still_opens() {
    let simulation = open(include_bytes!("version-1.prall")).unwrap();
    assert_eq!((simulation.world.time(), simulation.dt, simulation.time), (0.5, 0.25, 0.5));
    let ball = simulation.find("Kugel ü").unwrap();
    let state = &simulation.world[ball];
    assert_eq!((state.position(), state.velocity()), (DVec2::new(2.0, 0.0), DVec2::new(4.0, 0.0)));
    assert_eq!(simulation.room_name(simulation.world.room_of(ball).unwrap()), "west");
    assert_eq!(simulation.portal_name(simulation.world.portals().next().unwrap().0), "door");
    let mut mason = BodySpec::default();
    mason.hits = Some(vec!["stone".into()]);
    assert_eq!(simulation.layer_bits(&mason), (1, 2));
}

/// The second fixture is this scene after its time: every 3D shape, and every key of a body.
const EVERYTHING: &str = include_str!("version-1-everything.toml");

#[test]
fn version_1_keeps_every_shape_and_setting() {
    let saved = Scene::from_bytes("b.prall", include_bytes!("version-1-everything.prall")).unwrap();
    let saved = saved.build::<D3>().unwrap();
    let fresh = Scene::from_bytes("b.toml", EVERYTHING.as_bytes()).unwrap().build::<D3>().unwrap();
    assert_eq!((saved.ids(), saved.world.exclusion()), (fresh.ids(), fresh.world.exclusion()));
    assert_eq!(saved.world.stated_sectors(), fresh.world.stated_sectors());
    assert!(saved.world.viewers().eq(fresh.world.viewers()));
    for ((_, saved), (_, fresh)) in saved.world.bodies().zip(fresh.world.bodies()) {
        let mut moved = fresh.definition();
        (moved.pose, moved.velocity, moved.spin) = (saved.pose(), saved.velocity(), saved.spin());
        assert_eq!((saved.shape(), saved.definition()), (fresh.shape(), moved));
    }
    // The cylinder has fallen upwards for half a second.
    let cylinder = &saved.world[saved.ids()[6]];
    assert_eq!((cylinder.position(), cylinder.velocity()), (DVec3::new(8.0, 4.125, 0.0), 0.5 * DVec3::Y));
}

#[test]
fn a_restored_simulation_goes_on_with_the_same_bits() {
    let mut original = build::<D2>(SCENE);
    advance(&mut original, 3);
    original.world.remove(original.ids()[0]).unwrap();
    let mut restored = open(&original.to_snapshot()).unwrap();
    assert_eq!(restored.ids(), &original.ids()[1..]);
    advance(&mut original, 9);
    advance(&mut restored, 9);
    assert_eq!(restored.world.state_hash(), original.world.state_hash());
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let bytes = build::<D2>(SCENE).to_snapshot();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 0x10;
        for bad in [&bytes[..at], &changed] {
            let message = open(bad).map(drop).unwrap_err();
            assert!(message.starts_with("a.prall: ") && message.contains("snapshot"), "{message}");
        }
    }
}

#[test]
fn a_snapshot_is_not_edited_as_a_scene() {
    let mut scene = Scene::from_bytes("any.name", &build::<D2>(SCENE).to_snapshot()).unwrap();
    assert!(scene.is_snapshot() && !scene.is_bare_geometry() && scene.build::<D3>().is_err());
    scene.time = 7.0;
    assert_eq!(scene.build::<D2>().unwrap().time, 7.0);
    scene.bodies.push(BodySpec::default());
    assert!(scene.build::<D2>().is_err());
}

#[test]
fn a_failed_save_leaves_the_old_file() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("failed-save");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let simulation = build::<D2>(SCENE);
    // The name of this one's draft is too long for the file system.
    let (long, short) = (folder.join("x".repeat(252)), folder.join("a.prall"));
    [&long, &short].iter().for_each(|path| fs::write(path, "old").unwrap());
    assert!(simulation.save(&long).unwrap_err().to_string().contains("cannot be written"));
    assert_eq!(fs::read(&long).unwrap(), b"old");

    simulation.save(&short).unwrap();
    assert_eq!(Scene::load(&short).unwrap().build::<D2>().unwrap().ids(), simulation.ids());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}
