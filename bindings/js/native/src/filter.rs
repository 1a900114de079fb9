//! A query's filter, whose predicate is JavaScript that may throw.

use std::sync::OnceLock;

use prall::Filter;
use prall_common::argument::take;
use prall_js_values::{Given, Result, Thrown, handle_number};
use wasm_bindgen::JsValue;

use crate::D;

/// Lends the filter to a query. The predicate's first exception replaces the answer.
pub fn with_filter<T>(value: JsValue, query: impl FnOnce(&Filter<D>) -> Result<T>) -> Result<T> {
    let thrown = OnceLock::new();
    let answer = query(&filter(Given(value), &thrown)?);
    thrown.into_inner().map_or(answer, |exception| Err(Thrown(exception)))
}

fn filter(value: Given, thrown: &OnceLock<JsValue>) -> Result<Filter<'_, D>> {
    let mut rules = value.options("filter")?;
    let only = take(&mut rules, "only").map(|only| only.function("only").cloned()).transpose()?;
    let filter = prall_common::rules::filter(&rules)?;
    let Some(predicate) = only else { return Ok(filter) };
    Ok(filter.only(move |body, _| {
        let ask = || predicate.call1(&JsValue::UNDEFINED, &handle_number(body.to_bits()).into());
        thrown.get().is_none()
            && ask().map_err(|exception| thrown.set(exception)).is_ok_and(|answer| answer.is_truthy())
    }))
}
