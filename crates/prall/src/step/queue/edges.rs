//! The events of a world that wraps: reaching an edge, and meeting what lies beyond one.
//!
//! The grid knows nothing of edges. A body whose cell is near one searches the grid again for each image of that cell.

use fearless_simd::Simd;

use super::due::{Due, Kind};
use super::forecast::Forecast;
use crate::broad::Course;
use crate::math::simd::dispatch;
use crate::math::{Dimension, Wrap};
use crate::query::impact::fall_time;
use crate::reuse::retain;
use crate::step::culling::Culling;
use crate::step::state::{SPENT, State};
use crate::tolerance::{CELL_MARGIN, LARGEST};

/// When the body's pivot leaves the box, if it does.
pub(super) fn next_edge<D: Dimension>(state: &State<D>, wrap: &Wrap<D>, index: u32) -> Option<Due> {
    let (body, bounds) = (&state.bodies[index], wrap.bounds());
    let path = &body.path;
    let exits = wrap.axes().filter(|_| !body.is_endless()).flat_map(|axis| {
        let (speed, pull) = (path.velocity[axis], path.acceleration[axis]);
        let [below, above] = [path.position[axis] - bounds.min[axis], bounds.max[axis] - path.position[axis]];
        let delays = [(below, 1.0), (above, -1.0)].map(|(room, sign)| {
            if room < 0.0 { Some(0.0) } else { fall_time(room, sign * speed, sign * pull) }
        });
        delays.into_iter().zip(0..).filter_map(move |(delay, upwards)| Some((delay?, [axis as u32, upwards])))
    });
    let (delay, parts) = exits.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|exit| exit.0.is_finite())?;
    // Rounded up, so that the body comes back inside the box and not short of it.
    let time = path.time_after(delay);
    let time = if time - path.time < delay { time.next_up() } else { time };
    // Past the work limit, what would go round many times more does so in one go.
    let races = || wrap.axes().any(|axis| path.velocity[axis].abs() * state.step > wrap.period()[axis]);
    let time = if state.tally(index) == SPENT && races() { time.max(state.step_end) } else { time };
    Some(Due { parts, ..Due::alone(time, Kind::Edge, index) })
}

/// Gives `due`, or an earlier event with an image of a moving body. `candidates` is working memory.
#[inline(never)]
pub(super) fn look_over_edges<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    candidates: &mut Vec<u32>,
    index: u32,
    due: Due,
) -> Due {
    dispatch!(simd => search_images(state, culling, simd, candidates, index, due))
}

#[inline(always)]
fn search_images<S: Simd, D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    simd: S,
    candidates: &mut Vec<u32>,
    index: u32,
    mut due: Due,
) -> Due {
    let body = &state.bodies[index];
    let Some(wrap) = state.bodies.wrap().filter(|_| state.grid.is_listed(index)) else { return due };
    let cell = state.grid.cell_bounds(index).unwrap_or_else(|| {
        let mut anywhere = wrap.bounds().grown(LARGEST * LARGEST);
        wrap.axes().for_each(|axis| {
            (anywhere.min[axis], anywhere.max[axis]) = (wrap.bounds().min[axis], wrap.bounds().max[axis])
        });
        anywhere
    });
    let (region, course) = (cell.grown(CELL_MARGIN * f64::from(body.reach)), Course::of(body, state.now));
    for image in state.bodies.images_near(&region).skip(1) {
        let others = state.others_in(index, &region, image, candidates);
        let others = retain(others, |other| state.grid.is_published(other));
        let others = culling.screen(state, index, others);
        let mut forecast = Forecast::new(state, index, due);
        forecast.image = image;
        forecast.moving_bodies(simd, &course.shifted(-state.bodies.shift(image)), others);
        due = forecast.due;
        state.log.pair_tests += forecast.tests;
    }
    due
}
