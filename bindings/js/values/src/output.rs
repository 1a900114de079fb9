//! The engine's answers as plain objects and arrays.

use js_sys::{Array, Number, Object, Reflect};
use prall::BodyState;
use prall_common::body::options_of;
use prall_common::dimension::Dim;
use prall_common::fields;
use prall_common::value::{Fields, Plain, Value};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::handle::handle_number;
use crate::names::key;

#[wasm_bindgen(raw_module = "../arrays.js")]
extern "C" {
    fn vector(width: usize, x: f64, y: f64, z: f64, w: f64) -> JsValue;
    fn nested(numbers: &[f64], width: usize) -> JsValue;
}

pub trait ToJs {
    fn to_js(&self) -> Result<JsValue>;
}

impl<T: Plain + ?Sized> ToJs for T {
    fn to_js(&self) -> Result<JsValue> {
        to_js(self.plain())
    }
}

pub fn object(fields: Fields) -> Result<JsValue> {
    let object = JsValue::from(Object::new());
    for (name, value) in fields {
        Reflect::set(&object, &key(name), &to_js(value)?)?;
    }
    Ok(object)
}

/// The description that would make a body of a world again.
pub fn body_description<D: Dim>(body: &BodyState<D>) -> Result<JsValue> {
    let mut fields = fields!(motion: body.motion(), shape: *body.shape());
    fields.extend(options_of(body));
    object(fields)
}

pub fn to_js(value: Value) -> Result<JsValue> {
    Ok(match value {
        Value::Nothing => JsValue::UNDEFINED,
        Value::Flag(flag) => flag.into(),
        Value::Number(number) => number.into(),
        Value::Whole(number) => (number as f64).into(),
        Value::Bits(bits) => match bits.cast_signed() as f64 {
            number if number.abs() <= Number::MAX_SAFE_INTEGER => number.into(),
            _ => bits.into(),
        },
        Value::Handle(bits) => handle_number(bits).into(),
        Value::Word(word) | Value::Choice(_, word) => key(word),
        Value::Vector(width, [x, y, z, w]) => vector(width, x, y, z, w),
        Value::Array(axes, numbers) => nested(&numbers, axes.get(1).copied().unwrap_or(0)),
        Value::Indices(triangles) => {
            nested(&triangles.concat().into_iter().map(f64::from).collect::<Vec<_>>(), 3)
        }
        Value::Shape(shape) => {
            let (kind, mut fields) = shape.recipe()?;
            fields.insert(0, ("type", Value::Word(kind)));
            object(fields)?
        }
        Value::List(items) => items.into_iter().map(to_js).collect::<Result<Array>>()?.into(),
        Value::Pair(pair) => pair.into_iter().map(to_js).collect::<Result<Array>>()?.into(),
        Value::Found(body, answer) => match *answer {
            Value::Record(_, fields) => object([fields!(body: body), fields].concat())?,
            other => object(vec![("body", body.plain()), ("value", other)])?,
        },
        Value::Parts(parts) => {
            let by_number = JsValue::from(Object::new());
            for (number, fields) in parts {
                Reflect::set(&by_number, &number.into(), &object(fields)?)?;
            }
            by_number
        }
        Value::Record(_, fields) => object(fields)?,
    })
}
