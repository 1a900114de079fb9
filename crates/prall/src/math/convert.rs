//! Arguments as users have them: arrays, and `f32` and `f64` types of glam and mint.

use glam::{DMat3, DQuat, DVec2, DVec3, Quat, Vec2, Vec3, Vec3A};

use super::{D2, D3, Dimension, Rotation, Rotation2};

/// A vector argument: an array, or a glam or mint vector, of `f64` or `f32`, or a reference to one.
pub trait IntoVector<D: Dimension> {
    /// The engine's own vector.
    fn into_vector(self) -> D::Vector;
}

/// A rotation argument: in 2D an angle, in 3D a quaternion or its `[x, y, z, w]`.
pub trait IntoRotation<D: Dimension> {
    /// The engine's own rotation.
    fn into_rotation(self) -> D::Rotation;
}

/// A spin or torque argument: in 2D a number, in 3D a vector.
pub trait IntoSpin<D: Dimension> {
    /// The engine's own spin.
    fn into_spin(self) -> D::Spin;
}

/// A moment of inertia as an argument: in 2D a number, in 3D the three moments about the axes or the whole tensor.
pub trait IntoInertia<D: Dimension> {
    /// The engine's own moment or tensor.
    fn into_inertia(self) -> D::Inertia;
}

macro_rules! conversions {
    ($into:ident<$dimension:ty>::$method:ident -> $target:ty { $($source:ty: |$value:ident| $body:expr,)* }) => {$(
        impl $into<$dimension> for $source {
            #[inline]
            fn $method(self) -> $target {
                let $value = self;
                $body
            }
        }
    )*};
}

conversions!(IntoVector<D2>::into_vector -> DVec2 {
    DVec2: |v| v,
    Vec2: |v| v.as_dvec2(),
    [f64; 2]: |v| v.into(),
    [f32; 2]: |v| v.map(f64::from).into(),
});

conversions!(IntoVector<D3>::into_vector -> DVec3 {
    DVec3: |v| v,
    Vec3: |v| v.as_dvec3(),
    Vec3A: |v| v.as_dvec3(),
    [f64; 3]: |v| v.into(),
    [f32; 3]: |v| v.map(f64::from).into(),
});

impl<D: Dimension, V: IntoVector<D> + Copy> IntoVector<D> for &V {
    #[inline]
    fn into_vector(self) -> D::Vector {
        (*self).into_vector()
    }
}

conversions!(IntoRotation<D2>::into_rotation -> Rotation2 {
    Rotation2: |r| r,
    f64: |angle| Rotation2::from_angle(angle),
    f32: |angle| Rotation2::from_angle(angle.into()),
});

conversions!(IntoRotation<D3>::into_rotation -> DQuat {
    DQuat: |q| unit(q),
    Quat: |q| unit(q.as_dquat()),
    [f64; 4]: |q| unit(DQuat::from_array(q)),
    [f32; 4]: |q| unit(DQuat::from_array(q.map(f64::from))),
});

conversions!(IntoInertia<D2>::into_inertia -> f64 {
    f64: |moment| moment,
    f32: |moment| moment.into(),
});

conversions!(IntoInertia<D3>::into_inertia -> DMat3 {
    DMat3: |tensor| tensor,
    [[f64; 3]; 3]: |tensor| DMat3::from_cols_array_2d(&tensor),
    DVec3: |moments| DMat3::from_diagonal(moments),
    [f64; 3]: |moments| DMat3::from_diagonal(moments.into()),
});

conversions!(IntoSpin<D2>::into_spin -> f64 {
    f64: |spin| spin,
    f32: |spin| spin.into(),
});

impl<V: IntoVector<D3>> IntoSpin<D3> for V {
    #[inline]
    fn into_spin(self) -> DVec3 {
        self.into_vector()
    }
}

/// Keeps the bits of a quaternion that is of unit length already. A zero one becomes NaN, which is refused later.
fn unit(quaternion: DQuat) -> DQuat {
    let is_unit = (quaternion.length_squared() - 1.0).abs() <= crate::tolerance::ROUND_OFF;
    if is_unit { quaternion } else { quaternion.normalized() }
}

#[cfg(feature = "mint")]
macro_rules! mint_conversions {
    ($($scalar:ty),*) => {$(
        conversions!(IntoVector<D2>::into_vector -> DVec2 {
            mint::Vector2<$scalar>: |v| [v.x, v.y].into_vector(),
            mint::Point2<$scalar>: |v| [v.x, v.y].into_vector(),
        });
        conversions!(IntoVector<D3>::into_vector -> DVec3 {
            mint::Vector3<$scalar>: |v| [v.x, v.y, v.z].into_vector(),
            mint::Point3<$scalar>: |v| [v.x, v.y, v.z].into_vector(),
        });
        conversions!(IntoRotation<D3>::into_rotation -> DQuat {
            mint::Quaternion<$scalar>: |q| [q.v.x, q.v.y, q.v.z, q.s].into_rotation(),
        });
    )*};
}

#[cfg(feature = "mint")]
mint_conversions!(f32, f64);

#[cfg(test)]
mod tests {
    use glam::{dvec2, dvec3, vec2, vec3, vec3a};

    use super::*;
    use crate::{Pose, Shape};

    #[test]
    fn arrays_and_glam_types_of_both_precisions_mean_the_same() {
        let planar =
            [Pose::new([1.0, 2.0], 0.5), Pose::new([1f32, 2.0], 0.5f32), Pose::new(vec2(1.0, 2.0), 0.5)];
        assert_eq!(planar, [Pose::new(dvec2(1.0, 2.0), Rotation2::from_angle(0.5)); 3]);

        let spatial = [
            Pose::new([1.0, 2.0, 3.0], [0.0, 0.0, 2.0, 0.0]),
            Pose::new([1f32, 2.0, 3.0], [0f32, 0.0, 1.0, 0.0]),
            Pose::new(vec3(1.0, 2.0, 3.0), Quat::from_xyzw(0.0, 0.0, 1.0, 0.0)),
            Pose::new(vec3a(1.0, 2.0, 3.0), DQuat::from_xyzw(0.0, 0.0, 3.0, 0.0)),
        ];
        assert_eq!(spatial, [Pose::new(dvec3(1.0, 2.0, 3.0), DQuat::from_xyzw(0.0, 0.0, 1.0, 0.0)); 4]);
    }

    #[test]
    fn points_can_be_borrowed() {
        let points = vec![vec2(0.0, 0.0), vec2(2.0, 0.0), vec2(0.0, 1.0)];
        assert_eq!(Shape::polygon(&points), Shape::polygon(points));
    }

    #[cfg(feature = "mint")]
    #[test]
    fn mint_types_go_in_and_come_out() {
        let half_turn = mint::Quaternion::from([0f32, 0.0, 1.0, 0.0]);
        let pose = Pose::new(mint::Point3::from([1f32, 2.0, 3.0]), half_turn);
        let moved: mint::Vector3<f64> = pose.transform_point(mint::Vector3::from([1.0, 0.0, 0.0])).into();
        assert_eq!(moved, [0.0, 2.0, 3.0].into());
        assert_eq!(Pose::at(mint::Vector2::from([1.0, 2.0])), Pose::at(mint::Point2::from([1f32, 2.0])));
    }
}
