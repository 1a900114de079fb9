//! The methods of a handler's `Collision`. That object names its loan by a number, so it owns no memory here.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::Function;
use prall::{Collision, Dimension};
use prall_common::argument::Argument;
use prall_common::loan::{Loan, Over};
use prall_common::value::Value;
use prall_js_values::{Given, Result, Thrown, ToJs};
use wasm_bindgen::prelude::*;

use crate::{D, Spin, Vector};

thread_local! {
    /// Those whose handlers are running. There are several if a handler steps another world.
    static LOANS: RefCell<Vec<(f64, Rc<Loan<D>>)>> = const { RefCell::new(Vec::new()) };
    static LOANS_SO_FAR: Cell<f64> = const { Cell::new(0.0) };
}

#[wasm_bindgen(raw_module = "../collision.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn decide(
        handler: &Function,
        dimensions: usize,
        loan: f64,
        impact: JsValue,
    ) -> std::result::Result<(), JsValue>;
}

/// Calls `handler` with the collision.
pub fn lend(handler: &Function, collision: &mut Collision<D>) -> Result<()> {
    let number = LOANS_SO_FAR.replace(LOANS_SO_FAR.get() + 1.0);
    Loan::lend(collision, |loan| {
        let impact = loan.impact.to_js()?;
        LOANS.with_borrow_mut(|loans| loans.push((number, Rc::new(loan))));
        let outcome = decide(handler, D::AXES, number, impact);
        LOANS.with_borrow_mut(Vec::pop);
        Ok(outcome?)
    })
}

fn find(number: f64) -> Result<Rc<Loan<D>>> {
    Ok(LOANS
        .with_borrow(|loans| loans.iter().find(|loan| loan.0 == number).map(|loan| loan.1.clone()))
        .ok_or(Over)?)
}

macro_rules! questions {
    ($($name:ident as $export:ident: $plain:expr,)*) => {$(
        #[wasm_bindgen(js_name = $export)]
        pub fn $name(loan: f64, body: JsValue) -> Result<JsValue> {
            let body = Given(body).body("body")?;
            $plain(find(loan)?.ask::<_, Thrown>(body, Collision::$name)?).to_js()
        }
    )*};
}

questions! {
    user_data as collisionUserData: Value::Bits,
    centre as collisionCentre: Some,
    velocity_before as collisionVelocityBefore: Some,
    velocity_after as collisionVelocityAfter: Some,
    spin_before as collisionSpinBefore: Some,
    spin_after as collisionSpinAfter: Some,
}

#[wasm_bindgen(js_name = collisionSetVelocity)]
pub fn set_velocity(loan: f64, body: JsValue, velocity: JsValue) -> Result<()> {
    let (body, velocity) = (Given(body).body("body")?, Given(velocity).numbers::<Vector>("velocity")?);
    Ok(find(loan)?.with(|collision| collision.set_velocity(body, velocity))??)
}

#[wasm_bindgen(js_name = collisionSetSpin)]
pub fn set_spin(loan: f64, body: JsValue, spin: JsValue) -> Result<()> {
    let (body, spin) = (Given(body).body("body")?, Given(spin).numbers::<Spin>("spin")?);
    Ok(find(loan)?.with(|collision| collision.set_spin(body, spin))??)
}

#[wasm_bindgen(js_name = collisionPass)]
pub fn pass(loan: f64) -> Result<()> {
    Ok(find(loan)?.with(Collision::pass)?)
}

#[wasm_bindgen(js_name = collisionRemove)]
pub fn remove(loan: f64, body: JsValue) -> Result<()> {
    let body = Given(body).body("body")?;
    Ok(find(loan)?.with(|collision| collision.remove(body))??)
}
