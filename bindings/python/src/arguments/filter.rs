//! `prall.Filter`, whose predicate is Python code that may raise.

use std::sync::OnceLock;

use prall::Filter;
use pyo3::prelude::*;

use super::{Fields, bits, body_id, fields};
use crate::dimension::Dim;
use crate::error::{Result, wrong_type};
use crate::numbers::{Object, handle_number, handles};
use crate::records::{Record, class};

/// Lends the filter to a query. The predicate's first exception replaces the answer.
///
/// A query that asks from several threads must run without the GIL, since the predicate takes it.
pub fn with_filter<D: Dim, T>(
    value: Option<&Object>,
    query: impl FnOnce(&Filter<D>) -> Result<T>,
) -> Result<T> {
    let Some(value) = value else { return query(&Filter::new()) };
    let fields = fields!("filter", value, "prall", "Filter");
    let raised = OnceLock::new();

    let mut filter = Filter::new().sensors(fields.flag("sensors")?);
    if let Some(layers) = fields.optional("layers")? {
        filter = filter.layers(bits("layers", &layers)?);
    }
    if let Some(like) = fields.optional("like")? {
        filter = filter.like(body_id("like", &like)?);
    }
    if let Some(bodies) = fields.optional("except_")? {
        filter = handles("except_", &bodies)?.into_iter().fold(filter, Filter::except);
    }
    if let Some(predicate) = fields.optional("only")? {
        let (predicate, raised) = (predicate.unbind(), &raised);
        filter = filter.only(move |id, body| {
            let ask = |py: Python| -> Result<bool> {
                Ok(predicate.bind(py).call1((handle_number(id), body.record(py)?))?.is_truthy()?)
            };
            raised.get().is_none() && Python::attach(ask).map_err(|error| raised.set(error)).unwrap_or(false)
        });
    }
    let answer = query(&filter);
    drop(filter);
    raised.into_inner().map_or(answer, Err)
}
