//! What the pointer changes: bodies, corners and viewers.

use std::rc::Rc;

use prall::glam::{DVec2, DVec3};
use prall::{Body, BodyId, Pose, Vector, Viewer, World};
use prall_scene::{BodySpec, OneOrMany, Scene, SceneDimension, ShapeKind, ShapeSpec, ViewerSpec};

use super::{Error, Experiment};

impl<D: SceneDimension> Experiment<D> {
    /// Gives a body this state in every run, and makes it the body's start. A swarm's member has no start
    /// of its own.
    pub fn place(
        &mut self,
        id: BodyId,
        pose: Pose<D>,
        velocity: D::Vector,
        spin: D::Spin,
    ) -> Result<(), Error> {
        // The engine checks the values, so they are tried first where a refusal does no harm.
        let body = &self.runs[0].world[id];
        let mut definition = body.definition();
        (definition.pose, definition.velocity, definition.spin) = (pose, velocity, spin);
        (definition.options.ignores, definition.options.target, definition.options.aimed_by) =
            (Vec::new(), None, None);
        World::new().add(Body::from_definition(definition, body.shape().clone()))?;
        for run in &mut self.runs {
            run.world.teleport(id, pose)?;
            run.world.set_spin(id, spin)?;
            run.world.set_velocity(id, velocity)?;
        }
        let mut specs = self.start.ids().iter().zip(&mut Rc::make_mut(&mut self.scene).bodies);
        if let Some((_, spec)) = specs.find(|(known, _)| **known == id) {
            spec.position = Some(numbers(pose.position));
            spec.velocity = Some(numbers(velocity));
            spec.rotation = (pose.rotation != Default::default()).then(|| D::rotation_spec(pose.rotation));
            spec.spin = (spin != Default::default()).then(|| D::spin_spec(spin));
        }
        self.forget_paths();
        Ok(())
    }

    /// Moves a corner of the scene's body number `body` to a point in the world.
    pub fn move_corner(&mut self, body: usize, corner: usize, to: DVec3) -> Result<(), Error> {
        let pose = self.runs[0].world[self.start.ids()[body]].pose();
        let local = pose.inverse_transform_point(D::Vector::from_3d(to)).to_3d().truncate();
        self.edit(|scene| {
            let shape = &mut scene.bodies[body].shape;
            let point = local / scale(shape);
            if let ShapeKind::Contour { points, .. } | ShapeKind::Polygon { points } = &mut shape.kind {
                points[corner] = point.to_array();
            }
        })?;
        self.forget_paths();
        Ok(())
    }

    /// `change` works in world coordinates. This needs no new world, so that the scene runs on at full speed meanwhile.
    pub fn move_viewer(
        &mut self,
        run: usize,
        index: usize,
        change: impl FnOnce(&mut Viewer<D>),
    ) -> Result<(), Error> {
        let Some((id, mut viewer)) = self.runs[run].world.viewers().nth(index) else { return Ok(()) };
        change(&mut viewer);
        // A viewer that rides on a body is kept in that body's frame.
        let world = &self.runs[run].world;
        viewer.body = world.viewer(id).and_then(|kept| kept.body);
        let into_frame = viewer.body.map_or(Pose::IDENTITY, |body| world[body].pose().inverse());
        viewer.position = into_frame.transform_point(viewer.position);
        viewer.direction = into_frame.transform_vector(viewer.direction);

        for world in self.runs.iter_mut().map(|run| &mut run.world).chain([&mut self.start.world]) {
            world.set_viewer(id, viewer)?;
        }
        if let Some(spec) = viewers(Rc::make_mut(&mut self.scene)).get_mut(index) {
            (spec.position, spec.direction) = (numbers(viewer.position), Some(numbers(viewer.direction)));
        }
        self.revision += 1;
        self.stamp += 1;
        Ok(())
    }
}

/// Gives `scene` all that a drag can change as it is in `from`, which has the same bodies.
pub(super) fn take_dragged(scene: &mut Scene, from: &Scene) {
    for (body, old) in scene.bodies.iter_mut().zip(&from.bodies) {
        (body.position, body.rotation) = (old.position.clone(), old.rotation.clone());
        (body.velocity, body.spin) = (old.velocity.clone(), old.spin.clone());
        if let (
            ShapeKind::Contour { points, .. } | ShapeKind::Polygon { points },
            ShapeKind::Contour { points: old, .. } | ShapeKind::Polygon { points: old },
        ) = (&mut body.shape.kind, &old.shape.kind)
        {
            points.clone_from(old);
        }
    }
    for (viewer, old) in viewers(scene).iter_mut().zip(from.viewers.iter().flat_map(OneOrMany::as_slice)) {
        (viewer.position, viewer.direction) = (old.position.clone(), old.direction.clone());
    }
}

pub fn viewers(scene: &mut Scene) -> &mut [ViewerSpec] {
    match &mut scene.viewers {
        Some(OneOrMany::One(viewer)) => std::slice::from_mut(viewer),
        Some(OneOrMany::Many(viewers)) => viewers,
        None => &mut [],
    }
}

/// A vector as a scene holds it.
pub fn numbers<V: Vector>(vector: V) -> Vec<f64> {
    vector.to_3d().to_array()[..V::AXES].to_vec()
}

/// The corners of a contour or polygon, in the body's frame.
pub fn corners(body: &BodySpec) -> Vec<DVec2> {
    match &body.shape.kind {
        ShapeKind::Contour { points, .. } | ShapeKind::Polygon { points } => {
            points.iter().map(|&point| DVec2::from(point) * scale(&body.shape)).collect()
        }
        _ => Vec::new(),
    }
}

/// By the even-odd rule, which also suits a ring that crosses itself.
pub fn encloses(ring: &[DVec2], point: DVec2) -> bool {
    let sides = ring.iter().zip(ring.iter().cycle().skip(1));
    let crossings = sides.filter(|&(a, b)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    });
    crossings.count() % 2 == 1
}

fn scale(shape: &ShapeSpec) -> DVec2 {
    match shape.scale.as_ref().map(OneOrMany::as_slice) {
        Some(&[factor]) => DVec2::splat(factor),
        Some(&[x, y]) => DVec2::new(x, y),
        _ => DVec2::ONE,
    }
}
