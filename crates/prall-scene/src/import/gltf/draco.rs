//! Primitives under `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::accessor::Unpacked;
use super::schema::Draco;
use crate::import::error::{Error, Result};
use crate::import::limits::{Budget, FILE_BYTES};

/// `triangles` is what the primitive's accessors state, which has been counted against the file's limit.
pub(super) fn decode(
    primitive: &Draco,
    packed: &[u8],
    triangles: usize,
    budget: &mut Budget,
) -> Result<Unpacked> {
    let limits = DecodeLimits::default()
        .with_max_faces(triangles as u64)
        .with_max_points(3 * triangles as u64)
        .with_max_decoded_bytes(FILE_BYTES as u64);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh)
        .map_err(|error| Error::new(format!("its Draco data cannot be read: {error}")))?;

    let mut unpacked = Unpacked { points: mesh.num_points(), ..Unpacked::default() };
    unpacked.triangles = mesh.faces().iter().map(|face| face.map(|corner| corner.0)).collect();
    for (name, &id) in &primitive.attributes {
        let components = match name.split('_').next() {
            Some("POSITION") => 3,
            Some("JOINTS" | "WEIGHTS") => 4,
            _ => continue,
        };
        let attribute = u32::try_from(id).ok().and_then(|id| mesh.attribute_by_unique_id(id));
        let attribute =
            attribute.ok_or_else(|| Error::new(format!("its Draco data has no attribute {id}")))?;
        budget.spend(unpacked.points.saturating_mul(4 * components))?;
        let values = attribute.read_f32s(unpacked.points, components);
        unpacked.attributes.insert(name.clone(), values.into_iter().flat_map(f32::to_le_bytes).collect());
    }
    Ok(unpacked)
}
