//! Which bodies are near one another: a grid for those that move, a tree for those that do not.

mod clearance;
mod copies;
mod filter;
mod grid;
mod index;
mod neighbours;
mod pairs;
mod sectors;
mod sift;
mod table;
mod track;
mod tuning;

pub(crate) use copies::Copies;
pub(crate) use filter::{Relation, are_matched, part_relation, relation};
pub(crate) use grid::Grid;
pub(crate) use index::BodyIndex;
pub use pairs::PairFinder;
pub use sectors::Sectors;
pub(crate) use track::Course;

/// The end of a list of bodies.
pub(crate) const NONE: u32 = u32::MAX;
