//! Shapes as lines and triangles, for pictures.

use super::facets::{corners, tangents};
use super::part::Part;
use super::{Convex, Core, Duty, Geometry, Polytope, Shape, ShellForm, hull};
use crate::math::{Dimension, Vector};

/// The sides of a full circle, in 2D and in 3D.
const SIDES: [usize; 2] = [48, 16];

impl<D: Dimension> Shape<D> {
    /// Line segments that draw the shape in its own frame: its boundary in 2D, a wireframe in 3D.
    ///
    /// A plane is drawn out to `plane_reach` from its origin, and a point as a segment of no length.
    pub fn outline(&self, plane_reach: f64) -> Vec<[D::Vector; 2]> {
        match &*self.geometry() {
            _ if self.validate().is_err() => Vec::new(),
            // These three keep the cuts between a polygon's parts out of the picture.
            Geometry::Polygon { points } => sides(points).filter(|[a, b]| a != b).collect(),
            Geometry::Compound { parts } => parts
                .iter()
                .flat_map(|(pose, shape)| {
                    shape
                        .outline(plane_reach)
                        .into_iter()
                        .map(|ends| ends.map(|end| pose.transform_point(end)))
                })
                .collect(),
            Geometry::Scaled { shape, scale } if self.reach().is_finite() => {
                shape.outline(plane_reach).into_iter().map(|ends| ends.map(|end| end * *scale)).collect()
            }
            _ => self.parts().flat_map(|part| edges(&part, plane_reach)).collect(),
        }
    }

    /// Triangles that draw the shape in its own frame: its area in 2D, which a contour lacks, and its surface in 3D.
    ///
    /// Those of solids are counter-clockwise as seen from outside. A plane is drawn out to `plane_reach` from its
    /// origin, and in 2D as deep.
    pub fn triangles(&self, plane_reach: f64) -> Vec<[D::Vector; 3]> {
        let mut triangles = Vec::new();
        let mut fill = |ring: &[D::Vector]| {
            triangles.extend(ring[1..].windows(2).map(|side| [ring[0], side[0], side[1]]))
        };
        for part in self.parts() {
            match part.core {
                Core::Triangle(corners) => fill(&corners),
                Core::Shell(shell) if D::AXES == 2 || shell.duty != Duty::Side => {}
                Core::Shell(shell) if shell.form == ShellForm::Tube => {
                    let rims = corners(&part, sides_of(&part));
                    let corner = |place: usize| rims[place % rims.len()];
                    (0..rims.len())
                        .step_by(2)
                        .for_each(|first| fill(&[0, 1, 3, 2].map(|place| corner(first + place))));
                }
                Core::Plane { point, normal } => fill(&patch(point, normal, plane_reach)),
                _ => with_polytope(&part, |polytope, place| {
                    if D::AXES == 2 {
                        return fill(
                            &polytope.vertices.iter().map(|&vertex| place(vertex)).collect::<Vec<_>>(),
                        );
                    }
                    for face in &polytope.faces {
                        let ring = &polytope.corners[face.corners.start as usize..face.corners.end as usize];
                        fill(
                            &ring
                                .iter()
                                .map(|&corner| place(polytope.vertices[corner as usize]))
                                .collect::<Vec<_>>(),
                        );
                    }
                }),
            }
        }
        triangles
    }
}

fn edges<D: Dimension>(part: &Convex<D>, plane_reach: f64) -> Vec<[D::Vector; 2]> {
    match part.core {
        Core::Point(point) if part.radius == 0.0 => vec![[point; 2]],
        Core::Segment(ends) if part.radius == 0.0 => vec![ends],
        Core::Triangle(corners) => sides(&corners).collect(),
        Core::Shell(shell) if shell.duty != Duty::Side => Vec::new(),
        Core::Shell(shell) if D::AXES == 2 => {
            shell.curve(sides_of(part)).windows(2).map(|side| [side[0], side[1]]).collect()
        }
        Core::Plane { point, normal } => {
            sides(&patch(point, normal, plane_reach)).take(if D::AXES == 2 { 1 } else { 4 }).collect()
        }
        _ => {
            let mut lines = Vec::new();
            with_polytope(part, |Polytope { vertices, edges, .. }, place| match D::AXES {
                2 => lines.extend(sides(vertices).map(|ends| ends.map(place))),
                _ => lines
                    .extend(edges.iter().map(|edge| edge.vertices.map(|end| place(vertices[end as usize])))),
            });
            lines
        }
    }
}

/// Passes on the part's own polytope or one that stands in for it, and the map from there to the shape's frame.
fn with_polytope<D: Dimension>(
    part: &Convex<D>,
    draw: impl FnOnce(&Polytope<D>, &dyn Fn(D::Vector) -> D::Vector),
) {
    if let Core::Hull { pose, polytope } = part.core {
        draw(polytope, &|vertex| pose.transform_point(vertex));
    } else if let Part::Hull { hull, .. } = hull::enclose::<D>(&corners(part, sides_of(part))) {
        draw(&hull.polytope, &|vertex| vertex);
    }
}

/// A shell is usually much larger than what it holds, and an ellipsoid bends sharply at its ends.
fn sides_of<D: Dimension>(part: &Convex<D>) -> usize {
    SIDES[D::AXES - 2] * if matches!(part.core, Core::Shell(_) | Core::Ellipsoid { .. }) { 2 } else { 1 }
}

fn sides<V: Vector>(ring: &[V]) -> impl Iterator<Item = [V; 2]> {
    (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]])
}

/// A square of a plane; in 2D a rectangle behind it, whose first side is the surface.
fn patch<V: Vector>(point: V, normal: V, reach: f64) -> [V; 4] {
    let [u, v] = tangents(normal);
    let corners = if V::AXES == 2 { [u, -u, -u - normal, u - normal] } else { [u + v, v - u, -u - v, u - v] };
    corners.map(|corner| point + corner * reach)
}
