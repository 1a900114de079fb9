//! The class of worlds: its step and its snapshots.

mod bodies;
mod bulk;
mod joints;
mod mover;
mod search;
mod settings;

use std::cell::RefCell;

use js_sys::Uint8Array;
use prall::{BodyId, Dimension};
use prall_common::argument::Argument;
use prall_js_values::{Given, Result, Thrown, ToJs, refusal};
use wasm_bindgen::prelude::*;

use crate::D;
use crate::collision::lend;
use crate::report::{Report, report};

type Engine = prall::World<D>;

/// Its methods borrow it through the cell, so that a call from a handler gets a clear error.
#[wasm_bindgen]
#[derive(Default)]
pub struct World {
    engine: RefCell<Engine>,
}

fn busy<E>(_: E) -> Thrown {
    refusal(
        "the world is busy with the step or query around this callback; a handler can use only its collision",
    )
}

impl World {
    fn read<T>(&self, work: impl FnOnce(&Engine) -> Result<T>) -> Result<T> {
        work(&*self.engine.try_borrow().map_err(busy)?)
    }

    fn change<T>(&self, work: impl FnOnce(&mut Engine) -> Result<T>) -> Result<T> {
        work(&mut *self.engine.try_borrow_mut().map_err(busy)?)
    }

    fn replace(&self, engine: Engine) -> Result<()> {
        *self.engine.try_borrow_mut().map_err(busy)? = engine;
        Ok(())
    }
}

/// The handle of a body that is in the world.
fn present(world: &Engine, body: JsValue) -> Result<BodyId> {
    let body = Given(body).body("body")?;
    world.get(body).ok_or(prall::Error::StaleHandle)?;
    Ok(body)
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(getter)]
    pub fn dimensions(&self) -> usize {
        D::AXES
    }

    #[wasm_bindgen(getter)]
    pub fn time(&self) -> Result<f64> {
        self.read(|world| Ok(world.time()))
    }

    #[wasm_bindgen(getter)]
    pub fn size(&self) -> Result<usize> {
        self.read(|world| Ok(world.len()))
    }

    pub fn energy(&self) -> Result<f64> {
        self.read(|world| Ok(world.energy()))
    }

    pub fn momentum(&self) -> Result<JsValue> {
        self.read(|world| world.momentum().to_js())
    }

    #[wasm_bindgen(js_name = angularMomentum)]
    pub fn angular_momentum(&self) -> Result<JsValue> {
        self.read(|world| world.angular_momentum().to_js())
    }

    pub fn step(&self, dt: JsValue, handler: JsValue) -> Result<Report> {
        let (dt, handler) = (Given(dt).number("dt")?, Given(handler));
        let handler = handler.stated().map(|handler| handler.function("handler")).transpose()?;
        self.change(|world| {
            // A step cannot stop halfway, so after an exception it ends without the handler.
            let mut outcome = Ok(());
            let step = match handler {
                None => world.step(dt)?,
                Some(handler) => world.step_with(dt, |collision| {
                    if outcome.is_ok() {
                        outcome = lend(handler, collision);
                    }
                })?,
            };
            outcome.map(|()| report(step))
        })
    }

    pub fn snapshot(&self) -> Result<Vec<u8>> {
        self.read(|world| Ok(world.snapshot()))
    }

    pub fn restore(&self, snapshot: JsValue) -> Result<()> {
        let snapshot = Given(snapshot);
        let bytes =
            snapshot.0.dyn_ref::<Uint8Array>().ok_or_else(|| snapshot.wrong("snapshot", "a Uint8Array"))?;
        self.replace(Engine::restore(&bytes.to_vec())?)
    }

    #[wasm_bindgen(js_name = copyFrom)]
    pub fn copy_from(&self, other: &World) -> Result<()> {
        self.replace(other.read(|world| Ok(world.clone()))?)
    }

    #[wasm_bindgen(js_name = stateHash)]
    pub fn state_hash(&self) -> Result<u64> {
        self.read(|world| Ok(world.state_hash()))
    }
}
