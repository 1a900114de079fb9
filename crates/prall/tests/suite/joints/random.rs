//! Random mechanisms, thrown about in a box without thickness.

use prall::{Body, BodyId, Dimension, Joint, JointKind, Method, Shape, Vector, World};

use super::{join, pin, widest_gap};
use crate::kit::*;

in_both_dimensions!(
    random_trees_hold_and_gain_no_energy,
    random_tangles_stay_finite_and_inside,
    copies_and_snapshots_go_on_with_the_same_bits,
);

const SIDE: f64 = 8.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Trees,
    /// One tree of hinges, ball joints and welds.
    Ragdoll,
    /// It also has motors and loops.
    Tangle,
}

fn pick(random: &mut Random, count: usize) -> usize {
    random.between(0.0, count as f64) as usize
}

fn random_joint<D: Dimension>(
    random: &mut Random,
    world: &World<D>,
    a: BodyId,
    b: Option<BodyId>,
    kind: Kind,
) -> Joint<D> {
    let from = world[a].position();
    let to = b.map_or(from + random.vector(0.6), |b| world[b].position());
    let (anchor, axis): (D::Vector, D::Vector) = ((from + to) * 0.5, random.vector(1.0));
    let (limit, bounce) = (random.between(0.1, 1.0), [0.0, 0.5, 1.0][pick(random, 3)]);
    let mut joint =
        match if kind == Kind::Ragdoll { [0, 4, 4, 7, 7][pick(random, 5)] } else { pick(random, 8) } {
            0 => return Joint::weld(a, b, anchor),
            1 => return Joint::rod(a, b, from + random.vector(0.1), to),
            2 => return Joint::rope(a, b, from, to).restitution(bounce),
            3 => return Joint::spring(a, b, from, to).stiffness(random.between(1.0, 500.0)),
            4 if D::AXES == 3 => return pin(a, b, anchor).cone(limit).twist(-limit, limit).friction(bounce),
            5 => Joint::slider(a, b, axis).limits(-0.3 * limit, 0.3 * limit),
            6 => Joint::wheel(a, b, from, axis).limits(-0.2, 0.2).stiffness(200.0).damping(bounce),
            _ if D::AXES == 3 => Joint::hinge(a, b, anchor).axis(axis).limits(-2.0 * limit, limit),
            _ => Joint::hinge(a, b, anchor).limits(-2.0 * limit, limit),
        };
    if kind == Kind::Tangle && pick(random, 2) == 0 {
        joint = joint.motor(random.between(-10.0, 10.0), random.between(0.0, 50.0)).break_force(2000.0);
    }
    joint.restitution(bounce).friction([0.0, 0.3][pick(random, 2)])
}

/// Each body is joined to an earlier one, to the world or to nothing.
fn mechanisms<D: Dimension>(seed: u64, kind: Kind) -> World<D> {
    let is_tangle = kind == Kind::Tangle;
    let (mut world, mut random, mut bodies) = (falling::<D>(), Random(seed), Vec::new());
    add(&mut world, enclosure(D::Vector::splat(SIDE)).friction(0.5));
    let speed = [1.0, 10.0, 60.0][seed as usize % 3];
    for place in lattice::<D>(if D::AXES == 2 { 3 } else { 2 }, 1.2) {
        let size = random.between(0.15, 0.3);
        let shape = match pick(&mut random, 3) {
            0 => Shape::ball(size),
            1 => Shape::capsule(0.5 * size, size),
            _ => Shape::cuboid(D::Vector::splat(size) + random.vector(0.05)),
        };
        let body =
            Body::dynamic(shape).at(place + D::Vector::splat(2.0)).mass(libm::exp(random.between(-1.5, 1.5)));
        let body = body
            .velocity(random.vector::<D::Vector>(speed))
            .restitution([0.0, 0.4, 1.0][pick(&mut random, 3)]);
        let body = add(&mut world, body.friction(random.between(0.0, 0.8)));
        for _ in 0..1 + usize::from(is_tangle && pick(&mut random, 3) == 0) {
            let other = bodies.get(bodies.len().wrapping_sub(1 + pick(&mut random, 3))).copied();
            if (pick(&mut random, 5) > 0 || kind == Kind::Ragdoll) && (other.is_some() || is_tangle) {
                let joint = random_joint(&mut random, &world, body, other, kind);
                join(&mut world, joint);
            }
        }
        bodies.push(body);
    }
    world
}

fn random_trees_hold_and_gain_no_energy<D: Dimension>() {
    for (seed, kind) in (0..120).zip([Kind::Trees, Kind::Ragdoll].into_iter().cycle()) {
        let mut world = mechanisms::<D>(seed, kind);
        let energy = world.energy();
        for _ in 0..180 {
            let report = world.step(DT).unwrap();
            assert_eq!((report.stalls(), report.strains()), (0, 0), "seed {seed} at {}", world.time());
            assert_inside(&world, D::Vector::splat(SIDE));
            assert!(
                widest_gap(&world) < 0.006,
                "seed {seed}: a gap of {} at {}",
                widest_gap(&world),
                world.time()
            );
            assert!(
                world.energy() <= energy * (1.0 + 1e-6),
                "seed {seed}: {} from {energy} at {}",
                world.energy(),
                world.time()
            );
        }
    }
}

fn random_tangles_stay_finite_and_inside<D: Dimension>() {
    for seed in 0..24 {
        let mut world = mechanisms::<D>(seed, Kind::Tangle);
        // No motor does more work than its force times its speed.
        let most = 2.0 * world.energy() + 500.0 * 2.0 * world.joints().count() as f64;
        for _ in 0..120 {
            world.step(DT).unwrap();
            assert_inside(&world, D::Vector::splat(SIDE));
            assert!(world.energy() < most, "seed {seed}: {} at {}", world.energy(), world.time());
        }
    }
}

fn copies_and_snapshots_go_on_with_the_same_bits<D: Dimension>() {
    let mut reused = World::<D>::new();
    for seed in 0..20 {
        let mut world = mechanisms::<D>(
            seed,
            [Kind::Tangle, Kind::Trees, Kind::Ragdoll, Kind::Ragdoll][seed as usize % 4],
        );
        world.set_method(
            [Method::Predict, Method::Predict, Method::Correct, Method::Predict, Method::Spring]
                [seed as usize % 5],
        );
        for round in 0..4 {
            run(&mut world, 0.4);
            let rod = world.joints().find(|(_, joint)| joint.kind() == JointKind::Rod).map(|(id, _)| id);
            match (round, rod) {
                (1, Some(rod)) => world.set_length(rod, 1.0).unwrap(),
                (2, Some(rod)) => world.remove_joint(rod).unwrap(),
                _ => {}
            }
            reused.clone_from(&world);
            let mut restored = World::<D>::restore(&world.snapshot()).unwrap();
            for world in [&mut world, &mut reused, &mut restored] {
                run(world, 0.2);
            }
            assert_eq!(
                [reused.state_hash(), restored.state_hash()],
                [world.state_hash(); 2],
                "seed {seed}, round {round}"
            );
        }
    }
}
