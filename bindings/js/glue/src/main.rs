//! Stands in for the `wasm-bindgen` program, whose version would have to match the library's exactly.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1);
    let folder = paths.next().ok_or("usage: prall-js-glue FOLDER MODULE.wasm...")?;
    for module in paths {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
        // The functions' names are a fifth of the download.
        bindgen.remove_name_section(true).generate(&folder)?;
    }
    Ok(())
}
