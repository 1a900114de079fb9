//! Everything that was measured, for programs to read.

use serde_json::{Value, json};

use super::{Standing, machine};
use crate::engines::ENGINES;
use crate::race::{Counts, Outcome, Per, Quality};

pub fn json(standings: &[Standing]) -> String {
    format!(
        "{:#}",
        json!({ "machine": machine::describe(), "cases": standings.iter().map(case).collect::<Value>() })
    )
}

fn case(standing: &Standing) -> Value {
    let case = &standing.case;
    json!({
        "group": case.group.name(),
        "name": case.name,
        "title": case.title,
        "dimension": case.dimension,
        "seconds_per": match case.per {
            Per::Step => "step",
            Per::Body => "body and step",
            Per::Impact => "impact",
            Per::Query(_) => "query",
            Per::Build => "build",
        },
        "warm_up_turns": case.plan.warm_up,
        "steps_per_turn": case.plan.steps,
        "rival": standing.rival().map(Outcome::name),
        "ratio_at_least": case.lead,
        "entrants": standing.outcomes.iter().map(|outcome| entrant(standing, outcome)).collect::<Value>(),
    })
}

fn entrant(standing: &Standing, outcome: &Outcome) -> Value {
    let (counts, quality, ratio) = (outcome.counts, outcome.quality, standing.ratio(outcome));
    let is_simulation = outcome.bodies > 0;
    let per_step = |count: u64| count as f64 / outcome.steps as f64;
    let own = |count: u64| (is_simulation && outcome.engine == "prall").then(|| per_step(count));
    json!({
        "engine": outcome.engine,
        "variant": outcome.variant,
        "bodies": outcome.bodies,
        "steps": outcome.steps,
        "cut_short": standing.cut_short(outcome).is_some(),
        "median_seconds": standing.case.plan.median(&outcome.turns),
        "mean_seconds": standing.case.plan.mean(&outcome.turns),
        "turn_seconds": outcome.turns,
        "worst_step_seconds": outcome.worst_step,
        "ratio": ratio,
        "ratio_at_most": outcome.at_most,
        "aim_met": standing.is_aim_met(outcome),
        "worst_step_aim_met": standing.worst_ratio(outcome).and_then(|(_, is_met)| is_met),
        "peak_bytes": is_simulation.then_some(outcome.peak_bytes),
        "escapes": quality.escapes,
        "energy_change": quality.energy_change,
        "deepest_overlap": quality.deepest_overlap,
        "widest_gap": quality.widest_gap,
        "asleep": quality.asleep,
        "fingerprint": quality.fingerprint.map(|hash| format!("{hash:016x}")),
        "per_step": {
            "impacts": own(counts.impacts),
            "pair_tests": own(counts.pair_tests),
            "bodies_excluded": own(counts.excluded),
            "pairs_skipped": own(counts.skipped),
            "stalls": own(counts.stalls),
            "found": (counts.found > 0).then(|| per_step(counts.found)),
        },
    })
}

/// Reads back what a peer's row needs, for each entrant of the first case.
pub fn outcomes_from_json(text: &str) -> Option<Vec<Outcome>> {
    let outcome = |entrant: &Value| {
        let count = |key: &str| entrant[key].as_u64().map(|count| count as usize);
        let steps = count("steps")?;
        let found = entrant["per_step"]["found"].as_f64().unwrap_or(0.0) * steps as f64;
        Some(Outcome {
            engine: ENGINES.into_iter().find(|&(name, _)| entrant["engine"] == name)?.0,
            variant: entrant["variant"].as_str()?.into(),
            bodies: count("bodies")?,
            at_most: None,
            turns: entrant["turn_seconds"].as_array()?.iter().map(Value::as_f64).collect::<Option<_>>()?,
            worst_step: entrant["worst_step_seconds"].as_f64()?,
            peak_bytes: count("peak_bytes").unwrap_or(0),
            steps,
            counts: Counts { found: found.round() as u64, ..Counts::default() },
            quality: Quality {
                escapes: count("escapes"),
                energy_change: entrant["energy_change"].as_f64(),
                deepest_overlap: entrant["deepest_overlap"].as_f64(),
                widest_gap: entrant["widest_gap"].as_f64(),
                ..Quality::default()
            },
        })
    };
    serde_json::from_str::<Value>(text).ok()?["cases"][0]["entrants"]
        .as_array()?
        .iter()
        .map(outcome)
        .collect()
}
