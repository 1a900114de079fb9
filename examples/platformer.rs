//! A platformer on the Tiled map `level.tmx`. The arrow keys run, Space jumps, Down crouches or drops
//! through a plank, and Up takes hold of the rope.

use std::error::Error;

use macroquad::prelude::*;
use prall::glam::DVec2;
use prall::{Body, BodyId, D2, Event, Filter, Joint, JointId, Motion, Mover, Pose, Preset, Shape, World2};
use prall_scene::import::{self, Options};

const DT: f64 = 1.0 / 120.0;
/// In pixels and seconds. A tile map's y points down.
const UP: [f64; 2] = [0.0, -1.0];
const GRAVITY: f64 = 1800.0;
const RUN: f64 = 220.0;
const JUMP: f64 = 600.0;
/// The hero's mass is that of a crate, and his strength twice its friction.
const MASS: f64 = 600.0;
const STRENGTH: f64 = 1.4 * MASS * GRAVITY;
/// The layers. The rope is on one of its own, and meets nothing.
const SOLID: u64 = 1;
const ROPE: u64 = 2;
const LINKS: u32 = 10;

/// His feet stay where they are.
fn figure(crouches: bool) -> Shape<D2> {
    let half_length = if crouches { 1.0 } else { 8.0 };
    Shape::compound([(Pose::at([0.0, 8.0 - half_length]), Shape::capsule(10.0, half_length))])
}

/// The shape of one of the map's layers or objects.
fn part(name: &str) -> Result<Shape<D2>, import::Error> {
    import::load(concat!(env!("CARGO_MANIFEST_DIR"), "/level.tmx"), &Options::new().only([name]))?.shape()
}

/// User data is the colour.
fn paint(body: Body<D2>, colour: u32) -> Body<D2> {
    body.user_data(u64::from(colour))
}

/// A chain of links down the middle of `area`, which hangs on the world.
fn hang_rope(world: &mut World2, area: &Shape<D2>) -> Result<(), prall::Error> {
    let bounds = area.bounds(&Pose::IDENTITY);
    let (length, mut above) = ((bounds.max.y - bounds.min.y) / f64::from(LINKS), None);
    let link = Body::dynamic(Shape::capsule(2.0, 0.5 * length)).mass(0.02 * MASS).damping(0.5);
    for number in 0..LINKS {
        let top = DVec2::new(bounds.centre().x, bounds.min.y + length * f64::from(number));
        let link = link.clone().at(top + DVec2::Y * 0.5 * length).layers(ROPE).hits(0);
        let link = world.add(paint(link, 0xd9c28f))?;
        world.add_joint(Joint::hinge(link, above.replace(link), top))?;
    }
    Ok(())
}

struct Game {
    world: World2,
    hero: BodyId,
    ferry: BodyId,
    start: DVec2,
    velocity: DVec2,
    ground: Option<BodyId>,
    crouches: bool,
    /// His hold on the rope.
    grip: Option<JointId>,
}

impl Game {
    fn new() -> Result<Self, Box<dyn Error>> {
        let place = |name: &str| part(name).map(|marker| marker.centre_of_mass());
        let mut world = World2::new();
        world.set_gravity([0.0, GRAVITY])?;
        world.add(paint(Body::fixed(part("ground")?).material(Preset::Stone), 0x4f7942))?;
        world.add(paint(Body::fixed(part("lintel")?).material(Preset::Stone), 0x4f7942))?;
        world.add(paint(Body::fixed(part("ice")?).material(Preset::Ice), 0xbfe6ff))?;
        let conveyor = Body::fixed(part("conveyor")?).friction(1.0).surface_velocity([120.0, 0.0]);
        world.add(paint(conveyor, 0x444c55))?;
        world.add(paint(Body::fixed(part("planks")?).material(Preset::Wood).one_way(UP), 0xb58b56))?;
        let ferry = world.add(paint(Body::kinematic(part("ferry")?).material(Preset::Wood), 0x8899aa))?;
        let parcel = Body::dynamic(Shape::cuboid([16.0, 16.0])).material(Preset::Wood).mass(MASS);
        for name in ["crate", "crate2"] {
            world.add(paint(parcel.clone().at(place(name)?), 0x8b5a2b))?;
        }
        for number in 1..=5 {
            let coin = Body::fixed(Shape::ball(8.0)).sensor(true).at(place(&format!("coin{number}"))?);
            world.add(paint(coin, 0xffd700))?;
        }
        hang_rope(&mut world, &part("rope")?)?;
        let start = place("start")?;
        let hero = Body::kinematic(figure(false)).at(start).restitution(0.0).lock_rotation(true);
        let hero = world.add(paint(hero, 0xe4572e))?;
        Ok(Self {
            world,
            hero,
            ferry,
            start,
            velocity: DVec2::ZERO,
            ground: None,
            crouches: false,
            grip: None,
        })
    }

    /// He stands up only where there is room.
    fn crouch(&mut self, crouches: bool) -> Result<(), prall::Error> {
        let solid = Filter::new().layers(SOLID).except(self.hero).only(|_, body| body.one_way().is_none());
        if crouches != self.crouches
            && (crouches
                || !self.world.overlaps_any(&figure(false), &self.world[self.hero].pose(), &solid)?)
        {
            self.crouches = crouches;
            self.world.edit(self.hero, |hero| hero.shape(figure(crouches)))?;
        }
        Ok(())
    }

    /// On the rope he is a dynamic body, and off it the mover's. Either way he keeps his velocity.
    fn hold(&mut self, holds: bool) -> Result<(), prall::Error> {
        let (hero, velocity) = (self.hero, self.velocity);
        if let Some(grip) = self.grip.take_if(|_| !holds) {
            self.world.remove_joint(grip)?;
            self.velocity = self.world[hero].velocity();
            self.world.edit(hero, |hero| hero.motion(Motion::Kinematic))?;
        } else if holds && self.grip.is_none() {
            let hands = self.world[hero].position();
            if let Some((link, near)) = self.world.nearest_point(hands, 16.0, &Filter::new().layers(ROPE))? {
                self.world.edit(hero, |hero| hero.motion(Motion::Dynamic).mass(MASS).velocity(velocity))?;
                (self.grip, self.ground) =
                    (Some(self.world.add_joint(Joint::hinge(hero, link, near.point))?), None);
            }
        }
        Ok(())
    }

    fn walk(&mut self, run: f64, jumps: bool, drops: bool) -> Result<(), prall::Error> {
        self.crouch(drops)?;
        // His feet have only the grip of the ground, so on ice he is slow to start and to stop.
        let traction = 8.0
            * GRAVITY
            * DT
            * self.ground.and_then(|ground| self.world.get(ground)).map_or(0.2, |ground| ground.friction());
        let wished = run * if self.crouches { 0.5 * RUN } else { RUN };
        self.velocity.x += (wished - self.velocity.x).clamp(-traction, traction);
        self.velocity.y = if jumps && self.ground.is_some() { -JUMP } else { self.velocity.y + GRAVITY * DT };
        let mover = Mover::new().up(UP).skin(0.1).step_height(10.0).snap(10.0).ride(DT).drops(drops);
        let mover = mover.weight(MASS * GRAVITY).strength(STRENGTH);
        let slide =
            mover.drive(&mut self.world, self.hero, self.velocity * DT, &Filter::new().layers(SOLID))?;
        // He goes on leaning against what stops him, which is how he pushes a crate.
        self.velocity.y = slide.clip(self.velocity).y;
        self.ground = slide.ground().map(|ground| ground.body);
        Ok(())
    }

    fn step(&mut self, run: f64, jumps: bool, drops: bool, holds: bool) -> Result<(), prall::Error> {
        // Platforms get their goals first, so that the mover knows where they are going.
        let swing = 70.0 * (1.0 - (1.2 * self.world.time()).cos());
        self.world.move_to(self.ferry, Pose::at([swing, 0.0]))?;

        self.hold(holds)?;
        if self.grip.is_some() {
            self.world.apply_force(self.hero, [0.15 * run * MASS * GRAVITY, 0.0])?;
        } else {
            self.walk(run, jumps, drops)?;
        }
        for event in self.world.step(DT)?.events().to_vec() {
            if let Event::Enter { sensor, body, .. } = event
                && body == self.hero
            {
                self.world.remove(sensor)?;
            }
        }
        if self.world[self.hero].position().y > 700.0 {
            self.world.teleport(self.hero, Pose::at(self.start))?;
            self.velocity = DVec2::ZERO;
        }
        Ok(())
    }

    fn draw(&self) {
        clear_background(Color::from_hex(0x1d2b3a));
        for (_, body) in self.world.bodies() {
            for corners in body.shape().triangles(0.0) {
                let corners = corners.map(|corner| body.pose().transform_point(corner));
                let [a, b, c] = corners.map(|corner| vec2(corner.x as f32, corner.y as f32));
                draw_triangle(a, b, c, Color::from_hex(body.user_data() as u32));
            }
        }
        let status = match self.world.bodies().filter(|(_, body)| body.is_sensor()).count() {
            0 => "All coins found! R starts again".to_owned(),
            coins => {
                format!("Coins: {coins}   Arrows run, Space jumps, Down crouches, Up grabs the rope")
            }
        };
        draw_text(status, 28.0, 30.0, 24.0, WHITE);
    }
}

#[macroquad::main("Platformer")]
async fn main() -> Result<(), Box<dyn Error>> {
    let (mut game, mut owed, mut jumps) = (Game::new()?, 0.0, false);
    while !is_key_pressed(KeyCode::Escape) {
        if is_key_pressed(KeyCode::R) {
            game = Game::new()?;
        }
        let run = f64::from(is_key_down(KeyCode::Right)) - f64::from(is_key_down(KeyCode::Left));
        jumps |= is_key_pressed(KeyCode::Space);
        owed = f64::min(owed + f64::from(get_frame_time()), 0.1);
        while owed >= DT {
            game.step(run, std::mem::take(&mut jumps), is_key_down(KeyCode::Down), is_key_down(KeyCode::Up))?;
            owed -= DT;
        }
        set_camera(&Camera2D {
            target: vec2(400.0, 300.0),
            zoom: 2.0 / vec2(800.0, 600.0),
            ..Default::default()
        });
        game.draw();
        next_frame().await;
    }
    Ok(())
}

#[test]
fn the_hero_skids_rides_pushes_and_crouches() -> Result<(), Box<dyn Error>> {
    // Where he gets from a place: he settles, and then runs and crouches as told for so many steps.
    let play = |from: [f64; 2], moves: &[(f64, bool, u32)]| {
        let mut game = Game::new()?;
        game.world.teleport(game.hero, Pose::at(from))?;
        for &(run, crouches, steps) in [(0.0, false, 10)].iter().chain(moves) {
            (0..steps).try_for_each(|_| game.step(run, false, crouches, false))?;
        }
        Ok::<_, Box<dyn Error>>(game.world[game.hero].position().x)
    };
    assert!(
        play([40.0, 515.0], &[(1.0, false, 40), (0.0, false, 40)])?
            > play([40.0, 515.0], &[(1.0, false, 40)])? + 15.0
    );
    assert!(play([320.0, 215.0], &[(0.0, false, 60)])? > 375.0);
    assert!((700.0..735.0).contains(&play([680.0, 461.0], &[(1.0, false, 50)])?));
    assert!(play([70.0, 161.0], &[(1.0, false, 60)])? < 81.0);
    assert!(play([70.0, 161.0], &[(1.0, true, 40), (1.0, false, 20)])? > 110.0);
    Ok(())
}

#[test]
fn the_hero_swings_over_the_pit() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new()?;
    game.world.teleport(game.hero, Pose::at([360.0, 461.0]))?;
    // He jumps from the edge, and reaches for the rope on his way down.
    (0..130).try_for_each(|step| game.step(1.0, step == 10, false, step > 60))?;
    assert!(game.grip.is_some() && game.world.joints().all(|(_, joint)| joint.gap() < 0.01));
    (0..70).try_for_each(|step| game.step(f64::from(step < 45), false, false, false))?;
    assert!(
        game.ground.is_some() && game.world[game.hero].position().x > 620.0,
        "{:?}",
        game.world[game.hero]
    );
    Ok(())
}
