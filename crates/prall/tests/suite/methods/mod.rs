//! The methods beside prediction.

mod correction;
mod shared;
mod springs;

use prall::{Dimension, Event, Method, World};

use crate::kit::DT;

const DISCRETE: [Method; 3] = [Method::Correct, Method::Uncorrected, Method::Spring];

fn under<D: Dimension>(method: Method, mut world: World<D>) -> World<D> {
    world.set_method(method);
    world
}

fn events<D: Dimension>(world: &mut World<D>, steps: usize) -> Vec<Event<D>> {
    (0..steps).flat_map(|_| world.step(DT).unwrap().events().to_vec()).collect()
}
