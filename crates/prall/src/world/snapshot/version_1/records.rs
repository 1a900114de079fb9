//! The description in version 1 of the format: each record is its fields in order, without names. Nothing here
//! may change.
//!
//! Vectors have three components, with z zero in 2D. A 2D spin lies along z. Handles are `BodyId::to_bits`.

use glam::DVec3;

use crate::wire::records;

records! {
    struct Description {
        time: f64,
        gravity: DVec3,
        sleep: bool,
        /// 0 predict, 1 correct, 2 uncorrected, 3 spring.
        method: u8,
        stiffness: Option<f64>,
        /// A shape refers only to earlier ones.
        shapes: Vec<Shape>,
        /// By the index of the handle.
        slots: Vec<Slot>,
        /// The empty slots. The last is used first.
        free: Vec<u32>,
        overlaps: Vec<Overlap>,
        /// What the next step's report owes for bodies that were removed or moved.
        endings: Vec<Ending>,
        sectors: Option<Sectors>,
        exclusion: Exclusion,
        viewers: Vec<Viewer>,
        viewers_ever_added: u64,
        rooms: Vec<Placed>,
        portals: Vec<Portal>,
    }

    struct Pose {
        position: DVec3,
        /// Cosine, sine, 0, 0 in 2D; x, y, z, w in 3D.
        rotation: [f64; 4],
    }

    struct Placed {
        shape: u32,
        pose: Pose,
    }

    /// | Kind | Shape | Uses |
    /// |---|---|---|
    /// | 0 | ball | numbers: radius |
    /// | 1 | cuboid | points: half extents |
    /// | 2, 3 | capsule, cylinder | numbers: radius, half length |
    /// | 4, 5 | hull, polygon | points |
    /// | 6, 7 | open, closed contour | points |
    /// | 8 | mesh | points, triangles |
    /// | 9 | plane | points: normal |
    /// | 10 | heightfield | numbers: spacing; rows |
    /// | 11 | compound | children |
    /// | 12 | scaled | children: one, at no pose; points: scale |
    struct Shape {
        kind: u8,
        numbers: Vec<f64>,
        points: Vec<DVec3>,
        triangles: Vec<[u32; 3]>,
        rows: Vec<Vec<f64>>,
        children: Vec<Placed>,
    }

    struct Slot {
        generation: u32,
        body: Option<Box<Body>>,
    }

    struct Body {
        /// 0 fixed, 1 kinematic, 2 dynamic.
        motion: u8,
        placed: Placed,
        /// Of the shape's origin.
        velocity: DVec3,
        spin: DVec3,
        /// Only a dynamic body has one.
        mass: Option<f64>,
        restitution: f64,
        friction: f64,
        layers: u64,
        hits: u64,
        lock_rotation: bool,
        sensor: bool,
        user_data: u64,
        options: Option<Box<Options>>,
        drive: Option<Box<Drive>>,
    }

    struct Options {
        /// 0 none, 1 mean, 2 min, 3 product, 4 max.
        combine: u8,
        rolling_friction: f64,
        twist_friction: f64,
        damping: f64,
        spin_damping: f64,
        gravity_scale: f64,
        one_way: Option<DVec3>,
        ignores: Option<u64>,
        target: Option<u64>,
        aimed_by: Option<u64>,
        exempt: bool,
    }

    /// What the user has asked of the next step.
    struct Drive {
        force: DVec3,
        torque: DVec3,
        goal: Option<Pose>,
        /// On the way to the goal.
        bends: Vec<DVec3>,
    }

    /// Two bodies, by index, that are going through each other.
    struct Overlap {
        bodies: [u32; 2],
        /// Whether one is a sensor that has reported the other's entry.
        sensed: bool,
    }

    struct Ending {
        /// An exit from a sensor, which comes first, or else the end of a contact.
        exit: bool,
        bodies: [u64; 2],
    }

    struct Sectors {
        min: DVec3,
        max: DVec3,
        /// As in a scene file.
        counts: Vec<u32>,
    }

    struct Exclusion {
        outside_view: bool,
        beyond: f64,
        unseen_rooms: bool,
        share: f64,
        slower_than: f64,
    }

    struct Viewer {
        id: u64,
        position: DVec3,
        direction: DVec3,
        field_of_view: f64,
        body: Option<u64>,
    }

    struct Portal {
        between: [u32; 2],
        points: Vec<DVec3>,
        /// The fixed body that closes it.
        wall: Option<u64>,
    }
}

/// In the order of their numbers.
pub(super) const METHODS: [crate::Method; 4] = {
    use crate::Method::{Correct, Predict, Spring, Uncorrected};
    [Predict, Correct, Uncorrected, Spring]
};
pub(super) const MOTIONS: [crate::Motion; 3] =
    [crate::Motion::Fixed, crate::Motion::Kinematic, crate::Motion::Dynamic];
pub(super) const COMBINES: [Option<crate::Combine>; 5] = {
    use crate::Combine::{Max, Mean, Min, Product};
    [None, Some(Mean), Some(Min), Some(Product), Some(Max)]
};
