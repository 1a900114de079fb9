//! `prall run`.

mod events;
mod leaks;
mod progress;
mod report;
mod skipped;
mod trace;

use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Instant;

use prall::{BodyState, D2, D3, Dimension, Motion, World};
use prall_scene::{SceneDimension, Steps};

use crate::arguments::Run;
use crate::failure::{Failure, Result};
use crate::output::{self, Output};
use crate::picture::{Caption, PictureFormat, Recording};
use crate::source::{Built, Source};
use crate::text;
use leaks::LeakTest;
pub use progress::Progress;
use report::Totals;

pub fn run(arguments: &Run) -> Result {
    if streams_to_standard_output(arguments) + usize::from(arguments.json) > 1 {
        return Err(Failure::usage("only one of --json, --events and --trace can use standard output"));
    }
    if arguments.save.as_deref().is_some_and(output::is_standard) {
        return Err(Failure::usage("--save needs a file; it cannot use standard output"));
    }
    let source = Source::open(&arguments.scene, &arguments.choices)?;

    if source.scene.is_bare_geometry() && arguments.balls.is_none() {
        text::warn("nothing moves in a geometry file; release balls in it with --balls N");
    }
    match source.scene.dimensions {
        2 => run_in(source.build::<D2>()?, &source, arguments),
        _ => run_in(source.build::<D3>()?, &source, arguments),
    }
}

fn streams_to_standard_output(arguments: &Run) -> usize {
    arguments.events.iter().chain(&arguments.trace).filter(|path| output::is_standard(path)).count()
}

fn run_in<D: SceneDimension>(built: Built<D>, source: &Source, arguments: &Run) -> Result {
    let title = source.title.as_str();
    let Built { mut simulation, inputs, loader } = built;
    drop(loader);
    let Run { events, trace, plot, save, .. } = arguments;
    let outputs = [("--events", events), ("--trace", trace), ("--plot", plot), ("--save", save)];
    // A snapshot may be continued in place, because saving is atomic.
    let is_in_place = source.scene.is_snapshot() && save.as_ref() == Some(&arguments.scene);
    output::check(&outputs[..outputs.len() - usize::from(is_in_place)], &inputs)?;

    let (time, dt) = (arguments.time.unwrap_or(simulation.time), arguments.dt.unwrap_or(simulation.dt));
    let steps = Steps::new(time, dt)?;
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    simulation.world.set_threads(arguments.threads.unwrap_or(cores).get());
    if let Some(method) = arguments.method {
        simulation.world.set_method(method);
    }
    let release = |count| LeakTest::release(&mut simulation, count).map_err(|failure| failure.within(title));
    let mut leaks = arguments.balls.map(release).transpose()?;

    let mut events = events.as_deref().map(Output::create).transpose()?;
    let mut trace = trace.as_deref().map(trace::create::<D>).transpose()?;
    let is_animated = plot.as_deref().and_then(PictureFormat::of) == Some(PictureFormat::Gif);
    let mut recording =
        plot.as_ref().map(|_| Recording::new(&simulation, is_animated.then_some((steps.len(), dt))));
    let mut progress = Progress::new(steps.len(), streams_to_standard_output(arguments) == 0);
    let mut totals = Totals::new(&simulation.world);

    let start = simulation.world.time();
    for length in steps {
        let clock = Instant::now();
        let report = simulation.world.step(length)?;
        totals.add(report, clock.elapsed());
        if let Some(events) = &mut events {
            events::write(events, &simulation)?;
        }
        if let Some(trace) = &mut trace {
            trace::write(trace, &simulation, start + time.min(totals.steps as f64 * dt))?;
        }
        recording.iter_mut().for_each(|recording| recording.after_step(&simulation.world));
        leaks.iter_mut().for_each(|leaks| leaks.after_step(&simulation.world));
        progress.show(totals.steps);
    }
    drop(progress);
    events.iter_mut().chain(&mut trace).try_for_each(Output::flush)?;
    totals.time = start + time;
    totals.warn_of_limits();
    if let Some(path) = save {
        (simulation.time, simulation.dt) = (time, dt);
        simulation.save(path)?;
    }

    if let (Some(path), Some(mut recording)) = (plot, recording) {
        let mut details = totals.in_one_line(&simulation.world);
        if let Some(leaks) = &leaks {
            details = format!("{}, {details}", leaks.in_one_line());
            leaks.mark(&mut recording);
        }
        recording.add_guides(&simulation.world);
        recording.save(&simulation.world, &Caption { title: title.to_owned(), details }, path)?;
    }

    let mut output = Output::standard();
    if arguments.json {
        totals.write_json(&mut output, &simulation, leaks.as_ref())?;
    } else if streams_to_standard_output(arguments) == 0 {
        totals.write_summary(&mut output, title, &simulation)?;
        leaks.iter().try_for_each(|leaks| leaks.write_summary(&mut output))?;
        for path in [&arguments.events, &arguments.trace, plot, save].into_iter().flatten() {
            writeln!(output, "  wrote      {}", text::Plain(&path.to_string_lossy()))?;
        }
    }
    Ok(output.flush()?)
}

/// The origin of a moving body, within the wrap. The world itself keeps its centre of mass there.
fn reported_position<D: Dimension>(world: &World<D>, body: &BodyState<D>) -> D::Vector {
    world
        .wrap()
        .filter(|_| body.motion() != Motion::Fixed)
        .map_or(body.position(), |wrap| wrap.fold(body.position()))
}
