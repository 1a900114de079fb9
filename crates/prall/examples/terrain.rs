//! Boulders roll into a valley, and terrain sectors tell where they end up.

use prall::glam::dvec2;
use prall::{Body, D3, Error, Motion, Sectors, Shape, World3};

fn main() -> Result<(), Error> {
    let mut world = World3::new();
    world.set_gravity([0.0, -9.81, 0.0])?;

    let height =
        |x: f64, z: f64| 0.01 * dvec2(x - 24.0, z - 24.0).length_squared() + 0.5 * libm::sin(0.4 * x);
    let samples = || (0..=24).map(|sample| 2.0 * f64::from(sample));
    let rows = samples().map(|z| samples().map(|x| height(x, z)).collect::<Vec<_>>());
    world.add(Body::fixed(Shape::<D3>::heightfield(rows, 2.0)).restitution(0.3).friction(0.6))?;

    // Two counts in a 3D world: a flat grid over x and z.
    let sectors = Sectors::new([0.0, 0.0, 0.0], [48.0, 0.0, 48.0], &[8, 8])?;
    world.set_sectors(Some(sectors));

    for number in 0..64 {
        let [x, z] = [number % 8, number / 8].map(|place| 6.5 + 5.0 * f64::from(place));
        world.add(Body::dynamic(Shape::ball(0.6)).at([x, 15.0, z]).rolling_friction(0.1))?;
    }
    for _ in 0..600 {
        world.step(1.0 / 60.0)?;
    }

    println!("Boulders that reach into each sector after {:.0} s:", world.time());
    for sector in 0..sectors.count() {
        let bodies = world.bodies_in_sector(sector)?;
        let boulders = bodies.iter().filter(|&&id| world[id].motion() == Motion::Dynamic).count();
        print!("{boulders:3}{}", if sector % 8 == 7 { "\n" } else { "" });
    }
    Ok(())
}
