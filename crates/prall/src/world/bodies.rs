//! Adding, reading, changing and removing bodies between steps.

use std::ops::Index;

use super::World;
use crate::body::{Body, BodyId, BodyOptions, BodyState, Motion};
use crate::error::{self, Error};
use crate::math::{Angular, Dimension, IntoSpin, IntoVector, Pose, Vector};

impl<D: Dimension> World<D> {
    /// Adds a body. If it overlaps others, they part gently.
    pub fn add(&mut self, body: Body<D>) -> Result<BodyId, Error> {
        named(&body.definition.options).try_for_each(|other| self.check_named(Some(other)))?;
        self.add_naming_anything(body)
    }

    /// The bodies that its options name need not exist: in a snapshot they may be gone, or yet to come.
    pub(super) fn add_naming_anything(&mut self, body: Body<D>) -> Result<BodyId, Error> {
        let index = self.engine.add(body)?;
        self.search.note(&self.engine.state().bodies, index);
        Ok(self.engine.state().bodies.id(index))
    }

    /// Changes a body in place. `change` gets it as it is now, and may set anything: its shape, kind of motion, material
    /// or mass. It keeps its handle, its joints and what it overlaps as or in a sensor. If it grows into a neighbour,
    /// the two part gently.
    ///
    /// A dynamic body keeps its mass unless it is given a mass or a density.
    ///
    /// ```
    /// use prall::{Body, Motion, Shape, World2};
    ///
    /// let mut world = World2::new();
    /// let hero = world.add(Body::kinematic(Shape::capsule(0.3, 0.6)))?;
    /// world.edit(hero, |body| body.shape(Shape::capsule(0.3, 0.2)))?;
    /// world.edit(hero, |body| body.motion(Motion::Dynamic).mass(70.0))?;
    /// assert_eq!(world[hero].mass(), 70.0);
    /// # Ok::<(), prall::Error>(())
    /// ```
    pub fn edit(&mut self, id: BodyId, change: impl FnOnce(Body<D>) -> Body<D>) -> Result<(), Error> {
        let old = self.get(id).ok_or(Error::StaleHandle)?;
        let mut body = change(Body { definition: old.definition(), shape: old.shape().clone() });
        if body.definition.lock_rotation && body.definition.spin == old.own_spin() {
            body.definition.spin = D::Spin::NONE;
        }
        // Those that it named before may be gone by now.
        named(&body.definition.options)
            .filter(|&other| named(old.options()).all(|known| known != other))
            .try_for_each(|other| self.check_named(Some(other)))?;
        self.engine.replace(id.index, body)?;
        self.search.note(&self.engine.state().bodies, id.index);
        Ok(())
    }

    /// Removes a body and its joints, and wakes what rested on it.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        self.engine.remove(self.engine.state().bodies.find(id)?);
        Ok(())
    }

    /// The body, unless it was removed.
    #[inline]
    pub fn get(&self, id: BodyId) -> Option<&BodyState<D>> {
        self.engine.state().bodies.get(id)
    }

    /// Every body, by rising [index](BodyId::index).
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &BodyState<D>)> + Clone {
        self.engine
            .state()
            .bodies
            .iter()
            .map(|(index, body)| (BodyId { index, generation: body.generation }, body))
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.engine.state().bodies.count()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Puts any body somewhere else at once, past whatever is between. It keeps its velocity.
    pub fn teleport(&mut self, id: BodyId, pose: Pose<D>) -> Result<(), Error> {
        let bodies = &self.engine.state().bodies;
        let (index, pose) = (bodies.find(id)?, pose.checked()?);
        bodies.check_fit(&bodies[index], &pose, D::Spin::NONE)?;
        self.engine.teleport(index, &pose);
        self.search.note(&self.engine.state().bodies, id.index);
        Ok(())
    }

    /// Drives a kinematic body steadily to `pose` during the next step. It stops there. In a world that wraps, it takes
    /// the shortest way.
    pub fn move_to(&mut self, id: BodyId, pose: Pose<D>) -> Result<(), Error> {
        let (bodies, pose) = (&self.engine.state().bodies, pose.checked()?);
        self.send_to(
            id,
            Pose { position: bodies.beside(pose.position, bodies[bodies.find(id)?].position()), ..pose },
        )
    }

    /// The same to this very image of the pose, however many periods away.
    pub(super) fn send_to(&mut self, id: BodyId, pose: Pose<D>) -> Result<(), Error> {
        let (index, pose) = (self.find_as(id, Motion::Kinematic)?, pose.checked()?);
        self.engine.state().bodies.check_fit(&self[id], &pose, D::Spin::NONE)?;
        self.engine.move_to(index, pose);
        Ok(())
    }

    /// Takes back a [`move_to`](Self::move_to) or a [`drive`](crate::Mover::drive) before the step. The body goes on with
    /// the velocity that was last set.
    pub fn cancel_move(&mut self, id: BodyId) -> Result<(), Error> {
        self.engine.cancel_move(self.find_as(id, Motion::Kinematic)?);
        Ok(())
    }

    /// Sets the velocity of a moving body's origin.
    #[inline]
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl IntoVector<D>) -> Result<(), Error> {
        let index = self.engine.state().bodies.find(id)?;
        self.set_motion(index, velocity.into_vector(), self.engine.state().bodies[index].own_spin())
    }

    /// Sets a moving body's spin. The velocity of its origin stays.
    pub fn set_spin(&mut self, id: BodyId, spin: impl IntoSpin<D>) -> Result<(), Error> {
        let index = self.engine.state().bodies.find(id)?;
        self.set_motion(index, self.engine.state().bodies[index].own_velocity(), spin.into_spin())
    }

    #[inline]
    fn set_motion(&mut self, index: u32, velocity: D::Vector, spin: D::Spin) -> Result<(), Error> {
        let bodies = &self.engine.state().bodies;
        let body = &bodies[index];
        body.check_motion(velocity, spin)?;
        if !body.is_dynamic() && bodies.wrap().is_some() {
            bodies.check_fit(body, &body.pose(), spin)?;
        }
        if !body.is_fixed() {
            self.engine.set_motion(index, velocity, spin);
        }
        Ok(())
    }

    /// Adds momentum at a dynamic body's centre of mass.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl IntoVector<D>) -> Result<(), Error> {
        self.apply_impulse_at(id, impulse, self.get(id).ok_or(Error::StaleHandle)?.centre())
    }

    /// Adds momentum to a dynamic body at a point of the world, which also gives it spin.
    pub fn apply_impulse_at(
        &mut self,
        id: BodyId,
        impulse: impl IntoVector<D>,
        point: impl IntoVector<D>,
    ) -> Result<(), Error> {
        let index = self.find_as(id, Motion::Dynamic)?;
        let body = &self.engine.state().bodies[index];
        let arm = self
            .engine
            .state()
            .bodies
            .offset(body.centre(), error::finite_vector("point", point.into_vector())?);
        let mut mover = body.rigid_at(self.time());
        mover.push(error::finite_vector("impulse", impulse.into_vector())?, arm);
        self.set_motion(index, mover.velocity_at(body.position() - body.centre()), mover.spin)
    }

    /// Pushes a dynamic body's centre of mass throughout the next step. Forces add up.
    ///
    /// A force that is set anew from the position lags by half a step, and so feeds an orbit or a swing. An
    /// [`Attractor`](crate::Attractor) or a [spring](crate::Joint::spring) keeps the energy.
    pub fn apply_force(&mut self, id: BodyId, force: impl IntoVector<D>) -> Result<(), Error> {
        self.add_load(self.find_as(id, Motion::Dynamic)?, force.into_vector(), D::Spin::NONE)
    }

    /// As [`apply_force`](Self::apply_force) at a point of the world, which also gives a torque.
    pub fn apply_force_at(
        &mut self,
        id: BodyId,
        force: impl IntoVector<D>,
        point: impl IntoVector<D>,
    ) -> Result<(), Error> {
        let (index, force) = (self.find_as(id, Motion::Dynamic)?, force.into_vector());
        let arm = self
            .engine
            .state()
            .bodies
            .offset(self[id].centre(), error::finite_vector("point", point.into_vector())?);
        self.add_load(index, force, D::cross(arm, force))
    }

    /// Turns a dynamic body in the next step. The spin that it gains comes whole at that step's start.
    pub fn apply_torque(&mut self, id: BodyId, torque: impl IntoSpin<D>) -> Result<(), Error> {
        self.add_load(self.find_as(id, Motion::Dynamic)?, D::Vector::ZERO, torque.into_spin())
    }

    fn add_load(&mut self, index: u32, force: D::Vector, torque: D::Spin) -> Result<(), Error> {
        let mass = self.engine.state().bodies[index].mass;
        error::finite_vector("force", error::finite_vector("force", force)? / mass)?;
        error::finite_vector("torque", error::finite_vector("torque", torque.to_axis())? / mass)?;
        self.engine.add_load(index, force, torque);
        Ok(())
    }

    /// Changes the layers that a body is on and those that it hits. See [`Body::layers`].
    pub fn set_layers(&mut self, id: BodyId, layers: u64, hits: u64) -> Result<(), Error> {
        self.refilter(id, |body| body.set_layers(layers, hits))
    }

    /// Changes the bodies that this one never meets: an `Option`, or any list. See [`Body::ignores`].
    pub fn set_ignores(&mut self, id: BodyId, others: impl IntoIterator<Item = BodyId>) -> Result<(), Error> {
        let others: Vec<_> = others.into_iter().collect();
        others.iter().try_for_each(|&other| self.check_named(Some(other)))?;
        self.refilter(id, |body| body.set_ignores(others))
    }

    /// Changes the only moving body that this one meets. See [`Body::target`].
    pub fn set_target(&mut self, id: BodyId, other: Option<BodyId>) -> Result<(), Error> {
        self.check_named(other)?;
        self.refilter(id, |body| body.options_mut().target = other)
    }

    /// Refuses an option that names a body which is not in the world.
    pub(super) fn check_named(&self, other: Option<BodyId>) -> Result<(), Error> {
        other.map_or(Ok(()), |other| self.engine.state().bodies.find(other).map(drop))
    }

    pub(super) fn refilter(
        &mut self,
        id: BodyId,
        change: impl FnOnce(&mut BodyState<D>),
    ) -> Result<(), Error> {
        let index = self.engine.state().bodies.find(id)?;
        self.engine.refilter(index, change);
        Ok(())
    }

    /// Changes the game's own number for a body.
    pub fn set_user_data(&mut self, id: BodyId, user_data: u64) -> Result<(), Error> {
        let index = self.engine.state().bodies.find(id)?;
        self.engine.set_user_data(index, user_data);
        Ok(())
    }

    /// The bodies that a moving body is in lasting contact with, each once.
    pub fn touching(&self, id: BodyId) -> impl Iterator<Item = BodyId> {
        let links = self.get(id).map_or(&[][..], BodyState::links);
        let lasting = links
            .chunk_by(|a, b| a.other == b.other)
            .filter(|links| links.iter().any(|link| self.engine.state().contacts[link.contact].persistent));
        lasting.map(|links| self.engine.state().bodies.id(links[0].other))
    }

    pub(super) fn find_as(&self, id: BodyId, motion: Motion) -> Result<u32, Error> {
        match self.get(id).ok_or(Error::StaleHandle)?.motion {
            actual if actual == motion => Ok(id.index),
            actual => Err(Error::invalid(
                "body",
                format!("must be {motion:?} for this, but is {actual:?}").to_ascii_lowercase(),
            )),
        }
    }
}

fn named<D: Dimension>(options: &BodyOptions<D>) -> impl Iterator<Item = BodyId> {
    options.ignores.iter().copied().chain(options.target).chain(options.aimed_by)
}

impl<D: Dimension> Index<BodyId> for World<D> {
    type Output = BodyState<D>;

    /// # Panics
    /// If the body was removed. [`World::get`] gives `None` then.
    #[inline]
    fn index(&self, id: BodyId) -> &BodyState<D> {
        self.get(id).expect("the handle names no body of this world")
    }
}
