//! The pairs that are close at one moment, from the same sectors and rules as prediction's.

use super::flight::slot_numbers;
use crate::body::{BodyState, Flags};
use crate::broad::{Relation, relation};
use crate::math::{Aabb, Dimension, Image, Pose, Vector};
use crate::query::convex::separation;
use crate::shape::Convex;
use crate::step::culling::Culling;
use crate::step::state::{Method, State};

#[derive(Debug, Default)]
pub(super) struct Search<D: Dimension> {
    /// The answer: moving bodies whose bounding spheres are close, in no particular order.
    pub pairs: Vec<([u32; 2], Image, Relation)>,
    /// One for each slot.
    spots: Vec<Spot<D>>,
    candidates: Vec<u32>,
}

/// What the search reads of a body, kept small so that its neighbours are in the cache.
#[derive(Clone, Copy, Debug, Default)]
struct Spot<D: Dimension> {
    centre: D::Vector,
    reach: f32,
    /// It looks for its neighbours. Of two that do, the one with the lower index takes the pair.
    looks: bool,
    excluded: bool,
    /// Partial checks apply to its pairs with other slow bodies.
    slow: bool,
}

/// Finds the moving pairs that would touch now if every body were larger by `skin`.
pub(super) fn find_close_pairs<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    skin: f64,
    search: &mut Search<D>,
) {
    let Search { pairs, spots, candidates } = search;
    list_in_sectors(state, culling, spots);
    pairs.clear();
    let (mut tests, mut deferred) = (0, 0);
    for (index, spot) in (0..).zip(spots.iter()).filter(|(_, spot)| spot.looks) {
        let reach = f64::from(spot.reach) + 2.0 * skin;
        let waits = spot.slow && !has_turn(state, culling, index);
        let region = Aabb::around(spot.centre, reach);
        for image in state.bodies.images_near(&region) {
            let neighbours = match image {
                Image::HOME if skin == 0.0 => state.grid.neighbours(index, candidates),
                Image::HOME => state.grid.near(&region, candidates),
                _ => state.others_in(index, &region, image, candidates),
            };
            let centre = spot.centre - state.bodies.shift(image);
            for &other in &*neighbours {
                let neighbour = &spots[other as usize];
                if (other <= index && neighbour.looks)
                    || ((spot.excluded || neighbour.excluded) && culling.skips(state, index, other))
                {
                    continue;
                }
                if waits && neighbour.slow {
                    deferred += 1;
                    continue;
                }
                tests += 1;
                let reach = reach + f64::from(neighbour.reach);
                if (neighbour.centre - centre).length_squared() <= reach * reach {
                    match relation(&state.bodies, index, other) {
                        Relation::Ignore => {}
                        relation => pairs.push(([index, other], image, relation)),
                    }
                }
            }
        }
    }
    state.log.pair_tests += tests;
    state.log.skipped.slow_pairs += deferred;
}

fn list_in_sectors<D: Dimension>(state: &mut State<D>, culling: &mut Culling<D>, spots: &mut Vec<Spot<D>>) {
    spots.clear();
    for index in slot_numbers(state) {
        let body = &state.bodies[index];
        if !body.flags.has(Flags::PRESENT) || body.is_fixed() || body.flags.has(Flags::SIDELINED) {
            spots.push(Spot::default());
            continue;
        }
        state.grid.place(index, body, state.now);
        spots.push(Spot {
            centre: body.centre_at(state.now),
            reach: body.reach,
            looks: !body.is_asleep(),
            excluded: body.flags.has(Flags::EXCLUDED),
            slow: may_wait(state, culling, body),
        });
        state.bodies.extend_to(index, state.now);
    }
}

#[inline]
fn may_wait<D: Dimension>(state: &State<D>, culling: &Culling<D>, body: &BodyState<D>) -> bool {
    let rules = &culling.exclusions().rules;
    // A spring that acted only in some steps would not bear its load.
    let sprung = || state.method == Method::Spring && !body.links().is_empty();
    rules.share < 1.0
        && body.velocity_at(state.now).length() + body.swing() < rules.slower_than
        && !body.options().exempt
        && !sprung()
}

/// Whether the body's slow pairs are checked in this step. Turns are evenly spaced, for any share.
#[inline]
fn has_turn<D: Dimension>(state: &State<D>, culling: &Culling<D>, index: u32) -> bool {
    let turns_until = |count: f64| (count * culling.exclusions().rules.share) as u64;
    let count = f64::from(state.tick) + f64::from(index);
    turns_until(count + 1.0) > turns_until(count)
}

/// Visits the fixed parts whose boxes are within `skin` of the body's bounding sphere: their body and its image, how the
/// two relate, and a way to measure their distance from that sphere.
#[inline]
pub(super) fn for_each_wall_near<D: Dimension>(
    state: &State<D>,
    index: u32,
    skin: f64,
    mut visit: impl FnMut((u32, Image), Relation, &dyn Fn() -> f64),
) {
    let body = &state.bodies[index];
    let (centre, reach) = (body.centre_at(state.now), f64::from(body.reach));
    state.fixed.for_each_in(&state.bodies, &Aabb::around(centre, reach + skin), |wall, image| {
        let relation = relation(&state.bodies, index, wall);
        if relation == Relation::Ignore {
            return;
        }
        let BodyState { shape, path, rotation, .. } = &state.bodies[wall];
        let centre = Pose::<D> { position: path.position, rotation: *rotation }
            .inverse_transform_point(centre - state.bodies.shift(image));
        shape.for_each_part_in(&Aabb::around(centre, reach + skin), |part| {
            let point = Convex::ball(centre, 0.0);
            visit((wall, image), relation, &|| separation(&point, &shape.part(part)).distance - reach);
        });
    });
}
