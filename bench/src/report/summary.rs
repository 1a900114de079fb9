//! The manual's short tables: one row for each case against its fastest peer, and one for each variant of the others.

use super::markdown::{Row, geometric_mean, table};
use super::units::{change, duration, grouped, length, rounded};
use super::{Standing, machine};
use crate::cases::Group;
use crate::race::Outcome;

pub fn summary(standings: &[Standing]) -> String {
    let mut text = format!("{}.\n", machine::describe());
    for group in standings.chunk_by(|a, b| a.case.group == b.case.group) {
        let rows: Vec<_> = match group.iter().map(|standing| standing.rival()).collect::<Option<Vec<_>>>() {
            Some(rivals) => group.iter().zip(rivals).map(|(standing, rival)| duel(standing, rival)).collect(),
            None => group.iter().map(variants).collect(),
        };
        text += &format!("\n### {}\n\n{}", group[0].case.group.heading(), table(&rows));
        if group[0].case.group == Group::Busy {
            text += &geometric_mean(group).unwrap_or_default();
        }
    }
    text
}

fn title(standing: &Standing) -> (&'static str, Option<String>) {
    ("Case", Some(format!("{}, {}D", standing.case.title, standing.case.dimension)))
}

fn ratio(standing: &Standing, outcome: &Outcome) -> String {
    let is_warm = standing.shared_turns(outcome) > standing.case.plan.warm_up;
    rounded(standing.ratio(outcome)) + if is_warm { "" } else { " (time limit in the warm-up)" }
}

fn duel(standing: &Standing, rival: &Outcome) -> Row {
    let own = &standing.outcomes[0];
    let both = |cell: &dyn Fn(&Outcome) -> Option<String>| Some(format!("{} / {}", cell(own)?, cell(rival)?));
    vec![
        title(standing),
        ("Time", Some(duration(standing.time(own)))),
        ("Engine", Some(rival.name().into())),
        ("Ratio", Some(ratio(standing, rival))),
        ("Worst step", both(&|side| (side.bodies > 0).then(|| duration(side.worst_step)))),
        ("Escapes", both(&|side| side.quality.escapes.map(grouped))),
        ("Energy", both(&|side| side.quality.energy_change.map(change))),
        ("Overlap", both(&|side| side.quality.deepest_overlap.map(length))),
        ("Gap", both(&|side| side.quality.widest_gap.map(length))),
    ]
}

fn variants(standing: &Standing) -> Row {
    let first = &standing.outcomes[0];
    let others = standing.outcomes[1..].iter().map(|it| format!("{}: {}", it.name(), ratio(standing, it)));
    vec![
        title(standing),
        ("Variant", Some(first.name().into())),
        ("Time", Some(duration(standing.time(first)))),
        ("Others, as multiples", Some(others.collect::<Vec<_>>().join("; "))),
    ]
}
