//! What a game knows about its world: sectors, viewers, exclusion rules, rooms and portals.

use super::{RotationSpec, ShapeSpec};
use crate::document::declare::*;

table! {
    /// A grid of numbered sectors. It never changes the result of a run.
    pub struct SectorsSpec as "sectors" {
        /// The least corner.
        min: Vec<f64>,
        /// The greatest corner.
        max: Vec<f64>,
        /// Sectors along each axis; at least 1. Two counts in a 3D scene make terrain sectors over x and z.
        counts: Vec<u32>,
    }
}

table! {
    /// A point that gives dynamic bodies an acceleration of strength / distance² towards itself.
    pub struct AttractorSpec as "attractor" {
        /// Where it is. Default: the origin.
        position: Option<Vec<f64>> = None,
        /// In length³ per time². A negative one repels.
        strength: f64,
        /// The name of a body that carries it. The position is then in that body's frame.
        body: Option<String> = None,
    }
}

table! {
    /// Someone who looks at the world.
    pub struct ViewerSpec as "viewer" {
        /// Where the eye is.
        position: Vec<f64>,
        /// Where it looks; not zero. Default: along x.
        direction: Option<Vec<f64>> = None,
        /// The full angle in radians, above 0 and up to 2π. Default: 2π, all round.
        field_of_view: f64 = std::f64::consts::TAU,
        /// The name of a body that carries it. Position and direction are then in that body's frame.
        body: Option<String> = None,
    }
}

table! {
    /// Rules that skip pairs of moving bodies. Fixed geometry stays solid everywhere.
    pub struct ExclusionSpec as "exclusion" {
        /// Whether to skip pairs outside every viewer's field. Default: false.
        outside_view: bool = false,
        /// Skips pairs farther than this length from every viewer; not negative. Default: no limit.
        beyond: Option<f64> = None,
        /// Whether to skip pairs in rooms that no viewer sees through open portals. Default: false.
        unseen_rooms: bool = false,
        /// The share of slow pairs that is checked in each step, above 0 and up to 1. Default: 1.
        share: f64 = 1.0,
        /// The speed below which a pair is slow, in length per time; not negative. Default: every pair is.
        slower_than: Option<f64> = None,
    }
}

table! {
    /// A named volume. It is no obstacle: walls are bodies.
    pub struct RoomSpec as "room" {
        /// Unique among the rooms.
        name: String,
        /// A solid shape or a watertight mesh.
        shape: ShapeSpec,
        /// Default: zero.
        position: Option<Vec<f64>> = None,
        /// Default: none.
        rotation: Option<RotationSpec> = None,
    }
}

table! {
    /// An opening between two rooms.
    pub struct PortalSpec as "portal" {
        /// Unique among the portals. Default: `portal_0`, `portal_1` and so on.
        name: Option<String> = None,
        /// The names of the two rooms, in either order.
        between: [String; 2],
        /// The ends of a segment in 2D, the corners of a flat polygon in 3D.
        points: Vec<Vec<f64>>,
        /// A closed portal is a wall. Default: false.
        closed: bool = false,
    }
}
