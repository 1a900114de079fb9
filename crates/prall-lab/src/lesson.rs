//! The scenes made for teaching.

use std::f64::consts::TAU;

use prall::{Pose, Shape, Vector, query};
use prall_scene::{Scene, SceneDimension, ShapeKind, Syntax};

use crate::model::{Experiment, corners, encloses};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lesson {
    Bounce,
    Failure,
    TwoBodies,
    Exclusion,
    Crowd,
}

impl Lesson {
    pub const ALL: [Self; 5] = [Self::Bounce, Self::Failure, Self::TwoBodies, Self::Exclusion, Self::Crowd];

    /// Its name as an argument, its button, and its scene.
    fn entry(self) -> [&'static str; 3] {
        match self {
            Self::Bounce => ["bounce", "One ball", include_str!("../lessons/bounce.toml")],
            Self::Failure => ["failure", "Show the failure", include_str!("../lessons/failure.toml")],
            Self::TwoBodies => ["two-bodies", "Two bodies", include_str!("../lessons/two-bodies.toml")],
            Self::Exclusion => ["exclusion", "Rooms and viewer", include_str!("../lessons/exclusion.toml")],
            Self::Crowd => ["crowd", "10,000 balls", include_str!("../lessons/crowd.toml")],
        }
    }

    pub fn name(self) -> &'static str {
        self.entry()[0]
    }

    pub fn title(self) -> &'static str {
        self.entry()[1]
    }

    pub fn scene(self) -> Scene {
        Scene::parse(self.entry()[2], Syntax::Toml).expect("the lessons are valid")
    }
}

/// Where the ball is, in the lessons that list a contour and then a ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    Inside,
    /// Its centre is past the wall, and it may yet come back.
    InTheWall,
    Outside,
}

impl Whereabouts {
    pub fn of<D: SceneDimension>(experiment: &Experiment<D>, run: usize) -> Self {
        let [contour, ball] =
            [0, 1].map(|index| &experiment.runs[run].world[experiment.start().ids()[index]]);
        let spec = &experiment.scene().bodies[0];
        let ring = corners(spec);
        let is_within = match spec.shape.kind {
            ShapeKind::Contour { closed: true, .. } => encloses(&ring, ball.position().to_3d().truncate()),
            // Free ends enclose nothing, so the ball is out only once it has left all the walls behind.
            _ => {
                let hull = Shape::<D>::hull(ring.iter().map(|corner| D::Vector::from_3d(corner.extend(0.0))));
                query::contains(&hull, &Pose::IDENTITY, ball.position()).unwrap_or(false)
            }
        };
        match query::overlap(ball.shape(), &ball.pose(), contour.shape(), &contour.pose()) {
            _ if is_within => Self::Inside,
            Ok(true) => Self::InTheWall,
            _ => Self::Outside,
        }
    }
}

/// The walls of the first lesson. Each leaves room for the ball at its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contour {
    Rectangle,
    Polygon,
    Star,
    Wedge,
    FreeEnds,
}

impl Contour {
    pub const ALL: [Self; 5] = [Self::Rectangle, Self::Polygon, Self::Star, Self::Wedge, Self::FreeEnds];

    pub fn title(self) -> &'static str {
        match self {
            Self::Rectangle => "Rectangle",
            Self::Polygon => "Polygon",
            Self::Star => "Star",
            Self::Wedge => "Acute wedge",
            Self::FreeEnds => "Free ends",
        }
    }

    pub fn shape(self) -> ShapeKind {
        let points = match self {
            Self::Rectangle => vec![[-6.0, 4.0], [-6.0, -4.0], [6.0, -4.0], [6.0, 4.0]],
            Self::Polygon => {
                vec![[-4.0, 4.0], [-6.0, 0.0], [-4.0, -4.0], [3.0, -4.0], [6.0, -1.0], [3.0, 0.5], [4.0, 4.0]]
            }
            Self::Star => (0..10).map(star_corner).collect(),
            Self::Wedge => vec![[-6.0, 2.5], [6.0, 0.0], [-6.0, -2.5]],
            // The ball's first impact is on the end of the inner wall.
            Self::FreeEnds => {
                vec![[1.3, -2.0], [6.0, -2.0], [6.0, 4.0], [-6.0, 4.0], [-6.0, -4.0], [6.0, -4.0]]
            }
        };
        ShapeKind::Contour { points, closed: self != Self::FreeEnds }
    }
}

fn star_corner(index: u32) -> [f64; 2] {
    let radius = if index.is_multiple_of(2) { 6.0 } else { 3.2 };
    let (sin, cos) = (TAU * f64::from(index) / 10.0).sin_cos();
    // Rounded, so that a saved scene is readable and the same on every platform.
    [radius * sin, radius * cos].map(|value| (value * 100.0).round() / 100.0)
}
