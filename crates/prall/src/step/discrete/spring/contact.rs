//! The springs between a body and a surface, and their kicks.
//!
//! All patches with the same normal make one spring, so seams do not stiffen it. It is shared evenly among
//! the corners of a face, and each keeps its share when the face tilts, so that it gives back what it took.
//!
//! A spring has a [`Contact`](crate::step::contact::Contact). There `core` is its *slack*, the depth at which
//! it begins to push, and `measured` is the time of its first touch.

use super::super::Workspace;
use super::Substep;
use super::law::{Depths, Oscillator, damping_ratio};
use super::tuning::lightness;
use crate::body::{Flags, Material};
use crate::broad::{NONE, Relation};
use crate::math::{Angular, Dimension, Inertia, Vector};
use crate::response::{Mover, Touch, split};
use crate::step::contact::{Pair, Role};
use crate::step::patch::Patch;
use crate::step::{Engine, Handler};
use crate::tolerance::{CONTACT_GAP, LARGEST, SAME_FACE, SLOW};

impl<D: Dimension> Engine<D> {
    /// One substep of the springs between two bodies, or between one and all fixed bodies.
    pub(super) fn push_apart(
        &mut self,
        [index, other]: [u32; 2],
        substep: &mut Substep,
        work: &mut Workspace<D>,
        handler: &mut Option<Handler>,
    ) {
        let Workspace { patches, touches, springs, .. } = work;
        let super::Workspace { real, spring, depths, kept, .. } = springs;
        let stride = |index: u32| {
            let body = &self.bodies[index];
            let length = substep.tuning.substep;
            (body.velocity_at(self.now).length() + body.swing() + body.path.acceleration.length() * length)
                * length
        };
        let stride = stride(index) + if other == NONE { 0.0 } else { stride(other) };
        let margin = stride + CONTACT_GAP * self.bodies[index].shape.least_thickness().min(LARGEST);

        patches.clear();
        if other == NONE {
            let mut last = None;
            self.for_each_wall_near(index, margin, |wall, relation, _| {
                if relation == Relation::Collide && last.replace(wall) != Some(wall) {
                    self.patches_between([index, wall], margin, patches);
                }
            });
        } else {
            self.patches_between([index, other], margin, patches);
        }
        real.clear();
        real.extend(patches.iter().filter(|patch| !patch.is_ghost(patches, &self.bodies)));
        real.sort_unstable_by_key(|patch| (patch.pair.bodies[1], patch.pair.parts));

        kept.clear();
        while let Some(normal) = real.first().map(|patch| patch.manifold.normal) {
            spring.clear();
            spring.push(real.remove(0));
            spring.extend(real.extract_if(.., |patch| patch.manifold.normal.dot(normal) >= SAME_FACE));
            touches.clear();
            spring.iter().for_each(|patch| self.add_touches(patch, spring[0].pair, touches));
            let contact = match self.contact_of(spring) {
                Some(contact) => contact,
                None if !self
                    .measure_depths(spring, touches, 0.0, substep, depths)
                    .iter()
                    .any(|depths| depths.arrives()) =>
                {
                    continue;
                }
                None => match self.first_touch(spring, touches, stride, substep, handler) {
                    Some(contact) => contact,
                    // The patches no longer hold. The next substep finds them anew.
                    None => return,
                },
            };
            if self.kick(contact, spring, touches, depths, substep) || self.contacts[contact].lasting {
                kept.push(contact);
            }
        }

        for place in (0..self.bodies[index].links().len()).rev() {
            let link = self.bodies[index].links()[place];
            let is_own = if other == NONE { self.bodies[link.other].is_fixed() } else { link.other == other };
            if is_own && self.contacts[link.contact].is_solid() && !kept.contains(&link.contact) {
                self.drop_contact(link.contact);
            }
        }
    }

    /// Gives each touch its depths, less `slack`.
    fn measure_depths<'a>(
        &self,
        spring: &[Patch<D>],
        touches: &[Touch<D>],
        slack: f64,
        substep: &Substep,
        depths: &'a mut Vec<Depths>,
    ) -> &'a [Depths] {
        let (movers, pressing) = (self.movers(spring[0].pair), self.pressing(spring[0].pair));
        let points = spring.iter().flat_map(|patch| patch.manifold.points());
        depths.clear();
        depths.extend(points.zip(touches).map(|(point, touch)| {
            let (closing, press) = (touch.closing_speed(&movers), pressing.dot(touch.normal));
            Depths::new(-point.distance - slack, closing, press, substep.tuning.substep)
        }));
        depths
    }

    /// The subject's acceleration against the ground's, without the springs.
    fn pressing(&self, Pair { bodies: [a, b], .. }: Pair) -> D::Vector {
        self.bodies[a].path.acceleration - self.bodies[b].path.acceleration
    }

    /// Gives the two bodies the spring's impulse for this substep. Says whether it acts at all.
    fn kick(
        &mut self,
        contact: u32,
        spring: &[Patch<D>],
        touches: &mut Vec<Touch<D>>,
        depths: &mut Vec<Depths>,
        substep: &mut Substep,
    ) -> bool {
        let (Patch { pair, size, manifold, .. }, length) = (spring[0], substep.tuning.substep);
        let gap = spring.iter().map(|patch| patch.gap).fold(f64::INFINITY, f64::min);
        // An overlap that no motion has pressed in is given to the spring slowly, so the two part gently.
        let record = &mut self.contacts[contact];
        let slack = (record.core.min(-gap) - SLOW * size * length / self.step).max(0.0);
        (record.core, record.gap, record.normal) = (slack, gap, manifold.normal);

        self.measure_depths(spring, touches, slack, substep, depths);
        let is_split = spring.len() > 1 && spring.iter().all(|patch| patch.pair.parts[0] == pair.parts[0]);
        let outline = is_split.then(|| outermost(touches));
        for place in (0..touches.len()).rev() {
            if !depths[place].is_engaged() || outline.is_some_and(|outline| !outline.contains(&place)) {
                touches.remove(place);
                depths.remove(place);
            }
        }
        if touches.is_empty() {
            return gap < 0.0;
        }

        let bodies = pair.bodies.map(|index| &self.bodies[index]);
        let material = Material::between(bodies[0], bodies[1]);
        let mut movers = self.spring_movers(pair, &material);
        let (stiffness, softened) = substep.tuning.stiffness_for(lightness(bodies[0]) + lightness(bodies[1]));
        let corners =
            if bodies.iter().any(|body| body.flags.has(Flags::ROUND)) { 1 } else { 2 * (D::AXES - 1) };
        let runs_away = material.restitution > 1.0 && touches[0].velocity(&movers).length() > LARGEST;
        let each = Oscillator {
            stiffness: stiffness / touches.len().max(corners) as f64,
            mass: 1.0 / (touches.len() as f64 * central_mobility(touches, &movers)),
            damping_ratio: if runs_away { 0.0 } else { damping_ratio(material.restitution) },
        };
        let least = if slack > 0.0 { 0.0 } else { f64::NEG_INFINITY };
        for (touch, &depths) in touches.iter_mut().zip(&*depths) {
            touch.impulse = each.impulse(depths, length).max(least);
            touch.apply(&mut movers, touch.normal * touch.impulse);
        }
        rub(&mut movers, touches, &material, self.pressing(pair) * (0.5 * length), size);
        self.set_movers(pair, movers, substep);

        let age = self.now - self.contacts[contact].measured;
        if substep.is_first || age == 0.0 {
            self.log.discrete.softened += u64::from(softened);
            self.log.runaways += u64::from(runs_away);
        }
        if !self.contacts[contact].lasting && age > 1.5 * each.duration() {
            self.set_role(contact, Role::Resting);
        }
        true
    }

    pub(super) fn spring_movers(&self, pair: Pair, material: &Material) -> [Mover<D>; 2] {
        let smooth = material.friction + material.rolling_friction + material.twist_friction == 0.0;
        let mut movers = self.movers(pair);
        for (mover, index) in movers.iter_mut().zip(pair.bodies) {
            // Round-off in the normal would give a smooth ball spin.
            if smooth && self.bodies[index].flags.has(Flags::ROUND) {
                mover.inverse_inertia = D::Inertia::NONE;
            }
        }
        movers
    }

    /// Gives the pair's dynamic bodies this motion from now on.
    pub(super) fn set_movers(&mut self, pair: Pair, movers: [Mover<D>; 2], substep: &mut Substep) {
        for (index, mover) in pair.bodies.into_iter().zip(movers) {
            if self.bodies[index].is_dynamic() {
                self.fly_to(index, self.now);
                (self.bodies[index].path.velocity, self.bodies[index].spin) = (mover.velocity, mover.spin);
                self.relaunch(index);
                let speed = self.bodies[index].path.top_speed(self.step_end - self.now);
                substep.top_speed = substep.top_speed.max(speed);
            }
        }
    }
}

/// The places of up to four touches that span the rest. Those that a seam adds would shift the load.
fn outermost<D: Dimension>(touches: &[Touch<D>]) -> [usize; 4] {
    let best = |score: &dyn Fn(D::Vector) -> f64| {
        let scores = touches.iter().map(|touch| score(touch.arms[0])).enumerate();
        scores.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place)
    };
    let farthest_from = |place: usize| best(&|arm| (arm - touches[place].arms[0]).length_squared());
    let first = farthest_from(0);
    let second = farthest_from(first);
    if D::AXES == 2 {
        return [first, second, first, second];
    }
    let diagonal = touches[second].arms[0] - touches[first].arms[0];
    let across = D::Vector::from_3d(diagonal.to_3d().cross(touches[0].normal.to_3d()));
    [first, second, best(&|arm| arm.dot(across)), best(&|arm| -arm.dot(across))]
}

/// The change of closing speed per unit of impulse, at the middle of the touches.
fn central_mobility<D: Dimension>(touches: &[Touch<D>], movers: &[Mover<D>; 2]) -> f64 {
    let middle = |side: usize| {
        touches.iter().fold(D::Vector::ZERO, |sum, touch| sum + touch.arms[side]) / touches.len() as f64
    };
    Touch::new([0, 1].map(middle), touches[0].normal).mobility(movers, touches[0].normal)
}

/// Friction against sliding, rolling and twisting, as far as the touches' impulses allow.
///
/// `gain` is what the subject gains on the ground in half a substep. Stopping that in advance leaves no creep.
fn rub<D: Dimension>(
    movers: &mut [Mover<D>; 2],
    touches: &[Touch<D>],
    material: &Material,
    gain: D::Vector,
    size: f64,
) {
    for touch in touches.iter().filter(|touch| material.friction * touch.impulse > 0.0) {
        let slip = split(touch.velocity(movers) - gain, touch.normal).1;
        if let Some(direction) = slip.try_normalize() {
            let stopping = slip.length() / touch.mobility(movers, direction);
            touch.apply(movers, -direction * stopping.min(material.friction * touch.impulse));
        }
    }

    let load = size * touches.iter().map(|touch| touch.impulse).sum::<f64>();
    if load * (material.rolling_friction + material.twist_friction) <= 0.0 {
        return;
    }
    let (twisting, rolling) = split((movers[1].spin - movers[0].spin).to_axis(), touches[0].normal.to_3d());
    for (spin, coefficient) in [(rolling, material.rolling_friction), (twisting, material.twist_friction)] {
        let axis = D::Spin::from_axis(spin.normalize_or_zero());
        let mobility = axis.inner((movers[0].inverse_inertia + movers[1].inverse_inertia).times(axis));
        if mobility > 0.0 {
            let brake = axis * (spin.length() / mobility).min(coefficient * load);
            movers[0].twist(brake);
            movers[1].twist(-brake);
        }
    }
}
