//! Compares the outcomes, and writes them down.

mod chart;
mod json;
mod machine;
mod markdown;
mod page;
mod summary;
mod units;

pub use chart::chart;
pub use json::{json, outcomes_from_json};
pub use markdown::{list, markdown};
pub use page::Page;
pub use summary::summary;
pub use units::{duration, grouped};

use crate::cases::{Case, Proviso};
use crate::race::Outcome;

/// A case that has been run.
pub struct Standing {
    pub case: Case,
    /// One or more, in the order of the entrants.
    pub outcomes: Vec<Outcome>,
}

impl Standing {
    fn time(&self, outcome: &Outcome) -> f64 {
        self.case.plan.typical(&outcome.turns)
    }

    /// An outcome's time as a multiple of the first one's, over the turns that both took.
    fn ratio(&self, outcome: &Outcome) -> f64 {
        let shared = self.shared_turns(outcome);
        let [own, first] =
            [outcome, &self.outcomes[0]].map(|side| self.case.plan.typical(&side.turns[..shared]));
        own / first
    }

    fn shared_turns(&self, outcome: &Outcome) -> usize {
        outcome.turns.len().min(self.outcomes[0].turns.len())
    }

    /// The first and last step that was timed, counted from 1, if the time limit ended the run early.
    fn cut_short(&self, outcome: &Outcome) -> Option<[usize; 2]> {
        let (plan, taken) = (self.case.plan, outcome.turns.len());
        (taken < plan.warm_up + plan.turns)
            .then(|| [plan.timed(taken).start * plan.steps + 1, taken * plan.steps])
    }

    /// The peer that prall is measured against, if both took part.
    fn rival(&self) -> Option<&Outcome> {
        let leaks = |peer: &Outcome| {
            self.case.proviso == Some(Proviso::PeerContains) && peer.quality.escapes != Some(0)
        };
        let peers = self.outcomes.iter().filter(|outcome| outcome.engine != "prall");
        peers
            .min_by(|a, b| leaks(a).cmp(&leaks(b)).then(self.ratio(a).total_cmp(&self.ratio(b))))
            .filter(|_| self.outcomes[0].engine == "prall")
    }

    /// Whether an outcome and the first one ended at the same step, so that their states can be compared.
    fn ends_alike(&self, outcome: &Outcome) -> bool {
        outcome.turns.len() == self.outcomes[0].turns.len()
    }

    /// The aim for an outcome's ratio, if it has one.
    fn aim(&self, outcome: &Outcome) -> Option<Aim> {
        let is_rival = self.rival().is_some_and(|rival| std::ptr::eq(rival, outcome));
        outcome.at_most.map(Aim::AtMost).or(self.case.lead.filter(|_| is_rival).map(Aim::AtLeast))
    }

    /// None if the outcome has no aim, or cannot be judged.
    fn is_aim_met(&self, outcome: &Outcome) -> Option<bool> {
        let aim = self.aim(outcome).filter(|_| self.shared_turns(outcome) > self.case.plan.warm_up)?;
        let keeps_proviso = match self.case.proviso {
            Some(Proviso::NoDeeper | Proviso::NoWider | Proviso::SameBits) if !self.ends_alike(outcome) => {
                return None;
            }
            Some(Proviso::NoDeeper) => !self.is_deeper_than(outcome),
            Some(Proviso::NoWider) => self.outcomes[0].quality.widest_gap <= outcome.quality.widest_gap,
            Some(Proviso::BytesPerBody(most)) => outcome.peak_bytes < most * outcome.bodies,
            Some(Proviso::SameBits) => outcome.quality.fingerprint == self.outcomes[0].quality.fingerprint,
            Some(Proviso::PeerContains) | None => true,
        };
        Some(keeps_proviso && aim.is_met(self.ratio(outcome)))
    }

    /// prall's slowest step over that of the fastest peer, in that peer's row, and whether it meets the aim.
    fn worst_ratio(&self, outcome: &Outcome) -> Option<(f64, Option<bool>)> {
        self.rival().filter(|rival| std::ptr::eq(*rival, outcome) && self.case.plan.whole_runs.is_some())?;
        let worst = self.outcomes[0].worst_step;
        let is_met =
            self.case.worst_step.map(|aim| worst <= aim.multiple * outcome.worst_step + aim.allowance);
        Some((worst / outcome.worst_step, is_met))
    }

    fn is_deeper_than(&self, peer: &Outcome) -> bool {
        self.outcomes[0].quality.deepest_overlap > peer.quality.deepest_overlap
    }
}

#[derive(Clone, Copy)]
enum Aim {
    AtLeast(f64),
    AtMost(f64),
}

impl Aim {
    fn is_met(self, ratio: f64) -> bool {
        match self {
            Self::AtLeast(bound) => ratio >= bound,
            Self::AtMost(bound) => ratio <= bound,
        }
    }
}
