//! The user's changes. Each takes effect on its body at once, and on the queue when the next step begins.

mod changes;
mod discover;
mod drives;
mod joints;
mod replace;
mod resume;
mod settings;
mod walls;

pub(super) use drives::end_drives;
pub(crate) use resume::{EDITION, checked_rotation};

use super::state::PairManifold;
use crate::math::{Dimension, Image};

#[derive(Debug, Default)]
pub(super) struct Edits<D: Dimension> {
    /// The neighbours of a body that was placed, and the images of them that it may touch.
    nearby: Vec<u32>,
    candidates: Vec<(u32, Image)>,
    /// The contacts of a body that is being changed.
    others: Vec<u32>,
    /// The fixed bodies that were added, moved or changed.
    walls: Vec<u32>,
    found: Vec<PairManifold<D>>,
}
