//! Single questions in 3D, against Parry.

use std::hint::black_box;
use std::rc::Rc;

use prall::glam::DVec3;
use prall::query::{self, Ray, Sweep};
use prall::{Aabb, D3, Obb, PairFinder, Pose, Shape};
use rapier3d::parry;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rapier3d::parry::query::{ContactManifold, RayCast, ShapeCastOptions, details};
use rapier3d::parry::shape::{Ball, Cuboid, TriMesh};

use super::gas::{PACKING, SLOW, half_width};
use super::{Case, Group, Size};
use crate::race::{Counts, Entrant, Per, Trial};
use crate::random::Random;
use crate::report::grouped;
use crate::scene::{DT, Mesh};

const VALID: &str = "the query is valid";
const PROBE_RADIUS: f64 = 0.2;
const RANGE: f64 = 1000.0;

pub fn cases(size: Size) -> Vec<Case> {
    let (many, batch) = (size.of(100_000), size.of(10_000));
    let case =
        |name, title: &str| Case::new(Group::Queries, name, title, 3).plan(1, 9, 3).per(Per::Query(batch));
    let on_mesh = |name, what: &str| case(name, &format!("{} triangles: {what}", grouped(many)));
    vec![
        case("pairs", &format!("All pairs of {} moving boxes", grouped(many)))
            .per(Per::Step)
            .plan(1, 9, 5)
            .lead(5.0)
            .between(move || pairs(many)),
        case("box-overlap", "Oriented boxes: overlap").lead(4.0).between(move || box_overlap(batch)),
        case("box-contact", "Oriented boxes: contact").lead(4.0).between(move || box_contact(batch)),
        case("box-manifold", "Oriented boxes: all contact points")
            .lead(1.5)
            .between(move || box_manifold(batch)),
        on_mesh("mesh-ray", "ray").lead(2.0).between(move || mesh_ray(many, batch)),
        on_mesh("mesh-cast", "cast of a small ball").lead(4.0).between(move || mesh_cast(many, batch)),
        on_mesh("mesh-build", "build")
            .per(Per::Build)
            .plan(1, 9, 1)
            .lead(1.0)
            .between(move || mesh_build(many)),
    ]
}

fn narrow(vector: DVec3) -> parry::math::Vector {
    parry::math::Vector::from_array(vector.as_vec3().to_array())
}

/// An entrant that asks one question of each input. The inputs are in its own types before the timing starts.
fn asking<T: 'static>(engine: &'static str, inputs: Vec<T>, ask: impl Fn(&T) -> bool + 'static) -> Entrant {
    let shared = Rc::new((inputs, ask));
    Entrant::new(engine, move || {
        let shared = shared.clone();
        move || black_box(&shared.0).iter().filter(|input| shared.1(input)).count()
    })
}

/// Unit boxes that drift through each other, as dense and as fast as the gas.
struct Drift<B, F> {
    /// Centre and velocity.
    paths: Vec<[DVec3; 2]>,
    boxes: Vec<B>,
    unit_box: fn(DVec3) -> B,
    count_pairs: F,
}

impl<B, F: FnMut(&[B]) -> usize> Drift<B, F> {
    fn new(count: usize, unit_box: fn(DVec3) -> B, count_pairs: F) -> Self {
        let (mut random, half) = (Random::new(3), half_width(3, count as f64, PACKING));
        let paths = (0..count).map(|_| [random.point(-half, half), random.velocity(SLOW)]).collect();
        Self { paths, boxes: Vec::new(), unit_box, count_pairs }
    }
}

impl<B, F: FnMut(&[B]) -> usize> Trial for Drift<B, F> {
    fn prepare(&mut self) {
        self.boxes.clear();
        for [centre, velocity] in &mut self.paths {
            *centre += *velocity * DT;
            self.boxes.push((self.unit_box)(*centre));
        }
    }

    fn step(&mut self) -> Counts {
        Counts { found: (self.count_pairs)(&self.boxes) as u64, ..Counts::default() }
    }
}

fn pairs(count: usize) -> Vec<Entrant> {
    let own = move || {
        let mut finder = PairFinder::new();
        let unit_box = |centre| Aabb::<D3>::from_centre(centre, [0.5; 3]);
        Drift::new(count, unit_box, move |boxes: &[_]| finder.find(boxes).expect(VALID).len())
    };
    // The tree is kept between steps, refitted and improved a little each time, as in Rapier's broad phase.
    let peer = move || {
        let (mut tree, mut workspace, mut pairs) = (Bvh::new(), BvhWorkspace::default(), Vec::new());
        let unit_box =
            |centre: DVec3| parry::bounding_volume::Aabb::new(narrow(centre - 0.5), narrow(centre + 0.5));
        Drift::new(count, unit_box, move |boxes: &[_]| {
            if tree.is_empty() {
                tree = Bvh::from_leaves(BvhBuildStrategy::Binned, boxes);
            }
            for (index, &bounds) in (0..).zip(boxes) {
                tree.insert_or_update_partially(bounds, index, 0.0);
            }
            tree.optimize_incremental(&mut workspace);
            tree.refit(&mut workspace);
            pairs.clear();
            tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| pairs.push([a, b]));
            pairs.len()
        })
    };
    vec![Entrant::new("prall", own), Entrant::new("Parry", peer)]
}

type PeerBoxes = [(Cuboid, parry::math::Pose); 2];

/// Pairs of boxes of mixed sizes, turned at random and so near that about half of them overlap.
fn box_pairs(count: usize) -> (Vec<[Obb<D3>; 2]>, Vec<PeerBoxes>) {
    let mut random = Random::new(3);
    let mut next = || {
        let pose = Pose::new(random.point(DVec3::splat(-1.5), DVec3::splat(1.5)), random.rotation());
        Obb::new(pose, random.point(DVec3::splat(0.3), DVec3::ONE))
    };
    let own: Vec<[Obb<D3>; 2]> = (0..count).map(|_| [next(), next()]).collect();
    let for_peer = |own: Obb<D3>| {
        let rotation = parry::math::Rotation::from_array(own.pose().rotation.as_quat().to_array());
        (
            Cuboid::new(narrow(own.half_extents())),
            parry::math::Pose::from_parts(narrow(own.pose().position), rotation),
        )
    };
    let peer = own.iter().map(|pair| pair.map(for_peer)).collect();
    (own, peer)
}

fn as_shapes(pairs: Vec<[Obb<D3>; 2]>) -> Vec<[(Shape<D3>, Pose<D3>); 2]> {
    pairs.into_iter().map(|pair| pair.map(|own| (Shape::cuboid(own.half_extents()), own.pose()))).collect()
}

fn box_overlap(count: usize) -> Vec<Entrant> {
    let (own, peer) = box_pairs(count);
    vec![
        asking("prall", own, |[a, b]| a.overlaps(b)),
        asking("Parry", peer, |[a, b]| {
            details::intersection_test_cuboid_cuboid(&a.1.inv_mul(&b.1), &a.0, &b.0)
        }),
    ]
}

/// Depth, normal and points, or the distance if the boxes are apart.
fn box_contact(count: usize) -> Vec<Entrant> {
    let (own, peer) = box_pairs(count);
    vec![
        asking("prall", as_shapes(own), |[a, b]| {
            black_box(query::distance(&a.0, &a.1, &b.0, &b.1).expect(VALID)).distance < 0.0
        }),
        asking("Parry", peer, |[a, b]| {
            let contact = parry::query::contact(&a.1, &a.0, &b.1, &b.0, RANGE as f32).expect(VALID);
            black_box(contact).is_some_and(|contact| contact.dist < 0.0)
        }),
    ]
}

fn box_manifold(count: usize) -> Vec<Entrant> {
    let (own, peer) = box_pairs(count);
    vec![
        asking("prall", as_shapes(own), |[a, b]| {
            !black_box(query::contacts(&a.0, &a.1, &b.0, &b.1, 0.0).expect(VALID)).is_empty()
        }),
        asking("Parry", peer, |[a, b]| {
            let mut manifold = ContactManifold::<(), ()>::new();
            details::contact_manifold_cuboid_cuboid(&a.1.inv_mul(&b.1), &a.0, &b.0, 0.0, &mut manifold);
            !black_box(manifold).points.is_empty()
        }),
    ]
}

/// Hills of about this many triangles on a unit grid.
pub struct Terrain {
    mesh: Mesh,
    width: f64,
}

impl Terrain {
    pub fn new(triangles: usize) -> Self {
        let cells = (0.5 * triangles as f64).sqrt().round() as u32;
        let (row, mut random) = (cells + 1, Random::new(3));
        let vertex = |number: u32| {
            let (x, z) = (f64::from(number % row), f64::from(number / row));
            DVec3::new(x, 8.0 * (0.07 * x).sin() * (0.11 * z).cos() + random.between(-0.3, 0.3), z)
        };
        let corners = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
        let triangles =
            corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]).collect();
        Self { mesh: Mesh { vertices: (0..row * row).map(vertex).collect(), triangles }, width: cells.into() }
    }

    pub fn shape(&self) -> Shape<D3> {
        Shape::mesh(self.mesh.vertices.iter().copied(), self.mesh.triangles.iter().copied())
    }

    fn for_peer(&self) -> TriMesh {
        TriMesh::new(self.mesh.vertices.iter().copied().map(narrow).collect(), self.mesh.triangles.clone())
            .expect("the mesh has triangles")
    }

    /// Origins above the hills, and unit directions to unrelated points among them.
    pub fn shots(&self, count: usize) -> Vec<[DVec3; 2]> {
        let mut random = Random::new(3);
        let mut point_at = |y| random.point(DVec3::ZERO, DVec3::splat(self.width)).with_y(y);
        let mut shot = || {
            let origin = point_at(20.0);
            [origin, (point_at(0.0) - origin).normalize()]
        };
        (0..count).map(|_| shot()).collect()
    }

    fn peer_shots(&self, count: usize) -> Vec<[parry::math::Vector; 2]> {
        self.shots(count).into_iter().map(|shot| shot.map(narrow)).collect()
    }
}

fn mesh_ray(triangles: usize, count: usize) -> Vec<Entrant> {
    let terrain = Terrain::new(triangles);
    let (own, peer) = (terrain.shape(), terrain.for_peer());
    vec![
        asking("prall", terrain.shots(count), move |&[origin, direction]| {
            black_box(
                query::ray(&Ray::new(origin, direction).until(RANGE), &own, &Pose::IDENTITY).expect(VALID),
            )
            .is_some()
        }),
        asking("Parry", terrain.peer_shots(count), move |&[origin, direction]| {
            let ray = parry::query::Ray::new(origin, direction);
            black_box(peer.cast_local_ray_and_get_normal(&ray, RANGE as f32, true)).is_some()
        }),
    ]
}

fn mesh_cast(triangles: usize, count: usize) -> Vec<Entrant> {
    let terrain = Terrain::new(triangles);
    let (own, ball) = (terrain.shape(), Shape::ball(PROBE_RADIUS));
    let (peer, peer_ball) = (terrain.for_peer(), Ball::new(PROBE_RADIUS as f32));
    vec![
        asking("prall", terrain.shots(count), move |&[origin, direction]| {
            let sweep = Sweep::new(&ball, Pose::at(origin)).velocity(direction);
            black_box(query::cast(sweep, Sweep::new(&own, Pose::IDENTITY), RANGE).expect(VALID)).is_some()
        }),
        asking("Parry", terrain.peer_shots(count), move |&[origin, direction]| {
            use parry::math::{Pose, Vector};
            let (start, options) =
                (Pose::from_translation(origin), ShapeCastOptions::with_max_time_of_impact(RANGE as f32));
            let hit = parry::query::cast_shapes(
                &Pose::IDENTITY,
                Vector::ZERO,
                &peer,
                &start,
                direction,
                &peer_ball,
                options,
            );
            black_box(hit.expect(VALID)).is_some()
        }),
    ]
}

fn mesh_build(triangles: usize) -> Vec<Entrant> {
    vec![
        asking("prall", vec![Terrain::new(triangles)], |terrain| {
            black_box(terrain.shape()).validate().is_ok()
        }),
        asking("Parry", vec![Terrain::new(triangles)], |terrain| {
            !black_box(terrain.for_peer()).bvh().is_empty()
        }),
    ]
}
