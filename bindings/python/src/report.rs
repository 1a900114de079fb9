//! What a step or a run of steps tells.

use prall::{BodyId, Correction, Dimension, Event, Impact, Skipped};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::dimension::{Dim, each, either};
use crate::error::{Result, refusal};
use crate::numbers::{Object, handle_number, joint_number, to_groups};
use crate::records::{Record, SITES, site_index};
use crate::table::Table;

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

fn impact_columns<'py, 'rows, D: Dim, Row>(
    table: Table<'py, 'rows, Row>,
    impact: fn(&Row) -> &Impact<D>,
) -> Result<Table<'py, 'rows, Row>> {
    table
        .numbers("time", |row| impact(row).time)?
        .integers("a", |row| handle_number(impact(row).a))?
        .integers("b", |row| handle_number(impact(row).b))?
        .numbers("point", |row| impact(row).point)?
        .numbers("normal", |row| impact(row).normal)?
        .numbers("impulse", |row| impact(row).impulse)?
        .words("site", &SITES, |row| site_index(impact(row).site))?
        .integers("part_a", |row| impact(row).part_a.into())?
        .integers("part_b", |row| impact(row).part_b.into())
}

const KINDS: [&str; 8] = ["impact", "enter", "exit", "begin", "end", "portal", "break", "other"];

/// An event's place in [`KINDS`], and its columns `a` and `b`.
fn kind_and_pair<D: Dimension>(event: &Event<D>) -> (usize, [i64; 2]) {
    let pair = |a: BodyId, b: BodyId| [a, b].map(handle_number);
    match *event {
        Event::Impact(Impact { a, b, .. }) => (0, pair(a, b)),
        Event::Enter { sensor, body, .. } => (1, pair(sensor, body)),
        Event::Exit { sensor, body, .. } => (2, pair(sensor, body)),
        Event::Begin { a, b, .. } => (3, pair(a, b)),
        Event::End { a, b, .. } => (4, pair(a, b)),
        Event::Portal { portal, body, .. } => (5, [portal.index() as i64, handle_number(body)]),
        Event::Break { joint, .. } => (6, [joint_number(joint), -1]),
        _ => (7, [-1, -1]),
    }
}

/// The columns `from_` and `to`.
fn rooms<D: Dimension>(event: &Event<D>) -> [i64; 2] {
    match *event {
        Event::Portal { from, to, .. } => [from, to].map(|room| room.index() as i64),
        _ => [-1, -1],
    }
}

fn sensing_part<D: Dimension>(event: &Event<D>) -> i64 {
    match *event {
        Event::Enter { part, .. } | Event::Exit { part, .. } => part.into(),
        _ => -1,
    }
}

impl<D: Dim> Log<D> {
    fn impacts<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        let impacts = self.events.iter().filter_map(|event| match event {
            Event::Impact(impact) => Some(impact),
            _ => None,
        });
        impact_columns(Table::new(py, &impacts.collect::<Vec<_>>()), |impact| impact)?.finish()
    }

    fn events<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Table::new(py, &self.events)
            .words("kind", &KINDS, |event| kind_and_pair(event).0)?
            .numbers("time", Event::time)?
            .integers("a", |event| kind_and_pair(event).1[0])?
            .integers("b", |event| kind_and_pair(event).1[1])?
            .integers("from_", |event| rooms(event)[0])?
            .integers("to", |event| rooms(event)[1])?
            .integers("part", sensing_part)?
            .finish()
    }

    fn corrections<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        impact_columns(Table::new(py, &self.corrections), |row| &row.impact)?
            .numbers("depth", |row| row.depth)?
            .numbers("central_speed", |row| row.central_speed)?
            .numbers("time_back", |row| row.time_back)?
            .with("overshoot", to_groups(py, self.corrections.iter().map(|row| row.overshoot).collect())?)?
            .finish()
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
