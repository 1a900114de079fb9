//! A linear spring beside a linear damper.

use std::f64::consts::PI;

/// The damping ratio ζ that gives this restitution.
///
/// A contact is half an oscillation, over which the speed falls by exp(-πζ / √(1 - ζ²)).
pub(super) fn damping_ratio(restitution: f64) -> f64 {
    match restitution {
        0.0 => 1.0,
        1.0 => 0.0,
        _ => {
            let loss = -libm::log(restitution);
            loss / (PI * PI + loss * loss).sqrt()
        }
    }
}

/// How far a point is pressed in, negative for a gap: a substep ago, now, and a substep on if nothing pushes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Depths([f64; 3]);

impl Depths {
    /// `closing` is the speed along the normal, and `press` its rate of change.
    pub fn new(depth: f64, closing: f64, press: f64, substep: f64) -> Self {
        let bend = 0.5 * press * substep * substep;
        Self([depth - closing * substep + bend, depth, depth + closing * substep + bend])
    }

    /// Whether it touches now or in a substep.
    pub fn arrives(self) -> bool {
        self.0[1].max(self.0[2]) > 0.0
    }

    pub fn is_engaged(self) -> bool {
        self.arrives() || self.0[0] > 0.0
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Oscillator {
    pub stiffness: f64,
    pub mass: f64,
    pub damping_ratio: f64,
}

impl Oscillator {
    /// The impulse of one substep, which acts at its middle.
    ///
    /// The damper's part is its constant times the change of depth, as a central difference with gaps counted
    /// as zero. A contact that begins or ends within a substep then gets just its share, and the error of the
    /// rebound is of second order. The next depth depends on this impulse, hence the division.
    pub fn impulse(&self, Depths([last, depth, next]): Depths, substep: f64) -> f64 {
        let half_damper = self.damping_ratio * (self.stiffness * self.mass).sqrt();
        let leaving = self.stiffness * depth.max(0.0) * substep - half_damper * last.max(0.0);
        let staying = (leaving + half_damper * next) / (1.0 + half_damper * substep / self.mass);
        if staying * substep < next * self.mass { staying } else { leaving }
    }

    /// How long an impact lasts. Near critical damping it would never end, and gets the time in which it fades.
    pub fn duration(&self) -> f64 {
        PI * (self.mass / self.stiffness / (1.0 - self.damping_ratio * self.damping_ratio).max(0.1)).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tolerance::SPRING_PHASE;

    #[test]
    fn the_rebound_is_the_restitution_wherever_in_a_substep_the_contact_begins() {
        for restitution in [0.0, 0.01, 0.05, 0.1, 0.3, 0.6, 0.9, 1.0, 1.5] {
            let spring = Oscillator { stiffness: 1.0, mass: 1.0, damping_ratio: damping_ratio(restitution) };
            for phase in 0..20 {
                let (mut depth, mut speed) = (-SPRING_PHASE * (1.0 + f64::from(phase) / 20.0), 1.0);
                for _ in 0..400 {
                    speed -= spring.impulse(Depths::new(depth, speed, 0.0, SPRING_PHASE), SPRING_PHASE);
                    depth += speed * SPRING_PHASE;
                }
                assert!((speed + restitution).abs() < 0.01 * restitution.max(0.05), "{restitution}: {speed}");
            }
        }
    }
}
