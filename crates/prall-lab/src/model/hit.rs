//! One impact, as one of its two bodies lives it.

use prall::glam::{DAffine3, DVec3};
use prall::{BodyId, Correction, Dimension, Method, Pose, Site, Vector};
use prall_scene::drawing::placement;

#[derive(Clone, Copy)]
pub struct Hit<D: Dimension> {
    /// The one that found it, whichever is chosen now.
    pub method: Method,
    /// The number of the step that holds it, from 1.
    pub step: u64,
    pub time: f64,
    /// The share of that step that had passed.
    pub fraction: f64,
    pub body: BodyId,
    pub other: BodyId,
    /// The segment, triangle or child of `other`.
    pub part: u32,
    pub site: Site,
    pub point: DVec3,
    /// Towards `body`.
    pub normal: DVec3,
    /// The velocity of `body`'s centre relative to that of `other`, on arriving and on leaving.
    pub velocities: [DVec3; 2],
    pub correction: Option<Correction<D>>,
    /// Of `body`, at the moment of collision.
    pub centre: DVec3,
    /// Of `body`, at the start and the end of the step.
    pub poses: [Pose<D>; 2],
    /// The first pose after the collision, once it is known. Correction ends the step at the collision, so
    /// there it is a step later.
    pub following: Option<Pose<D>>,
}

/// A velocity split at the surface.
#[derive(Clone, Copy)]
pub struct Leg {
    /// Towards the surface on arriving, away from it on leaving.
    pub central: f64,
    /// Negative if the body leaves backwards, as spin and friction can make it.
    pub tangential: f64,
}

impl Leg {
    /// From the normal, in radians.
    pub fn angle(self) -> f64 {
        self.tangential.atan2(self.central)
    }
}

impl<D: Dimension> Hit<D> {
    /// Incidence and reflection.
    pub fn legs(&self) -> [Leg; 2] {
        let [arriving, leaving] = self.velocities;
        let [along, onward] = self.velocities.map(|velocity| velocity.reject_from_normalized(self.normal));
        let sign = if along.dot(onward) < 0.0 { -1.0 } else { 1.0 };
        [
            Leg { central: -arriving.dot(self.normal), tangential: along.length() },
            Leg { central: leaving.dot(self.normal), tangential: sign * onward.length() },
        ]
    }

    /// The body at the moment of collision. Its centre is exact, its rotation interpolated over the step.
    pub fn moment(&self, centre_of_mass: DVec3) -> DAffine3 {
        let [start, end] = self.poses.map(|pose| placement(&pose).to_scale_rotation_translation().1);
        let rotation = start.slerp(end, self.fraction);
        DAffine3::from_rotation_translation(rotation, self.centre - rotation * centre_of_mass)
    }

    /// Where the whole step had put the body, if it was then taken back.
    pub fn overshoot(&self) -> Option<DAffine3> {
        let correction = self.correction.filter(|correction| correction.time_back > 0.0)?;
        let position = correction.overshoot[usize::from(correction.impact.b == self.body)];
        Some(DAffine3 { translation: position.to_3d(), ..placement(&self.poses[1]) })
    }
}
