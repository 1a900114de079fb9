//! Typed views of the buffers. They decode an element when asked, so a large count costs nothing.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use super::container;
#[cfg(feature = "draco")]
use super::draco::decode as unpack_draco;
#[cfg(feature = "meshopt")]
use super::meshopt::decode as unpack_meshopt;
use super::schema::{self, Draco, Root, entry};
use crate::import::Context;
use crate::import::error::{Error, Result, quoted};
use crate::import::limits::{Budget, FILE_BYTES};

/// The most elements of an accessor that has no buffer behind it, and so could claim any number.
const MOST_IMPLIED: usize = 1 << 20;
const FLOAT: u32 = 5126;

pub(super) struct Buffers<'a> {
    pub(super) root: &'a Root,
    binary_chunk: Option<&'a [u8]>,
    /// Read when first needed, so that a missing buffer of images or animation is no error.
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    /// For each accessor, whether its sparse indices are known to ascend.
    is_checked: Vec<Cell<bool>>,
    /// By buffer view, each decoded when first needed.
    meshopt: Vec<OnceCell<Vec<u8>>>,
    draco: Vec<OnceCell<Unpacked>>,
    unpacked_bytes: RefCell<Budget>,
}

/// A primitive that was compressed with Draco.
#[derive(Clone, Default)]
pub(super) struct Unpacked {
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) points: usize,
    /// By their meaning, as 32-bit floats.
    pub(super) attributes: BTreeMap<String, Vec<u8>>,
}

impl Unpacked {
    /// `declared` is the accessor that describes the attribute, and has no data of its own.
    pub(super) fn accessor<const N: usize>(
        &self,
        name: &str,
        declared: &schema::Accessor,
    ) -> Result<Option<Accessor<'_, N>>> {
        let Some(bytes) = self.attributes.get(name) else { return Ok(None) };
        let unit = Component::new(declared.component_type, declared.normalized)?.unit;
        let component = Component { unit, ..Component::new(FLOAT, false)? };
        let dense = Array { bytes, stride: N * component.size, count: self.points, component };
        Ok(Some(Accessor { count: self.points, dense: Some(dense), sparse: None }))
    }
}

impl<'a> Buffers<'a> {
    pub(super) fn new(root: &'a Root, binary_chunk: Option<&'a [u8]>) -> Self {
        let is_checked = vec![Cell::new(false); root.accessors.len()];
        Self {
            root,
            binary_chunk,
            loaded: vec![OnceCell::new(); root.buffers.len()],
            is_checked,
            meshopt: vec![OnceCell::new(); root.buffer_views.len()],
            draco: vec![OnceCell::new(); root.buffer_views.len()],
            unpacked_bytes: Budget::new(FILE_BYTES, "bytes of unpacked geometry").into(),
        }
    }

    /// An accessor whose elements have `N` components.
    pub(super) fn accessor<const N: usize>(
        &self,
        index: usize,
        context: &mut Context,
    ) -> Result<Accessor<'_, N>> {
        let accessor = entry(&self.root.accessors, "accessor", index)?;
        let opened = self.open(accessor, context).and_then(|opened| {
            if !self.is_checked[index].replace(true) {
                opened.check_sparse()?;
            }
            Ok(opened)
        });
        opened.map_err(|error| error.at(format!("accessor {index}")))
    }

    fn open<const N: usize>(
        &self,
        accessor: &schema::Accessor,
        context: &mut Context,
    ) -> Result<Accessor<'_, N>> {
        let &schema::Accessor { count, component_type, normalized, byte_offset, .. } = accessor;
        let wanted = match N {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        if accessor.kind != wanted {
            return Err(Error::new(format!("its type must be {wanted}, but is {}", quoted(&accessor.kind))));
        }
        let component = Component::new(component_type, normalized)?;
        let dense = accessor.buffer_view.map(|view| self.array(view, byte_offset, count, component, context));
        let sparse = accessor.sparse.as_ref().map(|schema::Sparse { count, indices, values }| {
            let index = Component::new(indices.component_type, false)?;
            let indices = self.array(indices.buffer_view, indices.byte_offset, *count, index, context)?;
            Ok((indices, self.array(values.buffer_view, values.byte_offset, *count, component, context)?))
        });
        if dense.is_none() && count > MOST_IMPLIED {
            return Err(Error::new(format!(
                "it has no buffer view and {count} elements, more than the limit of {MOST_IMPLIED}"
            )));
        }
        Ok(Accessor { count, dense: dense.transpose()?, sparse: sparse.transpose()? })
    }

    fn array<const N: usize>(
        &self,
        index: usize,
        offset: usize,
        count: usize,
        component: Component,
        context: &mut Context,
    ) -> Result<Array<'_, N>> {
        let view = entry(&self.root.buffer_views, "buffer view", index)?;
        let bytes = self.view(index, context)?;
        let size = N * component.size;
        let stride = view.byte_stride.max(size);
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        match bytes.get(offset..).filter(|bytes| bytes.len() >= needed) {
            Some(bytes) => Ok(Array { bytes, stride, count, component }),
            None => Err(Error::new(format!(
                "its {count} elements do not fit into the {} bytes of buffer view {index}",
                bytes.len()
            ))),
        }
    }

    /// What a Draco primitive holds, which must be no more than `triangles`.
    pub(super) fn draco(
        &self,
        primitive: &Draco,
        triangles: usize,
        context: &mut Context,
    ) -> Result<&Unpacked> {
        let slot = entry(&self.draco, "buffer view", primitive.buffer_view)?;
        if slot.get().is_none() {
            let packed = self.view(primitive.buffer_view, context)?;
            _ = slot.set(unpack_draco(primitive, packed, triangles, &mut self.unpacked_bytes.borrow_mut())?);
        }
        let unpacked = slot.get().filter(|unpacked| unpacked.triangles.len() <= triangles);
        unpacked.ok_or_else(|| {
            Error::new(format!("its Draco data has more than the {triangles} triangles that it states"))
        })
    }

    fn view(&self, index: usize, context: &mut Context) -> Result<&[u8]> {
        let view = entry(&self.root.buffer_views, "buffer view", index)?;
        let mut range = |number, offset: usize, length: usize| {
            let buffer = self.buffer(number, context)?;
            buffer.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
                Error::new(format!(
                    "buffer view {index} ends past the {} bytes of buffer {number}",
                    buffer.len()
                ))
                .fix("the buffer is cut short or belongs to another export")
            })
        };
        // A file that does not require its compression also has the data plain.
        let is_required = || self.root.extensions_required.iter().any(|name| name.contains("meshopt"));
        let Some(meshopt) =
            view.extensions.meshopt.as_ref().filter(|_| cfg!(feature = "meshopt") || is_required())
        else {
            return range(view.buffer, view.byte_offset, view.byte_length);
        };
        if self.meshopt[index].get().is_none() {
            self.unpacked_bytes.borrow_mut().spend(meshopt.count.saturating_mul(meshopt.byte_stride))?;
            let packed = range(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
            _ = self.meshopt[index].set(
                unpack_meshopt(meshopt, packed).map_err(|error| error.at(format!("buffer view {index}")))?,
            );
        }
        Ok(self.meshopt[index].get().expect("it was just set"))
    }

    fn buffer(&self, index: usize, context: &mut Context) -> Result<&[u8]> {
        let slot = entry(&self.loaded, "buffer", index)?;
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let bytes = match (&self.root.buffers[index].uri, self.binary_chunk) {
            (Some(uri), _) => container::fetch(uri, context).map(Cow::Owned),
            (None, Some(chunk)) if index == 0 => Ok(Cow::Borrowed(chunk)),
            (None, _) => Err(Error::new("it has no `uri`, and is not the binary chunk of a GLB")),
        };
        let bytes = bytes.map_err(|error| error.at(format!("buffer {index}")))?;
        Ok(slot.get_or_init(|| bytes))
    }
}

#[cfg(not(feature = "draco"))]
fn unpack_draco(_: &Draco, _: &[u8], _: usize, _: &mut Budget) -> Result<Unpacked> {
    Err(Error::new("this build reads no Draco data").fix("enable the `draco` feature of prall-scene"))
}

#[cfg(not(feature = "meshopt"))]
fn unpack_meshopt(_: &schema::Meshopt, _: &[u8]) -> Result<Vec<u8>> {
    Err(Error::new("this build reads no meshopt data").fix("enable the `meshopt` feature of prall-scene"))
}

pub(super) struct Accessor<'a, const N: usize> {
    pub(super) count: usize,
    dense: Option<Array<'a, N>>,
    /// Indices in ascending order, and the elements that replace those.
    sparse: Option<(Array<'a, 1>, Array<'a, N>)>,
}

impl<const N: usize> Accessor<'_, N> {
    pub(super) fn get(&self, index: usize) -> Result<[f64; N]> {
        if index >= self.count {
            return Err(Error::new(format!(
                "element {index} is used, but its accessor has only {}",
                self.count
            )));
        }
        if let Some((indices, values)) = &self.sparse {
            let (mut low, mut high) = (0, indices.count);
            while low < high {
                let middle = low.midpoint(high);
                match (indices.get(middle)[0] as usize).cmp(&index) {
                    std::cmp::Ordering::Less => low = middle + 1,
                    std::cmp::Ordering::Equal => return Ok(values.get(middle)),
                    std::cmp::Ordering::Greater => high = middle,
                }
            }
        }
        Ok(self.dense.as_ref().map_or([0.0; N], |dense| dense.get(index)))
    }

    fn check_sparse(&self) -> Result<()> {
        let Some((indices, _)) = &self.sparse else { return Ok(()) };
        let bounded = (0..indices.count).map(|at| indices.get(at)[0]).chain([self.count as f64]);
        if bounded.is_sorted_by(|a, b| a < b) {
            return Ok(());
        }
        Err(Error::new(format!("its sparse indices must ascend and stay below {}", self.count)))
    }
}

struct Array<'a, const N: usize> {
    /// Known to hold `count` elements.
    bytes: &'a [u8],
    stride: usize,
    count: usize,
    component: Component,
}

impl<const N: usize> Array<'_, N> {
    fn get(&self, index: usize) -> [f64; N] {
        let Component { size, read, unit } = self.component;
        std::array::from_fn(|axis| {
            let value = read(&self.bytes[index * self.stride + axis * size..]);
            unit.map_or(value, |unit| (value / unit).max(-1.0))
        })
    }
}

#[derive(Clone, Copy)]
struct Component {
    size: usize,
    read: fn(&[u8]) -> f64,
    /// The integer that stands for 1, if they are normalised.
    unit: Option<f64>,
}

impl Component {
    fn new(code: u32, is_normalized: bool) -> Result<Self> {
        let (size, unit, read): (_, _, fn(&[u8]) -> f64) = match code {
            5120 => (1, Some(127.0), |b| b[0].cast_signed().into()),
            5121 => (1, Some(255.0), |b| b[0].into()),
            5122 => (2, Some(32767.0), |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, Some(65535.0), |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => (4, None, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            FLOAT => (4, None, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => return Err(Error::new(format!("{code} is no component type"))),
        };
        Ok(Self { size, read, unit: unit.filter(|_| is_normalized) })
    }
}
