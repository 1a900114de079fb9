//! What the exclusion rules skipped, summed over a run.

use prall::Skipped;
use serde::{Serialize, Serializer};

use crate::text::count;

#[derive(Default)]
pub struct SkippedTotals(pub Skipped);

impl SkippedTotals {
    /// For each rule: its key in the report, its count, and what it counts, in words.
    fn rules(&self) -> [(&'static str, u64, &'static str); 7] {
        let skipped = &self.0;
        [
            ("bodies_outside_view", skipped.bodies_outside_view, "outside the view"),
            ("bodies_beyond", skipped.bodies_beyond, "too far away"),
            ("bodies_in_unseen_rooms", skipped.bodies_in_unseen_rooms, "in unseen rooms"),
            ("repeated_pairs", skipped.repeated_pairs, "that had just bounced"),
            ("slow_pairs", skipped.slow_pairs, "left for a later step"),
            ("off_target_pairs", skipped.off_target_pairs, "off target"),
            ("unseen_by_shooter_pairs", skipped.unseen_by_shooter_pairs, "out of the shooter's sight"),
        ]
    }

    /// A phrase for each rule that was chosen and skipped something.
    pub fn in_words(&self, steps: u64) -> impl Iterator<Item = String> {
        let chosen = self.rules().into_iter().filter(|&(key, total, _)| total > 0 && key != "repeated_pairs");
        chosen.map(move |(key, total, reason)| match key.starts_with("bodies") {
            true => format!("{} per step {reason}", count(total.div_ceil(steps), "body")),
            false => format!("{} {reason}", count(total, "pair")),
        })
    }
}

impl Serialize for SkippedTotals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.rules().map(|(key, total, _)| (key, total)))
    }
}
