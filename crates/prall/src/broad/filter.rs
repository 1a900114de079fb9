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

/// Whether layers, `ignores`, `target` and joints let the two meet.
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
        && !(first.support.is_some() && second.support.is_some() && are_joined(first, second, [a, b]))
}

/// Whether a joint between the two keeps them from meeting.
#[inline]
fn are_joined<D: Dimension>(first: &BodyState<D>, second: &BodyState<D>, [a, b]: [u32; 2]) -> bool {
    let (own, others) = (first.attachments(), second.attachments());
    let (fewer, other) = if own.len() <= others.len() { (own, b) } else { (others, a) };
    fewer.iter().any(|attachment| attachment.other == Some(other) && !attachment.collides)
}

/// If parts have filters of their own, the most that any two of them may do. [`part_relation`] then decides.
#[inline]
pub(crate) fn relation<D: Dimension>(bodies: &Bodies<D>, a: u32, b: u32) -> Relation {
    let (first, second) = (&bodies[a], &bodies[b]);
    if !are_matched(bodies, a, b) {
        return Relation::Ignore;
    }
    match (first.flags.has(Flags::SENSOR), second.flags.has(Flags::SENSOR)) {
        (false, false) if first.is_dynamic() || second.is_dynamic() => Relation::Collide,
        (true, false) | (false, true) if !(first.is_fixed() && second.is_fixed()) => Relation::Sense,
        (false, false)
            if (first.has_sensor_parts() || second.has_sensor_parts())
                && !(first.is_fixed() && second.is_fixed()) =>
        {
            Relation::Sense
        }
        _ => Relation::Ignore,
    }
}

/// That of one part of each of two bodies, whose [`relation`] is not [`Relation::Ignore`]. None if neither has parts
/// with filters of their own.
#[inline]
pub(crate) fn part_relation<D: Dimension>(
    bodies: &Bodies<D>,
    [a, b]: [u32; 2],
    parts: [u32; 2],
) -> Option<Relation> {
    let (first, second) = (&bodies[a], &bodies[b]);
    first.groups().or(second.groups())?;
    let (own, other) = (first.part_filter(parts[0]), second.part_filter(parts[1]));
    Some(match (own.is_sensor, other.is_sensor) {
        _ if own.layers & other.hits == 0 || other.layers & own.hits == 0 => Relation::Ignore,
        (false, false) if first.is_dynamic() || second.is_dynamic() => Relation::Collide,
        (true, false) | (false, true) => Relation::Sense,
        _ => Relation::Ignore,
    })
}
