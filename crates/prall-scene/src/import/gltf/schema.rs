//! The parts of glTF 2.0's JSON that bear on geometry, under the specification's names.
//!
//! The `gltf` crate does not serve: it rounds transforms to 32 bits, which moves a large level's parts, and
//! refuses valid counts such as `3.0`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::implicit::Shapes;
use super::physics::{NodePhysics, Shared};
use crate::import::error::{Error, Result};
use crate::import::json::whole;

/// What every version of glTF has in common.
#[derive(Deserialize)]
pub(super) struct AnyVersion {
    pub(super) asset: Asset,
}

#[derive(Default, Deserialize)]
pub(super) struct Asset {
    /// A string, but a number in some files of version 1.
    pub(super) version: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub(super) asset: Asset,
    pub(super) extensions_required: Vec<String>,
    #[serde(deserialize_with = "whole")]
    pub(super) scene: Option<usize>,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) skins: Vec<Skin>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<BufferView>,
    pub(super) buffers: Vec<Buffer>,
    pub(super) extensions: RootExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RootExtensions {
    #[serde(rename = "KHR_implicit_shapes")]
    pub(super) shapes: Shapes,
    #[serde(rename = "KHR_physics_rigid_bodies")]
    pub(super) physics: Shared,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    #[serde(deserialize_with = "whole")]
    pub(super) nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Option<String>,
    #[serde(deserialize_with = "whole")]
    pub(super) children: Vec<usize>,
    #[serde(deserialize_with = "whole")]
    pub(super) mesh: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub(super) skin: Option<usize>,
    pub(super) matrix: Option<Box<[f64; 16]>>,
    pub(super) translation: [f64; 3],
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) camera: Option<IgnoredAny>,
    pub(super) extras: Value,
    pub(super) extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(super) instancing: Option<Instancing>,
    #[serde(rename = "KHR_lights_punctual")]
    pub(super) light: Option<IgnoredAny>,
    #[serde(rename = "KHR_physics_rigid_bodies")]
    pub(super) physics: Box<NodePhysics>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    #[serde(deserialize_with = "whole")]
    pub(super) attributes: Attributes,
}

/// Accessors by their meaning, such as `POSITION`.
pub(super) type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub(super) name: Option<String>,
    pub(super) primitives: Vec<Primitive>,
    pub(super) weights: Vec<f64>,
    pub(super) extras: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    #[serde(deserialize_with = "whole")]
    pub(super) attributes: Attributes,
    #[serde(deserialize_with = "whole")]
    pub(super) indices: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub(super) mode: Option<u32>,
    #[serde(deserialize_with = "whole")]
    pub(super) targets: Vec<Attributes>,
    pub(super) extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(super) draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "draco"), allow(dead_code))]
pub(super) struct Draco {
    #[serde(deserialize_with = "whole")]
    pub(super) buffer_view: usize,
    /// By their ids in the compressed data.
    #[serde(deserialize_with = "whole")]
    pub(super) attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    #[serde(deserialize_with = "whole")]
    pub(super) joints: Vec<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub(super) inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    #[serde(default, deserialize_with = "whole")]
    pub(super) buffer_view: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub(super) byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub(super) component_type: u32,
    #[serde(default)]
    pub(super) normalized: bool,
    #[serde(deserialize_with = "whole")]
    pub(super) count: usize,
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    #[serde(deserialize_with = "whole")]
    pub(super) count: usize,
    pub(super) indices: SparseList,
    pub(super) values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseList {
    #[serde(deserialize_with = "whole")]
    pub(super) buffer_view: usize,
    #[serde(default, deserialize_with = "whole")]
    pub(super) byte_offset: usize,
    #[serde(default, deserialize_with = "whole")]
    pub(super) component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    #[serde(deserialize_with = "whole")]
    pub(super) buffer: usize,
    #[serde(default, deserialize_with = "whole")]
    pub(super) byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub(super) byte_length: usize,
    #[serde(default, deserialize_with = "whole")]
    pub(super) byte_stride: usize,
    #[serde(default)]
    pub(super) extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub(super) meshopt: Option<Meshopt>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(not(feature = "meshopt"), allow(dead_code))]
pub(super) struct Meshopt {
    #[serde(deserialize_with = "whole")]
    pub(super) buffer: usize,
    #[serde(deserialize_with = "whole")]
    pub(super) byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub(super) byte_length: usize,
    #[serde(deserialize_with = "whole")]
    pub(super) byte_stride: usize,
    #[serde(deserialize_with = "whole")]
    pub(super) count: usize,
    pub(super) mode: String,
    pub(super) filter: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub(super) uri: Option<String>,
}

/// The entry that an index in the file stands for.
pub(super) fn entry<'a, T>(list: &'a [T], what: &str, index: usize) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| Error::new(format!("{what} {index} is used, but there are only {}", list.len())))
}
