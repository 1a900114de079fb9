//! Does what `wasm-bindgen --target web` does. That program must match the library's version
//! exactly; built from this workspace's lock file it always does, and nobody has to install it.

use std::{env, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: prall-lab-page MODULE.wasm FOLDER".into());
    };
    Bindgen::new().input_path(module).web(true)?.omit_default_module_path(false).generate(folder)?;
    Ok(())
}
