//! Seeded random vectors, and places that do not overlap.

use std::collections::HashMap;
use std::f64::consts::TAU;

use prall::glam::{DQuat, DVec3, DVec4};

/// In 2D, every vector has z = 0.
pub struct Random {
    source: fastrand::Rng,
    dimension: usize,
}

impl Random {
    pub fn new(dimension: usize) -> Self {
        Self { source: fastrand::Rng::with_seed(1), dimension }
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.source.f64()
    }

    /// Box and Muller's transform.
    fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.source.f64()).ln()).sqrt() * self.between(0.0, TAU).cos()
    }

    fn vector(&mut self, mut component: impl FnMut(&mut Self, usize) -> f64) -> DVec3 {
        DVec3::from_array(
            [0, 1, 2].map(|axis| if axis < self.dimension { component(self, axis) } else { 0.0 }),
        )
    }

    pub fn point(&mut self, min: DVec3, max: DVec3) -> DVec3 {
        self.vector(|random, axis| random.between(min[axis], max[axis]))
    }

    /// From Maxwell's distribution, so that a gas starts in equilibrium.
    pub fn velocity(&mut self, rms: f64) -> DVec3 {
        self.vector(|random, _| random.normal()) * (rms / (self.dimension as f64).sqrt())
    }

    pub fn direction(&mut self) -> DVec3 {
        self.velocity(1.0).normalize()
    }

    pub fn spin(&mut self, rms: f64) -> DVec3 {
        if self.dimension == 2 { DVec3::Z * (rms * self.normal()) } else { self.velocity(rms) }
    }

    pub fn rotation(&mut self) -> DQuat {
        match self.dimension {
            2 => DQuat::from_rotation_z(self.between(0.0, TAU)),
            _ => DQuat::from_vec4(DVec4::from_array([(); 4].map(|()| self.normal()))).normalize(),
        }
    }

    /// Centres for balls of these radii inside a box, in no spatial order. They are apart, and all `allowed`.
    /// There are fewer than asked for if the room runs out.
    pub fn scatter(
        &mut self,
        radii: &[f64],
        [min, max]: [DVec3; 2],
        allowed: impl Fn(DVec3) -> bool,
    ) -> Vec<DVec3> {
        const ATTEMPTS: usize = 20_000;
        // Room to spare, so that nothing touches after rounding to the peers' f32.
        const CLEARANCE: f64 = 1.02;
        let cell = 4.0 * radii.iter().copied().fold(0.0, f64::max);
        let cells = move |centre: DVec3, reach: f64| {
            let span = move |axis: usize| {
                let [low, high] = [-reach, reach].map(|side| ((centre[axis] + side) / cell).round() as i32);
                low..=high
            };
            span(0).flat_map(move |x| span(1).flat_map(move |y| span(2).map(move |z| [x, y, z])))
        };
        let mut grid = HashMap::<[i32; 3], Vec<usize>>::new();
        let mut centres = Vec::<DVec3>::new();
        for radius in radii {
            let reach = CLEARANCE * radius;
            let is_free = |&centre: &DVec3| {
                let mut near = cells(centre, reach).filter_map(|key| grid.get(&key)).flatten();
                near.all(|&other| centre.distance(centres[other]) > reach + CLEARANCE * radii[other])
                    && allowed(centre)
            };
            let Some(centre) = (0..ATTEMPTS).map(|_| self.point(min + reach, max - reach)).find(is_free)
            else {
                break;
            };
            cells(centre, reach).for_each(|key| grid.entry(key).or_default().push(centres.len()));
            centres.push(centre);
        }
        centres
    }
}
