//! A shell against any bounded core. Each of its [duties](Duty) measures a few points of that core.
//!
//! A shell has no inside. A point counts as through it when the way there from the middle of its core crosses it.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;
use smallvec::SmallVec;

use super::closed::nearest_point;
use super::manifold::{Manifold, ManifoldPoint, manifold as convex_manifold};
use super::pair::{anchor, axis_of};
use super::separation::{Separation, of_cores};
use crate::math::{Dimension, Pose, Rotation, Vector};
use crate::shape::{Convex, Core, Duty, Shell, ShellForm};
use crate::sort::Sort;
use crate::tolerance::{CLIMB_STEPS, KEPT_NORMAL_COSINE, LYING_FLAT, NEAR_TOUCH, ROUND_OFF};

/// Each leaves 0.618 of the stretch of a rim that holds the nearest point: a ten millionth in all.
const GOLDEN_STEPS: usize = 34;

/// The shell of a pair, the other part, and whether the shell is the second. A plane meets a shell as it would its hull.
#[inline(always)]
pub(crate) fn with_shell<'a, 'b, D: Dimension>(
    a: &'a Convex<'b, D>,
    b: &'a Convex<'b, D>,
) -> Option<(&'a Shell<D>, &'a Convex<'b, D>, bool)> {
    match (&a.core, &b.core) {
        (Core::Plane { .. }, _) | (_, Core::Plane { .. }) => None,
        (Core::Shell(shell), _) => Some((shell, b, false)),
        (_, Core::Shell(shell)) => Some((shell, a, true)),
        _ => None,
    }
}

/// From the shell to the core. The distance is infinite if the duty has nothing to do with such a core.
#[inline(never)]
pub(super) fn separation<D: Dimension>(shell: &Shell<D>, core: &Core<D>) -> Separation<D> {
    let mut nearest = Separation {
        distance: f64::INFINITY,
        normal: D::Vector::unit(1),
        point_a: shell.pose.position,
        point_b: anchor(core),
    };
    for_each_touch(shell, core, |_, found| {
        nearest = if found.distance < nearest.distance { found } else { nearest }
    });
    nearest
}

/// The shell is part A unless it `is_second`.
#[inline(never)]
pub(super) fn manifold<D: Dimension>(
    shell: &Shell<D>,
    other: &Convex<D>,
    is_second: bool,
    margin: f64,
) -> Manifold<D> {
    let (mut points, mut nearest) = (SmallVec::<[ManifoldPoint<D>; 4]>::new(), None::<Separation<D>>);
    for_each_touch(shell, &other.core, |id, found| {
        let found = found.rounded(0.0, other.radius);
        nearest = nearest.filter(|nearest| nearest.distance <= found.distance).or(Some(found));
        let Separation { distance, point_a, point_b, .. } = if is_second { found.flipped() } else { found };
        points.extend((distance <= margin).then_some(ManifoldPoint { point_a, point_b, distance, id }));
    });
    let Some(nearest) = nearest else { return Manifold::empty(D::Vector::unit(1)) };
    let normal = if is_second { -nearest.normal } else { nearest.normal };
    let on_shell = shell.pose.inverse_transform_point(nearest.point_a);
    let facing = shell.pose.transform_vector(shell.outward(on_shell)).dot(nearest.normal);
    if shell.duty == Duty::Side
        && shell.form == ShellForm::Tube
        && facing > KEPT_NORMAL_COSINE
        && !points.is_empty()
    {
        // What lies on the outside of a tube touches it along a line, as it would a cylinder.
        let core = Core::Cylinder { pose: shell.pose, radius: shell.radius, half_length: shell.span };
        let solid = &Convex { core, radius: 0.0 };
        let [a, b] = if is_second { [other, solid] } else { [solid, other] };
        let line = convex_manifold(a, b, margin, None);
        if line.normal.dot(normal) > KEPT_NORMAL_COSINE && !line.points().is_empty() {
            return line;
        }
    }
    let mut manifold = Manifold::empty(normal);
    points.order_stably_by(|a, b| a.distance.total_cmp(&b.distance));
    points.into_iter().take(2 * (D::AXES - 1)).for_each(|point| manifold.push(point));
    manifold.hollowness = if is_second && facing < -LYING_FLAT { (1.0 / shell.radius) as f32 } else { 0.0 };
    manifold
}

/// Visits the separation from the shell to each point of the core that the duty is about, with a number for it.
fn for_each_touch<D: Dimension>(shell: &Shell<D>, core: &Core<D>, mut visit: impl FnMut(u32, Separation<D>)) {
    match (shell.duty, core) {
        (Duty::Corners(0), Core::Point(centre)) => visit(0, to_point(shell, *centre, *centre)),
        (Duty::Side, Core::Shell(other)) if other.duty == Duty::Side => visit(0, to_shell(shell, other)),
        (_, Core::Point(_) | Core::Shell(_) | Core::Plane { .. }) => {}
        (Duty::Corners(class), _) => {
            let middle = middle(core);
            for_each_corner(shell, core, class.into(), |id, corner| {
                visit(id, to_point(shell, corner, middle))
            });
        }
        (Duty::Side, _) => {
            let (centre, half) = (shell.pose.position, axis_of(&shell.pose, 1) * shell.span);
            let innermost = match shell.form {
                ShellForm::Tube => of_cores(&Core::Segment([centre - half, centre + half]), core).point_b,
                _ => nearest_point(core, centre),
            };
            visit(0, to_point(shell, innermost, middle(core)));
        }
        (Duty::Rim(piece), _) => visit(0, from_rim(shell, piece, core)),
    }
}

/// A point well within the core.
fn middle<D: Dimension>(core: &Core<D>) -> D::Vector {
    let mean = |points: &[D::Vector]| {
        points.iter().fold(D::Vector::ZERO, |sum, &point| sum + point) / points.len() as f64
    };
    match core {
        Core::Segment(ends) => mean(ends),
        Core::Triangle(corners) => mean(corners),
        Core::Hull { pose, polytope } => pose.transform_point(mean(&polytope.vertices)),
        _ => anchor(core),
    }
}

/// Visits the corners whose number leaves the remainder `class`. Those of a round core are where it reaches farthest
/// from the shell's centre or axis, from several starts.
fn for_each_corner<D: Dimension>(
    shell: &Shell<D>,
    core: &Core<D>,
    class: usize,
    mut visit: impl FnMut(u32, D::Vector),
) {
    let away = |point: D::Vector| {
        shell.pose.transform_vector(shell.radial(shell.pose.inverse_transform_point(point)))
    };
    let sign = |bit: usize| if class >> bit & 1 == 0 { -1.0 } else { 1.0 };
    let listed = |points: &[D::Vector], visit: &mut dyn FnMut(u32, D::Vector)| {
        points
            .iter()
            .zip(0..)
            .skip(class)
            .step_by(Shell::<D>::CORNER_DUTIES.into())
            .for_each(|(&point, id)| visit(id, point));
    };
    match *core {
        Core::Segment(ends) => listed(&ends, &mut visit),
        Core::Triangle(corners) => listed(&corners, &mut visit),
        Core::Hull { pose, polytope } => {
            listed(&polytope.vertices, &mut |id, vertex| visit(id, pose.transform_point(vertex)))
        }
        Core::Box { pose, half_extents } => {
            visit(0, pose.transform_point(half_extents * D::Vector::from_fn(sign)))
        }
        Core::Ellipsoid { pose, radii } if class < 2 * D::AXES => {
            let start = pose.transform_point(D::Vector::unit(class / 2) * radii * sign(0));
            visit(0, core.climb(start, away));
        }
        Core::Cylinder { pose, radius, half_length } if class < 4 => {
            let centre = pose.position + axis_of(&pose, 1) * (half_length * sign(0));
            let rim = Core::Cylinder { pose: Pose { position: centre, ..pose }, radius, half_length: 0.0 };
            let across = pose.transform_vector(D::Vector::from_3d(DVec3::new(0.8, 0.0, 0.6)));
            visit(0, rim.climb(centre + across * (radius * sign(1)), away));
        }
        // A coin lies in a bowl on all of a rim, and needs points all round it.
        Core::Cylinder { pose, radius, half_length } => {
            let height = half_length.copysign(away(pose.position).dot(axis_of(&pose, 1)));
            let across = radius * FRAC_1_SQRT_2;
            visit(
                0,
                pose.transform_point(D::Vector::from_3d(DVec3::new(
                    across * sign(0),
                    height,
                    across * sign(1),
                ))),
            );
        }
        _ => {}
    }
}

/// From the whole shell to a point of a core that has this `middle`.
fn to_point<D: Dimension>(shell: &Shell<D>, point: D::Vector, middle: D::Vector) -> Separation<D> {
    let (local, way) =
        (shell.pose.inverse_transform_point(point), shell.pose.rotation.unrotate(point - middle));
    let (outward, height) = (shell.outward(local), shell.radial(local).length() - shell.radius);
    let noise = 4.0 * ROUND_OFF * (shell.reach() + local.length());
    let last_crossing =
        shell.crossings(local, way).rfind(|time| (-1.0..=0.0).contains(time)).map(|time| local + way * time);
    // The side of the surface that the core is on.
    let side = match last_crossing {
        _ if height.abs() <= noise && way != D::Vector::ZERO => -way.dot(outward).signum(),
        Some(crossing) => -way.dot(shell.outward(crossing)).signum(),
        None => height.signum(),
    };
    let (normal, distance) = match (shell.covers(local, 0.0), last_crossing) {
        (true, None) => (outward * side, height * side),
        (true, Some(_)) if height * side <= noise => (outward * side, height * side),
        (_, Some(crossing)) => (shell.outward(crossing) * side, -(local - crossing).length()),
        (false, None) => {
            let offset = local - shell.nearest(local);
            (offset.try_normalize().unwrap_or(outward), offset.length())
        }
    };
    Separation::from_b(point, shell.pose.transform_vector(normal), distance)
}

/// By a golden-section search about the best of a few places. The middle wins a tie, as under a flat face.
fn from_rim<D: Dimension>(shell: &Shell<D>, piece: u8, core: &Core<D>) -> Separation<D> {
    let measure = |along: f64| {
        (along, of_cores(&Core::Point(shell.pose.transform_point(shell.rim_point(piece, along))), core))
    };
    let noise = 4.0 * ROUND_OFF * (shell.reach() + shell.pose.position.length());
    let mut best = measure(0.0);
    for next in [-1.0, -0.5, 0.5, 1.0].map(measure) {
        best = if next.1.distance < best.1.distance - noise { next } else { best };
    }
    let (mut low, mut high) = ((best.0 - 0.5).max(-1.0), (best.0 + 0.5).min(1.0));
    for _ in 0..GOLDEN_STEPS {
        let is_below = best.0 - low > high - best.0;
        let next = measure(best.0 + 0.382 * (if is_below { low } else { high } - best.0));
        if next.1.distance < best.1.distance - noise {
            *(if is_below { &mut high } else { &mut low }) = best.0;
            best = next;
        } else {
            *(if is_below { &mut low } else { &mut high }) = next.0;
        }
    }
    best.1
}

/// Two shells, by projecting from one to the other and back, from starts all round. Crossing ones have no depth.
fn to_shell<D: Dimension>(shell: &Shell<D>, other: &Shell<D>) -> Separation<D> {
    let onto = |shell: &Shell<D>, point| {
        shell.pose.transform_point(shell.nearest(shell.pose.inverse_transform_point(point)))
    };
    let descend = |start: D::Vector| {
        let mut ends = [onto(shell, start), start];
        for _ in 0..4 * CLIMB_STEPS {
            let point = onto(other, ends[0]);
            let next = [onto(shell, point), point];
            if (next[1] - next[0]).length() >= (ends[1] - ends[0]).length() {
                break;
            }
            ends = next;
        }
        ends
    };
    let between = other.pose.position - shell.pose.position;
    let around = (0..3_u32.pow(D::AXES as u32))
        .map(|code| D::Vector::from_fn(|axis| f64::from(code / 3_u32.pow(axis as u32) % 3) - 1.0));
    let found = around.chain([between, -between]).map(|direction| {
        descend(onto(
            other,
            other.pose.position + direction.try_normalize().unwrap_or(direction) * other.reach(),
        ))
    });
    let gap = |ends: &[D::Vector; 2]| (ends[1] - ends[0]).length();
    let [point_a, point_b] = found.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default();
    let outward = shell.pose.transform_vector(shell.outward(shell.pose.inverse_transform_point(point_a)));
    let distance =
        Some(gap(&[point_a, point_b])).filter(|&gap| gap > NEAR_TOUCH * shell.radius.min(other.radius));
    Separation::from_a(
        point_a,
        distance.map_or(outward, |gap| (point_b - point_a) / gap),
        distance.unwrap_or(0.0),
    )
}
