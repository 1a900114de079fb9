//! Ellipsoids, arcs, hollow balls and hollow cylinders.

mod ellipsoids;
mod shell_motion;
mod shell_queries;

use prall::query::Sweep;
use prall::{Dimension, Geometry, Pose, Shape, Vector};

use crate::kit::*;

/// One solid of each kind, about `size` in radius.
fn solids<D: Dimension>(size: f64) -> Vec<Shape<D>> {
    let (uneven, mut random) = (D::Vector::from_fn(|axis| size * [1.0, 0.5, 0.7][axis]), Random(2));
    let points = (0..20).map(|_| random.vector::<D::Vector>(size)).collect();
    let mut shapes = vec![
        Shape::ball(size),
        Shape::cuboid(uneven * 0.8),
        Shape::capsule(0.5 * size, 0.6 * size),
        Shape::from_geometry(Geometry::Hull { points }),
        Shape::ball(1.0).scaled(uneven),
    ];
    shapes.extend(
        (D::AXES == 3)
            .then(|| Shape::from_geometry(Geometry::Cylinder { radius: size, half_length: 0.4 * size })),
    );
    shapes
}

fn random_pose<D: Dimension>(random: &mut Random, reach: f64) -> Pose<D> {
    let (point, spin) = (Shape::ball(1.0), random.spin::<D>(6.0));
    Sweep::new(&point, Pose::at(random.vector::<D::Vector>(reach))).spin(spin).pose_at(1.0)
}

/// An arc or a tube of radius 1 that is open at the top or along z.
fn open_shell<D: Dimension>() -> Shape<D> {
    if D::AXES == 2 {
        return Shape::from_geometry(Geometry::Arc { radius: 1.0, angles: [2.6, 0.5] });
    }
    let (tube, point) =
        (Shape::from_geometry(Geometry::HollowCylinder { radius: 1.0, half_length: 0.8 }), Shape::ball(1.0));
    let spin = D::cross(D::Vector::unit(1), D::Vector::unit(2) * std::f64::consts::FRAC_PI_2);
    Shape::compound([(Sweep::new(&point, Pose::IDENTITY).spin(spin).pose_at(1.0), tube)])
}
