//! Which bodies a step leaves out.

use super::sieve::BLOCK;
use super::travel;
use crate::body::{BodyState, Flags};
use crate::math::simd::prefetch;
use crate::math::{Dimension, Vector};
use crate::step::culling::Culling;
use crate::step::state::{State, Verdict, is_plain};
use crate::tolerance::PILE_GRACE;

impl<D: Dimension> Culling<D> {
    /// Decides, as a step begins, which bodies are excluded and which leave the grid altogether.
    pub fn classify(&mut self, state: &mut State<D>) {
        self.review_rooms(state);
        let wall_placed = self.enrol_special(state);
        let (mut any_exempt, mut any_homing) = (false, false);
        for place in 0..self.exclusions.special.len() {
            let index = self.exclusions.special[place];
            let options = state.bodies[index].options();
            any_exempt |= options.exempt;
            any_homing |= options.target.is_some();
            // Without events, nothing notes an unseen body that it has entered, and its shooter may see that one now.
            if options.aimed_by.is_some() && state.method.is_discrete() {
                state.bodies[index].rebase(state.now);
                state.mark_placed(index);
            }
        }

        let exclusions = &mut self.exclusions;
        exclusions.span = [state.now, state.now + state.step];
        exclusions.cones.clear();
        for (_, viewer) in &exclusions.viewers.list {
            let cone = viewer.in_world(&state.bodies).map(|viewer| viewer.cone());
            exclusions.cones.extend(cone.map(|cone| cone.carried_by(viewer.body)));
        }
        let active = exclusions.rules.needs_viewers() && !exclusions.cones.is_empty();
        if active && exclusions.rules.unseen_rooms {
            exclusions.sight.look(&self.rooms, &state.bodies, &exclusions.cones);
        }
        exclusions.screens = any_homing || (active && (any_exempt || wall_placed));
        let was_idle = std::mem::replace(&mut exclusions.idle, !active);
        // A new wall or sensor finds what it overlaps in the grid.
        let sidelines = self.draw_bubbles(state, active && !wall_placed);
        if active || !was_idle {
            self.judge_all(state, active, sidelines);
        }
    }

    /// Brings the list of special bodies up to date. Says whether a fixed body was added or moved.
    fn enrol_special(&mut self, state: &mut State<D>) -> bool {
        let is_discrete = state.method.is_discrete();
        let is_special = |body: &BodyState<D>| {
            let options = body.options();
            !body.is_fixed()
                && (options.exempt || options.target.is_some() || (is_discrete && options.aimed_by.is_some()))
        };
        let (bodies, exclusions, changed) = (&mut state.bodies, &mut self.exclusions, &state.changed);
        let (known, mut wall_placed) = (exclusions.special.len(), false);
        for &index in changed.iter() {
            let body = &mut bodies[index];
            if body.flags.has(Flags::PLACED) {
                wall_placed |= body.is_fixed();
                body.flags.set(Flags::EXCLUDED, is_limited(body) || exclusions.is_excluded(index));
                exclusions.special.extend(is_special(body).then_some(index));
            }
        }
        if exclusions.special.len() > known {
            exclusions.special.sort_unstable();
            exclusions.special.dedup();
        }
        exclusions.special.retain(|&index| is_special(&bodies[index]));
        wall_placed
    }

    fn judge_all(&mut self, state: &mut State<D>, active: bool, sidelines: bool) {
        let (mut counts, total) = ([0; 5], state.bodies.slots().len());
        let sieves = active && sidelines && !state.method.is_discrete();
        for first in (0..total).step_by(BLOCK) {
            let verdicts = if sieves { self.sieve(state, first) } else { [Verdict::Open; BLOCK] };
            let mut unsettled = 0_u64;
            for (place, (&verdict, &settled)) in
                verdicts.iter().zip(&state.verdicts[first..total]).enumerate()
            {
                unsettled |= u64::from((verdict == Verdict::Open) | (verdict != settled)) << place;
            }
            for (count, wanted) in counts.iter_mut().zip([Verdict::OutsideView, Verdict::Beyond]) {
                *count += verdicts.iter().map(|&verdict| u8::from(verdict == wanted)).sum::<u8>() as u64;
            }
            while unsettled != 0 {
                let place = unsettled.trailing_zeros() as usize;
                unsettled &= unsettled - 1;
                if let Some(ahead) = state.bodies.slots().get(first + place + 16).filter(|_| !sieves) {
                    prefetch(&ahead.path);
                    prefetch(&ahead.flags);
                }
                counts[verdicts[place] as usize] -= u64::from(verdicts[place] <= Verdict::Beyond);
                counts[self.judge_body(state, (first + place) as u32, active, sidelines) as usize] += 1;
            }
        }
        let skipped = &mut state.log.skipped;
        [skipped.bodies_outside_view, skipped.bodies_beyond, skipped.bodies_in_unseen_rooms, _, _] = counts;
    }

    #[inline]
    fn judge_body(&mut self, state: &mut State<D>, index: u32, active: bool, sidelines: bool) -> Verdict {
        let (flags, fixed) = (state.bodies[index].flags, state.bodies[index].is_fixed());
        if fixed || !flags.has(Flags::PRESENT) {
            return Verdict::Counts;
        }
        let was_excluded = self.exclusions.is_excluded(index);
        let range = range_of(state, &state.bodies[index]);
        let judged = active && !self.is_piled(state, index);
        let mut verdict = if judged { self.apply_rules(index, range) } else { Verdict::Counts };
        let may_leave = sidelines && !self.exclusions.bubbles.iter().any(|bubble| bubble.reaches(range));
        // An exempt body is in its own bubble, so most bodies' options need not be read.
        if !may_leave && state.bodies[index].options().exempt {
            verdict = Verdict::Counts;
        }
        let excluded = verdict != Verdict::Counts;
        if (excluded, excluded & may_leave) != (was_excluded, flags.has(Flags::SIDELINED)) {
            self.change_standing(state, index, excluded, excluded & may_leave);
        }
        let body = &state.bodies[index];
        let settles =
            judged && may_leave && !state.method.is_discrete() && body.is_dynamic() && is_plain(body);
        state.verdicts[index as usize] = if settles { verdict } else { Verdict::Open };
        verdict
    }

    /// Whether the body lies against another moving one, or did a moment ago. Left out, it would sink in.
    #[inline]
    fn is_piled(&mut self, state: &mut State<D>, index: u32) -> bool {
        let (body, grace) = (&state.bodies[index], &mut self.exclusions.standings[index as usize].grace);
        *grace = grace.saturating_sub(1);
        if body.is_supported() || !body.is_dynamic() {
            let mut links = body.links().iter();
            if links
                .any(|link| !state.bodies[link.other].is_fixed() && state.contacts[link.contact].is_solid())
            {
                *grace = PILE_GRACE;
            }
        }
        // A stack that was just built has no contacts yet. It gets one step to find them.
        let set_down = body.flags.has(Flags::PLACED) && body.path.velocity == D::Vector::ZERO;
        *grace > 0 || (set_down && state.gravity != D::Vector::ZERO)
    }

    #[inline]
    fn apply_rules(&mut self, index: u32, (centre, radius): (D::Vector, f64)) -> Verdict {
        let (rules, cones) = (&self.exclusions.rules, &self.exclusions.cones);
        if rules.outside_view && !cones.iter().any(|cone| cone.sees(centre, radius)) {
            Verdict::OutsideView
        } else if !cones.iter().any(|cone| cone.is_within(centre, rules.beyond + radius)) {
            Verdict::Beyond
        } else if rules.unseen_rooms && self.rooms.hides(index, centre, radius, &self.exclusions.sight) {
            Verdict::UnseenRoom
        } else {
            Verdict::Counts
        }
    }

    pub(super) fn change_standing(
        &mut self,
        state: &mut State<D>,
        index: u32,
        excluded: bool,
        sidelined: bool,
    ) {
        self.exclusions.standings[index as usize].excluded = excluded;
        state.unsettle(index);
        let body = &mut state.bodies[index];
        body.flags.set(Flags::EXCLUDED, excluded || is_limited(body));
        body.flags.set(Flags::SIDELINED, sidelined);
        body.rebase(state.now);
        if sidelined {
            state.grid.remove(index);
        } else {
            state.grid.place(index, body, state.now);
        }
        if excluded { state.mark(index) } else { state.mark_placed(index) }
    }
}

/// A ball that holds the body throughout the step, however it bounces off walls.
#[inline]
pub(super) fn range_of<D: Dimension>(state: &State<D>, body: &BodyState<D>) -> (D::Vector, f64) {
    let (mut path, mut radius) = (body.path.at(state.now), f64::from(body.reach));
    // These have a path that is about to be replaced.
    if body.flags.has(Flags::CHANGED | Flags::TOUCHING) {
        (path.velocity, path.acceleration) =
            (body.velocity_at(state.now), body.free_acceleration(state.gravity));
        if let Some(support) = &body.support {
            let stops = support.route.bends.iter().copied().chain(support.goal.map(|goal| goal.position));
            radius += stops.map(|stop| (stop - path.position).length()).fold(0.0, f64::max);
        }
    }
    (path.position, radius + travel(&path, state.step))
}

/// Whether it is a projectile that meets only some of the moving bodies.
fn is_limited<D: Dimension>(body: &BodyState<D>) -> bool {
    !body.is_fixed() && (body.options().aimed_by.is_some() || body.options().target.is_some())
}
