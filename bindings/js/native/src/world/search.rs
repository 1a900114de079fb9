//! Questions to a world. Each takes a filter, and without one sees every body but the sensors.

use prall::query::{Ray, Sweep};
use prall::{Aabb, Filter, Pose, Shape};
use prall_common::argument::{Argument, require, take};
use prall_js_values::{Given, Result, ToJs};
use wasm_bindgen::prelude::*;

use super::{Engine, World};
use crate::filter::with_filter;
use crate::shape::shape;
use crate::{D, Rotation, Spin, Vector};

fn ray(value: JsValue) -> Result<Ray<D>> {
    let mut fields = Given(value).entries("ray")?;
    let origin: Vector = require(&mut fields, "origin")?.numbers("origin")?;
    let direction: Vector = require(&mut fields, "direction")?.numbers("direction")?;
    let until = take(&mut fields, "until").map_or(Ok(f64::INFINITY), |until| until.number("until"))?;
    Given::finish(&fields, "a ray")?;
    Ok(Ray::new(origin, direction).until(until))
}

fn placed(form: &Given, pose: &Given) -> Result<(Shape<D>, Pose<D>)> {
    Ok((shape(form)?, pose.pose("pose", Rotation::default())?))
}

/// Lends a `Sweep`, which borrows its shape.
fn with_sweep(value: JsValue, ask: impl FnOnce(Sweep<D>) -> Result<JsValue>) -> Result<JsValue> {
    let mut fields = Given(value).entries("sweep")?;
    let (shape, pose) = placed(&require(&mut fields, "shape")?, &require(&mut fields, "pose")?)?;
    let mut sweep = Sweep::new(&shape, pose);
    for (name, value) in fields {
        sweep = match name.as_str() {
            "velocity" => sweep.velocity(value.numbers::<Vector>(&name)?),
            "spin" => sweep.spin(value.numbers::<Spin>(&name)?),
            "pivot" => sweep.pivot(value.numbers::<Vector>(&name)?),
            _ => return Err(prall_common::argument::unknown(&name, "a sweep").into()),
        };
    }
    ask(sweep)
}

impl World {
    fn ask(
        &self,
        filter: JsValue,
        query: impl FnOnce(&Engine, &Filter<D>) -> Result<JsValue>,
    ) -> Result<JsValue> {
        self.read(|world| with_filter(filter, |filter| query(world, filter)))
    }
}

macro_rules! rays {
    ($($name:ident as $export:ident),*) => {$(
        #[wasm_bindgen]
        impl World {
            #[wasm_bindgen(js_name = $export)]
            pub fn $name(&self, line: JsValue, filter: JsValue) -> Result<JsValue> {
                self.ask(filter, |world, filter| world.$name(&ray(line)?, filter)?.to_js())
            }
        }
    )*};
}

rays!(ray as ray, ray_all as rayAll, ray_any as rayAny);

macro_rules! casts {
    ($($name:ident as $export:ident),*) => {$(
        #[wasm_bindgen]
        impl World {
            #[wasm_bindgen(js_name = $export)]
            pub fn $name(&self, sweep: JsValue, time: JsValue, filter: JsValue) -> Result<JsValue> {
                let time = Given(time).number("time")?;
                self.ask(filter, |world, filter| with_sweep(sweep, |sweep| world.$name(sweep, time, filter)?.to_js()))
            }
        }
    )*};
}

casts!(cast as cast, cast_ahead as castAhead, cast_all as castAll);

#[wasm_bindgen]
impl World {
    pub fn nearest(&self, form: JsValue, pose: JsValue, within: JsValue, filter: JsValue) -> Result<JsValue> {
        let within = Given(within).number_or("within", f64::INFINITY)?;
        self.ask(filter, |world, filter| {
            let (shape, pose) = placed(&Given(form), &Given(pose))?;
            world.nearest(&shape, &pose, within, filter)?.to_js()
        })
    }

    #[wasm_bindgen(js_name = nearestPoint)]
    pub fn nearest_point(&self, point: JsValue, within: JsValue, filter: JsValue) -> Result<JsValue> {
        let within = Given(within).number_or("within", f64::INFINITY)?;
        self.ask(filter, |world, filter| {
            world.nearest_point(Given(point).numbers::<Vector>("point")?, within, filter)?.to_js()
        })
    }

    pub fn containing(&self, point: JsValue, filter: JsValue) -> Result<JsValue> {
        self.ask(filter, |world, filter| {
            world.containing(Given(point).numbers::<Vector>("point")?, filter)?.to_js()
        })
    }

    pub fn overlapping(&self, form: JsValue, pose: JsValue, filter: JsValue) -> Result<JsValue> {
        self.ask(filter, |world, filter| {
            let (shape, pose) = placed(&Given(form), &Given(pose))?;
            world.overlapping(&shape, &pose, filter)?.to_js()
        })
    }

    #[wasm_bindgen(js_name = inRegion)]
    pub fn in_region(&self, min: JsValue, max: JsValue, filter: JsValue) -> Result<JsValue> {
        self.ask(filter, |world, filter| {
            let region = Aabb::from_corners(
                Given(min).numbers::<Vector>("min")?,
                Given(max).numbers::<Vector>("max")?,
            );
            world.in_region(&region, filter)?.to_js()
        })
    }
}
