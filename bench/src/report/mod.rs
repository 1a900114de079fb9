//! Compares the outcomes, and writes them down.

mod chart;
mod json;
mod machine;
mod markdown;
mod page;
mod units;

pub use chart::chart;
pub use json::{json, outcomes_from_json};
pub use markdown::{list, markdown};
pub use page::Page;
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
    /// An outcome's time as a multiple of the first one's.
    fn ratio(&self, outcome: &Outcome) -> f64 {
        outcome.median / self.outcomes[0].median
    }

    /// The peer that prall is measured against, if both took part.
    fn rival(&self) -> Option<&Outcome> {
        let leaks = |peer: &Outcome| {
            self.case.proviso == Some(Proviso::PeerContains) && peer.quality.escapes != Some(0)
        };
        let peers = self.outcomes.iter().filter(|outcome| outcome.engine != "prall");
        peers
            .min_by(|a, b| leaks(a).cmp(&leaks(b)).then(a.median.total_cmp(&b.median)))
            .filter(|_| self.outcomes[0].engine == "prall")
    }

    /// Whether an outcome and the first one took the same steps, without which they cannot be judged.
    fn is_comparable(&self, outcome: &Outcome) -> bool {
        !(outcome.cut_short || self.outcomes[0].cut_short)
    }

    /// The aim for an outcome's ratio, if it has one.
    fn aim(&self, outcome: &Outcome) -> Option<Aim> {
        let is_rival = self.rival().is_some_and(|rival| std::ptr::eq(rival, outcome));
        outcome.at_most.map(Aim::AtMost).or(self.case.lead.filter(|_| is_rival).map(Aim::AtLeast))
    }

    /// None if the outcome has no aim, or cannot be judged.
    fn is_aim_met(&self, outcome: &Outcome) -> Option<bool> {
        let aim = self.aim(outcome).filter(|_| self.is_comparable(outcome))?;
        let keeps_proviso = match self.case.proviso {
            Some(Proviso::NoDeeper) => !self.is_deeper_than(outcome),
            Some(Proviso::BytesPerBody(most)) => outcome.peak_bytes < most * outcome.bodies,
            Some(Proviso::SameBits) => outcome.quality.fingerprint == self.outcomes[0].quality.fingerprint,
            Some(Proviso::PeerContains) | None => true,
        };
        Some(keeps_proviso && aim.is_met(self.ratio(outcome)))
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
