//! The springs between a body and a surface, and their kicks.
//!
//! All manifolds with the same normal make one spring, so seams do not stiffen it. It is shared evenly among
//! the corners of a face, and each keeps its share when the face tilts, so that it gives back what it took.
//!
//! A spring has a [`Contact`](crate::step::state::Contact). There `measured` is the time of its first touch.

use super::Substep;
use super::law::{Depths, Oscillator, damping_ratio};
use super::touch::contact_of;
use super::tuning::lightness;
use crate::body::{Flags, Material};
use crate::broad::{NONE, Relation};
use crate::math::{Angular, Dimension, Image, Inertia, Twist, Vector};
use crate::response::{Rigid, Touch, split};
use crate::sort::Sort;
use crate::step::culling::Culling;
use crate::step::discrete::flight::{fly_to, relaunch};
use crate::step::discrete::search::for_each_wall_near;
use crate::step::discrete::{Discrete, StepWorkspace};
use crate::step::state::{Handler, Pair, PairManifold, Role, State};
use crate::tolerance::{CONTACT_GAP, LARGEST, SAME_FACE, SLOW};

impl<D: Dimension> Discrete<D> {
    /// One substep of the springs between two bodies, or between one and all fixed bodies.
    pub(super) fn push_apart(
        &mut self,
        state: &mut State<D>,
        culling: &mut Culling<D>,
        ([index, other], image): ([u32; 2], Image),
        substep: &mut Substep<D>,
        work: &mut StepWorkspace<D>,
        handler: &mut Option<Handler>,
    ) {
        let StepWorkspace { manifolds, touches, springs, .. } = work;
        let super::Workspace { real, spring, depths, kept, .. } = springs;
        let stride = |index: u32| {
            let body = &state.bodies[index];
            let length = substep.tuning.substep;
            (body.velocity_at(state.now).length() + body.swing() + body.path.acceleration.length() * length)
                * length
        };
        let stride = stride(index) + if other == NONE { 0.0 } else { stride(other) };
        let margin = stride + CONTACT_GAP * state.bodies[index].shape.least_thickness().min(LARGEST);

        manifolds.clear();
        if other == NONE {
            let mut last = None;
            for_each_wall_near(state, index, margin, |wall, relation, _| {
                if relation == Relation::Collide && last.replace(wall) != Some(wall) {
                    state.manifolds_between([index, wall.0], wall.1, margin, manifolds);
                }
            });
        } else {
            state.manifolds_between([index, other], image, margin, manifolds);
        }
        real.clear();
        real.extend(manifolds.iter().filter(|manifold| !manifold.is_ghost(manifolds, &state.bodies)));
        real.order_by_key(|manifold| manifold.pair);

        kept.clear();
        while let Some(normal) = real.first().map(|manifold| manifold.normal) {
            spring.clear();
            spring.push(real.remove(0));
            spring.extend(real.extract_if(.., |manifold| manifold.normal.dot(normal) >= SAME_FACE));
            touches.clear();
            spring.iter().for_each(|manifold| state.add_touches(manifold, spring[0].pair, touches));
            let contact = match contact_of(state, spring) {
                Some(contact) => contact,
                None if !measure_depths(state, spring, touches, 0.0, substep, depths)
                    .iter()
                    .any(|depths| depths.arrives()) =>
                {
                    continue;
                }
                None => match self.first_touch(state, culling, (spring, touches), stride, substep, handler) {
                    Some(contact) => contact,
                    // The manifolds no longer hold. The next substep finds them anew.
                    None => return,
                },
            };
            if kick(state, culling, contact, spring, touches, depths, substep)
                || state.contacts[contact].persistent
            {
                kept.push(contact);
            }
        }

        for place in (0..state.bodies[index].links().len()).rev() {
            let link = state.bodies[index].links()[place];
            let is_own = if other == NONE {
                state.bodies[link.other].is_fixed()
            } else {
                link.other == other && state.contacts[link.contact].pair.image_from(index) == image
            };
            if is_own && state.contacts[link.contact].is_solid() && !kept.contains(&link.contact) {
                state.drop_contact(link.contact);
            }
        }
    }
}

/// Gives each touch its depths, less `slack`.
fn measure_depths<'a, D: Dimension>(
    state: &State<D>,
    spring: &[PairManifold<D>],
    touches: &[Touch<D>],
    slack: f64,
    substep: &Substep<D>,
    depths: &'a mut Vec<Depths>,
) -> &'a [Depths] {
    let (movers, pressing) = (state.movers(spring[0].pair), pressing(state, spring[0].pair));
    let points = spring.iter().flat_map(|manifold| manifold.points());
    depths.clear();
    depths.extend(points.zip(touches).map(|(point, touch)| {
        let (closing, press) = (touch.closing_speed(&movers), pressing.dot(touch.normal));
        Depths::new(-point.distance - slack, closing, press, substep.tuning.substep)
    }));
    depths
}

/// Body A's acceleration against body B's, without the springs.
fn pressing<D: Dimension>(state: &State<D>, Pair { bodies: [a, b], .. }: Pair) -> D::Vector {
    state.bodies[a].path.acceleration - state.bodies[b].path.acceleration
}

/// Gives the two bodies the spring's impulse for this substep. Says whether it acts at all.
fn kick<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    contact: u32,
    spring: &[PairManifold<D>],
    touches: &mut Vec<Touch<D>>,
    depths: &mut Vec<Depths>,
    substep: &mut Substep<D>,
) -> bool {
    let (PairManifold { pair, size, geometry, .. }, length) = (spring[0], substep.tuning.substep);
    let gap = spring.iter().map(|manifold| manifold.gap).fold(f64::INFINITY, f64::min);
    // An overlap that no motion has pressed in is given to the spring slowly, so the two part gently.
    let record = &mut state.contacts[contact];
    let slack = (record.slack.min(-gap) - SLOW * size * length / state.step).max(0.0);
    (record.slack, record.gap, record.normal) = (slack, gap, geometry.normal);

    measure_depths(state, spring, touches, slack, substep, depths);
    let is_split = spring.len() > 1 && spring.iter().all(|manifold| manifold.pair.parts[0] == pair.parts[0]);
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

    let bodies = pair.bodies.map(|index| &state.bodies[index]);
    let material = state.material(pair);
    let mut movers = spring_movers(state, pair, &material);
    let (stiffness, softened) = substep.tuning.stiffness_for(lightness(bodies[0]) + lightness(bodies[1]));
    let corners = if bodies.iter().any(|body| body.flags.has(Flags::ROUND)) { 1 } else { 2 * (D::AXES - 1) };
    let runs_away = material.restitution > 1.0 && touches[0].velocity(&movers).length() > LARGEST;
    let each = Oscillator {
        stiffness: stiffness / touches.len().max(corners) as f64,
        mass: 1.0 / (touches.len() as f64 * central_inverse_effective_mass(touches, &movers)),
        damping_ratio: if runs_away { 0.0 } else { damping_ratio(material.restitution) },
    };
    let least = if slack > 0.0 { 0.0 } else { f64::NEG_INFINITY };
    for (touch, &depths) in touches.iter_mut().zip(&*depths) {
        touch.impulse = each.impulse(depths, length).max(least);
        touch.apply(&mut movers, touch.normal * touch.impulse);
    }
    rub(&mut movers, touches, &material, pressing(state, pair) * (0.5 * length), size);
    set_movers(state, culling, pair, movers, substep);

    let age = state.now - state.contacts[contact].measured;
    if substep.is_first || age == 0.0 {
        state.log.discrete.softened += u64::from(softened);
        state.log.runaways += u64::from(runs_away);
    }
    if !state.contacts[contact].persistent && age > 1.5 * each.duration() {
        state.set_role(contact, Role::Resting);
        state.make_persistent(contact);
    }
    true
}

pub(super) fn spring_movers<D: Dimension>(
    state: &State<D>,
    pair: Pair,
    material: &Material,
) -> [Rigid<D>; 2] {
    let smooth = material.friction + material.rolling_friction + material.twist_friction == 0.0;
    let mut movers = state.movers(pair);
    for (mover, index) in movers.iter_mut().zip(pair.bodies) {
        // Round-off in the normal would give a smooth ball spin.
        if smooth && state.bodies[index].flags.has(Flags::ROUND) {
            mover.inverse_inertia = D::Inertia::NONE;
        }
    }
    movers
}

/// Gives the pair's dynamic bodies this motion from now on.
pub(super) fn set_movers<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    pair: Pair,
    movers: [Rigid<D>; 2],
    substep: &mut Substep<D>,
) {
    for (index, mover) in pair.bodies.into_iter().zip(movers) {
        if state.bodies[index].is_dynamic() {
            fly_to(state, culling, index, state.now);
            let body = &mut state.bodies[index];
            let change =
                Twist { linear: mover.velocity - body.path.velocity, angular: mover.spin - body.spin };
            (body.path.velocity, body.spin) = (mover.velocity, mover.spin);
            if body.is_linked() {
                substep.kicks.push((index, change));
            } else {
                relaunch(state, index);
            }
            let speed = state.bodies[index].path.top_speed(state.step_end - state.now);
            substep.top_speed = substep.top_speed.max(speed);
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
fn central_inverse_effective_mass<D: Dimension>(touches: &[Touch<D>], movers: &[Rigid<D>; 2]) -> f64 {
    let middle = |side: usize| {
        touches.iter().fold(D::Vector::ZERO, |sum, touch| sum + touch.arms[side]) / touches.len() as f64
    };
    Touch::new([0, 1].map(middle), touches[0].normal).inverse_effective_mass(movers, touches[0].normal)
}

/// Friction against sliding, rolling and twisting, as far as the touches' impulses allow.
///
/// `gain` is what body A gains on body B in half a substep. Stopping that in advance leaves no creep.
fn rub<D: Dimension>(
    movers: &mut [Rigid<D>; 2],
    touches: &[Touch<D>],
    material: &Material,
    gain: D::Vector,
    size: f64,
) {
    for touch in touches.iter().filter(|touch| material.friction * touch.impulse > 0.0) {
        let slip = split(touch.velocity(movers) - gain, touch.normal).1;
        if let Some(direction) = slip.try_normalize() {
            let stopping = slip.length() / touch.inverse_effective_mass(movers, direction);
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
        let inverse_effective_mass =
            axis.inner((movers[0].inverse_inertia + movers[1].inverse_inertia).times(axis));
        if inverse_effective_mass > 0.0 {
            let brake = axis * (spin.length() / inverse_effective_mass).min(coefficient * load);
            movers[0].twist(brake);
            movers[1].twist(-brake);
        }
    }
}
