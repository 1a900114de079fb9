//! Backgrounds and borders. Filled, they would bury the level that they surround.

use prall::{Aabb, D2};

use super::figure::{Figure, area, as_rectangle, covers_page, holds};
use crate::import::Context;
use crate::import::error::{Result, quoted};
use crate::import::limits::Budget;

/// A page has a background or two and a border or two.
const MOST_FRAMES: usize = 8;

/// Makes a contour of each solid that only frames the others, and says so.
pub(super) fn open(
    figures: &mut [Figure],
    page: Option<Aabb<D2>>,
    work: &mut Budget,
    context: &mut Context,
) -> Result<()> {
    let mut rest: Vec<_> = figures.iter().map(Figure::bounds).enumerate().collect();
    rest.sort_by(|(_, a), (_, b)| area(b).total_cmp(&area(a)));
    for place in 0..rest.len().min(MOST_FRAMES) {
        let ((index, bounds), others) = (rest[place], &rest[place + 1..]);
        let figure = &figures[index];
        let is_meant_solid = figure.is_named || context.marks(&figure.traits).asks_for_body();
        if !figure.is_solid || is_meant_solid || others.is_empty() {
            continue;
        }
        let rectangle = as_rectangle(figure.rings());
        // A filled shape that is small or of another form is a thing with details drawn on it, such as a crate.
        let is_background = rectangle.is_some() && page.is_none_or(|page| 2.0 * area(&bounds) >= area(&page));
        let mut is_frame = rectangle.is_some() && covers_page(&bounds, page);
        if !is_frame && (is_background || !figure.paint.is_filled()) {
            // Only the first of the largest is around everything else; a ring of walls holds nothing in its fill.
            let is_outermost = rest[..place]
                .iter()
                .all(|&(larger, around)| !figures[larger].is_solid && holds(&around, &bounds));
            if is_outermost && others.iter().all(|(_, other)| holds(&bounds, other)) {
                work.spend(figure.points().count().saturating_mul(others.len()))?;
                is_frame = others.iter().all(|(_, other)| figure.fills(other.centre()));
            }
        }
        if is_frame {
            let name = match figure.traits.has_own_name {
                true => quoted(&figure.traits.name),
                false => "a background or border".to_owned(),
            };
            context.warn(format!(
                "{name} lies around everything else, so it is a frame and becomes a contour; name it in `only` to fill it"
            ));
            figures[index].is_solid = false;
        }
    }
    Ok(())
}
