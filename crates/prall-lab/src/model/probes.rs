//! Balls for testing a level, placed as the command's `--balls` places them.

use prall::glam::DVec3;
use prall::{Aabb, Motion, Pose, Shape, Vector, query};
use prall_scene::internal::{Enclosure, Random};
use prall_scene::{BodySpec, SceneDimension, ShapeKind};

use super::{Error, Experiment, numbers};

/// A ball's radius in diagonals of the scene: for one that is to be watched, and in a crowd.
const RADII: [f64; 2] = [0.01, 0.004];
/// In diagonals per unit of time.
const SPEED: f64 = 0.25;
/// How many places are looked at for each ball, and at least.
const CHOICE: usize = 3;
const LEAST_CHOICE: usize = 60;

impl<D: SceneDimension> Experiment<D> {
    /// New bodies for free places inside the fixed geometry. A single one is as near to `near` as can be.
    pub fn probes(&self, count: usize, near: DVec3) -> Result<Vec<BodySpec>, Error> {
        let radius = self.size() * RADII[usize::from(count > 1)];
        // Narrow passages take smaller balls.
        let fitting = [1.0, 0.5, 0.25].into_iter().find_map(|share| self.balls(count, share * radius, near));
        fitting.ok_or_else(|| "There is not enough free room inside the geometry.".into())
    }

    fn balls(&self, count: usize, radius: f64, near: DVec3) -> Option<Vec<BodySpec>> {
        let world = &self.start().world;
        let mut random = Random::new(world.len() as u64);
        let bounds =
            Aabb::from_corners(D::Vector::from_3d(self.bounds.min), D::Vector::from_3d(self.bounds.max));
        let mut enclosure = Enclosure::within(world, bounds, &mut random);
        let mut places = enclosure.places_inside(LEAST_CHOICE.max(CHOICE * count), radius, &mut random);
        if count == 1 {
            places.sort_by(|a, b| a.to_3d().distance(near).total_cmp(&b.to_3d().distance(near)));
        }

        let (ball, mut taken) = (Shape::<D>::ball(radius), Vec::<D::Vector>::new());
        let moving = world
            .bodies()
            .map(|(_, body)| body)
            .filter(|body| body.motion() != Motion::Fixed && !body.is_sensor());
        for place in places {
            let touches = |body: &prall::BodyState<D>| {
                query::overlap(&ball, &Pose::at(place), body.shape(), &body.pose()).unwrap_or(true)
            };
            if taken.len() < count
                && taken.iter().all(|&other| (other - place).length() > 2.0 * radius)
                && !moving.clone().any(touches)
            {
                taken.push(place);
            }
        }
        let body = |place| {
            let mut body = BodySpec::new(ShapeKind::Ball { radius });
            body.position = Some(numbers(place));
            body.velocity = Some(numbers(random.direction::<D::Vector>() * (SPEED * self.size())));
            body
        };
        (taken.len() == count).then(|| taken.into_iter().map(body).collect())
    }
}
