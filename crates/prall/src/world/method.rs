//! The choice of method, and its settings.

use super::World;
use crate::error::{self, Error};
use crate::math::Dimension;
use crate::step::Method;

impl<D: Dimension> World<D> {
    /// How steps keep bodies out of each other.
    pub fn method(&self) -> Method {
        self.engine.state().method
    }

    /// Chooses the method, between any two steps. Default [`Method::Predict`].
    ///
    /// ```
    /// # use prall::{Body, Method, Shape, World2};
    /// let mut world = World2::new();
    /// world.set_method(Method::Correct);
    /// world.add(Body::fixed(Shape::plane([0.0, 1.0])))?;
    /// let ball = world.add(Body::dynamic(Shape::ball(0.5)).at([0.0, 0.6]).velocity([3.0, -4.0]))?;
    ///
    /// // The whole step ends 0.3 deep at a central speed of 4, so the ball goes back by 0.075.
    /// let correction = world.step(0.1)?.corrections()[0];
    /// assert!((correction.time_back - 0.075).abs() < 1e-12);
    /// assert!((world[ball].position().y - 0.5).abs() < 1e-12);
    /// # Ok::<(), prall::Error>(())
    /// ```
    pub fn set_method(&mut self, method: Method) {
        self.engine.set_method(method);
    }

    /// The stiffness of [`Method::Spring`], if one was stated.
    pub fn stiffness(&self) -> Option<f64> {
        self.engine.stiffness()
    }

    /// Sets the force per unit of depth under [`Method::Spring`], which is positive. The default, `None`,
    /// chooses it from the bodies' masses, sizes and speeds.
    pub fn set_stiffness(&mut self, stiffness: Option<f64>) -> Result<(), Error> {
        self.engine.set_stiffness(stiffness.map(|value| error::positive("stiffness", value)).transpose()?);
        Ok(())
    }
}
