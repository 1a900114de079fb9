//! How the impulse along a free row depends on the row's rate.
//!
//! Spring, friction, motor and limits add up to one falling, piecewise linear graph. Friction and motor each make a
//! vertical piece of finite height, and the limits two of infinite height. Within one piece the joints are a linear
//! system, so solving them is a search for the right pieces.

/// Rates are those of the row, and impulses act along it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Law {
    /// The rates that the limits allow.
    pub range: [f64; 2],
    /// The spring gives `push - slope × rate`, but no more than `cap` either way.
    pub push: f64,
    pub slope: f64,
    pub cap: f64,
    /// The greatest impulse towards the rate 0.
    pub friction: f64,
    /// The greatest impulse towards the rate `speed`.
    pub motor: f64,
    pub speed: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Piece {
    /// The row has this rate, whatever impulse that takes.
    Pinned(f64),
    /// The impulse is `push - slope × rate`.
    Sloped { push: f64, slope: f64 },
}

impl Law {
    pub const FREE: Self = Self {
        range: [f64::NEG_INFINITY, f64::INFINITY],
        push: 0.0,
        slope: 0.0,
        cap: f64::INFINITY,
        friction: 0.0,
        motor: 0.0,
        speed: 0.0,
    };

    /// The same with every impulse multiplied.
    #[inline]
    pub fn scaled(self, factor: f64) -> Self {
        Self {
            push: self.push * factor,
            slope: self.slope * factor,
            cap: self.cap * factor,
            friction: self.friction * factor,
            motor: self.motor * factor,
            ..self
        }
    }

    /// The piece and the rate that the row would get to if it were alone, with `mobility` for its inverse effective
    /// mass. Joined to others it is heavier than that, so the guess errs towards the vertical pieces, and does not
    /// leap over them.
    #[inline]
    pub fn meet(&self, rate: f64, impulse: f64, mobility: f64) -> (Piece, f64) {
        let unpushed = rate - mobility * impulse;
        let (piece, rate) = self.meet_within_range(unpushed, mobility);
        let [least, greatest] = self.range;
        if rate <= least || rate >= greatest {
            let limit = if rate <= least { least } else { greatest };
            return (Piece::Pinned(limit), limit);
        }
        let spring = self.push - self.slope * rate;
        if spring.abs() > self.cap {
            let push = self.cap.copysign(spring);
            return (Piece::Sloped { push, slope: 0.0 }, unpushed + mobility * push);
        }
        (piece, rate)
    }

    /// The sloped piece next to the rate `at`, on the side of the rate `towards`.
    pub fn beside(&self, at: f64, towards: f64) -> Piece {
        let spring = self.push - self.slope * at;
        if spring.abs() > self.cap {
            return Piece::Sloped { push: self.cap.copysign(spring), slope: 0.0 };
        }
        let way = |goal: f64| if at < goal || (at == goal && towards < at) { 1.0 } else { -1.0 };
        let push = self.push + self.friction * way(0.0) + self.motor * way(self.speed);
        Piece::Sloped { push, slope: self.slope }
    }

    /// Walks the graph from low rates to high ones.
    #[inline]
    fn meet_within_range(&self, unpushed: f64, mobility: f64) -> (Piece, f64) {
        // Most rows have only limits, and need no division.
        if self.slope + self.friction + self.motor == 0.0 {
            return (Piece::Sloped { push: self.push, slope: 0.0 }, unpushed + mobility * self.push);
        }
        let rate_with = |push: f64| (unpushed + mobility * push) / (1.0 + mobility * self.slope);
        let mut steps = [(0.0, self.friction), (self.speed, self.motor)];
        if self.speed < 0.0 {
            steps.reverse();
        }
        let mut push = self.push + self.friction + self.motor;
        for (at, height) in steps.into_iter().filter(|step| step.1 > 0.0) {
            if rate_with(push) < at {
                break;
            }
            push -= 2.0 * height;
            if rate_with(push) <= at {
                return (Piece::Pinned(at), at);
            }
        }
        (Piece::Sloped { push, slope: self.slope }, rate_with(push))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_mass_meets_each_piece() {
        let law = Law { range: [-10.0, 10.0], friction: 1.0, motor: 2.0, speed: 5.0, ..Law::FREE };
        for (before, after) in
            [(-20.0, -10.0), (-6.0, -3.0), (-2.0, 0.0), (1.0, 2.0), (7.0, 5.0), (9.0, 6.0), (20.0, 10.0)]
        {
            assert_eq!(law.meet(before, 0.0, 1.0).1, after);
        }
        let spring = Law { push: 8.0, slope: 1.0, ..Law::FREE };
        assert_eq!(spring.meet(0.0, 0.0, 1.0).1, 4.0);
        assert_eq!(Law { cap: 3.0, ..spring }.meet(0.0, 0.0, 1.0).1, 3.0);
    }
}
