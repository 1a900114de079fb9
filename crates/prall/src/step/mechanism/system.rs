//! The joints of a mechanism as a linear system: which impulses along the rows give them their due rates.
//!
//! With the gradient G of the rows, the directions F of their impulses and the masses M, the matrix is G·M⁻¹·Fᵀ. The
//! two Jacobians differ only within the integrator. Locked rows have a target rate. Free rows obey a [`Law`], whose
//! pieces are found by [pivoting](super::pivoting).
//!
//! A block is *slack* if none of its rows resists, as with a hinge's angle between its limits. Its impulse is then
//! known beforehand, and it is left out of the factors. In a ragdoll that is most of the turns.

use super::law::{Law, Piece};
use super::pivoting::{Freedom, pivot_rounds};
use super::sparse::{Slot, Sparse, Square};
use crate::joint::Jacobian;
use crate::math::{Angular, Dimension, Each, Inertia, Twist, Vector};
use crate::sort::Sort;
use crate::tolerance::{FACTOR_WORK, FACTOR_WORK_PER_BLOCK, TREE_FACTOR_WORK};

/// A row without stiffness is this much softer than its bodies are light, which leaves no trace of it in an `f64`.
const LIMP: f64 = 1e30;

/// A link as impulses see it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mobile<D: Dimension> {
    /// Along each of the world's axes. It is zero on a locked one.
    pub inverse_mass: D::Vector,
    pub inverse_inertia: D::Inertia,
}

impl<D: Dimension> Mobile<D> {
    pub const IMMOVABLE: Self = Self { inverse_mass: D::Vector::ZERO, inverse_inertia: D::Inertia::NONE };

    #[inline(always)]
    pub fn response(&self, impulse: Twist<D>) -> Twist<D> {
        Twist {
            linear: impulse.linear * self.inverse_mass,
            angular: self.inverse_inertia.times(impulse.angular),
        }
    }
}

/// As many rows as the world has axes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block<V> {
    /// Without the [changes](System::changes).
    pub rates: V,
    /// For the locked rows.
    pub targets: V,
    pub impulses: V,
    /// An error of a rate that is too small to matter.
    pub tolerance: f64,
    /// Each row's inverse effective mass, if it were alone.
    pub mobility: V,
    /// Rate per impulse that each locked row gives way by, and each free one.
    pub creep: V,
    compliance: V,
}

/// The share of two links in a block. A gear's block has two terms, and any other one.
#[derive(Clone, Copy, Debug, Default)]
struct Term<D: Dimension> {
    block: usize,
    places: [usize; 2],
    gradient: Jacobian<D>,
    /// F, with the inverse inertias applied to its angular part.
    response: Jacobian<D>,
}

impl<D: Dimension> Term<D> {
    /// Adds to `changes` what these impulses along its rows do.
    #[inline(always)]
    fn spread(&self, mobiles: &[Mobile<D>], impulses: D::Vector, changes: &mut [Twist<D>]) {
        let [a, b] = self.response.wrenches(impulses);
        for (place, wrench) in [(self.places[0], a), (self.places[1], b)] {
            changes[place].linear += wrench.linear * mobiles[place].inverse_mass;
            changes[place].angular += wrench.angular;
        }
    }
}

/// A link, a term that it has a share in, and the side that it is on there.
type Side = (usize, u32, u8);

/// Each pair of different sides once.
fn pairs(sides: &[Side]) -> impl Iterator<Item = [Side; 2]> {
    sides.iter().enumerate().flat_map(move |(place, &a)| sides[..place].iter().map(move |&b| [a, b]))
}

/// Two different terms that share a link, each with the side that it is on.
#[derive(Clone, Copy, Debug)]
struct Product {
    terms: [u32; 2],
    sides: [u8; 2],
    /// Where the product goes, and where that of the two the other way round does.
    slots: [Slot; 2],
}

#[derive(Debug, Default)]
pub(super) struct System<D: Dimension> {
    /// For each link.
    pub mobiles: Vec<Mobile<D>>,
    /// For each link, what is to be added to its motion. A solve goes on from what it finds here.
    pub changes: Vec<Twist<D>>,
    pub blocks: Vec<Block<D::Vector>>,
    pub freedoms: Vec<Freedom>,
    terms: Vec<Term<D>>,
    products: Vec<Product>,
    /// For each block, what its terms add to the diagonal, each with itself.
    diagonals: Vec<Square<D::Vector>>,
    matrix: Sparse<D::Vector>,
    /// The share by which the diagonal is raised, so that rows which repeat others share their load.
    pub softness: f64,
    /// The factors would be too large. The matrix has only its diagonal, and a solve is one Gauss-Seidel sweep.
    pub is_iterative: bool,
    /// The greatest number of terms that share one link.
    pub most_shared: usize,
    is_factored: bool,
    /// G and F are the same.
    is_symmetric: bool,
    /// For each block, the rates with the changes; then the right-hand side; then the solution.
    work: Vec<D::Vector>,
}

impl<D: Dimension> System<D> {
    /// `terms` gives each term's block and links. Only the first `moving` of the `links` can be pushed.
    pub fn new(
        terms: impl Iterator<Item = (usize, [usize; 2])>,
        moving: usize,
        links: usize,
        has_loops: bool,
    ) -> Self {
        let terms: Vec<Term<D>> =
            terms.map(|(block, places)| Term { block, places, ..Term::default() }).collect();
        let blocks = terms.last().map_or(0, |term| term.block + 1);
        let sides = terms
            .iter()
            .zip(0..)
            .flat_map(|(term, index)| [0, 1].map(|side| (term.places[side], index, side as u8)));
        let mut sides: Vec<Side> = sides.filter(|side| side.0 < moving).collect();
        sides.order();
        let block_of = |term: u32| terms[term as usize].block as u32;
        let shared = || sides.chunk_by(|a, b| a.0 == b.0);
        let most_work =
            if has_loops { FACTOR_WORK } else { TREE_FACTOR_WORK } + FACTOR_WORK_PER_BLOCK * blocks;
        let mut neighbours = vec![Vec::new(); blocks];
        let direct =
            (shared().map(|sides| sides.len() * sides.len()).sum::<usize>() <= most_work).then(|| {
                for [a, b] in shared()
                    .flat_map(pairs)
                    .map(|pair| pair.map(|side| block_of(side.1)))
                    .filter(|[a, b]| a != b)
                {
                    neighbours[a as usize].push(b);
                    neighbours[b as usize].push(a);
                }
                Sparse::new(neighbours, most_work)
            });
        let (matrix, is_iterative) = match direct.flatten() {
            Some(matrix) => (matrix, false),
            None => (Sparse::new(vec![Vec::new(); blocks], 0).unwrap_or_default(), true),
        };
        let couple = |a: &Side, b: &Side| a.0 == b.0 && (!is_iterative || block_of(a.1) == block_of(b.1));
        let products = sides.chunk_by(couple).flat_map(pairs).map(|[a, b]| Product {
            terms: [a.1, b.1],
            sides: [a.2, b.2],
            slots: [[a, b], [b, a]].map(|[row, column]| matrix.slot(block_of(row.1), block_of(column.1))),
        });
        Self {
            mobiles: vec![Mobile::IMMOVABLE; links],
            changes: vec![Twist::default(); links],
            blocks: vec![Block::default(); blocks],
            products: products.collect(),
            is_iterative,
            most_shared: shared().map(<[Side]>::len).max().unwrap_or(0),
            work: vec![D::Vector::ZERO; blocks],
            diagonals: vec![Square::default(); blocks],
            terms,
            matrix,
            ..Self::default()
        }
    }

    /// Begins a new matrix, from the [mobiles](Self::mobiles) as they are now. Every term is to be set next, in order.
    pub fn begin_matrix(&mut self, softness: f64, is_symmetric: bool) {
        (self.softness, self.is_symmetric, self.is_factored) = (softness, is_symmetric, false);
    }

    /// Takes G and F of one term.
    #[inline(always)]
    pub fn set_term(&mut self, index: usize, gradient: &Jacobian<D>, directions: &Jacobian<D>) {
        let is_second = index > 0 && self.terms[index - 1].block == self.terms[index].block;
        let term = &mut self.terms[index];
        let [a, b] = term.places.each(|place| &self.mobiles[place]);
        let (inverse_mass, mut mobility) = (a.inverse_mass + b.inverse_mass, D::Vector::ZERO);
        for row in 0..D::AXES {
            let (linear, levers) =
                (directions.linear[row], [directions.angular[0][row], directions.angular[1][row]]);
            let turns = [a.inverse_inertia.times(levers[0]), b.inverse_inertia.times(levers[1])];
            (term.gradient.linear[row], term.response.linear[row]) = (gradient.linear[row], linear);
            [term.gradient.angular[0][row], term.gradient.angular[1][row]] =
                [gradient.angular[0][row], gradient.angular[1][row]];
            [term.response.angular[0][row], term.response.angular[1][row]] = turns;
            mobility[row] = inverse_mass.dot(linear * linear)
                + levers[0].inner(turns[0]).abs()
                + levers[1].inner(turns[1]).abs();
        }
        let mut own = Square::default();
        for column in 0..D::AXES {
            let Jacobian { linear, angular } = &term.response;
            own.0[column] = gradient.rates(
                Twist { linear: linear[column] * inverse_mass, angular: angular[0][column] },
                Twist { linear: D::Vector::ZERO, angular: angular[1][column] },
            );
        }
        if is_second {
            own.add(&self.diagonals[term.block]);
            mobility += self.blocks[term.block].mobility;
        }
        (self.diagonals[term.block], self.blocks[term.block].mobility) = (own, mobility);
    }

    /// Takes the rates from the links' motion, with no targets and no changes.
    #[inline]
    pub fn read_rates(&mut self, motion: impl Fn(usize) -> Twist<D>) {
        self.changes.fill(Twist::default());
        self.blocks.iter_mut().for_each(|block| (block.rates, block.targets) = Default::default());
        for term in &self.terms {
            self.blocks[term.block].rates +=
                term.gradient.rates(motion(term.places[0]), motion(term.places[1]));
        }
    }

    /// The greatest error of any row's rate, without the changes, in tolerances.
    pub fn error(&mut self) -> f64 {
        self.work
            .iter_mut()
            .zip(&self.blocks)
            .for_each(|(error, block)| *error = block.targets - block.rates);
        for &Freedom { block, row, ref law, .. } in &self.freedoms {
            let Block { rates, impulses, mobility, .. } = &self.blocks[block];
            self.work[block][row] = law.meet(rates[row], impulses[row], mobility[row]).1 - rates[row];
        }
        let squares = self
            .work
            .iter()
            .zip(&self.blocks)
            .map(|(error, block)| (*error / block.tolerance).length_squared());
        squares.fold(0.0, worse).sqrt()
    }

    /// Adds to the impulses and the changes until every row obeys its law.
    pub fn solve(&mut self) {
        if !(self.is_iterative && self.freedoms.is_empty()) {
            self.update_rates();
        }
        self.pivot();
    }

    /// The same while the changes are still zero.
    pub fn solve_afresh(&mut self) {
        self.work.iter_mut().zip(&self.blocks).for_each(|(rates, block)| *rates = block.rates);
        self.pivot();
    }

    /// The rates with the changes, for each block. It needs a solve before it, and free rows.
    pub fn solved_rates(&mut self) -> &[D::Vector] {
        if self.is_iterative {
            self.update_rates();
        }
        &self.work
    }

    /// Solves from the rates in `work`.
    fn pivot(&mut self) {
        for freedom in &mut self.freedoms {
            let (row, block) = (freedom.row, &self.blocks[freedom.block]);
            freedom.guess([self.work[freedom.block][row], block.impulses[row], block.mobility[row]]);
        }
        pivot_rounds(|most| {
            self.step();
            if self.freedoms.is_empty() || self.is_iterative {
                return 0;
            }
            self.update_rates();
            self.review_pieces(most)
        });
    }

    /// The same within the present pieces. Says how many of them have turned out wrong, and changes none.
    pub fn solve_linearly(&mut self) -> usize {
        self.update_rates();
        self.step();
        self.update_rates();
        self.review_pieces(0)
    }

    /// Adds to `changes` what the joints answer them with, within the present pieces. It needs a solve before it.
    pub fn respond(&mut self, changes: &mut [Twist<D>]) {
        self.factor();
        self.work.fill(D::Vector::ZERO);
        if self.is_iterative {
            return self.sweep(changes, |_| D::Vector::ZERO);
        }
        for term in &self.terms {
            self.work[term.block] -= term.gradient.rates(changes[term.places[0]], changes[term.places[1]]);
        }
        self.matrix.solve(&mut self.work);
        spread(&self.terms, &self.mobiles, &self.work, changes);
    }

    /// The least motion of the links that changes the rows by what they `lack`, within the present pieces.
    pub fn mend(&mut self, lack: impl Fn(usize) -> D::Vector) -> &[Twist<D>] {
        self.factor();
        self.work.iter_mut().enumerate().for_each(|(block, work)| *work = lack(block));
        self.matrix.solve(&mut self.work);
        self.changes.fill(Twist::default());
        spread(&self.terms, &self.mobiles, &self.work, &mut self.changes);
        &self.changes
    }

    /// Adds what the impulses do to the changes.
    pub fn warm_start(&mut self) {
        self.work.iter_mut().zip(&self.blocks).for_each(|(impulses, block)| *impulses = block.impulses);
        spread(&self.terms, &self.mobiles, &self.work, &mut self.changes);
    }

    fn update_rates(&mut self) {
        self.work.iter_mut().zip(&self.blocks).for_each(|(rates, block)| *rates = block.rates);
        for term in &self.terms {
            self.work[term.block] +=
                term.gradient.rates(self.changes[term.places[0]], self.changes[term.places[1]]);
        }
    }

    /// Counts the rows that are on the wrong piece, and moves the first `most` of them.
    fn review_pieces(&mut self, most: usize) -> usize {
        let mut wrong = 0;
        for freedom in &mut self.freedoms {
            let (row, block) = (freedom.row, &self.blocks[freedom.block]);
            let state = [self.work[freedom.block][row], block.impulses[row], block.mobility[row]];
            wrong += usize::from(freedom.review(state, block.tolerance, wrong < most));
        }
        wrong
    }

    /// One linear solve, from the rates in `work`.
    fn step(&mut self) {
        // Each free row gets the target that makes its right-hand side come out as that of a locked one does.
        for &Freedom { block, row, piece, .. } in &self.freedoms {
            let (rate, block) = (self.work[block][row], &mut self.blocks[block]);
            let (compliance, target) = match piece {
                Piece::Pinned(target) => (0.0, target),
                Piece::Sloped { push, slope } => {
                    let limp = LIMP * block.mobility[row];
                    let compliance = if slope * limp > 1.0 { 1.0 / slope } else { limp };
                    (compliance, rate + compliance * (push - slope * rate - block.impulses[row]))
                }
            };
            self.is_factored &= block.compliance[row] == compliance;
            (block.compliance[row], block.targets[row]) = (compliance, target);
        }
        self.push_slack_blocks();
        self.factor();
        if self.is_iterative {
            let mut changes = std::mem::take(&mut self.changes);
            self.sweep(&mut changes, |block| block.targets - block.rates);
            self.changes = changes;
        } else {
            self.work.iter_mut().zip(&self.blocks).for_each(|(rates, block)| *rates = block.targets - *rates);
            self.matrix.solve(&mut self.work);
            spread(&self.terms, &self.mobiles, &self.work, &mut self.changes);
        }
        self.blocks.iter_mut().zip(&self.work).for_each(|(block, impulses)| block.impulses += *impulses);
    }

    /// Leaves the slack blocks out of the matrix, and gives them the impulses of their pieces.
    fn push_slack_blocks(&mut self) {
        let mut has_pushed = false;
        for freedoms in self.freedoms.chunk_by(|a, b| a.block == b.block) {
            let index = freedoms[0].block;
            let block = &mut self.blocks[index];
            let is_slack = block.compliance == block.mobility * LIMP;
            self.is_factored &= std::mem::replace(&mut self.matrix.is_left_out[index], is_slack) == is_slack;
            if !is_slack {
                continue;
            }
            let mut lack = D::Vector::ZERO;
            for &Freedom { row, piece, .. } in freedoms {
                if let Piece::Sloped { push, .. } = piece
                    && block.mobility[row] > 0.0
                {
                    lack[row] = push - block.impulses[row];
                }
            }
            if lack != D::Vector::ZERO {
                // Only a gear has two terms, and it is never slack.
                let term = &self.terms[self.terms.partition_point(|term| term.block < index)];
                term.spread(&self.mobiles, lack, &mut self.changes);
                (block.impulses, has_pushed) = (block.impulses + lack, true);
            }
        }
        if has_pushed && !self.is_iterative {
            self.update_rates();
        }
    }

    /// Gives one block after another the rates that it `lacks` without the changes. Leaves the impulses in `work`.
    #[inline]
    fn sweep(&mut self, changes: &mut [Twist<D>], lacks: impl Fn(&Block<D::Vector>) -> D::Vector) {
        for terms in self.terms.chunk_by(|a, b| a.block == b.block) {
            let block = terms[0].block;
            if self.matrix.is_left_out[block] {
                self.work[block] = D::Vector::ZERO;
                continue;
            }
            let rates =
                |term: &Term<D>| term.gradient.rates(changes[term.places[0]], changes[term.places[1]]);
            let lack = terms.iter().fold(lacks(&self.blocks[block]), |lack, term| lack - rates(term));
            self.work[block] = self.matrix.solve_row(block, lack);
            spread(terms, &self.mobiles, &self.work, changes);
        }
    }

    fn factor(&mut self) {
        if std::mem::replace(&mut self.is_factored, true) {
            return;
        }
        self.matrix.clear_couplings();
        for ((block, own), index) in self.blocks.iter().zip(&self.diagonals).zip(0..) {
            let diagonal = self.matrix.block_mut(self.matrix.diagonal(index));
            *diagonal = *own;
            for row in 0..D::AXES {
                // A row that moves nothing gets no impulse.
                let mobility = block.mobility[row];
                diagonal.0[row][row] += if mobility > 0.0 {
                    block.creep[row] + block.compliance[row] + self.softness * mobility
                } else {
                    f64::INFINITY
                };
            }
        }
        for &Product { terms, sides, slots } in &self.products {
            let [a, b] = [0, 1].each(|of| (&self.terms[terms[of] as usize], usize::from(sides[of] & 1)));
            if self.matrix.is_left_out[a.0.block] || self.matrix.is_left_out[b.0.block] {
                continue;
            }
            let inverse_mass =
                self.mobiles[a.0.places[a.1]].inverse_mass * if a.1 == b.1 { 1.0 } else { -1.0 };
            let forth = product(a, b, inverse_mass);
            let back = if self.is_symmetric { forth.transposed() } else { product(b, a, inverse_mass) };
            self.matrix.block_mut(slots[0]).add(&forth);
            self.matrix.block_mut(slots[1]).add(&back);
        }
        self.matrix.factor(|index| self.blocks[index].mobility * self.softness);
    }

    pub fn set_creep(&mut self, block: usize, creep: D::Vector) {
        self.is_factored &= std::mem::replace(&mut self.blocks[block].creep, creep) == creep;
    }

    /// Makes these rows the free ones, by block and row.
    pub fn set_freedoms(&mut self, rows: impl Iterator<Item = (usize, usize)>) {
        self.blocks.iter_mut().for_each(|block| (block.creep, block.compliance) = Default::default());
        self.matrix.is_left_out.fill(false);
        self.freedoms.clear();
        self.freedoms.extend(rows.map(|(block, row)| Freedom {
            block,
            row,
            law: Law::FREE,
            piece: Piece::Pinned(0.0),
        }));
        self.is_factored = false;
    }
}

/// Adds to `changes` what the impulses of each block do.
#[inline(always)]
fn spread<D: Dimension>(
    terms: &[Term<D>],
    mobiles: &[Mobile<D>],
    impulses: &[D::Vector],
    changes: &mut [Twist<D>],
) {
    terms.iter().for_each(|term| term.spread(mobiles, impulses[term.block], changes));
}

/// What the impulses of the `right` term do to the rates of the `left`, through the link on these sides of them.
#[inline(always)]
fn product<D: Dimension>(
    (left, own): (&Term<D>, usize),
    (right, other): (&Term<D>, usize),
    inverse_mass: D::Vector,
) -> Square<D::Vector> {
    let mut square = Square::<D::Vector>::default();
    for column in 0..D::AXES {
        let (linear, angular) =
            (right.response.linear[column] * inverse_mass, right.response.angular[other][column]);
        for row in 0..D::AXES {
            square.0[column][row] =
                left.gradient.linear[row].dot(linear) + left.gradient.angular[own][row].inner(angular);
        }
    }
    square
}

/// The greater of two errors. NaN is the greatest.
#[inline(always)]
pub(super) fn worse(a: f64, b: f64) -> f64 {
    if a >= b || a.is_nan() { a } else { b }
}
