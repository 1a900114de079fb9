//! XML, parsed within the limits.

use roxmltree::{Document, Node, ParsingOptions};

use super::error::{Error, Result, quoted};
use super::limits::{ATTRIBUTES, Budget, ELEMENTS, UNPACKED_BYTES, check_nesting};

/// Parses a document whose root element is called `root`.
pub(super) fn parse<'a>(text: &'a str, root: &str) -> Result<Document<'a>> {
    check_tags(text)?;
    check_entities(text)?;
    // A declaration must come first, but pasted files often begin with a blank line.
    let text = if text.trim_start().starts_with("<?xml") { text.trim_start() } else { text };
    let text = text.trim_end_matches(|each| each <= ' ');
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: 10 * ELEMENTS as u32, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| Error::new(format!("not well-formed XML: {error}")))?;

    let mut depths = vec![0u8];
    for node in document.descendants().skip(1) {
        let depth =
            node.parent().map_or(0, |parent| depths[parent.id().get_usize()]) + u8::from(node.is_element());
        check_nesting(depth.into()).map_err(|error| error.at(place(node)))?;
        depths.push(depth);
    }
    let found = document.root_element().tag_name().name();
    if found != root {
        return Err(Error::new(format!("the root element is {}, not `{root}`", quoted(found))));
    }
    Ok(document)
}

/// The parser compares every attribute of an element with every other.
fn check_tags(text: &str) -> Result<()> {
    let mut tags = Budget::new(10 * ELEMENTS, "XML tags");
    for tag in text.split('<') {
        tags.spend(1)?;
        if tag.len() > 4 * ATTRIBUTES {
            let values = tag.split('=').filter(|rest| rest.trim_start().starts_with(['"', '\'']));
            Budget::new(ATTRIBUTES, "attributes on one element").spend(values.count())?;
        }
    }
    Ok(())
}

/// Illustrator declares entities for namespaces and styles, so plain ones are allowed.
fn check_entities(text: &str) -> Result<()> {
    let (mut count, mut longest) = (0usize, 0);
    for declaration in text.split("<!ENTITY").skip(1) {
        let value = declaration.find(['"', '\'']).and_then(|at| {
            let (quote, rest) = declaration[at..].split_at(1);
            Some(rest.split_once(quote)?.0)
        });
        let is_plain = |value: &&str| value.split('&').skip(1).all(|rest| rest.starts_with('#'));
        let value = value.filter(is_plain).ok_or_else(|| {
            Error::new("XML entities that refer to other entities are not supported")
                .fix("save it as plain SVG")
        })?;
        (count, longest) = (count + 1, longest.max(value.len()));
    }
    if count == 0 {
        return Ok(());
    }
    // Each reference searches the declarations and then adds one value.
    let work = text.matches('&').count().saturating_mul(count + longest);
    Budget::new(UNPACKED_BYTES, "bytes that XML entities may add").spend(work)
}

/// Where an element is, for a message. Takes time in step with the file's length.
pub(super) fn place(node: Node) -> String {
    let line = node.document().text_pos_at(node.range().start).row;
    match node.attribute("id") {
        Some(id) => format!("line {line}, <{}> {}", node.tag_name().name(), quoted(id)),
        None => format!("line {line}, <{}>", node.tag_name().name()),
    }
}
