//! Puts the lab in a window, or on a web page's canvas.

#[cfg(not(target_arch = "wasm32"))]
#[path = "host/desktop.rs"]
mod host;
#[cfg(target_arch = "wasm32")]
#[path = "host/web.rs"]
mod host;

fn main() -> std::process::ExitCode {
    host::main()
}
