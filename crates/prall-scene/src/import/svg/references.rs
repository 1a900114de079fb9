//! What `use` and `clip-path` point at, and how much the copies add up to.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use crate::import::error::{Error, Result, quoted};
use crate::import::limits::{Budget, ELEMENTS, FILE_BYTES, check_nesting};
use crate::import::xml::place;

pub(super) struct References<'a> {
    by_id: HashMap<&'a str, Node<'a, 'a>>,
}

/// Of an element with everything in it, and every copy made.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
}

#[derive(Clone, Copy)]
enum Visit {
    Unseen,
    Open,
    Done(Size),
}

impl<'a> References<'a> {
    /// Refuses cycles, and copies of copies past the limits, before any is made.
    pub(super) fn new(document: &'a Document<'a>) -> Result<Self> {
        let mut by_id = HashMap::new();
        let mut visits = Vec::new();
        for node in document.descendants() {
            visits.push(Visit::Unseen);
            if let Some(id) = node.attribute("id") {
                by_id.entry(id).or_insert(node);
            }
        }
        let references = Self { by_id };
        references.measure(document.root_element(), 0, &mut visits)?;
        Ok(references)
    }

    /// The element that `#id` or `url(#id)` names.
    pub(super) fn find(&self, reference: &str) -> Option<Node<'a, 'a>> {
        let reference =
            reference.strip_prefix("url(").unwrap_or(reference).trim_matches(['"', '\'', ')', ' ']);
        self.by_id.get(reference.strip_prefix('#')?).copied()
    }

    fn measure(&self, node: Node, depth: usize, visits: &mut [Visit]) -> Result<Size> {
        let here = |error: Error| error.at(place(node));
        match std::mem::replace(&mut visits[node.id().get_usize()], Visit::Open) {
            Visit::Unseen => check_nesting(depth).map_err(here)?,
            Visit::Open => {
                return Err(here(Error::new("it contains a `use` of itself").fix("remove that clone")));
            }
            Visit::Done(size) => {
                visits[node.id().get_usize()] = Visit::Done(size);
                return Ok(size);
            }
        }
        let bytes = node.attributes().map(|attribute| 4 + attribute.value().len()).sum();
        let mut size = Size { nodes: usize::from(node.is_element()), bytes: usize::max(bytes, 4) };
        let target = (node.tag_name().name() == "use").then(|| self.find(href(node))).flatten();
        for inner in node.children().chain(target) {
            let inner = self.measure(inner, depth + 1, visits)?;
            size = Size { nodes: size.nodes + inner.nodes, bytes: size.bytes + inner.bytes };
            Budget::new(ELEMENTS, "elements, with every `use` expanded").spend(size.nodes).map_err(here)?;
            Budget::new(FILE_BYTES, "bytes, with every `use` expanded").spend(size.bytes).map_err(here)?;
        }
        visits[node.id().get_usize()] = Visit::Done(size);
        Ok(size)
    }

    /// What a `use` shows; `None` if the element is gone, as editors leave it when an original is deleted.
    pub(super) fn target(&self, node: Node) -> Result<Option<Node<'a, 'a>>> {
        let href = href(node);
        if href.is_empty() || href.starts_with('#') {
            return Ok(self.find(href));
        }
        Err(Error::new(format!("a `use` of another file, {}, is not supported", quoted(href)))
            .fix("unlink the clone in the editor"))
    }
}

pub(super) fn href<'a>(node: Node<'a, '_>) -> &'a str {
    node.attributes()
        .find(|attribute| attribute.name() == "href")
        .map_or("", |attribute| attribute.value().trim())
}
