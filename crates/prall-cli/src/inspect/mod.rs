//! `prall inspect`: what a file holds, and what is wrong with it.

mod findings;

mod present;
mod surfaces;

use std::io::Write;

use prall::{D2, D3};
use prall_scene::SceneDimension;

use crate::arguments::Inspect;
use crate::failure::Result;
use crate::json;
use crate::output::{self, Output};
use crate::picture::{Caption, Recording};
use crate::source::Source;
use findings::Findings;

pub fn inspect(arguments: &Inspect) -> Result {
    let source = Source::open(&arguments.file)?;
    match source.scene.dimensions {
        2 => inspect_in::<D2>(&source, arguments),
        _ => inspect_in::<D3>(&source, arguments),
    }
}

fn inspect_in<D: SceneDimension>(source: &Source, arguments: &Inspect) -> Result {
    let mut built = source.build::<D>()?;
    output::check(&[("--plot", &arguments.plot)], &built.inputs)?;
    let level = match &source.scene.bodies[..] {
        [only] if source.scene.is_bare_geometry() => built.loader.level(&only.shape)?,
        _ => None,
    };
    let simulation = &built.simulation;
    let findings = Findings::new(&source.scene, simulation, level.as_deref());

    let mut output = Output::standard();
    if arguments.json {
        json::write_line(&mut output, &findings)?;
    } else {
        findings.write_summary(&mut output, &source.title)?;
    }
    output.flush()?;
    findings.warn();
    if let Some(path) = &arguments.plot {
        let mut recording = Recording::new(simulation, None);
        recording.show_everything(&simulation.world);
        recording.add_guides(&simulation.world);
        findings.highlights().into_iter().for_each(|highlight| recording.highlight(highlight));
        recording.save(
            &simulation.world,
            &Caption { title: source.title.clone(), details: findings.verdict() },
            path,
        )?;
    }
    Ok(())
}
