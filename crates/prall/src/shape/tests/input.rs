use super::bounded_shapes;
use crate::math::random::Random;
use crate::math::{D2, D3, Dimension, Pose};
use crate::shape::{Core, Geometry, Shape};

fn refusal<D: Dimension>(shape: Shape<D>) -> String {
    assert!(!shape.is_solid() && shape.outline(1.0).is_empty() && shape.triangles(1.0).is_empty());
    assert!(shape.bounds(&Pose::IDENTITY).contains(shape.centre_of_mass()));
    shape.validate().unwrap_err().to_string()
}

#[test]
fn bad_input_names_its_cause() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let ball = Shape::<D3>::ball(1.0);
    let cases = [
        (refusal(Shape::<D2>::ball(f64::NAN)), "`radius` must be a finite"),
        (refusal(Shape::<D2>::cuboid([1.0, 0.0])), "`half_extents` must be positive"),
        (refusal(Shape::<D2>::capsule(1.0, -1.0)), "`half_length` must not be negative"),
        (refusal(Shape::<D2>::plane([0.0, 0.0])), "`normal` must not be zero"),
        (refusal(Shape::<D2>::hull([[0.0, 0.0]; 0])), "`points` must not be empty"),
        (refusal(Shape::contour([[0.0, 0.0]])), "`points` must have at least 2"),
        (refusal(Shape::contour([[0.0, 0.0], [f64::INFINITY, 0.0]])), "`points` must be a finite"),
        (refusal(Shape::mesh(corners, [[0, 1, 2], [0, 1, 3]])), "triangle 1 uses 3"),
        (refusal(Shape::<D3>::heightfield([vec![0.0; 2], vec![0.0; 3]], 1.0)), "row 1 has 3"),
        (refusal(Shape::<D2>::heightfield([0.0, 1.0], 0.0)), "`spacing` must be positive"),
        (refusal(Shape::<D2>::from_geometry(Geometry::Cylinder { radius: 1.0, half_length: 1.0 })), "in 2D"),
        (refusal(Shape::<D2>::compound([])), "`parts` must not be empty"),
        (refusal(Shape::compound([(Pose::IDENTITY, Shape::cylinder(0.0, 1.0))])), "(in part 0)"),
        (refusal(Shape::compound([(Pose::new([0.0; 3], [0.0; 4]), ball.clone())])), "`rotation`"),
        (refusal(ball.scaled([1.0, 0.0, 1.0])), "`scale` must not be zero"),
        (refusal(ball.scaled([1e20; 3]).scaled([1e20; 3])), "`scale` makes the shape reach beyond"),
        (refusal(ball.scaled([1.0, 1e-20, 1.0])), "`scale` makes the shape too thin"),
    ];
    for (message, expected) in cases {
        assert!(message.contains(expected), "{message}");
    }
}

fn rebuilds<D: Dimension>() {
    let facts = |shape: &Shape<D>| format!("{:?}", (shape.parts().collect::<Vec<_>>(), shape.unit_inertia()));
    for shape in bounded_shapes::<D>(&mut Random(1)) {
        let again = Shape::from_geometry(shape.geometry().into_owned());
        assert_eq!((shape.validate(), &shape, facts(&shape)), (Ok(()), &again, facts(&again)));
        assert!(!shape.outline(0.0).is_empty());
    }
}

#[test]
fn the_definition_rebuilds_the_same_bits() {
    rebuilds::<D2>();
    rebuilds::<D3>();
}

#[test]
fn parts_remember_their_source() {
    let sources =
        |shape: &Shape<D2>| (0..shape.part_count()).map(|part| shape.source_index(part)).collect::<Vec<_>>();
    let contour = Shape::closed_contour([[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0]]);
    assert_eq!(sources(&contour), [0, 2, 3]);
    let compound = Shape::compound([Shape::ball(1.0), contour].map(|shape| (Pose::IDENTITY, shape)));
    assert_eq!(sources(&compound.scaled([-2.0, 2.0])), [0, 1, 1, 1]);
    assert!(!compound.is_solid());
    assert_eq!(compound.least_thickness(), 1.0);
}

#[test]
fn degenerate_faces_become_what_they_are() {
    let mesh = Shape::mesh([[0.0; 3], [1.0; 3], [2.0; 3]], [[0, 1, 2], [1, 1, 1]]);
    assert!(matches!(mesh.part(0).core, Core::Segment([a, b]) if (a.x - b.x).abs() == 2.0));
    assert!(matches!(mesh.part(1).core, Core::Point(point) if point.x == 1.0));
}
