//! A step's report as one array of numbers, which `../src/report.ts` reads. No object is made until it is asked for.

use prall::{Dimension, Vector};
use prall_common::event::Row;
use prall_common::records::site_index;
use prall_js_values::handle_number;
use wasm_bindgen::prelude::*;

use crate::D;

#[wasm_bindgen(raw_module = "../report.js")]
extern "C" {
    pub type Report;
    #[wasm_bindgen(constructor)]
    fn new(dimensions: usize, numbers: &[f64]) -> Report;
}

pub fn report(step: &prall::Report<D>) -> Report {
    let counts =
        [step.stalls(), step.squeezes(), step.crushes(), step.runaways(), step.strains(), step.too_fast()];
    let mut numbers: Vec<f64> = counts.map(|count| count as f64).into();
    for event in step.events() {
        let row = Row::of(event);
        let a = row.a.map(|body| body.to_bits()).or(row.joint.map(|joint| joint.to_bits()));
        let [a, b] = [a, row.b.map(|body| body.to_bits())].map(|bits| bits.map_or(0.0, handle_number));
        numbers.extend([row.kind as f64, event.time(), a, b]);
        match row.impact {
            Some(impact) => {
                numbers.extend([impact.part_a.into(), impact.part_b.into(), impact.impulse]);
                numbers.push(site_index(impact.site) as f64);
                numbers.extend([impact.point, impact.normal].iter().flat_map(Vector::components));
            }
            None => {
                numbers.push(row.part.unwrap_or(0).into());
                numbers.extend(std::iter::repeat_n(0.0, 3 + 2 * D::AXES));
            }
        }
    }
    Report::new(D::AXES, &numbers)
}
