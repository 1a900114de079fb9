//! SVG. The outline counts: stroke width, markers and filters add nothing, and a shape needs no paint.

mod clip;
mod figure;
mod frames;
mod names;
mod outline;
mod paint;
mod references;
mod space;
mod style;

use prall::{Aabb, D2};
use roxmltree::Node;

use self::clip::Cutter;
use self::figure::Figure;
use self::outline::{SHAPES, outlines};
use self::paint::Paint;
use self::references::{References, href};
use self::space::Space;
use self::style::{Sheet, Style};
use super::error::{Error, Result, quoted};
use super::limits::{Budget, CLIP_STEPS, POINTS, UNPACKED_BYTES, check_nesting};
use super::sketch::Sketch;
use super::solids::Rule;
use super::traits::Traits;
use super::{Context, Contour, Drawing, text, unpack, xml};

const NAMESPACE: &str = "http://www.w3.org/2000/svg";
const CONTAINERS: [&str; 5] = ["svg", "g", "a", "switch", "use"];

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Vec<Drawing>> {
    let unpacked =
        bytes.starts_with(unpack::GZIP_MAGIC).then(|| unpack::gzip(bytes, UNPACKED_BYTES)).transpose()?;
    let text = text::decode(unpacked.as_deref().unwrap_or(bytes));
    let document = xml::parse(&text, "svg")?;
    let root = document.root_element();
    let sheets = style::texts(&document);
    let sheet = Sheet::new(&sheets, context)?;
    let (space, page) = sheet
        .style(root)
        .and_then(|style| Space::of_root(&style))
        .map_err(|error| error.at(xml::place(root)))?;
    let mut walk = Walk {
        context,
        references: References::new(&document)?,
        sheet,
        is_from_illustrator: names::is_from_illustrator(&document),
        page,
        figures: Vec::new(),
        cutter: None,
        sketch: Sketch::new(),
        points: Budget::new(POINTS, "points"),
        work: Budget::new(CLIP_STEPS, "steps in applying clip paths and masks, and in finding frames"),
    };
    walk.element(root, &Inherited::initial(space), None)?;

    let Walk { mut figures, mut sketch, mut work, .. } = walk;
    frames::open(&mut figures, page, &mut work, context)?;
    for Figure { traits, outlines, rule, is_solid, .. } in figures {
        let Some(slot) = context.slot(&traits)? else { continue };
        let mut filled = Vec::new();
        for Contour { points, closed } in outlines {
            if closed && is_solid {
                filled.push(points);
            } else {
                sketch.line(slot, points, closed)?;
            }
        }
        if !filled.is_empty() {
            sketch.area(slot, filled, rule)?;
        }
    }
    sketch.finish()
}

/// What an element gets from those around it.
#[derive(Clone)]
struct Inherited {
    space: Space,
    traits: Traits,
    /// Whether `only` names the element itself.
    is_named: bool,
    rule: Rule,
    paint: Paint,
    is_hidden: bool,
    depth: usize,
}

impl Inherited {
    fn initial(space: Space) -> Self {
        let (traits, paint) = (Traits::default(), Paint::initial());
        Self { space, traits, is_named: false, rule: Rule::NonZero, paint, is_hidden: false, depth: 0 }
    }
}

struct Walk<'a, 'b> {
    context: &'a mut Context<'b>,
    references: References<'a>,
    sheet: Sheet<'a>,
    is_from_illustrator: bool,
    /// In pixels, if the file states a size.
    page: Option<Aabb<D2>>,
    /// In the order in which they are painted.
    figures: Vec<Figure>,
    cutter: Option<Cutter>,
    sketch: Sketch,
    points: Budget,
    work: Budget,
}

impl<'a> Walk<'a, '_> {
    fn element(&mut self, node: Node<'a, 'a>, outer: &Inherited, used_by: Option<&Style>) -> Result<()> {
        let tag = node.tag_name().name();
        let is_drawn =
            SHAPES.contains(&tag) || CONTAINERS.contains(&tag) || (tag == "symbol" && used_by.is_some());
        if node.tag_name().namespace().is_some_and(|namespace| namespace != NAMESPACE) {
            return Ok(());
        }
        if !is_drawn {
            return self.skip(node, outer);
        }
        let here = |error: Error| error.at(xml::place(node));
        let style = self.sheet.style(node).map_err(here)?;
        let first = self.figures.len();
        let mut own = self.enter(&style, outer, used_by).map_err(here)?;
        let mut children = node.children().filter(Node::is_element);
        match tag {
            "use" => match self.references.target(node).map_err(here)? {
                Some(target) => {
                    own.space = own.space.shifted(own.space.point(&style, "x", "y").map_err(here)?);
                    self.element(target, &own, Some(&style))?;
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
                children.find(is_plain).into_iter().try_for_each(|child| self.element(child, &own, None))?;
            }
            _ if SHAPES.contains(&tag) => {
                self.shape(&style, &own).map_err(here)?;
                children.try_for_each(|child| self.skip(child, &own))?;
            }
            _ => children.try_for_each(|child| self.element(child, &own, None))?,
        }
        self.clip(&style, &own, first).map_err(here)
    }

    /// Applies an element's names and properties to what it inherits.
    fn enter(&mut self, style: &Style<'a>, outer: &Inherited, used_by: Option<&Style>) -> Result<Inherited> {
        let tag = style.node.tag_name().name();
        check_nesting(outer.depth + 1)?;
        let (traits, is_named) = self.names(style.node, outer)?;
        let space = match tag {
            _ if outer.depth == 0 => outer.space,
            "svg" | "symbol" => outer.space.inside(style)?.nested(style, used_by)?,
            _ => outer.space.inside(style)?,
        };
        let is_hidden =
            !is_named && (outer.is_hidden || (tag != "symbol" && style.get("display") == Some("none")));
        let (rule, paint) = (self.rule(style, outer.rule), outer.paint.inside(style));
        Ok(Inherited { space, traits, is_named, rule, paint, is_hidden, depth: outer.depth + 1 })
    }

    fn rule(&self, style: &Style, outer: Rule) -> Rule {
        match style.get(if self.cutter.is_some_and(|cutter| !cutter.is_mask) {
            "clip-rule"
        } else {
            "fill-rule"
        }) {
            Some("evenodd") => Rule::EvenOdd,
            Some("nonzero") => Rule::NonZero,
            _ => outer,
        }
    }

    /// The content of a clip path or mask has none that count.
    fn names(&mut self, node: Node, outer: &Inherited) -> Result<(Traits, bool)> {
        if self.cutter.is_some() {
            return self.work.spend(node.range().len()).map(|()| Default::default());
        }
        names::enter(node, &outer.traits, self.is_from_illustrator, self.context)
    }

    fn skip(&mut self, node: Node, outer: &Inherited) -> Result<()> {
        let (warning, is_drawn) = match node.tag_name().name() {
            "text" | "flowRoot" => ("`text` is left out; convert it to paths if it should collide", true),
            "image" | "foreignObject" => ("`image` and `foreignObject` are left out", true),
            "animate" | "animateTransform" | "animateMotion" | "set" => ("animation is ignored", false),
            _ => return Ok(()),
        };
        let (traits, _) = self.names(node, outer)?;
        match &mut self.cutter {
            Some(cutter) => cutter.is_known &= !is_drawn,
            None if self.context.selection.keeps(traits.choice) && !outer.is_hidden => {
                self.context.warn(warning)
            }
            None => {}
        }
        Ok(())
    }

    fn shape(&mut self, style: &Style, own: &Inherited) -> Result<()> {
        let (marks, is_cutter) = (self.context.marks(&own.traits), self.cutter.is_some());
        if !is_cutter && (!self.context.selection.keeps(own.traits.choice) || marks.is_left_out()) {
            return Ok(());
        }
        // Designers hide their triggers and collision layers, and have said what those are for.
        if own.is_hidden && (is_cutter || !marks.asks_for_body()) {
            if !is_cutter {
                self.context
                    .warn("shapes hidden by `display: none` are left out; name them in `only` to take them");
            }
            return Ok(());
        }
        let outlines = outlines(style, &own.space, &mut self.points)?;
        if !outlines.is_empty() {
            let is_solid =
                is_cutter || self.context.options.solid || (self.context.is_by_body && marks.needs_volume());
            let &Inherited { is_named, rule, paint, .. } = own;
            self.figures.push(Figure {
                traits: own.traits.clone(),
                is_named,
                outlines,
                rule,
                paint,
                is_solid,
            });
        }
        Ok(())
    }
}
