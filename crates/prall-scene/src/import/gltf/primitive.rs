//! The triangles of one primitive, in the pose that the file rests in.

use prall::glam::{DAffine3, DVec3};

use super::accessor::{Accessor, Buffers};
use super::nodes::{Placement, from_matrix};
use super::schema::{Draco, Primitive, Root, Skin, entry};
use crate::import::error::{Error, Result};
use crate::import::{Context, Mesh};

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// A primitive that has a surface.
pub(super) struct Surface<'a> {
    primitive: &'a Primitive,
    positions: usize,
    /// Unless the data is there uncompressed too.
    draco: Option<&'a Draco>,
    topology: Topology,
    pub(super) triangles: usize,
}

impl<'a> Surface<'a> {
    pub(super) fn new(primitive: &'a Primitive, root: &Root, context: &mut Context) -> Result<Option<Self>> {
        let topology = match primitive.mode.unwrap_or(4) {
            0..=3 => {
                context.warn("points and lines have no surface and are left out");
                return Ok(None);
            }
            4 => Topology::List,
            5 => Topology::Strip,
            6 => Topology::Fan,
            mode => return Err(Error::new(format!("{mode} is no primitive mode"))),
        };
        let Some(&positions) = primitive.attributes.get("POSITION") else {
            context.warn("primitives without positions are left out");
            return Ok(None);
        };
        let accessor = entry(&root.accessors, "accessor", positions)?;
        let has_data = accessor.buffer_view.is_some() || accessor.sparse.is_some();
        let draco = primitive.extensions.draco.as_ref().filter(|_| !has_data);
        if !has_data && draco.is_none() {
            return Err(Error::new("its positions have no data").fix("export without compression"));
        }
        let corners = entry(&root.accessors, "accessor", primitive.indices.unwrap_or(positions))?.count;
        let triangles = match topology {
            Topology::List if corners % 3 != 0 => {
                return Err(Error::new(format!("its {corners} corners do not make whole triangles")));
            }
            Topology::List => corners / 3,
            Topology::Strip | Topology::Fan => corners.saturating_sub(2),
        };
        Ok(Some(Self { primitive, positions, draco, topology, triangles }))
    }

    /// In the mesh's own space, or with a skin, in the scene's.
    pub(super) fn read(&self, pose: &RestPose, buffers: &Buffers, context: &mut Context) -> Result<Mesh> {
        let mut triangles = self.corners(buffers, context)?;
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        if used.last().is_some_and(|&last| last as usize >= used.len()) {
            let renumber = |corner: &mut u32| *corner = used.partition_point(|other| other < corner) as u32;
            triangles.as_flattened_mut().iter_mut().for_each(renumber);
        }

        let positions = self.attribute::<3>("POSITION", self.positions, buffers, context)?;
        let vertices = used.iter().map(|&vertex| positions.get(vertex as usize).map(DVec3::from));
        let mut vertices = vertices.collect::<Result<Vec<_>>>()?;
        for (target, &weight) in self.primitive.targets.iter().zip(pose.weights) {
            let Some(&offsets) = target.get("POSITION").filter(|_| weight != 0.0) else { continue };
            let offsets = buffers.accessor::<3>(offsets, context)?;
            for (vertex, &index) in vertices.iter_mut().zip(&used) {
                *vertex += weight * DVec3::from(offsets.get(index as usize)?);
            }
        }
        if let Some(skin) = pose.skin {
            vertices = self.skinned(&vertices, &used, skin, pose.placements, buffers, context)?;
        }
        Ok(Mesh { vertices, triangles, ..Mesh::default() })
    }

    fn attribute<'b, const N: usize>(
        &self,
        name: &str,
        index: usize,
        buffers: &'b Buffers,
        context: &mut Context,
    ) -> Result<Accessor<'b, N>> {
        let declared = entry(&buffers.root.accessors, "accessor", index)?;
        let unpacked =
            self.draco.map(|draco| buffers.draco(draco, self.triangles, context)?.accessor(name, declared));
        unpacked.transpose()?.flatten().map_or_else(|| buffers.accessor(index, context), Ok)
    }

    fn corners(&self, buffers: &Buffers, context: &mut Context) -> Result<Vec<[u32; 3]>> {
        if let Some(draco) = self.draco {
            if !draco.attributes.contains_key("POSITION") {
                return Err(Error::new("its Draco data has no positions"));
            }
            return Ok(buffers.draco(draco, self.triangles, context)?.triangles.clone());
        }
        let indices =
            self.primitive.indices.map(|index| buffers.accessor::<1>(index, context)).transpose()?;
        if indices.is_none() {
            // Holds the count against the buffer before memory is taken for it.
            buffers.accessor::<3>(self.positions, context)?;
        }
        let corner =
            |at: usize| indices.as_ref().map_or(Ok(at as u32), |indices| Ok(indices.get(at)?[0] as u32));
        let triangle = |i: usize| {
            let [a, b, c] = match self.topology {
                Topology::List => [3 * i, 3 * i + 1, 3 * i + 2],
                Topology::Strip => [i, i + 1 + i % 2, i + 2 - i % 2],
                Topology::Fan => [i + 1, i + 2, 0],
            };
            Ok([corner(a)?, corner(b)?, corner(c)?])
        };
        (0..self.triangles).map(triangle).collect()
    }

    /// The accessors of joints and their weights, four to a set.
    pub(super) fn joint_sets(&self) -> impl Iterator<Item = (usize, usize)> {
        let attribute = |name: String| self.primitive.attributes.get(&name).copied();
        (0..)
            .map_while(move |set| attribute(format!("JOINTS_{set}")).zip(attribute(format!("WEIGHTS_{set}"))))
    }

    fn skinned(
        &self,
        vertices: &[DVec3],
        used: &[u32],
        skin: &Skin,
        placements: &[Placement],
        buffers: &Buffers,
        context: &mut Context,
    ) -> Result<Vec<DVec3>> {
        let unbind =
            skin.inverse_bind_matrices.map(|index| buffers.accessor::<16>(index, context)).transpose()?;
        let mut sums = vec![(DVec3::ZERO, 0.0); vertices.len()];
        for (set, (joints, weights)) in self.joint_sets().enumerate() {
            let joints = self.attribute::<4>(&format!("JOINTS_{set}"), joints, buffers, context)?;
            let weights = self.attribute::<4>(&format!("WEIGHTS_{set}"), weights, buffers, context)?;
            for (((sum, total), &vertex), &index) in sums.iter_mut().zip(vertices).zip(used) {
                let influences = joints.get(index as usize)?.into_iter().zip(weights.get(index as usize)?);
                for (joint, weight) in influences.filter(|&(_, weight)| weight != 0.0) {
                    let node = *entry(&skin.joints, "joint", joint as usize)?;
                    let unbind = match &unbind {
                        Some(matrices) => from_matrix(&matrices.get(joint as usize)?),
                        None => DAffine3::IDENTITY,
                    };
                    let placed = entry(placements, "node", node)?.transform;
                    *sum += weight * placed.transform_point3(unbind.transform_point3(vertex));
                    *total += weight;
                }
            }
        }
        let blend =
            |((sum, total), &vertex): ((DVec3, f64), _)| if total > 0.0 { sum / total } else { vertex };
        Ok(sums.into_iter().zip(vertices).map(blend).collect())
    }
}

/// What bends a mesh when no animation plays.
pub(super) struct RestPose<'a> {
    /// Of the morph targets.
    pub(super) weights: &'a [f64],
    pub(super) skin: Option<&'a Skin>,
    pub(super) placements: &'a [Placement],
}
