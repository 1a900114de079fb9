//! Reading what rests on what, and how hard.

use super::World;
use crate::body::BodyId;
use crate::math::{Dimension, Vector};

/// One point at which two bodies are in lasting contact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LastingContact<D: Dimension> {
    /// The body that exerts the force.
    pub a: BodyId,
    /// The body that the force acts on.
    pub b: BodyId,
    /// In the world.
    pub point: D::Vector,
    /// From `a` to `b`, of unit length.
    pub normal: D::Vector,
    /// On `b` during the last step, with friction. For sleeping bodies, that of their last step awake.
    pub force: D::Vector,
    /// The number of `a`'s segment, triangle or child; 0 for other shapes.
    pub part_a: u32,
    /// The same for `b`.
    pub part_b: u32,
}

impl<D: Dimension> LastingContact<D> {
    /// The same contact, with this one of its bodies as `b`.
    fn acting_on(self, body: BodyId) -> Self {
        let Self { a, b, point, normal, force, part_a, part_b } = self;
        if b == body {
            self
        } else {
            Self { a: b, b: a, point, normal: -normal, force: -force, part_a: part_b, part_b: part_a }
        }
    }
}

impl<D: Dimension> World<D> {
    /// Every point of lasting contact, those of sleeping bodies too. In each, `a` has the lower index.
    pub fn contacts(&self) -> impl Iterator<Item = LastingContact<D>> {
        let state = self.engine.state();
        let points = state.contacts.iter(&state.bodies).flat_map(|(index, _)| self.points_of(index));
        points.map(|point| point.acting_on(point.a.max(point.b)))
    }

    /// The points of lasting contact of one body of any kind, awake or asleep. It is `b` in each, so the forces add up
    /// to the load on it.
    ///
    /// ```
    /// use prall::glam::DVec2;
    /// use prall::{Body, Preset, Shape, World2};
    ///
    /// let mut world = World2::new();
    /// world.set_gravity([0.0, -10.0])?;
    /// let plate = world.add(Body::fixed(Shape::cuboid([2.0, 0.5])))?;
    /// world.add(Body::dynamic(Shape::cuboid([0.5, 0.5])).material(Preset::Wood).mass(30.0).at([0.0, 1.0]))?;
    /// for _ in 0..60 {
    ///     world.step(1.0 / 60.0)?;
    /// }
    /// let load: DVec2 = world.contacts_of(plate).map(|contact| contact.force).sum();
    /// assert!(load.distance(DVec2::new(0.0, -300.0)) < 3.0);
    /// # Ok::<(), prall::Error>(())
    /// ```
    pub fn contacts_of(&self, id: BodyId) -> impl Iterator<Item = LastingContact<D>> {
        let (state, mut own) = (self.engine.state(), Vec::new());
        if self.get(id).is_some() {
            state.contacts.list_of(&state.bodies, id.index, &mut own);
        }
        own.into_iter().flat_map(|index| self.points_of(index)).map(move |point| point.acting_on(id))
    }

    /// A contact has one force of friction, which its points share by their loads.
    fn points_of(&self, index: u32) -> impl Iterator<Item = LastingContact<D>> {
        let state = self.engine.state();
        let contact = &state.contacts[index];
        let [a, b] = contact.pair.bodies.map(|index| state.bodies.id(index));
        let load: f64 = contact.points().iter().map(|point| point.force).sum();
        let per_load = contact.normal + if load > 0.0 { contact.friction / load } else { D::Vector::ZERO };
        let touching = contact
            .points()
            .iter()
            .filter(|point| contact.persistent && (point.force > 0.0 || point.gap <= 0.0));
        touching.map(move |point| LastingContact {
            a,
            b,
            point: state.bodies.fold(self[a].centre() + point.arm),
            normal: contact.normal,
            force: per_load * point.force,
            part_a: self[a].shape.source_index(contact.pair.parts[0]),
            part_b: self[b].shape.source_index(contact.pair.parts[1]),
        })
    }
}
