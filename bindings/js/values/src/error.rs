//! The engine's errors as exceptions.

use std::fmt::Display;

use prall_common::argument::Invalid;
use prall_common::loan::Over;
use wasm_bindgen::prelude::*;

use crate::names::camel_case;

#[wasm_bindgen(raw_module = "../errors.js")]
extern "C" {
    type PrallError;
    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> PrallError;

    type StaleHandleError;
    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> StaleHandleError;
}

/// An exception. Unlike a `JsValue`, it can be made from the engine's errors by `?`.
pub struct Thrown(pub JsValue);

pub type Result<T> = std::result::Result<T, Thrown>;

pub fn refusal(message: impl Display) -> Thrown {
    Thrown(PrallError::new(&message.to_string()).into())
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

impl From<JsValue> for Thrown {
    fn from(exception: JsValue) -> Self {
        Self(exception)
    }
}

impl From<Invalid> for Thrown {
    fn from(invalid: Invalid) -> Self {
        refusal(Invalid { name: camel_case(&invalid.name), ..invalid })
    }
}

impl From<prall::Error> for Thrown {
    fn from(error: prall::Error) -> Self {
        match error {
            prall::Error::StaleHandle => Self(StaleHandleError::new(&error.to_string()).into()),
            prall::Error::Invalid { name, reason, .. } => Invalid::new(name, reason).into(),
            _ => refusal(error),
        }
    }
}

impl From<Over> for Thrown {
    fn from(_: Over) -> Self {
        refusal(Over::MESSAGE)
    }
}

/// Gives a panic its message. WebAssembly would otherwise only say "unreachable".
pub fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&format!("this is a bug in prall: {panic}"))
    }));
}
