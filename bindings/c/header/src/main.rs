//! Prints the header: `cargo run -p prall-c-header > c/include/prall.h`, in `bindings`.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(here.join("cbindgen.toml"))?;
    let mut text = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(here.join("../src/lib.rs"))
        .generate()?
        .write(&mut text);
    print!("{}", String::from_utf8(text)?.replace("PrallWorld * ", "PrallWorld *"));
    Ok(())
}
