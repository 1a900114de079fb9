//! Shapes.

use prall::{Combine, Preset};

use super::RotationSpec;
use crate::document::OneOrMany;
use crate::document::declare::*;
use crate::import::Fit;

table! {
    /// A shape and its scale.
    pub struct ShapeSpec as "shape" {
        /// A factor, or one for each axis; not zero. Default: 1.
        scale: Option<OneOrMany<f64>> = None,
        /// Whether a ball or cylinder is only its surface, solid from both sides. A cylinder then has open ends.
        /// Default: false.
        hollow: bool = false,
    }
    sharing {
        /// The shape before it is scaled.
        kind: ShapeKind,
    }
}

tagged! {
    /// A shape's `type` and the keys that go with it. Sizes are lengths.
    #[non_exhaustive]
    pub enum ShapeKind by "type" {
        /// A circle or a sphere.
        Ball as "ball" {
            /// Positive.
            radius: f64,
        },
        /// A rectangle or a cuboid.
        Box as "box" {
            /// Half the size on each axis; positive.
            half_extents: Vec<f64>,
        },
        /// A rounded rod along y.
        Capsule as "capsule" {
            /// Positive.
            radius: f64,
            /// Half the length of the core, without the caps.
            half_length: f64,
        },
        /// A cylinder along y; 3D only.
        Cylinder as "cylinder" {
            /// Positive.
            radius: f64,
            /// Half the length; positive.
            half_length: f64,
        },
        /// Part of a circle without thickness, solid from both sides; 2D only.
        Arc as "arc" {
            /// Positive.
            radius: f64,
            /// Where it begins and ends, in radians counter-clockwise from +x.
            angles: [f64; 2],
        },
        /// The convex hull of points. Flat input gives a point, a segment or a flat polygon.
        Hull as "hull" {
            /// At least one.
            points: Vec<Vec<f64>>,
        },
        /// A solid outline that may be concave; 2D only.
        Polygon as "polygon" {
            /// The corners, in either winding.
            points: Vec<[f64; 2]>,
        },
        /// Segments without thickness, solid from both sides; 2D only.
        Contour as "contour" {
            /// The corners, in order.
            points: Vec<[f64; 2]>,
            /// Whether a segment joins the last point to the first. Default: false.
            closed: bool = false,
        },
        /// Triangles without thickness, solid from both sides; 3D only.
        Mesh as "mesh" {
            /// The corners.
            vertices: Vec<[f64; 3]>,
            /// Indices into `vertices`, counted from 0.
            triangles: Vec<[u32; 3]>,
        },
        /// Everything behind a line or plane through the body's position.
        Plane as "plane" {
            /// Points away from the solid side; not zero.
            normal: Vec<f64>,
        },
        /// Terrain, with y up.
        Heightfield as "heightfield" {
            /// 2D: heights along x. 3D: rows along z, each with heights along x.
            heights: Vec<OneOrMany<f64>>,
            /// The distance between neighbouring heights; positive. In 3D it may be one for x and one for z.
            spacing: OneOrMany<f64>,
        },
        /// Several shapes that move as one.
        Compound as "compound" {
            /// At least one.
            parts: Vec<PartSpec>,
        },
        /// The walls in an OBJ, STL, glTF, SVG, Tiled or LDtk file, in the file's own coordinates.
        File as "file" #[non_exhaustive] {
            /// Relative to the scene file.
            path: String,
            /// Names of the layers, IntGrid values, ids, nodes or objects to take; `*` is a wildcard. Default: all.
            only: Vec<String> = Vec::new(),
            /// Names to leave out.
            except: Vec<String> = Vec::new(),
            /// A solid to fit to the geometry, so that it can be dynamic.
            fit as "as": Option<Fit> = None,
            /// Whether the closed outlines of an SVG are filled by their fill rule. Default: false.
            solid: bool = false,
            /// Whether tiles and tile objects without collision shapes are solid. Default: false.
            cells: bool = false,
            /// A folder, relative to the scene file, in which the file may use absolute paths and keep glTF buffers.
            root: Option<String> = None,
        },
    }
}

impl Default for ShapeKind {
    /// A ball of diameter 1.
    fn default() -> Self {
        Self::Ball { radius: 0.5 }
    }
}

impl From<ShapeKind> for ShapeSpec {
    fn from(kind: ShapeKind) -> Self {
        Self { kind, scale: None, hollow: false }
    }
}

impl ShapeSpec {
    /// Everything in a geometry file.
    pub fn file(path: impl Into<String>) -> Self {
        ShapeKind::File {
            path: path.into(),
            only: Vec::new(),
            except: Vec::new(),
            fit: None,
            solid: false,
            cells: false,
            root: None,
        }
        .into()
    }

    /// Those of a compound.
    pub(crate) fn parts(&self) -> &[PartSpec] {
        if let ShapeKind::Compound { parts } = &self.kind { parts } else { &[] }
    }

    /// Whether a body of this shape is fixed unless it says otherwise.
    pub(super) fn is_scenery(&self) -> bool {
        use ShapeKind::*;
        match &self.kind {
            _ if self.hollow => true,
            Arc { .. } | Contour { .. } | Mesh { .. } | Plane { .. } | Heightfield { .. } | File { .. } => {
                true
            }
            Compound { parts } => parts.iter().any(|part| part.shape.cannot_be_dynamic()),
            _ => false,
        }
    }

    fn cannot_be_dynamic(&self) -> bool {
        self.is_scenery() && !matches!(self.kind, ShapeKind::File { fit: Some(_), .. })
    }
}

table! {
    /// One shape of a compound.
    pub struct PartSpec as "part" {
        /// Its geometry.
        shape: ShapeSpec,
        /// In the compound's frame. Default: zero.
        position: Option<Vec<f64>> = None,
        /// In the compound's frame. Default: none.
        rotation: Option<RotationSpec> = None,
    }
    sharing {
        /// How it differs from its body.
        options: PartOptionsSpec,
    }
}

table! {
    /// The keys that a part may have of its own. What it leaves out comes from the body.
    pub struct PartOptionsSpec as "part options" {
        /// As the body's, for this part alone.
        material: Option<Preset> = None,
        /// As the body's, for this part alone.
        density: Option<f64> = None,
        /// As the body's, for this part alone.
        restitution: Option<f64> = None,
        /// As the body's, for this part alone.
        friction: Option<f64> = None,
        /// As the body's, for this part alone.
        combine: Option<Combine> = None,
        /// As the body's, for this part alone.
        friction_combine: Option<Combine> = None,
        /// As the body's, for this part alone.
        tangential_restitution: Option<f64> = None,
        /// As the body's, for this part alone.
        surface_velocity: Option<Vec<f64>> = None,
        /// As the body's, for this part alone.
        rolling_friction: Option<f64> = None,
        /// As the body's, for this part alone.
        twist_friction: Option<f64> = None,
        /// As the body's, for this part alone.
        layers: Option<Vec<String>> = None,
        /// As the body's, for this part alone.
        hits: Option<Vec<String>> = None,
        /// Whether the part only reports entry and exit, and has no mass. Default: false.
        sensor: bool = false,
    }
}

words!(Fit { Hull as "hull", Box as "box", Ball as "ball" });
