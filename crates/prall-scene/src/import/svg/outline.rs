//! The outlines of paths and basic shapes.

use std::f64::consts::FRAC_PI_2;
use std::mem;

use prall::glam::{DMat2, DVec2};
use svgtypes::{NumberListParser, PathParser, PathSegment};

use super::space::Space;
use super::style::Style;
use crate::import::Contour;
use crate::import::curves::{Pen, TOLERANCE, rotation};
use crate::import::error::{Error, Result};
use crate::import::limits::Budget;

pub(super) const SHAPES: [&str; 7] = ["path", "rect", "circle", "ellipse", "line", "polyline", "polygon"];

/// The outlines of one of the [`SHAPES`], in pixels.
pub(super) fn outlines(style: &Style, space: &Space, budget: &mut Budget) -> Result<Vec<Contour>> {
    let mut pen = Pen::new(space.transform, budget);
    let size = |name| match space.length(style, name)? {
        Some(size) if size < 0.0 => Err(Error::new(format!("`{name}` must not be negative, but is {size}"))),
        size => Ok(size),
    };
    let radii = |x, y| -> Result<DVec2> {
        let (x, y) = (size(x)?, size(y)?);
        Ok(DVec2::new(x.or(y).unwrap_or(0.0), y.or(x).unwrap_or(0.0)))
    };
    let tag = style.node.tag_name().name();
    match tag {
        "path" => return path(style.get("d").unwrap_or(""), pen),
        "line" => {
            pen.line_to(space.point(style, "x1", "y1")?)?;
            pen.line_to(space.point(style, "x2", "y2")?)?;
        }
        "polyline" | "polygon" => {
            let mut numbers = NumberListParser::from(style.get("points").unwrap_or(""));
            while let Some(x) = numbers.next() {
                let y = numbers.next().ok_or_else(|| Error::new("`points` has an x without a y"))?;
                let point = x.and_then(|x| Ok(DVec2::new(x, y?)));
                pen.line_to(point.map_err(|error| Error::new(format!("`points` cannot be read: {error}")))?)?;
            }
        }
        _ => {
            let (min, size, radii) = if tag == "rect" {
                let size = DVec2::new(size("width")?.unwrap_or(0.0), size("height")?.unwrap_or(0.0));
                (space.point(style, "x", "y")?, size, radii("rx", "ry")?)
            } else {
                let radii = if tag == "circle" { radii("r", "r")? } else { radii("rx", "ry")? };
                (space.point(style, "cx", "cy")? - radii, 2.0 * radii, radii)
            };
            // A size of zero switches the element off.
            if size.min_element() > 0.0 {
                pen.rounded_rectangle(min, size, radii)?;
            }
        }
    }
    Ok(lift(&mut pen, !matches!(tag, "line" | "polyline")).into_iter().collect())
}

/// Ends an outline. One that comes back to its start is closed, though relative steps miss by round-off.
fn lift(pen: &mut Pen, is_closed: bool) -> Option<Contour> {
    let mut points = mem::take(&mut pen.points);
    let &[first, .., last] = &points[..] else { return None };
    let length: f64 = points.windows(2).map(|edge| edge[0].distance(edge[1])).sum();
    let returns = points.len() > 3 && first.distance(last) <= (1e-9 * length).min(TOLERANCE);
    if returns {
        points.pop();
    }
    Some(Contour { points, closed: is_closed || returns })
}

fn path(data: &str, mut pen: Pen) -> Result<Vec<Contour>> {
    // As a CSS property, the data is wrapped in `path("…")`.
    let data = data.strip_prefix("path(").map_or(data, |rest| rest.trim_matches(['"', '\'', ')', ' ']));
    let mut outlines = Vec::new();
    let (mut start, mut at) = (DVec2::ZERO, DVec2::ZERO);
    // The mirror images of the last control point, which smooth curves begin with.
    let (mut cubic_mirror, mut quadratic_mirror) = (None, None);
    for segment in PathParser::from(if data == "none" { "" } else { data }) {
        let segment =
            segment.map_err(|error| Error::new(format!("the path data `d` cannot be read: {error}")))?;
        let origin = if segment.is_abs() { DVec2::ZERO } else { at };
        let point = |x, y| origin + DVec2::new(x, y);
        let (smooth_cubic, smooth_quadratic) = (cubic_mirror.take(), quadratic_mirror.take());
        let mut cubic = |pen: &mut Pen, first, second, to: DVec2| {
            cubic_mirror = Some(2.0 * to - second);
            pen.cubic([at, first, second, to]).map(|()| to)
        };
        let mut quadratic = |pen: &mut Pen, control: DVec2, to: DVec2| {
            quadratic_mirror = Some(2.0 * to - control);
            pen.cubic([at, at + (control - at) / 1.5, to + (control - to) / 1.5, to]).map(|()| to)
        };
        at = match segment {
            PathSegment::MoveTo { x, y, .. } => {
                outlines.extend(lift(&mut pen, false));
                start = point(x, y);
                start
            }
            PathSegment::ClosePath { .. } => {
                outlines.extend(lift(&mut pen, true));
                start
            }
            PathSegment::LineTo { x, y, .. } => point(x, y),
            PathSegment::HorizontalLineTo { x, .. } => at.with_x(origin.x + x),
            PathSegment::VerticalLineTo { y, .. } => at.with_y(origin.y + y),
            PathSegment::CurveTo { x1, y1, x2, y2, x, y, .. } => {
                cubic(&mut pen, point(x1, y1), point(x2, y2), point(x, y))?
            }
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                cubic(&mut pen, smooth_cubic.unwrap_or(at), point(x2, y2), point(x, y))?
            }
            PathSegment::Quadratic { x1, y1, x, y, .. } => quadratic(&mut pen, point(x1, y1), point(x, y))?,
            PathSegment::SmoothQuadratic { x, y, .. } => {
                quadratic(&mut pen, smooth_quadratic.unwrap_or(at), point(x, y))?
            }
            PathSegment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                let axes = rotation(x_axis_rotation).matrix2 * DMat2::from_diagonal(DVec2::new(rx, ry).abs());
                arc(&mut pen, [at, point(x, y)], axes, large_arc, sweep)?;
                point(x, y)
            }
        };
        pen.line_to(at)?;
    }
    outlines.extend(lift(&mut pen, false));
    Ok(outlines)
}

/// Finds the centre of an arc that is given by its ends, in the space where its ellipse is the unit circle.
fn arc(pen: &mut Pen, [from, to]: [DVec2; 2], axes: DMat2, is_large: bool, is_positive: bool) -> Result<()> {
    if !axes.determinant().is_normal() {
        return Ok(());
    }
    let half_chord = axes.inverse() * (to - from) / 2.0;
    let Some(along) = half_chord.try_normalize() else { return Ok(()) };
    // Radii that are too small grow until they fit.
    let (axes, sine) = (axes * half_chord.length().max(1.0), half_chord.length().min(1.0));
    let cosine = (1.0 - sine * sine).sqrt() * if is_large { -1.0 } else { 1.0 };
    let sense = if is_positive { 1.0 } else { -1.0 };
    let to_centre = along * sine + along.perp() * cosine * sense;
    let start = libm::atan2(-to_centre.y, -to_centre.x);
    let sweep = 2.0 * libm::atan2(sine, cosine) * sense;
    pen.arc(from + axes * to_centre, axes, start / FRAC_PI_2, sweep / FRAC_PI_2)
}
