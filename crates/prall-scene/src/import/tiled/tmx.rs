//! Tiled's XML files: maps (TMX), tilesets (TSX) and templates (TX).

use std::str::FromStr;

use roxmltree::Node;
use serde::de::IgnoredAny;

use super::model::{Chunk, Custom, Data, Grid, Layer, Map, Object, Point, Template, Tile, Tileset};
use crate::import::Value;
use crate::import::error::{Error, Result, quoted};
use crate::import::xml::place;

pub(super) fn map(node: Node) -> Result<Map> {
    Ok(Map {
        orientation: word(node, "orientation"),
        width: number(node, "width")?,
        height: number(node, "height")?,
        tilewidth: number(node, "tilewidth")?,
        tileheight: number(node, "tileheight")?,
        infinite: matches!(node.attribute("infinite"), Some("1" | "true")),
        hexsidelength: number(node, "hexsidelength")?,
        staggeraxis: word(node, "staggeraxis"),
        staggerindex: word(node, "staggerindex"),
        skewx: number(node, "skewx")?,
        skewy: number(node, "skewy")?,
        tilesets: children(node, "tileset").map(tileset).collect::<Result<_>>()?,
        layers: layers(node)?,
        ..Map::default()
    })
}

pub(super) fn tileset(node: Node) -> Result<Tileset> {
    let point = |node| Ok(Point { x: number(node, "x")?, y: number(node, "y")? });
    let grid = |node| {
        let orientation = word(node, "orientation");
        Ok(Grid { orientation, width: number(node, "width")?, height: number(node, "height")? })
    };
    Ok(Tileset {
        firstgid: number(node, "firstgid")?,
        source: optional(node, "source")?,
        tilewidth: number(node, "tilewidth")?,
        tileheight: number(node, "tileheight")?,
        tileoffset: child(node, "tileoffset").map_or(Ok(Point::default()), point)?,
        objectalignment: word(node, "objectalignment"),
        tilerendersize: word(node, "tilerendersize"),
        fillmode: word(node, "fillmode"),
        grid: child(node, "grid").map_or(Ok(Grid::default()), grid)?,
        tiles: children(node, "tile").map(tile).collect::<Result<_>>()?,
        properties: properties(node),
        ..Tileset::default()
    })
}

pub(super) fn template(node: Node) -> Result<Template> {
    let own = child(node, "object").ok_or_else(|| Error::new("the template has no <object>"))?;
    Ok(Template { tileset: child(node, "tileset").map(tileset).transpose()?, object: object(own)? })
}

fn tile(node: Node) -> Result<Tile> {
    let of_image = |name| child(node, "image").map_or(Ok(None), |image| optional(image, name));
    Ok(Tile {
        id: number(node, "id")?,
        kind: node.attribute("type").map(str::to_owned),
        class: node.attribute("class").map(str::to_owned),
        properties: properties(node),
        width: optional(node, "width")?,
        height: optional(node, "height")?,
        imagewidth: of_image("width")?,
        imageheight: of_image("height")?,
        objectgroup: child(node, "objectgroup").map(layer).transpose()?.map(Box::new),
    })
}

fn layers(node: Node) -> Result<Vec<Layer>> {
    let is_layer =
        |node: &Node| matches!(node.tag_name().name(), "layer" | "objectgroup" | "imagelayer" | "group");
    node.children().filter(is_layer).map(layer).collect()
}

fn layer(node: Node) -> Result<Layer> {
    let tag = node.tag_name().name();
    let mut layer = Layer {
        kind: if tag == "layer" { "tilelayer" } else { tag }.to_owned(),
        name: word(node, "name"),
        class: word(node, "class"),
        properties: properties(node),
        offsetx: number(node, "offsetx")?,
        offsety: number(node, "offsety")?,
        objects: children(node, "object").map(object).collect::<Result<_>>()?,
        layers: layers(node)?,
        ..Layer::default()
    };
    if let Some(cells) = child(node, "data") {
        (layer.x, layer.y) = (number(node, "x")?, number(node, "y")?);
        (layer.width, layer.height) = (optional(node, "width")?, optional(node, "height")?);
        (layer.encoding, layer.compression) = (word(cells, "encoding"), word(cells, "compression"));
        let is_text = !layer.encoding.is_empty();
        layer.data = data(cells, is_text)?;
        layer.chunks = children(cells, "chunk").map(|node| chunk(node, is_text)).collect::<Result<_>>()?;
    }
    Ok(layer)
}

fn chunk(node: Node, is_text: bool) -> Result<Chunk> {
    Ok(Chunk {
        x: number(node, "x")?,
        y: number(node, "y")?,
        width: number(node, "width")?,
        height: number(node, "height")?,
        data: data(node, is_text)?,
    })
}

fn data(node: Node, is_text: bool) -> Result<Data> {
    if is_text {
        return Ok(Data::Text(
            node.children().filter(Node::is_text).filter_map(|text| text.text()).collect(),
        ));
    }
    children(node, "tile").map(|tile| number(tile, "gid")).collect::<Result<_>>().map(Data::Gids)
}

fn object(node: Node) -> Result<Object> {
    // Newer versions of Tiled may add shapes, which must not pass for rectangles.
    let known = ["properties", "ellipse", "capsule", "point", "text", "polygon", "polyline", "image"];
    if let Some(other) =
        node.children().find(|child| child.is_element() && !known.contains(&child.tag_name().name()))
    {
        let cause = format!("the object shape {} is not supported", quoted(other.tag_name().name()));
        return Err(Error::new(cause).at(place(node)).fix("draw it as a polygon"));
    }
    Ok(Object {
        id: number(node, "id")?,
        name: node.attribute("name").map(str::to_owned),
        kind: node.attribute("type").map(str::to_owned),
        class: node.attribute("class").map(str::to_owned),
        properties: properties(node),
        template: optional(node, "template")?,
        x: number(node, "x")?,
        y: number(node, "y")?,
        width: optional(node, "width")?,
        height: optional(node, "height")?,
        rotation: optional(node, "rotation")?,
        gid: optional(node, "gid")?,
        ellipse: child(node, "ellipse").is_some(),
        capsule: child(node, "capsule").is_some(),
        point: child(node, "point").is_some(),
        text: child(node, "text").map(|_| IgnoredAny),
        polygon: child(node, "polygon").map(points).transpose()?,
        polyline: child(node, "polyline").map(points).transpose()?,
    })
}

fn properties(node: Node) -> Custom {
    let entries = children(node, "properties").flat_map(|list| children(list, "property"));
    Custom(entries.map(|entry| (word(entry, "name"), property(entry))).collect())
}

/// The value that the JSON format has for it. One that is not of its stated type stays text.
fn property(node: Node) -> Value {
    // Text of several lines stands inside the element.
    let text = node.attribute("value").or(node.text()).unwrap_or("");
    match node.attribute("type") {
        Some("class") => properties(node).0.into_iter().collect(),
        Some("list") => children(node, "item").map(property).collect(),
        Some("bool" | "int" | "float" | "object") => text.trim().parse().unwrap_or_else(|_| text.into()),
        _ => text.into(),
    }
}

fn points(node: Node) -> Result<Vec<Point>> {
    let point = |pair: &str| {
        let point =
            pair.split_once(',').and_then(|(x, y)| Some(Point { x: x.parse().ok()?, y: y.parse().ok()? }));
        point.ok_or_else(|| {
            Error::new(format!("{} in `points` is not of the form x,y", quoted(pair))).at(place(node))
        })
    };
    node.attribute("points").unwrap_or("").split_ascii_whitespace().map(point).collect()
}

fn children<'a, 'text>(node: Node<'a, 'text>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(move |child| child.tag_name().name() == tag)
}

fn child<'a, 'text>(node: Node<'a, 'text>, tag: &'static str) -> Option<Node<'a, 'text>> {
    children(node, tag).next()
}

fn word(node: Node, name: &str) -> String {
    node.attribute(name).unwrap_or("").to_owned()
}

fn number<T: FromStr + Default>(node: Node, name: &str) -> Result<T> {
    optional(node, name).map(Option::unwrap_or_default)
}

fn optional<T: FromStr>(node: Node, name: &str) -> Result<Option<T>> {
    let Some(text) = node.attribute(name).map(str::trim).filter(|text| !text.is_empty()) else {
        return Ok(None);
    };
    let bad = |_| {
        Error::new(format!("`{name}` is {}, which is not a valid number for it", quoted(text)))
            .at(place(node))
    };
    text.parse().map(Some).map_err(bad)
}
