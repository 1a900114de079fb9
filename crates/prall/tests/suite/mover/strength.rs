//! Characters with weight and limited strength, and in tight places.

use prall::{Body, BodyId, Dimension, Filter, Mover, Pose, Preset, Shape, Vector, World};

use crate::kit::*;

in_both_dimensions!(
    a_character_tips_a_see_saw_only_if_it_has_weight,
    a_heavier_crate_is_pushed_more_slowly,
    a_character_steps_out_of_a_seam,
    a_groove_is_ground_but_one_steep_slope_is_not,
);

fn walk<D: Dimension>(world: &mut World<D>, mover: Mover<D>, hero: BodyId, speed: f64, steps: usize) {
    for _ in 0..steps {
        mover.skin(0.01).ride(DT).drive(world, hero, xy::<D>(speed, -3.0) * DT, &Filter::new()).unwrap();
        world.step(DT).unwrap();
    }
}

fn a_character_tips_a_see_saw_only_if_it_has_weight<D: Dimension>() {
    for (weight, height) in [(0.0, 0.6), (700.0, 0.2)] {
        let mut world = falling::<D>();
        add(&mut world, floor().friction(0.8));
        let slab =
            |half_x: f64, half_y: f64| Shape::cuboid(D::Vector::from_fn(|axis| [half_x, half_y, 1.0][axis]));
        add(&mut world, Body::fixed(slab(0.1, 0.2)).at(xy::<D>(0.0, 0.2)));
        add(
            &mut world,
            Body::dynamic(slab(3.0, 0.1)).material(Preset::Stone).mass(40.0).at(xy::<D>(0.0, 0.5)),
        );
        let hero = add(&mut world, Body::kinematic(Shape::capsule(0.3, 0.5)).at(xy::<D>(2.7, 1.42)));
        walk(&mut world, Mover::new().weight(weight), hero, 0.0, 120);
        assert_close(world[hero].position()[1] - 0.81, height, 0.06);
    }
}

fn a_heavier_crate_is_pushed_more_slowly<D: Dimension>() {
    for mass in [1.0, 50.0, 200.0] {
        let mut world = falling::<D>();
        add(&mut world, floor());
        let cargo = add(&mut world, cube(0.5, 0.82, 0.5).material(Preset::Wood).mass(mass));
        let hero = add(&mut world, Body::kinematic(Shape::capsule(0.3, 0.5)).at(xy::<D>(0.0, 0.81)));
        walk(&mut world, Mover::new().strength(500.0), hero, 2.0, 120);
        let start = world[cargo].position()[0];
        walk(&mut world, Mover::new().strength(500.0), hero, 2.0, 60);
        // There the fading push equals the friction.
        let speed = 2.0 * (1.0 - 0.5 * mass * G / 500.0).max(0.0);
        assert_close(world[cargo].position()[0] - start, speed, 0.1);
        assert_close(world[cargo].position()[0] - world[hero].position()[0], 0.83, 0.05);
    }
    let mut world = World::<D>::new();
    let hero = add(&mut world, Body::kinematic(Shape::ball(0.5)));
    let error =
        Mover::new().strength(1.0).drive(&mut world, hero, D::Vector::ZERO, &Filter::new()).unwrap_err();
    assert!(error.to_string().contains("`ride`"));
}

fn a_character_steps_out_of_a_seam<D: Dimension>() {
    let mut world = World::<D>::new();
    for x in -2..4 {
        add(&mut world, Body::fixed(Shape::cuboid(D::Vector::splat(0.5))).at(xy::<D>(x.into(), -0.5)));
    }
    for hero in [Shape::capsule(0.3, 0.6), Shape::cuboid(D::Vector::from_fn(|axis| [0.3, 0.9, 0.3][axis]))] {
        let slide = Mover::new()
            .slide(&world, &hero, &Pose::at(xy::<D>(0.5, 0.5)), D::Vector::ZERO, &Filter::new())
            .unwrap();
        assert!(slide.is_grounded() && !slide.is_stuck());
        assert_near(slide.position(), xy::<D>(0.5, 0.9), 1e-6);
    }
}

fn a_groove_is_ground_but_one_steep_slope_is_not<D: Dimension>() {
    for (points, is_ground) in
        [(&[[-3.0, 6.0], [0.0, 0.0], [3.0, 6.0]][..], true), (&[[-3.0, 6.0], [9.0, -18.0]], false)]
    {
        let mut world = World::<D>::new();
        add(&mut world, Body::fixed(wall(points)));
        let (hero, start) = (Shape::capsule(0.3, 0.6), Pose::at(xy::<D>(0.0, 3.0)));
        let slide =
            Mover::new().skin(0.01).slide(&world, &hero, &start, xy::<D>(0.0, -5.0), &Filter::new()).unwrap();
        assert_eq!(slide.is_grounded(), is_ground);
        assert_eq!(slide.clip(xy::<D>(0.0, -5.0)).length() < 1e-9, is_ground);
    }
}
