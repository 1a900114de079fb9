//! The native half of the Python package.
//!
//! What holds engine state is a class here. Plain descriptions and answers (`Body`, `Filter`, `RayHit`) are
//! Python classes in `python/prall`: `arguments` reads those and `records` makes them.

mod arguments;
mod collision;
mod error;
mod interpreter;
mod level;
mod mover;
mod numbers;
mod query;
mod records;
mod report;
mod scene;
mod shape;
mod simulation;
mod state;
mod table;
mod world;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        collision::Collision,
        mover::{Slide, drive, slide},
        query::{PairFinder, cast, contacts, contains, distance, nearest_point, overlap, ray, transform},
        report::Report,
        scene::Scene,
        shape::Shape,
        simulation::Simulation,
        state::BodyState,
        world::{ViewerId, World, World2, World3},
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        crate::interpreter::watch_for_forks(module.py())
    }
}
