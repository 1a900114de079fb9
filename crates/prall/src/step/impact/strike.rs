//! An impact on a link. Its whole mechanism takes the impulse, and gets new paths.

use smallvec::SmallVec;

use super::bounce::{fly_on, send_off, take_off};
use super::decision::Decision;
use super::hold::{crush, hold_linked, steer};
use crate::body::{Material, Motion};
use crate::math::{Dimension, Each, Twist, Vector};
use crate::response::{Articulated, Movers, Rigid, Touch, resolve};
use crate::step::mechanism::{Mechanism, Mechanisms, Push, Seat};
use crate::step::state::{Event, Handler, Pair, PairManifold, Role, Ruling, State};
use crate::tolerance::{
    BLOW_ROUNDS, LARGEST, LIVELY, NEGLIGIBLE, NUDGE, NUDGES, RUNAWAY_NUDGE, UNYIELDING, WILD_BLOW,
};

/// Two bodies that meet, of which at least one is a link.
pub(in crate::step) struct Strike<'a, D: Dimension> {
    state: &'a mut State<D>,
    mechanisms: &'a mut Mechanisms<D>,
    manifold: &'a PairManifold<D>,
    pair: Pair,
    seats: [Option<Seat>; 2],
    /// The mechanisms of the two, each once.
    slots: SmallVec<[u32; 2]>,
    /// From the pivot of body A to that of B.
    offset: D::Vector,
}

/// What has come of their meeting.
struct Blow<D: Dimension> {
    coupled: Articulated<D>,
    before: [Rigid<D>; 2],
    ruling: Ruling<D>,
    /// The game has let them go through each other.
    passes: bool,
}

impl<'a, D: Dimension> Strike<'a, D> {
    pub fn new(
        state: &'a mut State<D>,
        mechanisms: &'a mut Mechanisms<D>,
        manifold: &'a PairManifold<D>,
    ) -> Self {
        let pair = manifold.pair;
        let [a, b] = pair.pivots(&state.bodies, state.now);
        let (seats, slots) =
            (pair.bodies.each(|index| mechanisms.seat(index)), mechanisms.slots_of(pair.bodies));
        Self { state, mechanisms, manifold, pair, seats, slots, offset: b - a }
    }

    /// Carries out the decision. If the pair `is_sunk`, it is their cores that meet.
    pub(super) fn serve(
        mut self,
        touches: &mut [Touch<D>],
        mut material: Material,
        (decision, is_sunk): (Decision, bool),
        handler: &mut Option<Handler>,
    ) {
        let (pair, paths) = (self.pair, self.paths());
        if !self.interrupt(is_sunk) {
            return hold_linked(self.state, self.mechanisms, pair);
        }
        let keeps_bouncing = decision == Decision::Deflect && material.restitution >= 1.0;
        if !(matches!(decision, Decision::Bounce | Decision::BounceAndStay) || keeps_bouncing) {
            material.restitution = 0.0;
        }
        let is_told = decision != Decision::Deflect || !self.state.lasts(pair);
        let Some(Blow { coupled, before, ruling, passes }) =
            self.deal(touches, material, [is_told, is_sunk], handler)
        else {
            return self.give_up();
        };
        if is_sunk && !passes && !self.part_cores(touches, coupled, [paths, before, ruling.after]) {
            self.state.log.squeezes += 1;
            hold_linked(self.state, self.mechanisms, pair);
        } else {
            self.slots.iter().for_each(|&slot| self.mechanisms.set_going(self.state, slot));
        }
        if !passes {
            self.remember(touches, decision, keeps_bouncing);
        }
        self.state.remove_marked(pair, &ruling);
    }

    /// The same for the methods that look afterwards. The links are left with their true motion, and without paths.
    /// A pair that `rests`, or is dull, goes to the solver.
    pub fn serve_afterwards(
        mut self,
        touches: &mut [Touch<D>],
        mut material: Material,
        rests: bool,
        handler: &mut Option<Handler>,
    ) {
        self.slots.iter().for_each(|&slot| self.mechanisms.leave_chords(self.state, slot));
        self.interrupt(false);
        material.restitution = if rests { 0.0 } else { material.restitution };
        let blow = self.deal(touches, material, [true, false], handler);
        self.slots.iter().for_each(|&slot| _ = self.mechanisms.release(self.state, slot));
        let Some(Blow { ruling, passes, .. }) = blow else { return self.state.log.strains += 1 };
        // One hit in a step would never get a mechanism down on all its feet.
        if material.restitution < LIVELY && !passes && !ruling.overrides() {
            self.state.rest(self.manifold);
        }
        self.state.remove_marked(self.pair, &ruling);
    }

    /// Finds the impulses, and gives them to the two as the game decides. It hears of them if the pair `is_told`.
    fn deal(
        &mut self,
        touches: &mut [Touch<D>],
        mut material: Material,
        [is_told, is_sunk]: [bool; 2],
        handler: &mut Option<Handler>,
    ) -> Option<Blow<D>> {
        let before = self.motions(false);
        if material.restitution > 1.0
            && material.restitution * touches[0].velocity(&before).length() > LARGEST
        {
            (material.restitution, self.state.log.runaways) = (1.0, self.state.log.runaways + 1);
        }
        // With friction, and limits that let go during it, a rebound can come out with more than went in.
        let dead = Material { restitution: 0.0, ..material };
        let coupled =
            self.find_impulses(touches, &material).or_else(|| self.find_impulses(touches, &dead))?;
        let impulse = touches.iter().map(|touch| touch.impulse).sum();
        let impact = self.state.impact(self.manifold, impulse).filter(|_| is_told);
        let ruling = self.state.ask(handler, impact, self.pair, [before, *coupled.bodies()]);
        let passes = self.state.lets_through(&ruling, touches.iter().copied(), self.manifold.size);
        if passes {
            self.state.let_pass(self.pair.whole());
        }
        self.state.log.events.extend(impact.filter(|_| !ruling.is_void()).map(Event::Impact));
        if ruling.is_void() {
            fly_on(self.state, self.pair);
        } else {
            self.take_blow(&ruling.after, is_sunk);
        }
        Some(Blow { coupled, before, ruling, passes })
    }

    /// How the two move along their paths.
    fn paths(&self) -> [Rigid<D>; 2] {
        self.pair.bodies.each(|index| {
            let (body, now) = (&self.state.bodies[index], self.state.now);
            let (delay, rigid) = (now - body.path.time, body.rigid_at(now));
            Rigid {
                velocity: body.path.velocity_after(delay),
                spin: body.flight().turn_after(delay).1,
                ..rigid
            }
        })
    }

    /// Brings the two and their mechanisms to the present. Says whether there is work left for that.
    fn interrupt(&mut self, is_sunk: bool) -> bool {
        let mut has_work = true;
        for &slot in &self.slots {
            has_work &= self.mechanisms.interrupt(self.state, slot);
        }
        for (index, seat) in self.pair.bodies.into_iter().zip(self.seats) {
            if seat.is_none() && !(is_sunk && self.state.bodies[index].on_chord()) {
                take_off(self.state, index);
            }
        }
        has_work
    }

    /// The true motion of the two: before the blow, or `after` what the mechanisms have last tried.
    fn motions(&mut self, after: bool) -> [Rigid<D>; 2] {
        let mut motions = self.state.movers(self.pair);
        for (motion, seat) in motions.iter_mut().zip(self.seats) {
            let Some(Seat { slot, place }) = seat else { continue };
            let (mechanism, place) = (self.mechanisms.get_mut(slot), place as usize);
            let velocity =
                if after { mechanism.velocity_after(place) } else { mechanism.velocity_before(place) };
            (motion.velocity, motion.spin) = (velocity.linear, velocity.angular);
        }
        motions
    }

    /// What the mechanism in `slot` gets when body B gets this wrench, about the pivot of A, and A its opposite.
    fn pushes(&self, slot: u32, wrench: Twist<D>) -> impl Iterator<Item = Push<D>> + use<D> {
        let sides = self.seats.into_iter().zip(self.shares(wrench));
        sides.filter_map(move |(seat, share)| {
            seat.filter(|seat| seat.slot == slot).map(|seat| (seat.place as usize, share))
        })
    }

    fn shares(&self, wrench: Twist<D>) -> [Twist<D>; 2] {
        [wrench * -1.0, Twist { angular: wrench.angular - D::cross(self.offset, wrench.linear), ..wrench }]
    }

    /// The two, with what their joints make of an impulse between them, as they would move without one.
    fn couple(&mut self) -> Articulated<D> {
        for &slot in &self.slots {
            self.mechanisms.get_mut(slot).try_blow(std::iter::empty());
        }
        let bodies = self.motions(true);
        Articulated::new(bodies, |wrench| {
            let shares = self.shares(wrench);
            let mut changes = [0, 1].each(|side| bodies[side].change(shares[side]));
            for &slot in &self.slots {
                let pushes = self.pushes(slot, wrench);
                let response = self.mechanisms.get_mut(slot).response(pushes);
                for (change, seat) in changes.iter_mut().zip(self.seats) {
                    *change = seat
                        .filter(|seat| seat.slot == slot)
                        .map_or(*change, |seat| response[seat.place as usize]);
                }
            }
            changes
        })
    }

    /// Notes each point's impulse, and gives the two as they leave. None if they close, and nothing can give way.
    ///
    /// Which limits, motors and friction hold depends on the impulses, so those are found again until that is settled.
    fn find_impulses(&mut self, touches: &mut [Touch<D>], material: &Material) -> Option<Articulated<D>> {
        self.slots.iter().for_each(|&slot| self.mechanisms.get_mut(slot).brace(self.state));
        let (least, mut rounds) = (NEGLIGIBLE * self.manifold.size / self.state.step, 0);
        loop {
            if rounds + 1 == BLOW_ROUNDS {
                self.slots.iter().for_each(|&slot| self.mechanisms.get_mut(slot).yield_everywhere());
            }
            let mut coupled = self.couple();
            if touches.iter().all(|touch| is_rigid(touch, &coupled)) && self.exhaust_drives() {
                continue;
            }
            let is_jammed = touches
                .iter()
                .any(|touch| is_rigid(touch, &coupled) && touch.closing_speed(&coupled) > least);
            touches.iter_mut().for_each(|touch| {
                *touch = Touch { belt: touch.belt, ..Touch::new(touch.arms, touch.normal) }
            });
            resolve(&mut coupled, touches, material);
            rounds += 1;
            if self.try_blow(wrench_of(touches)) || rounds == BLOW_ROUNDS {
                let after = self.motions(true);
                for side in (0..2).filter(|&side| self.seats[side].is_some()) {
                    coupled.bodies_mut()[side] = after[side];
                }
                let is_passive = material.restitution <= 1.0 && touches[0].belt == D::Vector::ZERO;
                let is_wild = is_passive && self.gains_energy(coupled.bodies());
                return (!(is_jammed || is_wild)).then_some(coupled);
            }
        }
    }

    /// Whether the last try makes energy out of nothing, as round-off does where a loop is all but locked.
    fn gains_energy(&self, after: &[Rigid<D>; 2]) -> bool {
        let mechanisms = self.slots.iter().map(|&slot| self.mechanisms.get(slot));
        let bodies = self.pair.bodies.each(|index| &self.state.bodies[index]);
        if mechanisms.clone().any(Mechanism::is_driven) || bodies[1].motion == Motion::Kinematic {
            return false;
        }
        let before = self.state.movers(self.pair);
        let free =
            (0..2).filter(|&side| self.seats[side].is_none() && bodies[side].is_dynamic()).map(|side| {
                let rotation = bodies[side].turn_at(self.state.now).0;
                [&before[side], &after[side]]
                    .each(|it| bodies[side].energy_of(it.velocity, rotation, it.spin))
            });
        let energies = mechanisms.map(Mechanism::energies).chain(free);
        let [before, after] = energies.fold([0.0; 2], |sum, part| [sum[0] + part[0], sum[1] + part[1]]);
        after > WILD_BLOW * before
    }

    /// Says whether the mechanisms answer it as was assumed. Those that do not are set to answer it rightly.
    fn try_blow(&mut self, wrench: Twist<D>) -> bool {
        let mut is_settled = true;
        for &slot in &self.slots {
            let pushes = self.pushes(slot, wrench);
            let mechanism = self.mechanisms.get_mut(slot);
            if !mechanism.try_blow(pushes) {
                mechanism.adapt();
                is_settled = false;
            }
        }
        is_settled
    }

    /// A motor or friction that holds the two together stalls. Says whether there was one.
    fn exhaust_drives(&mut self) -> bool {
        let mut any = false;
        for &slot in &self.slots {
            let mechanism = self.mechanisms.get_mut(slot);
            if mechanism.exhaust_drives(self.state) {
                mechanism.brace(self.state);
                any = true;
            }
        }
        any
    }

    /// The joints leave the link no way out. A kinematic body moves into it; anything else stops the mechanism.
    fn give_up(self) {
        if self.state.bodies[self.pair.bodies[1]].motion == Motion::Kinematic {
            self.slots.iter().for_each(|&slot| self.mechanisms.set_going(self.state, slot));
            crush(self.state, self.pair);
        } else {
            self.state.log.strains += 1;
            fly_on(self.state, self.pair);
            hold_linked(self.state, self.mechanisms, self.pair);
        }
    }

    /// Gives the two their motion `after` the blow. A body on a chord keeps that if the pair `is_sunk`.
    fn take_blow(&mut self, after: &[Rigid<D>; 2], is_sunk: bool) {
        self.slots.iter().for_each(|&slot| self.mechanisms.get_mut(slot).take_blow(self.state));
        for ((index, seat), after) in self.pair.bodies.into_iter().zip(self.seats).zip(after) {
            let body = &mut self.state.bodies[index];
            if let Some(Seat { slot, place }) = seat {
                body.last_impact = self.state.now;
                let velocity = Twist { linear: after.velocity, angular: after.spin };
                self.mechanisms.get_mut(slot).set_velocity(place as usize, velocity);
                if !is_sunk {
                    self.state.loosen(index);
                }
            } else if is_sunk && body.on_chord() {
                let (velocity, spin) = (body.path.velocity, body.spin);
                steer(self.state, index, velocity, spin);
                let support = self.state.bodies[index].support_mut();
                (support.velocity, support.spin) = (after.velocity, after.spin);
            } else {
                send_off(self.state, index, after);
            }
        }
    }

    /// Bends the new paths as little as will take the cores apart. A new path is expected to differ from the old one as
    /// the true motion does; where that is wrong the event comes again. Says whether that has not happened too often.
    fn part_cores(
        &mut self,
        touches: &[Touch<D>],
        mut coupled: Articulated<D>,
        [old, before, after]: [[Rigid<D>; 2]; 3],
    ) -> bool {
        let (mut span, mut nudges, present) = (self.state.step, 0, self.paths());
        let closing =
            |motion| touches.iter().map(|touch| touch.closing_speed(motion).abs()).fold(0.0, f64::max);
        let mut cause = closing(&before) + self.manifold.size / self.state.step;
        for &slot in &self.slots {
            let mechanism = self.mechanisms.get_mut(slot);
            cause += mechanism.first_approach(closing(&old));
            (span, nudges) = (span.min(mechanism.usual_span()), nudges.max(mechanism.nudges()));
        }
        // A taut mechanism can turn each nudge into a faster approach.
        if nudges >= NUDGES || closing(&old) > RUNAWAY_NUDGE * cause {
            return false;
        }
        for (side, path) in coupled.bodies_mut().iter_mut().enumerate() {
            *path = present[side];
            if self.seats[side].is_some() {
                path.velocity = old[side].velocity + (after[side].velocity - before[side].velocity);
                path.spin = old[side].spin + (after[side].spin - before[side].spin);
            }
        }
        // They must also stay apart while the paths curve.
        let [a, b] = self.pair.bodies.each(|index| self.state.bodies[index].path.acceleration);
        let press = (a - b).dot(self.manifold.normal).max(0.0);
        let margin = self.manifold.normal * (0.5 * press * span + NUDGE * self.manifold.size / span);
        coupled.bodies_mut()[0].velocity += margin;
        let mut touches: SmallVec<[Touch<D>; 4]> =
            touches.iter().map(|touch| Touch::new(touch.arms, touch.normal)).collect();
        touches.retain(|touch| !is_rigid(touch, &coupled));
        // A link that is caught between two others goes to and fro. Overshooting gets it out sooner.
        let restitution = if nudges > 0 { 1.0 } else { 0.0 };
        resolve(&mut coupled, &mut touches, &Material { restitution, ..Material::default() });
        coupled.bodies_mut()[0].velocity -= margin;

        let wrench = wrench_of(&touches);
        for &slot in &self.slots {
            let pushes = self.pushes(slot, wrench);
            self.mechanisms.get_mut(slot).nudge(pushes);
        }
        for (side, path) in coupled.bodies().iter().enumerate() {
            let index = self.pair.bodies[side];
            if self.seats[side].is_none()
                && self.state.bodies[index].is_dynamic()
                && wrench != Twist::default()
            {
                steer(self.state, index, path.velocity, path.spin);
            }
        }
        true
    }

    /// Gives the pair the contact that the decision calls for.
    fn remember(&mut self, touches: &[Touch<D>], decision: Decision, keeps_bouncing: bool) {
        let contact = self.state.contacts.find(&self.state.bodies, self.pair);
        if decision == Decision::Bounce || keeps_bouncing {
            // A path has the mean spin of its segment, and may still close where the true motion parts.
            let paths = self.paths();
            let is_guarded = contact.is_some_and(|contact| self.state.contacts[contact].is_guarded());
            let least = -NEGLIGIBLE * self.manifold.size / self.state.step;
            if !is_guarded && touches.iter().any(|touch| touch.closing_speed(&paths) > least) {
                self.state.record(self.manifold, Role::Ghost);
            }
            return;
        }
        let contact = match contact {
            Some(contact) if decision == Decision::Deflect => contact,
            _ => self.state.record(self.manifold, Role::Resting),
        };
        if decision == Decision::BounceAndStay {
            self.state.contacts[contact].struck_in = Some(self.state.tick);
        } else {
            self.state.make_persistent(contact);
        }
    }
}

/// Whether the joints keep the point from giving way.
fn is_rigid<D: Dimension>(touch: &Touch<D>, coupled: &Articulated<D>) -> bool {
    let free = touch.inverse_effective_mass(coupled.bodies(), touch.normal);
    touch.inverse_effective_mass(coupled, touch.normal) < UNYIELDING * free
}

/// What body B gets of the points' impulses, about the pivot of A.
fn wrench_of<D: Dimension>(touches: &[Touch<D>]) -> Twist<D> {
    touches.iter().fold(Twist::default(), |sum, touch| {
        let impulse = touch.normal * touch.impulse + touch.friction;
        sum + Twist { linear: impulse, angular: D::cross(touch.arms[0], impulse) }
    })
}
