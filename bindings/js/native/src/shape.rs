//! A shape is plain data in JavaScript. The engine's is built at its first use, and kept while that data lives.

use std::cell::RefCell;
use std::collections::BTreeMap;

use prall::{Dimension, Geometry, Shape};
use prall_common::argument::{Argument, Invalid, require};
use prall_js_values::{Given, Result};
use wasm_bindgen::prelude::*;

use crate::{D, Rotation};

/// Compounds within compounds. It stops a shape that holds itself before the stack ends.
const DEEPEST: usize = 64;

#[wasm_bindgen(raw_module = "../built.js")]
extern "C" {
    #[wasm_bindgen(js_name = builtAs)]
    fn built_as(shape: &JsValue, dimensions: usize) -> Option<f64>;
    fn keep(shape: &JsValue, dimensions: usize) -> Option<f64>;
}

thread_local!(static BUILT: RefCell<BTreeMap<u64, Shape<D>>> = const { RefCell::new(BTreeMap::new()) });

/// For the garbage collector, once the description of a kept shape is gone.
#[wasm_bindgen(js_name = forgetShape)]
pub fn forget_shape(number: f64) {
    BUILT.with_borrow_mut(|built| built.remove(&(number as u64)));
}

pub fn shape(value: &Given) -> Result<Shape<D>> {
    nested(value, 0)
}

fn nested(value: &Given, depth: usize) -> Result<Shape<D>> {
    let kept = |number| BUILT.with_borrow(|built| built.get(&(number as u64)).cloned());
    if let Some(shape) = built_as(&value.0, D::AXES).and_then(kept) {
        return Ok(shape);
    }
    if depth > DEEPEST {
        return Err(Invalid::new("shape", format!("must not be nested more than {DEEPEST} deep")).into());
    }
    let geometry = geometry(value, depth)?;
    // A ball is only its radius.
    let is_worth_keeping = !matches!(geometry, Geometry::Ball { .. });
    let shape = Shape::from_geometry(geometry);
    shape.validate()?;
    if is_worth_keeping && let Some(number) = keep(&value.0, D::AXES) {
        BUILT.with_borrow_mut(|built| built.insert(number as u64, shape.clone()));
    }
    Ok(shape)
}

fn geometry(value: &Given, depth: usize) -> Result<Geometry<D>> {
    let mut fields = value.entries("shape")?;
    let kind = require(&mut fields, "type")?;
    macro_rules! field {
        ($name:literal.$read:ident($($argument:expr)?)) => { require(&mut fields, $name)?.$read($name $(, $argument)?)? };
    }
    let geometry = match kind.text("type")?.as_str() {
        "ball" => Geometry::Ball { radius: field!("radius".number()) },
        "cuboid" => Geometry::Cuboid { half_extents: field!("half_extents".numbers()) },
        "capsule" => Geometry::Capsule {
            radius: field!("radius".number()),
            half_length: field!("half_length".number()),
        },
        "cylinder" => Geometry::Cylinder {
            radius: field!("radius".number()),
            half_length: field!("half_length".number()),
        },
        "hollowBall" => Geometry::HollowBall { radius: field!("radius".number()) },
        "hollowCylinder" => Geometry::HollowCylinder {
            radius: field!("radius".number()),
            half_length: field!("half_length".number()),
        },
        "arc" => Geometry::Arc {
            radius: field!("radius".number()),
            angles: [field!("start".number()), field!("end".number())],
        },
        "plane" => Geometry::Plane { normal: field!("normal".numbers()) },
        "hull" => Geometry::Hull { points: field!("points".points()) },
        "polygon" => Geometry::Polygon { points: field!("points".points()) },
        "contour" => Geometry::Contour { points: field!("points".points()), closed: false },
        "closedContour" => Geometry::Contour { points: field!("points".points()), closed: true },
        "mesh" => Geometry::Mesh {
            vertices: field!("vertices".points()),
            triangles: triangles(&field!("triangles".rows(3)))?,
        },
        "heightfield" => {
            let (axes, heights) = field!("heights".array());
            let columns = axes.last().map_or(1, |&columns| columns.max(1));
            let rows = heights.chunks(columns).map(<[f64]>::to_vec).collect();
            Geometry::Heightfield { rows, spacing: field!("spacing".number()) }
        }
        "compound" => {
            let part = |part: &Given| match &part.items("parts")?[..] {
                [pose, shape] => Ok((pose.pose("parts", Rotation::default())?, nested(shape, depth + 1)?)),
                _ => Err(part.wrong("parts", "made of pairs [pose, shape]")),
            };
            Geometry::Compound { parts: field!("parts".items()).iter().map(part).collect::<Result<_>>()? }
        }
        "scaled" => Geometry::Scaled {
            shape: nested(&require(&mut fields, "shape")?, depth + 1)?,
            scale: field!("scale".numbers()),
        },
        _ => return Err(kind.wrong("type", "the name of a function of Shape")),
    };
    Given::finish(&fields, "this shape")?;
    Ok(geometry)
}

fn triangles(indices: &[f64]) -> Result<Vec<[u32; 3]>> {
    if let Some(index) = indices.iter().find(|&&index| f64::from(index as u32) != index) {
        return Err(Invalid::new("triangles", format!("has the index {index}")).into());
    }
    Ok(indices.as_chunks().0.iter().map(|corners: &[f64; 3]| corners.map(|index| index as u32)).collect())
}
