//! Scenery and measurements that the tests share.

use prall::glam::DVec3;
use prall::{Body, BodyId, Dimension, Geometry, Impact, Shape, Vector, World};

pub const G: f64 = 9.81;
pub const DT: f64 = 1.0 / 60.0;

/// Makes a 2D and a 3D test of each generic function.
macro_rules! in_both_dimensions {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn in_2d() {
                super::$name::<prall::D2>();
            }

            #[test]
            fn in_3d() {
                super::$name::<prall::D3>();
            }
        }
    )*};
}
pub(crate) use in_both_dimensions;

/// Its number is the seed.
pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        let mut generator = fastrand::Rng::with_seed(self.0);
        let share = generator.f64();
        self.0 = generator.get_seed();
        low + (high - low) * share
    }

    /// Each component within ±`reach`.
    pub fn vector<V: Vector>(&mut self, reach: f64) -> V {
        V::from_fn(|_| self.between(-reach, reach))
    }

    pub fn spin<D: Dimension>(&mut self, reach: f64) -> D::Spin {
        D::cross(self.vector(1.0), self.vector(reach))
    }
}

pub fn xy<D: Dimension>(x: f64, y: f64) -> D::Vector {
    D::Vector::from_3d(DVec3::new(x, y, 0.0))
}

/// Counter-clockwise in the xy plane.
pub fn about_z<D: Dimension>(rate: f64) -> D::Spin {
    D::cross(xy::<D>(1.0, 0.0), xy::<D>(0.0, rate))
}

pub fn ball<D: Dimension>(radius: f64, x: f64, y: f64) -> Body<D> {
    Body::dynamic(Shape::ball(radius)).at(xy::<D>(x, y))
}

pub fn cube<D: Dimension>(half: f64, x: f64, y: f64) -> Body<D> {
    Body::dynamic(Shape::cuboid(D::Vector::splat(half))).at(xy::<D>(x, y))
}

/// A line through the points without thickness; in 3D, drawn out along z.
pub fn wall<D: Dimension>(points: &[[f64; 2]]) -> Shape<D> {
    if D::AXES == 2 {
        let points = points.iter().map(|&[x, y]| xy::<D>(x, y)).collect();
        return Shape::from_geometry(Geometry::Contour { points, closed: false });
    }
    let ends = |&[x, y]: &[f64; 2]| [-50.0, 50.0].map(|z| D::Vector::from_3d(DVec3::new(x, y, z)));
    let quads = (0..points.len() as u32 - 1).map(|side| 2 * side);
    let triangles = quads.flat_map(|at| [[at, at + 1, at + 3], [at, at + 3, at + 2]]).collect();
    Shape::from_geometry(Geometry::Mesh { vertices: points.iter().flat_map(ends).collect(), triangles })
}

pub fn floor<D: Dimension>() -> Body<D> {
    Body::fixed(wall(&[[-50.0, 0.0], [50.0, 0.0]]))
}

/// A closed box without thickness, from the origin to `size`.
pub fn enclosure<D: Dimension>(size: D::Vector) -> Body<D> {
    let corner = |index: usize| D::Vector::from_fn(|axis| size[axis] * (index >> axis & 1) as f64);
    let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    Body::fixed(Shape::from_geometry(match D::AXES {
        2 => Geometry::Contour { points: [0, 1, 3, 2].map(corner).into(), closed: true },
        _ => Geometry::Mesh {
            vertices: (0..8).map(corner).collect(),
            triangles: quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        },
    }))
}

/// The centres of a grid's cells.
pub fn lattice<D: Dimension>(per_side: usize, spacing: f64) -> impl Iterator<Item = D::Vector> {
    let coordinate = move |index: usize, axis: usize| (index / per_side.pow(axis as u32) % per_side) as f64;
    (0..per_side.pow(D::AXES as u32))
        .map(move |index| D::Vector::from_fn(|axis| (coordinate(index, axis) + 0.5) * spacing))
}

pub fn falling<D: Dimension>() -> World<D> {
    let mut world = World::new();
    world.set_gravity(xy::<D>(0.0, -G)).unwrap();
    world
}

pub fn add<D: Dimension>(world: &mut World<D>, body: Body<D>) -> BodyId {
    world.add(body).unwrap()
}

#[derive(Default)]
pub struct Totals<D: Dimension> {
    pub impacts: Vec<Impact<D>>,
    pub stalls: u64,
    pub squeezes: u64,
    pub crushes: u64,
}

pub fn run<D: Dimension>(world: &mut World<D>, time: f64) -> Totals<D> {
    run_at(world, time, DT)
}

pub fn run_at<D: Dimension>(world: &mut World<D>, time: f64, dt: f64) -> Totals<D> {
    let (end, mut totals) = (world.time() + time, Totals::default());
    while end - world.time() > 1e-9 * dt {
        let report = world.step(dt.min(end - world.time())).unwrap();
        totals.impacts.extend(report.impacts());
        totals.stalls += report.stalls();
        totals.squeezes += report.squeezes();
        totals.crushes += report.crushes();
    }
    totals
}

#[track_caller]
pub fn assert_near<V: Vector>(actual: V, expected: V, tolerance: f64) {
    assert!((actual - expected).length() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_inside<D: Dimension>(world: &World<D>, size: D::Vector) {
    for (_, body) in world.bodies().filter(|(_, body)| body.mass().is_finite()) {
        let centre = body.centre();
        assert!(
            (0..D::AXES).all(|axis| 0.0 < centre[axis] && centre[axis] < size[axis]),
            "escaped to {centre}"
        );
    }
}

/// Among the dynamic bodies, which are balls of this diameter.
pub fn deepest_overlap<D: Dimension>(world: &World<D>, diameter: f64) -> f64 {
    let centres: Vec<_> =
        world.bodies().filter(|(_, body)| body.mass().is_finite()).map(|(_, body)| body.centre()).collect();
    let pairs =
        centres.iter().enumerate().flat_map(|(index, &a)| centres[..index].iter().map(move |&b| a - b));
    pairs.map(|offset| diameter - offset.length()).fold(0.0, f64::max)
}

/// Everything that can be read of the bodies, to compare bit for bit.
pub fn state<D: Dimension>(world: &World<D>) -> Vec<String> {
    world.bodies().map(|body| format!("{body:?}")).collect()
}
