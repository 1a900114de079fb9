//! One table for each group, aligned so that it also reads well in a terminal.

use super::units::{change, duration, grouped, length, rounded};
use super::{Aim, Standing, machine};
use crate::cases::{Case, Group};
use crate::race::{Outcome, Per};

pub fn list(cases: &[Case]) -> String {
    let line = |case: &Case| {
        format!("{:8} {:16} {}D  {}\n", case.group.name(), case.name, case.dimension, case.title)
    };
    cases.iter().map(line).collect()
}

pub fn markdown(standings: &[Standing]) -> String {
    let mut text = format!("{}.\n", machine::describe());
    for group in standings.chunk_by(|a, b| a.case.group == b.case.group) {
        let rows =
            group.iter().flat_map(|standing| standing.outcomes.iter().map(|outcome| row(standing, outcome)));
        text += &format!("\n### {}\n\n{}", group[0].case.group.heading(), table(&rows.collect::<Vec<_>>()));
        if matches!(group[0].case.group, Group::Busy | Group::Files) {
            text += &geometric_mean(group).unwrap_or_default();
        }
    }
    text
}

pub(super) fn geometric_mean(group: &[Standing]) -> Option<String> {
    let logarithm = |standing: &Standing| Some(standing.ratio(standing.rival()?).ln());
    let mean = group.iter().map(logarithm).sum::<Option<f64>>()? / group.len() as f64;
    Some(format!("\nThe geometric mean of the ratios to the fastest peer is {}.\n", rounded(mean.exp())))
}

/// Headings and cells. A column that is empty throughout a table is left out of it.
pub(super) type Row = Vec<(&'static str, Option<String>)>;

fn row(standing: &Standing, outcome: &Outcome) -> Row {
    let (case, first, quality) = (&standing.case, &standing.outcomes[0], outcome.quality);
    let is_first = std::ptr::eq(first, outcome);
    let (ratio, counts) = (standing.ratio(outcome), outcome.counts);
    let per_step = |count: u64| grouped(count as usize / outcome.steps);
    let has_peers = matches!(
        case.group,
        Group::Gas | Group::Scenes | Group::Busy | Group::Cliffs | Group::Jointed | Group::Files
    );
    let (is_rules, is_limits) = (case.group == Group::Rules, case.group == Group::Limits);
    let has_quality = has_peers || is_limits;
    let aim = standing.aim(outcome).map(|aim| {
        let (sign, bound) = match aim {
            Aim::AtLeast(bound) => ("≥", bound),
            Aim::AtMost(bound) => ("≤", bound),
        };
        format!(
            "{sign} {}: {}",
            (bound * 100.0).round() / 100.0,
            standing.is_aim_met(outcome).map_or("not judged", |is_met| if is_met { "met" } else { "missed" })
        )
    });
    let worst_ratio = standing.worst_ratio(outcome).map(|(ratio, is_met)| {
        rounded(ratio) + is_met.map_or("", |is_met| if is_met { ": met" } else { ": missed" })
    });
    let same_bits = if quality.fingerprint == first.quality.fingerprint { "yes" } else { "no" };
    let note = [
        standing.cut_short(outcome).map(|[first, last]| format!("time limit: steps {first} to {last}")),
        standing
            .rival()
            .filter(|rival| is_first && standing.is_deeper_than(rival))
            .map(|rival| format!("deeper overlap than {}", rival.name())),
        (counts.stalls > 0).then(|| format!("{} stalls", counts.stalls)),
        quality.asleep.map(|asleep| format!("{} asleep", grouped(asleep))),
    ];
    let note = note.into_iter().flatten().reduce(|all, next| format!("{all}; {next}"));
    vec![
        ("Case", is_first.then(|| format!("{}, {}D", case.title, case.dimension))),
        (
            if has_peers || case.group == Group::Queries { "Engine" } else { "Variant" },
            Some(outcome.name().into()),
        ),
        ("Time", Some(duration(standing.time(outcome)))),
        ("Ratio", (!is_first).then(|| rounded(ratio))),
        ("Aim", aim),
        ("Worst step", (outcome.bodies > 0).then(|| duration(outcome.worst_step))),
        ("Worst ratio", worst_ratio),
        ("Peak MB", has_quality.then(|| rounded(outcome.peak_bytes as f64 / 1e6))),
        ("Bytes/body", has_quality.then(|| grouped(outcome.peak_bytes / outcome.bodies.max(1)))),
        ("Escapes", quality.escapes.filter(|_| has_quality || is_rules).map(grouped)),
        ("Energy", quality.energy_change.filter(|_| has_quality).map(change)),
        ("Overlap", quality.deepest_overlap.filter(|_| has_peers).map(length)),
        ("Gap", quality.widest_gap.map(length)),
        ("Pair tests", is_rules.then(|| per_step(counts.pair_tests))),
        ("Impacts", (is_rules || is_limits).then(|| per_step(counts.impacts))),
        ("Bodies excluded", is_rules.then(|| per_step(counts.excluded))),
        ("Pairs skipped", is_rules.then(|| per_step(counts.skipped))),
        ("Found", (case.group == Group::Queries && case.per != Per::Build).then(|| per_step(counts.found))),
        (
            "Same bits",
            (case.group == Group::Threads && !is_first && standing.ends_alike(outcome))
                .then(|| same_bits.into()),
        ),
        ("Note", note),
    ]
}

pub(super) fn table(rows: &[Row]) -> String {
    // The headings, the rule under them, and the rows.
    let mut lines = vec![String::from("|"); rows.len() + 2];
    for (column, &(heading, _)) in rows[0].iter().enumerate() {
        let cells: Vec<_> = rows.iter().map(|row| row[column].1.as_deref().unwrap_or("")).collect();
        if cells.iter().all(|cell| cell.is_empty()) {
            continue;
        }
        let width = cells.iter().chain([&heading]).map(|cell| cell.chars().count()).max().unwrap_or(0);
        let is_text = ["Case", "Engine", "Variant", "Aim", "Note", "Others, as multiples"].contains(&heading);
        let rule = "-".repeat(width - 1) + if is_text { "-" } else { ":" };
        for (line, cell) in lines.iter_mut().zip([heading, &rule].into_iter().chain(cells)) {
            *line += &if is_text { format!(" {cell:width$} |") } else { format!(" {cell:>width$} |") };
        }
    }
    lines.join("\n") + "\n"
}
