//! Stretching and mirroring parts.

use glam::{DMat3, DQuat};

use super::part::Part;
use super::{Shell, ShellForm, facets, hull};
use crate::error::{self, Error};
use crate::math::{Dimension, Pose, Rotation, Vector};
use crate::tolerance::{LARGEST, ROUND_OFF, SAME_FORM, SMALLEST};

/// The sides of a full circle that is stretched out of round, in 2D and in 3D. Each falls short of the true
/// curve by 1 - cos(π / sides); a sphere does so twice.
const SIDES: [usize; 2] = [128, 32];

pub(super) fn check<V: Vector>(scale: V) -> Result<(), Error> {
    if error::finite_vector("scale", scale)?.abs().min_element() < SMALLEST {
        return Err(Error::invalid("scale", format!("must not be zero on any axis, but is {scale}")));
    }
    Ok(())
}

pub(super) fn apply<D: Dimension>(part: &Part<D>, scale: D::Vector) -> Result<Part<D>, Error> {
    let exact = same_kind(part, scale);
    if exact.is_none() && matches!(part, Part::Shell(_)) {
        return Err(Error::invalid(
            "scale",
            "must keep an arc or a hollow shape round; use a contour or a mesh",
        ));
    }
    let scaled = exact.unwrap_or_else(|| {
        let points = facets::corners(&part.convex(), SIDES[D::AXES - 2]);
        hull::enclose(&points.into_iter().map(|point| point * scale).collect::<Vec<_>>())
    });
    let bounds = scaled.bounds();
    if !matches!(part, Part::Plane { .. }) && (-bounds.min).max(bounds.max).max_element() > LARGEST {
        return Err(Error::invalid("scale", format!("makes the shape reach beyond ±{LARGEST:e}")));
    }
    // As with a hull, a thickness that is lost in the round-off of the width counts as none.
    let least =
        if let Part::Ellipsoid { radii, .. } = scaled { ROUND_OFF * radii.max_element() } else { 0.0 };
    if part.thickness() > 0.0 && scaled.thickness() < least.max(SMALLEST) {
        return Err(Error::invalid("scale", "makes the shape too thin to have a volume"));
    }
    Ok(scaled)
}

/// The scaled part, if it needs no new hull.
fn same_kind<D: Dimension>(part: &Part<D>, scale: D::Vector) -> Option<Part<D>> {
    let sizes = scale.abs();
    let round = |radius: f64| {
        (radius == 0.0 || nearly_equal(sizes.min_element(), sizes.max_element())).then_some(radius * sizes[0])
    };
    match *part {
        Part::Point { centre, radius } => Some(match round(radius) {
            Some(radius) => Part::Point { centre: centre * scale, radius },
            None => Part::Ellipsoid { pose: Pose::at(centre * scale), radii: sizes * radius },
        }),
        Part::Ellipsoid { pose, radii } => {
            let (pose, stretch) = scaled_frame(&pose, scale)?;
            Some(Part::Ellipsoid { pose, radii: radii * stretch })
        }
        Part::Shell(shell) => {
            let (pose, stretch) = scaled_frame(&shell.pose, scale)?;
            let (is_round, span) = match shell.form {
                ShellForm::Tube => (nearly_equal(stretch[0], stretch[D::AXES - 1]), shell.span * stretch[1]),
                _ => (nearly_equal(stretch.min_element(), stretch.max_element()), shell.span),
            };
            // An arc is symmetric about its x axis, so only that must follow a mirror.
            let is_reversed = shell.form == ShellForm::Arc
                && shell.pose.rotation == D::Rotation::IDENTITY
                && scale[0] < 0.0;
            let rotation =
                if is_reversed { D::Rotation::from_components([-1.0, 0.0, 0.0, 0.0]) } else { pose.rotation };
            is_round.then_some(Part::Shell(Shell {
                pose: Pose { rotation, ..pose },
                radius: shell.radius * stretch[0],
                span,
                ..shell
            }))
        }
        Part::Segment { ends: [a, b], radius } => Some(Part::segment(a * scale, b * scale, round(radius)?)),
        Part::Triangle(corners) => Some(Part::triangle(corners.map(|corner| corner * scale))),
        Part::Box { pose, half_extents } => {
            let (pose, stretch) = scaled_frame(&pose, scale)?;
            Some(Part::Box { pose, half_extents: half_extents * stretch })
        }
        Part::Cylinder { pose, radius, half_length } => {
            let (pose, stretch) = scaled_frame(&pose, scale)?;
            let (radius, half_length) = (radius * stretch[0], half_length * stretch[1]);
            nearly_equal(stretch[0], stretch[2]).then_some(Part::Cylinder { pose, radius, half_length })
        }
        Part::Hull { .. } => None,
        Part::Plane { point, normal } => {
            Some(Part::Plane { point: point * scale, normal: (normal / scale).try_normalize()? })
        }
    }
}

/// The frame after scaling and the stretch of each of its axes, unless it is sheared. Axes may be reversed.
fn scaled_frame<D: Dimension>(pose: &Pose<D>, scale: D::Vector) -> Option<(Pose<D>, D::Vector)> {
    let position = pose.position * scale;
    if pose.rotation == D::Rotation::IDENTITY {
        return Some((Pose::at(position), scale.abs()));
    }
    let image = |axis| pose.rotation.rotate(D::Vector::unit(axis)) * scale;
    let stretch = D::Vector::from_fn(|axis| image(axis).length());
    let unit = |axis| (image(axis) / stretch[axis]).to_3d();
    if (0..D::AXES).any(|axis| unit(axis).dot(unit((axis + 1) % D::AXES)).abs() > SAME_FORM) {
        return None;
    }
    let (x, y) = (unit(0), unit(1));
    let components = match D::AXES {
        2 => [x.x, x.y, 0.0, 0.0],
        _ => DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).to_array(),
    };
    Some((Pose { position, rotation: D::Rotation::from_components(components).normalized() }, stretch))
}

fn nearly_equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= SAME_FORM * a
}
