//! The distance of two plain cuboids, which needs no parts and only one change of frame.

use super::Distance;
use super::convex::{Separation, of_cuboids};
use super::pairing::Pairing;
use crate::math::Dimension;
use crate::shape::Site;

/// `None` for any other shapes.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn distance<D: Dimension>(pairing: &Pairing<D>) -> Option<Distance<D>> {
    let (host, guest) = (pairing.host.as_cuboid()?, pairing.guest.as_cuboid()?);
    let (local, on_guest) = of_cuboids(host, &pairing.pose, guest);
    let sites = [Site::on_box(host, local.point_a), Site::on_box(guest, on_guest)];
    let Separation { distance, normal, point_a, point_b } = local.placed(pairing.frame);
    let ([site_a, site_b], [point_a, point_b]) =
        (pairing.in_callers_order(sites), pairing.in_callers_order([point_a, point_b]));
    let normal = normal * pairing.in_callers_order([1.0, -1.0])[0];
    Some(Distance {
        distance,
        normal,
        point_a,
        point_b,
        site_a,
        site_b,
        part_a: 0,
        part_b: 0,
        is_estimate: false,
    })
}
