//! A world with something of everything in a description. Saved files hold it, so it must not change.
//!
//! Nothing moves in its only step, so it does not depend on the physics.

use prall::glam::DVec3;
use prall::{
    Body, Combine, D2, D3, Dimension, Exclusion, Method, Pose, Sectors, Shape, Vector, Viewer, World,
};

/// The user data of the body that has every option.
pub const LADEN: u64 = 77;

pub fn planar() -> World<D2> {
    let corners = [[0.0, 0.0], [2.0, 0.0], [1.0, 0.5], [1.0, 2.0]];
    let shapes = [
        Shape::polygon(corners),
        Shape::contour(corners),
        Shape::closed_contour(corners),
        Shape::<D2>::heightfield([0.0, 1.0, 0.5], 2.0),
    ];
    world(shapes, Pose::new([1.0, 2.0], 0.5), 1.5, Method::Spring)
}

pub fn spatial() -> World<D3> {
    let shapes = [
        Shape::cylinder(0.25, 0.5),
        Shape::mesh([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]], [[0, 1, 2]]),
        Shape::<D3>::heightfield([[0.0, 1.0], [2.0, 3.0]], 2.0),
    ];
    let turned = Pose::new([1.0, 2.0, 3.0], [0.5, -0.5, 0.5, 0.5]);
    world(shapes, turned, DVec3::new(0.5, 1.5, -1.0), Method::Correct)
}

fn world<D: Dimension>(
    own_shapes: impl IntoIterator<Item = Shape<D>>,
    turned: Pose<D>,
    spin: D::Spin,
    method: Method,
) -> World<D> {
    let vector = |x, y, z| D::Vector::from_3d(DVec3::new(x, y, z));
    let ball = |x| Body::dynamic(Shape::ball(0.5)).at(vector(x, 0.0, 0.0));
    let mut world = World::new();

    world.add(Body::fixed(Shape::ball(4.0)).sensor(true)).unwrap();
    let [sensed, removed] = [-1.0, 1.0].map(|x| world.add(ball(x)).unwrap());
    world.step(0.5).unwrap();

    let block = Shape::cuboid(vector(0.5, 0.25, 1.0));
    let hull = Shape::hull((0..D::AXES).map(D::Vector::unit).chain([D::Vector::ZERO]));
    let shapes = [
        Shape::plane(vector(0.0, -1.0, 0.0)),
        Shape::capsule(0.25, 0.75),
        hull.scaled(vector(1.0, 2.0, 3.0)),
        Shape::compound([(turned, block.clone()), (Pose::IDENTITY, hull)]),
    ];
    let rules = [Combine::Mean, Combine::Min, Combine::Product, Combine::Max].into_iter().cycle();
    for ((shape, rule), place) in shapes.into_iter().chain(own_shapes).zip(rules).zip(1..) {
        let position = vector(0.0, 100.0 - 10.0 * f64::from(place), 0.0);
        world.add(Body::fixed(shape).at(position).combine(rule)).unwrap();
    }

    let locked = world.add(ball(10.0).lock_rotation(true).mass(3.0).layers(6).hits(5)).unwrap();
    let laden = ball(20.0).velocity(vector(1.0, -2.0, 3.0)).spin(spin).mass(7.0).user_data(LADEN);
    let laden = laden.restitution(0.3).friction(0.2).rolling_friction(0.01).twist_friction(0.02);
    let laden = laden.damping(0.5).spin_damping(0.25).gravity_scale(-1.5).one_way(vector(0.0, 1.0, 0.0));
    let laden = world.add(laden.ignores(sensed).target(locked).aimed_by(removed).exempt(true)).unwrap();
    world.apply_force(laden, vector(4.0, 5.0, 6.0)).unwrap();
    world.apply_torque(laden, spin * 2.0).unwrap();
    let lift = world.add(Body::kinematic(block).at(vector(30.0, 0.0, 0.0)).rotated(turned.rotation)).unwrap();
    world.move_to(lift, Pose { position: vector(31.0, 1.0, 0.0), ..turned }).unwrap();

    let room = Shape::cuboid(D::Vector::splat(5.0));
    let rooms = [45.0, 55.0].map(|x| world.add_room(room.clone(), Pose::at(vector(x, 0.0, 0.0))).unwrap());
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[y, z]| vector(50.0, y, z));
    let door = world.add_portal(rooms, corners[..2 * D::AXES - 2].iter().copied()).unwrap();
    world.set_portal_closed(door, true).unwrap();

    let viewer = Viewer::new(vector(1.0, 2.0, 3.0), vector(0.0, 1.0, 0.0), 1.5);
    let first_viewer = world.add_viewer(viewer).unwrap();
    world.add_viewer(viewer.on(locked)).unwrap();
    world.remove_viewer(first_viewer).unwrap();

    let spare = world.add(ball(70.0)).unwrap();
    [spare, removed].into_iter().for_each(|id| world.remove(id).unwrap());

    let sectors = Sectors::new(D::Vector::splat(-99.0), D::Vector::splat(99.0), &[2, 3, 4][..D::AXES]);
    world.set_sectors(Some(sectors.unwrap()));
    let rules = Exclusion::new().outside_view(true).beyond(500.0).share(0.5).slower_than(2.0);
    world.set_exclusion(rules).unwrap();
    world.set_gravity(vector(0.5, -9.0, 0.25)).unwrap();
    world.set_sleep(false);
    world.set_method(method);
    world.set_stiffness(Some(1e4)).unwrap();
    world
}
