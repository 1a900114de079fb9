//! Imports a level and says what it holds: `cargo run -p prall-scene --example level -- FILE [ONLY]...`

use std::process::ExitCode;

use prall::{D2, D3};
use prall_scene::import::{self, Content, Options, Solid};
use prall_scene::inspect;

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().unwrap_or_default();
    match describe(&path, &Options::new().only(arguments).solid(true)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn describe(path: &str, options: &Options) -> Result<(), import::Error> {
    let level = import::load(path, options)?;
    for warning in &level.warnings {
        eprintln!("warning: {warning}");
    }
    match &level.content {
        Content::Mesh(mesh) => {
            let report = inspect::mesh(&mesh.vertices, &mesh.triangles);
            println!("{} triangles with an area of {:.6}", report.triangles, report.area);
            println!(
                "{} holes, {} flipped and {} degenerate faces",
                report.holes.len(),
                report.flipped.len(),
                report.degenerate.len()
            );
            println!("watertight: {}", report.watertight);
            println!("{:.6?}", level.shape::<D3>()?.bounds(&prall::Pose::IDENTITY));
        }
        Content::Drawing(drawing) => {
            let area: f64 = drawing.solids.iter().map(Solid::area).sum();
            println!(
                "{} contours, and {} solids with an area of {area:.3}",
                drawing.contours.len(),
                drawing.solids.len()
            );
            println!("{:.3?}", level.shape::<D2>()?.bounds(&prall::Pose::IDENTITY));
        }
    }
    Ok(())
}
