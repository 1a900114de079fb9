//! A world's description, which is stored as MessagePack with the names of its fields.
//!
//! A new field needs no new version, if it has a default: a file that lacks it gets that. A new variant needs none
//! either. Nothing may be renamed or removed, here or in the types that these records hold. A release refuses a
//! field that it does not know, since it would open another world than the one that was saved.

use serde::{Deserialize, Serialize};

use crate::body::{Arrival, BodyDefinition, BodyId};
use crate::error::Error;
use crate::joint::JointSlot;
use crate::math::{Dimension, Pose};
use crate::step::Attractor;

/// Declares records with the traits and the strictness that the format needs.
macro_rules! stored {
    ($($record:item)*) => {$(
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        #[serde(bound = "", deny_unknown_fields, rename_all = "snake_case")]
        $record
    )*};
}

stored! {
    pub(super) struct Description<D: Dimension> {
        pub time: f64,
        pub gravity: D::Vector,
        pub sleep: bool,
        /// As in a scene file.
        pub method: String,
        pub stiffness: Option<f64>,
        /// A shape refers only to earlier ones.
        pub shapes: Vec<Shape<D>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub work_limit: Option<u32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub wrap: Option<Wrap<D>>,
        /// By the index of the handle.
        pub slots: Vec<Slot<D>>,
        /// The empty slots. The last is used first.
        pub free: Vec<u32>,
        pub overlaps: Vec<Overlap>,
        /// What the next step's report owes for bodies that were removed or moved.
        pub endings: Vec<Ending>,
        pub sectors: Option<Sectors<D>>,
        pub exclusion: Exclusion,
        pub viewers: Vec<Viewer<D>>,
        pub viewers_ever_added: u64,
        pub rooms: Vec<Placed<D>>,
        pub portals: Vec<Portal<D>>,
        /// By the index of the handle, and the empty ones among them. The last of those is used first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub joints: Vec<JointSlot<D>>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub free_joints: Vec<u32>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub attractors: Vec<Attractor<D>>,
    }

    /// As [`Geometry`](crate::Geometry), but a shape within a shape is its place in the list of shapes.
    pub(super) enum Shape<D: Dimension> {
        Ball { radius: f64 },
        Cuboid { half_extents: D::Vector },
        Capsule { radius: f64, half_length: f64 },
        Cylinder { radius: f64, half_length: f64 },
        HollowBall { radius: f64 },
        HollowCylinder { radius: f64, half_length: f64 },
        Arc { radius: f64, angles: [f64; 2] },
        Hull { points: Vec<D::Vector> },
        Polygon { points: Vec<D::Vector> },
        Contour { points: Vec<D::Vector>, closed: bool },
        Mesh { vertices: Vec<D::Vector>, triangles: Vec<[u32; 3]> },
        Plane { normal: D::Vector },
        Heightfield { rows: Vec<Vec<f64>>, spacing: f64 },
        Compound { parts: Vec<Placed<D>> },
        Scaled { shape: u32, scale: D::Vector },
    }

    pub(super) struct Placed<D: Dimension> {
        pub shape: u32,
        pub pose: Pose<D>,
    }

    pub(super) struct Slot<D: Dimension> {
        pub generation: u32,
        pub body: Option<Box<Body<D>>>,
    }

    pub(super) struct Body<D: Dimension> {
        pub shape: u32,
        pub definition: BodyDefinition<D>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub drive: Option<Drive<D>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub arrival: Option<Arrival<D>>,
    }

    /// What the user has asked of the next step.
    pub(super) enum Drive<D: Dimension> {
        Load { force: D::Vector, torque: D::Spin },
        /// The bends are points on the way to the goal.
        Move { goal: Pose<D>, bends: Vec<D::Vector> },
    }

    /// Two bodies, by index, that are going through each other.
    pub(super) struct Overlap {
        pub bodies: [u32; 2],
        /// Whether one is a sensor that has reported the other's entry.
        pub sensed: bool,
        /// In a world that wraps, the whole periods from the second body to the image of it that the first is in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub image: Option<[i8; 3]>,
    }

    pub(super) struct Wrap<D: Dimension> {
        pub min: D::Vector,
        pub max: D::Vector,
        pub axes: Vec<usize>,
        /// What is added to the potential energy, for the bodies that have fallen through its edges.
        pub energy: f64,
    }

    pub(super) enum Ending {
        Exit { sensor: BodyId, body: BodyId, #[serde(default)] part: u32 },
        End { a: BodyId, b: BodyId },
    }

    pub(super) struct Sectors<D: Dimension> {
        pub min: D::Vector,
        pub max: D::Vector,
        /// As in a scene file.
        pub counts: Vec<u32>,
    }

    pub(super) struct Exclusion {
        pub outside_view: bool,
        pub beyond: f64,
        pub unseen_rooms: bool,
        pub share: f64,
        pub slower_than: f64,
    }

    pub(super) struct Viewer<D: Dimension> {
        pub id: u64,
        pub position: D::Vector,
        pub direction: D::Vector,
        pub field_of_view: f64,
        pub body: Option<BodyId>,
    }

    pub(super) struct Portal<D: Dimension> {
        pub between: [u32; 2],
        pub points: Vec<D::Vector>,
        /// The fixed body that closes it.
        pub wall: Option<BodyId>,
    }
}

impl<D: Dimension> Description<D> {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        rmp_serde::encode::write_named(bytes, self).expect("plain data can be written to memory");
    }

    /// Takes the description off the front of `bytes`.
    pub fn read(bytes: &mut &[u8]) -> Result<Self, Error> {
        super::reader::read(bytes).map_err(|error| {
            let cause = error.to_string().replace(char::is_control, "?");
            Error::invalid("snapshot", format!("is damaged, or needs a later release of prall: {cause}"))
        })
    }
}
