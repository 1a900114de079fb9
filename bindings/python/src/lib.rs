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
mod response;
mod scene;
mod sectors;
mod shape;
mod simulation;
mod state;
mod table;
mod volume;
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
        response::{
            collide, collide_on_line, collision_plane, impulse, reflect, reflect_axis, reflect_lossy, split,
        },
        scene::Scene,
        sectors::Sectors,
        shape::Shape,
        simulation::Simulation,
        state::BodyState,
        volume::{BoundingSphere, Obb},
        world::{ViewerId, World, World2, World3},
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        crate::interpreter::watch_for_forks(module.py())
    }
}
