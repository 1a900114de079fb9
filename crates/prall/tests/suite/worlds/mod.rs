//! Game worlds: sectors, exclusion, rooms and filters.

mod exclusion;
mod filters;
mod rooms;
mod sectors;
mod sight;

use prall::{Body, BodyId, Dimension, Event, Shape, Vector, World};

const DT: f64 = 1.0 / 60.0;

/// A vector of either dimension; z is zero.
fn xy<V: Vector>(x: f64, y: f64) -> V {
    V::from_fn(|axis| [x, y, 0.0][axis])
}

fn ball<D: Dimension>(radius: f64, [x, y]: [f64; 2], [u, v]: [f64; 2]) -> Body<D> {
    Body::dynamic(Shape::ball(radius)).at(xy::<D::Vector>(x, y)).velocity(xy::<D::Vector>(u, v))
}

fn run<D: Dimension>(world: &mut World<D>, steps: u32) -> Vec<Event<D>> {
    (0..steps).flat_map(|_| world.step(DT).unwrap().events().to_vec()).collect()
}

/// The pairs that struck each other, in order.
fn struck<D: Dimension>(events: &[Event<D>]) -> Vec<[BodyId; 2]> {
    let pair = |event: &Event<D>| if let Event::Impact(hit) = event { Some([hit.a, hit.b]) } else { None };
    events.iter().filter_map(pair).collect()
}

/// Balls of radius 0.3 on a lattice of unit spacing, in a box from -half to half.
fn gas<D: Dimension>(half: u32) -> World<D> {
    let mut world = World::<D>::new();
    for (axis, sign) in (0..D::AXES).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let normal = D::Vector::unit(axis) * sign;
        world.add(Body::fixed(Shape::plane(normal)).at(normal * -f64::from(half))).unwrap();
    }
    let side = 2 * half;
    for number in 0..side.pow(D::AXES as u32) {
        let place = |axis: usize| f64::from(number / side.pow(axis as u32) % side) + 0.5 - f64::from(half);
        let speed = |axis: usize| 4.0 * libm::sin(f64::from(number * number + 1) * (axis as f64 + 1.7));
        let ball = Body::dynamic(Shape::ball(0.3)).at(D::Vector::from_fn(place));
        world.add(ball.velocity(D::Vector::from_fn(speed))).unwrap();
    }
    world
}

#[track_caller]
fn assert_same_bits<D: Dimension>(a: &World<D>, b: &World<D>) {
    for ((_, a), (_, b)) in a.bodies().zip(b.bodies()) {
        assert_eq!((a.pose(), a.velocity()), (b.pose(), b.velocity()));
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, prall::Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
