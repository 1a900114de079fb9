//! Closed forms for a ball against a point, a segment, a triangle or a plane.
//!
//! Each function follows the ball's centre and gives the delay from the path's base time.

use glam::DVec3;

use super::roots::{fall_time, negative_stretches, root};
use crate::math::{Angular, Dimension, Each, Vector, larger, smaller};
use crate::query::convex::nearest_point;
use crate::query::path::Path;
use crate::shape::Core;
use crate::tolerance::{ROUND_OFF, SEAM, SMALLEST, TOUCH};

/// It may give a delay past the horizon.
#[inline]
pub(super) fn entry<D: Dimension>(path: &Path<D>, core: &Core<D>, radius: f64, horizon: f64) -> Option<f64> {
    match *core {
        Core::Point(point) => {
            point_entry(&Path { position: path.position - point, ..*path }, radius, horizon)
        }
        Core::Plane { point, normal } => {
            let [height, speed, acceleration] = along(path, point, normal);
            fall_time(height - radius, speed, acceleration)
        }
        Core::Segment(ends) if D::AXES == 2 => {
            let run = ends[1] - ends[0];
            let normal = D::swing(D::Spin::from_axis(DVec3::Z), run);
            let covers =
                |point: D::Vector| (0.0..=run.length_squared()).contains(&(point - ends[0]).dot(run));
            face_entry(path, ends[0], normal, radius, horizon, covers, || {
                rim_entry(path, core, &ends, radius, horizon)
            })
        }
        Core::Segment(ends) => rim_entry(path, core, &ends, radius, horizon),
        Core::Triangle(corners @ [a, b, c]) => {
            let axis = D::cross(b - a, c - a);
            let covers = |point| {
                [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| D::cross(q - p, point - p).inner(axis) > 0.0)
            };
            let normal = D::Vector::from_3d(axis.to_axis());
            face_entry(path, a, normal, radius, horizon, covers, || {
                let passes = passes_beside(path, corners, axis, radius, horizon);
                if passes { None } else { rim_entry(path, core, &corners, radius, horizon) }
            })
        }
        _ => unreachable!("other cores go to conservative advancement"),
    }
}

/// When the path comes within `radius` of the origin.
#[inline(always)]
pub(crate) fn point_entry<D: Dimension>(path: &Path<D>, radius: f64, horizon: f64) -> Option<f64> {
    point_entry_where(path, radius, horizon, |_| true)
}

/// A parabola can approach twice, so an entry that `counts` turns down may be followed by another.
#[inline(always)]
fn point_entry_where<D: Dimension>(
    path: &Path<D>,
    radius: f64,
    horizon: f64,
    counts: impl Fn(f64) -> bool,
) -> Option<f64> {
    if path.acceleration.length_squared() >= SMALLEST * SMALLEST {
        return parabola_entries(path, radius, horizon).into_iter().flatten().find(|&delay| counts(delay));
    }
    let approach = -path.position.dot(path.velocity);
    // By the cross product, not b² - 4ac: a small target far away would vanish in that difference.
    let miss = D::cross(path.position, path.velocity);
    let discriminant = path.velocity.length_squared() * radius * radius - miss.inner(miss);
    if approach <= 0.0 || discriminant <= 0.0 {
        return None;
    }
    let delay =
        (path.position.length_squared() - radius * radius).max(0.0) / (approach + discriminant.sqrt());
    counts(delay).then_some(delay)
}

/// The squared distance is a quartic. It shrinks where its derivative, a cubic, is negative.
fn parabola_entries<D: Dimension>(path: &Path<D>, radius: f64, horizon: f64) -> [Option<f64>; 2] {
    let Path { position, velocity, acceleration, .. } = *path;
    let distance = position.length();
    let noise = ROUND_OFF * distance;

    // The tangent plane that faces the ball is reached first, and that is only a quadratic.
    if distance > radius {
        let direction = position / distance;
        let earliest =
            fall_time(distance - radius - 4.0 * noise, velocity.dot(direction), acceleration.dot(direction));
        if earliest.is_none_or(|delay| delay > horizon) {
            return [None; 2];
        }
    }

    let gap = |delay: f64| {
        let offset = path.position_after(delay);
        let distance = offset.length();
        (distance - radius, offset.dot(path.velocity_after(delay)) / distance)
    };
    let derivative = [
        position.dot(velocity),
        velocity.length_squared() + position.dot(acceleration),
        1.5 * velocity.dot(acceleration),
        0.5 * acceleration.length_squared(),
    ];
    negative_stretches(derivative, horizon).each(|stretch| match stretch? {
        [begin, _] if gap(begin).0 <= 0.0 => Some(begin),
        [begin, end] => (gap(end).0 < 0.0).then(|| root(gap, [begin, end], begin, noise)),
    })
}

/// Height, speed and acceleration above a plane.
#[inline]
fn along<D: Dimension>(path: &Path<D>, point: D::Vector, normal: D::Vector) -> [f64; 3] {
    [path.position - point, path.velocity, path.acceleration].each(|vector| vector.dot(normal))
}

/// A face without thickness, solid from both sides. `covers` says whether a point lies over it.
#[inline]
fn face_entry<D: Dimension>(
    path: &Path<D>,
    corner: D::Vector,
    normal: D::Vector,
    radius: f64,
    horizon: f64,
    covers: impl Fn(D::Vector) -> bool,
    rim_entry: impl Fn() -> Option<f64>,
) -> Option<f64> {
    let Some(normal) = normal.try_normalize() else { return rim_entry() };
    let motion = along(path, corner, normal);
    let [height, speed, acceleration] = motion.each(|value| value * motion[0].signum());
    let near_side = fall_time(height - radius, speed, acceleration);
    let lands = |delay: f64| covers(path.position_after(delay));

    // Nothing of the face is reached before its plane. A ball that touches the plane already may still run
    // into the rim, unless it is leaving for good.
    let leaves = height >= radius * (1.0 - ROUND_OFF) && speed > 0.0 && near_side.is_none();
    if leaves || (height > radius && near_side.is_none_or(|delay| delay > horizon)) {
        return None;
    }
    if height > radius && near_side.is_some_and(lands) {
        return near_side;
    }
    // A parabola can also pass beside the face and come back to its far side.
    let far_side = fall_time(-height - radius, -speed, -acceleration)
        .filter(|&delay| height + (speed + 0.5 * acceleration * delay) * delay < 0.0);
    [near_side.filter(|&delay| lands(delay)), far_side.filter(|&delay| lands(delay)), rim_entry()]
        .into_iter()
        .flatten()
        .reduce(f64::min)
}

/// Whether a straight path is out of reach beyond one edge of the triangle for as long as it is near its plane, or up to
/// the horizon. `axis` is at right angles to that plane.
#[inline]
fn passes_beside<D: Dimension>(
    path: &Path<D>,
    [a, b, c]: [D::Vector; 3],
    axis: D::Spin,
    radius: f64,
    horizon: f64,
) -> bool {
    if path.acceleration != D::Vector::ZERO {
        return false;
    }
    // The wide margin covers the round-off of a sliver's normal.
    let reach = radius + SEAM * (path.position - a).abs().max((b - a).abs()).max((c - a).abs()).max_element();
    let [height, speed, _] = along(path, a, D::Vector::from_3d(axis.to_axis()));
    let width = (reach * axis.magnitude()).copysign(speed);
    let delays = [larger((-width - height) / speed, 0.0), smaller((width - height) / speed, horizon)];
    let [first, last] = delays.each(|delay| path.position + path.velocity * delay);
    [(a, b), (b, c), (c, a)].iter().fold(false, |passes, &(from, to)| {
        let inward = D::swing(axis, to - from);
        let is_beyond = |point: D::Vector| {
            let depth = inward.dot(point - from);
            -depth * depth.abs() > reach * reach * inward.length_squared()
        };
        passes | (is_beyond(first) & is_beyond(last))
    })
}

/// The corners of a segment or triangle and, in space, its edges.
fn rim_entry<D: Dimension>(
    path: &Path<D>,
    core: &Core<D>,
    corners: &[D::Vector],
    radius: f64,
    horizon: f64,
) -> Option<f64> {
    // A ball that has sunk into the face comes within reach of the rim without the gap shrinking.
    let is_nearest = |delay: f64, offset: &Path<D>| {
        let centre = path.position_after(delay);
        let slack = TOUCH * radius + ROUND_OFF * (centre.length() + offset.position.length());
        offset.position_after(delay).length() <= (centre - nearest_point(core, centre)).length() + slack
    };
    let mut first = f64::INFINITY;
    for (index, &corner) in corners.iter().enumerate() {
        let offset = Path { position: path.position - corner, ..*path };
        let entry =
            point_entry_where(&offset, radius, horizon, |delay| delay < first && is_nearest(delay, &offset));
        first = entry.unwrap_or(first);

        let run = corners[(index + 1) % corners.len()] - corner;
        if D::AXES == 2 || (corners.len() == 2 && index == 1) || run.length_squared() == 0.0 {
            continue;
        }
        // Seen along the edge, the line is a point.
        let share = run / run.length_squared();
        let [position, velocity, acceleration] = [offset.position, offset.velocity, offset.acceleration]
            .each(|vector| vector - run * vector.dot(share));
        let across = Path { position, velocity, acceleration, ..*path };
        let entry = point_entry_where(&across, radius, horizon, |delay| {
            delay < first
                && (0.0..=1.0).contains(&offset.position_after(delay).dot(share))
                && is_nearest(delay, &across)
        });
        first = entry.unwrap_or(first);
    }
    first.is_finite().then_some(first)
}
