//! Symmetric input gives a symmetric impact.

use super::*;

in_both_dimensions!(
    a_mirrored_scene_stays_mirrored,
    a_frozen_rack_breaks_alike_on_both_sides,
    a_cradle_passes_on_all_its_speed
);

fn mirrored<D: Dimension>(mut vector: D::Vector) -> D::Vector {
    vector[0] = -vector[0];
    vector
}

/// A ball falls along the mirror onto two others, which are fixed or free, and each touch a further one.
fn a_mirrored_scene_stays_mirrored<D: Dimension>() {
    let mut random = Random(4);
    for case in 0..200 {
        let mut world = World::<D>::new();
        let (radius, restitution) = (random.between(0.1, 0.5), [1.0, 0.9, 0.5, 0.0][case % 4]);
        let (x, mass) = (radius + random.between(0.01, 0.4), random.between(0.1, 10.0));
        let striker = ball(0.5, 0.0, 2.0).velocity(xy::<D>(0.0, -random.between(1.0, 200.0)));
        let striker = add(&mut world, striker.restitution(restitution));
        let pairs = [0.0, 1.0].map(|row| {
            [-1.0, 1.0].map(|side| {
                let make = if case % 3 == 0 { Body::fixed } else { Body::dynamic };
                let body = make(Shape::ball(radius))
                    .at(xy::<D>(side * (x + 1.2 * radius * row), -1.6 * radius * row));
                add(&mut world, if case % 3 == 0 { body } else { body.mass(mass) })
            })
        });
        let (speed, energy) = (world[striker].velocity().length(), world.energy());
        assert!(run(&mut world, 2.2 / speed).impacts.len() >= 2, "case {case}");
        assert!(
            world[striker].velocity()[0].abs() < 1e-4 * speed,
            "case {case}: {}",
            world[striker].velocity()
        );
        for [left, right] in pairs {
            assert_near(world[left].velocity(), mirrored::<D>(world[right].velocity()), 1e-4 * speed);
        }
        assert!(
            world.energy() < energy * (1.0 + 1e-9)
                && (restitution < 1.0 || world.energy() > energy * (1.0 - 1e-9))
        );
    }
}

fn a_frozen_rack_breaks_alike_on_both_sides<D: Dimension>() {
    let mut world = World::<D>::new();
    let places = (0..5).flat_map(|row| {
        (0..=row).map(move |place| [f64::from(2 * place - row), f64::from(row) * 3_f64.sqrt()])
    });
    let rack: Vec<_> = places.map(|[x, y]| add(&mut world, ball(1.0, x, y))).collect();
    add(&mut world, ball(1.0, 0.0, -3.0).velocity(xy::<D>(0.0, 100.0)));
    let energy = world.energy();
    run(&mut world, 0.1);
    assert_near(world[rack[10]].velocity(), mirrored::<D>(world[rack[14]].velocity()), 1e-6);
    assert_close(world.energy(), energy, 1e-9 * energy);
}

fn a_cradle_passes_on_all_its_speed<D: Dimension>() {
    let mut world = World::<D>::new();
    let row: Vec<_> = (0..4).map(|place| add(&mut world, ball(0.5, f64::from(place), 0.0))).collect();
    add(&mut world, ball(0.5, -2.0, 0.0).velocity(xy::<D>(3.0, 0.0)));
    run(&mut world, 1.0);
    assert_near(world[row[3]].velocity(), xy::<D>(3.0, 0.0), 1e-9);
}
