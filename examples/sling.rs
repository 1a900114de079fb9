//! A sling topples towers. Drag back from it and let go; Space blows the last stone up.
//!
//! A block breaks from blows, which the step reports as impulses, and from load, which its contacts tell as forces.

use std::collections::BTreeMap;

use macroquad::prelude::*;
use prall::glam::DVec2;
use prall::{Body, BodyId, Error, Explosion, Filter, Preset, Shape, World2};

const DT: f64 = 1.0 / 60.0;
/// In metres and seconds, with y up.
const SLING: DVec2 = DVec2::new(3.0, 3.0);
const LONGEST_PULL: f64 = 3.0;
const SPEED_PER_PULL: f64 = 8.0;
/// What a block bears without harm: the impulse of one blow, and the sum of the forces that press on it.
const HARMLESS_BLOW: f64 = 1.5;
/// The lowest beam has about 100 N on it, and up to twice that while its tower settles.
const HARMLESS_LOAD: f64 = 220.0;
/// The excess impulse, from either, that breaks it.
const TOUGHNESS: f64 = 6.0;

struct Game {
    world: World2,
    /// The damage to each block that is left.
    blocks: BTreeMap<BodyId, f64>,
    stone: Option<BodyId>,
    shots: u32,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World2::new();
        world.set_gravity([0.0, -9.81])?;
        world.add(Body::fixed(Shape::cuboid([200.0, 1.0])).material(Preset::Stone).at([0.0, -1.0]))?;
        let (post, beam) = (Shape::cuboid([0.2, 1.0]), Shape::cuboid([1.4, 0.2]));
        let mut blocks = BTreeMap::new();
        for (x, floors, preset) in [(18.0, 2, Preset::Ice), (22.0, 4, Preset::Wood), (26.0, 3, Preset::Wood)]
        {
            for y in (0..floors).map(|floor| 2.4 * f64::from(floor)) {
                for (shape, place) in
                    [(&post, [x - 1.0, y + 1.0]), (&post, [x + 1.0, y + 1.0]), (&beam, [x, y + 2.2])]
                {
                    blocks.insert(world.add(Body::dynamic(shape.clone()).material(preset).at(place))?, 0.0);
                }
            }
        }
        Ok(Self { world, blocks, stone: None, shots: 0 })
    }

    fn shoot(&mut self, pull: DVec2) -> Result<(), Error> {
        let stone = Body::dynamic(Shape::ball(0.5))
            .material(Preset::Stone)
            .at(SLING)
            .velocity(-pull * SPEED_PER_PULL);
        (self.stone, self.shots) = (Some(self.world.add(stone)?), self.shots + 1);
        Ok(())
    }

    fn blow_up(&mut self) -> Result<(), Error> {
        let Some(stone) = self.stone.take() else { return Ok(()) };
        let explosion = Explosion::new(self.world[stone].position(), 6.0, 5.0);
        for (body, impulse) in self.world.explode(&explosion, &Filter::new())? {
            self.strike(body, impulse.length());
        }
        self.world.remove(stone)
    }

    fn strike(&mut self, body: BodyId, impulse: f64) {
        self.blocks.entry(body).and_modify(|damage| *damage += (impulse - HARMLESS_BLOW).max(0.0));
    }

    fn step(&mut self) -> Result<(), Error> {
        for impact in self.world.step(DT)?.impacts().copied().collect::<Vec<_>>() {
            [impact.a, impact.b].into_iter().for_each(|body| self.strike(body, impact.impulse));
        }
        for (&block, damage) in &mut self.blocks {
            let load: f64 =
                self.world.contacts_of(block).map(|contact| contact.force.dot(contact.normal)).sum();
            *damage += (load - HARMLESS_LOAD).max(0.0) * DT;
        }
        let mut broken = self.blocks.extract_if(.., |_, damage| *damage > TOUGHNESS);
        broken.try_for_each(|(block, _)| self.world.remove(block))
    }

    fn draw(&self, pull: Option<DVec2>) {
        clear_background(Color::from_hex(0x1d2b3a));
        for (id, body) in self.world.bodies() {
            let whole = if body.friction() < 0.1 { SKYBLUE } else { BEIGE };
            let colour = self.blocks.get(&id).map_or(GRAY, |damage| {
                Color::from_vec(whole.to_vec().lerp(RED.to_vec(), (damage / TOUGHNESS) as f32))
            });
            for corners in body.shape().triangles(0.0) {
                let [a, b, c] = corners.map(|corner| to_screen(body.pose().transform_point(corner)));
                draw_triangle(a, b, c, colour);
            }
        }
        let [foot, fork, pouch] = [SLING.with_y(0.0), SLING, SLING + pull.unwrap_or_default()].map(to_screen);
        draw_line(foot.x, foot.y, fork.x, fork.y, 6.0, BROWN);
        draw_line(fork.x, fork.y, pouch.x, pouch.y, 2.0, WHITE);
        draw_circle(pouch.x, pouch.y, 0.5 * scale(), LIGHTGRAY);
        let status = format!(
            "Blocks {}   Shots {}   Drag and let go, Space blows up, R starts again",
            self.blocks.len(),
            self.shots
        );
        draw_text(status, 12.0, 30.0, 24.0, WHITE);
    }
}

/// Pixels per metre.
fn scale() -> f32 {
    screen_width() / 32.0
}

fn to_screen(point: DVec2) -> Vec2 {
    vec2(point.x as f32 * scale(), screen_height() - (point.y as f32 + 1.0) * scale())
}

#[macroquad::main("Sling")]
async fn main() -> Result<(), Error> {
    let (mut game, mut owed) = (Game::new()?, 0.0);
    while !is_key_pressed(KeyCode::Escape) {
        let dragged = (Vec2::from(mouse_position()) - to_screen(SLING)) / scale();
        let pull = DVec2::new(dragged.x.into(), (-dragged.y).into()).clamp_length_max(LONGEST_PULL);
        if is_mouse_button_released(MouseButton::Left) {
            game.shoot(pull)?;
        }
        if is_key_pressed(KeyCode::Space) {
            game.blow_up()?;
        }
        if is_key_pressed(KeyCode::R) {
            game = Game::new()?;
        }
        owed = f64::min(owed + f64::from(get_frame_time()), 0.1);
        while owed >= DT {
            game.step()?;
            owed -= DT;
        }
        game.draw(is_mouse_button_down(MouseButton::Left).then_some(pull));
        next_frame().await;
    }
    Ok(())
}

#[test]
fn the_towers_stand_until_they_are_hit_or_overloaded() -> Result<(), Error> {
    let mut game = Game::new()?;
    (0..120).try_for_each(|_| game.step())?;
    assert_eq!((game.blocks.len(), game.blocks.values().sum()), (27, 0.0));

    game.world
        .add(Body::dynamic(Shape::cuboid([0.5, 0.5])).material(Preset::Stone).mass(20.0).at([26.0, 7.7]))?;
    (0..120).try_for_each(|_| game.step())?;
    let after_load = game.blocks.len();
    assert!(after_load < 27);

    game.shoot(DVec2::new(-2.9, -0.7))?;
    (0..60).try_for_each(|_| game.step())?;
    game.blow_up()?;
    assert!(game.blocks.len() < after_load);
    Ok(())
}
