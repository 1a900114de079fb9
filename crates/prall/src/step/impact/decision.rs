//! Whether a pair that meets bounces, comes to rest or is deflected. No rule uses a fixed speed, so units do not
//! matter and a slow gas stays elastic.

use crate::tolerance::{EVENTS_PER_BODY, JOSTLE, LIVELY, NEGLIGIBLE, SLOW};

/// What is known of two parts as they meet. Speeds are in sizes per step.
pub(super) struct Meeting {
    pub approach: f64,
    pub restitution: f64,
    /// The two rest on each other already, so it is their cores that meet.
    pub is_guarded: bool,
    /// The most events that either body has had in this step.
    pub events: u32,
    /// It is more than one body among walls.
    pub is_crowded: bool,
    pub is_in_pile: bool,
    /// Each of the two is supported, or was hit within the last step.
    pub is_settled: bool,
    /// The two are pressed together, and their next hop would be too short to follow.
    pub hop_is_short: bool,
    pub turns: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decision {
    Bounce,
    Rest,
    Deflect,
}

impl Meeting {
    pub fn decide(&self) -> Decision {
        let Self { approach, restitution, .. } = *self;
        let rattles = self.is_crowded && (SLOW..rattle(self.events, restitution)).contains(&approach);
        if self.is_guarded {
            return if approach < SLOW || rattles { Decision::Deflect } else { Decision::Bounce };
        }
        let jostles = self.is_in_pile && approach < JOSTLE && restitution < LIVELY;
        // Turning bodies can graze without closing, and fly on. That must not cost them their energy.
        let grazes = restitution >= 1.0 && self.turns;
        let settles = self.events >= EVENTS_PER_BODY
            || (approach < NEGLIGIBLE && !grazes)
            || self.hop_is_short
            || (restitution < 1.0 && self.is_settled);
        if rattles || jostles || (approach < SLOW && settles) { Decision::Rest } else { Decision::Bounce }
    }
}

/// The approach below which a lossy pair is left to the solver. The more events its bodies have had and the duller
/// they are, the sooner their rattle is cut short.
#[inline]
pub(super) fn rattle(events: u32, restitution: f64) -> f64 {
    let busy = f64::from(events) * (1.0 - restitution).max(0.0) / f64::from(EVENTS_PER_BODY);
    SLOW + JOSTLE * busy * busy * busy
}
