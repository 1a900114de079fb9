//! Snapshots of other releases. The files beside this one hold the world of [`sample`], in each version of the format.

mod sample;

use xxhash_rust::xxh64::xxh64;

use super::format::Drive;
use crate::{Body, D2, D3, Dimension, Event, Shape, Vector, World, World2};

const VERSION_1: [&[u8]; 2] = [include_bytes!("version-1-2d.bin"), include_bytes!("version-1-3d.bin")];
const VERSION_2: [&[u8]; 2] = [include_bytes!("version-2-2d.bin"), include_bytes!("version-2-3d.bin")];

fn assert_opens_as<D: Dimension>(snapshot: &[u8], expected: World<D>) {
    let opened = World::<D>::restore(snapshot).unwrap();
    assert_eq!(opened.describe(), expected.describe());
    assert!(
        opened
            .bodies()
            .map(|(id, body)| (id, body.shape()))
            .eq(expected.bodies().map(|(id, body)| (id, body.shape())))
    );
    let (_, laden) = opened.bodies().find(|(_, body)| body.user_data() == sample::LADEN).unwrap();
    let options = laden.definition().options;
    assert_eq!((laden.mass(), options.rolling_friction, options.spin_damping), (7.0, 0.01, 0.25));
}

#[test]
fn every_version_opens_whole() {
    for [planar, spatial] in [VERSION_1, VERSION_2] {
        assert_opens_as::<D2>(planar, sample::planar());
        assert_opens_as::<D3>(spatial, sample::spatial());
    }
}

#[test]
fn the_sample_has_something_in_every_list() {
    let sample = World2::restore(VERSION_1[0]).unwrap().describe();
    let drives: Vec<_> = sample.slots.iter().filter_map(|slot| slot.body.as_ref()?.drive.as_ref()).collect();
    assert!(matches!(drives[..], [Drive::Load { .. }, Drive::Move { .. }]));
    assert_eq!([sample.free.len(), sample.overlaps.len(), sample.endings.len()], [2, 1, 1]);
    assert_eq!([sample.viewers.len(), sample.rooms.len(), sample.portals.len()], [1, 2, 1]);
}

/// The snapshot with a right checksum again.
fn signed(mut snapshot: Vec<u8>) -> Vec<u8> {
    let (content, checksum) = snapshot.split_last_chunk_mut().unwrap();
    *checksum = xxh64(content, 0).to_le_bytes();
    snapshot
}

/// The snapshot with the first occurrence of some bytes replaced.
fn edited(snapshot: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = snapshot.windows(old.len()).position(|window| window == old).unwrap();
    signed([&snapshot[..start], new, &snapshot[start + old.len()..]].concat())
}

#[test]
fn a_property_that_a_file_lacks_gets_its_default() {
    let mut world = World2::new();
    let ball = world.add(Body::fixed(Shape::ball(1.0)).friction(0.5)).unwrap();
    let snapshot = world.snapshot();
    // In MessagePack, this is the key `motion` with its value, after the number of entries in the definition.
    let motion = b"\xa6motion\xa5fixed";
    let start = snapshot.windows(motion.len()).position(|window| window == motion).unwrap();
    let entries = snapshot[start - 1];
    let older = edited(&world.snapshot_as("older"), &[&[entries], &motion[..]].concat(), &[entries - 1]);

    let opened = World2::restore(&older).unwrap();
    assert_eq!((opened[ball].motion(), opened[ball].friction()), (crate::Motion::Dynamic, 0.5));
}

#[test]
fn a_field_of_a_later_release_is_refused_by_name() {
    for (known, unknown) in [("portals", "pulleys"), ("damping", "bending"), ("capsule", "toroids")] {
        let later = edited(VERSION_2[0], known.as_bytes(), unknown.as_bytes());
        let message = World2::restore(&later).unwrap_err().to_string();
        assert!(message.contains("later release") && message.contains(unknown), "{message}");
    }
}

#[test]
fn a_changed_byte_of_version_1_is_refused_or_harmless() {
    let mut refused = 0;
    for at in (0..VERSION_1[0].len()).step_by(3) {
        let mut forged = VERSION_1[0].to_vec();
        forged[at] ^= 1 << (at % 8);
        match World2::restore(&signed(forged)) {
            Ok(world) => assert!(world.positions().all(|position| Vector::length(position).is_finite())),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn another_edition_goes_on_from_the_description_alone() {
    let mut world = World2::new();
    world.set_gravity([0.0, -10.0]).unwrap();
    world.add(Body::fixed(Shape::plane([0.0, 1.0]))).unwrap();
    world.add(Body::fixed(Shape::cuboid([3.0, 9.0])).sensor(true)).unwrap();
    let resting = world.add(Body::dynamic(Shape::cuboid([0.5, 0.5])).at([-9.0, 0.5]).friction(0.5)).unwrap();
    let flying =
        world.add(Body::dynamic(Shape::ball(0.5)).at([0.0, 5.0]).velocity([2.0, 0.0]).spin(1.0)).unwrap();
    (0..30).for_each(|_| _ = world.step(0.01).unwrap());

    let mut later = World2::restore(&world.snapshot_as("another")).unwrap();
    assert_eq!(later.state_hash(), world.state_hash());
    for _ in 0..200 {
        world.step(0.01).unwrap();
        let entered =
            later.step(0.01).unwrap().events().iter().any(|event| matches!(event, Event::Enter { .. }));
        assert!(!entered, "the ball was in the sensor already");
    }
    assert!(later[flying].position().distance(world[flying].position()) < 1e-9);
    assert!(later[resting].position().distance(world[resting].position()) < 1e-3);
}
