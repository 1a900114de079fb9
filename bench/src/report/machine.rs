//! What the figures were measured on.

/// The processor, where the system tells it, and how the program was built.
pub fn describe() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    format!(
        "{}, {} cores, {}; prall built for {}",
        model.map_or("Unknown processor", |(_, model)| model.trim()),
        std::thread::available_parallelism().map_or(1, usize::from),
        std::env::consts::OS,
        if cfg!(target_feature = "avx2") { "x86_64 with AVX2" } else { std::env::consts::ARCH },
    )
}
