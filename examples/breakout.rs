//! Breakout. The arrow keys move the paddle, and Space serves.
//!
//! The ball gets faster with every brick. It needs no speed cap, for it cannot pass through anything.

use macroquad::prelude::*;
use prall::glam::DVec2;
use prall::{Body, BodyId, Error, Pose, Shape, World2};

/// Bricks carry this plus their row as user data.
const BRICK: u64 = 1;
const COLOURS: [Color; 6] = [RED, ORANGE, YELLOW, GREEN, SKYBLUE, VIOLET];
const DT: f64 = 1.0 / 120.0;

struct Game {
    world: World2,
    paddle: BodyId,
    ball: BodyId,
    lives: u32,
    is_served: bool,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World2::new();
        world.add(Body::fixed(Shape::contour([[0.0, 700.0], [0.0, 0.0], [800.0, 0.0], [800.0, 700.0]])))?;
        let brick = Shape::cuboid([31.0, 11.0]);
        for (row, column) in (0..6_u8).flat_map(|row| (0..12).map(move |column| (row, column))) {
            let place = [37.0 + 66.0 * f64::from(column), 80.0 + 26.0 * f64::from(row)];
            world.add(Body::fixed(brick.clone()).at(place).user_data(BRICK + u64::from(row)))?;
        }
        let paddle = world.add(Body::kinematic(Shape::cuboid([55.0, 6.0])).at([400.0, 560.0]))?;
        let ball = world.add(Body::dynamic(Shape::ball(7.0)).at([400.0, 545.0]))?;
        Ok(Self { world, paddle, ball, lives: 3, is_served: false })
    }

    fn bricks(&self) -> usize {
        self.world.bodies().filter(|(_, body)| body.user_data() >= BRICK).count()
    }

    fn step(&mut self, steering: f64, serves: bool) -> Result<(), Error> {
        let Self { paddle, ball, .. } = *self;
        // The paddle stops short of the walls, so that it cannot crush the ball against them.
        let x = (self.world[paddle].position().x + 700.0 * steering * DT).clamp(70.0, 730.0);
        self.world.move_to(paddle, Pose::at([x, 560.0]))?;
        if !self.is_served {
            self.world.teleport(ball, Pose::at([x, 545.0]))?;
            self.world.set_velocity(ball, if serves { [150.0, -350.0] } else { [0.0, 0.0] })?;
            self.is_served = serves;
        }
        self.world.step_with(DT, |hit| {
            let other = if hit.a == ball { hit.b } else { hit.a };
            let (Some(before), Some(after)) = (hit.velocity_before(ball), hit.velocity_after(ball)) else {
                return;
            };
            if hit.user_data(other) >= Some(BRICK) {
                // At once, so that the ball does not meet the same brick again within the step.
                hit.remove(other).and(hit.set_velocity(ball, after * 1.01)).expect("both are in the hit");
            } else if other == paddle && hit.normal.y.abs() > 0.9 && after.y < 0.0 {
                let aim = DVec2::new((hit.point.x - x) / 45.0, -1.0).normalize();
                hit.set_velocity(ball, aim * before.length()).expect("the ball is in the hit");
            }
        })?;
        if self.world[ball].position().y > 620.0 {
            (self.lives, self.is_served) = (self.lives - 1, false);
        }
        Ok(())
    }

    fn draw(&self) {
        for (id, body) in self.world.bodies() {
            let bounds = body.shape().bounds(&body.pose());
            let ([x, y], [width, height]) = (pixels(bounds.min), pixels(bounds.max - bounds.min));
            match body.user_data().checked_sub(BRICK) {
                Some(row) => draw_rectangle(x, y, width, height, COLOURS[row as usize]),
                None if id == self.ball => draw_circle(x + 7.0, y + 7.0, 7.0, WHITE),
                None if id == self.paddle => draw_rectangle(x, y, width, height, LIGHTGRAY),
                None => {}
            }
        }
        draw_text(format!("Bricks {}   Lives {}", self.bricks(), self.lives), 12.0, 30.0, 28.0, WHITE);
    }
}

fn pixels(vector: DVec2) -> [f32; 2] {
    vector.to_array().map(|x| x as f32)
}

#[macroquad::main("Breakout")]
async fn main() -> Result<(), Error> {
    let (mut game, mut owed, mut serves) = (Game::new()?, 0.0, false);
    while !is_key_pressed(KeyCode::Escape) {
        let is_over = |game: &Game| game.lives == 0 || game.bricks() == 0;
        let steering = f64::from(is_key_down(KeyCode::Right)) - f64::from(is_key_down(KeyCode::Left));
        serves |= is_key_pressed(KeyCode::Space);
        owed = f64::min(owed + f64::from(get_frame_time()), 0.1);
        while owed >= DT && !is_over(&game) {
            game.step(steering, std::mem::take(&mut serves))?;
            owed -= DT;
        }

        set_camera(&Camera2D {
            target: vec2(400.0, 300.0),
            zoom: 2.0 / vec2(800.0, 600.0),
            ..Default::default()
        });
        game.draw();
        if is_over(&game) {
            let verdict = if game.lives > 0 { "You won!" } else { "Game over." };
            draw_text(format!("{verdict} Space starts again"), 200.0, 400.0, 32.0, WHITE);
            if std::mem::take(&mut serves) {
                game = Game::new()?;
            }
        } else if !game.is_served {
            draw_text("Arrows move, Space serves", 225.0, 400.0, 32.0, GRAY);
        }
        next_frame().await;
    }
    Ok(())
}
