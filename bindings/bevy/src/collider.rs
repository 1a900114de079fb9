//! The component that gives an entity a shape.

use std::f64::consts::FRAC_PI_2;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_math::primitives::*;
use bevy_math::{Vec2, Vec3};
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use prall::{D2, D3, PartOptions, Shape};

use crate::space::{Space, to_engine};

/// A 2D collider.
pub type Collider2 = Collider<D2>;
/// A 3D collider.
pub type Collider3 = Collider<D3>;

/// A shape, made `from` one of Bevy's primitives or from any [`Shape`]. Clones share their geometry.
///
/// It belongs to the nearest [`Body`](crate::Body) on its entity or above it. Without one, it is a fixed body.
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(opaque, Component, Clone, Debug, PartialEq, Serialize, Deserialize, type_path = false, where Self: TypePath)
)]
#[require(Transform)]
pub struct Collider<D: Space>(Shape<D>, PartOptions<D>);

impl<D: Space> Collider<D> {
    /// The convex hull of one or more points.
    pub fn hull(points: impl IntoIterator<Item = D::Vec>) -> Self {
        Self::from(Shape::hull(points.into_iter().map(to_engine::<D>)))
    }

    /// Gives this collider a material, density, layers or sensor flag of its own. The rest comes from its body.
    #[must_use]
    pub fn with(self, options: PartOptions<D>) -> Self {
        Self(self.0, options)
    }

    /// How it differs from its body.
    pub fn options(&self) -> &PartOptions<D> {
        &self.1
    }

    /// The shape, before the entity's scale.
    pub fn shape(&self) -> &Shape<D> {
        &self.0
    }
}

impl<D: Space> From<Shape<D>> for Collider<D> {
    fn from(shape: Shape<D>) -> Self {
        Self(shape, PartOptions::new())
    }
}

/// Marks an entity whose collider is on its way. A new body waits for it.
#[derive(Component, Clone, Default)]
pub(crate) struct Awaited<D: Space>(PhantomData<D>);

macro_rules! from_primitives {
    ($dimension:ty { $($primitive:ty: |$value:ident| $shape:expr,)* }) => {$(
        impl From<$primitive> for Collider<$dimension> {
            fn from($value: $primitive) -> Self {
                Self($shape, PartOptions::new())
            }
        }
    )*};
}

from_primitives!(D2 {
    Circle: |circle| Shape::ball(circle.radius.into()),
    Ellipse: |ellipse| Shape::ellipsoid(ellipse.half_size.to_array()),
    Arc2d: |arc| {
        // Bevy's arc has its middle on +y.
        let half = f64::from(arc.half_angle);
        Shape::arc(arc.radius.into(), FRAC_PI_2 - half, FRAC_PI_2 + half)
    },
    Rectangle: |rectangle| Shape::cuboid(rectangle.half_size.to_array()),
    Capsule2d: |capsule| Shape::capsule(capsule.radius.into(), capsule.half_length.into()),
    Triangle2d: |triangle| Shape::hull(triangle.vertices.map(<[f32; 2]>::from)),
    RegularPolygon: |polygon| Shape::hull(polygon.vertices(0.0).into_iter().map(<[f32; 2]>::from)),
    Polygon: |polygon| Shape::polygon(polygon.vertices.iter().map(Vec2::to_array)),
    Segment2d: |segment| Shape::contour(segment.vertices.map(<[f32; 2]>::from)),
    Polyline2d: |line| Shape::contour(line.vertices.iter().map(Vec2::to_array)),
    Plane2d: |plane| Shape::plane(plane.normal.to_array()),
});

from_primitives!(D3 {
    Sphere: |sphere| Shape::ball(sphere.radius.into()),
    Cuboid: |cuboid| Shape::cuboid(cuboid.half_size.to_array()),
    Capsule3d: |capsule| Shape::capsule(capsule.radius.into(), capsule.half_length.into()),
    Cylinder: |cylinder| Shape::cylinder(cylinder.radius.into(), cylinder.half_height.into()),
    Tetrahedron: |tetrahedron| Shape::hull(tetrahedron.vertices.iter().map(Vec3::to_array)),
    Triangle3d: |triangle| Shape::mesh(triangle.vertices.iter().map(Vec3::to_array), [[0, 1, 2]]),
    InfinitePlane3d: |plane| Shape::plane(plane.normal.to_array()),
});
