//! Colliders from meshes.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};

use crate::game::*;

fn game() -> Game {
    let plugin = PrallPlugin3::default().gravity(Vec3::NEG_Y * 10.0);
    let mut game = Game::with((AssetPlugin::default(), PrallPlugin2::default(), plugin));
    game.init_asset::<Mesh>();
    game
}

fn meshes(game: &mut Game) -> Mut<'_, Assets<Mesh>> {
    game.world_mut().resource_mut()
}

#[test]
fn a_hull_comes_to_rest_on_scaled_triangles() {
    let mut game = game();
    let ground = meshes(&mut game).add(Plane3d::default().mesh().subdivisions(3));
    let cube = meshes(&mut game).add(Cuboid::default());
    game.spawn((Mesh3d(ground), MeshCollider3::triangles(), Transform::from_scale(vec3(20.0, 1.0, 20.0))));
    let body = Body3::dynamic().restitution(0.0).friction(0.5);
    let cube = game.spawn((body, Mesh3d(cube), MeshCollider3::hull(), at(6.0, 3.0)));
    game.steps(128);
    assert!(game.shown(cube).abs_diff_eq(vec3(6.0, 0.5, 0.0), 0.01), "{}", game.shown(cube));
    assert_eq!(game.refusals(), [""; 0]);
}

#[test]
fn a_body_waits_for_its_mesh_and_follows_it() {
    let mut game = game();
    let handle = meshes(&mut game).reserve_handle();
    let body = game.spawn((Body2::dynamic(), disc(0.5)));
    let child = game.spawn((ChildOf(body), Mesh2d(handle.clone()), MeshCollider2::triangles()));
    let reach = |game: &mut Game| {
        game.steps(2);
        game.look(vec2(10.0, 0.0), Dir2::NEG_X).map(|distance| 10.0 - distance)
    };
    assert_eq!(reach(&mut game), None);
    for width in [2.0, 4.0] {
        meshes(&mut game).insert(&handle, Rectangle::new(width, 1.0).into()).unwrap();
        assert_eq!(reach(&mut game), Some(width / 2.0));
    }
    let other = meshes(&mut game).add(Rectangle::new(6.0, 1.0));
    game.entity(child).insert(Mesh2d(other));
    assert_eq!(reach(&mut game), Some(3.0));
    game.entity(child).remove::<MeshCollider2>();
    assert_eq!(reach(&mut game), Some(0.5));
    assert_eq!(game.refusals(), [""; 0]);
}

#[test]
fn a_flat_ring_keeps_its_hole() {
    let ring = Mesh::from(Annulus::new(1.0, 2.0));
    let areas =
        [Collider2::mesh_triangles, Collider2::mesh_hull].map(|make| make(&ring).unwrap().shape().volume());
    // Bevy draws a circle with 32 sides.
    let unit = 16.0 * (std::f64::consts::TAU / 32.0).sin();
    assert!((areas[0] - 3.0 * unit).abs() < 1e-4 && (areas[1] - 4.0 * unit).abs() < 1e-4, "{areas:?}");
}

#[test]
fn strips_are_read_and_bad_meshes_refused() {
    let square = |topology| {
        let corners = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y];
        Mesh::new(topology, RenderAssetUsages::all())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
    };
    let strip = Collider2::mesh_triangles(&square(PrimitiveTopology::TriangleStrip)).unwrap();
    assert_eq!(strip.shape().volume(), 1.0);

    let list = square(PrimitiveTopology::TriangleList);
    let mut extracted = Mesh::from(Cuboid::default());
    extracted.take_gpu_data().unwrap();
    for (mesh, words) in [
        (list.clone(), "incomplete"),
        (list.clone().with_inserted_indices(Indices::U16(vec![0, 1, 9])), "beyond"),
        (list.with_inserted_indices(Indices::U16(vec![0, 1, 1])), "no area"),
        (square(PrimitiveTopology::LineList), "lines"),
        (Mesh::new(PrimitiveTopology::TriangleList, default()), "no positions"),
        (extracted, "MAIN_WORLD"),
    ] {
        let error = Collider2::mesh_triangles(&mesh).unwrap_err().to_string();
        assert!(error.contains(words), "{error} lacks {words}");
    }

    let mut game = game();
    game.spawn(MeshCollider3::hull());
    game.steps(3);
    assert_eq!(game.refusals(), ["the mesh is missing: a `MeshCollider` needs a `Mesh2d` or `Mesh3d`"]);
}
