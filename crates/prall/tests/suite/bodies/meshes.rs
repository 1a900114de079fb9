//! Watertight meshes as dynamic bodies.

use std::f64::consts::TAU;

use prall::glam::DVec3;
use prall::query::Ray;
use prall::{Body, D3, Filter, Pose, Preset, Shape, World3};

use crate::kit::*;

type Soup = Vec<[DVec3; 3]>;

/// With three vertices for each triangle, as in an STL file.
fn mesh(soup: &Soup) -> Shape<D3> {
    Shape::mesh(
        soup.as_flattened(),
        (0..soup.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)),
    )
}

fn block(half: f64, x: f64) -> Soup {
    Shape::<D3>::cuboid([half; 3])
        .triangles(0.0)
        .into_iter()
        .map(|corners| corners.map(|corner| corner + DVec3::X * x))
        .collect()
}

/// In 32-bit numbers, about the y axis.
fn ring(around: u32, across: u32) -> Soup {
    let at = |i: u32, j: u32| {
        let ((sin, cos), (up, out)) = (
            libm::sincos(TAU * f64::from(i) / f64::from(around)),
            libm::sincos(TAU * f64::from(j) / f64::from(across)),
        );
        DVec3::new((1.0 + 0.3 * out) * cos, 0.3 * up, (1.0 + 0.3 * out) * sin).as_vec3().as_dvec3()
    };
    let cells = (0..around).flat_map(|i| (0..across).map(move |j| (i, j)));
    cells
        .flat_map(|(i, j)| {
            [[at(i, j), at(i, j + 1), at(i + 1, j)], [at(i + 1, j), at(i, j + 1), at(i + 1, j + 1)]]
        })
        .collect()
}

fn mass(shape: Shape<D3>) -> Result<f64, String> {
    let mut world = World3::new();
    world.add(Body::dynamic(shape)).map(|id| world[id].mass()).map_err(|error| error.to_string())
}

#[test]
fn a_filled_mesh_has_the_surface_and_the_mass_of_the_mesh() {
    let mut random = Random(1);
    let warp = |point: DVec3| point + DVec3::Y * 0.2 * libm::sin(5.0 * point.x + 3.0 * point.z);
    for soup in [
        ring(16, 8),
        ring(14, 7)
            .into_iter()
            .map(|corners| corners.map(|corner| warp((corner * 1e4).round() / 1e4)))
            .collect(),
    ] {
        let volume: f64 = soup.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        let mut world = World3::new();
        let id = add(&mut world, Body::dynamic(mesh(&soup)));
        assert_close(world[id].mass() / volume.abs(), 1.0, 1e-5);
        assert_eq!(world[id].shape(), &mesh(&soup));
        for _ in 0..200 {
            let origin = random.vector::<DVec3>(1.0).normalize() * 3.0;
            let ray = Ray::new(origin, random.vector::<DVec3>(1.0) - origin);
            let hollow = prall::query::ray(&ray, world[id].shape(), &Pose::IDENTITY).unwrap();
            let filled = world.ray(&ray, &Filter::new()).unwrap();
            assert_close(filled.map_or(-1.0, |(_, hit)| hit.time), hollow.map_or(-1.0, |hit| hit.time), 1e-4);
        }
    }
}

#[test]
fn winding_overlapping_shells_cavities_and_scale_are_understood() {
    let reversed = |soup: Soup| soup.into_iter().map(|[a, b, c]| [a, c, b]).collect::<Soup>();
    let mut muddled = block(1.0, 0.0);
    muddled.iter_mut().step_by(3).for_each(|corners| corners.swap(0, 1));
    let volumes = [
        (mesh(&muddled), 8.0),
        (mesh(&[block(1.0, 0.0), block(0.5, 1.2)].concat()), 9.0),
        (mesh(&[block(1.0, 0.0), reversed(block(0.5, 0.2))].concat()), 7.0),
        (
            Shape::compound([(Pose::at([5.0, 0.0, 0.0]), mesh(&block(1.0, 0.0)).scaled([-1.0, 2.0, 1.0]))]),
            16.0,
        ),
    ];
    volumes.into_iter().for_each(|(shape, volume)| assert_close(mass(shape).unwrap(), volume, 1e-9));
}

#[test]
fn a_mesh_that_encloses_nothing_is_refused_with_advice() {
    let error = mass(mesh(&block(1.0, 0.0)[1..].to_vec())).unwrap_err();
    assert!(error.contains("not watertight: 3 edges") && error.contains("`as = \"hull\"`"), "{error}");
    let sheet = vec![[DVec3::X, DVec3::Y, DVec3::Z], [DVec3::X, DVec3::Z, DVec3::Y]];
    assert!(mass(mesh(&sheet)).unwrap_err().contains("encloses no volume"));
    assert!(mass(mesh(&vec![[DVec3::X; 3]])).unwrap_err().contains("encloses no volume"));
}

#[test]
fn a_ring_falls_over_a_post_and_lies_on_the_floor() {
    let mut world = falling::<D3>();
    add(&mut world, floor());
    add(&mut world, Body::fixed(Shape::cylinder(0.4, 1.0)).at([0.0, 1.0, 0.0]));
    let quoit = add(&mut world, Body::dynamic(mesh(&ring(8, 4))).material(Preset::Stone).at([0.0, 2.5, 0.0]));
    assert_eq!(run(&mut world, 2.0).stalls, 0);
    assert_near(world[quoit].position(), DVec3::Y * 0.3, 0.02);
}
