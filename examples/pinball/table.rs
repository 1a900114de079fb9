//! The walls and the ball. Lengths are in metres, and y is up.

use prall::{Body, BodyId, Error, Shape, World2};

pub const DT: f64 = 1.0 / 60.0;
pub const START: [f64; 2] = [0.19, 0.75];

pub fn build() -> Result<(World2, BodyId), Error> {
    let mut world = World2::new();
    // The table is tilted by about 7°.
    world.set_gravity([0.0, -1.2])?;
    for side in [-1.0, 1.0] {
        let wall = [[0.0, 1.0], [0.15, 0.97], [0.25, 0.85], [0.25, 0.25], [0.105, 0.158]];
        world.add(Body::fixed(Shape::contour(wall.map(|[x, y]| [side * x, y]))))?;
    }
    let ball = world.add(Body::dynamic(Shape::ball(0.0135)).at(START).mass(0.08).restitution(0.5))?;
    Ok((world, ball))
}
