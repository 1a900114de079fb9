//! `prall inspect`: what a file holds, and what is wrong with it.

mod findings;
mod levels;
mod present;
mod surfaces;

use std::io::Write;

use prall::{D2, D3};
use prall_scene::SceneDimension;

use crate::arguments::Inspect;
use crate::failure::Result;
use crate::output::{self, Output};
use crate::picture::{Caption, Recording};
use crate::source::{Built, Source};
use crate::{json, text};
use findings::Findings;
use levels::Levels;

pub fn inspect(arguments: &Inspect) -> Result {
    let source = Source::open(&arguments.file, &arguments.choices)?;
    match source.scene.dimensions {
        2 => inspect_in::<D2>(&source, arguments),
        _ => inspect_in::<D3>(&source, arguments),
    }
}

fn inspect_in<D: SceneDimension>(source: &Source, arguments: &Inspect) -> Result {
    // A geometry file is judged by its walls as one shape, and listed as the level that it would be.
    let as_level = source.as_level();
    let listed = as_level.as_ref().map(Source::build_quietly::<D>);
    let has_walls = |built: &Built<D>| built.simulation.world.bodies().any(|(_, body)| !body.is_sensor());
    let source = match (&as_level, &listed) {
        (Some(level), Some(Ok(built))) if !has_walls(built) => level,
        _ => source,
    };
    let mut built = source.build::<D>()?;
    let listed = listed.and_then(|listed| {
        listed.inspect_err(|failure| text::warn(&format!("it cannot be a level: {}", failure.message()))).ok()
    });
    let further = listed.iter().flat_map(|listed| &listed.simulation.warnings);
    further
        .filter(|warning| !built.simulation.warnings.contains(warning))
        .for_each(|warning| text::warn(warning));
    output::check(&[("--plot", &arguments.plot)], &built.inputs)?;
    let level = match &source.scene.bodies[..] {
        [only] if source.scene.is_bare_geometry() => built.loader.level(&only.shape)?,
        _ => None,
    };
    let simulation = &built.simulation;
    let levels = Levels::new(listed.as_ref().map_or(simulation, |listed| &listed.simulation));
    let findings = Findings::new(&source.scene, simulation, level.as_deref(), levels);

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
