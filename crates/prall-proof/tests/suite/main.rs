//! Seeded property tests for every pair of shapes. `PRALL_ROUNDS=100 cargo test -p prall-proof` runs more cases.

mod casts;
mod distances;
mod peer;
mod samples;
