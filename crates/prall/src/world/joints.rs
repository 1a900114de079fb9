//! Adding, reading, changing and removing joints between steps.

use super::World;
use crate::error::{self, Error};
use crate::joint::{Joint, JointId, JointRecord, JointSettings, JointState, Motor};
use crate::math::{Dimension, IntoVector};

impl<D: Dimension> World<D> {
    /// Adds a joint, and wakes its bodies. If they are not where it wants them, they get there gently.
    pub fn add_joint(&mut self, joint: Joint<D>) -> Result<JointId, Error> {
        let state = self.engine.state();
        let index = self.engine.add_joint(joint.into_record(&state.bodies, &state.joints)?);
        Ok(self.engine.state().joints.id(index))
    }

    /// Removes a joint, and the gears on it. Removing a body removes its joints too.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.engine.remove_joint(self.engine.state().joints.find(id)?);
        Ok(())
    }

    /// The joint as it is now. It is an error if it was removed.
    pub fn joint(&self, id: JointId) -> Result<JointState<'_, D>, Error> {
        let joints = &self.engine.state().joints;
        Ok(self.view(&joints[joints.find(id)?]))
    }

    /// Every joint, broken ones too, by rising [index](JointId::index).
    pub fn joints(&self) -> impl Iterator<Item = (JointId, JointState<'_, D>)> + Clone {
        let joints = &self.engine.state().joints;
        joints.iter().map(|(index, record)| (joints.id(index), self.view(record)))
    }

    fn view<'a>(&'a self, record: &'a JointRecord<D>) -> JointState<'a, D> {
        let state = self.engine.state();
        JointState { record, bodies: &state.bodies, joints: &state.joints }
    }

    /// Replaces a joint's [settings](JointState::settings). A change wakes its bodies; the same settings again do not.
    pub fn set_joint_settings(&mut self, id: JointId, settings: JointSettings) -> Result<(), Error> {
        let index = self.engine.state().joints.find(id)?;
        settings.check(self.engine.state().joints[index].kind)?;
        self.engine.set_joint_settings(index, settings);
        Ok(())
    }

    /// Changes a joint's motor, or takes it away. See [`Joint::motor`].
    pub fn set_motor(&mut self, id: JointId, motor: impl Into<Option<Motor>>) -> Result<(), Error> {
        self.set_joint_settings(id, JointSettings { motor: motor.into(), ..self.joint(id)?.settings() })
    }

    /// Changes a joint's limits, or takes them away. See [`Joint::limits`].
    pub fn set_limits(&mut self, id: JointId, limits: impl Into<Option<[f64; 2]>>) -> Result<(), Error> {
        self.set_joint_settings(id, JointSettings { limits: limits.into(), ..self.joint(id)?.settings() })
    }

    /// Changes the length of a rod, rope or spring. A rod or rope moves its bodies there, but gives them no speed.
    pub fn set_length(&mut self, id: JointId, length: f64) -> Result<(), Error> {
        self.set_joint_settings(id, JointSettings { length, ..self.joint(id)?.settings() })
    }

    /// Drives the world's end of a joint steadily to `anchor` during the next step. It stops there.
    pub fn move_anchor(&mut self, id: JointId, anchor: impl IntoVector<D>) -> Result<(), Error> {
        let index = self.engine.state().joints.find(id)?;
        if self.engine.state().joints[index].b.is_some() {
            return Err(Error::invalid("joint", "must be one to the world for this, but joins two bodies"));
        }
        self.engine.move_anchor(index, error::finite_vector("anchor", anchor.into_vector())?);
        Ok(())
    }
}
