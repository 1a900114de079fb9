//! Joints. A handle is an `int` in Python, as a body's is.

use prall::{JointId, Motor};
use pyo3::prelude::*;

use super::{World, change, read};
use crate::arguments;
use crate::error::Result;
use crate::numbers::{Object, joint_number, one};
use crate::records::Record;

fn id(number: i64) -> JointId {
    JointId::from_bits(number.cast_unsigned())
}

#[pymethods]
impl World {
    /// Adds a joint, and gives its handle. If its bodies are not where it wants them, they get there gently.
    fn add_joint(&self, joint: &Object) -> Result<i64> {
        change!(self, |world| Ok(joint_number(world.add_joint(arguments::joint(joint)?)?)))
    }

    /// Removes a joint, and the gears on it. Removing a body removes its joints too.
    fn remove_joint(&self, joint: i64) -> Result<()> {
        change!(self, |world| Ok(world.remove_joint(id(joint))?))
    }

    /// The joint as it is now.
    fn joint<'py>(&self, py: Python<'py>, joint: i64) -> Result<Object<'py>> {
        read!(self, |world| world.joint(id(joint))?.record(py))
    }

    /// The handle of every joint, broken ones too.
    fn joints(&self) -> Result<Vec<i64>> {
        read!(self, |world| Ok(world.joints().map(|(id, _)| joint_number(id)).collect()))
    }

    /// Gives a joint's motor a speed and a greatest force, or takes it away with None.
    fn set_motor(&self, joint: i64, motor: Option<&Object>) -> Result<()> {
        let motor = motor.map(|motor| one("motor", motor)).transpose()?;
        let motor = motor.map(|[speed, max_force]: [f64; 2]| Motor { speed, max_force });
        change!(self, |world| Ok(world.set_motor(id(joint), motor)?))
    }

    /// Gives a joint its least and greatest value, or takes them away with None.
    fn set_limits(&self, joint: i64, limits: Option<&Object>) -> Result<()> {
        let limits = limits.map(|limits| one::<[f64; 2]>("limits", limits)).transpose()?;
        change!(self, |world| Ok(world.set_limits(id(joint), limits)?))
    }

    /// Changes a joint's spring.
    #[pyo3(signature = (joint, stiffness, damping=0.0, rest=0.0))]
    fn set_spring(&self, joint: i64, stiffness: f64, damping: f64, rest: f64) -> Result<()> {
        change!(self, |world| {
            let mut settings = world.joint(id(joint))?.settings();
            (settings.stiffness, settings.damping, settings.rest) = (stiffness, damping, rest);
            Ok(world.set_joint_settings(id(joint), settings)?)
        })
    }

    /// Changes the length of a rod, rope or spring.
    fn set_length(&self, joint: i64, length: f64) -> Result<()> {
        change!(self, |world| Ok(world.set_length(id(joint), length)?))
    }

    /// Drives the world's end of a joint steadily to `anchor` during the next step.
    fn move_anchor(&self, joint: i64, anchor: &Object) -> Result<()> {
        change!(self, |world| Ok(world.move_anchor(id(joint), one::<Vector>("anchor", anchor)?)?))
    }
}
