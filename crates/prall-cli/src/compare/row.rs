//! One method's figures, for programs and for people.

use std::io::{self, Write};

use prall::{Dimension, Method, Report};
use serde::Serialize;

use crate::picture::Caption;
use crate::text::{count, rounded};

#[derive(Default, Serialize)]
pub struct Row {
    method: &'static str,
    pub tunnelled: usize,
    pub energy_error: f64,
    pub deepest_overlap: f64,
    pub step_seconds: f64,
    impacts: usize,
    pair_tests: u64,
    stalls: u64,
    too_fast: u64,
    softened: u64,
}

impl Row {
    pub fn new(method: Method) -> Self {
        Self { method: method.name(), ..Self::default() }
    }

    pub fn count<D: Dimension>(&mut self, report: &Report<D>) {
        self.impacts += report.impacts().count();
        self.pair_tests += report.pair_tests();
        self.stalls += report.stalls();
        self.too_fast += report.too_fast();
        self.softened += report.softened();
    }

    pub fn caption(&self) -> Caption {
        let (energy, overlap) = (rounded(self.energy_error, 2), rounded(self.deepest_overlap, 2));
        let (tunnelled, impacts) = (self.tunnelled, count(self.impacts, "impact"));
        let details = format!("{tunnelled} tunnelled, {impacts}, energy error {energy}, overlap {overlap}");
        Caption { title: self.method.to_owned(), details }
    }

    fn limits(&self) -> String {
        let limits = [(self.too_fast, "too fast"), (self.softened, "softened"), (self.stalls, "stalled")];
        let reached = limits.into_iter().filter(|&(times, _)| times > 0);
        reached.map(|(times, what)| format!("{what} {}", count(times, "time"))).collect::<Vec<_>>().join(", ")
    }
}

pub fn write_table(output: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    let heading = ["method", "tunnelled", "energy error", "deepest overlap", "impacts", "seconds", "limits"];
    let cells = |row: &Row| {
        [
            row.method.to_owned(),
            row.tunnelled.to_string(),
            rounded(row.energy_error, 2),
            rounded(row.deepest_overlap, 2),
            row.impacts.to_string(),
            rounded(row.step_seconds, 2),
            row.limits(),
        ]
    };
    for line in [heading.map(String::from)].into_iter().chain(rows.iter().map(cells)) {
        let [method, tunnelled, energy, overlap, impacts, seconds, limits] = line;
        let line = format!(
            "{method:11} {tunnelled:>10} {energy:>13} {overlap:>16} {impacts:>9} {seconds:>8}  {limits}"
        );
        writeln!(output, "  {}", line.trim_end())?;
    }
    Ok(())
}
