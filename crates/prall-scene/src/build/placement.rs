//! Finding room for equal bodies in a box: at random while that works, and on a lattice when it is too crowded.

use prall::{Aabb, Dimension, Geometry, Pose, Shape, Vector, query};

use super::box_tree::BoxTree;
use crate::Error;
use crate::random::Random;

/// Random placement is given up after this many misses in a row.
const MISSES: usize = 5000;
/// By dimension, the share of a box above which it is not tried: balls jam at 0.55 in 2D and 0.38 in 3D.
const RANDOM_PACKING: [f64; 2] = [0.5, 0.33];
/// A lattice with more sites is not searched.
const SITES: f64 = 2e7;
/// Lets bodies that fit exactly, but for round-off, fit.
const SLACK: f64 = 1e-12;

type Obstacles<D> = BoxTree<D, (Shape<D>, Pose<D>)>;

/// The shape of a swarm's members, turned as they are.
pub(super) struct Member<'a, D: Dimension> {
    shape: &'a Shape<D>,
    rotation: D::Rotation,
    /// With the shape's origin at zero.
    bounds: Aabb<D>,
}

impl<'a, D: Dimension> Member<'a, D> {
    pub fn new(shape: &'a Shape<D>, rotation: D::Rotation) -> Result<Self, Error> {
        let bounds = shape.bounds(&Pose { position: D::Vector::ZERO, rotation });
        if !(bounds.max - bounds.min).length().is_finite() {
            return Err(Error::key("shape", "has no end, so it fits in no box"));
        }
        Ok(Self { shape, rotation, bounds })
    }

    fn size(&self) -> D::Vector {
        self.bounds.max - self.bounds.min
    }

    fn touches(&self, position: D::Vector, other: &Shape<D>, other_pose: &Pose<D>) -> bool {
        let pose = Pose { position, rotation: self.rotation };
        query::overlap(self.shape, &pose, other, other_pose).unwrap_or(true)
    }

    fn touches_member(&self, position: D::Vector, other: D::Vector) -> bool {
        ((position - other).abs() - self.size()).max_element() <= 0.0
            && self.touches(position, self.shape, &Pose { position: other, rotation: self.rotation })
    }

    fn is_blocked(&self, position: D::Vector, obstacles: &Obstacles<D>) -> bool {
        let bounds = Aabb { min: self.bounds.min + position, max: self.bounds.max + position };
        obstacles.any(&bounds, |(shape, pose)| self.touches(position, shape, pose))
    }
}

/// Where the origins of `count` members go.
pub(super) fn place<D: Dimension>(
    member: &Member<D>,
    count: usize,
    region: &Aabb<D>,
    obstacles: &Obstacles<D>,
    random: &mut Random,
) -> Result<Vec<D::Vector>, Error> {
    let origins = origins(member, region)?;
    let room = product(origins.max - origins.min + member.size());
    let packing = count as f64 * member.shape.volume() / room;
    let mut most = 0;
    if packing.is_nan() || packing <= RANDOM_PACKING[D::AXES - 2] || count == 1 {
        let positions = scatter(member, count, &origins, obstacles, random);
        if positions.len() == count {
            return Ok(positions);
        }
        most = positions.len();
    }
    for lattice in Lattice::candidates(member, &origins) {
        let mut sites = match lattice.len() {
            sites if sites > SITES => continue,
            sites if sites < count as f64 => {
                most = most.max(sites as usize);
                continue;
            }
            _ => lattice.sites().filter(|&site| !member.is_blocked(site, obstacles)).collect::<Vec<_>>(),
        };
        most = most.max(sites.len());
        if sites.len() >= count {
            for index in 0..count {
                let chosen = index + (random.share() * (sites.len() - index) as f64) as usize;
                sites.swap(index, chosen);
            }
            sites.truncate(count);
            return Ok(sites);
        }
    }
    Err(Error::key(
        "count",
        format!("is {count}, but room was found for at most {most} between `min` and `max`"),
    )
    .with_hint("use fewer or smaller bodies, or a larger box"))
}

/// The origins at which a member is wholly inside the region.
fn origins<D: Dimension>(member: &Member<D>, region: &Aabb<D>) -> Result<Aabb<D>, Error> {
    let mut origins = *region;
    for axis in 0..D::AXES {
        let (width, size, name) =
            (region.max[axis] - region.min[axis], member.size()[axis], ["x", "y", "z"][axis]);
        if !(width >= 0.0 && width.is_finite()) {
            return Err(Error::key(
                "max",
                format!("must be finite and not below `min`, but is not so on {name}"),
            ));
        }
        if width > 0.0 {
            if width < size * (1.0 - SLACK) {
                let reason = format!("is {width} from `min` on {name}, too little for a body of size {size}");
                return Err(Error::key("max", reason));
            }
            origins.min[axis] -= member.bounds.min[axis];
            origins.max[axis] = origins.min[axis].max(region.max[axis] - member.bounds.max[axis]);
        }
    }
    Ok(origins)
}

/// Tries random places until `count` are taken or too many in a row were not free.
fn scatter<D: Dimension>(
    member: &Member<D>,
    count: usize,
    origins: &Aabb<D>,
    obstacles: &Obstacles<D>,
    random: &mut Random,
) -> Vec<D::Vector> {
    const NONE: u32 = u32::MAX;
    // Cells no smaller than a member, so that all it can touch is in the cells next to its own.
    let span = origins.max - origins.min;
    let mut cells = D::Vector::from_fn(|axis| {
        (span[axis] / member.size()[axis]).floor().max(1.0).min(count as f64 + 1.0)
    });
    while product(cells) > 2.0 * count as f64 + 1.0 {
        let finest = (0..D::AXES).rfind(|&axis| cells[axis] == cells.max_element()).unwrap_or_default();
        cells[finest] = (cells[finest] / 2.0).floor();
    }
    let counts = counts(cells);
    let index = |[x, y, z]: [usize; 3]| (z * counts[1] + y) * counts[0] + x;
    let mut first = vec![NONE; counts.iter().product()];
    let (mut positions, mut next) = (Vec::<D::Vector>::new(), Vec::new());

    let mut misses = 0;
    while positions.len() < count && misses < MISSES {
        let position = random.point(origins);
        let scaled = ((position - origins.min) / span * cells).to_3d();
        let cell: [usize; 3] = std::array::from_fn(|axis| (scaled[axis] as usize).min(counts[axis] - 1));
        let [xs, ys, zs] =
            std::array::from_fn(|axis| cell[axis].saturating_sub(1)..counts[axis].min(cell[axis] + 2));
        let mut is_taken = false;
        for z in zs {
            for y in ys.clone() {
                for x in xs.clone() {
                    let mut other = first[index([x, y, z])];
                    while other != NONE && !is_taken {
                        is_taken = member.touches_member(position, positions[other as usize]);
                        other = next[other as usize];
                    }
                }
            }
        }
        if is_taken || member.is_blocked(position, obstacles) {
            misses += 1;
        } else {
            misses = 0;
            next.push(std::mem::replace(&mut first[index(cell)], positions.len() as u32));
            positions.push(position);
        }
    }
    positions
}

/// A grid of sites, stretched to fill the box.
struct Lattice<D: Dimension> {
    origins: Aabb<D>,
    counts: D::Vector,
    /// Whether only the sites with an even sum of indices are used, like one colour of a chessboard.
    is_staggered: bool,
}

impl<D: Dimension> Lattice<D> {
    /// Boxes side by side; and for balls their densest packing, which is hexagonal or face-centred cubic.
    fn candidates(member: &Member<D>, origins: &Aabb<D>) -> impl Iterator<Item = Self> {
        let span = origins.max - origins.min;
        let with_pitch = |pitch: D::Vector, is_staggered| {
            let counts =
                D::Vector::from_fn(|axis| (span[axis] / pitch[axis] * (1.0 + SLACK)).max(0.0).floor() + 1.0);
            Self { origins: *origins, counts, is_staggered }
        };
        let squares: &[f64] = if D::AXES == 2 { &[1.0, 3.0] } else { &[2.0; 3] };
        let densest = matches!(*member.shape.geometry(), Geometry::Ball { .. })
            .then(|| with_pitch(D::Vector::from_fn(|axis| squares[axis].sqrt()) * member.size() / 2.0, true));
        [with_pitch(member.size(), false)].into_iter().chain(densest)
    }

    fn len(&self) -> f64 {
        if self.is_staggered { (product(self.counts) / 2.0).ceil() } else { product(self.counts) }
    }

    fn sites(&self) -> impl Iterator<Item = D::Vector> {
        let [columns, rows, layers] = counts(self.counts);
        let cells = (0..columns * rows * layers)
            .map(move |at| [at % columns, at / columns % rows, at / columns / rows]);
        cells.filter(|cell| !self.is_staggered || cell.iter().sum::<usize>() % 2 == 0).map(|cell| {
            let gaps = self.counts - D::Vector::splat(1.0);
            let share =
                D::Vector::from_fn(
                    |axis| if gaps[axis] > 0.0 { cell[axis] as f64 / gaps[axis] } else { 0.5 },
                );
            self.origins.min + (self.origins.max - self.origins.min) * share
        })
    }
}

fn product<V: Vector>(vector: V) -> f64 {
    (0..V::AXES).map(|axis| vector[axis]).product()
}

/// Cells along x, y and z; in 2D there is one along z.
fn counts<V: Vector>(cells: V) -> [usize; 3] {
    cells.to_3d().to_array().map(|count| (count as usize).max(1))
}
