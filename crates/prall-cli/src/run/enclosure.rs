//! Telling inside from outside in geometry that may have holes.
//!
//! A point's *cover* is the share of rays from it that hit something. It is 1 in a closed room, a half in a
//! flat opening, and less outside. Unlike counting crossings, it does not mind holes, double walls or furniture.

use prall::query::{self, Ray};
use prall::{Aabb, Dimension, Motion, Pose, Shape, Vector, World};
use prall_scene::Random;

use crate::failure::{Failure, Result};

/// Pairs of opposite rays from each point.
const RAY_PAIRS: usize = 64;
/// The survey of the bounds ends after this many points, or once it has found enough that are half covered.
const SURVEY: usize = 4000;
const ENOUGH: usize = 200;
/// Past this many, balls share their starting places.
const PLACES: usize = 1000;

pub struct Enclosure<D: Dimension> {
    walls: Vec<(Shape<D>, Pose<D>)>,
    pub bounds: Aabb<D>,
    directions: Vec<D::Vector>,
}

impl<D: Dimension> Enclosure<D> {
    pub fn new(world: &World<D>, random: &mut Random) -> Result<Self> {
        let fixed = world.bodies().filter(|(_, body)| body.motion() == Motion::Fixed && !body.is_sensor());
        let walls: Vec<_> = fixed.map(|(_, body)| (body.shape().clone(), body.pose())).collect();
        let boxes = walls.iter().map(|(shape, pose)| shape.bounds(pose));
        let bounds = boxes.filter(|bounds| bounds.half_extents().length().is_finite()).reduce(Aabb::union);
        let bounds = bounds.ok_or_else(|| Failure::new("--balls needs fixed geometry of finite size"))?;
        let directions =
            (0..RAY_PAIRS).map(|_| random.direction::<D::Vector>()).flat_map(|one| [one, -one]).collect();
        Ok(Self { walls, bounds, directions })
    }

    pub fn diagonal(&self) -> f64 {
        (self.bounds.max - self.bounds.min).length()
    }

    /// Free places for balls, as well covered as the best quarter of the interior.
    pub fn places_inside(&self, count: usize, radius: f64, random: &mut Random) -> Result<Vec<D::Vector>> {
        let ball = Shape::ball(radius);
        let mut sample = || {
            let point = random.point(&self.bounds);
            let touches =
                |(shape, pose): &_| query::overlap(&ball, &Pose::at(point), shape, pose).unwrap_or(true);
            (!self.walls.iter().any(touches)).then_some(point)
        };
        let (mut survey, mut inside) = (Vec::new(), 0);
        for point in (0..SURVEY).filter_map(|_| sample()) {
            let cover = self.cover(point);
            survey.push((cover, point));
            inside += usize::from(cover > 0.5);
            if inside == ENOUGH {
                break;
            }
        }
        survey.sort_by(|a, b| b.0.total_cmp(&a.0));
        let quartile = if inside > 0 { inside / 4 } else { survey.len() / 4 };
        let &(least, _) = survey.get(quartile).ok_or_else(|| {
            Failure::new("the geometry has no free room inside its bounds to release balls in")
        })?;
        let mut places: Vec<_> =
            survey.iter().take_while(|(cover, _)| *cover >= least).map(|&(_, point)| point).collect();
        let wanted = count.min(PLACES).saturating_sub(places.len());
        let allowed_misses = ((1.0 - least) * self.directions.len() as f64).round() as usize;
        let more = (0..100 * wanted).filter_map(|_| sample());
        places.extend(more.filter(|&point| self.misses(point).nth(allowed_misses).is_none()).take(wanted));
        Ok(places.into_iter().cycle().take(count).collect())
    }

    /// For a path that ends outside: the leg on which it was last inside, and the point.
    pub fn way_out(&self, path: &[D::Vector]) -> (usize, D::Vector) {
        const SAMPLES: usize = 12;
        const HALVINGS: usize = 10;
        for (leg, ends) in path.windows(2).enumerate().rev() {
            let (start, mut outside) = (ends[0], self.within_bounds(ends[0], ends[1]));
            let stride = (outside - start) / SAMPLES as f64;
            for mut inside in (0..SAMPLES).rev().map(|sample| start + stride * sample as f64) {
                // Hard by a wall's outer face the cover is a half too, so the start of a leg must show more.
                if self.cover(inside) > if inside == start { 0.7 } else { 0.5 } {
                    for _ in 0..HALVINGS {
                        let middle = (inside + outside) * 0.5;
                        *(if self.cover(middle) > 0.5 { &mut inside } else { &mut outside }) = middle;
                    }
                    return (leg, outside);
                }
                outside = inside;
            }
        }
        let last = path.len() - 2;
        (last, self.within_bounds(path[last], path[last + 1]))
    }

    /// `to`, or where the way there leaves the bounds.
    fn within_bounds(&self, from: D::Vector, to: D::Vector) -> D::Vector {
        let shares = (to.max(self.bounds.min).min(self.bounds.max) - from) / (to - from);
        from + (to - from) * (0..D::AXES).map(|axis| shares[axis]).fold(1.0, f64::min).max(0.0)
    }

    fn cover(&self, point: D::Vector) -> f64 {
        1.0 - self.misses(point).count() as f64 / self.directions.len() as f64
    }

    fn misses(&self, point: D::Vector) -> impl Iterator {
        self.directions.iter().filter(move |&&direction| {
            let hits = |(shape, pose): &_| {
                matches!(query::ray(&Ray::new(point, direction), shape, pose), Ok(Some(_)))
            };
            !self.walls.iter().any(hits)
        })
    }
}
