//! Many rays or casts at once, on the world's threads and without the GIL.

use prall::query::{Ray, Sweep};
use prall::{BodyId, Error, Pose};
use prall_common::dimension::Dim;
use pyo3::prelude::*;

use super::search::ask;
use super::{World, read};
use crate::arguments::with_filter;
use crate::error::{Result, in_row};
use crate::interpreter::for_each_detached;
use crate::numbers::{Object, Rows, handle_number, row_count};
use crate::shape::Shape;
use crate::table::{layout, table};

/// The rows between two chances for Ctrl-C. They are enough to keep many threads busy.
const CHUNK: usize = 1 << 14;

/// A hit's time, point, normal and part.
type Parts<V> = (f64, V, V, u32);

type Answers<H> = std::result::Result<Vec<Option<(BodyId, H)>>, Error>;

/// The table of the first hits of `count` questions.
fn first_hits<'py, Question, H: Send, D: Dim>(
    py: Python<'py>,
    count: usize,
    question: impl Fn(usize) -> Question + Sync,
    ask: impl Fn(&[Question]) -> Answers<H> + Sync,
    parts: fn(H) -> Parts<D::Vector>,
) -> Result<Object<'py>> {
    let mut hits = Vec::with_capacity(count);
    for_each_detached(py, (0..count).step_by(CHUNK), |start| {
        let rows = start..count.min(start + CHUNK);
        let answers = ask(&rows.clone().map(&question).collect::<Vec<_>>()).map_err(|error| {
            in_row(rows.clone().find(|&row| ask(&[question(row)]).is_err()).unwrap_or(start))(error)
        })?;
        hits.extend(answers);
        Ok(())
    })?;
    table(py, layout!(), hits, |cells, answer| {
        let nowhere = prall::Vector::splat(f64::NAN);
        let (body, time, point, normal, part) = match answer.flatten() {
            Some((body, hit)) => {
                let (time, point, normal, part) = parts(hit);
                (handle_number(body), time, point, normal, part.into())
            }
            None => (-1, f64::INFINITY, nowhere, nowhere, -1),
        };
        cells.integer("body", body).numbers("time", time).numbers("point", point);
        cells.numbers("normal", normal).integer("part", part);
    })
}

#[pymethods]
impl World {
    /// `ray` for many rays. `origins`, `directions` and `until` have a row for each, or one value for all.
    ///
    /// The answer is a record array with the columns body, time, point, normal and part. A miss has the body -1,
    /// an infinite time, and NaN for its point and normal.
    #[pyo3(signature = (origins, directions, until=None, filter=None))]
    fn rays<'py>(
        &self,
        py: Python<'py>,
        origins: &Object,
        directions: &Object,
        until: Option<&Object>,
        filter: Option<&Object>,
    ) -> Result<Object<'py>> {
        let until = until.map_or(Ok(Rows::All(f64::INFINITY)), |until| Rows::read("until", until))?;
        ask!(self, filter, |world| {
            let origins = Rows::<Vector>::read("origins", origins)?;
            let directions = Rows::<Vector>::read("directions", directions)?;
            first_hits::<_, _, D>(
                py,
                row_count(&[
                    ("origins", origins.count()),
                    ("directions", directions.count()),
                    ("until", until.count()),
                ])?,
                |row| Ray::new(origins.get(row), directions.get(row)).until(until.get(row)),
                |rays| world.rays(rays, filter),
                |hit| (hit.time, hit.point, hit.normal, hit.part),
            )
        })
    }

    /// `cast` for one unturned shape from many places. `origins` and `velocities` have a row for each, or one
    /// vector for all.
    ///
    /// The answer is as that of `rays`. Its normals point from the shape to the body.
    #[pyo3(signature = (shape, origins, velocities, time, filter=None))]
    fn casts<'py>(
        &self,
        py: Python<'py>,
        shape: &Shape,
        origins: &Object,
        velocities: &Object,
        time: f64,
        filter: Option<&Object>,
    ) -> Result<Object<'py>> {
        ask!(self, filter, |world| {
            let (shape, origins) = (shape.in_dimension("shape")?, Rows::<Vector>::read("origins", origins)?);
            let velocities = Rows::<Vector>::read("velocities", velocities)?;
            first_hits::<_, _, D>(
                py,
                row_count(&[("origins", origins.count()), ("velocities", velocities.count())])?,
                |row| Sweep::new(shape, Pose::at(origins.get(row))).velocity(velocities.get(row)),
                |sweeps| world.casts(sweeps, time, filter),
                |hit| (hit.time, hit.point, hit.normal, hit.part_b),
            )
        })
    }
}
