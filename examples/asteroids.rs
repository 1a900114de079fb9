//! Asteroids. Left and Right turn the ship, Up thrusts, and Space fires.
//!
//! The world wraps, so rocks, shots and the ship's sight all go over the edges. A rock that lies on one is drawn on
//! both sides, and can be hit on both.

use std::f64::consts::TAU;

use macroquad::prelude::*;
use prall::glam::DVec2;
use prall::query::Ray;
use prall::{Body, BodyId, D2, Error, Filter, Shape, World2, Wrap};

const DT: f64 = 1.0 / 120.0;
const SIZE: DVec2 = DVec2::new(800.0, 600.0);
/// A rock carries its size as user data. One of size 1 breaks into nothing.
const LARGEST_ROCK: u64 = 3;
const SHOT_SPEED: f64 = 900.0;
/// The seconds for which a shot flies, and for which rocks bounce off the ship after it has been hit.
const SHOT_LIFE: f64 = 0.6;
const SHIELD_TIME: f64 = 2.0;

struct Controls {
    turn: f64,
    thrusts: bool,
    fires: bool,
}

struct Game {
    world: World2,
    wrap: Wrap<D2>,
    ship: BodyId,
    /// Each with the time at which it is spent.
    shots: Vec<(BodyId, f64)>,
    shielded_until: f64,
    lives: u32,
    random: rand::RandGenerator,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let (mut world, wrap) = (World2::new(), Wrap::new(DVec2::ZERO, SIZE)?);
        world.set_wrap(Some(wrap))?;
        let hull = Shape::polygon([[16.0, 0.0], [-9.0, 10.0], [-4.0, 0.0], [-9.0, -10.0]]);
        let ship = world.add(Body::dynamic(hull).at(SIZE / 2.0).damping(0.4))?;
        let random = rand::RandGenerator::new();
        let mut game = Self { world, wrap, ship, shots: Vec::new(), shielded_until: 0.0, lives: 3, random };
        for place in [[0.0, 0.0], [400.0, 30.0], [790.0, 300.0], [170.0, 450.0]] {
            game.add_rock(LARGEST_ROCK, place.into(), DVec2::ZERO)?;
        }
        Ok(game)
    }

    fn add_rock(&mut self, size: u64, place: DVec2, velocity: DVec2) -> Result<BodyId, Error> {
        let between = |low: f64, high: f64| self.random.gen_range(low, high);
        let corner =
            |number: u8| DVec2::from_angle(TAU * f64::from(number) / 9.0) * radius(size) * between(0.7, 1.0);
        let rock = Body::dynamic(Shape::hull((0..9).map(corner))).at(place).spin(between(-1.5, 1.5));
        self.world.add(rock.velocity(velocity + DVec2::from_angle(between(0.0, TAU)) * 50.0).user_data(size))
    }

    fn rocks(&self) -> usize {
        self.world.bodies().filter(|(_, body)| body.user_data() > 0).count()
    }

    /// From the ship's nose, as far as a shot would fly.
    fn aim(&self) -> Ray<D2> {
        let pose = self.world[self.ship].pose();
        Ray::new(pose.transform_point([20.0, 0.0]), pose.transform_vector([SHOT_SPEED, 0.0])).until(SHOT_LIFE)
    }

    fn step(&mut self, controls: Controls) -> Result<(), Error> {
        let (ship, now, aim) = (self.ship, self.world.time(), self.aim());
        self.world.set_spin(ship, 4.0 * controls.turn)?;
        if controls.thrusts {
            self.world.apply_force(ship, aim.direction.normalize() * 300.0 * self.world[ship].mass())?;
        }
        if controls.fires {
            let shot = Body::dynamic(Shape::ball(2.0)).at(aim.origin).velocity(aim.direction).ignores(ship);
            self.shots.push((self.world.add(shot)?, now + SHOT_LIFE));
        }
        let (mut broken, mut is_hit) = (Vec::new(), false);
        self.world.step_with(DT, |hit| {
            for (rock, other) in [(hit.a, hit.b), (hit.b, hit.a)] {
                if hit.user_data(rock) > Some(0) && hit.user_data(other) == Some(0) {
                    is_hit |= other == ship;
                    if other != ship {
                        broken.push((rock, hit.normal));
                        hit.remove(other).expect("the shot is in the hit");
                    }
                }
            }
        })?;
        if is_hit && now >= self.shielded_until {
            (self.lives, self.shielded_until) = (self.lives - 1, now + SHIELD_TIME);
        }
        for (shot, _) in self.shots.extract_if(.., |(_, end)| *end <= now) {
            // One that has hit is gone already.
            self.world.remove(shot).ok();
        }
        broken.into_iter().try_for_each(|(rock, normal)| self.split(rock, normal.perp()))
    }

    fn split(&mut self, id: BodyId, across: DVec2) -> Result<(), Error> {
        let Some(rock) = self.world.get(id) else { return Ok(()) };
        let (size, centre, velocity) = (rock.user_data() - 1, rock.centre(), rock.velocity());
        self.world.remove(id)?;
        for side in [across, -across].into_iter().filter(|_| size > 0) {
            self.add_rock(size, centre + side * radius(size), velocity + side * 60.0)?;
        }
        Ok(())
    }

    fn draw(&self) -> Result<(), Error> {
        let line = |[from, to]: [DVec2; 2], colour| {
            draw_line(from.x as f32, from.y as f32, to.x as f32, to.y as f32, 2.0, colour)
        };
        // Where a shot would land, on whichever side of an edge that is.
        if let Some((_, hit)) =
            self.world.ray(&self.aim(), &Filter::new().only(|_, body| body.user_data() > 0))?
        {
            draw_circle_lines(hit.point.x as f32, hit.point.y as f32, 5.0, 1.5, RED);
        }
        for (id, body) in self.world.bodies() {
            let (shape, pose) = (body.shape(), body.pose());
            let distance = self.wrap.offset(self.world[self.ship].centre(), body.centre()).length();
            let colour = match body.user_data() {
                _ if id == self.ship && self.world.time() < self.shielded_until => SKYBLUE,
                0 => WHITE,
                size if distance < radius(size) + 80.0 => ORANGE,
                _ => GRAY,
            };
            for shift in self.wrap.copies(&shape.bounds(&pose)) {
                for ends in shape.outline(0.0) {
                    line(ends.map(|end| pose.transform_point(end) + shift), colour);
                }
            }
        }
        draw_text(format!("Rocks {}   Lives {}", self.rocks(), self.lives), 12.0, 30.0, 28.0, WHITE);
        Ok(())
    }
}

fn radius(size: u64) -> f64 {
    f64::from(7 << size)
}

#[macroquad::main("Asteroids")]
async fn main() -> Result<(), Error> {
    let (mut game, mut owed, mut fires) = (Game::new()?, 0.0, false);
    while !is_key_pressed(KeyCode::Escape) {
        let is_over = |game: &Game| game.lives == 0 || game.rocks() == 0;
        let turn = f64::from(is_key_down(KeyCode::Right)) - f64::from(is_key_down(KeyCode::Left));
        fires |= is_key_pressed(KeyCode::Space);
        owed = f64::min(owed + f64::from(get_frame_time()), 0.1);
        while owed >= DT && !is_over(&game) {
            game.step(Controls {
                turn,
                thrusts: is_key_down(KeyCode::Up),
                fires: std::mem::take(&mut fires),
            })?;
            owed -= DT;
        }

        let size = vec2(SIZE.x as f32, SIZE.y as f32);
        set_camera(&Camera2D { target: size / 2.0, zoom: 2.0 / size, ..Default::default() });
        game.draw()?;
        if is_over(&game) {
            let verdict = if game.lives > 0 { "You won!" } else { "Game over." };
            draw_text(format!("{verdict} Enter starts again"), 200.0, 400.0, 32.0, WHITE);
            if is_key_pressed(KeyCode::Enter) {
                (game, fires) = (Game::new()?, false);
            }
        }
        next_frame().await;
    }
    Ok(())
}

#[test]
fn a_pilot_who_turns_and_fires_at_what_is_in_sight_clears_the_field() -> Result<(), Error> {
    let mut game = Game::new()?;
    game.lives = 1000;
    for tick in 0..120 * 120 {
        let in_sight =
            game.world.ray_any(&game.aim(), &Filter::new().only(|_, body| body.user_data() > 0))?;
        game.step(Controls { turn: 0.5, thrusts: tick % 240 < 30, fires: in_sight && tick % 6 == 0 })?;
        assert!(game.world.bodies().all(|(_, body)| game.wrap.bounds().contains(body.centre())));
        if game.rocks() == 0 {
            return Ok(());
        }
    }
    panic!("{} rocks are left", game.rocks());
}
