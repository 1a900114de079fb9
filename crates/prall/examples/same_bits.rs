//! Runs a scene with every kind of motion, and checks that it ends in the same bits as on every other machine.
//!
//! It is also the engine's test of that promise: with and without vector instructions, and as WebAssembly.

use prall::glam::dvec3;
use prall::{Body, Error, Pose, Shape, World3};

/// It changes with any change to the engine's arithmetic, so it holds within one release.
pub const PINNED: u64 = 0xe487_61e3_b618_e323;

/// The state hash after three seconds.
pub fn final_hash(threads: usize) -> Result<u64, Error> {
    let mut world = World3::new();
    world.set_threads(threads);
    world.set_gravity([0.0, -9.81, 0.0])?;
    let bowl =
        (-4..=4).map(|z: i32| (-4..=4).map(|x: i32| 0.2 * f64::from(x * x + z * z)).collect::<Vec<_>>());
    world.add(Body::fixed(Shape::<prall::D3>::heightfield(bowl, 2.0)).at([-8.0, 0.0, -8.0]))?;
    world.add(Body::kinematic(Shape::cuboid([2.0, 0.2, 0.2])).at([0.0, 0.8, 0.0]).spin([0.0, 2.0, 0.0]))?;

    let shapes = [
        Shape::ball(0.4),
        Shape::cuboid([0.5, 0.2, 0.3]),
        Shape::ball(0.25),
        Shape::capsule(0.2, 0.3),
        Shape::cylinder(0.3, 0.3),
        Shape::compound([-0.2, 0.25].map(|x| (Pose::at([x, 0.0, 0.0]), Shape::ball(0.25)))),
    ];
    for (index, shape) in (0..64).zip(shapes.iter().cycle()) {
        let place = dvec3(f64::from(index % 4), f64::from(index / 16), f64::from(index / 4 % 4)) * 1.5;
        let body = Body::dynamic(shape.clone())
            .at(place + dvec3(-2.0, 3.0, -2.3))
            .spin(place)
            .velocity(-0.3 * place);
        world.add(body.restitution(0.5).friction(0.4).damping(0.1 * f64::from(index % 5 / 4)))?;
    }
    for _ in 0..180 {
        world.step(1.0 / 60.0)?;
    }
    Ok(world.state_hash())
}

/// Fails if the hash is not the pinned one.
pub fn main() -> Result<(), Error> {
    let hash = final_hash(0)?;
    assert_eq!(hash, PINNED, "the hash is {hash:#x}");
    println!("{hash:#x}");
    Ok(())
}
