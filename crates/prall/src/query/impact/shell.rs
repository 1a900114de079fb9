//! When a part meets a shell, where no tangent plane proves a miss.
//!
//! The search advances by steps that the gap cannot close in. For a ball those come from a quadratic, which on a straight
//! path is exact, so one step finds the impact. For any other part they are the gap over the top speed.

use super::gap::Pair;
use super::roots::fall_time;
use super::round::point_entry;
use super::{Finding, Moving, Search};
use crate::math::{Angular, Dimension, Each, Rotation, Vector};
use crate::query::convex::separation;
use crate::query::path::Path;
use crate::shape::{Core, Duty, Shell, ShellForm};
use crate::tolerance::{ADVANCE_ITERATIONS, ADVANCE_PRECISION, ROOT_ITERATIONS, ROUND_OFF, SHELL_STEP};

/// `a` is the shell.
#[inline(never)]
pub(super) fn first_impact<D: Dimension>(a: Moving<D>, b: Moving<D>, search: &Search) -> Option<Finding> {
    let path = b.flight.path.relative_to(&a.flight.path, search.start);
    let arms = [a, b].each(|side| side.part.arm(side.flight.pivot));
    let swings = [(a, arms[0]), (b, arms[1])].each(|(side, arm)| {
        if side.turns() && !turns_in_itself(side) { side.flight.turn_bounds().0 * arm } else { 0.0 }
    });
    let (swing, bend) = (swings[0] + swings[1], path.acceleration.length());
    let pair = Pair {
        a,
        b,
        path,
        depth: search.depth,
        rough: None,
        swing,
        bend,
        turning: [None; 2],
        limit: 0.0,
        margin: 0.0,
    };
    let gap_at = |delay: f64| {
        let [(a, _), (b, _)] = pair.placed(delay);
        separation(&a, &b).distance + search.depth
    };
    let (mut delay, mut gap) = (0.0, Some(gap_at(0.0)).filter(|gap| gap.is_finite())?);
    let precision =
        ADVANCE_PRECISION * search.size + ROUND_OFF * (arms[0] + arms[1] + path.position.length());
    let end = (search.end - search.start)
        .min(path.leaves_for_good(arms[0] + arms[1] + b.part.radius + search.depth.abs()));
    let found = |delay: f64| Some(path.time_after(delay)).filter(|&time| time <= search.horizon);
    // Parts that start in touch meet when they get deeper.
    let mut level = (gap - 4.0 * precision).min(0.0);
    for _ in 0..ADVANCE_ITERATIONS {
        if delay >= end {
            return None;
        }
        found(delay)?;
        let time_to_go = |way: f64| fall_time(way, -path.velocity_after(delay).length() - swing, -bend);
        let (exact, is_over_surface) = ball_step(&pair, delay, level).unwrap_or((0.0, false));
        if gap - level <= precision {
            let polish =
                if is_over_surface && exact * pair.top_speed(delay, delay) <= SHELL_STEP * search.size {
                    exact
                } else {
                    0.0
                };
            return found((delay + polish).min(end)).map(Finding::At);
        }
        let least = if is_over_surface { 0.0 } else { SHELL_STEP * search.size };
        // A hop that begins in touch is looked at from its middle, where it has cleared the surface.
        let step = time_to_go((gap - level).max(least))?.max(if level < 0.0 { 0.5 * exact } else { exact });
        let next = Some((delay + step).min(end)).filter(|next| next.is_finite())?;
        gap = gap_at(next);
        if gap < level - precision {
            let resolution = precision / pair.top_speed(delay, next);
            return found(last_clear([delay, next], resolution, |delay| gap_at(delay) >= level))
                .map(Finding::At);
        }
        (delay, level) = (next, if gap > 4.0 * precision { 0.0 } else { level });
    }
    found(delay).map(Finding::NotBefore)
}

/// Whether the part is a shell that its turn leaves where it is, like a drum on its axle.
fn turns_in_itself<D: Dimension>(side: Moving<D>) -> bool {
    let Core::Shell(shell) = side.part.core else { return false };
    let spin = shell
        .pose
        .rotation
        .unrotate(side.flight.rotation.unrotate(D::Vector::from_3d(side.flight.spin.to_axis())));
    let off_centre = shell.radial(shell.pose.inverse_transform_point(side.flight.pivot));
    let is_round = shell.form == ShellForm::Ball
        || (shell.form == ShellForm::Tube
            && !matches!(shell.duty, Duty::Rim(_))
            && shell.radial(spin).length() <= 16.0 * ROUND_OFF * spin.length());
    is_round && off_centre.length() <= ROUND_OFF * shell.radius
}

/// For a ball, a delay within which its gap to the whole sphere or endless tube stays above `level`, and whether it is
/// over the shell itself. None for any other part, and for a turning pair.
fn ball_step<D: Dimension>(pair: &Pair<D>, delay: f64, level: f64) -> Option<(f64, bool)> {
    let [(a, _), (b, _)] = pair.placed(delay);
    let (Core::Shell(shell), Core::Point(centre), 0.0) = (a.core, b.core, pair.swing) else { return None };
    let local = shell.pose.inverse_transform_point(centre);
    let across = |vector: D::Vector| shell.radial(shell.pose.rotation.unrotate(vector));
    let motion =
        [shell.radial(local), across(pair.path.velocity_after(delay)), across(pair.path.acceleration)];
    Some((clear_time(&shell, motion, b.radius - pair.depth + level), shell.covers(local, 0.0)))
}

/// A delay within which a point with this radial offset, velocity and acceleration stays `room` from the surface.
fn clear_time<D: Dimension>(
    shell: &Shell<D>,
    [offset, velocity, acceleration]: [D::Vector; 3],
    room: f64,
) -> f64 {
    let (distance, pull) = (offset.length(), acceleration.length());
    let or_never = |delay: Option<f64>| delay.unwrap_or(f64::INFINITY);
    if distance > shell.radius {
        let path = Path::<D> { time: 0.0, position: offset, velocity, acceleration };
        let outer = shell.radius + room;
        return if distance > outer { or_never(point_entry(&path, outer, f64::INFINITY)) } else { 0.0 };
    }
    // Half the square of the distance has the second derivative speed² + offset · acceleration.
    let inner = shell.radius - room;
    let (height, rate) = (0.5 * (inner - distance) * (inner + distance), -offset.dot(velocity));
    let with_speed = |speed: f64| or_never(fall_time(height, rate, -(speed * speed + inner * pull)));
    match with_speed(velocity.length()) {
        _ if distance >= inner => 0.0,
        delay if pull > 0.0 => with_speed(velocity.length() + pull * delay),
        delay => delay,
    }
}

/// By bisection, between a delay that `is_clear` and one that is not.
fn last_clear([mut clear, mut deep]: [f64; 2], resolution: f64, is_clear: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..ROOT_ITERATIONS {
        if deep - clear <= resolution {
            break;
        }
        let middle = 0.5 * (clear + deep);
        *(if is_clear(middle) { &mut clear } else { &mut deep }) = middle;
    }
    clear
}
