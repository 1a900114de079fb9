//! Joints.

use prall::JointId;
use prall_common::argument::Argument;
use prall_common::joint::{joint, with_settings};
use prall_js_values::{Given, Result, ToJs, checked_handle};
use wasm_bindgen::prelude::*;

use super::World;
use crate::Vector;

fn id(joint: JsValue) -> Result<JointId> {
    Given(joint).handle("joint").map(JointId::from_bits)
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(js_name = addJoint)]
    pub fn add_joint(&self, description: JsValue) -> Result<f64> {
        self.change(|world| {
            let id = world.add_joint(joint(Given(description).entries("joint")?)?)?;
            checked_handle(id.to_bits()).inspect_err(|_| _ = world.remove_joint(id))
        })
    }

    #[wasm_bindgen(js_name = removeJoint)]
    pub fn remove_joint(&self, joint: JsValue) -> Result<()> {
        self.change(|world| Ok(world.remove_joint(id(joint)?)?))
    }

    pub fn joint(&self, joint: JsValue) -> Result<JsValue> {
        self.read(|world| world.joint(id(joint)?)?.to_js())
    }

    pub fn joints(&self) -> Result<JsValue> {
        self.read(|world| world.joints().map(|(id, _)| id).collect::<Vec<_>>().to_js())
    }

    #[wasm_bindgen(js_name = editJoint)]
    pub fn edit_joint(&self, joint: JsValue, changes: JsValue) -> Result<()> {
        let (joint, changes) = (id(joint)?, Given(changes).entries("changes")?);
        self.change(|world| {
            let settings = with_settings(world.joint(joint)?.settings(), &changes)?;
            Ok(world.set_joint_settings(joint, settings)?)
        })
    }

    #[wasm_bindgen(js_name = moveAnchor)]
    pub fn move_anchor(&self, joint: JsValue, anchor: JsValue) -> Result<()> {
        self.change(|world| Ok(world.move_anchor(id(joint)?, Given(anchor).numbers::<Vector>("anchor")?)?))
    }
}
