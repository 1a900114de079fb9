//! A character runs up two stairs, jumps through a plank to a coin, and is carried off by a lift.

use prall::glam::DVec2;
use prall::{Body, Event, Filter, Mover, Shape, World2};

const DT: f64 = 1.0 / 60.0;

fn main() -> Result<(), prall::Error> {
    let mut world = World2::new();
    let ground = [[-1.0, 0.0], [2.0, 0.0], [2.0, 0.25], [3.0, 0.25], [3.0, 0.5], [12.0, 0.5]];
    world.add(Body::fixed(Shape::contour(ground)))?;
    let plank = world.add(Body::fixed(Shape::contour([[4.0, 2.0], [9.0, 2.0]])).one_way([0.0, 1.0]))?;
    world.add(Body::fixed(Shape::ball(0.2)).at([8.5, 2.8]).sensor(true))?;
    let lift = world.add(Body::kinematic(Shape::cuboid([1.0, 0.1])).at([10.0, 1.9]))?;
    let hero = world.add(Body::kinematic(Shape::capsule(0.3, 0.4)).at([0.0, 0.71]))?;

    let mover = Mover::new().skin(0.01).step_height(0.3).snap(0.3).ride(DT);
    let (mut velocity, mut ground) = (DVec2::ZERO, None);
    for _ in 0..240 {
        let x = world[hero].position().x;
        velocity.x = if x < 10.0 { 4.0 } else { 0.0 };
        velocity.y = if (4.5..4.6).contains(&x) && ground.is_some() { 9.0 } else { velocity.y - 20.0 * DT };
        if x >= 10.0 {
            world.set_velocity(lift, [0.0, 2.0])?;
        }

        let slide = mover.drive(&mut world, hero, velocity * DT, &Filter::new())?;
        velocity = slide.clip(velocity);
        let was_on = std::mem::replace(&mut ground, slide.ground().map(|ground| ground.body));
        if ground == Some(plank) && was_on.is_none() {
            println!("landed on the plank at {:.2}", slide.position());
        }
        for event in world.step(DT)?.events() {
            if let Event::Enter { time, .. } = event {
                println!("took the coin after {time:.3} s");
            }
        }
    }
    println!("the lift is at {:.2}, and the hero at {:.2}", world[lift].position(), world[hero].position());
    Ok(())
}
