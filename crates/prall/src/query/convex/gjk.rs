//! The distance of two cores that are apart, after Gilbert, Johnson and Keerthi (1988).
//!
//! The cores are as far apart as their difference b - a is from the origin. A simplex of points of that
//! difference walks towards the origin.

use super::pair::Axis;
use super::separation::Separation;
use super::simplex::{Foot, Triangle, on_segment};
use crate::math::{Dimension, Vector};
use crate::tolerance::{GJK_ITERATIONS, GJK_STALLS};

/// A point of the difference, and the point of a that it came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex<V> {
    pub point: V,
    on_a: V,
}

impl<V: Vector> Vertex<V> {
    #[inline]
    pub fn new(on_a: V, on_b: V) -> Self {
        Self { point: on_b - on_a, on_a }
    }

    /// After b has moved.
    #[inline]
    pub fn shifted(self, by: V) -> Self {
        Self { point: self.point + by, ..self }
    }
}

/// Bounds on the distance from both sides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds<V> {
    /// The widest gap that was found.
    pub axis: Axis<V>,
    /// The least distance that was found, from `point_a` along `offset`.
    pub distance: f64,
    pub point_a: V,
    pub offset: V,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    /// The bounds have met, on a face of the difference.
    Face,
    /// The bounds have met, on an edge or a corner.
    Ridge,
    /// The bounds have not met: the distance was out of range, or round-off stopped the walk.
    Open,
    /// The cores overlap, and the upper bound says nothing.
    Inside,
}

impl<V: Vector> Bounds<V> {
    /// The points that were found, with the best normal that is known.
    pub fn with_axis<D: Dimension<Vector = V>>(&self, axis: Axis<V>, noise: f64) -> Separation<D> {
        let distance = if axis.gap >= self.distance - 2.0 * noise { axis.gap } else { self.distance };
        Separation {
            distance,
            normal: axis.normal,
            point_a: self.point_a,
            point_b: self.point_a + self.offset,
        }
    }
}

/// Walks from the unit normal `guess` until the bounds meet, or the distance is known to be at most `near` or
/// more than `far`.
/// `lowest` gives the point of the difference that is lowest along a normal.
pub(super) fn walk<V: Vector>(
    lowest: impl Fn(V) -> Vertex<V>,
    guess: V,
    range: [f64; 2],
    noise: f64,
) -> Bounds<V> {
    walk_roughly(lowest, guess, range, noise, |_| 0.0)
}

/// The same, where `leeway` tells by how much more the bounds on a given distance may differ.
#[inline]
pub(super) fn walk_roughly<V: Vector>(
    lowest: impl Fn(V) -> Vertex<V>,
    guess: V,
    [near, far]: [f64; 2],
    noise: f64,
    leeway: impl Fn(f64) -> f64,
) -> Bounds<V> {
    let first = lowest(guess);
    let mut simplex = Simplex { vertices: [first; 3], count: 1, point_a: first.on_a, offset: first.point };
    let mut distance = first.point.length();
    let mut best = Bounds {
        axis: Axis { normal: guess, gap: guess.dot(first.point) },
        distance,
        point_a: first.on_a,
        offset: first.point,
        outcome: Outcome::Open,
    };
    let mut stalls = 0;
    for _ in 0..GJK_ITERATIONS {
        if distance <= near || best.axis.gap > far || stalls == GJK_STALLS {
            break;
        }
        let normal = simplex.offset / distance;
        let next = lowest(normal);
        let axis = Axis { normal, gap: normal.dot(next.point) };
        if axis.gap >= distance - noise - leeway(distance) {
            let outcome = if simplex.count == V::AXES { Outcome::Face } else { Outcome::Ridge };
            return Bounds { axis, distance, point_a: simplex.point_a, offset: simplex.offset, outcome };
        }
        if axis.gap > best.axis.gap {
            best.axis = axis;
        }
        if !simplex.advance(next, best.axis.gap > noise, noise) {
            best.outcome = Outcome::Inside;
            break;
        }
        // A step can turn the normal by 1e-8 and shorten the distance by nothing, so a few such are allowed.
        distance = simplex.offset.length();
        if distance < best.distance {
            (best.distance, best.point_a, best.offset) = (distance, simplex.point_a, simplex.offset);
        } else {
            stalls += 1;
        }
    }
    best
}

/// The deepest points of cores whose least overlap is along `axis`: pulled just apart, those are the nearest.
pub(super) fn deepest<D: Dimension>(
    lowest: impl Fn(D::Vector) -> Vertex<D::Vector>,
    axis: Axis<D::Vector>,
    noise: f64,
) -> Separation<D> {
    let clearance = 4.0 * noise;
    let pull = axis.normal * (clearance - axis.gap);
    let pulled = |normal| lowest(normal).shifted(pull);
    Separation::from_a(
        walk(pulled, axis.normal, [2.0 * clearance, f64::INFINITY], noise).point_a,
        axis.normal,
        axis.gap,
    )
}

/// The vertices that span the point nearest to the origin so far.
struct Simplex<V> {
    vertices: [Vertex<V>; 3],
    count: usize,
    point_a: V,
    offset: V,
}

impl<V: Vector> Simplex<V> {
    /// Takes in a vertex and drops those no longer needed. False if the origin is now enclosed.
    fn advance(&mut self, next: Vertex<V>, known_apart: bool, noise: f64) -> bool {
        let [a, b, _] = self.vertices;
        let (vertices, foot) = match self.count {
            1 => {
                let (share, offset) = on_segment(a.point, next.point);
                ([a, next, next], Foot { weights: [1.0 - share, share, 0.0], offset })
            }
            2 => ([a, b, next], Triangle::new([a.point, b.point, next.point]).foot()),
            _ => match self.nearest_side(next, known_apart, noise) {
                Some(side) => side,
                None => return false,
            },
        };
        (self.count, self.point_a, self.offset) = (0, V::ZERO, foot.offset);
        for (vertex, weight) in vertices.into_iter().zip(foot.weights) {
            if weight > 0.0 {
                self.vertices[self.count] = vertex;
                self.count += 1;
                self.point_a += vertex.on_a * weight;
            }
        }
        self.count <= V::AXES
    }

    /// The nearest of the three new sides of the tetrahedron under `apex`, unless the origin is inside.
    fn nearest_side(
        &self,
        apex: Vertex<V>,
        known_apart: bool,
        noise: f64,
    ) -> Option<([Vertex<V>; 3], Foot<V>)> {
        let [a, b, c] = &self.vertices;
        let side = |index: usize| [self.vertices[index], self.vertices[[1, 2, 0][index]], apex];
        let foot_on = |[a, b, c]: [Vertex<V>; 3]| Triangle::new([a.point, b.point, c.point]).foot();
        // How far a vertex lies in front of a foot, times the foot's distance. The right foot has none there.
        let lead = |foot: &Foot<V>| {
            let height = |vertex: &Vertex<V>| foot.offset.dot(foot.offset - vertex.point);
            height(a).max(height(b)).max(height(c)).max(height(&apex))
        };
        let mut is_enclosed = !known_apart;
        for (index, opposite) in [c, a, b].into_iter().enumerate() {
            let [first, second, _] = side(index);
            let triangle = Triangle::new([first.point, second.point, apex.point]);
            let normal = triangle.normal();
            if normal.dot(opposite.point - apex.point) * normal.dot(apex.point) >= 0.0 {
                let foot = triangle.foot();
                if lead(&foot) <= 0.25 * noise * foot.offset.length() {
                    return Some((side(index), foot));
                }
                is_enclosed = false;
            }
        }
        if is_enclosed {
            return None;
        }
        // The tetrahedron is so flat that its sides have no sure outside.
        let feet = [0, 1, 2].map(|index| foot_on(side(index)));
        let least = feet.iter().map(|foot| foot.offset.length()).fold(f64::INFINITY, f64::min);
        let nearest = (0..3).filter(|&index| feet[index].offset.length() <= least + noise);
        let best = nearest.min_by(|&first, &second| lead(&feet[first]).total_cmp(&lead(&feet[second])))?;
        Some((side(best), feet[best]))
    }
}
