//! Whether a pair that meets bounces, comes to rest or is deflected. No rule uses a fixed speed, so units do not
//! matter and a slow gas stays elastic.

use crate::tolerance::{EVENTS_PER_BODY, LIVELY, NEGLIGIBLE, RATTLE, SLOW};

/// What is known of two parts as they meet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meeting {
    /// The closing speed, in sizes per step.
    pub approach: f64,
    pub restitution: f64,
    /// The two were allowed to sink, so it is their cores that meet.
    pub is_sunk: bool,
    /// The most events that either body has had in this step.
    pub events: u32,
    /// The solver looks after one of the two.
    pub is_supported: bool,
    /// Neither is fixed.
    pub both_move: bool,
    /// The two are pressed together, and their next hop would be too short to follow.
    pub hop_is_short: bool,
    /// A kinematic body has left the other no room to fly in, or has done so to one of the two in this step.
    pub is_in_press: bool,
    pub turns: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decision {
    Bounce,
    /// A bounce after which the solver has the pair, and the queue only its cores.
    BounceAndStay,
    /// A dead impact, after which the two rest.
    Land,
    /// The solver takes up what little speed there is.
    Rest,
    Deflect,
}

impl Meeting {
    pub fn decide(&self) -> Decision {
        let Self { approach, restitution, events, .. } = *self;
        let (is_slow, is_dull, rattles) = (approach < SLOW, restitution < LIVELY, events >= RATTLE);
        // Turning bodies can graze without closing, and fly on. That must not cost them their energy.
        let grazes = restitution >= 1.0 && self.turns;
        let settles = self.hop_is_short
            || events >= EVENTS_PER_BODY
            || (restitution < 1.0 && (self.is_supported || rattles));
        if self.is_sunk {
            if is_slow || is_dull || rattles { Decision::Deflect } else { Decision::Bounce }
        } else if (approach < NEGLIGIBLE && !grazes) || (is_slow && settles) {
            Decision::Rest
        } else if restitution == 0.0 || self.is_in_press {
            Decision::Land
        } else if is_dull && self.both_move && (self.is_supported || rattles) {
            Decision::BounceAndStay
        } else {
            Decision::Bounce
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_reason_to_settle_keeps_a_slow_pair_from_bouncing() {
        let slow = Meeting { approach: 0.1 * SLOW, restitution: 0.2, both_move: true, ..Meeting::default() };
        assert_eq!(slow.decide(), Decision::Bounce);
        assert_eq!(Meeting { is_supported: true, ..slow }.decide(), Decision::Rest);
        assert_eq!(Meeting { events: RATTLE, ..slow }.decide(), Decision::Rest);
        assert_eq!(
            Meeting { events: RATTLE, is_supported: true, restitution: 1.0, ..slow }.decide(),
            Decision::Bounce
        );
    }

    #[test]
    fn a_dull_pair_in_a_crowd_goes_to_the_solver_and_a_lively_one_does_not() {
        let fast = Meeting {
            approach: 5.0,
            restitution: 0.5,
            both_move: true,
            is_supported: true,
            ..Meeting::default()
        };
        assert_eq!(fast.decide(), Decision::BounceAndStay);
        assert_eq!(Meeting { is_sunk: true, ..fast }.decide(), Decision::Deflect);
        assert_eq!(Meeting { restitution: 0.95, ..fast }.decide(), Decision::Bounce);
    }
}
