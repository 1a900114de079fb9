//! Bumpers, the drain and the score.

use prall::{Body, BodyId, Error, Event, Pose, Shape, World2};

use crate::table::{DT, START};

/// The speed that a bumper adds, in metres a second.
const KICK: f64 = 0.5;

/// A body's user data is what a hit on it scores.
pub fn add_targets(world: &mut World2) -> Result<(), Error> {
    for (place, points) in [([-0.09, 0.72], 10), ([0.09, 0.72], 10), ([0.0, 0.56], 50)] {
        world.add(Body::fixed(Shape::ball(0.035)).at(place).user_data(points))?;
    }
    world.add(Body::fixed(Shape::cuboid([0.3, 0.005])).at([0.0, 0.02]).sensor(true))?;
    Ok(())
}

/// Takes one step, and gives the new score. A lost ball starts again from 0.
pub fn step(world: &mut World2, ball: BodyId, mut score: u64) -> Result<u64, Error> {
    let report = world.step_with(DT, |hit| {
        let points = hit.other(ball).and_then(|other| hit.user_data(other)).unwrap_or(0);
        if let Some(velocity) = hit.velocity_after(ball).filter(|_| points > 0) {
            let away = if hit.b == ball { hit.normal } else { -hit.normal };
            hit.set_velocity(ball, velocity + away * KICK).expect("the ball is in the hit");
            score += points;
        }
    })?;
    if report.events().iter().any(|event| matches!(event, Event::Enter { body, .. } if *body == ball)) {
        world.teleport(ball, Pose::at(START))?;
        world.set_velocity(ball, [0.0, 0.0])?;
        score = 0;
    }
    Ok(score)
}
