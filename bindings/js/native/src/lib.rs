//! The WebAssembly half of the JavaScript package. `../src/world.ts` gives its types and its documentation.

mod collision;
mod filter;
mod report;
mod shape;
mod world;

#[cfg(not(feature = "3d"))]
type D = prall::D2;
#[cfg(feature = "3d")]
type D = prall::D3;

type Vector = <D as prall::Dimension>::Vector;
type Rotation = <D as prall::Dimension>::Rotation;
type Spin = <D as prall::Dimension>::Spin;

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    prall_js_values::throw_on_panic();
}
