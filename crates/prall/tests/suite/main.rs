//! The engine's tests through its public API, in one binary so that they build once.

mod bodies;
mod crowds;
mod curves;
mod editing;
mod flight;
mod heaps;
mod joints;
mod kit;
mod limits;
mod memory;
mod methods;
mod mover;
mod promises;
mod queries;
mod resting;
mod rigid;
mod search;
mod snapshots;
mod textbook;
mod worlds;
mod wrap;
