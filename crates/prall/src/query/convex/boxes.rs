//! A box against a box, a triangle or a segment, by separating axes in the box's own frame.
//!
//! The axes are the normals of all faces of the difference. The widest gap among them is the signed distance,
//! unless the cores are apart and nearest at an edge or a corner of the difference.

use glam::DVec3;

use super::gjk::{self, Outcome, Vertex};
use super::pair::Axis;
use super::separation::Separation;
use super::sides::quarter_turn;
use super::simplex::Triangle;
use crate::math::{Dimension, Pose, Rotation, Vector};
use crate::shape::Core;
use crate::tolerance::ROUND_OFF;

/// `None` for other kinds of core.
#[inline]
pub(super) fn separation<D: Dimension>(a: &Core<D>, b: &Core<D>) -> Option<Separation<D>> {
    let Core::Box { pose, half_extents } = a else { return None };
    let found = match b {
        Core::Box { pose: other, half_extents: half } => {
            solve(*half_extents, &Cuboid::new(pose, other, *half))
        }
        Core::Triangle(corners) => solve(*half_extents, &Corners::new(pose, corners)),
        Core::Segment(ends) => solve(*half_extents, &Corners::new(pose, ends)),
        _ => return None,
    };
    Some(found.placed(pose))
}

/// The best separating axis alone. `None` for other kinds of core.
#[inline]
pub(super) fn widest_gap<D: Dimension>(a: &Core<D>, b: &Core<D>) -> Option<Axis<D::Vector>> {
    let Core::Box { pose, half_extents } = a else { return None };
    let (axis, _) = match b {
        Core::Box { pose: other, half_extents: half } => {
            search(*half_extents, &Cuboid::new(pose, other, *half))
        }
        Core::Triangle(corners) => search(*half_extents, &Corners::new(pose, corners)),
        Core::Segment(ends) => search(*half_extents, &Corners::new(pose, ends)),
        _ => return None,
    };
    Some(Axis { normal: pose.transform_vector(axis.normal), ..axis })
}

/// The second core, in the frame of the box.
trait Other<V: Vector> {
    /// The least and greatest value of a linear function over the core.
    fn span(&self, height: impl Fn(V) -> f64) -> (f64, f64);
    fn support(&self, direction: V) -> V;
    /// The faces' unit normals, up to sign.
    fn normals(&self) -> impl Iterator<Item = V>;
    /// The edges' directions, of any length.
    fn edges(&self) -> impl Iterator<Item = V>;
    /// About the largest coordinate.
    fn scale(&self) -> f64;
}

fn solve<D: Dimension>(half: D::Vector, other: &impl Other<D::Vector>) -> Separation<D> {
    let (axis, noise) = search(half, other);
    let lowest = |normal: D::Vector| Vertex::new(corner(half, normal), other.support(-normal));
    // Most often a corner of the other core stands over a face of the box.
    let tip = Separation::<D>::from_b(other.support(-axis.normal), axis.normal, axis.gap);
    if (tip.point_a.abs() - half).max_element() <= noise {
        return tip;
    }
    if axis.gap >= -noise {
        let bounds = gjk::walk(lowest, axis.normal, axis.gap.max(0.0) + noise, noise);
        if bounds.outcome != Outcome::Inside {
            return bounds
                .with_axis(if axis.gap >= bounds.axis.gap - noise { axis } else { bounds.axis }, noise);
        }
    }
    gjk::deepest(lowest, axis, noise)
}

/// The axis with the widest gap, and the round-off of that gap. Faces win ties.
#[inline]
fn search<V: Vector>(half: V, other: &impl Other<V>) -> (Axis<V>, f64) {
    let noise = ROUND_OFF * (half.max_element() + other.scale());
    // The gap on the better side of a box that reaches so far, and that side's sign.
    let gap_of = |(low, high): (f64, f64), reach: f64| {
        if low + high >= 0.0 { (low - reach, 1.0) } else { (-high - reach, -1.0) }
    };
    let mut best = Axis { normal: V::ZERO, gap: f64::NEG_INFINITY };
    for axis in 0..V::AXES {
        let (gap, sign) = gap_of(other.span(|point| point[axis]), half[axis]);
        if gap > best.gap {
            best = Axis { normal: V::unit(axis) * sign, gap };
        }
    }
    for normal in other.normals() {
        let (gap, sign) = gap_of(other.span(|point| point.dot(normal)), half.dot(normal.abs()));
        if gap > best.gap + noise {
            best = Axis { normal: normal * sign, gap };
        }
    }
    if V::AXES == 2 {
        return (best, noise);
    }
    // Each gap is measured along the very axis that was computed, so nearly parallel edges need no threshold.
    for edge in other.edges() {
        for (i, j) in [(1, 2), (2, 0), (0, 1)] {
            let reach = half[i] * edge[j].abs() + half[j] * edge[i].abs();
            let (gap, sign) = gap_of(other.span(|point| point[j] * edge[i] - point[i] * edge[j]), reach);
            let squared = edge[i] * edge[i] + edge[j] * edge[j];
            let to_beat = best.gap + noise;
            if gap * gap.abs() > to_beat * to_beat.abs() * squared && squared.is_normal() {
                let length = squared.sqrt();
                let mut normal = DVec3::ZERO;
                (normal[i], normal[j]) = (-edge[j], edge[i]);
                best = Axis { normal: V::from_3d(normal * (sign / length)), gap: gap / length };
            }
        }
    }
    (best, noise)
}

#[inline]
fn corner<V: Vector>(half: V, direction: V) -> V {
    V::from_fn(|axis| half[axis].copysign(direction[axis]))
}

struct Cuboid<V> {
    centre: V,
    /// The third is unused in 2D.
    axes: [V; 3],
    half: V,
}

impl<V: Vector> Cuboid<V> {
    #[inline]
    fn new<D: Dimension<Vector = V>>(frame: &Pose<D>, pose: &Pose<D>, half: V) -> Self {
        let rotation = frame.rotation.inverse().after(pose.rotation);
        let axes = if D::AXES == 2 {
            let x = rotation.rotate(V::unit(0));
            [x, quarter_turn(x), V::ZERO]
        } else {
            let matrix = glam::DMat3::from_quat(rotation.to_quaternion());
            [V::from_3d(matrix.x_axis), V::from_3d(matrix.y_axis), V::from_3d(matrix.z_axis)]
        };
        Self { centre: frame.rotation.unrotate(pose.position - frame.position), axes, half }
    }
}

impl<V: Vector> Other<V> for Cuboid<V> {
    #[inline(always)]
    fn span(&self, height: impl Fn(V) -> f64) -> (f64, f64) {
        let reach = V::from_fn(|axis| height(self.axes[axis]).abs()).dot(self.half);
        let middle = height(self.centre);
        (middle - reach, middle + reach)
    }

    #[inline(always)]
    fn support(&self, direction: V) -> V {
        (0..V::AXES).fold(self.centre, |sum, axis| {
            sum + self.axes[axis] * self.half[axis].copysign(self.axes[axis].dot(direction))
        })
    }

    fn normals(&self) -> impl Iterator<Item = V> {
        self.axes[..V::AXES].iter().copied()
    }

    fn edges(&self) -> impl Iterator<Item = V> {
        self.normals()
    }

    fn scale(&self) -> f64 {
        self.centre.abs().max_element() + self.half.max_element()
    }
}

/// A segment or a triangle.
struct Corners<V, const N: usize>([V; N]);

impl<V: Vector, const N: usize> Corners<V, N> {
    #[inline]
    fn new<D: Dimension<Vector = V>>(frame: &Pose<D>, corners: &[V; N]) -> Self {
        Self(std::array::from_fn(|index| frame.rotation.unrotate(corners[index] - frame.position)))
    }
}

impl<V: Vector, const N: usize> Other<V> for Corners<V, N> {
    #[inline(always)]
    fn span(&self, height: impl Fn(V) -> f64) -> (f64, f64) {
        let first = height(self.0[0]);
        self.0[1..].iter().map(|&corner| height(corner)).fold((first, first), |(low, high), next| {
            (if next < low { next } else { low }, if next > high { next } else { high })
        })
    }

    #[inline(always)]
    fn support(&self, direction: V) -> V {
        let farther =
            |best: V, &next: &V| if next.dot(direction) > best.dot(direction) { next } else { best };
        self.0[1..].iter().fold(self.0[0], farther)
    }

    fn normals(&self) -> impl Iterator<Item = V> {
        match self.0[..] {
            [a, b, c] => Triangle::new([a, b, c]).normal().try_normalize(),
            [a, b] if V::AXES == 2 => quarter_turn(b - a).try_normalize(),
            _ => None,
        }
        .into_iter()
    }

    fn edges(&self) -> impl Iterator<Item = V> {
        (0..if N == 2 { 1 } else { N }).map(|index| self.0[(index + 1) % N] - self.0[index])
    }

    fn scale(&self) -> f64 {
        self.0.iter().fold(V::ZERO, |most, corner| most.max(corner.abs())).max_element()
    }
}
