//! The point of a segment or a triangle that is nearest to the origin.
//!
//! Regions are told apart by signs and not by comparing distances, which would lose half the digits.

use crate::math::Vector;
use crate::tolerance::ROUND_OFF;

#[derive(Clone, Copy, Debug)]
pub(super) struct Foot<V> {
    /// Of the corners. Zero for those that take no part.
    pub weights: [f64; 3],
    /// The nearest point. However short, it is at right angles to the edge or face that it lies on.
    pub offset: V,
}

/// The part of `vector` at right angles to `edge`, which must not be zero.
#[inline]
pub(super) fn reject<V: Vector>(vector: V, edge: V) -> V {
    vector - edge * (vector.dot(edge) / edge.length_squared())
}

/// The share of the way from `a` to `b`, and the point there.
#[inline]
pub(super) fn on_segment<V: Vector>(a: V, b: V) -> (f64, V) {
    let edge = b - a;
    let (before, after) = (-a.dot(edge), b.dot(edge));
    if before <= 0.0 {
        (0.0, a)
    } else if after <= 0.0 {
        (1.0, b)
    } else {
        let share = before / (before + after);
        (share, reject(a + edge * share, edge))
    }
}

/// A triangle as its longest edge and the height above it. In this form a sliver's normal stays at right
/// angles to its length, which a plain cross product of two edges does not.
pub(super) struct Triangle<V> {
    corners: [V; 3],
    /// The corners at the base's start, at its end and at the apex.
    order: [usize; 3],
    base: V,
    /// Where the apex stands over the base, from 0 to 1.
    lean: f64,
    rise: V,
}

impl<V: Vector> Triangle<V> {
    #[inline]
    pub fn new(corners: [V; 3]) -> Self {
        let [a, b, c] = corners;
        let (ab, bc, ca) = ((b - a).length_squared(), (c - b).length_squared(), (a - c).length_squared());
        let (order, base, side, longest) = if ab >= bc && ab >= ca {
            ([0, 1, 2], b - a, c - a, ab)
        } else if bc >= ca {
            ([1, 2, 0], c - b, a - b, bc)
        } else {
            ([2, 0, 1], a - c, b - c, ca)
        };
        let lean = if longest > 0.0 { side.dot(base) / longest } else { 0.0 };
        Self { corners, order, base, lean, rise: side - base * lean }
    }

    /// Whether the height is at most this share of the length.
    #[inline]
    pub fn is_thinner_than(&self, share: f64) -> bool {
        self.rise.length_squared() <= share * share * self.base.length_squared()
    }

    /// By the right-hand rule, of any length. Zero in 2D.
    #[inline]
    pub fn normal(&self) -> V {
        V::from_3d(self.base.to_3d().cross(self.rise.to_3d()))
    }

    #[inline]
    pub fn foot(&self) -> Foot<V> {
        let [start, end, apex] = self.order;
        let from_start = -self.corners[start];
        if self.is_thinner_than(ROUND_OFF) {
            return self.on_edge(start, end);
        }
        let along = from_start.dot(self.base) / self.base.length_squared();
        let of_apex = (from_start - self.base * along).dot(self.rise) / self.rise.length_squared();
        // The angles at the longest edge are acute, so it is nearest to all that lies below it.
        if of_apex <= 0.0 {
            return self.on_edge(start, end);
        }
        let of_end = along - of_apex * self.lean;
        let of_start = 1.0 - of_end - of_apex;
        let top = self.corners[apex];
        if of_end <= 0.0 && (of_start > 0.0 || top.dot(self.corners[start] - top) < 0.0) {
            return self.on_edge(start, apex);
        }
        if of_start <= 0.0 {
            return self.on_edge(end, apex);
        }
        let mut weights = [0.0; 3];
        (weights[start], weights[end], weights[apex]) = (of_start, of_end, of_apex);
        if V::AXES == 2 {
            return Foot { weights, offset: V::ZERO };
        }
        let normal = self.normal();
        Foot { weights, offset: normal * (normal.dot(top) / normal.length_squared()) }
    }

    #[inline]
    fn on_edge(&self, from: usize, to: usize) -> Foot<V> {
        let (share, offset) = on_segment(self.corners[from], self.corners[to]);
        let mut weights = [0.0; 3];
        (weights[from], weights[to]) = (1.0 - share, share);
        Foot { weights, offset }
    }
}

impl<V> Foot<V> {
    #[inline]
    pub fn is_on_face(&self) -> bool {
        self.weights.iter().all(|&weight| weight > 0.0)
    }
}
