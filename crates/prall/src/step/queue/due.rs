//! What a body waits for.

use crate::math::Image;

/// Simultaneous events come in this order, after all changes of cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The search of a tree ended here. Nothing happens but a new one.
    Recheck = 1,
    /// The body's centre goes through a portal, whose number stands in place of its part.
    Portal,
    /// A pair that passes through each other comes apart.
    Parting,
    Impact,
    /// The search for an impact, or for a parting, ran out of iterations.
    Retry,
    PartingRetry,
    PathEnd,
    /// The pivot leaves the box of a world that wraps. In place of the parts stand the axis, and 1 for upwards.
    Edge,
}

/// A body's earliest event, apart from leaving its cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub struct Due {
    pub time: f64,
    pub kind: Kind,
    pub other: u32,
    /// Of the other body, when this was predicted.
    pub stamp: u32,
    /// The body's own and the other's.
    pub parts: [u32; 2],
    /// That of the other body.
    pub image: Image,
    /// Whether the body leaves its cell first. The calendar sets it.
    pub crosses_first: bool,
    /// Another event may come at the same moment. It is never false where one does.
    pub is_tied: bool,
}

impl Due {
    pub fn alone(time: f64, kind: Kind, owner: u32) -> Self {
        Self {
            time,
            kind,
            other: owner,
            stamp: 0,
            parts: [0; 2],
            image: Image::HOME,
            crosses_first: false,
            is_tied: false,
        }
    }

    /// Breaks ties. It is the same whichever of the two bodies holds the event, for that depends on the grid.
    #[inline]
    pub fn rank(&self, owner: u32) -> [u64; 2] {
        let sides = [(owner, self.parts[0]), (self.other, self.parts[1])];
        let [low, high] = if owner <= self.other { sides } else { [sides[1], sides[0]] };
        let bodies = u64::from(low.0) << 30 | u64::from(high.0);
        let image = if owner <= self.other { self.image } else { -self.image };
        [(self.kind as u64) << 60 | bodies, u64::from(low.1 ^ image.code() << 23) << 32 | u64::from(high.1)]
    }
}

const _: () = assert!(size_of::<Due>() == 32);
