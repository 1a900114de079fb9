//! Periodic edges.

use prall::{Dimension, Wrap};

use super::dimension::vector;
use crate::WrapSpec;
use crate::error::{Error, Within, shortened};

pub(super) fn build<D: Dimension>(spec: &WrapSpec) -> Result<Wrap<D>, Error> {
    let (min, max) = (vector::<D>(&spec.min).under("min")?, vector::<D>(&spec.max).under("max")?);
    let Some(names) = &spec.axes else { return Ok(Wrap::new(min, max)?) };
    let known = &["x", "y", "z"][..D::AXES];
    let axis = |name: &String| {
        let reason = || format!("must be out of {known:?}, but has {:?}", shortened(name));
        known.iter().position(|known| known == name).ok_or_else(|| Error::key("axes", reason()))
    };
    Ok(Wrap::on_axes(min, max, &names.iter().map(axis).collect::<Result<Vec<_>, _>>()?)?)
}
