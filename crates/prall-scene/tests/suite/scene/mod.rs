//! Scene files: reading, saving, building and refusing.

mod building;
mod joints;
mod materials;
mod refusals;
mod snapshots;
mod swarms;
mod text;

use prall_scene::{Scene, SceneDimension, Simulation, Syntax};

fn parse(text: &str) -> Scene {
    Scene::parse(text, Syntax::Toml).unwrap_or_else(|error| panic!("{error}"))
}

fn build<D: SceneDimension>(text: &str) -> Simulation<D> {
    parse(&format!("dimensions = {}\n{text}", D::AXES)).build().unwrap_or_else(|error| panic!("{error}"))
}
