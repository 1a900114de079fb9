//! Seeded property tests of shapes, and the samples that other modules' tests share.

mod hulls;
mod input;
mod mass;
mod polygons;
mod sites;
mod trees;

use glam::DVec2;

use super::{Geometry, Shape};
use crate::math::random::Random;
use crate::math::{Dimension, Pose, Vector};

pub(crate) fn random_pose<D: Dimension>(random: &mut Random, reach: f64) -> Pose<D> {
    Pose { position: random.vector(reach), rotation: random.rotation::<D>() }
}

fn cloud<V: Vector>(random: &mut Random, count: usize) -> Vec<V> {
    (0..count).map(|_| random.vector(1.0)).collect()
}

/// A concave outline about the origin that does not cross itself.
pub(crate) fn star(random: &mut Random, count: usize) -> Vec<DVec2> {
    let corner = |index: usize| {
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * index as f64 / count as f64);
        DVec2::new(cos, sin) * random.between(0.2, 1.0)
    };
    (0..count).map(corner).collect()
}

/// One convex solid of each kind, of about unit size.
pub(crate) fn convex_solids<D: Dimension>(random: &mut Random) -> Vec<Shape<D>> {
    let mut size = || random.between(0.2, 1.0);
    let mut shapes = vec![
        Shape::ball(size()),
        Shape::cuboid(D::Vector::from_fn(|_| size())),
        Shape::capsule(size(), size()),
    ];
    if D::AXES == 3 {
        shapes.push(Shape::from_geometry(Geometry::Cylinder { radius: size(), half_length: size() }));
    }
    shapes.push(Shape::hull(cloud::<D::Vector>(random, 12)));
    shapes
}

/// One bounded shape of each kind.
pub(crate) fn bounded_shapes<D: Dimension>(random: &mut Random) -> Vec<Shape<D>> {
    let mut shapes = convex_solids::<D>(random);
    let compound = Shape::compound(shapes.iter().map(|shape| (random_pose(random, 1.5), shape.clone())));
    shapes.extend([compound.scaled(D::Vector::splat(-0.7)), compound]);
    shapes.extend((1..=3).map(|count| Shape::hull(cloud::<D::Vector>(random, count))));
    shapes.push(Shape::hull(star(random, 9).iter().map(|point| D::Vector::from_3d(point.to_3d()))));
    let rows = (0..3 * D::AXES - 5).map(|_| (0..5).map(|_| random.between(-0.5, 0.5)).collect()).collect();
    shapes.push(Shape::from_geometry(Geometry::Heightfield { rows, spacing: 0.3 }));
    let points: Vec<_> = star(random, 14).iter().map(|point| D::Vector::from_3d(point.to_3d())).collect();
    let own = match D::AXES {
        2 => vec![Geometry::Contour { points: points.clone(), closed: true }, Geometry::Polygon { points }],
        _ => vec![Geometry::Mesh {
            vertices: cloud(random, 22),
            triangles: (0..20).map(|i| [i, i + 1, i + 2]).collect(),
        }],
    };
    shapes.extend(own.into_iter().map(Shape::from_geometry));
    shapes
}
