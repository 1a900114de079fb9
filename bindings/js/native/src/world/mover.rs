//! The character mover.

use js_sys::Reflect;
use prall::{Filter, Mover, Slide};
use prall_common::argument::{Argument, take};
use prall_common::numbers::finite;
use prall_js_values::{Given, Result, ToJs, key};
use wasm_bindgen::prelude::*;

use super::World;
use crate::filter::with_filter;
use crate::shape::shape;
use crate::{D, Vector};

/// Reads the rules, and tells what `travel` does with them.
fn moved(rules: JsValue, travel: impl FnOnce(Mover<D>, &Filter<D>) -> Result<Slide<D>>) -> Result<JsValue> {
    let mut rules = Given(rules).options("rules")?;
    let filter = take(&mut rules, "filter").map_or(JsValue::UNDEFINED, |filter| filter.0);
    let velocity = take(&mut rules, "velocity").map(|velocity| velocity.numbers("velocity")).transpose()?;
    let velocity: Vector = finite("velocity", velocity.unwrap_or_default())?;
    let mover = prall_common::rules::mover(&rules)?;

    let slide = with_filter(filter, |filter| travel(mover, filter))?;
    let answer = slide.to_js()?;
    Reflect::set(&answer, &key("velocity"), &slide.clip(velocity).to_js()?)?;
    Ok(answer)
}

#[wasm_bindgen]
impl World {
    pub fn slide(&self, form: JsValue, pose: JsValue, by: JsValue, rules: JsValue) -> Result<JsValue> {
        self.read(|world| {
            moved(rules, |mover, filter| {
                let (shape, pose) = (shape(&Given(form))?, Given(pose).pose("pose", Default::default())?);
                Ok(mover.slide(world, &shape, &pose, Given(by).numbers::<Vector>("by")?, filter)?)
            })
        })
    }

    pub fn drive(&self, body: JsValue, by: JsValue, rules: JsValue) -> Result<JsValue> {
        self.change(|world| {
            moved(rules, |mover, filter| {
                Ok(mover.drive(
                    world,
                    Given(body).body("body")?,
                    Given(by).numbers::<Vector>("by")?,
                    filter,
                )?)
            })
        })
    }
}
