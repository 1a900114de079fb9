//! The way out for a body that was put deep into a surface of many parts.
//!
//! Each part alone would push it out by the shortest way, which at a seam leads into the next part. So where the
//! parts disagree, one contact pushes along the axis that takes the body out of all of them soonest.

use smallvec::SmallVec;

use crate::math::{Dimension, Each, Vector};
use crate::query::convex::{Manifold, ManifoldPoint, for_each_axis, gap_along};
use crate::step::state::{Pair, PairManifold, Standing, State, placed_parts};
use crate::tolerance::{CORE, HIDING_CONTACTS, LOADED_OVERLAP, MOST_OVERLAPS, SAME_FACE, SAME_SIDE, SEAM};

/// Says whether it has replaced the manifolds.
pub(super) fn dig_out<D: Dimension>(
    state: &State<D>,
    contacts: &[u32],
    manifolds: &mut [PairManifold<D>],
) -> bool {
    let Some((pair, axis, gap)) = way_out(state, contacts, manifolds) else { return false };
    let centre = state.bodies[pair.bodies[0]].centre_at(state.now);
    for manifold in manifolds.iter_mut().filter(|manifold| manifold.gap.is_finite()) {
        manifold.standing = if manifold.pair == pair { Standing::Own } else { Standing::Hidden };
        if manifold.pair == pair {
            let point = ManifoldPoint { point_a: centre, point_b: centre, distance: gap, id: 0 };
            manifold.geometry = Manifold::spanning(axis, &[point], manifold.size);
        }
    }
    true
}

/// The deepest pair, and an axis from A to B with the gap along it. None if the parts can be left to themselves.
fn way_out<D: Dimension>(
    state: &State<D>,
    contacts: &[u32],
    manifolds: &[PairManifold<D>],
) -> Option<(Pair, D::Vector, f64)> {
    let [a, b] = manifolds[0].pair.bodies.each(|index| &state.bodies[index]);
    // Only the user puts a body into an overlap for which nothing has paid.
    if !a.support.as_ref().is_some_and(|support| support.credit == f64::INFINITY) {
        return None;
    }
    let is_unguarded = contacts.iter().any(|&contact| state.contacts[contact].core.is_none());
    let depth = if is_unguarded { SEAM } else { LOADED_OVERLAP };
    let sunk = manifolds.iter().filter(|manifold| manifold.gap < -depth * manifold.size);
    let sunk: SmallVec<[_; 8]> = sunk.take(MOST_OVERLAPS).collect();
    let deepest = sunk.iter().min_by(|a, b| a.gap.total_cmp(&b.gap))?;
    let disagree = sunk.iter().any(|a| sunk.iter().any(|b| a.normal.dot(b.normal) < -SAME_SIDE));
    if !(disagree || is_unguarded || deepest.gap < -CORE * deepest.size) {
        return None;
    }

    let (axis, gap) = if b.is_fixed() {
        common_axis(state, &sunk)
    } else {
        let [pose_a, pose_b] = deepest.pair.shapes(&state.bodies, state.now).map(|(_, pose)| pose);
        let found = crate::query::distance(&a.shape, &pose_a, &b.shape, &pose_b).ok()?;
        (found.normal, found.distance)
    };
    // Between two walls that face each other, no short way leads out.
    let is_short = gap > -2.0 * f64::from(a.reach);
    let is_plain = gap > -LOADED_OVERLAP * deepest.size
        || (b.is_fixed() && sunk.iter().all(|manifold| manifold.normal.dot(axis) >= SAME_FACE));
    (is_short && !is_plain).then_some((deepest.pair, axis, gap))
}

/// The axis with the widest least gap. The fixed surface may be many bodies, so no query of two shapes can tell.
fn common_axis<D: Dimension>(state: &State<D>, sunk: &[&PairManifold<D>]) -> (D::Vector, f64) {
    let parts: SmallVec<[_; 8]> =
        sunk.iter().map(|manifold| placed_parts(&state.bodies, manifold.pair, state.now)).collect();
    let mut best = (sunk[0].normal, f64::NEG_INFINITY);
    let mut consider = |axis: D::Vector| {
        let gap = parts.iter().map(|[a, b]| gap_along(a, b, axis)).fold(f64::INFINITY, f64::min);
        best = if gap > best.1 { (axis, gap) } else { best };
    };
    sunk.iter().for_each(|manifold| consider(manifold.normal));
    for [a, b] in parts.iter().take(HIDING_CONTACTS) {
        for_each_axis(a, b, &[], |axis, _| consider(axis));
    }
    best
}
