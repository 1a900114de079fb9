//! The depth of an overlap in space, by van den Bergen's expanding polytope (2001).
//!
//! A hull of points of the difference b - a grows at its face nearest to the origin, until that face is one of
//! the difference itself. The method is known to fail on coplanar points and slivers, where round-off folds
//! the hull. Here the points lie on an integer grid, so which side of a face they are on is decided exactly.

use glam::DVec3;
use smallvec::SmallVec;

use super::pair::Axis;
use crate::tolerance::ROUND_OFF;

/// The largest coordinate on the grid. Cross products of differences then fit an `i128` with room for sums.
const GRID: f64 = (1u64 << 59) as f64;

/// The normal of least overlap. If `iterations` run out it is the best so far, and its gap is still true.
/// `lowest` gives the point of the difference that is lowest along a normal, at most `scale` from the origin.
pub(super) fn least_overlap(
    lowest: &dyn Fn(DVec3) -> DVec3,
    guess: DVec3,
    scale: f64,
    iterations: usize,
) -> Axis<DVec3> {
    let mut hull = Hull { scale, points: SmallVec::new(), faces: SmallVec::new() };
    if let Err(flat) = hull.start(lowest, guess) {
        return flat;
    }
    let mut best = Axis { normal: guess, gap: f64::NEG_INFINITY };
    for _ in 0..iterations {
        let nearest = hull.faces.iter().reduce(|best, face| if face.gap > best.gap { face } else { best });
        let Some(&Face { inward, gap: promised, .. }) = nearest else { break };
        let point = lowest(inward);
        let axis = Axis { normal: inward, gap: inward.dot(point) };
        if axis.gap >= promised - ROUND_OFF * scale {
            return axis;
        }
        if axis.gap > best.gap {
            best = axis;
        }
        if !hull.grow(point) {
            break;
        }
    }
    best
}

struct Hull {
    scale: f64,
    points: SmallVec<[(DVec3, [i64; 3]); 64]>,
    faces: SmallVec<[Face; 128]>,
}

#[derive(Clone, Copy)]
struct Face {
    /// Counter-clockwise as seen from inside.
    corners: [u16; 3],
    inward: DVec3,
    /// inward · x for the points x of the face. Negative while the origin is inside.
    gap: f64,
}

impl Hull {
    /// Builds a tetrahedron, which need not hold the origin. A flat difference has none, and no depth either.
    fn start(&mut self, lowest: &dyn Fn(DVec3) -> DVec3, guess: DVec3) -> Result<(), Axis<DVec3>> {
        let first = lowest(guess);
        self.push(first);
        for count in 1..4 {
            let across = match count {
                1 => guess,
                2 => (self.points[1].0 - first).normalize().any_orthonormal_vector(),
                _ => self.face([0, 1, 2]).inward,
            };
            let (low, high) = (lowest(across), lowest(-across));
            let (below, above) = (across.dot(first - low), across.dot(high - first));
            if below.max(above) <= ROUND_OFF * self.scale {
                let (up, down) = (across.dot(low), -across.dot(high));
                return Err(Axis { normal: if up >= down { across } else { -across }, gap: up.max(down) });
            }
            self.push(if below > above { low } else { high });
        }
        let [a, b, c] = if self.is_outside([0, 1, 2], 3) { [0, 2, 1] } else { [0, 1, 2] };
        for corners in [[a, b, c], [b, a, 3], [c, b, 3], [a, c, 3]] {
            self.faces.push(self.face(corners));
        }
        Ok(())
    }

    /// Replaces the faces that the point can see. False if there are none.
    fn grow(&mut self, point: DVec3) -> bool {
        let new = self.push(point);
        let doubt = 4.0 * ROUND_OFF * self.scale;
        let mut horizon = SmallVec::<[[u16; 2]; 32]>::new();
        for index in (0..self.faces.len()).rev() {
            let Face { corners: [a, b, c], inward, gap } = self.faces[index];
            let height = gap - inward.dot(point);
            if height > doubt || (height >= -doubt && self.is_outside([a, b, c], new)) {
                self.faces.swap_remove(index);
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    match horizon.iter().position(|&edge| edge == [to, from]) {
                        Some(shared) => drop(horizon.swap_remove(shared)),
                        None => horizon.push([from, to]),
                    }
                }
            }
        }
        for &[from, to] in &horizon {
            self.faces.push(self.face([from, to, new]));
        }
        !horizon.is_empty()
    }

    fn push(&mut self, point: DVec3) -> u16 {
        self.points.push((point, (point * (GRID / self.scale)).to_array().map(|x| x as i64)));
        self.points.len() as u16 - 1
    }

    fn face(&self, corners: [u16; 3]) -> Face {
        // Cut to 63 bits first: an `i128` converts many times more slowly.
        let [x, y, z] = self.exact_normal(corners);
        let excess = 65_u32.saturating_sub((x.abs() | y.abs() | z.abs()).leading_zeros());
        let cut = |component: i128| (component >> excess) as i64 as f64;
        let inward = DVec3::new(cut(x), cut(y), cut(z)).normalize_or(DVec3::Y);
        Face { corners, inward, gap: inward.dot(self.points[usize::from(corners[0])].0) }
    }

    #[inline(always)]
    fn edge(&self, from: u16, to: u16) -> [i128; 3] {
        let (from, to) = (self.points[usize::from(from)].1, self.points[usize::from(to)].1);
        [(to[0] - from[0]).into(), (to[1] - from[1]).into(), (to[2] - from[2]).into()]
    }

    #[inline(always)]
    fn exact_normal(&self, [a, b, c]: [u16; 3]) -> [i128; 3] {
        let (u, v) = (self.edge(a, b), self.edge(a, c));
        [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    }

    /// Whether the point is strictly outside. The product has 183 bits, so it is summed in two halves.
    fn is_outside(&self, corners: [u16; 3], point: u16) -> bool {
        const HALF: u32 = 61;
        let (mut high, mut low) = (0, 0);
        for (normal, offset) in self.exact_normal(corners).into_iter().zip(self.edge(corners[0], point)) {
            high += (normal >> HALF) * offset;
            low += (normal & ((1 << HALF) - 1)) * offset;
        }
        high + (low >> HALF) < 0
    }
}
