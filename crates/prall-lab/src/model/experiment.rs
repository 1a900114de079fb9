//! A scene, its one or two runs, and their past.

use std::collections::VecDeque;
use std::rc::Rc;

use prall::{Aabb, BodyId, D3, Method, Motion, Vector, World};
use prall_scene::{Loader, Scene, SceneDimension, Simulation};

use super::record::Record;
use super::{Error, Figure, Run};

/// The past is kept as whole worlds: at most this many, with at most this many bodies and impacts in all.
const MOMENTS: usize = 1000;
const MOMENT_ITEMS: usize = 300_000;
/// Up to this many moving bodies all have an arrow and a trail. Of more, only the selected one does.
const FEW: usize = 4;

pub struct Experiment<D: SceneDimension> {
    /// The start and the settings: what a reset returns to and what is saved.
    pub(super) scene: Scene,
    loader: Loader<D>,
    /// `scene`, built.
    pub(super) start: Simulation<D>,
    /// The method of a second run beside the first.
    rival: Option<Method>,
    limits_hits: bool,
    pub runs: Vec<Run<D>>,
    /// One for each run.
    pub records: Vec<Record>,
    pub(super) selected: Option<BodyId>,
    /// The moving bodies, unless there are more than [`FEW`].
    few: Vec<BodyId>,
    first_moving: usize,
    room_figures: Vec<Figure<D>>,
    /// By a body's index.
    figures: Vec<Rc<Figure<D>>>,
    /// Of the scene's start.
    pub bounds: Aabb<D3>,
    past: VecDeque<Moment<D>>,
    /// Counts changes to the settings.
    pub revision: u64,
    /// Counts changes of any kind, for caches of pictures.
    pub stamp: u64,
}

struct Moment<D: SceneDimension> {
    runs: Vec<Run<D>>,
    revision: u64,
    items: usize,
}

impl<D: SceneDimension> Experiment<D> {
    pub fn new(scene: Scene) -> Result<Self, Error> {
        let mut loader = Loader::new(&scene);
        let start = scene.build_with(&mut loader)?;
        let mut experiment = Self {
            selected: None,
            few: Vec::new(),
            first_moving: 0,
            room_figures: Vec::new(),
            bounds: bounds(&start.world),
            scene,
            loader,
            start,
            rival: None,
            limits_hits: true,
            runs: Vec::new(),
            records: Vec::new(),
            figures: Vec::new(),
            past: VecDeque::new(),
            revision: 0,
            stamp: 0,
        };
        experiment.make_figures();
        experiment.begin()?;
        Ok(experiment)
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The names, the importers' warnings, and the world at its start.
    pub fn start(&self) -> &Simulation<D> {
        &self.start
    }

    pub fn name(&self, id: BodyId) -> &str {
        Some(self.start.name(id)).filter(|name| !name.is_empty()).unwrap_or("closed portal")
    }

    pub fn figure(&self, id: BodyId) -> &Figure<D> {
        &self.figures[id.index()]
    }

    pub fn room_figures(&self) -> &[Figure<D>] {
        &self.room_figures
    }

    /// The index of the first body that is not fixed.
    pub fn first_moving(&self) -> usize {
        self.first_moving
    }

    /// The bodies that have an arrow and a trail.
    pub fn prominent(&self) -> impl Iterator<Item = BodyId> {
        self.few.iter().copied().chain(self.selected.filter(|_| self.few.is_empty()))
    }

    /// The diagonal of the scene.
    pub fn size(&self) -> f64 {
        2.0 * self.bounds.half_extents().length()
    }

    pub fn selected(&self) -> Option<BodyId> {
        self.selected
    }

    /// From now on only this body's impacts are shown.
    pub fn select(&mut self, body: Option<BodyId>) {
        if body != self.selected {
            self.selected = body;
            self.forget_paths();
        }
    }

    pub fn rival(&self) -> Option<Method> {
        self.rival
    }

    /// Starts again, with or without a second run.
    pub fn set_rival(&mut self, rival: Option<Method>) -> Result<(), Error> {
        self.rival = rival;
        self.reset()
    }

    pub fn limits_hits(&self) -> bool {
        self.limits_hits
    }

    pub fn set_limits_hits(&mut self, on: bool) -> Result<(), Error> {
        self.limits_hits = on;
        self.revision += 1;
        self.carry_over()
    }

    /// Changes settings or fixed geometry. The bodies go on from where they are.
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene)) -> Result<(), Error> {
        let dt = self.scene.dt;
        let outcome = self.rebuild(change);
        if self.scene.is_snapshot() && self.scene.dt == dt {
            return Err("A snapshot keeps its settings. Only the step length can be changed.".into());
        }
        outcome.and_then(|()| self.carry_over())
    }

    /// Changes anything, and starts again.
    pub fn edit_start(&mut self, change: impl FnOnce(&mut Scene)) -> Result<(), Error> {
        self.rebuild(change)?;
        self.bounds = bounds(&self.start.world);
        self.selected
            .take_if(|id| self.start.world.get(*id).is_none_or(|body| body.motion() == Motion::Fixed));
        self.begin()
    }

    pub fn reset(&mut self) -> Result<(), Error> {
        self.edit_start(|_| ())
    }

    /// Steps every run, and leaves it to the caller which of the impacts to show.
    pub fn step(&mut self) -> Result<(), Error> {
        self.stamp += 1;
        for (run, record) in self.runs.iter_mut().zip(&mut self.records) {
            let step = run.steps + 1;
            run.step(self.scene.dt, self.selected, |body, centre| {
                record.note_impact(step, body, centre.to_3d())
            })?;
            record.note_step(run);
        }
        Ok(())
    }

    /// Keeps this moment for [`go_back`](Self::go_back).
    pub fn remember(&mut self) {
        let items = self.runs.iter().map(|run| run.world.len() + run.hits.len()).sum();
        let mut total = items + self.past.iter().map(|moment| moment.items).sum::<usize>();
        while (total > MOMENT_ITEMS || self.past.len() >= MOMENTS)
            && let Some(oldest) = self.past.pop_front()
        {
            total -= oldest.items;
        }
        self.past.push_back(Moment { runs: self.runs.clone(), revision: self.revision, items });
    }

    pub fn can_go_back(&self) -> bool {
        !self.past.is_empty()
    }

    /// Puts the bodies back, and keeps today's settings: the same step can be tried another way.
    pub fn go_back(&mut self) -> Result<(), Error> {
        let Some(moment) = self.past.pop_back() else { return Ok(()) };
        self.runs = moment.runs;
        self.stamp += 1;
        self.runs.iter().zip(&mut self.records).for_each(|(run, record)| record.rewind(run));
        if moment.revision == self.revision { Ok(()) } else { self.carry_over() }
    }

    pub(super) fn forget_paths(&mut self) {
        self.stamp += 1;
        let prominent: Vec<_> = self.prominent().collect();
        for (run, record) in self.runs.iter_mut().zip(&mut self.records) {
            run.forget_impacts();
            record.start_trails(run, &prominent);
            record.sample(run);
        }
    }

    /// A change that the scene refuses leaves everything as it was.
    fn rebuild(&mut self, change: impl FnOnce(&mut Scene)) -> Result<(), Error> {
        let mut scene = self.scene.clone();
        change(&mut scene);
        let mut start = scene.build_with(&mut self.loader)?;
        // The loader tells the importers' warnings only once.
        start.warnings = std::mem::take(&mut self.start.warnings);
        self.start = start;
        self.scene = scene;
        self.revision += 1;
        self.stamp += 1;
        self.make_figures();
        Ok(())
    }

    fn begin(&mut self) -> Result<(), Error> {
        self.runs = self.fresh_worlds()?.into_iter().map(Run::new).collect();
        self.records = self.runs.iter().map(|_| Record::default()).collect();
        let moving = self.start.world.bodies().filter(|(_, body)| body.motion() != Motion::Fixed);
        self.few = moving.map(|(id, _)| id).take(FEW + 1).collect();
        self.first_moving = self.few.first().map_or(0, |id| id.index());
        if self.few.len() > FEW {
            self.few.clear();
        }
        self.room_figures =
            self.start.world.rooms().map(|(_, room)| Figure::new(room.shape(), 0.0)).collect();
        self.forget_paths();
        self.past.clear();
        Ok(())
    }

    fn carry_over(&mut self) -> Result<(), Error> {
        let worlds = self.fresh_worlds()?;
        self.runs.iter_mut().zip(worlds).try_for_each(|(run, world)| run.move_into(world))
    }

    fn fresh_worlds(&self) -> Result<Vec<World<D>>, Error> {
        let mut first = self.start.world.clone();
        if !self.limits_hits {
            for &id in self.start.ids() {
                first.set_target(id, None)?;
                first.set_aimed_by(id, None)?;
            }
        }
        let second = self.rival.map(|method| {
            let mut second = first.clone();
            second.set_method(method);
            second
        });
        Ok([first].into_iter().chain(second).collect())
    }

    /// Shares a figure with the body before, as in a swarm, or with the same body before an edit.
    fn make_figures(&mut self) {
        let plane_reach = self.size() * if D::AXES == 2 { 100.0 } else { 0.75 };
        let old = std::mem::take(&mut self.figures);
        for (id, body) in self.start.world.bodies() {
            let mut known = old.get(id.index()).into_iter().chain(self.figures.last());
            let figure = known.find(|figure| figure.shape == *body.shape()).cloned();
            let figure = figure.unwrap_or_else(|| Rc::new(Figure::new(body.shape(), plane_reach)));
            self.figures.resize(id.index() + 1, figure);
        }
    }
}

/// A plane counts by its origin, and gets room for things to happen on it.
fn bounds<D: SceneDimension>(world: &World<D>) -> Aabb<D3> {
    let bodies = world.bodies().map(|(_, body)| (body.shape(), body.pose()));
    let rooms = world.rooms().map(|(_, room)| (room.shape(), room.pose()));
    let (mut points, mut has_plane) = (Vec::new(), false);
    for (shape, pose) in bodies.chain(rooms) {
        let bounds = shape.bounds(&pose);
        let is_finite = bounds.half_extents().to_3d().is_finite();
        has_plane |= !is_finite;
        points
            .extend(if is_finite { [bounds.min, bounds.max] } else { [pose.position; 2] }.map(Vector::to_3d));
    }
    let bounds = Aabb::<D3>::from_points(points).unwrap_or(Aabb::from_centre([0.0; 3], [0.0; 3]));
    let longest = bounds.half_extents().max_element();
    let least = if longest > 0.0 { longest * if has_plane { 0.6 } else { 0.05 } } else { 5.0 };
    Aabb::from_centre(bounds.centre(), bounds.half_extents().max(D::Vector::splat(least).to_3d()))
}
