//! Joints, against closed forms where there are any.

mod contact;
mod drives;
mod editing;
mod flight;
mod impacts;
mod loops;
mod random;
mod strain;

use prall::glam::DVec3;
use prall::{Body, BodyId, Dimension, Joint, JointId, Shape, Vector, World};

use crate::kit::{DT, add, xy};

/// A bar of unit length and mass along x, with its centre here.
fn bar<D: Dimension>(x: f64, y: f64) -> Body<D> {
    Body::dynamic(Shape::cuboid(D::Vector::from_3d(DVec3::new(0.5, 0.06, 0.06)))).at(xy::<D>(x, y)).mass(1.0)
}

/// A hinge in 2D and a ball joint in 3D.
fn pin<D: Dimension>(a: BodyId, b: impl Into<Option<BodyId>>, anchor: D::Vector) -> Joint<D> {
    if D::AXES == 2 { Joint::hinge(a, b, anchor) } else { Joint::ball(a, b, anchor) }
}

fn join<D: Dimension>(world: &mut World<D>, joint: Joint<D>) -> JointId {
    world.add_joint(joint).unwrap()
}

/// Bars that are pinned end to end along x, from `start` on.
fn chain<D: Dimension>(
    world: &mut World<D>,
    count: usize,
    start: D::Vector,
    style: impl Fn(Body<D>) -> Body<D>,
) -> Vec<BodyId> {
    let at = |way: f64| start + xy::<D>(way, 0.0);
    let links: Vec<_> =
        (0..count).map(|link| add(world, style(bar(0.0, 0.0).at(at(link as f64 + 0.5))))).collect();
    for link in 1..count {
        join(world, pin(links[link], links[link - 1], at(link as f64)));
    }
    links
}

/// It meets nothing.
fn apart<D: Dimension>(body: Body<D>) -> Body<D> {
    body.hits(0)
}

fn dull<D: Dimension>(body: Body<D>) -> Body<D> {
    body.restitution(0.0).friction(0.8)
}

fn widest_gap<D: Dimension>(world: &World<D>) -> f64 {
    world.joints().filter(|(_, joint)| !joint.is_broken()).map(|(_, joint)| joint.gap()).fold(0.0, f64::max)
}

/// Steps for `time`, and shows the world after each step. No step may reach a limit. Gives the widest gap.
#[track_caller]
fn film<D: Dimension>(world: &mut World<D>, time: f64, mut look: impl FnMut(&World<D>)) -> f64 {
    let mut gap: f64 = 0.0;
    for _ in 0..(time / DT).round() as usize {
        let report = world.step(DT).unwrap();
        assert_eq!((report.stalls(), report.strains()), (0, 0), "at {}", world.time());
        gap = gap.max(widest_gap(world));
        look(world);
    }
    gap
}
