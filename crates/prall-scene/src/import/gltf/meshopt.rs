//! Buffer views under `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use meshoptimizer_rs::{Workspace, codec};

use super::schema::Meshopt;
use crate::import::error::{Error, Result, quoted};

pub(super) fn decode(view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>> {
    let damaged = |error| Error::new(format!("its meshopt data cannot be read: {error}"));
    let unknown =
        |what, name| Err(Error::new(format!("the meshopt {what} {} is not supported", quoted(name))));
    let decode = match view.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer,
        "TRIANGLES" => codec::decode_index_buffer,
        "INDICES" => codec::decode_index_sequence,
        other => return unknown("mode", other),
    };
    let workspace = &mut Workspace::default();
    let mut bytes = decode(view.count, view.byte_stride, packed, workspace).map_err(damaged)?;
    let filter = match view.filter.as_deref().unwrap_or("NONE") {
        "NONE" => return Ok(bytes),
        "OCTAHEDRAL" => codec::decode_filter_oct,
        "QUATERNION" => codec::decode_filter_quat,
        "EXPONENTIAL" => codec::decode_filter_exp,
        other => return unknown("filter", other),
    };
    filter(&mut bytes, view.count, view.byte_stride, workspace).map_err(damaged)?;
    Ok(bytes)
}
