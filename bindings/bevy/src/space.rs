//! All that differs between 2D and 3D, and the conversions between Bevy's `f32` and the engine's `f64`.
//!
//! The two have different versions of glam, so vectors cross as arrays.

use std::fmt::Debug;

use bevy_math::{DQuat, DVec3, Isometry2d, Isometry3d, Quat, Ray2d, Ray3d, Vec2, Vec3};
use prall::{D2, D3, Dimension, Pose, Rotation2, Vector};

/// [`D2`] or [`D3`], with Bevy's types for it. 2D is the plane of x and y.
pub trait Space: Dimension {
    /// `Vec2` or `Vec3`.
    type Vec: Copy + Debug + Default + PartialEq + Send + Sync;
    /// A spin or a torque: counter-clockwise `f32`, or `Vec3` in world axes.
    type Angular: Copy + Debug + Default + PartialEq + Send + Sync;
    /// `Isometry2d` or `Isometry3d`.
    type Isometry;
    /// `Ray2d` or `Ray3d`.
    type Ray;

    #[doc(hidden)]
    fn extend(vector: Self::Vec) -> Vec3;
    #[doc(hidden)]
    fn truncate(vector: Vec3) -> Self::Vec;
    #[doc(hidden)]
    fn extend_angular(angular: Self::Angular) -> Vec3;
    #[doc(hidden)]
    fn truncate_angular(axis: Vec3) -> Self::Angular;
    #[doc(hidden)]
    fn spin_from(axis: DVec3) -> Self::Spin;
    #[doc(hidden)]
    fn inertia_from(moments: Self::Angular) -> Self::Inertia;
    /// `None` unless the body's axes are the principal ones.
    #[doc(hidden)]
    fn moments_of(inertia: Self::Inertia) -> Option<Self::Angular>;
    #[doc(hidden)]
    fn axis_of(spin: Self::Spin) -> DVec3;
    #[doc(hidden)]
    fn rotation_from(quaternion: DQuat) -> Self::Rotation;
    #[doc(hidden)]
    fn quaternion_of(rotation: Self::Rotation) -> DQuat;
    #[doc(hidden)]
    fn pose_from(isometry: Self::Isometry) -> Pose<Self>;
    #[doc(hidden)]
    fn ray_from(ray: Self::Ray) -> prall::query::Ray<Self>;
}

impl Space for D2 {
    type Vec = Vec2;
    type Angular = f32;
    type Isometry = Isometry2d;
    type Ray = Ray2d;

    fn extend(vector: Vec2) -> Vec3 {
        vector.extend(0.0)
    }

    fn truncate(vector: Vec3) -> Vec2 {
        vector.truncate()
    }

    fn extend_angular(angular: f32) -> Vec3 {
        Vec3::new(0.0, 0.0, angular)
    }

    fn truncate_angular(axis: Vec3) -> f32 {
        axis.z
    }

    fn spin_from(axis: DVec3) -> f64 {
        axis.z
    }

    fn inertia_from(moment: f32) -> f64 {
        moment.into()
    }

    fn moments_of(inertia: f64) -> Option<f32> {
        Some(inertia as f32)
    }

    fn axis_of(spin: f64) -> DVec3 {
        DVec3::new(0.0, 0.0, spin)
    }

    fn rotation_from(quaternion: DQuat) -> Rotation2 {
        Rotation2::from_angle(2.0 * quaternion.z.atan2(quaternion.w))
    }

    fn quaternion_of(rotation: Rotation2) -> DQuat {
        DQuat::from_rotation_z(rotation.angle())
    }

    fn pose_from(isometry: Isometry2d) -> Pose<Self> {
        let angle = f64::from(isometry.rotation.sin).atan2(isometry.rotation.cos.into());
        Pose::new(isometry.translation.to_array(), angle)
    }

    fn ray_from(ray: Ray2d) -> prall::query::Ray<Self> {
        prall::query::Ray::new(ray.origin.to_array(), ray.direction.to_array())
    }
}

impl Space for D3 {
    type Vec = Vec3;
    type Angular = Vec3;
    type Isometry = Isometry3d;
    type Ray = Ray3d;

    fn extend(vector: Vec3) -> Vec3 {
        vector
    }

    fn truncate(vector: Vec3) -> Vec3 {
        vector
    }

    fn extend_angular(angular: Vec3) -> Vec3 {
        angular
    }

    fn truncate_angular(axis: Vec3) -> Vec3 {
        axis
    }

    fn spin_from(axis: DVec3) -> Self::Spin {
        axis.to_array().into()
    }

    fn inertia_from(moments: Vec3) -> Self::Inertia {
        prall::IntoInertia::<D3>::into_inertia(moments.as_dvec3().to_array())
    }

    fn moments_of(inertia: Self::Inertia) -> Option<Vec3> {
        let moments = DVec3::from_array(inertia.diagonal().to_array()).as_vec3();
        let round_off = f64::from(f32::EPSILON * moments.element_sum());
        inertia.abs_diff_eq(Self::inertia_from(moments), round_off).then_some(moments)
    }

    fn axis_of(spin: Self::Spin) -> DVec3 {
        spin.to_array().into()
    }

    fn rotation_from(quaternion: DQuat) -> Self::Rotation {
        prall::IntoRotation::<D3>::into_rotation(quaternion.to_array())
    }

    fn quaternion_of(rotation: Self::Rotation) -> DQuat {
        DQuat::from_array(rotation.to_array())
    }

    fn pose_from(isometry: Isometry3d) -> Pose<Self> {
        Pose::new(isometry.translation.to_array(), isometry.rotation.to_array())
    }

    fn ray_from(ray: Ray3d) -> prall::query::Ray<Self> {
        prall::query::Ray::new(ray.origin.to_array(), ray.direction.to_array())
    }
}

/// The engine's vector from the first axes of a `Vec3`.
pub(crate) fn widen<D: Space>(vector: Vec3) -> D::Vector {
    D::Vector::from_fn(|axis| vector[axis].into())
}

/// The engine's vector as a `Vec3`, whose z is zero in 2D.
pub(crate) fn narrow<D: Space>(vector: D::Vector) -> Vec3 {
    DVec3::from_array(vector.to_3d().to_array()).as_vec3()
}

pub(crate) fn to_engine<D: Space>(vector: D::Vec) -> D::Vector {
    widen::<D>(D::extend(vector))
}

pub(crate) fn to_bevy<D: Space>(vector: D::Vector) -> D::Vec {
    D::truncate(narrow::<D>(vector))
}

pub(crate) fn spin_to_engine<D: Space>(angular: D::Angular) -> D::Spin {
    D::spin_from(D::extend_angular(angular).as_dvec3())
}

pub(crate) fn spin_to_bevy<D: Space>(spin: D::Spin) -> D::Angular {
    D::truncate_angular(D::axis_of(spin).as_vec3())
}

pub(crate) fn pose<D: Space>(translation: Vec3, rotation: Quat) -> Pose<D> {
    Pose { position: widen::<D>(translation), rotation: D::rotation_from(rotation.as_dquat()) }
}

/// Takes the axes on which `now` differs from `before`, and keeps the `exact` value of the others.
pub(crate) fn with_edits<V: Vector>(exact: V, before: Vec3, now: Vec3) -> V {
    V::from_fn(|axis| if now[axis] == before[axis] { exact[axis] } else { now[axis].into() })
}
