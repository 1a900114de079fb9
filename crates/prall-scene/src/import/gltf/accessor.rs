//! Typed views of the buffers. They decode an element when asked, so a large count costs nothing.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use super::container;
use super::schema::{self, Root, entry};
use crate::import::Context;
use crate::import::error::{Error, Result, quoted};

/// The most elements of an accessor that has no buffer behind it, and so could claim any number.
const MOST_IMPLIED: usize = 1 << 20;

pub(super) struct Buffers<'a> {
    root: &'a Root,
    binary_chunk: Option<&'a [u8]>,
    /// Read when first needed, so that a missing buffer of images or animation is no error.
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    /// For each accessor, whether its sparse indices are known to ascend.
    is_checked: Vec<Cell<bool>>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(root: &'a Root, binary_chunk: Option<&'a [u8]>) -> Self {
        let is_checked = vec![Cell::new(false); root.accessors.len()];
        Self { root, binary_chunk, loaded: vec![OnceCell::new(); root.buffers.len()], is_checked }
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
        let buffer = self.buffer(view.buffer, context)?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length)).ok_or_else(
            || {
                let cause = format!(
                    "buffer view {index} ends past the {} bytes of buffer {}",
                    buffer.len(),
                    view.buffer
                );
                Error::new(cause).fix("the buffer is cut short or belongs to another export")
            },
        )?;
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
            5126 => (4, None, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => return Err(Error::new(format!("{code} is no component type"))),
        };
        Ok(Self { size, read, unit: unit.filter(|_| is_normalized) })
    }
}
