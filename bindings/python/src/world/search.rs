//! Single questions to a world. Each takes a `Filter`, and without one sees every body but the sensors.

use pyo3::prelude::*;

use super::{World, read};
use crate::arguments::{self, with_filter, with_sweep};
use crate::error::Result;
use crate::numbers::{Object, handle_array, handle_number, one, reshaped};
use crate::records::Record;
use crate::shape::Shape;

/// As [`read`], with `$filter` converted.
macro_rules! ask {
    ($this:expr, $filter:ident, |$world:ident| $body:expr) => {
        read!($this, |$world| with_filter::<D, _>($filter, |$filter| $body))
    };
}
pub(super) use ask;

#[pymethods]
impl World {
    /// The first body that the ray meets, as (body, hit); or None.
    #[pyo3(signature = (ray, filter=None))]
    fn ray<'py>(&self, py: Python<'py>, ray: &Object, filter: Option<&Object>) -> Result<Object<'py>> {
        ask!(self, filter, |world| world.ray(&arguments::ray(ray)?, filter)?.record(py))
    }

    /// Every body that the ray meets, as a list of (body, hit), nearest first.
    #[pyo3(signature = (ray, filter=None))]
    fn ray_all<'py>(&self, py: Python<'py>, ray: &Object, filter: Option<&Object>) -> Result<Object<'py>> {
        ask!(self, filter, |world| world.ray_all(&arguments::ray(ray)?, filter)?.record(py))
    }

    /// Whether the ray meets anything: the cheapest test for a line of sight.
    #[pyo3(signature = (ray, filter=None))]
    fn ray_any(&self, ray: &Object, filter: Option<&Object>) -> Result<bool> {
        ask!(self, filter, |world| Ok(world.ray_any(&arguments::ray(ray)?, filter)?))
    }

    /// The first body that a moving shape hits within `time`, as (body, hit); or None. The bodies hold still.
    #[pyo3(signature = (sweep, time, filter=None))]
    fn cast<'py>(
        &self,
        py: Python<'py>,
        sweep: &Object,
        time: f64,
        filter: Option<&Object>,
    ) -> Result<Object<'py>> {
        ask!(self, filter, |world| with_sweep("sweep", sweep, |sweep| world
            .cast(sweep, time, filter)?
            .record(py)))
    }

    /// As `cast`, but every body keeps its present velocity and spin.
    #[pyo3(signature = (sweep, time, filter=None))]
    fn cast_ahead<'py>(
        &self,
        py: Python<'py>,
        sweep: &Object,
        time: f64,
        filter: Option<&Object>,
    ) -> Result<Object<'py>> {
        ask!(self, filter, |world| with_sweep("sweep", sweep, |sweep| world
            .cast_ahead(sweep, time, filter)?
            .record(py)))
    }

    /// Every body that the shape hits as it passes through them all, as a list of (body, hit), earliest first.
    #[pyo3(signature = (sweep, time, filter=None))]
    fn cast_all<'py>(
        &self,
        py: Python<'py>,
        sweep: &Object,
        time: f64,
        filter: Option<&Object>,
    ) -> Result<Object<'py>> {
        ask!(self, filter, |world| with_sweep("sweep", sweep, |sweep| world
            .cast_all(sweep, time, filter)?
            .record(py)))
    }

    /// Whether the moving shape hits anything within `time`.
    #[pyo3(signature = (sweep, time, filter=None))]
    fn cast_any(&self, sweep: &Object, time: f64, filter: Option<&Object>) -> Result<bool> {
        ask!(self, filter, |world| with_sweep("sweep", sweep, |sweep| Ok(
            world.cast_any(sweep, time, filter)?
        )))
    }

    /// The body that is nearest to a shape, as (body, distance); or None if there is none `within` that gap.
    #[pyo3(signature = (shape, pose, within=f64::INFINITY, filter=None))]
    fn nearest<'py>(
        &self,
        shape: &Shape,
        pose: &Object<'py>,
        within: f64,
        filter: Option<&Object>,
    ) -> Result<Object<'py>> {
        ask!(self, filter, |world| {
            world
                .nearest(shape.in_dimension("shape")?, &arguments::pose("pose", pose)?, within, filter)?
                .record(pose.py())
        })
    }

    /// The body that is nearest to a point, as (body, nearest); or None if there is none `within` that gap.
    #[pyo3(signature = (point, within=f64::INFINITY, filter=None))]
    fn nearest_point<'py>(
        &self,
        point: &Object<'py>,
        within: f64,
        filter: Option<&Object>,
    ) -> Result<Object<'py>> {
        ask!(self, filter, |world| world
            .nearest_point(one::<Vector>("point", point)?, within, filter)?
            .record(point.py()))
    }

    /// The bodies that have the point in or on them.
    #[pyo3(signature = (point, filter=None))]
    fn containing<'py>(
        &self,
        py: Python<'py>,
        point: &Object,
        filter: Option<&Object>,
    ) -> Result<Object<'py>> {
        ask!(self, filter, |world| Ok(handle_array(
            py,
            world.containing(one::<Vector>("point", point)?, filter)?
        )))
    }

    /// The bodies that touch or overlap a shape.
    #[pyo3(signature = (shape, pose, filter=None))]
    fn overlapping<'py>(
        &self,
        shape: &Shape,
        pose: &Object<'py>,
        filter: Option<&Object>,
    ) -> Result<Object<'py>> {
        ask!(self, filter, |world| {
            let found =
                world.overlapping(shape.in_dimension("shape")?, &arguments::pose("pose", pose)?, filter)?;
            Ok(handle_array(pose.py(), found))
        })
    }

    /// Whether any body touches or overlaps a shape.
    #[pyo3(signature = (shape, pose, filter=None))]
    fn overlaps_any(&self, shape: &Shape, pose: &Object, filter: Option<&Object>) -> Result<bool> {
        ask!(self, filter, |world| {
            Ok(world.overlaps_any(shape.in_dimension("shape")?, &arguments::pose("pose", pose)?, filter)?)
        })
    }

    /// The bodies whose shapes reach into a box.
    #[pyo3(signature = (region, filter=None))]
    fn in_region<'py>(
        &self,
        py: Python<'py>,
        region: &Object,
        filter: Option<&Object>,
    ) -> Result<Object<'py>> {
        ask!(self, filter, |world| Ok(handle_array(
            py,
            world.in_region(&arguments::region(region)?, filter)?
        )))
    }

    /// Every pair of bodies that touch or overlap, as rows of two handles. Two fixed bodies make no pair.
    #[pyo3(signature = (filter=None))]
    fn overlapping_pairs<'py>(&self, py: Python<'py>, filter: Option<&Object>) -> Result<Object<'py>> {
        let pairs = ask!(self, filter, |world| Ok(py.detach(|| world.overlapping_pairs(filter))?))?;
        reshaped(py, pairs.iter().flatten().copied().map(handle_number).collect(), vec![pairs.len(), 2])
    }
}
