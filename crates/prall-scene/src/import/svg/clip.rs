//! Clip paths and masks, which cut what an element has drawn.

use std::mem;

use prall::glam::{DAffine2, DVec2};
use prall::{Aabb, D2};
use roxmltree::Node;

use super::figure::{Figure, as_rectangle, covers_page};
use super::paint::Paint;
use super::style::Style;
use super::{Inherited, Walk};
use crate::import::curves::{Pen, TOLERANCE};
use crate::import::error::{Error, Result, quoted};
use crate::import::level::signed_area;
use crate::import::limits::check_nesting;
use crate::import::sketch::rectangle;
use crate::import::solids::{OverlayRule, Rule, is_convex};
use crate::import::{Contour, Solid};

/// What stays visible, as rings for the non-zero rule.
type Window = Vec<Vec<DVec2>>;

/// The cost of a point in an overlay, in steps such as a point's test against an edge.
const OVERLAY_STEPS: usize = 32;

impl<'a> Walk<'a, '_> {
    /// Applies an element's `clip-path` and `mask` to the figures from `first` on, which are its own.
    pub(super) fn clip(&mut self, style: &Style<'a>, own: &Inherited, first: usize) -> Result<()> {
        for (property, tag) in [("clip-path", "clipPath"), ("mask", "mask")] {
            let Some(reference) =
                style.get(property).filter(|value| *value != "none" && first < self.figures.len())
            else {
                continue;
            };
            if !reference.starts_with("url(") {
                return Err(Error::new(format!("the `{property}` {} is not supported", quoted(reference)))
                    .fix("draw it as a path, or list the shape in `except`"));
            }
            // Browsers ignore a reference to nothing.
            let Some(source) = self.references.find(reference).filter(|node| node.tag_name().name() == tag)
            else {
                continue;
            };
            let Some(window) = self.window(source, own, first)? else {
                self.context.warn(format!(
                    "a `{property}` made of text, images or strokes is ignored; convert them to paths"
                ));
                continue;
            };
            // Shapes outside the page are kept, and so are those outside a frame around it.
            if self.cutter.is_none()
                && as_rectangle(window.iter()).is_some_and(|bounds| covers_page(&bounds, self.page))
            {
                continue;
            }
            for mut figure in self.figures.split_off(first) {
                self.cut(&mut figure, &window)?;
                self.figures.extend(Some(figure).filter(|figure| !figure.outlines.is_empty()));
            }
        }
        Ok(())
    }

    /// `None` if its form cannot be known.
    fn window(&mut self, source: Node<'a, 'a>, user: &Inherited, first: usize) -> Result<Option<Window>> {
        check_nesting(user.depth + 1)?;
        self.work.spend(source.range().len())?;
        let (style, is_mask) = (self.sheet.style(source)?, source.tag_name().name() == "mask");
        let mut space = user.space;
        let to_user = space.transform.inverse();
        let drawn = self.figures[first..].iter().flat_map(Figure::points);
        self.work.spend(
            self.figures[first..]
                .iter()
                .flat_map(|figure| &figure.outlines)
                .map(|outline| outline.points.len())
                .sum(),
        )?;
        let Some(Aabb::<D2> { min, max }) =
            Aabb::from_points(drawn.map(|point| to_user.transform_point2(point)))
                .filter(|_| to_user.is_finite())
        else {
            return Ok(Some(Window::new()));
        };
        if source.attribute(if is_mask { "maskContentUnits" } else { "clipPathUnits" })
            == Some("objectBoundingBox")
        {
            space.transform *= DAffine2::from_translation(min) * DAffine2::from_scale(max - min);
        }
        let blank = Inherited { space, depth: user.depth + 1, ..Inherited::initial(space) };

        let (outer_figures, outer_cutter) =
            (mem::take(&mut self.figures), self.cutter.replace(Cutter { is_mask, is_known: true }));
        let inside = Inherited {
            space: space.inside(&style)?,
            rule: self.rule(&style, blank.rule),
            paint: Paint::initial().inside(&style),
            ..blank
        };
        source
            .children()
            .filter(Node::is_element)
            .try_for_each(|child| self.element(child, &inside, None))?;
        self.clip(&style, &Inherited { depth: inside.depth, ..user.clone() }, 0)?;
        let figures = mem::replace(&mut self.figures, outer_figures);
        if !mem::replace(&mut self.cutter, outer_cutter).is_some_and(|cutter| cutter.is_known) {
            return Ok(None);
        }

        let mut window = Window::new();
        let is_by_luminance = is_mask && style.get("mask-type") != Some("alpha");
        for figure in figures {
            if is_mask && !figure.paint.is_filled() {
                if figure.paint.has_stroke {
                    return Ok(None);
                }
                continue;
            }
            let hides = is_by_luminance && figure.paint.is_black();
            let rings = self
                .filled(figure.outlines.into_iter().map(|outline| outline.points).collect(), figure.rule)?;
            window = self.combine(
                &window,
                if hides { OverlayRule::Difference } else { OverlayRule::Union },
                &rings,
            )?;
        }
        // A mask's own region is a margin around the element, unless it is stated in the user's units.
        if source.attribute("maskUnits") == Some("userSpaceOnUse")
            && style.get("width").and(style.get("height")).is_some()
        {
            let corner = user.space.point(&style, "x", "y")?;
            let region = rectangle(corner, corner + user.space.point(&style, "width", "height")?);
            let mut pen = Pen::new(user.space.transform, &mut self.points);
            region.into_iter().try_for_each(|corner| pen.line_to(corner))?;
            let region = [pen.points];
            window = self.combine(&window, OverlayRule::Intersect, &region)?;
        }
        Ok(Some(window))
    }

    fn cut(&mut self, figure: &mut Figure, window: &Window) -> Result<()> {
        let count = figure.points().count();
        if let [ring] = &window[..]
            && is_convex(ring)
        {
            self.work.spend(ring.len().saturating_mul(count))?;
            let is_within = |(&a, &b): (&DVec2, &DVec2)| {
                let inward = (b - a).perp().normalize();
                figure.points().all(|point| inward.dot(point - a) >= -TOLERANCE)
            };
            if ring.iter().zip(ring.iter().cycle().skip(1)).all(is_within) {
                return Ok(());
            }
        }
        // What is filled keeps a closed outline around the part that shows; a bare line is just cut short.
        let is_area = figure.is_solid || figure.paint.is_filled();
        let (rings, mut lines): (Vec<_>, Vec<_>) =
            mem::take(&mut figure.outlines).into_iter().partition(|outline| outline.closed && is_area);
        let area = self.filled(rings.iter().map(|ring| ring.points.clone()).collect(), figure.rule)?;
        let hidden: f64 =
            self.combine(&area, OverlayRule::Difference, window)?.iter().map(|ring| signed_area(ring)).sum();
        if area.is_empty() {
            lines.extend(rings);
        } else if hidden <= TOLERANCE * TOLERANCE {
            figure.outlines = rings;
        } else {
            let shown = self.combine(&area, OverlayRule::Intersect, window)?;
            (figure.outlines, figure.rule) =
                (shown.into_iter().map(|points| Contour { points, closed: true }).collect(), Rule::NonZero);
        }
        for line in lines {
            let path: Vec<_> =
                line.points.iter().chain(line.points.first().filter(|_| line.closed)).copied().collect();
            self.work.spend(2 * OVERLAY_STEPS * (path.len() + window.iter().map(Vec::len).sum::<usize>()))?;
            if self.sketch.filler.cut(&path, window, false)?.is_empty() {
                figure.outlines.push(line);
            } else {
                let parts = self.sketch.filler.cut(&path, window, true)?;
                figure.outlines.extend(parts.into_iter().map(|points| Contour { points, closed: false }));
            }
        }
        self.points.spend(figure.points().count().saturating_sub(count))
    }

    fn filled(&mut self, rings: Window, rule: Rule) -> Result<Window> {
        self.work.spend(OVERLAY_STEPS * rings.iter().map(Vec::len).sum::<usize>())?;
        Ok(self.sketch.filler.fill(&rings, rule)?.into_iter().flat_map(Solid::into_rings).collect())
    }

    fn combine(&mut self, a: &[Vec<DVec2>], operation: OverlayRule, b: &[Vec<DVec2>]) -> Result<Window> {
        self.work.spend(OVERLAY_STEPS * a.iter().chain(b).map(Vec::len).sum::<usize>())?;
        self.sketch.filler.combine(a, operation, b)
    }
}

/// The clip path or mask whose content is being walked.
#[derive(Clone, Copy)]
pub(super) struct Cutter {
    pub(super) is_mask: bool,
    /// False once it has shown something that has no outline here.
    pub(super) is_known: bool,
}
