//! What a step or a run of steps tells.

use prall::{Correction, Dimension, Event, Impact, Skipped};
use prall_common::dimension::Dim;
use prall_common::event::{KINDS, Row};
use prall_common::records::{SITES, site_index};
use prall_common::{each, either};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::error::{Result, refusal};
use crate::numbers::{Object, handle_number, joint_number};
use crate::records::Record;
use crate::table::{Cells, layout, table};

#[derive(Default)]
pub struct Log<D: Dimension> {
    events: Vec<Event<D>>,
    corrections: Vec<Correction<D>>,
}

type AnyLog = either!(Log);

#[derive(Default)]
enum Kept {
    #[default]
    Nothing,
    Log(AnyLog),
    /// Those of `impacts`, `events` and `corrections`, from a pickle.
    Tables([Py<PyAny>; 3]),
}

/// The events of a step or of a run, and a count of every limit that it reached.
///
/// Events come as NumPy record arrays: `impacts.time` is a column, and `impacts[0]` a row.
#[pyclass(module = "prall", frozen)]
#[derive(Default)]
pub struct Report {
    kept: Kept,
    skipped: Skipped,
    /// The number of impacts.
    #[pyo3(get)]
    impact_count: u64,
    /// The candidate pairs that were looked at.
    #[pyo3(get)]
    pair_tests: u64,
    /// How often a body lost time to the work limit. It was held where it was, and kept its velocity.
    #[pyo3(get)]
    pub stalls: u64,
    /// How often a body in lasting contact was stopped by more load than the solver could carry.
    #[pyo3(get)]
    squeezes: u64,
    /// How often a kinematic body pressed into a dynamic one that could not give way.
    #[pyo3(get)]
    crushes: u64,
    /// How often a restitution above 1 counted as 1, because the speed would have passed 1e30.
    #[pyo3(get)]
    runaways: u64,
    /// How often the joints of a mechanism could not all be met, and gave way.
    #[pyo3(get)]
    strains: u64,
    /// The bodies that were too fast for the method, and so may have tunnelled. Zero under "predict".
    #[pyo3(get)]
    too_fast: u64,
    /// Under "spring", the substeps taken.
    #[pyo3(get)]
    substeps: u64,
    /// Under "spring", the pairs whose spring was made softer than asked.
    #[pyo3(get)]
    softened: u64,
}

/// Adds up the engine's reports.
pub struct Tally<D: Dimension> {
    counts: Report,
    log: Option<Log<D>>,
}

impl<D: Dimension> Tally<D> {
    pub fn new(record: bool) -> Self {
        Self { counts: Report::default(), log: record.then(Log::default) }
    }

    pub fn add(&mut self, step: &prall::Report<D>) {
        let counts = &mut self.counts;
        counts.impact_count += step.impacts().count() as u64;
        counts.skipped += step.skipped();
        counts.pair_tests += step.pair_tests();
        counts.stalls += step.stalls();
        counts.squeezes += step.squeezes();
        counts.crushes += step.crushes();
        counts.runaways += step.runaways();
        counts.strains += step.strains();
        counts.too_fast += step.too_fast();
        counts.substeps += u64::from(step.substeps());
        counts.softened += step.softened();
        if let Some(log) = &mut self.log {
            log.events.extend_from_slice(step.events());
            log.corrections.extend_from_slice(step.corrections());
        }
    }

    pub fn finish(self, tag: fn(Log<D>) -> AnyLog) -> Report {
        Report { kept: self.log.map_or(Kept::Nothing, |log| Kept::Log(tag(log))), ..self.counts }
    }
}

fn impact_cells<D: Dim>(cells: &mut Cells, impact: Option<&Impact<D>>) {
    cells
        .numbers("time", cell(impact, |impact| impact.time))
        .integer("a", cell(impact, |impact| handle_number(impact.a)))
        .integer("b", cell(impact, |impact| handle_number(impact.b)))
        .numbers("point", cell(impact, |impact| impact.point))
        .numbers("normal", cell(impact, |impact| impact.normal))
        .numbers("impulse", cell(impact, |impact| impact.impulse))
        .word("site", cell(impact, |impact| SITES[site_index(impact.site)]))
        .integer("part_a", cell(impact, |impact| impact.part_a.into()))
        .integer("part_b", cell(impact, |impact| impact.part_b.into()));
}

/// A cell of the row, if there is one.
fn cell<Row, T: Default>(row: Option<Row>, value: impl FnOnce(Row) -> T) -> T {
    row.map(value).unwrap_or_default()
}

impl<D: Dim> Log<D> {
    fn impacts<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        table(py, layout!(), self.events.iter().filter_map(|event| Row::of(event).impact), impact_cells)
    }

    fn events<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        table(py, layout!(), &self.events, |cells, event| {
            let row = cell(event, Row::of);
            let portal = row.passage.map(|(portal, _)| portal.index() as i64);
            let [from, to] = row.passage.map_or([-1; 2], |(_, rooms)| rooms.map(|room| room.index() as i64));
            cells
                .word("kind", KINDS[row.kind])
                .numbers("time", cell(event, Event::time))
                .integer(
                    "a",
                    row.a.map(handle_number).or(row.joint.map(joint_number)).or(portal).unwrap_or(-1),
                )
                .integer("b", row.b.map_or(-1, handle_number))
                .integer("from_", from)
                .integer("to", to)
                .integer("part", row.part.map_or(-1, i64::from));
        })
    }

    fn corrections<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        table(py, layout!(), &self.corrections, |cells, row| {
            impact_cells(cells, row.map(|row| &row.impact));
            cells
                .numbers("depth", cell(row, |row| row.depth))
                .numbers("central_speed", cell(row, |row| row.central_speed))
                .numbers("time_back", cell(row, |row| row.time_back))
                .pair("overshoot", cell(row, |row| row.overshoot));
        })
    }
}

/// A table of a report: made by the log's `$method`, or copied from the `$place` in a pickle's tables.
macro_rules! table {
    ($report:ident, $py:ident, $method:ident, $place:literal) => {
        match &$report.kept {
            Kept::Nothing => Err(refusal("this run only counted its events; keep them with `record=True`")),
            Kept::Log(log) => each!(log, |log| log.$method($py)),
            Kept::Tables(tables) => Ok(tables[$place].bind($py).call_method0("copy")?),
        }
    };
}

impl Report {
    /// Every count, in the order of a pickle.
    fn counts(&mut self) -> [&mut u64; 17] {
        [
            &mut self.impact_count,
            &mut self.pair_tests,
            &mut self.stalls,
            &mut self.squeezes,
            &mut self.crushes,
            &mut self.runaways,
            &mut self.too_fast,
            &mut self.substeps,
            &mut self.softened,
            &mut self.skipped.bodies_outside_view,
            &mut self.skipped.bodies_beyond,
            &mut self.skipped.bodies_in_unseen_rooms,
            &mut self.skipped.repeated_pairs,
            &mut self.skipped.slow_pairs,
            &mut self.skipped.off_target_pairs,
            &mut self.skipped.unseen_by_shooter_pairs,
            &mut self.strains,
        ]
    }
}

#[pymethods]
impl Report {
    /// The impacts in time order, with the columns time, a, b, point, normal (from a to b), impulse, site,
    /// part_a and part_b.
    fn impacts<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        table!(self, py, impacts, 0)
    }

    /// Every event in time order, with the columns kind, time, a, b, from_, to and part.
    ///
    /// In "impact", and in "begin" and "end" of lasting contact, a and b are the two bodies. In "enter" and
    /// "exit", a is the sensor, part its part that senses, and b the body. In "portal", a is the portal, b the
    /// body, and from_ and to are the rooms. In "break", a is the joint. Columns that do not apply are -1.
    fn events<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        table!(self, py, events, 1)
    }

    /// Under "correct" and "uncorrected", how each impact was found: the columns of `impacts`, and depth,
    /// central_speed, time_back and overshoot (where the whole step had put a and b).
    fn corrections<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        table!(self, py, corrections, 2)
    }

    /// What the rules of exclusion skipped.
    #[getter]
    fn skipped<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.skipped.record(py)
    }

    #[staticmethod]
    fn _restore(counts: Vec<u64>, tables: Option<[Py<PyAny>; 3]>) -> Self {
        let mut report = Self { kept: tables.map_or(Kept::Nothing, Kept::Tables), ..Self::default() };
        report.counts().into_iter().zip(counts).for_each(|(place, count)| *place = count);
        report
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Object<'py>, Bound<'py, PyTuple>)> {
        let counts = Self { kept: Kept::Nothing, ..*self }.counts().map(|count| *count);
        let tables = match self.kept {
            Kept::Nothing => None,
            _ => Some([self.impacts(py)?, self.events(py)?, self.corrections(py)?]),
        };
        Ok((py.get_type::<Self>().getattr("_restore")?, (counts, tables).into_pyobject(py)?))
    }

    fn __repr__(&self) -> String {
        let limits = [
            ("stalls", self.stalls),
            ("squeezes", self.squeezes),
            ("crushes", self.crushes),
            ("runaways", self.runaways),
            ("strains", self.strains),
            ("too_fast", self.too_fast),
            ("softened", self.softened),
        ];
        let reached =
            limits.iter().filter(|limit| limit.1 > 0).map(|(name, count)| format!(", {name}={count}"));
        format!("<Report impact_count={}{}>", self.impact_count, reached.collect::<String>())
    }
}
