//! Homing missiles fly through an asteroid field, and what the fighter does not see costs next to nothing.

use prall::glam::DVec2;
use prall::{Body, Error, Exclusion, Shape, Viewer, World2};

const MISSILE_SPEED: f64 = 80.0;

fn main() -> Result<(), Error> {
    let mut world = World2::new();
    let fighter = world.add(Body::kinematic(Shape::ball(2.0)).spin(0.1))?;
    world.add_viewer(Viewer::new([0.0, 0.0], [1.0, 0.0], 90_f64.to_radians()).on(fighter))?;
    world.set_exclusion(Exclusion::new().outside_view(true).beyond(250.0))?;

    // The golden angle spreads the asteroids evenly.
    for number in (10..2000).map(f64::from) {
        let position = DVec2::from_angle(2.4 * number) * 5.0 * number.sqrt();
        world.add(Body::dynamic(Shape::ball(1.5)).at(position).velocity(DVec2::from_angle(number) * 8.0))?;
    }

    let mut chases = Vec::new();
    for y in [-60.0, 10.0, 70.0] {
        let raider = world.add(Body::kinematic(Shape::ball(3.0)).at([150.0, y]).velocity([-5.0, 12.0]))?;
        let missile = world.add(Body::dynamic(Shape::ball(0.2)).target(raider))?;
        chases.push((missile, raider));
    }

    while !chases.is_empty() && world.time() < 10.0 {
        for &(missile, raider) in &chases {
            let heading = (world[raider].position() - world[missile].position()).normalize();
            world.set_velocity(missile, heading * MISSILE_SPEED)?;
        }
        let impacts: Vec<_> = world.step(1.0 / 60.0)?.impacts().copied().collect();
        for impact in impacts {
            if let Some(chase) = chases.iter().position(|&(missile, _)| impact.other(missile).is_some()) {
                let (missile, raider) = chases.remove(chase);
                println!("{:.3} s: a raider is destroyed at {:.1}", impact.time, impact.point);
                world.remove(missile)?;
                world.remove(raider)?;
            }
        }
    }
    let unseen = world.report().skipped().bodies_outside_view;
    println!("{unseen} of {} bodies were out of view in the last step", world.len());
    Ok(())
}
