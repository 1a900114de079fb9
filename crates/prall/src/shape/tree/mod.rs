//! A bounding-volume tree that tests eight boxes at once.
//!
//! Boxes are kept as `f32`, relative to the middle of the crowd and padded outward. So a search may visit an item
//! that it just misses, but never skips one that it touches.

mod build;
mod search;

use crate::math::{Aabb, Dimension, Vector};
use crate::sort::Sort;
use crate::tolerance::{ROUND_OFF, SINGLE_LARGEST, SINGLE_PADDING};

const WIDTH: usize = 8;

/// Down to this depth nodes are split by area, and below it by count, which ends within 10 more levels.
const AREA_DEPTH: usize = 10;
const MOST_DEPTH: usize = AREA_DEPTH + 10;

/// One number for each child of a node.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Row([f32; WIDTH]);

/// An item's index or a node's first row, above a bit that says whether the next item shares the place, and one
/// that tells items from nodes.
#[derive(Clone, Copy)]
struct Child(u32);

impl Child {
    const ROOT: Self = Self(0);

    fn item(index: u32) -> Self {
        Self(index << 2 | 1)
    }

    fn with_twin(self) -> Self {
        Self(self.0 | 2)
    }

    #[inline(always)]
    fn has_twin(self) -> bool {
        self.0 & 2 == 2
    }

    fn node(row: usize) -> Self {
        Self((row as u32) << 2)
    }

    #[inline(always)]
    fn is_item(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    fn index(self) -> u32 {
        self.0 >> 2
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree<D: Dimension> {
    /// A node is a row of minima and one of maxima for each axis, then the bits of its children. The boxes of
    /// unused places are inside out.
    rows: Vec<Row>,
    depth: usize,
    centre: D::Vector,
    /// No finite coordinate is farther than this from the centre.
    extent: f64,
    /// The least padding of a search: it covers the round-off of the callers' own `f64` tests, and underflow.
    margin: f64,
}

impl<D: Dimension> Tree<D> {
    const ROWS: usize = 2 * D::AXES + 1;

    /// Items are named by their index in `boxes`. Boxes may be infinite.
    pub fn build(boxes: &[Aabb<D>]) -> Self {
        Self::build_from(boxes, |_| {})
    }

    /// Two successive items with nearly the same box share a place, as the halves of a quadrilateral do. That
    /// halves the tree of most meshes.
    pub fn with_twins(boxes: &[Aabb<D>]) -> Self {
        Self::build_from(boxes, build::join_twins::<D>)
    }

    fn build_from(boxes: &[Aabb<D>], join: fn(&mut Vec<build::Item>)) -> Self {
        let centre = typical_centre(boxes);
        let mut extent = 0.0;
        let item = |(bounds, index): (&Aabb<D>, u32)| {
            let mut item = build::Item {
                bounds: build::Bounds { min: [0.0; 4], max: [0.0; 4] },
                child: Child::item(index),
            };
            for axis in 0..D::AXES {
                let (min, max) = (bounds.min[axis] - centre[axis], bounds.max[axis] - centre[axis]);
                (item.bounds.min[axis], item.bounds.max[axis]) = (below(min), above(max));
                for size in [min.abs(), max.abs()] {
                    if size > extent && size < SINGLE_LARGEST {
                        extent = size;
                    }
                }
            }
            item
        };
        let mut items: Vec<_> = boxes.iter().zip(0..).map(item).collect();
        join(&mut items);
        let margin = ROUND_OFF * centre.abs().max_element() + (1.0 + extent) / SINGLE_LARGEST;
        let (rows, depth) = build::rows::<D>(&mut items);
        Self { rows, depth, centre, extent, margin }
    }
}

/// The median of a sample, which a few huge or distant boxes do not move.
fn typical_centre<D: Dimension>(boxes: &[Aabb<D>]) -> D::Vector {
    D::Vector::from_fn(|axis| {
        let sample = boxes.iter().step_by(boxes.len() / 32 + 1).map(|bounds| bounds.centre()[axis]);
        let mut sample: Vec<f64> = sample.filter(|middle| middle.abs() < SINGLE_LARGEST).collect();
        sample.order_stably_by(f64::total_cmp);
        sample.get(sample.len() / 2).copied().unwrap_or(0.0)
    })
}

/// Finite even for NaN.
#[inline(always)]
fn clamped(value: f64) -> f64 {
    let capped = if value < SINGLE_LARGEST { value } else { SINGLE_LARGEST };
    if capped > -SINGLE_LARGEST { capped } else { -SINGLE_LARGEST }
}

#[inline(always)]
fn above(value: f64) -> f32 {
    let value = clamped(value);
    (value + value.abs() * SINGLE_PADDING) as f32
}

#[inline(always)]
fn below(value: f64) -> f32 {
    -above(-value)
}
