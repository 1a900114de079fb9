//! An app whose clock the test turns.

use std::time::Duration;

use bevy::ecs::component::Mutable;
use bevy::ecs::system::RunSystemOnce;
pub use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
pub use bevy_prall::prelude::*;

/// Bevy's default, and exact in binary.
pub const DT: f32 = 1.0 / 64.0;

#[derive(Deref, DerefMut)]
pub struct Game(App);

#[derive(Resource)]
struct Heard<M>(Vec<M>);

impl Game {
    /// Both dimensions, without gravity.
    pub fn new() -> Self {
        Self::with((PrallPlugin2::default(), PrallPlugin3::default()))
    }

    pub fn falling() -> Self {
        let flat = PrallPlugin2::default().gravity(Vec2::NEG_Y * 10.0);
        Self::with((flat, PrallPlugin3::default().gravity(Vec3::NEG_Y * 10.0)))
    }

    pub fn with<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        let mut game = Self(App::new());
        game.add_plugins((MinimalPlugins, TransformPlugin)).add_plugins(plugins);
        game.listen::<Impact2>().listen::<Impact3>().listen::<SensorChange>().listen::<ContactChange>();
        game.listen::<JointBreak>().listen::<LimitReport>().listen::<Refusal>();
        game.finish();
        // The first frame only starts the clock.
        game.update();
        game
    }

    fn listen<M: Message + Clone>(&mut self) -> &mut Self {
        let hear = |mut reader: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(reader.read().cloned())
        };
        self.add_message::<M>().insert_resource(Heard::<M>(Vec::new())).add_systems(Update, hear);
        self
    }

    /// The messages since the last call.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<M>>().0)
    }

    pub fn refusals(&mut self) -> Vec<String> {
        self.heard::<Refusal>().iter().map(|refusal| refusal.error.to_string()).collect()
    }

    /// One frame that lasts this many steps.
    pub fn frame(&mut self, steps: f32) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(steps * DT)));
        self.update();
    }

    /// Frames of one step each. They show the body where it was before the last step.
    pub fn steps(&mut self, count: usize) {
        (0..count).for_each(|_| self.frame(1.0));
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn run<M, O: 'static>(&mut self, system: impl IntoSystem<(), O, M>) -> O {
        self.world_mut().run_system_once(system).unwrap()
    }

    pub fn flat(&mut self) -> Mut<'_, Physics2> {
        self.world_mut().resource_mut()
    }

    pub fn solid(&mut self) -> Mut<'_, Physics3> {
        self.world_mut().resource_mut()
    }

    /// Where the renderer would draw the entity.
    pub fn shown(&self, entity: Entity) -> Vec3 {
        self.world().get::<GlobalTransform>(entity).unwrap().translation()
    }

    /// Where the engine has it.
    pub fn position(&self, entity: Entity) -> Vec3 {
        let (flat, solid) = (self.world().resource::<Physics2>(), self.world().resource::<Physics3>());
        let position = match flat.id(entity) {
            Some(id) => flat.world()[id].position().extend(0.0),
            None => solid.world()[solid.id(entity).expect("it has a body")].position(),
        };
        position.as_vec3().to_array().into()
    }

    /// The distance from a point to the first 2D body in a direction.
    pub fn look(&mut self, from: Vec2, direction: Dir2) -> Option<f32> {
        let hit = self.flat().ray(Ray2d::new(from, direction), f32::INFINITY, &Filter::new()).unwrap();
        hit.map(|hit| hit.distance)
    }
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn disc(radius: f32) -> Collider2 {
    Circle::new(radius).into()
}

pub fn slab(width: f32, height: f32) -> Collider2 {
    Rectangle::new(width, height).into()
}

pub fn floor() -> Collider2 {
    Plane2d::new(Vec2::Y).into()
}

/// A dynamic disc of radius 0.5.
pub fn ball(velocity: Vec2) -> impl Bundle {
    (Body2::dynamic(), disc(0.5), Velocity2::linear(velocity))
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(actual.abs_diff_eq(expected, 1e-4), "{actual} is not {expected}");
}
