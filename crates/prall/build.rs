//! Tells the engine when it is built without optimisation. Forced inlining would then give every temporary of the
//! solver's kernels a place of its own, and one call would take most of a megabyte of stack.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
}
