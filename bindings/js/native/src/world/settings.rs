//! What holds for a whole world.

use prall::{Attractor, Dimension, Method, Wrap};
use prall_common::argument::{Argument, require, take, unknown};
use prall_common::fields;
use prall_common::value::Value;
use prall_js_values::{Given, Result, ToJs, object};
use wasm_bindgen::prelude::*;

use super::World;
use crate::{D, Vector};

const AXES: [(&str, usize); 3] = [("x", 0), ("y", 1), ("z", 2)];

fn wrap(value: &Given) -> Result<Wrap<D>> {
    let mut fields = value.entries("wrap")?;
    let min: Vector = require(&mut fields, "min")?.numbers("min")?;
    let max: Vector = require(&mut fields, "max")?.numbers("max")?;
    let axes = take(&mut fields, "axes");
    Given::finish(&fields, "a wrap")?;
    let Some(axes) = axes else { return Ok(Wrap::new(min, max)?) };
    let axes: Result<Vec<_>> =
        axes.items("axes")?.iter().map(|axis| axis.word("axes", &AXES[..D::AXES])).collect();
    Ok(Wrap::on_axes(min, max, &axes?)?)
}

fn attractor(value: &Given) -> Result<Attractor<D>> {
    let mut fields = value.entries("attractors")?;
    let position = take(&mut fields, "position").map(|position| position.numbers::<Vector>("position"));
    let strength = require(&mut fields, "strength")?.number("strength")?;
    let body = take(&mut fields, "body").map(|body| body.body("body")).transpose()?;
    Given::finish(&fields, "an attractor")?;
    Ok(body
        .into_iter()
        .fold(Attractor::new(position.transpose()?.unwrap_or_default(), strength), Attractor::on))
}

fn set(world: &mut prall::World<D>, name: &str, value: &Given) -> Result<()> {
    match name {
        "gravity" => world.set_gravity(value.numbers::<Vector>(name)?)?,
        "wrap" => world.set_wrap(value.stated().map(wrap).transpose()?)?,
        "method" => {
            let methods: Vec<_> = Method::ALL.iter().map(|&method| (method.name(), method)).collect();
            world.set_method(value.word(name, &methods)?);
        }
        "stiffness" => world.set_stiffness(value.stated().map(|value| value.number(name)).transpose()?)?,
        "sleep" => world.set_sleep(value.flag(name)?),
        "work_limit" => {
            let limit = u32::try_from(value.bits(name)?);
            world.set_work_limit(limit.map_err(|_| value.wrong(name, "from 0 to 2 ** 32 - 1"))?);
        }
        _ => return Err(unknown(name, "a world").into()),
    }
    Ok(())
}

#[wasm_bindgen]
impl World {
    pub fn configure(&self, settings: JsValue) -> Result<()> {
        let mut settings = Given(settings).options("settings")?;
        // A refusal must change nothing. So all are tried on an empty world, and the one that bodies can refuse is first.
        settings.sort_by_key(|(name, _)| name != "wrap");
        self.change(|world| {
            for world in [&mut prall::World::new(), world] {
                settings.iter().try_for_each(|(name, value)| set(world, name, value))?;
            }
            Ok(())
        })
    }

    #[wasm_bindgen(js_name = setAttractors)]
    pub fn set_attractors(&self, attractors: JsValue) -> Result<()> {
        let attractors = Given(attractors).items("attractors")?;
        self.change(|world| {
            Ok(world.set_attractors(attractors.iter().map(attractor).collect::<Result<Vec<_>>>()?)?)
        })
    }

    #[wasm_bindgen(getter)]
    pub fn gravity(&self) -> Result<JsValue> {
        self.read(|world| world.gravity().to_js())
    }

    #[wasm_bindgen(getter)]
    pub fn wrap(&self) -> Result<JsValue> {
        self.read(|world| {
            world.wrap().map_or(Ok(JsValue::UNDEFINED), |wrap| {
                let axes = Value::List(wrap.axes().map(|axis| Value::Word(AXES[axis].0)).collect());
                object(fields!(min: wrap.bounds().min, max: wrap.bounds().max, axes: axes))
            })
        })
    }
}
