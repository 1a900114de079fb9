//! Which pairs of bodies meet at all.

use crate::body::{Bodies, BodyState, Flags};
use crate::math::Dimension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Ignore,
    /// One reports the other's entry and exit.
    Sense,
    Collide,
}

/// Whether layers, `ignores` and `target` let the two meet.
#[inline]
pub(crate) fn are_matched<D: Dimension>(bodies: &Bodies<D>, a: u32, b: u32) -> bool {
    let (first, second) = (&bodies[a], &bodies[b]);
    let refuses = |body: &BodyState<D>, other: u32| {
        body.options.as_ref().is_some_and(|options| {
            let (id, moves) = (bodies.id(other), !bodies[other].is_fixed());
            options.ignores.binary_search(&id).is_ok()
                || (moves && options.target.is_some_and(|target| target != id))
        })
    };
    first.layers & second.hits != 0
        && second.layers & first.hits != 0
        && !refuses(first, b)
        && !refuses(second, a)
}

#[inline]
pub(crate) fn relation<D: Dimension>(bodies: &Bodies<D>, a: u32, b: u32) -> Relation {
    let (first, second) = (&bodies[a], &bodies[b]);
    if !are_matched(bodies, a, b) {
        return Relation::Ignore;
    }
    match (first.flags.has(Flags::SENSOR), second.flags.has(Flags::SENSOR)) {
        (false, false) if first.is_dynamic() || second.is_dynamic() => Relation::Collide,
        (true, false) | (false, true) if !(first.is_fixed() && second.is_fixed()) => Relation::Sense,
        _ => Relation::Ignore,
    }
}
