//! Explosions, which push what they can see.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::{Filter, World};
use crate::body::BodyId;
use crate::error::{self, Error};
use crate::math::{Angular, Dimension, IntoVector, Pose, Vector};
use crate::query::Ray;
use crate::response::collision_plane;
use crate::shape::Shape;

/// The rays towards one body lie on rings about the line to its centre: in 2D 32 rings of 2, in 3D 12 of 16.
const RINGS: [u32; 2] = [32, 12];
const SPOKES: [u32; 2] = [2, 16];

/// An impulse on a body, and the angular impulse about its centre.
type Blow<D> = (<D as Dimension>::Vector, <D as Dimension>::Spin);

/// A blast from a point. It pushes the surfaces that it can see, so whatever stands before a body shields it.
///
/// ```
/// use prall::{Body, Explosion, Filter, Shape, World2};
///
/// let mut world = World2::new();
/// let exposed = world.add(Body::dynamic(Shape::ball(0.5)).at([3.0, 0.0]))?;
/// let sheltered = world.add(Body::dynamic(Shape::ball(0.5)).at([-3.0, 0.0]))?;
/// world.add(Body::fixed(Shape::cuboid([0.1, 2.0])).at([-1.5, 0.0]))?;
///
/// world.explode(&Explosion::new([0.0, 0.0], 10.0, 5.0), &Filter::new())?;
/// assert!(world[exposed].velocity().x > 4.0 && world[sheltered].velocity().x == 0.0);
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explosion<D: Dimension> {
    /// Where it goes off.
    pub centre: D::Vector,
    /// The distance at which its strength has fallen, linearly, to nothing. Positive.
    pub radius: f64,
    /// The impulse at the centre, per unit of area that faces it, or of length in 2D. A negative one pulls.
    pub strength: f64,
}

impl<D: Dimension> Explosion<D> {
    /// Its numbers are checked when it goes off.
    pub fn new(centre: impl IntoVector<D>, radius: f64, strength: f64) -> Self {
        Self { centre: centre.into_vector(), radius, strength }
    }
}

impl<D: Dimension> World<D> {
    /// Pushes the dynamic bodies that an explosion reaches. Gives every moving body that it reaches, by rising index,
    /// with the impulse on it: a kinematic character can take its damage from that.
    ///
    /// Bodies that the filter leaves out, and those that contain the centre, are not pushed and shield nothing.
    pub fn explode(
        &mut self,
        explosion: &Explosion<D>,
        filter: &Filter<D>,
    ) -> Result<Vec<(BodyId, D::Vector)>, Error> {
        let centre = error::finite_vector("centre", explosion.centre)?;
        let range = Shape::ball(error::positive("radius", explosion.radius)?);
        error::finite("strength", explosion.strength)?;
        let filter = self.containing(centre, filter)?.into_iter().fold(filter.clone(), Filter::except);

        let (mut reached, mut motions) = (Vec::new(), Vec::new());
        for id in
            self.overlapping(&range, &Pose::at(centre), &filter.clone().only(|_, body| !body.is_fixed()))?
        {
            let (body, Some((impulse, twist))) = (&self[id], self.blow(explosion, id, &filter)?) else {
                continue;
            };
            reached.push((id, impulse));
            if body.is_dynamic() {
                let mut rigid = body.rigid_at(self.time());
                rigid.push(impulse, D::Vector::ZERO);
                rigid.twist(twist);
                let velocity = rigid.velocity_at(body.position() - body.centre());
                body.check_motion(velocity, rigid.spin)?;
                motions.push((id.index, velocity, rigid.spin));
            }
        }
        motions.into_iter().for_each(|(index, velocity, spin)| self.engine.set_motion(index, velocity, spin));
        Ok(reached)
    }

    /// None if the body is wholly shielded.
    fn blow(
        &self,
        explosion: &Explosion<D>,
        id: BodyId,
        filter: &Filter<D>,
    ) -> Result<Option<Blow<D>>, Error> {
        let (bodies, body, mut sum) = (&self.engine.state().bodies, &self[id], None);
        for (direction, angle) in
            rays_towards::<D>(bodies.offset(explosion.centre, body.centre()), f64::from(body.reach))
        {
            let first = self.ray(&Ray::new(explosion.centre, direction).until(explosion.radius), filter)?;
            if let Some((_, hit)) = first.filter(|&(struck, _)| struck == id) {
                let area = angle * if D::AXES == 2 { hit.time } else { hit.time * hit.time };
                let push = direction * (explosion.strength * area * (1.0 - hit.time / explosion.radius));
                let (impulse, twist) = sum.get_or_insert((D::Vector::ZERO, D::Spin::NONE));
                *impulse += push;
                *twist += D::cross(bodies.offset(body.centre(), hit.point), push);
            }
        }
        Ok(sum)
    }
}

/// Unit directions that fill the cone around a bounding sphere at `offset`, each with the angle or solid angle that it
/// stands for.
fn rays_towards<D: Dimension>(offset: D::Vector, reach: f64) -> impl Iterator<Item = (D::Vector, f64)> {
    let offset = offset.to_3d();
    let widest = if offset.length() > reach { libm::asin(reach / offset.length()) } else { PI };
    let axis = offset.normalize_or(DVec3::X);
    let [u, v] = if D::AXES == 2 { [DVec3::Z.cross(axis), DVec3::ZERO] } else { collision_plane(axis) };
    let (rings, spokes) = (RINGS[D::AXES - 2], SPOKES[D::AXES - 2]);
    let width = widest / f64::from(rings);
    (0..rings * spokes).map(move |ray| {
        let (sin, cos) = libm::sincos(width * (f64::from(ray / spokes) + 0.5));
        let (along_v, along_u) = libm::sincos(TAU * f64::from(ray % spokes) / f64::from(spokes));
        let angle = if D::AXES == 2 { width } else { width * sin * TAU / f64::from(spokes) };
        (D::Vector::from_3d(axis * cos + (u * along_u + v * along_v) * sin), angle)
    })
}
