//! What a scene's numbers mean in 2D and in 3D.

use prall::glam::{DMat3, DQuat, DVec3};
use prall::{D2, D3, Dimension, IntoRotation, Pose, Rotation2, Vector};

use crate::error::{Error, Within};
use crate::{OneOrMany, RotationSpec};

/// [`D2`] or [`D3`], with the conversions between the engine's values and a scene's.
pub trait SceneDimension: Dimension {
    /// The engine's rotation for the value of a `rotation` key.
    fn rotation(spec: &RotationSpec) -> Result<Self::Rotation, Error>;
    /// The engine's spin for the value of a `spin` key.
    fn spin(spec: &OneOrMany<f64>) -> Result<Self::Spin, Error>;
    /// The engine's inertia for the value of an `inertia` key.
    fn inertia(spec: &OneOrMany<OneOrMany<f64>>) -> Result<Self::Inertia, Error>;
    /// The value of a `rotation` key: an angle or a quaternion.
    fn rotation_spec(rotation: Self::Rotation) -> RotationSpec;
    /// The value of a `spin` key.
    fn spin_spec(spin: Self::Spin) -> OneOrMany<f64>;
    /// An inertia as a matrix. In 2D it is about z.
    #[doc(hidden)]
    fn tensor(inertia: Self::Inertia) -> DMat3;
}

impl SceneDimension for D2 {
    fn rotation(spec: &RotationSpec) -> Result<Rotation2, Error> {
        match *spec {
            RotationSpec::Angle(angle) => Ok(Rotation2::from_angle(angle)),
            RotationSpec::Degrees { degrees, axis: None } => Ok(Rotation2::from_angle(degrees.to_radians())),
            RotationSpec::Degrees { .. } => Err(Error::key("axis", "is for 3D only")),
            RotationSpec::Quaternion(_) => Err(Error::value("must be an angle or { degrees } in 2D")),
        }
    }

    fn spin(spec: &OneOrMany<f64>) -> Result<f64, Error> {
        match *spec {
            OneOrMany::One(spin) => Ok(spin),
            OneOrMany::Many(_) => Err(Error::value("must be one number in 2D, but is a list")),
        }
    }

    fn inertia(spec: &OneOrMany<OneOrMany<f64>>) -> Result<f64, Error> {
        match *spec {
            OneOrMany::One(OneOrMany::One(moment)) => Ok(moment),
            _ => Err(Error::value("must be one number in 2D, but is a list")),
        }
    }

    fn rotation_spec(rotation: Rotation2) -> RotationSpec {
        RotationSpec::Angle(rotation.angle())
    }

    fn spin_spec(spin: f64) -> OneOrMany<f64> {
        OneOrMany::One(spin)
    }

    fn tensor(inertia: f64) -> DMat3 {
        DMat3::from_diagonal(DVec3::Z * inertia)
    }
}

impl SceneDimension for D3 {
    fn rotation(spec: &RotationSpec) -> Result<DQuat, Error> {
        match *spec {
            RotationSpec::Quaternion([0.0, 0.0, 0.0, 0.0]) => {
                Err(Error::value("must not be zero; [0, 0, 0, 1] is none"))
            }
            RotationSpec::Quaternion(quaternion) => Ok(quaternion.into_rotation()),
            RotationSpec::Degrees { degrees, axis: Some(axis) } => {
                let axis = DVec3::from(axis)
                    .try_normalize()
                    .ok_or_else(|| Error::key("axis", "must not be zero"))?;
                let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
                Ok(DQuat::from_vec4((axis * sin).extend(cos)))
            }
            RotationSpec::Degrees { .. } => Err(Error::key("axis", "is missing; a rotation in 3D needs one")),
            RotationSpec::Angle(_) => Err(Error::value("must be [x, y, z, w] or { degrees, axis } in 3D")),
        }
    }

    fn spin(spec: &OneOrMany<f64>) -> Result<DVec3, Error> {
        match spec {
            OneOrMany::One(_) => Err(Error::value("must be a list of 3 numbers in 3D, but is one number")),
            OneOrMany::Many(numbers) => vector::<D3>(numbers),
        }
    }

    fn inertia(spec: &OneOrMany<OneOrMany<f64>>) -> Result<DMat3, Error> {
        match spec.as_slice().iter().map(OneOrMany::as_slice).collect::<Vec<_>>()[..] {
            [&[x], &[y], &[z]] => Ok(DMat3::from_diagonal(DVec3::new(x, y, z))),
            ref rows @ [[_, _, _], [_, _, _], [_, _, _]] => Ok(DMat3::from_cols_slice(&rows.concat())),
            _ => Err(Error::value("must be three moments in 3D, or three rows of three")),
        }
    }

    fn rotation_spec(rotation: DQuat) -> RotationSpec {
        RotationSpec::Quaternion(rotation.to_array())
    }

    fn spin_spec(spin: DVec3) -> OneOrMany<f64> {
        OneOrMany::Many(spin.to_array().into())
    }

    fn tensor(inertia: DMat3) -> DMat3 {
        inertia
    }
}

pub(crate) fn vector<D: Dimension>(numbers: &[f64]) -> Result<D::Vector, Error> {
    if numbers.len() != D::AXES {
        return Err(Error::value(format!(
            "must have {0} numbers in {0}D, but has {1}",
            D::AXES,
            numbers.len()
        )));
    }
    Ok(D::Vector::from_fn(|axis| numbers[axis]))
}

pub(crate) fn vector_or_zero<D: Dimension>(
    key: &str,
    numbers: &Option<Vec<f64>>,
) -> Result<D::Vector, Error> {
    numbers.as_deref().map_or(Ok(D::Vector::ZERO), vector::<D>).under(key)
}

pub(crate) fn points<D: Dimension>(points: &[Vec<f64>]) -> Result<Vec<D::Vector>, Error> {
    let vectors = points.iter().enumerate().map(|(index, point)| vector::<D>(point).in_item(index, None));
    vectors.collect::<Result<_, _>>().under("points")
}

pub(crate) fn pose<D: SceneDimension>(
    position: &Option<Vec<f64>>,
    rotation: &Option<RotationSpec>,
) -> Result<Pose<D>, Error> {
    let rotation = rotation.as_ref().map(D::rotation).transpose().under("rotation")?.unwrap_or_default();
    Ok(Pose::new(vector_or_zero::<D>("position", position)?, rotation))
}
