//! The part of a body's record that a gas does without.

use super::route::Route;
use crate::math::{Dimension, Pose};
use crate::reuse::clone_by_field;

/// What a body needs once something has touched, held or driven it.
// What every step needs comes first.
#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct Support<D: Dimension> {
    /// Sorted by the other body, and then by parts.
    pub links: Vec<Link>,
    /// The true velocity while the path is a chord.
    pub velocity: D::Vector,
    /// The true spin while the path is a chord, at its base time.
    pub spin: D::Spin,
    /// How long the body has been slow enough to sleep.
    pub calm: f64,
    /// The energy per mass that the body has lost in persistent contact, and that contacts may give back as they lift it
    /// out of its sag. Infinite once it was put into an overlap, since nothing has paid for that.
    pub credit: f64,
    /// How far its surface can move before it may meet a wall, or another body with safety distance.
    pub safety_distance: f64,
    /// The solver's last choice for this body's island.
    pub substeps: u8,
    /// How often cores have deflected this chord.
    pub deflections: u8,
    /// Acts on the centre of mass during the coming step.
    pub force: D::Vector,
    /// Acts during the coming step.
    pub torque: D::Spin,
    /// Where a kinematic body is to be after the coming step.
    pub goal: Option<Pose<D>>,
    pub route: Route<D>,
}

clone_by_field!(Support<D> { links, velocity, spin, force, torque, goal, route, calm, credit, safety_distance, substeps, deflections });

/// A moving body's entry for one of its contacts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub other: u32,
    pub contact: u32,
}
