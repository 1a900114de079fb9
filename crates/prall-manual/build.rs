//! Turns the manual's Rust snippets into doctests. A snippet may use `?` without a `main` around it.

mod pages;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={}", pages::root().join("docs").display());
    let mut source = String::new();
    for page in pages::pages() {
        println!("cargo::rerun-if-changed={}", page.display());
        let text = fs::read_to_string(&page)?;
        let mut lines = text.lines();
        while lines.any(|line| line == "```rust") {
            let snippet: Vec<_> = lines.by_ref().take_while(|&line| line != "```").collect();
            let has_main = snippet.iter().any(|line| line.starts_with("fn main"));
            let ending = if has_main { "" } else { "Ok::<(), Box<dyn std::error::Error>>(())" };
            writeln!(source, "/// ```\n/// {}\n/// {ending}\n/// ```", snippet.join("\n/// "))?;
        }
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        writeln!(source, "mod {name} {{}}")?;
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("pages.rs"), source)?)
}
