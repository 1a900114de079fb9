//! What an impact does to velocities, as pure functions. The world calls the same ones.
//!
//! Normals and axes are of unit length, and masses are positive. An infinite mass is a wall.

mod body;
mod movers;
mod pair;
mod projection;
mod simultaneous;

pub(crate) use body::Rigid;
pub(crate) use movers::{Articulated, Movers};
pub(crate) use pair::{Touch, resolve};
pub(crate) use projection::{Constraint, noise};
pub(crate) use simultaneous::{Rebound, Simultaneous};

use glam::DVec3;

use crate::math::Vector;

/// Reflects at a face that is perpendicular to a coordinate axis (0 is x): flips that component.
///
/// # Panics
/// If the vector has no such axis.
pub fn reflect_axis<V: Vector>(mut velocity: V, axis: usize) -> V {
    velocity[axis] = -velocity[axis];
    velocity
}

/// Reflects at any face: v - 2(v·n)n.
///
/// ```
/// use prall::glam::dvec2;
/// assert_eq!(prall::response::reflect(dvec2(3.0, -4.0), dvec2(0.0, 1.0)), dvec2(3.0, 4.0));
/// ```
pub fn reflect<V: Vector>(velocity: V, normal: V) -> V {
    reflect_lossy(velocity, normal, 1.0)
}

/// Reflects and keeps the share `restitution` of the central speed.
pub fn reflect_lossy<V: Vector>(velocity: V, normal: V, restitution: f64) -> V {
    velocity + normal * impulse(-velocity.dot(normal), 1.0, restitution)
}

/// The central part of a velocity, along the normal, and the tangential rest.
#[inline]
pub fn split<V: Vector>(velocity: V, normal: V) -> (V, V) {
    let central = normal * velocity.dot(normal);
    (central, velocity - central)
}

/// The speeds of two masses on a line after their impact.
///
/// The first is ((1 + e)·mb·vb + (ma - e·mb)·va) / (ma + mb), and the second likewise.
pub fn collide_on_line([mass_a, mass_b]: [f64; 2], [a, b]: [f64; 2], restitution: f64) -> [f64; 2] {
    let impulse = impulse(a - b, 1.0 / mass_a + 1.0 / mass_b, restitution);
    [a - impulse / mass_a, b + impulse / mass_b]
}

/// The velocities of two masses after their impact along `axis`. Only the parts along it change.
///
/// ```
/// use prall::glam::{DVec3, dvec3};
/// let [a, b] = prall::response::collide([1.0, 1.0], [dvec3(2.0, 1.0, 0.0), DVec3::ZERO], DVec3::X, 1.0);
/// assert_eq!((a, b), (dvec3(0.0, 1.0, 0.0), dvec3(2.0, 0.0, 0.0)));
/// ```
pub fn collide<V: Vector>([mass_a, mass_b]: [f64; 2], [a, b]: [V; 2], axis: V, restitution: f64) -> [V; 2] {
    let impulse = axis * impulse((a - b).dot(axis), 1.0 / mass_a + 1.0 / mass_b, restitution);
    [a - impulse / mass_a, b + impulse / mass_b]
}

/// The impulse that turns a closing speed into `restitution` times that speed apart.
/// `inverse_effective_mass` is the change of that speed per unit of impulse: 1/ma + 1/mb for a central hit.
#[inline(always)]
pub fn impulse(closing_speed: f64, inverse_effective_mass: f64, restitution: f64) -> f64 {
    if inverse_effective_mass > 0.0 {
        (1.0 + restitution) * closing_speed / inverse_effective_mass
    } else {
        0.0
    }
}

/// Two unit vectors that span the collision plane. With the normal first, the three are right-handed.
///
/// It needs no velocity, so it works head-on. The formula is from Duff et al., "Building an Orthonormal
/// Basis, Revisited" (2017).
#[inline]
pub fn collision_plane(normal: DVec3) -> [DVec3; 2] {
    let sign = 1.0_f64.copysign(normal.z);
    let scale = -1.0 / (sign + normal.z);
    let mixed = normal.x * normal.y * scale;
    [
        DVec3::new(1.0 + sign * normal.x * normal.x * scale, sign * mixed, -sign * normal.x),
        DVec3::new(mixed, sign + normal.y * normal.y * scale, -normal.y),
    ]
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;
    use crate::math::random::Random;

    #[test]
    fn reflections_agree_and_lose_only_central_speed() {
        let (velocity, normal) = (dvec2(3.0, -4.0), dvec2(0.0, 1.0));
        assert_eq!(reflect_axis(velocity, 1), reflect(velocity, normal));
        assert_eq!(reflect_lossy(velocity, normal, 0.5), dvec2(3.0, 2.0));
        assert_eq!(split(velocity, normal), (dvec2(0.0, -4.0), dvec2(3.0, 0.0)));
    }

    #[test]
    fn two_masses_follow_the_textbook_formula() {
        let (ma, mb, va, vb, e) = (2.0, 5.0, 4.0, -1.0, 0.6);
        let [a, b] = collide_on_line([ma, mb], [va, vb], e);
        assert!((a - ((1.0 + e) * mb * vb + (ma - e * mb) * va) / (ma + mb)).abs() < 1e-14);
        assert!((b - ((1.0 + e) * ma * va + (mb - e * ma) * vb) / (ma + mb)).abs() < 1e-14);
        assert_eq!(collide_on_line([1.0, f64::INFINITY], [3.0, 0.0], 1.0), [-3.0, 0.0]);
    }

    #[test]
    fn the_collision_plane_completes_any_normal() {
        let mut random = Random(2);
        let normals = (0..100).map(|_| random.vector::<DVec3>(1.0).normalize());
        for normal in normals.chain([DVec3::Z, DVec3::NEG_Z, DVec3::X]) {
            let [first, second] = collision_plane(normal);
            assert!(first.cross(second).distance(normal) < 1e-14);
            assert!(first.dot(second).abs() < 1e-14 && (first.length() - 1.0).abs() < 1e-14);
        }
    }
}
