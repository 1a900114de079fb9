//! Which pairs a step leaves out, of the bodies that are in the grid.
//!
//! What a shooter sees changes from step to step, and a prediction must outlast that. So the queue predicts an aimed
//! projectile like any body, and the shooter's view is only asked once it meets something.

use super::travel;
use crate::body::Flags;
use crate::math::Dimension;
use crate::step::culling::Culling;
use crate::step::state::State;

/// Why a pair is not predicted.
#[derive(Clone, Copy, PartialEq)]
enum Reason {
    /// One of its bodies is excluded, and has been counted.
    Body,
    OffTarget,
}

impl<D: Dimension> Culling<D> {
    /// Keeps the candidates that no rule skips, and counts the others.
    #[inline(always)]
    pub fn screen<'a>(
        &mut self,
        state: &mut State<D>,
        index: u32,
        candidates: &'a mut [u32],
    ) -> &'a mut [u32] {
        if self.exclusions.screens { self.screen_each(state, index, candidates) } else { candidates }
    }

    fn screen_each<'a>(
        &mut self,
        state: &mut State<D>,
        index: u32,
        candidates: &'a mut [u32],
    ) -> &'a mut [u32] {
        let (flags, mut kept) = (state.bodies[index].flags, 0);
        for place in 0..candidates.len() {
            let other = candidates[place];
            let flagged = other != index && (flags | state.bodies[other].flags).has(Flags::EXCLUDED);
            candidates[kept] = other;
            kept += usize::from(!(flagged && self.counts_as_screened(state, index, other)));
        }
        &mut candidates[..kept]
    }

    /// Whether the queue leaves out this pair of moving bodies. Asked only if one of them is flagged `EXCLUDED`.
    #[inline]
    pub fn screens_out(&self, state: &State<D>, a: u32, b: u32) -> bool {
        self.reason_to_skip(state, a, b).is_some()
    }

    /// Whether the two would go through each other in this step, for any rule.
    #[inline]
    pub fn excludes(&self, state: &State<D>, a: u32, b: u32) -> bool {
        self.screens_out(state, a, b) || self.is_unseen(state, [a, b])
    }

    /// As [`Self::excludes`], and counts the pair in the report.
    #[inline]
    pub fn skips(&self, state: &mut State<D>, a: u32, b: u32) -> bool {
        self.counts_as_screened(state, a, b) || {
            let is_unseen = self.is_unseen(state, [a, b]);
            state.log.skipped.unseen_by_shooter_pairs += u64::from(is_unseen);
            is_unseen
        }
    }

    /// Whether one of two moving bodies is aimed, and its shooter cannot see the other in this step.
    #[inline]
    pub fn is_unseen(&self, state: &State<D>, [a, b]: [u32; 2]) -> bool {
        let (first, second) = (&state.bodies[a], &state.bodies[b]);
        (first.flags | second.flags).has(Flags::EXCLUDED)
            && !(first.is_fixed() || second.is_fixed())
            && (self.flies_blind(state, a, b) || self.flies_blind(state, b, a))
    }

    #[inline]
    fn counts_as_screened(&self, state: &mut State<D>, a: u32, b: u32) -> bool {
        let reason = self.reason_to_skip(state, a, b);
        state.log.skipped.off_target_pairs += u64::from(reason == Some(Reason::OffTarget));
        reason.is_some()
    }

    #[inline]
    fn reason_to_skip(&self, state: &State<D>, a: u32, b: u32) -> Option<Reason> {
        let exempt = |index: u32| state.bodies[index].options().exempt;
        let off_target = |projectile: u32, other: u32| {
            state.bodies[projectile].options().target.is_some_and(|target| target != state.bodies.id(other))
        };
        // An excluded body is not exempt, so only the other needs to be asked.
        match [a, b].map(|index| self.exclusions.is_excluded(index)) {
            [true, true] => Some(Reason::Body),
            [true, false] if !exempt(b) => Some(Reason::Body),
            [false, true] if !exempt(a) => Some(Reason::Body),
            _ if off_target(a, b) || off_target(b, a) => Some(Reason::OffTarget),
            _ => None,
        }
    }

    /// Whether `projectile` is aimed, and its shooter cannot see `other` in this step.
    fn flies_blind(&self, state: &State<D>, projectile: u32, other: u32) -> bool {
        let (options, body) = (state.bodies[projectile].options(), &state.bodies[other]);
        let Some(shooter) = options.aimed_by else { return false };
        if shooter == state.bodies.id(other) {
            return true;
        }
        if options.exempt
            || body.options().exempt
            || state.contacts.between(body, projectile).next().is_some()
        {
            return false;
        }
        // From the path alone, and not from "now", so that the answer is the same whenever it is asked.
        let [start, end] = self.exclusions.span;
        let path = body.path.at(start.max(body.path.time));
        let radius = f64::from(body.reach) + travel(&path, end - path.time);
        let mut eyes = self.exclusions.cones.iter().filter(|cone| cone.carrier == Some(shooter)).peekable();
        eyes.peek().is_some() && !eyes.any(|cone| cone.sees(path.position, radius))
    }
}
