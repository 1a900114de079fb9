//! Many numbers at once, in typed arrays.

use prall::BodyState;
use prall_common::argument::Argument;
use prall_common::numbers::Numbers;
use prall_common::shape::checked_reach;
use prall_js_values::{Given, Result, ToJs};
use wasm_bindgen::prelude::*;

use super::{World, present};
use crate::D;

#[wasm_bindgen(raw_module = "../arrays.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn filled(into: JsValue, numbers: &[f64]) -> std::result::Result<JsValue, JsValue>;
}

/// A value of each of the `bodies`, or of all.
fn column<T: Numbers>(
    world: &prall::World<D>,
    bodies: JsValue,
    value: impl Fn(&BodyState<D>) -> T,
) -> Result<Vec<f64>> {
    let mut numbers = Vec::new();
    match Given(bodies).stated() {
        None => world.bodies().for_each(|(_, body)| numbers.extend(value(body).numbers())),
        Some(bodies) => {
            for body in bodies.bodies("bodies")? {
                numbers.extend(value(world.get(body).ok_or(prall::Error::StaleHandle)?).numbers());
            }
        }
    }
    Ok(numbers)
}

macro_rules! columns {
    ($($name:ident: $value:ident),*) => {$(
        #[wasm_bindgen]
        impl World {
            pub fn $name(&self, bodies: JsValue, into: JsValue) -> Result<JsValue> {
                let numbers = self.read(|world| column(world, bodies, BodyState::$value))?;
                Ok(filled(into, &numbers)?)
            }
        }
    )*};
}

columns!(positions: position, rotations: rotation, velocities: velocity, spins: spin);

macro_rules! drawings {
    ($($name:ident),*) => {$(
        #[wasm_bindgen]
        impl World {
            pub fn $name(&self, body: JsValue, plane_reach: JsValue) -> Result<Vec<f64>> {
                let reach = checked_reach(Given(plane_reach).number_or("plane_reach", 10.0)?)?;
                self.read(|world| {
                    let groups = world[present(world, body)?].shape().$name(reach);
                    Ok(groups.into_iter().flatten().flat_map(Numbers::numbers).collect())
                })
            }
        }
    )*};
}

drawings!(outline, triangles);

#[wasm_bindgen]
impl World {
    pub fn bodies(&self) -> Result<JsValue> {
        self.read(|world| world.bodies().map(|(body, _)| body).collect::<Vec<_>>().to_js())
    }
}
