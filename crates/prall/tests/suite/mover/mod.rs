//! The character mover.

mod driving;
mod ground;
mod levels;
mod platforms;
mod strength;
mod walls;

use prall::glam::DVec2;
use prall::{
    Body, BodyId, D2, Dimension, Filter, IntoVector, Mover, Pose, Shape, Slide, Vector, World, World2,
};

const DT: f64 = 1.0 / 60.0;

/// Each reaches 0.5 below, above and to the sides of its origin.
fn figures() -> [Shape<D2>; 3] {
    let octagon = [[0.5, 0.2], [0.2, 0.5], [-0.2, 0.5], [-0.5, 0.2]];
    let octagon = octagon.into_iter().flat_map(|[x, y]| [[x, y], [x, -y]]);
    [Shape::ball(0.5), Shape::cuboid([0.5, 0.5]), Shape::hull(octagon)]
}

/// Every figure, with and without a skin.
fn characters() -> impl Iterator<Item = (Shape<D2>, f64)> {
    figures().into_iter().flat_map(|shape| [(shape.clone(), 0.0), (shape, 0.01)])
}

fn level<D: Dimension>(bodies: impl IntoIterator<Item = Body<D>>) -> World<D> {
    let mut world = World::new();
    bodies.into_iter().for_each(|body| _ = world.add(body).unwrap());
    world
}

fn floor() -> Body<D2> {
    Body::fixed(Shape::plane([0.0, 1.0]))
}

fn block(min: [f64; 2], max: [f64; 2]) -> Body<D2> {
    let (min, max) = (DVec2::from(min), DVec2::from(max));
    Body::fixed(Shape::cuboid((max - min) / 2.0)).at((min + max) / 2.0)
}

fn line(points: &[[f64; 2]]) -> Body<D2> {
    Body::fixed(Shape::contour(points.iter().copied()))
}

fn nth(world: &World2, index: usize) -> BodyId {
    world.bodies().nth(index).unwrap().0
}

#[track_caller]
fn slide<D: Dimension>(
    world: &World<D>,
    mover: Mover<D>,
    shape: &Shape<D>,
    from: impl IntoVector<D>,
    by: impl IntoVector<D>,
) -> Slide<D> {
    let slide = mover.slide(world, shape, &Pose::at(from), by, &Filter::new()).unwrap();
    assert!(!slide.is_cut_short(), "{shape:?} gave up at {}", slide.position());
    slide
}

/// The same move, in as many frames.
#[track_caller]
fn walk(
    world: &World2,
    mover: Mover<D2>,
    shape: &Shape<D2>,
    from: [f64; 2],
    by: [f64; 2],
    frames: u32,
) -> Slide<D2> {
    let by = DVec2::from(by) / f64::from(frames);
    (1..frames)
        .fold(slide(world, mover, shape, from, by), |last, _| slide(world, mover, shape, last.position(), by))
}

#[track_caller]
fn assert_at<D: Dimension>(slide: &Slide<D>, expected: impl IntoVector<D>, what: impl std::fmt::Debug) {
    let (actual, expected) = (slide.position(), expected.into_vector());
    assert!((actual - expected).length() < 1e-8, "{what:?} is at {actual}, not {expected}");
}
