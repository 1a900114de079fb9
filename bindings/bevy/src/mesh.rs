//! Colliders from Bevy's meshes.

use std::collections::{HashMap, HashSet};
use std::marker::PhantomData;

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_mesh::{Mesh, Mesh2d, Mesh3d, MeshAccessError, PrimitiveTopology};
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use prall::{D2, D3, Geometry, Pose, Shape};

use crate::collider::{Awaited, Collider};
use crate::error::Error;
use crate::messages::Refusals;
use crate::space::{Space, widen};

impl<D: Space> Collider<D> {
    /// The mesh's triangles. In 2D they are solid. In 3D a dynamic body needs them to be watertight.
    pub fn mesh_triangles(mesh: &Mesh) -> Result<Self, Error> {
        let (vertices, triangles) = (vertices::<D>(mesh)?, triangles(mesh)?);
        if triangles.iter().flatten().any(|&index| index as usize >= vertices.len()) {
            return Err(Error::Mesh("has an index beyond its vertices"));
        }
        if D::AXES == 3 {
            return Self::checked(Shape::from_geometry(Geometry::Mesh { vertices, triangles }));
        }
        let hulls =
            triangles.iter().map(|corners| Shape::hull(corners.map(|index| vertices[index as usize])));
        // One flat triangle would take the volume from all. An invalid one stays, for its error.
        let solids: Vec<_> = hulls.filter(|hull| hull.volume() > 0.0 || hull.validate().is_err()).collect();
        if solids.is_empty() {
            return Err(Error::Mesh("has no area in the plane of x and y"));
        }
        Self::checked(Shape::compound(solids.into_iter().map(|hull| (Pose::IDENTITY, hull))))
    }

    /// The convex hull of the mesh's vertices.
    pub fn mesh_hull(mesh: &Mesh) -> Result<Self, Error> {
        Self::checked(Shape::hull(vertices::<D>(mesh)?))
    }

    fn checked(shape: Shape<D>) -> Result<Self, Error> {
        shape.validate()?;
        Ok(shape.into())
    }
}

fn vertices<D: Space>(mesh: &Mesh) -> Result<Vec<D::Vector>, Error> {
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?;
    let positions = positions.as_float3().ok_or(Error::Mesh("must have positions of three `f32`"))?;
    Ok(positions.iter().map(|&position| widen::<D>(Vec3::from(position))).collect())
}

fn triangles(mesh: &Mesh) -> Result<Vec<[u32; 3]>, Error> {
    let indices: Vec<u32> = match mesh.try_indices_option().map_err(unreadable)? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?.len() as u32).collect(),
    };
    match (mesh.primitive_topology(), indices.as_chunks()) {
        (PrimitiveTopology::TriangleList, (triangles, [])) => Ok(triangles.to_vec()),
        (PrimitiveTopology::TriangleList, _) => Err(Error::Mesh("ends in an incomplete triangle")),
        (PrimitiveTopology::TriangleStrip, _) => Ok(indices.array_windows().copied().collect()),
        _ => Err(Error::Mesh("is made of points or lines, so only its hull can be used")),
    }
}

fn unreadable(error: MeshAccessError) -> Error {
    Error::Mesh(match error {
        MeshAccessError::ExtractedToRenderWorld => {
            "has gone to the renderer; its `asset_usage` needs `MAIN_WORLD`"
        }
        MeshAccessError::NotFound => "has no positions",
    })
}

/// A 2D collider from the entity's mesh.
pub type MeshCollider2 = MeshCollider<D2>;
/// A 3D collider from the entity's mesh.
pub type MeshCollider3 = MeshCollider<D3>;

/// Gives the entity a [`Collider`] from its `Mesh2d` or `Mesh3d` once that has loaded, and whenever it changes.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Clone, type_path = false, where Self: TypePath))]
#[require(Transform, Awaited<D>)]
pub struct MeshCollider<D: Space> {
    is_hull: bool,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    dimension: PhantomData<D>,
}

impl<D: Space> MeshCollider<D> {
    /// As [`Collider::mesh_triangles`].
    pub fn triangles() -> Self {
        Self { is_hull: false, dimension: PhantomData }
    }

    /// As [`Collider::mesh_hull`].
    pub fn hull() -> Self {
        Self { is_hull: true, dimension: PhantomData }
    }
}

type Request<'a, D> =
    (Entity, Ref<'a, MeshCollider<D>>, Option<Ref<'a, Mesh2d>>, Option<Ref<'a, Mesh3d>>, Has<Awaited<D>>);

/// By mesh and `is_hull`, so that entities with one mesh share one shape.
type Built<D> = HashMap<(AssetId<Mesh>, bool), Result<Collider<D>, Error>>;

pub(crate) fn build<D: Space>(
    mut commands: Commands,
    requests: Query<Request<D>>,
    meshes: Option<Res<Assets<Mesh>>>,
    mut events: Option<MessageReader<AssetEvent<Mesh>>>,
    mut built: Local<Built<D>>,
    mut refusals: Refusals,
) {
    let mut modified = HashSet::new();
    for event in events.iter_mut().flat_map(MessageReader::read) {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } | AssetEvent::Unused { id } = *event {
            built.remove(&(id, false));
            built.remove(&(id, true));
            modified.insert(id);
        }
    }
    for (entity, request, flat, solid, is_awaited) in &requests {
        let handle = solid.map(|mesh| (mesh.id(), mesh.is_changed()));
        let handle = handle.or(flat.map(|mesh| (mesh.id(), mesh.is_changed())));
        let is_stale = handle.is_some_and(|(id, is_new)| is_new || modified.contains(&id));
        if !(is_awaited || is_stale || request.is_changed()) {
            continue;
        }
        let mut entity = commands.entity(entity);
        let collider = match (handle, &meshes) {
            (Some((id, _)), Some(meshes)) => {
                let Some(mesh) = meshes.get(id) else {
                    entity.try_insert(Awaited::<D>::default());
                    continue;
                };
                let make = if request.is_hull { Collider::mesh_hull } else { Collider::mesh_triangles };
                built.entry((id, request.is_hull)).or_insert_with(|| make(mesh)).clone()
            }
            (None, _) => Err(Error::Mesh("is missing: a `MeshCollider` needs a `Mesh2d` or `Mesh3d`")),
            (_, None) => Err(Error::Mesh("is missing: the app has no `Assets<Mesh>`")),
        };
        entity.try_remove::<Awaited<D>>();
        match collider {
            Ok(collider) => _ = entity.try_insert(collider),
            Err(error) => refusals.report(entity.id(), error),
        }
    }
}

pub(crate) fn remove_collider<D: Space>(removal: On<Remove, MeshCollider<D>>, mut commands: Commands) {
    commands.entity(removal.entity).try_remove::<(Collider<D>, Awaited<D>)>();
}
