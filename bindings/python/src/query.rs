//! Questions about shapes that need no world. The first pose decides the dimensions.

use prall::{Aabb, query};
use prall_common::dimension::Dim;
use prall_common::in_dimensions;
use prall_common::numbers::finite;
use pyo3::prelude::*;

use crate::arguments::{self, finite_pose, pose_dimensions, sweep_dimensions, with_sweep};
use crate::error::{Result, guarded};
use crate::numbers::{Object, Rows, dimensions_of, one, reshaped, row_count, to_python, to_rows};
use crate::records::Record;
use crate::shape::Shape;

/// Calls a query with its arguments `a`, `pose_a`, `b` and `pose_b` converted, and goes on with the answer.
macro_rules! ask_pair {
    ($query:ident($a:ident, $pose_a:ident, $b:ident, $pose_b:ident $(, $rest:expr)?), |$answer:ident| $then:expr) => {
        guarded(|| in_dimensions!(pose_dimensions("pose_a", $pose_a)?, {
            let poses = [arguments::pose::<D>("pose_a", $pose_a)?, arguments::pose("pose_b", $pose_b)?];
            let $answer = query::$query($a.in_dimension("a")?, &poses[0], $b.in_dimension("b")?, &poses[1] $(, $rest)?)?;
            $then
        }))
    };
}

fn placed<'a, D: Dim>(shape: &'a Shape, pose: &Object) -> Result<(&'a prall::Shape<D>, prall::Pose<D>)> {
    Ok((shape.in_dimension("shape")?, arguments::pose("pose", pose)?))
}

/// Whether two shapes share a point. Touching counts.
#[pyfunction]
pub fn overlap(a: &Shape, pose_a: &Object, b: &Shape, pose_b: &Object) -> Result<bool> {
    ask_pair!(overlap(a, pose_a, b, pose_b), |overlaps| Ok(overlaps))
}

/// The gap between two shapes, or minus the depth of their overlap, with its points and normal.
#[pyfunction]
pub fn distance<'py>(
    py: Python<'py>,
    a: &Shape,
    pose_a: &Object,
    b: &Shape,
    pose_b: &Object,
) -> Result<Object<'py>> {
    ask_pair!(distance(a, pose_a, b, pose_b), |distance| distance.record(py))
}

/// The contacts of all parts that are at most `margin` apart, deepest first.
#[pyfunction]
#[pyo3(signature = (a, pose_a, b, pose_b, margin=0.0))]
pub fn contacts<'py>(
    py: Python<'py>,
    a: &Shape,
    pose_a: &Object,
    b: &Shape,
    pose_b: &Object,
    margin: f64,
) -> Result<Object<'py>> {
    ask_pair!(contacts(a, pose_a, b, pose_b, margin), |contacts| contacts.record(py))
}

/// The first moment, from zero to `time`, at which two sweeps begin to overlap; None if they do not.
#[pyfunction]
pub fn cast<'py>(py: Python<'py>, a: &Object, b: &Object, time: f64) -> Result<Object<'py>> {
    guarded(|| {
        in_dimensions!(sweep_dimensions("a", a)?, {
            with_sweep::<D, _>("a", a, |a| with_sweep("b", b, |b| query::cast(a, b, time)?.record(py)))
        })
    })
}

/// The first point of the shape that the ray meets, or None. A ray that starts inside a solid hits at time 0.
#[pyfunction]
pub fn ray<'py>(py: Python<'py>, ray: &Object, shape: &Shape, pose: &Object) -> Result<Object<'py>> {
    guarded(|| {
        in_dimensions!(pose_dimensions("pose", pose)?, {
            let (shape, pose) = placed::<D>(shape, pose)?;
            query::ray(&arguments::ray(ray)?, shape, &pose)?.record(py)
        })
    })
}

/// The point of the shape's surface that is nearest to `point`, from outside or from inside.
#[pyfunction]
pub fn nearest_point<'py>(
    py: Python<'py>,
    shape: &Shape,
    pose: &Object,
    point: &Object,
) -> Result<Object<'py>> {
    guarded(|| {
        in_dimensions!(pose_dimensions("pose", pose)?, {
            let (shape, pose) = placed::<D>(shape, pose)?;
            query::nearest_point(shape, &pose, one::<Vector>("point", point)?)?.record(py)
        })
    })
}

/// Whether the point is in the shape or on its surface. Contours, meshes and heightfields have no inside.
#[pyfunction]
pub fn contains(shape: &Shape, pose: &Object, point: &Object) -> Result<bool> {
    guarded(|| {
        in_dimensions!(pose_dimensions("pose", pose)?, {
            let (shape, pose) = placed::<D>(shape, pose)?;
            Ok(query::contains(shape, &pose, one::<Vector>("point", point)?)?)
        })
    })
}

/// The work of `Pose.transform_point` and its kin.
#[pyfunction]
#[pyo3(signature = (pose, points, *, inverse=false, turn_only=false))]
pub fn transform<'py>(
    pose: &Object,
    points: &Object<'py>,
    inverse: bool,
    turn_only: bool,
) -> Result<Object<'py>> {
    in_dimensions!(pose_dimensions("pose", pose)?, {
        let pose = finite_pose::<D>("pose", pose)?;
        let pose = if inverse { pose.inverse() } else { pose };
        let map = |point| {
            finite("point", point).map(|point| {
                if turn_only { pose.transform_vector(point) } else { pose.transform_point(point) }
            })
        };
        match Rows::<Vector>::read("point", points)? {
            Rows::All(point) => Ok(to_python(points.py(), map(point)?)),
            Rows::Each(rows) => {
                to_rows(points.py(), rows.into_iter().map(map).collect::<std::result::Result<Vec<_>, _>>()?)
            }
        }
    })
}

/// Finds all overlapping pairs among axis-aligned boxes. It keeps only memory between calls.
#[pyclass(module = "prall")]
pub struct PairFinder(prall::PairFinder);

#[pymethods]
impl PairFinder {
    #[new]
    fn new() -> Self {
        Self(prall::PairFinder::new())
    }

    /// Each overlapping pair once, as a row of two indices with the lower first. `min` and `max` have a row for
    /// each box. Touching counts.
    fn find<'py>(&mut self, py: Python<'py>, min: &Object, max: &Object) -> Result<Object<'py>> {
        let pairs = in_dimensions!(dimensions_of("min", min)?, {
            let (min, max) = (Rows::<Vector>::read("min", min)?, Rows::<Vector>::read("max", max)?);
            let rows = 0..row_count(&[("min", min.count()), ("max", max.count())])?;
            let boxes: Vec<_> = rows.map(|row| Aabb::<D>::from_corners(min.get(row), max.get(row))).collect();
            guarded(|| py.detach(|| Ok(self.0.find(&boxes)?.to_vec())))?
        });
        reshaped(py, pairs.iter().flatten().map(|&index| i64::from(index)).collect(), vec![pairs.len(), 2])
    }
}
