//! The few CSS properties that bear on geometry, from attributes, style sheets and `style`.

use std::cell::Cell;
use std::collections::HashMap;

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, PseudoClass, Selector};

use crate::import::Context;
use crate::import::error::{Error, Result, quoted};
use crate::import::limits::check_nesting;

const PROPERTIES: [&str; 22] = [
    "display",
    "fill-rule",
    "clip-rule",
    "mask-type",
    "clip-path",
    "mask",
    "transform",
    "transform-origin",
    "transform-box",
    "x",
    "y",
    "width",
    "height",
    "cx",
    "cy",
    "r",
    "rx",
    "ry",
    "d",
    "rotate",
    "scale",
    "translate",
];
/// These seldom change an outline, so a rule for them alone is no reason to refuse a file.
const MINOR_PROPERTIES: [&str; 5] = ["font-size", "fill", "fill-opacity", "opacity", "stroke"];
/// Stands for `:root`, which the parser of selectors lacks. It has the same specificity.
const ROOT: &str = "[is-root-element]";
/// Bytes that matching selectors may compare in one file. A descendant selector can take exponential time.
const MATCHING_STEPS: usize = 80_000_000;
const LONGEST_SELECTOR: usize = 1000;

#[derive(Clone, Copy)]
struct Declaration<'a> {
    name: &'a str,
    value: &'a str,
    is_important: bool,
}

impl Declaration<'_> {
    fn is_minor(&self) -> bool {
        MINOR_PROPERTIES.contains(&self.name)
    }
}

struct Rule<'a> {
    selector: Selector<'a>,
    /// An index into the sheet's blocks.
    block: usize,
}

pub(super) struct Sheet<'a> {
    blocks: Vec<Vec<Declaration<'a>>>,
    /// The rules whose selector is one class. Editors write thousands of these.
    by_class: HashMap<&'a str, Vec<Rule<'a>>>,
    others: Vec<Rule<'a>>,
    steps_left: Cell<usize>,
}

/// The text of each style sheet that applies to a screen.
pub(super) fn texts(document: &Document) -> Vec<String> {
    let is_wanted = |node: &Node| {
        node.tag_name().name() == "style"
            && is_for_screen(node.attribute("media").unwrap_or("")) == Some(true)
    };
    let parts =
        document.descendants().filter(is_wanted).flat_map(|style| style.children().filter(Node::is_text));
    parts.filter_map(|node| node.text()).map(|text| text.replace(":root", ROOT)).collect()
}

/// Whether a list of media queries holds on a screen; `None` if that depends on the screen.
fn is_for_screen(queries: &str) -> Option<bool> {
    let answer = |query: &str| {
        let query = query.to_ascii_lowercase();
        match query.split_whitespace().filter(|word| *word != "only").collect::<Vec<_>>()[..] {
            [] | ["screen" | "all"] => Some(true),
            ["not", medium] if !medium.contains('(') => Some(!matches!(medium, "screen" | "all")),
            [medium, ..] if !(medium.contains('(') || matches!(medium, "screen" | "all" | "not")) => {
                Some(false)
            }
            _ => None,
        }
    };
    queries.split(',').map(answer).max_by_key(|answer| answer.map_or(1, |holds| 2 * u8::from(holds)))?
}

impl<'a> Sheet<'a> {
    pub(super) fn new(texts: &'a [String], context: &mut Context) -> Result<Self> {
        let steps_left = Cell::new(MATCHING_STEPS);
        let mut sheet = Self { blocks: Vec::new(), by_class: HashMap::new(), others: Vec::new(), steps_left };
        texts.iter().try_for_each(|text| sheet.add_all(text, 0, context))?;
        Ok(sheet)
    }

    fn add_all(&mut self, text: &'a str, depth: usize, context: &mut Context) -> Result<()> {
        check_nesting(depth)?;
        for (head, block) in rule_sets(text) {
            let bears_on_outlines = || {
                rule_sets(block)
                    .iter()
                    .flat_map(|(_, block)| declarations(block))
                    .any(|each| !each.is_minor())
            };
            match head.strip_prefix("@media").map(is_for_screen) {
                Some(Some(true)) => self.add_all(block, depth + 1, context)?,
                Some(None) if bears_on_outlines() => {
                    context.warn(format!("the styles under {} are not applied", quoted(head)))
                }
                Some(_) => {}
                None => self.add(head, block)?,
            }
        }
        Ok(())
    }

    fn add(&mut self, selectors: &'a str, block: &'a str) -> Result<()> {
        let declarations = declarations(block);
        // Other at-rules hold fonts and animations.
        if declarations.is_empty() || selectors.starts_with('@') {
            return Ok(());
        }
        for text in selectors.split(',').map(str::trim).filter(|text| !text.is_empty()) {
            let selector = (text.len() <= LONGEST_SELECTOR).then(|| Selector::parse(text)).flatten();
            let Some(selector) = selector else {
                if declarations.iter().all(Declaration::is_minor) {
                    continue;
                }
                return Err(Error::new(format!("the CSS selector {} is not supported", quoted(text)))
                    .fix("export with styles as attributes"));
            };
            let is_name =
                |name: &&str| name.chars().all(|each| each.is_alphanumeric() || "-_".contains(each));
            let rules = match text.strip_prefix('.').filter(is_name) {
                Some(class) => self.by_class.entry(class).or_default(),
                None => &mut self.others,
            };
            rules.push(Rule { selector, block: self.blocks.len() });
        }
        self.blocks.push(declarations);
        Ok(())
    }

    pub(super) fn style(&self, node: Node<'a, 'a>) -> Result<Style<'a>> {
        let element = Element { node, steps_left: &self.steps_left };
        let classes = node.attribute("class").unwrap_or("").split_ascii_whitespace();
        let by_class = classes.filter_map(|class| self.by_class.get(class)).flatten();
        let mut rules: Vec<_> = by_class.take_while(|_| element.step(64)).collect();
        rules.extend(self.others.iter().filter(|rule| element.step(4) && rule.selector.matches(&element)));
        if self.steps_left.get() == 0 {
            return Err(Error::new(format!(
                "the style sheet takes more than the limit of {MATCHING_STEPS} steps"
            ))
            .fix("export with styles as attributes"));
        }
        rules.sort_by_key(|rule| (rule.selector.specificity(), rule.block));
        let mut all: Vec<_> = rules.iter().flat_map(|rule| &self.blocks[rule.block]).copied().collect();
        element.step(16 * all.len());
        all.extend(declarations(node.attribute("style").unwrap_or("")));
        all.sort_by_key(|declaration| declaration.is_important);
        Ok(Style { node, declarations: all })
    }
}

/// The properties of one element.
pub(super) struct Style<'a> {
    pub(super) node: Node<'a, 'a>,
    /// The weakest first.
    declarations: Vec<Declaration<'a>>,
}

impl<'a> Style<'a> {
    /// The value that CSS gives, or else the attribute.
    pub(super) fn get(&self, name: &str) -> Option<&'a str> {
        let value = self.declared(name).or_else(|| self.node.attribute(name).map(str::trim));
        value.filter(|value| !matches!(*value, "" | "inherit" | "auto" | "initial" | "unset"))
    }

    pub(super) fn declared(&self, name: &str) -> Option<&'a str> {
        Some(self.declarations.iter().rfind(|declaration| declaration.name == name)?.value)
    }
}

/// The outermost `selectors { block }` pairs.
fn rule_sets(text: &str) -> Vec<(&str, &str)> {
    let (mut sets, mut depth, mut start, mut open, mut resume) = (Vec::new(), 0usize, 0, 0, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (byte, depth) {
            _ if at < resume => {}
            (b'/', _) if text[at..].starts_with("/*") => {
                resume = text[at + 2..].find("*/").map_or(text.len(), |end| at + end + 4);
            }
            (b';', 0) => start = at + 1,
            (b'{', 0) => (depth, open) = (1, at),
            (b'{', _) => depth += 1,
            (b'}', 1) => {
                sets.push((without_comments(&text[start..open]), &text[open + 1..at]));
                (depth, start) = (0, at + 1);
            }
            (b'}', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    sets
}

/// Trims spaces and comments from both ends.
fn without_comments(mut text: &str) -> &str {
    while let Some((_, rest)) = text.trim_start().strip_prefix("/*").and_then(|rest| rest.split_once("*/")) {
        text = rest;
    }
    text.split_once("/*").map_or(text, |(before, _)| before).trim()
}

fn declarations(block: &str) -> Vec<Declaration<'_>> {
    let (mut found, mut rest) = (Vec::new(), block);
    while !rest.is_empty() {
        if let Some(comment) = rest.trim_start().strip_prefix("/*") {
            rest = comment.split_once("*/").map_or("", |(_, after)| after);
            continue;
        }
        let text;
        (text, rest) = rest.split_once(';').unwrap_or((rest, ""));
        let Some((name, value)) = text.split_once(':') else { continue };
        if let Some(name) = PROPERTIES
            .into_iter()
            .chain(MINOR_PROPERTIES)
            .find(|known| name.trim().eq_ignore_ascii_case(known))
        {
            let value = without_comments(value);
            let plain = value.strip_suffix("!important");
            found.push(Declaration {
                name,
                value: plain.unwrap_or(value).trim(),
                is_important: plain.is_some(),
            });
        }
    }
    found
}

#[derive(Clone, Copy)]
struct Element<'a> {
    node: Node<'a, 'a>,
    steps_left: &'a Cell<usize>,
}

impl Element<'_> {
    fn step(&self, count: usize) -> bool {
        self.steps_left.set(self.steps_left.get().saturating_sub(count));
        self.steps_left.get() > 0
    }
}

impl simplecss::Element for Element<'_> {
    fn parent_element(&self) -> Option<Self> {
        Some(Self { node: self.node.parent_element().filter(|_| self.step(4))?, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        let earlier = self.node.prev_siblings().skip(1);
        Some(Self { node: earlier.take_while(|_| self.step(4)).find(Node::is_element)?, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        if name == ROOT.trim_matches(['[', ']']) {
            return self.node.parent_element().is_none();
        }
        self.node.attribute(name).is_some_and(|value| self.step(value.len()) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}
