//! `--balls`: fast balls in fixed geometry, and the places where they get out.

use std::collections::VecDeque;
use std::io::{self, Write};

use prall::{Aabb, Body, BodyId, Dimension, Shape, Vector, World};
use prall_scene::Simulation;
use prall_scene::internal::{Enclosure, Random};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::json::List;
use crate::output::Output;
use crate::picture::{Highlight, Recording, theme};
use crate::text::{count, point};

/// A ball's radius, and its speed per unit of time, in diagonals of the geometry's bounds.
const RADIUS: f64 = 0.001;
const SPEED: f64 = 10.0;
/// The balls pass through each other, so that any number fits. No scene gets as far as this layer in practice.
const LAYER: u64 = 1 << 63;
/// How many of a ball's last bounces are searched for the gap. It may bounce outside before it leaves the bounds.
const REMEMBERED: usize = 24;
/// How many escapes are traced to their gap, which takes thousands of rays each.
const LOCATED: usize = 1000;
/// Escapes within this many diagonals of each other count as one place.
const PLACE: f64 = 0.08;
/// How many places are printed, and how many escapes are drawn.
const PRINTED: usize = 8;
const DRAWN: usize = 300;

pub struct LeakTest<D: Dimension> {
    enclosure: Enclosure<D>,
    radius: f64,
    /// Their handles' indices follow each other.
    balls: Vec<Ball<D>>,
    escaped: usize,
    escapes: Vec<Escape<D>>,
}

struct Ball<D: Dimension> {
    id: BodyId,
    /// Where its centre was at its last bounces; empty once it is out.
    corners: VecDeque<D::Vector>,
}

struct Escape<D: Dimension> {
    id: BodyId,
    /// The end of the step in which it left the bounds.
    time: f64,
    gap: D::Vector,
    direction: D::Vector,
}

impl<D: Dimension> LeakTest<D> {
    pub fn release(simulation: &mut Simulation<D>, count: u32) -> Result<Self> {
        let mut random = Random::new(0);
        let mut enclosure = Enclosure::new(&simulation.world, &mut random)
            .ok_or_else(|| Failure::new("--balls needs fixed geometry of finite size"))?;
        let radius = RADIUS * enclosure.diagonal();
        let mut balls = Vec::new();
        let places = enclosure.places_inside(count as usize, radius, &mut random);
        if places.is_empty() {
            return Err(Failure::new("the geometry has no free room inside its bounds to release balls in"));
        }
        for (number, position) in places.into_iter().enumerate() {
            let velocity = random.direction::<D::Vector>() * (SPEED * enclosure.diagonal());
            let ball = Body::dynamic(Shape::ball(radius))
                .at(position)
                .velocity(velocity)
                .mass(1.0)
                .gravity_scale(0.0);
            let id = simulation.add(&format!("ball_{number}"), ball.layers(LAYER).hits(!LAYER))?;
            balls.push(Ball { id, corners: [position].into() });
        }
        Ok(Self { enclosure, radius, balls, escaped: 0, escapes: Vec::new() })
    }

    pub fn after_step(&mut self, world: &World<D>) {
        let first = self.balls[0].id.index();
        for impact in world.report().impacts() {
            // The balls were added last, so they are `b`.
            let ball = impact.b.index().checked_sub(first).and_then(|number| self.balls.get_mut(number));
            if let Some(Ball { corners, .. }) = ball.filter(|ball| !ball.corners.is_empty()) {
                if corners.len() == REMEMBERED {
                    corners.pop_front();
                }
                corners.push_back(impact.point + impact.normal * self.radius);
            }
        }
        let bounds = self.outer_bounds();
        for Ball { id, corners } in &mut self.balls {
            let position = world[*id].position();
            if !corners.is_empty() && !bounds.contains(position) {
                self.escaped += 1;
                let path: Vec<_> = corners.drain(..).chain([position]).collect();
                if self.escapes.len() < LOCATED {
                    let (gap, direction) = self.enclosure.way_out(&path);
                    self.escapes.push(Escape { id: *id, time: world.time(), gap, direction });
                }
            }
        }
    }

    fn outer_bounds(&self) -> Aabb<D> {
        self.enclosure.bounds.grown(2.0 * self.radius)
    }

    /// Each place with the number of balls that left there, the busiest first.
    fn places(&self) -> Vec<(D::Vector, usize)> {
        let mut places: Vec<(D::Vector, usize)> = Vec::new();
        for escape in &self.escapes {
            let is_near =
                |centre: D::Vector| (centre - escape.gap).length() <= PLACE * self.enclosure.diagonal();
            match places.iter_mut().find(|(centre, _)| is_near(*centre)) {
                Some((centre, balls)) => {
                    *balls += 1;
                    *centre += (escape.gap - *centre) / *balls as f64;
                }
                None => places.push((escape.gap, 1)),
            }
        }
        places.sort_by_key(|&(_, balls)| std::cmp::Reverse(balls));
        places
    }

    pub fn in_one_line(&self) -> String {
        format!("{} of {} got out", self.escaped, count(self.balls.len(), "ball"))
    }

    pub fn write_summary(&self, output: &mut Output) -> io::Result<()> {
        let sample =
            if self.escaped > LOCATED { format!("; of the first {LOCATED}:") } else { String::new() };
        writeln!(output, "  escapes    {}{sample}", self.in_one_line())?;
        let places = self.places();
        for &(centre, balls) in places.iter().take(PRINTED) {
            writeln!(output, "             {} near {}", count(balls, "ball"), point(centre))?;
        }
        if places.len() > PRINTED {
            writeln!(
                output,
                "             and at {}; --json lists all",
                count(places.len() - PRINTED, "other place")
            )?;
        }
        Ok(())
    }

    pub fn json<'a>(&'a self, simulation: &'a Simulation<D>) -> impl Serialize + 'a {
        #[derive(Serialize)]
        struct Json<'a, P> {
            escaped: usize,
            escapes: Vec<Entry<'a, P>>,
        }
        #[derive(Serialize)]
        struct Entry<'a, P> {
            body: &'a str,
            time: f64,
            point: P,
        }
        let entry = |escape: &Escape<D>| Entry {
            body: simulation.name(escape.id),
            time: escape.time,
            point: List(escape.gap),
        };
        Json { escaped: self.escaped, escapes: self.escapes.iter().map(entry).collect() }
    }

    pub fn mark(&self, recording: &mut Recording<D>) {
        recording.frame_view(self.outer_bounds());
        let mut highlight = Highlight::new("way out", theme::FAULT);
        // A short stroke through the gap: whole paths would bury the picture.
        let reach = 0.03 * self.enclosure.diagonal();
        for &Escape { gap, direction, .. } in self.escapes.iter().take(DRAWN) {
            highlight.lines.push(vec![gap.to_3d(), (gap + direction * reach).to_3d()]);
        }
        highlight.rings = self.places().iter().map(|(centre, _)| centre.to_3d()).collect();
        recording.highlight(highlight);
    }
}
