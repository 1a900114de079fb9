//! Adding, reading, changing and removing one body.

use prall::{Body, Explosion};
use prall_common::argument::{Argument, require, take};
use prall_common::body::{MOTIONS, with_options};
use prall_common::fields;
use prall_common::reading::Reading;
use prall_common::value::Value;
use prall_js_values::{Given, Result, ToJs, body_description, checked_handle, to_js};
use wasm_bindgen::prelude::*;

use super::{World, present};
use crate::filter::with_filter;
use crate::shape::shape;
use crate::{Spin, Vector};

/// Methods that give one value of a body.
macro_rules! getters {
    ($($name:ident),*) => {$(
        #[wasm_bindgen]
        impl World {
            pub fn $name(&self, body: JsValue) -> Result<JsValue> {
                self.read(|world| world[present(world, body)?].$name().to_js())
            }
        }
    )*};
}

getters!(position, rotation, velocity, spin);

/// Methods that pass a body and its vectors or spins on to the engine's of the same name.
macro_rules! orders {
    ($($name:ident as $export:ident($($argument:ident: $kind:ident),*);)*) => {$(
        #[wasm_bindgen]
        impl World {
            #[wasm_bindgen(js_name = $export)]
            pub fn $name(&self, body: JsValue $(, $argument: JsValue)*) -> Result<()> {
                self.change(|world| Ok(world.$name(
                    Given(body).body("body")?,
                    $(Given($argument).numbers::<$kind>(stringify!($argument))?),*
                )?))
            }
        }
    )*};
}

orders! {
    remove as remove();
    cancel_move as cancelMove();
    set_velocity as setVelocity(velocity: Vector);
    set_spin as setSpin(spin: Spin);
    apply_impulse as applyImpulse(impulse: Vector);
    apply_impulse_at as applyImpulseAt(impulse: Vector, point: Vector);
    apply_force as applyForce(force: Vector);
    apply_force_at as applyForceAt(force: Vector, point: Vector);
    apply_torque as applyTorque(torque: Spin);
}

#[wasm_bindgen]
impl World {
    pub fn add(&self, body: JsValue) -> Result<f64> {
        let mut fields = Given(body).entries("body")?;
        let motion = require(&mut fields, "motion")?.word("motion", MOTIONS)?;
        self.change(|world| {
            let body = Body::new(motion, shape(&require(&mut fields, "shape")?)?);
            let id = world.add(with_options(body, fields)?)?;
            checked_handle(id.to_bits()).inspect_err(|_| _ = world.remove(id))
        })
    }

    pub fn edit(&self, body: JsValue, changes: JsValue) -> Result<()> {
        let mut fields = Given(changes).entries("changes")?;
        self.change(|world| {
            let id = present(world, body)?;
            let mut new = Body::from_definition(world[id].definition(), world[id].shape().clone());
            if let Some(description) = take(&mut fields, "shape") {
                new = new.shape(shape(&description)?);
            }
            if let Some(motion) = take(&mut fields, "motion") {
                new = new.motion(motion.word("motion", MOTIONS)?);
            }
            let new = with_options(new, fields)?;
            Ok(world.edit(id, |_| new)?)
        })
    }

    pub fn has(&self, body: JsValue) -> Result<bool> {
        self.read(|world| Ok(Given(body).body("body").is_ok_and(|body| world.get(body).is_some())))
    }

    pub fn state(&self, body: JsValue) -> Result<JsValue> {
        self.read(|world| Reading::of(&world[present(world, body)?]).to_js())
    }

    pub fn definition(&self, body: JsValue) -> Result<JsValue> {
        self.read(|world| body_description(&world[present(world, body)?]))
    }

    pub fn teleport(&self, body: JsValue, pose: JsValue) -> Result<()> {
        self.change(|world| {
            let body = present(world, body)?;
            Ok(world.teleport(body, Given(pose).pose("pose", world[body].rotation())?)?)
        })
    }

    #[wasm_bindgen(js_name = moveTo)]
    pub fn move_to(&self, body: JsValue, pose: JsValue) -> Result<()> {
        self.change(|world| {
            let body = present(world, body)?;
            Ok(world.move_to(body, Given(pose).pose("pose", world[body].rotation())?)?)
        })
    }

    pub fn touching(&self, body: JsValue) -> Result<JsValue> {
        self.read(|world| world.touching(present(world, body)?).collect::<Vec<_>>().to_js())
    }

    pub fn contacts(&self, body: JsValue) -> Result<JsValue> {
        self.read(|world| match body.is_undefined() {
            true => world.contacts().collect::<Vec<_>>().to_js(),
            false => world.contacts_of(present(world, body)?).collect::<Vec<_>>().to_js(),
        })
    }

    pub fn explode(
        &self,
        centre: JsValue,
        radius: JsValue,
        strength: JsValue,
        filter: JsValue,
    ) -> Result<JsValue> {
        let (radius, strength) = (Given(radius).number("radius")?, Given(strength).number("strength")?);
        self.change(|world| {
            with_filter(filter, |filter| {
                let explosion = Explosion::new(Given(centre).numbers::<Vector>("centre")?, radius, strength);
                let reached = world.explode(&explosion, filter)?.into_iter();
                let push = |(body, impulse): (prall::BodyId, Vector)| {
                    Value::Record("Push", fields!(body: body, impulse: impulse))
                };
                to_js(Value::List(reached.map(push).collect()))
            })
        })
    }
}
