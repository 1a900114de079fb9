//! SVG. The outline counts and the paint does not: fill, stroke, markers and filters change nothing.

mod outline;
mod references;
mod space;
mod style;

use prall::glam::DVec2;
use roxmltree::Node;

use self::outline::{SHAPES, outlines};
use self::references::{References, href};
use self::space::Space;
use self::style::{Sheet, Style};
use super::curves::TOLERANCE;
use super::error::{Error, Result, quoted};
use super::level::signed_area;
use super::limits::{Budget, FILE_BYTES, POINTS, UNPACKED_BYTES, check_nesting};
use super::selection::Choice;
use super::sketch::Sketch;
use super::solids::{Rule, is_convex};
use super::{Context, Contour, Drawing, text, unpack, xml};

const NAMESPACE: &str = "http://www.w3.org/2000/svg";
const INKSCAPE_LABEL: (&str, &str) = ("http://www.inkscape.org/namespaces/inkscape", "label");
const CONTAINERS: [&str; 5] = ["svg", "g", "a", "switch", "use"];

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Drawing> {
    let unpacked =
        bytes.starts_with(unpack::GZIP_MAGIC).then(|| unpack::gzip(bytes, UNPACKED_BYTES)).transpose()?;
    let text = text::decode(unpacked.as_deref().unwrap_or(bytes));
    let document = xml::parse(&text, "svg")?;
    let root = document.root_element();
    let sheet = Sheet::new(&document)?;
    let space = sheet.style(root).and_then(|style| Space::of_root(&style));
    let inherited = Inherited {
        space: space.map_err(|error| error.at(xml::place(root)))?,
        choice: Choice::default(),
        rule: Rule::NonZero,
        is_hidden: false,
        depth: 0,
    };
    let mut walk = Walk {
        context,
        references: References::new(&document)?,
        sheet,
        sketch: Sketch::new(),
        points: Budget::new(POINTS, "points"),
        clips: Vec::new(),
        clip_work: Budget::new(FILE_BYTES / 8, "steps in checking clip paths"),
    };
    walk.element(root, inherited, None)?;
    walk.sketch.finish()
}

/// What an element gets from those around it.
#[derive(Clone, Copy)]
struct Inherited {
    space: Space,
    choice: Choice,
    rule: Rule,
    is_hidden: bool,
    depth: usize,
}

/// A `clip-path` or `mask` that is in force.
struct Clip {
    property: &'static str,
    /// A convex outline, turning left, inside which nothing is cut. `None` if there is no such thing.
    window: Option<Vec<DVec2>>,
}

struct Walk<'a, 'b> {
    context: &'a mut Context<'b>,
    references: References<'a>,
    sheet: Sheet<'a>,
    sketch: Sketch,
    points: Budget,
    clips: Vec<Clip>,
    clip_work: Budget,
}

impl<'a> Walk<'a, '_> {
    fn element(&mut self, node: Node<'a, 'a>, outer: Inherited, used_by: Option<&Style>) -> Result<()> {
        let tag = node.tag_name().name();
        let is_drawn =
            SHAPES.contains(&tag) || CONTAINERS.contains(&tag) || (tag == "symbol" && used_by.is_some());
        if node.tag_name().namespace().is_some_and(|namespace| namespace != NAMESPACE) {
            return Ok(());
        }
        if !is_drawn {
            self.skip(node, outer);
            return Ok(());
        }
        let here = |error: Error| error.at(xml::place(node));
        let style = self.sheet.style(node).map_err(here)?;
        let outer_clips = self.clips.len();
        let mut own = self.enter(&style, outer, used_by).map_err(here)?;
        let mut children = node.children().filter(Node::is_element);
        match tag {
            "use" => match self.references.target(node).map_err(here)? {
                Some(target) => {
                    own.space = own.space.shifted(own.space.point(&style, "x", "y").map_err(here)?);
                    self.element(target, own, Some(&style))?;
                }
                None => self
                    .context
                    .warn(format!("a `use` shows {}, which is not in the file", quoted(href(node)))),
            },
            "switch" => {
                let is_plain = |child: &Node| {
                    let is_extension = child.attribute("requiredExtensions").is_some();
                    !is_extension && !matches!(child.tag_name().name(), "foreignObject" | "title" | "desc")
                };
                children.find(is_plain).into_iter().try_for_each(|child| self.element(child, own, None))?;
            }
            _ if SHAPES.contains(&tag) => {
                self.shape(&style, own).map_err(here)?;
                children.for_each(|child| self.skip(child, own));
            }
            _ => children.try_for_each(|child| self.element(child, own, None))?,
        }
        self.clips.truncate(outer_clips);
        Ok(())
    }

    /// Applies an element's names and properties to what it inherits.
    fn enter(&mut self, style: &Style<'a>, outer: Inherited, used_by: Option<&Style>) -> Result<Inherited> {
        let tag = style.node.tag_name().name();
        check_nesting(outer.depth + 1)?;
        let named = self.names(style.node);
        let space = match tag {
            _ if outer.depth == 0 => outer.space,
            "svg" | "symbol" => outer.space.inside(style)?.nested(style, used_by)?,
            _ => outer.space.inside(style)?,
        };
        let rule = match style.get("fill-rule") {
            Some("evenodd") => Rule::EvenOdd,
            Some("nonzero") => Rule::NonZero,
            _ => outer.rule,
        };
        for property in ["clip-path", "mask"] {
            let Some(reference) = style.get(property).filter(|value| *value != "none") else { continue };
            match self.references.find(reference) {
                Some(clip) => {
                    let window = self.window(clip, space)?;
                    self.clips.push(Clip { property, window });
                }
                // Browsers ignore a reference to nothing.
                None if reference.starts_with("url(") => {}
                None => self.clips.push(Clip { property, window: None }),
            }
        }
        let is_hidden =
            !named.named && (outer.is_hidden || (tag != "symbol" && style.get("display") == Some("none")));
        Ok(Inherited { space, choice: outer.choice.and(named), rule, is_hidden, depth: outer.depth + 1 })
    }

    /// The choice by the element's own names: its id, and its label from Inkscape or Illustrator.
    fn names(&mut self, node: Node) -> Choice {
        let names = [node.attribute("id"), node.attribute(INKSCAPE_LABEL), node.attribute("data-name")];
        names
            .into_iter()
            .flatten()
            .fold(Choice::default(), |choice, name| self.context.selection.enter(choice, name))
    }

    fn skip(&mut self, node: Node, outer: Inherited) {
        let warning = match node.tag_name().name() {
            "text" | "flowRoot" => "`text` is left out; convert it to paths if it should collide",
            "image" | "foreignObject" => "`image` and `foreignObject` are left out",
            "animate" | "animateTransform" | "animateMotion" | "set" => "animation is ignored",
            _ => return,
        };
        let choice = outer.choice.and(self.names(node));
        if self.context.selection.keeps(choice) && !outer.is_hidden {
            self.context.warn(warning);
        }
    }

    fn shape(&mut self, style: &Style, own: Inherited) -> Result<()> {
        if !self.context.selection.keeps(own.choice) {
            return Ok(());
        }
        if own.is_hidden {
            self.context
                .warn("shapes hidden by `display: none` are left out; name them in `only` to take them");
            return Ok(());
        }
        let mut filled = Vec::new();
        for Contour { points, closed } in outlines(style, &own.space, &mut self.points)? {
            self.check_uncut(&points)?;
            if closed && self.context.solid {
                filled.push(points);
            } else {
                self.sketch.line(points, closed)?;
            }
        }
        if filled.is_empty() { Ok(()) } else { self.sketch.area(filled, own.rule) }
    }

    /// The outline of a clip path that is one convex shape, like the frame that many editors add.
    fn window(&mut self, clip: Node<'a, 'a>, space: Space) -> Result<Option<Vec<DVec2>>> {
        self.clip_work.spend(clip.range().len())?;
        let is_plain = clip.tag_name().name() == "clipPath"
            && clip.attribute("clipPathUnits") != Some("objectBoundingBox")
            && !clip.has_attribute("clip-path");
        let Some(mut shape) = clip.first_element_child().filter(|_| is_plain) else { return Ok(None) };
        let mut style = self.sheet.style(shape)?;
        let mut space = space.inside(&self.sheet.style(clip)?)?.inside(&style)?;
        if let (Some(target), "use") = (self.references.find(href(shape)), shape.tag_name().name()) {
            self.clip_work.spend(target.range().len())?;
            space = space.shifted(space.point(&style, "x", "y")?);
            (shape, style) = (target, self.sheet.style(target)?);
            space = space.inside(&style)?;
        }
        if !SHAPES.contains(&shape.tag_name().name()) {
            return Ok(None);
        }
        let Ok([Contour { mut points, .. }]) =
            <[_; 1]>::try_from(outlines(&style, &space, &mut self.points)?)
        else {
            return Ok(None);
        };
        if signed_area(&points) < 0.0 {
            points.reverse();
        }
        Ok(is_convex(&points).then_some(points))
    }

    fn check_uncut(&mut self, points: &[DVec2]) -> Result<()> {
        for Clip { property, window } in &self.clips {
            self.clip_work.spend(window.as_ref().map_or(0, Vec::len).saturating_mul(points.len()))?;
            let holds_all = |window: &Vec<DVec2>| {
                window.iter().zip(window.iter().cycle().skip(1)).all(|(&a, &b)| {
                    let inward = (b - a).perp().normalize();
                    points.iter().all(|&point| inward.dot(point - a) >= -TOLERANCE)
                })
            };
            if !window.as_ref().is_some_and(holds_all) {
                return Err(Error::new(format!("a `{property}` cuts this shape, which is not supported"))
                    .fix("release it or intersect the paths in the editor, or list the shape in `except`"));
            }
        }
        Ok(())
    }
}
