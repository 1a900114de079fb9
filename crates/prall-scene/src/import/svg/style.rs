//! The few CSS properties that bear on geometry, from attributes, style sheets and `style`.

use std::cell::Cell;
use std::collections::HashMap;

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, PseudoClass, Selector};

use crate::import::error::{Error, Result, quoted};

const PROPERTIES: [&str; 21] = [
    "display",
    "fill-rule",
    "font-size",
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
/// Bytes that matching selectors may compare in one file. A descendant selector can take exponential time.
const MATCHING_STEPS: usize = 80_000_000;
const LONGEST_SELECTOR: usize = 1000;

#[derive(Clone, Copy)]
struct Declaration<'a> {
    name: &'a str,
    value: &'a str,
    is_important: bool,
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

impl<'a> Sheet<'a> {
    pub(super) fn new(document: &'a Document) -> Result<Self> {
        let steps_left = Cell::new(MATCHING_STEPS);
        let mut sheet = Self { blocks: Vec::new(), by_class: HashMap::new(), others: Vec::new(), steps_left };
        let styles = document.descendants().filter(|node| node.tag_name().name() == "style");
        for text in
            styles.flat_map(|style| style.children().filter(Node::is_text)).filter_map(|node| node.text())
        {
            rule_sets(text).into_iter().try_for_each(|(selectors, block)| sheet.add(selectors, block))?;
        }
        Ok(sheet)
    }

    fn add(&mut self, selectors: &'a str, block: &'a str) -> Result<()> {
        let declarations = declarations(block);
        // At-rules hold fonts, animations and styles for other media.
        if declarations.is_empty() || selectors.starts_with('@') {
            return Ok(());
        }
        for text in selectors.split(',').map(str::trim).filter(|text| !text.is_empty()) {
            let selector = (text.len() <= LONGEST_SELECTOR).then(|| Selector::parse(text)).flatten();
            let Some(selector) = selector else {
                // Nearly always meant for text.
                if declarations.iter().all(|declaration| declaration.name == "font-size") {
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
        if let Some(name) = PROPERTIES.into_iter().find(|known| name.trim().eq_ignore_ascii_case(known)) {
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
        self.node.attribute(name).is_some_and(|value| self.step(value.len()) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}
