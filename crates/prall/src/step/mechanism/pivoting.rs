//! The search for the piece of its [`Law`] that each free row is on: block principal pivoting (Júdice and Pires, 1994).

use super::law::{Law, Piece};

/// The rounds in one solve. A slack chain of ropes comes taut one rope per round.
const ROUNDS: u32 = 128;

/// After this many rounds without progress the pieces change one at a time, which cannot cycle.
const PATIENCE: u32 = 3;

/// A row that is not locked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Freedom {
    pub block: usize,
    pub row: usize,
    pub law: Law,
    pub piece: Piece,
}

/// A row's rate, its impulse, and its inverse effective mass if it were alone.
pub(super) type RowState = [f64; 3];

impl Freedom {
    /// Takes the piece that the row would get to if it were alone.
    #[inline]
    pub fn guess(&mut self, [rate, impulse, mobility]: RowState) {
        self.piece = self.law.meet(rate, impulse, mobility).0;
    }

    /// Says whether a solve has shown its piece to be wrong, and takes a better one if it `may_change`. One that is
    /// right within the `tolerance` of the rate stays, since round-off would flip it for ever.
    #[inline]
    pub fn review(&mut self, [rate, impulse, mobility]: RowState, tolerance: f64, may_change: bool) -> bool {
        let (better, due) = self.law.meet(rate, impulse, mobility);
        if better == self.piece || (due - rate).abs() <= tolerance {
            return false;
        }
        if may_change {
            self.piece = match self.piece {
                // A row that is let go moves far less than it would alone. Taking the guess would send it from one
                // limit to the other and back for ever.
                Piece::Pinned(at) if due != at => self.law.beside(at, due),
                _ => better,
            };
        }
        true
    }
}

/// Repeats a `round` until it finds no piece wrong. A round solves, changes at most as many pieces as it is told,
/// and gives the number of wrong ones.
#[inline(always)]
pub(super) fn pivot_rounds(mut round: impl FnMut(usize) -> usize) {
    let (mut fewest, mut patience) = (usize::MAX, PATIENCE);
    for _ in 0..ROUNDS {
        let wrong = round(if patience > 0 { usize::MAX } else { 1 });
        if wrong == 0 {
            return;
        }
        (fewest, patience) =
            if wrong < fewest { (wrong, PATIENCE) } else { (fewest, patience.saturating_sub(1)) };
    }
}
