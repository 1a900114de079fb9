//! The outlines, read from the buffer that the renderer would get.

use bevy::gizmos::GizmoPlugin;
use bevy::mesh::MeshPlugin;

use crate::game::*;

/// The box around all lines.
fn drawn(game: &Game) -> Option<(Vec3, Vec3)> {
    let assets = game.world().resource::<Assets<GizmoAsset>>().iter();
    let points = assets.flat_map(|(_, asset)| asset.buffer().buffer().list_positions.clone());
    points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

#[test]
fn outlines_follow_the_interpolated_body_and_its_scale() {
    let plugins = (AssetPlugin::default(), MeshPlugin, GizmoPlugin, PrallPlugin3::default());
    let mut game = Game::with((PrallGizmosPlugin, plugins));
    let cube = Collider3::from(Cuboid::new(2.0, 4.0, 6.0));
    let body = game.spawn((Body3::dynamic(), cube, Velocity3::linear(Vec3::X * 64.0)));
    game.frame(2.5);
    assert_eq!(drawn(&game), Some((vec3(0.5, -2.0, -3.0), vec3(2.5, 2.0, 3.0))));
    game.get::<Transform>(body).scale.y = 2.0;
    game.frame(0.25);
    assert_eq!(drawn(&game), Some((vec3(0.75, -4.0, -3.0), vec3(2.75, 4.0, 3.0))));
    game.entity(body).despawn();
    game.steps(2);
    assert_eq!(drawn(&game), None);
}

#[test]
fn a_headless_app_may_keep_the_gizmo_plugin() {
    let mut game = Game::with((PrallPlugin2::default(), PrallGizmosPlugin));
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.steps(3);
    assert_eq!(game.shown(body).x, 2.0);
}
