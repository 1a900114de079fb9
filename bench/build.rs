//! Compiles the adapter to Jolt, if that peer is chosen.

fn main() {
    println!("cargo::rerun-if-changed=src/engines/jolt/world.cpp");
    #[cfg(feature = "jolt")]
    jolt::compile();
}

#[cfg(feature = "jolt")]
mod jolt {
    use std::env::var;
    use std::path::{Path, PathBuf};
    use std::process::Command;

    pub fn compile() {
        let mut build = cc::Build::new();
        build.cpp(true).std("c++17").file("src/engines/jolt/world.cpp").include(headers());
        // As the library is built, with `options.cmake`. Jolt checks the definitions when it starts.
        build.define("NDEBUG", None).define("JPH_DEBUG_RENDERER", None).flag("-ffp-contract=off");
        build.warnings(false);
        if var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "x86_64") {
            build.flag("-march=x86-64-v3");
        }
        build.compile("jolt_adapter");
    }

    /// `joltc-sys` does not export the path of its sources, so Cargo is asked for it.
    fn headers() -> PathBuf {
        let [cargo, target] = ["CARGO", "TARGET"].map(|name| var(name).expect("Cargo sets it"));
        let output = Command::new(cargo)
            .args(["metadata", "--format-version=1", "--features=jolt", "--filter-platform", &target])
            .output()
            .expect("Cargo runs");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).expect("Cargo prints JSON");
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let manifest = packages
            .find_map(|package| package["manifest_path"].as_str().filter(|_| package["name"] == "joltc-sys"));
        Path::new(manifest.expect("joltc-sys is a dependency")).with_file_name("JoltC/JoltPhysics")
    }
}
