//! `prall.Body`, whose options are the engine's builder methods.

use prall::{Body, Shape};
use prall_common::argument::Argument;
use prall_common::body::{MOTIONS, with_options};
use prall_common::dimension::Dim;
use pyo3::prelude::*;

use super::{Fields, Given, fields, word};
use crate::error::{Result, wrong_type};
use crate::numbers::Object;
use crate::records::class;

pub fn body<D: Dim>(value: &Object) -> Result<Body<D>> {
    body_with_shape(value, Ok)
}

/// The body, with what `reshape` makes of its shape.
pub fn body_with_shape<D: Dim>(
    value: &Object,
    reshape: impl FnOnce(Shape<D>) -> Result<Shape<D>>,
) -> Result<Body<D>> {
    let fields = fields!("body", value, "prall", "Body");
    let body = Body::new(word("motion", &fields.get("motion")?, MOTIONS)?, reshape(fields.shape()?)?);
    with_options(body, Given(fields.get("options")?).entries("options")?)
}
