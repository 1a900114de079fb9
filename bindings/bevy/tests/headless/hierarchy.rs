//! Parents and children.

use std::f32::consts::FRAC_PI_2;

use crate::game::*;

#[test]
fn a_body_below_a_turned_scaled_and_mirrored_parent_is_drawn_where_it_is() {
    let mut game = Game::falling();
    let rotation = Quat::from_euler(EulerRot::XYZ, 0.3, 0.5, 0.7);
    let top =
        game.spawn(Transform { translation: vec3(1.0, 2.0, 3.0), rotation, scale: vec3(-2.0, 2.0, 2.0) });
    let middle = game.spawn((ChildOf(top), at(1.0, 0.0).with_rotation(Quat::from_rotation_y(1.0))));
    let marker = Collider3::from(Sphere::new(0.1));
    let body = game.spawn((ChildOf(middle), Body3::dynamic(), Velocity3::spin(Vec3::ONE), at(0.0, 1.0)));
    let tips = [1.0, -1.0].map(|x| game.spawn((ChildOf(body), marker.clone(), at(x, 0.0))));
    game.frame(0.0);
    let start = game.shown(body);
    game.steps(64);
    assert_near(game.position(body), start - Vec3::Y * 5.0);

    game.get::<Body3>(body).motion = Motion::Fixed;
    game.steps(1);
    for tip in tips {
        let shown = game.shown(tip);
        let nearest = game.solid().nearest_point(shown, 1.0, &Filter::new()).unwrap().unwrap();
        assert_eq!((nearest.entity, nearest.collider), (body, tip));
        assert!((nearest.distance + 0.2).abs() < 1e-4, "{nearest:?}");
    }
}

#[test]
fn moving_a_parent_or_changing_it_takes_bodies_along() {
    let mut game = Game::new();
    let [level, other] = [0.0, -50.0].map(|x| game.spawn(at(x, 0.0)));
    let wall = game.spawn((ChildOf(level), disc(1.0), at(0.0, 5.0)));
    let body = game.spawn((ChildOf(level), ball(Vec2::X * 64.0)));
    game.frame(2.5);
    game.get::<Transform>(level).translation.x = 100.0;
    game.steps(1);
    assert_eq!((game.position(wall).x, game.position(body).x, game.shown(body).x), (100.0, 103.0, 102.5));
    game.entity(body).insert(ChildOf(other));
    game.steps(1);
    assert_eq!(game.position(body).x, -46.0);
    game.entity(level).despawn();
    assert_eq!(game.flat().world().len(), 1);
}

#[test]
fn a_dynamic_child_stays_behind_and_a_kinematic_one_follows() {
    let mut game = Game::new();
    let parent = game.spawn((Body2::dynamic(), disc(0.5), Velocity2 { linear: Vec2::X, spin: 2.0 }));
    let free = game.spawn((ChildOf(parent), ball(Vec2::ZERO), at(0.0, 9.0)));
    let local = at(2.0, 0.0).with_rotation(Quat::from_rotation_z(0.4));
    let attached = game.spawn((ChildOf(parent), Body2::kinematic().sensor(true), disc(0.5), local));
    game.steps(300);
    assert_eq!(game.position(free), vec3(0.0, 9.0, 0.0));
    assert_near(game.shown(free), [0.0, 9.0, 0.0]);
    assert_eq!(*game.get::<Transform>(attached), local);
    assert_near(game.position(attached), game.shown(attached));
}

#[test]
fn an_attached_body_does_not_drift_in_3d() {
    let mut game = Game::new();
    let cube = Collider3::from(Cuboid::new(1.0, 2.0, 3.0));
    let parent = game.spawn((Body3::dynamic(), cube.clone(), Velocity3 { linear: Vec3::X, spin: Vec3::ONE }));
    let local = at(9.0, 0.0).with_rotation(Quat::from_rotation_x(0.4));
    let attached = game.spawn((ChildOf(parent), Body3::kinematic(), cube, local));
    game.steps(300);
    assert_eq!(*game.get::<Transform>(attached), local);
    assert_near(game.position(attached), game.shown(attached));
}

#[test]
fn child_colliders_come_move_and_go() {
    let mut game = Game::new();
    let body = game.spawn((Body2::kinematic(), disc(1.0)));
    let far = vec2(20.0, 0.0);
    let arm = game.spawn((ChildOf(body), at(3.0, 0.0).with_scale(vec3(2.0, 1.0, 1.0))));
    let upright = at(1.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    let hand = game.spawn((ChildOf(arm), slab(1.0, 3.0), upright));
    let reach = |game: &mut Game| {
        game.frame(0.0);
        assert_eq!(game.flat().world().len(), 1);
        (20.0 - game.look(far, Dir2::NEG_X).unwrap()).round()
    };
    assert_eq!(reach(&mut game), 8.0);
    game.get::<Transform>(arm).translation.x = 5.0;
    assert_eq!(reach(&mut game), 10.0);
    game.entity(hand).despawn();
    assert_eq!(reach(&mut game), 1.0);
}

#[test]
fn a_collider_becomes_a_part_and_a_fixed_body_again() {
    let mut game = Game::new();
    let body = game.spawn(ball(Vec2::ZERO));
    let loose = game.spawn((disc(1.0), at(5.0, 0.0)));
    let mut counts = Vec::new();
    for parent in [None, Some(body), None] {
        match parent {
            Some(parent) => game.entity(loose).insert(ChildOf(parent)).id(),
            None => game.entity(loose).remove::<ChildOf>().id(),
        };
        game.steps(1);
        counts.push(game.flat().world().len());
    }
    assert_eq!(counts, [2, 1, 2]);
}
