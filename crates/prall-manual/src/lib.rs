//! Each page of the manual as a module, whose doctests are the page's Rust snippets. `build.rs` writes them.

include!(concat!(env!("OUT_DIR"), "/pages.rs"));
