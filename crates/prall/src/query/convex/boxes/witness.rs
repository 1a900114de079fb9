//! The points that go with the best separating axis.

use super::other::{Other, corner, offset_to_box, unit};
use super::search::{Found, Source, widest};
use crate::math::{Dimension, Vector};
use crate::query::convex::gjk::{self, Outcome, Vertex};
use crate::query::convex::pair::Axis;
use crate::query::convex::separation::Separation;

/// Tries the likely pairs of features in closed form. Each is taken only if it proves itself.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn solve<D: Dimension>(half: D::Vector, other: &impl Other<D::Vector>) -> Separation<D> {
    let Found { axis, source, noise } = widest(half, other, f64::INFINITY);
    let Axis { normal, gap } = axis;
    let is_in_box = |point| offset_to_box(half, point).abs().max_element() <= noise;

    if let Source::Edges(own, edge) = source
        && let Some(point_b) = crossing(half, other, normal, own, edge)
        && is_in_box(point_b - normal * gap)
    {
        return Separation::from_b(point_b, normal, gap);
    }
    let other_tip = other.support(-normal);
    if is_in_box(other_tip - normal * gap) {
        return Separation::from_b(other_tip, normal, gap);
    }
    let own_tip = corner(half, normal);
    if other.offset_from(own_tip + normal * gap).abs().max_element() <= noise {
        return Separation::from_a(own_tip, normal, gap);
    }

    let lowest = |normal: D::Vector| Vertex::new(corner(half, normal), other.support(-normal));
    let mut guess = normal;
    if gap > noise {
        let to_box = offset_to_box(half, other_tip);
        let (first, second) = ((other_tip + to_box, -to_box), (own_tip, other.offset_from(own_tip)));
        let (point_a, offset) =
            if first.1.length_squared() <= second.1.length_squared() { first } else { second };
        let distance = offset.length();
        guess = offset / distance;
        if distance > gap + noise && guess.dot(lowest(guess).point) >= distance - noise {
            return Separation { distance, normal: guess, point_a, point_b: point_a + offset };
        }
    }
    search(&lowest, axis, guess, noise)
}

/// The point of the other core's edge that passes over the box's edge.
#[inline(always)]
fn crossing<V: Vector>(half: V, other: &impl Other<V>, normal: V, own: usize, edge: usize) -> Option<V> {
    let [start, run] = other.edge_towards(edge, -normal);
    let sideways = V::from_3d(unit::<V>(own).to_3d().cross(normal.to_3d()));
    let share = sideways.dot(corner(half, normal) - start) / sideways.dot(run);
    (0.0..=1.0).contains(&share).then(|| start + run * share)
}

/// For parallel features, and the rare pairs that are nearest away from their tips.
#[inline(never)]
fn search<D: Dimension>(
    lowest: &impl Fn(D::Vector) -> Vertex<D::Vector>,
    axis: Axis<D::Vector>,
    guess: D::Vector,
    noise: f64,
) -> Separation<D> {
    if axis.gap >= -noise {
        let bounds = gjk::walk(lowest, guess, [axis.gap.max(0.0) + noise, f64::INFINITY], noise);
        if bounds.outcome != Outcome::Inside {
            return bounds
                .with_axis(if axis.gap >= bounds.axis.gap - noise { axis } else { bounds.axis }, noise);
        }
    }
    gjk::deepest(lowest, axis, noise)
}
