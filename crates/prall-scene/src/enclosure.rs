//! Telling inside from outside in geometry that may have holes.
//!
//! A point's *cover* is the share of rays from it that hit something. It is 1 in a closed room, a half in a
//! flat opening, and less outside. Unlike counting crossings, it does not mind holes, double walls or furniture.

use prall::query::{self, Ray};
use prall::{Aabb, Dimension, Motion, Pose, Shape, Vector, World};

use crate::random::Random;

/// Pairs of opposite rays from each point.
const RAY_PAIRS: usize = 64;
/// The survey of the bounds ends after this many points, or once it has found enough that are half covered.
const SURVEY: usize = 4000;
const ENOUGH: usize = 200;
/// Past this many, balls share their starting places.
const PLACES: usize = 1000;

/// The fixed walls of a world, as something to be inside of.
pub struct Enclosure<D: Dimension> {
    walls: Vec<(Shape<D>, Pose<D>)>,
    /// Where places are looked for.
    pub bounds: Aabb<D>,
    directions: Vec<D::Vector>,
    /// The least cover at which balls were released.
    inside: f64,
}

impl<D: Dimension> Enclosure<D> {
    /// Within the bounds of the walls; `None` if no wall is finite.
    pub fn new(world: &World<D>, random: &mut Random) -> Option<Self> {
        let boxes = walls(world).map(|(shape, pose)| shape.bounds(&pose));
        let bounds = boxes.filter(|bounds| bounds.half_extents().length().is_finite()).reduce(Aabb::union)?;
        Some(Self::within(world, bounds, random))
    }

    /// Within these bounds.
    pub fn within(world: &World<D>, bounds: Aabb<D>, random: &mut Random) -> Self {
        let directions =
            (0..RAY_PAIRS).map(|_| random.direction::<D::Vector>()).flat_map(|one| [one, -one]).collect();
        Self { walls: walls(world).collect(), bounds, directions, inside: 1.0 }
    }

    /// Of the bounds.
    pub fn diagonal(&self) -> f64 {
        (self.bounds.max - self.bounds.min).length()
    }

    /// Free places for balls, as well covered as the best quarter of the interior. None if there is no room.
    pub fn places_inside(&mut self, count: usize, radius: f64, random: &mut Random) -> Vec<D::Vector> {
        let ball = Shape::ball(radius);
        let mut sample = || {
            let point = random.point(&self.bounds);
            let touches =
                |(shape, pose): &_| query::overlap(&ball, &Pose::at(point), shape, pose).unwrap_or(true);
            (!self.walls.iter().any(touches)).then_some(point)
        };
        let (mut survey, mut inside) = (Vec::new(), 0);
        for point in (0..SURVEY).filter_map(|_| sample()) {
            let cover = self.rough_cover(point);
            survey.push((cover, point));
            inside += usize::from(cover > 0.5);
            if inside == ENOUGH {
                break;
            }
        }
        survey.sort_by(|a, b| b.0.total_cmp(&a.0));
        let quartile = if inside > 0 { inside / 4 } else { survey.len() / 4 };
        let Some(&(least, _)) = survey.get(quartile) else { return Vec::new() };
        let mut places: Vec<_> =
            survey.iter().take_while(|(cover, _)| *cover >= least).map(|&(_, point)| point).collect();
        let wanted = count.min(PLACES).saturating_sub(places.len());
        let allowed_misses = ((1.0 - least) * self.directions.len() as f64).round() as usize;
        let more = (0..100 * wanted).filter_map(|_| sample());
        places.extend(more.filter(|&point| self.misses(point).nth(allowed_misses).is_none()).take(wanted));
        self.inside = least;
        places.into_iter().cycle().take(count).collect()
    }

    /// For a path that ends outside: where it left the interior, and in which direction.
    ///
    /// Towards an opening the cover falls, over a distance like the opening's width. It reaches a half in the
    /// opening, unless other walls stand outside. Then the place where it began to fall has to do.
    pub fn way_out(&self, path: &[D::Vector]) -> (D::Vector, D::Vector) {
        let [(_, early), (leg, late)] =
            [0.1, 0.2].map(|fall| self.last_above(path, (self.inside - fall).max(0.5)));
        let direction = (path[leg + 1] - path[leg]).try_normalize().unwrap_or_default();
        let beyond = self.within_bounds(late, late + direction * (3.0 * (late - early).length()));
        let is_open = self.cover(beyond) <= 0.55;
        (if is_open { self.crossing(late, beyond, 0.5) } else { late }, direction)
    }

    /// The last point of the path whose cover is above `level`, and its leg; or else where it leaves the bounds.
    fn last_above(&self, path: &[D::Vector], level: f64) -> (usize, D::Vector) {
        const SAMPLES: usize = 6;
        for (leg, ends) in path.windows(2).enumerate().rev() {
            let stride = (self.within_bounds(ends[0], ends[1]) - ends[0]) / SAMPLES as f64;
            let mut points = (0..SAMPLES).rev().map(|sample| ends[0] + stride * sample as f64);
            if let Some(inside) = points.find(|&point| self.cover(point) > level) {
                return (leg, self.crossing(inside, inside + stride, level));
            }
        }
        let last = path.len() - 2;
        (last, self.within_bounds(path[last], path[last + 1]))
    }

    fn crossing(&self, mut inside: D::Vector, mut outside: D::Vector, level: f64) -> D::Vector {
        for _ in 0..8 {
            let middle = (inside + outside) * 0.5;
            *(if self.cover(middle) > level { &mut inside } else { &mut outside }) = middle;
        }
        outside
    }

    /// `to`, or where the way there leaves the bounds.
    fn within_bounds(&self, from: D::Vector, to: D::Vector) -> D::Vector {
        let shares = (to.max(self.bounds.min).min(self.bounds.max) - from) / (to - from);
        from + (to - from) * (0..D::AXES).map(|axis| shares[axis]).fold(1.0, f64::min).max(0.0)
    }

    fn cover(&self, point: D::Vector) -> f64 {
        1.0 - self.misses(point).count() as f64 / self.directions.len() as f64
    }

    /// Most of a level's bounds is usually open air, which a few rays are enough to tell.
    fn rough_cover(&self, point: D::Vector) -> f64 {
        const FEW: usize = 16;
        let hits = self.directions[..FEW].iter().filter(|&&direction| self.hits(point, direction)).count();
        if hits < FEW / 2 { hits as f64 / FEW as f64 } else { self.cover(point) }
    }

    fn misses(&self, point: D::Vector) -> impl Iterator {
        self.directions.iter().filter(move |&&direction| !self.hits(point, direction))
    }

    fn hits(&self, point: D::Vector, direction: D::Vector) -> bool {
        let ray = Ray::new(point, direction);
        self.walls.iter().any(|(shape, pose)| matches!(query::ray(&ray, shape, pose), Ok(Some(_))))
    }
}

fn walls<D: Dimension>(world: &World<D>) -> impl Iterator<Item = (Shape<D>, Pose<D>)> {
    let fixed = world.bodies().filter(|(_, body)| body.motion() == Motion::Fixed && !body.is_sensor());
    fixed.map(|(_, body)| (body.shape().clone(), body.pose()))
}
