//! The names and properties that editors give an element.

use roxmltree::{Document, Node};

use crate::import::error::Result;
use crate::import::traits::Traits;
use crate::import::{Context, Properties, Value};

const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
const AFFINITY: &str = "http://www.serif.com/";

pub(super) fn is_from_illustrator(document: &Document) -> bool {
    let comments =
        document.root().children().chain(document.root_element().children()).filter(Node::is_comment);
    comments.filter_map(|comment| comment.text()).any(|text| text.contains("Adobe Illustrator"))
}

/// Applies an element's names, classes and `data-` attributes, and says whether `only` names it.
pub(super) fn enter(
    node: Node,
    outer: &Traits,
    is_from_illustrator: bool,
    context: &mut Context,
) -> Result<(Traits, bool)> {
    let (tag, id) = (node.tag_name().name(), node.attribute("id").unwrap_or(""));
    let plain_id = unescaped(id, is_from_illustrator);
    let labels =
        [node.attribute((INKSCAPE, "label")), node.attribute("data-name"), node.attribute((AFFINITY, "id"))];
    let (mut outer, mut is_named) = (outer.clone(), false);
    for name in [id, &unescaped(id, false), &plain_id].into_iter().chain(labels.into_iter().flatten()) {
        is_named |= context.choose(&mut outer, name);
    }
    // Inkscape numbers every element, as in `rect815`, and such an id means nothing to the designer.
    let is_generated =
        id.strip_prefix(if tag == "path" || id.starts_with(tag) { tag } else { "path" }).is_some_and(
            |rest| !rest.is_empty() && rest.chars().all(|each| each.is_ascii_digit() || each == '-'),
        );
    let name = labels.into_iter().flatten().next().unwrap_or(if is_generated { "" } else { &plain_id });

    let data = node.attributes().filter_map(|each| Some((each.name().strip_prefix("data-")?, each.value())));
    let value = |text: &str| text.parse().unwrap_or_else(|_| Value::from(text));
    let properties: Properties =
        data.filter(|(key, _)| *key != "name").map(|(key, text)| (key.to_owned(), value(text))).collect();
    // A class only lets an element be chosen: editors make them up for styles.
    for class in node.attribute("class").unwrap_or("").split_ascii_whitespace() {
        if context.selection.peek(class) != Default::default() {
            is_named |= context.choose(&mut outer, class);
        }
        outer.marks.guess(if class.starts_with("pointer-events") { "" } else { class });
    }

    let is_object = properties.contains_key("motion") || !(name.is_empty() || matches!(tag, "svg" | "g"));
    let traits = match tag {
        "svg" => context.layer(&outer, "", "", &properties)?,
        // A clone goes by its own name, and not by its original's.
        _ if outer.has_own_name && !properties.contains_key("motion") => {
            context.layer(&outer, "", "", &properties)?
        }
        _ if is_object && node.attribute((INKSCAPE, "groupmode")).is_none() => {
            context.object(&outer, name, "", &properties)?
        }
        // A group counts as a layer, and the shapes in it that have no names merge as tiles do.
        _ => context.layer(&outer, name, "", &properties)?,
    };
    Ok((traits, is_named))
}

/// Illustrator writes what an id cannot hold as `_x28_`, and a space as `_`.
fn unescaped(id: &str, restores_spaces: bool) -> String {
    let (mut name, mut rest) = (String::new(), id);
    while let Some((before, after)) = rest.split_once('_') {
        name.push_str(before);
        let escape =
            after.strip_prefix('x').and_then(|code| code.split_once('_')).and_then(|(code, after)| {
                let is_code = (2..=6).contains(&code.len())
                    && code.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'));
                Some((char::from_u32(u32::from_str_radix(code, 16).ok().filter(|_| is_code)?)?, after))
            });
        let character;
        (character, rest) = escape.unwrap_or((if restores_spaces { ' ' } else { '_' }, after));
        name.push(character);
    }
    // It ends a repeated name with `_1_` and so on.
    (name + rest).trim_end().to_owned()
}
