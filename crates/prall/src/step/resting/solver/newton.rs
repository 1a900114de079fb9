//! The impulses of a few bodies' contacts, all at once, by Newton's method.
//!
//! The unknown `u` is the change of velocity, scaled so that its kinetic energy is |u|²/2. Each block of rows `J` answers
//! its speed with the impulse `P(guess - k·(speed + J·u))`, where `P` projects onto what the block can give and `k` is
//! very stiff. That is one step of an augmented Lagrangian, and makes the sum of the energies convex. As in MuJoCo
//! (Todorov, 2014), Newton's method with a line search finds its minimum in a few steps, at any ratio of masses.

use glam::DVec2;

use crate::math::{Each, larger};
use crate::tolerance::NEWTON_STEPS;

/// What a unit impulse does to the unknowns of a pair's two bodies.
pub(super) type Row = [[f64; 6]; 2];

/// A point that can only push, or friction in up to two directions.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block {
    /// Where each body's unknowns begin. None if nothing can push it.
    pub starts: [Option<usize>; 2],
    pub rows: [Row; 2],
    pub stiffness: f64,
    /// The most that friction can give. None for a point.
    pub limit: Option<f64>,
    /// By how much each row's speed is above what it should be, without any impulse.
    pub speed: DVec2,
    /// The guess, and then the answer.
    pub impulse: DVec2,
    /// The impulse before its projection, and its change along the search.
    wanted: DVec2,
    slope: DVec2,
}

impl Block {
    pub fn new(
        starts: [Option<usize>; 2],
        rows: [Row; 2],
        stiffness: f64,
        limit: Option<f64>,
        impulse: DVec2,
    ) -> Self {
        Self { starts, rows, stiffness, limit, impulse, ..Self::default() }
    }

    #[inline]
    fn times<const WIDTH: usize>(&self, unknowns: &[f64]) -> DVec2 {
        let mut sum = DVec2::ZERO;
        for side in 0..2 {
            let own = self.starts[side].map_or(&[][..], |start| &unknowns[start..start + WIDTH]);
            for (place, &value) in own.iter().enumerate() {
                sum += DVec2::new(self.rows[0][side][place], self.rows[1][side][place]) * value;
            }
        }
        sum
    }

    #[inline]
    fn project(&self, wanted: DVec2) -> DVec2 {
        match self.limit {
            None => DVec2::new(larger(wanted.x, 0.0), 0.0),
            Some(limit) if wanted.length_squared() > limit * limit => wanted * (limit / wanted.length()),
            Some(_) => wanted,
        }
    }

    /// The projection's derivative is the sum of the squares of these.
    #[inline]
    fn directions(&self, wanted: DVec2) -> [DVec2; 2] {
        match self.limit {
            None => [if wanted.x > 0.0 { DVec2::X } else { DVec2::ZERO }, DVec2::ZERO],
            Some(limit) if wanted.length_squared() >= limit * limit => {
                let length = larger(wanted.length(), f64::MIN_POSITIVE);
                [wanted.perp() / length * (limit / length).sqrt(), DVec2::ZERO]
            }
            Some(_) => [DVec2::X, DVec2::Y],
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Newton {
    /// The guess, and then the answer.
    pub unknowns: Vec<f64>,
    /// The first column of each row of the matrix that is not zero. Its Cholesky factor has the same outline.
    pub outline: Vec<usize>,
    /// The steps that all further solves may take together.
    pub steps_left: usize,
    /// The lower triangle, by rows.
    matrix: Vec<f64>,
    direction: Vec<f64>,
}

impl Newton {
    /// Each body has `WIDTH` unknowns. It ends when a step changes them by less than `precision`.
    pub fn solve<const WIDTH: usize>(&mut self, blocks: &mut [Block], precision: f64) {
        for block in blocks.iter_mut() {
            block.wanted =
                block.impulse - (block.speed + block.times::<WIDTH>(&self.unknowns)) * block.stiffness;
        }
        for _ in 0..NEWTON_STEPS {
            self.find_residual::<WIDTH>(blocks);
            // The matrix is at least the identity, so no step is longer than the residual.
            if dot(&self.direction, &self.direction) <= precision * precision {
                break;
            }
            let Some(left) = self.steps_left.checked_sub(1) else { break };
            self.steps_left = left;
            self.fill_matrix::<WIDTH>(blocks);
            self.divide_by_matrix();
            blocks
                .iter_mut()
                .for_each(|block| block.slope = block.times::<WIDTH>(&self.direction) * -block.stiffness);
            let (length, is_exact) = self.search_line(blocks);
            self.unknowns
                .iter_mut()
                .zip(&self.direction)
                .for_each(|(unknown, change)| *unknown += length * change);
            blocks.iter_mut().for_each(|block| block.wanted += block.slope * length);
            if is_exact || (length == 1.0 && dot(&self.direction, &self.direction) <= precision * precision) {
                break;
            }
        }
        blocks.iter_mut().for_each(|block| block.impulse = block.project(block.wanted));
    }

    /// What the impulses would do, less what has been done.
    fn find_residual<const WIDTH: usize>(&mut self, blocks: &[Block]) {
        self.direction.clear();
        self.direction.extend(self.unknowns.iter().map(|unknown| -unknown));
        for block in blocks {
            let impulse = block.project(block.wanted);
            for side in 0..2 {
                let own =
                    block.starts[side].map_or(&mut [][..], |start| &mut self.direction[start..start + WIDTH]);
                for (place, value) in own.iter_mut().enumerate() {
                    *value += block.rows[0][side][place] * impulse.x + block.rows[1][side][place] * impulse.y;
                }
            }
        }
    }

    fn fill_matrix<const WIDTH: usize>(&mut self, blocks: &[Block]) {
        let count = self.unknowns.len();
        self.matrix.resize(count * count, 0.0);
        for (row, &first) in self.outline.iter().enumerate() {
            self.matrix[row * count + first..(row + 1) * count].fill(0.0);
            self.matrix[row * count + row] = 1.0;
        }
        for block in blocks {
            for direction in
                block.directions(block.wanted).into_iter().filter(|&direction| direction != DVec2::ZERO)
            {
                let row = [0, 1].each(|side| -> [f64; WIDTH] {
                    std::array::from_fn(|place| {
                        block.rows[0][side][place] * direction.x + block.rows[1][side][place] * direction.y
                    })
                });
                for (own, other) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    let (Some(top), Some(left)) = (block.starts[own], block.starts[other]) else { continue };
                    for (place, factor) in row[own].iter().enumerate().filter(|_| top >= left) {
                        let entries = &mut self.matrix[(top + place) * count + left..][..WIDTH];
                        let factor = factor * block.stiffness;
                        entries
                            .iter_mut()
                            .zip(row[other])
                            .for_each(|(entry, value)| *entry += factor * value);
                    }
                }
            }
        }
    }

    /// By Cholesky's method. The diagonal keeps the inverses.
    fn divide_by_matrix(&mut self) {
        let (count, vector) = (self.unknowns.len(), &mut self.direction);
        for (row, &first) in self.outline.iter().enumerate() {
            let (above, own) = self.matrix.split_at_mut(row * count);
            for column in first..row {
                let (from, other) = (first.max(self.outline[column]), &above[column * count..]);
                own[column] = (own[column] - dot(&own[from..column], &other[from..column])) * other[column];
            }
            // Only round-off could take a pivot below 1.
            own[row] = larger(own[row] - dot(&own[first..row], &own[first..row]), 1.0).sqrt().recip();
            vector[row] = (vector[row] - dot(&own[first..row], &vector[first..row])) * own[row];
        }
        for (row, &first) in self.outline.iter().enumerate().rev() {
            let own = &self.matrix[row * count..];
            let value = vector[row] * own[row];
            vector[row] = value;
            vector[first..row]
                .iter_mut()
                .zip(&own[first..row])
                .for_each(|(other, entry)| *other -= entry * value);
        }
    }

    /// The share of the step, up to all of it, at which the energy is least. Also says whether the energy was as good as
    /// quadratic along all of it, so that the step has reached the minimum.
    fn search_line(&self, blocks: &[Block]) -> (f64, bool) {
        let (along, square) = (dot(&self.unknowns, &self.direction), dot(&self.direction, &self.direction));
        let derivatives = |length: f64| {
            blocks.iter().fold((along + length * square, square), |(first, second), block| {
                let wanted = block.wanted + block.slope * length;
                let bend: f64 = block
                    .directions(wanted)
                    .iter()
                    .map(|axis| axis.dot(block.slope) * axis.dot(block.slope))
                    .sum();
                (
                    first + block.project(wanted).dot(block.slope) / block.stiffness,
                    second + bend / block.stiffness,
                )
            })
        };
        let (mut low, mut high, mut length) = (0.0, 1.0, 1.0);
        let enough = -LINE_PRECISION * derivatives(0.0).0;
        for _ in 0..LINE_STEPS {
            let (first, second) = derivatives(length);
            if first.abs() <= enough || (length == 1.0 && first < 0.0) {
                return (length, length == 1.0 && first.abs() <= QUADRATIC * enough);
            }
            *(if first < 0.0 { &mut low } else { &mut high }) = length;
            let next = length - first / second;
            length = if low < next && next < high { next } else { 0.5 * (low + high) };
        }
        (low, false)
    }
}

/// A line search ends when the energy's slope has fallen to this share, or after so many steps.
const LINE_PRECISION: f64 = 0.01;
const LINE_STEPS: usize = 40;
const QUADRATIC: f64 = 1e-7;

#[inline]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (fours, rest) = a.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for (a, b) in fours.iter().zip(b.as_chunks::<4>().0) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    rest.iter()
        .zip(&b[4 * fours.len()..])
        .fold((sums[0] + sums[1]) + (sums[2] + sums[3]), |sum, (a, b)| sum + a * b)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A heavy mass falls at unit speed onto a light one that lies on the ground.
    #[test]
    fn a_light_body_passes_on_the_whole_blow_of_a_heavy_one() {
        let heavy: f64 = 1e6;
        let row =
            |a: f64, b: f64| [[[a, 0.0, 0.0, 0.0, 0.0, 0.0], [b, 0.0, 0.0, 0.0, 0.0, 0.0]], Row::default()];
        let mut blocks = [
            Block::new([None, Some(0)], row(0.0, 1.0), 1e4 * heavy, None, DVec2::ZERO),
            Block {
                speed: -DVec2::X,
                ..Block::new(
                    [Some(0), Some(1)],
                    row(-1.0, heavy.sqrt().recip()),
                    1e4 * heavy,
                    None,
                    DVec2::ZERO,
                )
            },
        ];
        let mut newton =
            Newton { unknowns: vec![0.0; 2], outline: vec![0; 2], steps_left: 10, ..Newton::default() };
        newton.solve::<1>(&mut blocks, 1e-9);
        for block in blocks {
            assert!((block.impulse.x / heavy - 1.0).abs() < 1e-3, "{block:?}");
        }
    }
}
