//! `prall compare`.

mod row;
mod tunnelling;

use std::io::Write;
use std::time::Instant;

use prall::{BodyId, BodyState, D2, D3, Dimension, Filter, Method, Motion, Pose, Vector, World, query};
use prall_scene::{SceneDimension, Simulation, Steps};

use crate::arguments::Compare;
use crate::failure::Result;
use crate::output::{self, Output};
use crate::picture::{self, Exhibit, Highlight, Recording, theme};
use crate::run::Progress;
use crate::source::{Built, Source};
use crate::{json, text};
use row::Row;
use tunnelling::Tunnelling;

pub fn compare(arguments: &Compare) -> Result {
    let source = Source::open(&arguments.scene, &arguments.choices)?;
    match source.scene.dimensions {
        2 => compare_in::<D2>(&source, arguments),
        _ => compare_in::<D3>(&source, arguments),
    }
}

fn compare_in<D: SceneDimension>(source: &Source, arguments: &Compare) -> Result {
    let Built { mut simulation, inputs, .. } = source.build::<D>()?;
    output::check(&[("--plot", &arguments.plot)], &inputs)?;
    let (time, dt) = (arguments.time.unwrap_or(simulation.time), arguments.dt.unwrap_or(simulation.dt));
    let steps = Steps::new(time, dt)?;
    if let Some(factor) = arguments.speed {
        speed_up(&mut simulation.world, factor)?;
    }
    if simulation.world.bodies().all(|(_, body)| body.motion() != Motion::Dynamic) {
        text::warn("the scene has no dynamic body, so the methods have nothing to do");
    }

    let (mut rows, mut exhibits) = (Vec::new(), Vec::new());
    let mut progress = Progress::new(steps.len() * Method::ALL.len(), true);
    let mut done = 0;
    for &method in Method::ALL {
        let mut trial = Trial::new(&simulation, method, arguments.plot.is_some());
        for length in steps.clone() {
            trial.step(length)?;
            done += 1;
            progress.show(done);
        }
        let (row, exhibit) = trial.finish()?;
        rows.push(row);
        exhibits.extend(exhibit);
    }
    drop(progress);

    if let Some(path) = &arguments.plot {
        picture::save_side_by_side(&exhibits, path)?;
    }
    let mut output = Output::standard();
    if arguments.json {
        json::write_line(&mut output, &rows)?;
    } else {
        let (title, steps) = (text::Plain(&source.title), text::count(steps.len(), "step"));
        writeln!(output, "{title}: {}D, time {} in {steps}", D::AXES, text::number(time))?;
        row::write_table(&mut output, &rows)?;
        if let Some(path) = &arguments.plot {
            writeln!(output, "  wrote {}", text::Plain(&path.to_string_lossy()))?;
        }
    }
    Ok(output.flush()?)
}

fn speed_up<D: Dimension>(world: &mut World<D>, factor: f64) -> Result {
    let dynamic = world.bodies().filter(|(_, body)| body.motion() == Motion::Dynamic);
    for (id, velocity) in dynamic.map(|(id, body)| (id, body.velocity())).collect::<Vec<_>>() {
        world.set_velocity(id, velocity * factor)?;
    }
    Ok(())
}

/// The scene under one method, and what has been measured of it.
struct Trial<D: Dimension> {
    world: World<D>,
    row: Row,
    tunnelling: Tunnelling<D>,
    recording: Option<Recording<D>>,
    start_energy: f64,
    /// The scale of the energy's error in a scene that starts with none.
    most_kinetic_energy: f64,
}

impl<D: Dimension> Trial<D> {
    fn new(simulation: &Simulation<D>, method: Method, is_drawn: bool) -> Self {
        let mut world = simulation.world.clone();
        world.set_method(method);
        Self {
            row: Row::new(method),
            tunnelling: Tunnelling::new(&world),
            recording: is_drawn.then(|| Recording::new(simulation, None)),
            start_energy: world.energy(),
            most_kinetic_energy: 0.0,
            world,
        }
    }

    fn step(&mut self, length: f64) -> Result {
        let Self { world, row, tunnelling, .. } = self;
        let clock = Instant::now();
        let report = world.step_with(length, |collision| tunnelling.note(collision))?;
        row.step_seconds += clock.elapsed().as_secs_f64();
        row.count(report);
        row.deepest_overlap = row.deepest_overlap.max(deepest_overlap(world)?);
        tunnelling.after_step(world)?;
        self.recording.iter_mut().for_each(|recording| recording.after_step(world));
        if self.start_energy == 0.0 {
            let kinetic = world.bodies().map(|(_, body)| body.kinetic_energy()).sum();
            self.most_kinetic_energy = self.most_kinetic_energy.max(kinetic);
        }
        Ok(())
    }

    fn finish(self) -> Result<(Row, Option<Exhibit<D>>)> {
        let Self { world, mut row, tunnelling, recording, start_energy, most_kinetic_energy } = self;
        let crossings = tunnelling.finish(&world)?;
        row.tunnelled = crossings.len();
        let scale = start_energy.abs().max(most_kinetic_energy);
        row.energy_error = if scale > 0.0 { (world.energy() - start_energy).abs() / scale } else { 0.0 };
        let exhibit = recording.map(|mut recording| {
            let mut highlight = Highlight::new("tunnelled", theme::FAULT);
            highlight.rings = crossings.iter().map(|point| point.to_3d()).collect();
            recording.highlight(highlight);
            Exhibit { recording, world, caption: row.caption() }
        });
        Ok((row, exhibit))
    }
}

/// That of the body's image whose middle is nearest to the point, in a world that wraps.
fn pose_near<D: Dimension>(world: &World<D>, body: &BodyState<D>, point: D::Vector) -> Pose<D> {
    let pose = body.pose();
    let middle = body.shape().bounds(&pose).centre();
    let wrap = world.wrap().filter(|_| middle.length().is_finite());
    Pose {
        position: wrap
            .map_or(pose.position, |wrap| pose.position + (point + wrap.offset(point, middle) - middle)),
        ..pose
    }
}

/// Among the pairs that the world is to keep apart.
fn deepest_overlap<D: Dimension>(world: &World<D>) -> Result<f64> {
    let is_solid = |id: BodyId| world[id].one_way().is_none();
    let mut deepest = 0.0_f64;
    for ids in world.overlapping_pairs(&Filter::new())? {
        let [a, b] = ids.map(|id| &world[id]);
        let motions = [a.motion(), b.motion()];
        let is_skipped = !motions.contains(&Motion::Fixed) && ids.iter().any(|&id| world.is_excluded(id));
        if motions.contains(&Motion::Dynamic) && ids.into_iter().all(is_solid) && !is_skipped {
            let contacts =
                query::contacts(a.shape(), &a.pose(), b.shape(), &pose_near(world, b, a.centre()), 0.0)?;
            deepest = contacts.iter().fold(deepest, |deepest, contact| deepest.max(-contact.distance()));
        }
    }
    // Adding zero turns -0 into 0.
    Ok(deepest + 0.0)
}
