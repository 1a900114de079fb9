//! The most that a scene may hold. Past any of these it is refused, before the memory is taken.
//! A later release may raise them.
//!
//! Geometry files have [limits of their own](crate::import::limits).

/// Bytes in a scene file or in one question: 256 MiB.
pub const SCENE_BYTES: usize = 256 << 20;
/// Bytes in a snapshot file: 16 GiB.
pub const SNAPSHOT_BYTES: u64 = 16 << 30;
/// Bodies in a scene, with the members of its swarms.
pub const BODIES: usize = 5_000_000;
/// Different layer names, `default` among them.
pub const LAYERS: usize = 64;
/// Sectors in a stated grid.
pub const SECTORS: usize = 1 << 24;
/// Steps in one run: 193 days at 60 Hz.
pub const STEPS: u64 = 1_000_000_000;
