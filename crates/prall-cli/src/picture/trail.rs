//! The path of one body's centre, with the corners that it turns inside a step.

use prall::glam::DVec3;
use prall::{BodyId, BodyState, D3, Dimension, Geometry, Impact, Site, Vector, World, Wrap};
use prall_scene::drawing::wrap;

pub struct Trail {
    pub id: BodyId,
    pub waypoints: Vec<Waypoint>,
    radius: Option<f64>,
    inverse_mass: f64,
    /// The waypoints run on over its edges, without a jump.
    wrap: Option<Wrap<D3>>,
    /// At the last waypoint.
    velocity: DVec3,
}

#[derive(Clone, Copy)]
pub struct Waypoint {
    pub time: f64,
    pub centre: DVec3,
    pub impact: Option<Blow>,
}

#[derive(Clone, Copy)]
pub struct Blow {
    pub point: DVec3,
    pub site: Site,
    pub impulse: f64,
}

impl Trail {
    pub fn new<D: Dimension>(id: BodyId, world: &World<D>) -> Self {
        let (body, time) = (&world[id], world.time());
        let radius =
            if let Geometry::Ball { radius } = *body.shape().geometry() { Some(radius) } else { None };
        let mut trail = Self {
            id,
            waypoints: Vec::new(),
            radius,
            inverse_mass: 1.0 / body.mass(),
            wrap: wrap::in_space(world),
            velocity: DVec3::ZERO,
        };
        trail.end_step(body, time);
        trail
    }

    /// A ball's centre follows from the impact. Another shape's is carried on from the step's start, without
    /// gravity and friction, which is near enough within one step.
    pub fn bounce<D: Dimension>(&mut self, impact: &Impact<D>) {
        let away = impact.normal.to_3d() * if impact.a == self.id { -1.0 } else { 1.0 };
        let (point, last) = (impact.point.to_3d(), self.waypoints[self.waypoints.len() - 1]);
        let centre = match self.radius {
            Some(radius) => self.unfolded(point + away * radius, impact.time),
            None => last.centre + self.velocity * (impact.time - last.time),
        };
        self.velocity += away * (impact.impulse * self.inverse_mass);
        self.waypoints.push(Waypoint {
            time: impact.time,
            centre,
            impact: Some(Blow { point, site: impact.site, impulse: impact.impulse }),
        });
    }

    pub fn end_step<D: Dimension>(&mut self, body: &BodyState<D>, time: f64) {
        let arm = body.pose().transform_vector(body.shape().centre_of_mass());
        let (centre, velocity) =
            ((body.position() + arm).to_3d(), (body.velocity() + D::swing(body.spin(), arm)).to_3d());
        let centre = self.unfolded(centre, time);
        let previous = std::mem::replace(&mut self.velocity, velocity);
        // Without correction a body turns where the step left it, which is deeper than the touch.
        if let Some(last) = self.waypoints.last_mut().filter(|last| last.time >= time) {
            last.centre = centre;
        }
        // Rest and straight flight need only their ends.
        if let [.., before, last] = self.waypoints[..]
            && last.impact.is_none()
            && previous == velocity
            && (last.centre - before.centre)
                .abs_diff_eq(velocity * (last.time - before.time), 1e-6 * last.centre.distance(before.centre))
        {
            self.waypoints.pop();
        }
        self.waypoints.push(Waypoint { time, centre, impact: None });
    }

    /// The image of a centre that is nearest to where the body was heading.
    fn unfolded(&self, centre: DVec3, time: f64) -> DVec3 {
        let Some((wrap, last)) = self.wrap.zip(self.waypoints.last()) else { return centre };
        let expected = last.centre + self.velocity * (time - last.time);
        expected + wrap.offset(expected, centre)
    }

    /// The centre's path between two times: one piece, or one for each time that it has crossed the wrap.
    pub fn path(&self, from: f64, to: f64) -> Vec<Vec<DVec3>> {
        let inner = self.between(from, to).iter().map(|waypoint| waypoint.centre);
        let path: Vec<_> = [self.at(from)].into_iter().chain(inner).chain([self.at(to)]).collect();
        match &self.wrap {
            Some(edges) => wrap::fold_path(edges, &path),
            None => vec![path],
        }
    }

    pub fn between(&self, from: f64, to: f64) -> &[Waypoint] {
        &self.waypoints[self.after(from)..self.after(to)]
    }

    fn after(&self, time: f64) -> usize {
        self.waypoints.partition_point(|waypoint| waypoint.time <= time)
    }

    fn at(&self, time: f64) -> DVec3 {
        let index = self.after(time);
        let before = self.waypoints[index.saturating_sub(1)];
        match self.waypoints.get(index) {
            Some(next) if index > 0 => {
                before.centre.lerp(next.centre, (time - before.time) / (next.time - before.time))
            }
            _ => before.centre,
        }
    }
}

#[cfg(test)]
mod tests {
    use prall::{Body, Method, Shape, World2};

    use super::*;

    #[test]
    fn an_uncorrected_ball_turns_where_the_step_left_it() {
        let mut world = World2::new();
        world.set_method(Method::Uncorrected);
        world.add(Body::fixed(Shape::plane([0.0, 1.0]))).unwrap();
        let ball = world.add(Body::dynamic(Shape::ball(0.5)).at([0.0, 0.6]).velocity([3.0, -4.0])).unwrap();
        let mut trail = Trail::new(ball, &world);
        world.step(0.1).unwrap().impacts().for_each(|impact| trail.bounce(impact));
        trail.end_step(&world[ball], world.time());

        let turn = trail.waypoints.iter().find(|waypoint| waypoint.impact.is_some()).unwrap();
        assert!(turn.centre.abs_diff_eq(DVec3::new(0.3, 0.2, 0.0), 1e-12), "{}", turn.centre);
    }
}
