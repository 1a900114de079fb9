//! The second core, in the frame of the box.

use glam::DVec3;

use crate::math::{Dimension, Pose, Rotation, Vector};
use crate::query::convex::pair::{axes_of, largest};
use crate::query::convex::sides::quarter_turn;
use crate::query::convex::simplex::{Triangle, on_segment};

/// A pose with its rotation as a matrix, which is faster for more than two vectors.
#[derive(Clone, Copy)]
pub(super) struct Frame<V> {
    pub origin: V,
    pub axes: [V; 3],
}

impl<V: Vector> Frame<V> {
    #[inline(always)]
    pub fn new<D: Dimension<Vector = V>>(pose: &Pose<D>) -> Self {
        Self { origin: pose.position, axes: axes_of::<D>(pose.rotation) }
    }

    #[inline(always)]
    pub fn inner(&self, vector: V) -> V {
        V::from_fn(|axis| self.axes[axis].dot(vector))
    }

    #[inline(always)]
    pub fn outer(&self, vector: V) -> V {
        let [x, y, z] = self.axes;
        let flat = x * vector[0] + y * vector[1];
        if V::AXES == 2 { flat } else { flat + z * vector[2] }
    }
}

pub(super) trait Other<V: Vector> {
    /// The number of directions that its edges have.
    const EDGES: usize;

    /// For each component of a linear map, how far the core's image stays from zero.
    fn clearance(&self, map: impl Fn(V) -> V) -> V;
    /// The clearance at right angles to an edge and to each of the frame's axes.
    #[inline(always)]
    fn clearance_across(&self, edge: usize) -> V {
        self.clearance(|point| cross(self.edge(edge), point))
    }
    /// Positive if the core reaches farther along `direction` than against it.
    fn side(&self, direction: V) -> f64;
    /// Its face with the widest gap to the box, up to sign, and that gap.
    fn best_face(&self, half: V) -> (V, f64);
    /// Of any length.
    fn edge(&self, index: usize) -> V;
    /// The start and the run of the edge with that index that lies farthest along `direction`.
    fn edge_towards(&self, index: usize, direction: V) -> [V; 2];
    fn support(&self, direction: V) -> V;
    /// From the point to the core. Zero inside.
    fn offset_from(&self, point: V) -> V;
    /// About the largest coordinate.
    fn scale(&self) -> f64;
}

#[inline(always)]
fn cross<V: Vector>(a: V, b: V) -> V {
    V::from_3d(a.to_3d().cross(b.to_3d()))
}

#[inline(always)]
pub(super) fn corner<V: Vector>(half: V, direction: V) -> V {
    V::from_fn(|axis| half[axis].copysign(direction[axis]))
}

/// From a point to a box about the origin.
#[inline(always)]
pub(super) fn offset_to_box<V: Vector>(half: V, point: V) -> V {
    point.max(-half).min(half) - point
}

#[derive(Clone, Copy)]
pub(super) struct Cuboid<V> {
    pub frame: Frame<V>,
    pub half: V,
}

impl<V: Vector> Cuboid<V> {
    #[inline(always)]
    pub fn new<D: Dimension<Vector = V>>(frame: &Frame<V>, outer: &Pose<D>, pose: &Pose<D>, half: V) -> Self {
        let axes = axes_of::<D>(outer.rotation.inverse().after(pose.rotation));
        Self { frame: Frame { origin: frame.inner(pose.position - outer.position), axes }, half }
    }

    /// The box about the origin with these half extents, in this one's frame.
    #[inline(always)]
    pub fn inverse(&self, half: V) -> Self {
        let row = |axis: usize| V::from_fn(|own| self.frame.axes[own].to_3d()[axis]);
        let frame = Frame { origin: -self.frame.inner(self.frame.origin), axes: [row(0), row(1), row(2)] };
        Self { frame, half }
    }

    /// Along each of its own axes, to the box about the origin.
    #[inline(always)]
    pub fn face_gaps(&self, half: V) -> V {
        let reach = V::from_fn(|axis| self.frame.axes[axis].abs().dot(half));
        self.frame.inner(self.frame.origin).abs() - self.half - reach
    }
}

impl<V: Vector> Other<V> for Cuboid<V> {
    const EDGES: usize = 3;

    #[inline(always)]
    fn clearance(&self, map: impl Fn(V) -> V) -> V {
        let [x, y, z] = self.frame.axes;
        let spans = Frame { origin: V::ZERO, axes: [map(x).abs(), map(y).abs(), map(z).abs()] };
        map(self.frame.origin).abs() - spans.outer(self.half)
    }

    /// The three edges share their three cross products.
    #[inline(always)]
    fn clearance_across(&self, edge: usize) -> V {
        let axes = &self.frame.axes;
        let span =
            |other: usize| cross(axes[edge.min(other)], axes[edge.max(other)]).abs() * self.half[other];
        cross(axes[edge], self.frame.origin).abs() - (span((edge + 1) % 3) + span((edge + 2) % 3))
    }

    #[inline(always)]
    fn side(&self, direction: V) -> f64 {
        self.frame.origin.dot(direction)
    }

    #[inline(always)]
    fn best_face(&self, half: V) -> (V, f64) {
        let (axis, gap) = largest(self.face_gaps(half));
        (self.frame.axes[axis], gap)
    }

    #[inline(always)]
    fn edge(&self, index: usize) -> V {
        self.frame.axes[index]
    }

    #[inline(always)]
    fn edge_towards(&self, index: usize, direction: V) -> [V; 2] {
        let along = unit::<V>(index) * self.half;
        let middle = corner(self.half - along, self.frame.inner(direction));
        [self.frame.origin + self.frame.outer(middle - along), self.frame.outer(along * 2.0)]
    }

    #[inline(always)]
    fn support(&self, direction: V) -> V {
        self.frame.origin + self.frame.outer(corner(self.half, self.frame.inner(direction)))
    }

    #[inline(always)]
    fn offset_from(&self, point: V) -> V {
        self.frame.outer(offset_to_box(self.half, self.frame.inner(point - self.frame.origin)))
    }

    #[inline(always)]
    fn scale(&self) -> f64 {
        (self.frame.origin.abs() + self.half).max_element()
    }
}

/// [`Vector::unit`] from a table, without branches.
#[inline(always)]
pub(super) fn unit<V: Vector>(axis: usize) -> V {
    V::from_3d(DVec3::AXES[axis])
}

/// A segment or a triangle.
pub(super) struct Corners<V, const N: usize>([V; N]);

impl<V: Vector, const N: usize> Corners<V, N> {
    #[inline(always)]
    pub fn new(frame: &Frame<V>, corners: &[V; N]) -> Self {
        let mut local = *corners;
        for corner in &mut local {
            *corner = frame.inner(*corner - frame.origin);
        }
        Self(local)
    }

    /// A segment's last end counts twice.
    #[inline(always)]
    fn three(&self) -> [V; 3] {
        [self.0[0], self.0[1], self.0[N - 1]]
    }

    #[inline(always)]
    fn span(&self, direction: V) -> (f64, f64) {
        let [a, b, c] = self.three();
        let heights = DVec3::new(a.dot(direction), b.dot(direction), c.dot(direction));
        (Vector::min_element(heights), Vector::max_element(heights))
    }
}

impl<V: Vector, const N: usize> Other<V> for Corners<V, N> {
    const EDGES: usize = if N == 2 { 1 } else { N };

    #[inline(always)]
    fn clearance(&self, map: impl Fn(V) -> V) -> V {
        let [a, b, c] = self.three();
        let (a, b, c) = (map(a), map(b), map(c));
        a.min(b).min(c).max(-a.max(b).max(c))
    }

    #[inline(always)]
    fn side(&self, direction: V) -> f64 {
        let (low, high) = self.span(direction);
        low + high
    }

    #[inline(always)]
    fn best_face(&self, half: V) -> (V, f64) {
        let normal = match (N, V::AXES) {
            (3, _) => Triangle::new(self.three()).normal().try_normalize(),
            (_, 2) => quarter_turn(self.edge(0)).try_normalize(),
            _ => None,
        };
        normal.map_or((V::ZERO, f64::NEG_INFINITY), |normal| {
            let (low, high) = self.span(normal);
            (normal, low.max(-high) - half.dot(normal.abs()))
        })
    }

    #[inline(always)]
    fn edge(&self, index: usize) -> V {
        self.0[(index + 1) % N] - self.0[index]
    }

    #[inline(always)]
    fn edge_towards(&self, index: usize, _: V) -> [V; 2] {
        [self.0[index], self.edge(index)]
    }

    #[inline(always)]
    fn support(&self, direction: V) -> V {
        let [a, b, c] = self.three();
        self.three()[largest(DVec3::new(a.dot(direction), b.dot(direction), c.dot(direction))).0]
    }

    #[inline]
    fn offset_from(&self, point: V) -> V {
        let [a, b, c] = self.three();
        if N == 2 {
            on_segment(a - point, b - point).1
        } else {
            Triangle::new([a - point, b - point, c - point]).foot().offset
        }
    }

    #[inline(always)]
    fn scale(&self) -> f64 {
        let [a, b, c] = self.three();
        a.abs().max(b.abs()).max(c.abs()).max_element()
    }
}
