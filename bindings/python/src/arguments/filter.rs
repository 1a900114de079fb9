//! `prall.Filter`, whose predicate is Python code that may raise.

use std::sync::OnceLock;

use prall::Filter;
use prall_common::argument::take;
use prall_common::dimension::Dim;
use pyo3::prelude::*;

use super::{Fields, Given, fields};
use crate::error::{Result, wrong_type};
use crate::numbers::{Object, handle_number};
use crate::records::class;
use crate::state::BodyState;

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

    let mut rules = fields.all(class!(value.py(), "prall", "Filter"))?;
    let only = take(&mut rules, "only");
    let mut filter = prall_common::rules::filter(&rules)?;
    if let Some(Given(predicate)) = only {
        let (predicate, raised) = (predicate.unbind(), &raised);
        filter = filter.only(move |id, body| {
            let ask = |py: Python| -> Result<bool> {
                Ok(predicate.bind(py).call1((handle_number(id), BodyState::of(body)))?.is_truthy()?)
            };
            raised.get().is_none() && Python::attach(ask).map_err(|error| raised.set(error)).unwrap_or(false)
        });
    }
    let answer = query(&filter);
    drop(filter);
    raised.into_inner().map_or(answer, Err)
}
