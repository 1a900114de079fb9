//! Compares the outcomes, and writes them down.

mod chart;
mod json;
mod machine;
mod markdown;
mod page;
mod units;

pub use chart::chart;
pub use json::json;
pub use markdown::{list, markdown};
pub use page::Page;
pub use units::{duration, grouped};

use crate::cases::Case;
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
        let leaks = |peer: &Outcome| self.case.must_contain && peer.quality.escapes != Some(0);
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
