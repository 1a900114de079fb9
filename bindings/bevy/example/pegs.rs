//! Balls fall through pegs onto a turning cross. A click blows them away, and a sensor drains them.

use bevy::prelude::*;
use bevy_prall::prelude::*;

#[derive(Component)]
struct Peg;

fn main() {
    App::new()
        .add_plugins((
            DefaultPlugins,
            PrallPlugin2::default().gravity(Vec2::NEG_Y * 500.0),
            PrallGizmosPlugin,
        ))
        .insert_resource(ClearColor(Color::srgb(0.07, 0.08, 0.1)))
        .add_systems(Startup, build)
        .add_systems(FixedUpdate, (pour, drain))
        .add_systems(Update, (light_pegs, blow))
        .run();
}

fn build(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<ColorMaterial>>,
) {
    commands.spawn(Camera2d);
    for side in [-1.0, 1.0] {
        let wall =
            Polyline2d::new([vec2(0.0, 350.0), vec2(330.0, 350.0), vec2(330.0, -190.0), vec2(40.0, -310.0)]);
        commands.spawn((Collider2::from(wall), Transform::from_scale(vec3(side, 1.0, 1.0))));
    }
    let plughole = Collider2::from(Rectangle::new(160.0, 16.0));
    commands.spawn((Body2::fixed().sensor(true), plughole, Transform::from_xyz(0.0, -340.0, 0.0)));

    let hexagon = meshes.add(RegularPolygon::new(14.0, 6));
    for (row, column) in (0..4).flat_map(|row| (0..9 - row % 2).map(move |column| (row, column))) {
        let at = vec3((column * 70 + row % 2 * 35 - 280) as f32, (240 - row * 60) as f32, 0.0);
        let paint = MeshMaterial2d(paints.add(Color::BLACK));
        commands.spawn((
            Peg,
            Mesh2d(hexagon.clone()),
            paint,
            MeshCollider2::hull(),
            Transform::from_translation(at),
        ));
    }

    let arm = Collider2::from(Capsule2d::new(8.0, 200.0));
    let across = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    commands.spawn((
        Body2::kinematic(),
        Velocity2::spin(1.5),
        Transform::from_xyz(0.0, -110.0, 0.0),
        children![arm.clone(), (arm, across)],
    ));
}

fn pour(mut commands: Commands, mut steps: Local<u32>) {
    *steps += 1;
    if steps.is_multiple_of(8) {
        commands.spawn((
            Body2::dynamic().restitution(0.6).friction(0.1),
            Collider2::from(Circle::new(8.0)),
            Transform::from_xyz(280.0 * (*steps as f32).sin(), 330.0, 0.0),
        ));
    }
}

fn drain(mut commands: Commands, mut changes: MessageReader<SensorChange>) {
    for change in changes.read().filter(|change| change.entered) {
        commands.entity(change.body).try_despawn();
    }
}

fn light_pegs(
    mut impacts: MessageReader<Impact2>,
    pegs: Query<(Entity, &MeshMaterial2d<ColorMaterial>), With<Peg>>,
    mut paints: ResMut<Assets<ColorMaterial>>,
    time: Res<Time>,
) {
    let struck: Vec<_> = impacts.read().flat_map(|impact| [impact.a, impact.b]).collect();
    for (peg, paint) in &pegs {
        let Some(mut paint) = paints.get_mut(paint) else { continue };
        let faded = paint.color.mix(&Color::BLACK, 3.0 * time.delta_secs());
        paint.color = if struck.contains(&peg) { Color::WHITE } else { faded };
    }
}

fn blow(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    physics: Res<Physics2>,
    mut bodies: Query<(&Body2, &Transform, &mut Velocity2)>,
) -> Result {
    let Some(cursor) = window.cursor_position().filter(|_| buttons.just_pressed(MouseButton::Left)) else {
        return Ok(());
    };
    let centre = (cursor - window.size() / 2.0) * vec2(1.0, -1.0);
    for entity in physics.overlapping(&Circle::new(200.0).into(), centre, &Filter::new())? {
        if let Ok((Body2 { motion: Motion::Dynamic, .. }, transform, mut velocity)) = bodies.get_mut(entity) {
            velocity.linear = (transform.translation.xy() - centre).normalize_or_zero() * 900.0;
        }
    }
    Ok(())
}
