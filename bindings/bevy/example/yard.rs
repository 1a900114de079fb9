//! Props rain into a yard, past a swinging chain, and a paddle stirs them. The outlines are the engine's shapes.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_prall::prelude::*;

const PROPS: u32 = 36;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, PrallPlugin3::default().gravity(Vec3::NEG_Y * 10.0), PrallGizmosPlugin))
        .insert_resource(ClearColor(Color::srgb(0.07, 0.08, 0.1)))
        .add_systems(Startup, (look, build, hang_chain))
        .add_systems(FixedUpdate, rain)
        .run();
}

type Picture = (Mesh3d, MeshMaterial3d<StandardMaterial>);

#[derive(SystemParam)]
struct Workshop<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    paints: ResMut<'w, Assets<StandardMaterial>>,
}

impl Workshop<'_> {
    fn picture(&mut self, mesh: impl Into<Mesh>, hue: f32) -> Picture {
        (Mesh3d(self.meshes.add(mesh)), MeshMaterial3d(self.paints.add(Color::hsl(hue, 0.35, 0.45))))
    }

    /// A primitive as both the picture and the collider.
    fn solid(
        &mut self,
        primitive: impl Copy + Into<Mesh> + Into<Collider3>,
        hue: f32,
    ) -> (Picture, Collider3) {
        (self.picture(primitive, hue), primitive.into())
    }
}

fn look(mut commands: Commands) {
    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y, Vec3::Y);
    // The default tone mapping needs another of Bevy's features.
    commands.spawn((Camera3d::default(), Tonemapping::None, from(6.0, 8.0, 12.0)));
    commands.spawn((DirectionalLight { illuminance: 3000.0, ..default() }, from(-2.0, 9.0, 4.0)));
}

fn build(mut commands: Commands, mut workshop: Workshop) {
    let stone = Body3::fixed().friction(0.5).restitution(0.2);
    let floor = workshop.solid(Cuboid::new(12.0, 0.4, 12.0), 220.0);
    commands.spawn((stone, floor, Transform::from_xyz(0.0, -0.2, 0.0)));
    let rim = workshop.picture(Torus::new(4.8, 6.0).mesh().major_resolution(16).minor_resolution(6), 220.0);
    commands.spawn((stone, rim, MeshCollider3::triangles(), Transform::from_xyz(0.0, 0.3, 0.0)));

    let paddle = workshop.solid(Cuboid::new(5.0, 0.6, 0.2), 190.0);
    let turning = Velocity3::spin(Vec3::Y * 0.5);
    commands.spawn((Body3::kinematic(), paddle, turning, Transform::from_xyz(0.0, 0.32, 0.0)));
}

fn hang_chain(mut commands: Commands, mut workshop: Workshop) {
    let (hook, mut above) = (vec3(-3.2, 4.6, 0.0), None);
    for link in 0..6 {
        let start = hook + Vec3::X * 0.7 * link as f32;
        let place = Transform::from_translation(start + Vec3::X * 0.35).looking_to(Vec3::Y, Vec3::X);
        let body = Body3::dynamic().restitution(0.0).damping(0.2);
        let link = commands.spawn((body, workshop.solid(Capsule3d::new(0.12, 0.46), 50.0), place)).id();
        commands.spawn(Joint3::ball(link, above, start));
        above = Some(link);
    }
}

fn rain(mut commands: Commands, mut workshop: Workshop, mut steps: Local<u32>) {
    *steps += 1;
    let number = *steps / 12;
    if !steps.is_multiple_of(12) || number > PROPS {
        return;
    }
    let (angle, hue) = (2.4 * number as f32, (number * 47 % 360) as f32);
    let place = Transform::from_xyz(2.5 * angle.cos(), 6.0, 2.5 * angle.sin());
    let body = Body3::dynamic().friction(0.5).restitution(0.2);
    let mut prop = commands.spawn((body, place, Velocity3::spin(vec3(angle.sin(), 1.0, 2.0))));
    match number % 6 {
        0 => prop.insert(workshop.solid(Sphere::new(0.4), hue)),
        1 => prop.insert(workshop.solid(Cuboid::new(0.9, 0.5, 0.7), hue)),
        2 => prop.insert(workshop.solid(Capsule3d::new(0.25, 0.6), hue)),
        3 => prop.insert(workshop.solid(Cylinder::new(0.35, 0.7), hue)),
        4 => prop
            .insert((workshop.picture(Cone::new(0.4, 0.9).mesh().resolution(8), hue), MeshCollider3::hull())),
        _ => prop.insert(workshop.solid(Capsule3d::new(0.08, 1.0), hue)).with_child((
            workshop.solid(Cuboid::new(0.6, 0.3, 0.3), hue),
            Transform::from_xyz(0.0, 0.6, 0.0),
        )),
    };
}
