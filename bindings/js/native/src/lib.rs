//! The WebAssembly half of the JavaScript package. `../src/world.ts` gives its types and its documentation.

mod collision;
mod filter;
mod report;
mod shape;
mod world;

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    prall_js_values::throw_on_panic();
}
