//! Vectors, rotations and ids, which have one layout for 2D and 3D.

use prall::glam::DVec3;
use prall::{BodyId, JointId, Pose, Vector};
use prall_common::dimension::Dim;
use prall_common::numbers::Numbers;

use crate::status::{Result, invalid};

/// A point or direction, with z = 0 in 2D. Or a spin or torque, which in 2D has only z.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct PrallVector {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// In 2D the angle, counter-clockwise. In 3D the quaternion x, y, z, w. All zeros are no rotation.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct PrallRotation {
    pub angle: f64,
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// A rotation about the origin, followed by a translation.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PrallPose {
    pub position: PrallVector,
    pub rotation: PrallRotation,
}

/// Names a body in its world and in copies of that world. It never names a later body. 0 is no body.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PrallBodyId {
    pub bits: u64,
}

/// The same for a joint.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PrallJointId {
    pub bits: u64,
}

impl PrallVector {
    pub fn of(vector: impl Vector) -> Self {
        let DVec3 { x, y, z } = vector.to_3d();
        Self { x, y, z }
    }

    pub fn of_spin<S: Numbers>(spin: S) -> Self {
        let mut axes = [0.0; 3];
        axes[3 - S::WIDTH..].iter_mut().zip(spin.numbers()).for_each(|(axis, number)| *axis = number);
        Self::of(DVec3::from_array(axes))
    }

    pub fn vector<D: Dim>(self, name: &str) -> Result<D::Vector> {
        if D::AXES == 2 && self.z != 0.0 {
            return Err(invalid(name, format!("must have z = 0 in 2D, but has {:?}", self.z)));
        }
        Ok(D::Vector::from_numbers(&[self.x, self.y, self.z]))
    }

    /// For a direction that may be left out, as zero.
    pub fn stated<D: Dim>(self, name: &str) -> Result<Option<D::Vector>> {
        (self != Self::default()).then(|| self.vector::<D>(name)).transpose()
    }

    pub fn spin<D: Dim>(self, name: &str) -> Result<D::Spin> {
        if D::AXES == 2 && [self.x, self.y] != [0.0; 2] {
            return Err(invalid(name, "must have only z in 2D"));
        }
        Ok(D::Spin::from_numbers(&[self.x, self.y, self.z][3 - D::Spin::WIDTH..]))
    }
}

impl PrallRotation {
    pub fn of<R: Numbers>(rotation: R) -> Self {
        let mut numbers = [0.0; 5];
        let places = numbers.iter_mut().skip(usize::from(R::WIDTH > 1));
        places.zip(rotation.numbers()).for_each(|(place, number)| *place = number);
        let [angle, x, y, z, w] = numbers;
        Self { angle, x, y, z, w }
    }

    pub fn rotation<D: Dim>(self) -> Result<D::Rotation> {
        let quaternion = [self.x, self.y, self.z, self.w];
        match D::AXES {
            _ if self == Self::default() => Ok(D::Rotation::default()),
            2 if quaternion == [0.0; 4] => Ok(D::Rotation::from_numbers(&[self.angle])),
            2 => Err(invalid("rotation", "must have only an angle in 2D")),
            _ if self.angle == 0.0 => Ok(D::Rotation::from_numbers(&quaternion)),
            _ => Err(invalid("rotation", "must have a quaternion and no angle in 3D")),
        }
    }
}

impl PrallPose {
    pub fn of<D: Dim>(pose: Pose<D>) -> Self {
        Self { position: PrallVector::of(pose.position), rotation: PrallRotation::of(pose.rotation) }
    }

    pub fn pose<D: Dim>(self) -> Result<Pose<D>> {
        Ok(Pose::new(self.position.vector::<D>("position")?, self.rotation.rotation::<D>()?))
    }
}

// Ids count from 1, so that a struct of zeros names nothing. To the engine, 0 then is a handle that no world has.

impl PrallBodyId {
    pub fn id(self) -> BodyId {
        BodyId::from_bits(self.bits.wrapping_sub(1))
    }

    pub fn stated(self) -> Option<BodyId> {
        (self.bits != 0).then(|| self.id())
    }

    pub fn or_none(id: Option<BodyId>) -> Self {
        id.map(Self::from).unwrap_or_default()
    }
}

impl From<BodyId> for PrallBodyId {
    fn from(id: BodyId) -> Self {
        Self { bits: id.to_bits().wrapping_add(1) }
    }
}

impl PrallJointId {
    pub fn id(self) -> JointId {
        JointId::from_bits(self.bits.wrapping_sub(1))
    }
}

impl From<JointId> for PrallJointId {
    fn from(id: JointId) -> Self {
        Self { bits: id.to_bits().wrapping_add(1) }
    }
}
