//! One class for the worlds of both dimensions: its step and its snapshots.

mod bodies;
mod bulk;
mod joints;
mod mover;
mod search;
mod settings;

use std::cell::RefCell;

use js_sys::Uint8Array;
use prall::BodyId;
use prall_common::argument::Argument;
use prall_common::{either, in_dimensions};
use prall_js_values::{Given, Result, Thrown, ToJs, refusal};
use wasm_bindgen::prelude::*;

use crate::collision::lend;
use crate::report::{Report, report};

type Engine = either!(prall::World);

/// Its methods borrow it through the cell, so that a call from a handler gets a clear error.
#[wasm_bindgen]
pub struct World {
    engine: RefCell<Engine>,
    #[wasm_bindgen(readonly)]
    pub dimensions: usize,
}

fn busy<E>(_: E) -> Thrown {
    refusal(
        "the world is busy with the step or query around this callback; a handler can use only its collision",
    )
}

/// Evaluates `$body` with the engine's world, in the manner of `each`.
macro_rules! read {
    ($world:expr, |$engine:pat_param| $body:expr) => {
        prall_common::each!(&*$world.engine.try_borrow().map_err($crate::world::busy)?, |$engine| $body)
    };
}

/// As [`read`], with the right to change it.
macro_rules! change {
    ($world:expr, |$engine:pat_param| $body:expr) => {
        prall_common::each!(&mut *$world.engine.try_borrow_mut().map_err($crate::world::busy)?, |$engine| {
            $body
        })
    };
}

use {change, read};

/// The handle of a body that is in the world.
fn present<D: prall::Dimension>(world: &prall::World<D>, body: JsValue) -> Result<BodyId> {
    let body = Given(body).body("body")?;
    world.get(body).ok_or(prall::Error::StaleHandle)?;
    Ok(body)
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new(dimensions: usize) -> Self {
        Self {
            engine: RefCell::new(in_dimensions!(dimensions, Tagged(prall::World::<D>::new()))),
            dimensions,
        }
    }

    #[wasm_bindgen(getter)]
    pub fn time(&self) -> Result<f64> {
        read!(self, |world| Ok(world.time()))
    }

    #[wasm_bindgen(getter)]
    pub fn size(&self) -> Result<usize> {
        read!(self, |world| Ok(world.len()))
    }

    pub fn energy(&self) -> Result<f64> {
        read!(self, |world| Ok(world.energy()))
    }

    pub fn momentum(&self) -> Result<JsValue> {
        read!(self, |world| world.momentum().to_js())
    }

    #[wasm_bindgen(js_name = angularMomentum)]
    pub fn angular_momentum(&self) -> Result<JsValue> {
        read!(self, |world| world.angular_momentum().to_js())
    }

    pub fn step(&self, dt: JsValue, handler: JsValue) -> Result<Report> {
        let (dt, handler) = (Given(dt).number("dt")?, Given(handler));
        let handler = handler.stated().map(|handler| handler.function("handler")).transpose()?;
        change!(self, |world| {
            // A step cannot stop halfway, so after an exception it ends without the handler.
            let mut outcome = Ok(());
            let step = match handler {
                None => world.step(dt)?,
                Some(handler) => world.step_with(dt, |collision| {
                    if outcome.is_ok() {
                        outcome = lend(handler, collision, Tagged);
                    }
                })?,
            };
            outcome.map(|()| report(step))
        })
    }

    pub fn snapshot(&self) -> Result<Vec<u8>> {
        read!(self, |world| Ok(world.snapshot()))
    }

    pub fn restore(&self, snapshot: JsValue) -> Result<()> {
        let snapshot = Given(snapshot);
        let bytes =
            snapshot.0.dyn_ref::<Uint8Array>().ok_or_else(|| snapshot.wrong("snapshot", "a Uint8Array"))?;
        change!(self, |world| *world = prall::World::restore(&bytes.to_vec())?);
        Ok(())
    }

    #[wasm_bindgen(js_name = copyFrom)]
    pub fn copy_from(&self, other: &World) -> Result<()> {
        if self.dimensions != other.dimensions {
            return Err(refusal("the other world must have the same dimensions"));
        }
        let copy = other.engine.try_borrow().map_err(busy)?.clone();
        *self.engine.try_borrow_mut().map_err(busy)? = copy;
        Ok(())
    }

    #[wasm_bindgen(js_name = stateHash)]
    pub fn state_hash(&self) -> Result<u64> {
        read!(self, |world| Ok(world.state_hash()))
    }
}
