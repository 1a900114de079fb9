//! Everything that can be measured, in the order of the tables.

mod busy;
mod cliffs;
mod dungeon;
mod files;
mod gas;
mod jointed;
mod limits;
mod props;
mod queries;
mod rules;
mod scenes;
mod threads;

use std::rc::Rc;

use prall::{D2, D3};

pub use self::files::in_path;
use crate::engines::{Prall, peers};
use crate::options::Options;
use crate::race::{Entrant, Per, Plan};
use crate::scene::Scene;
use crate::simulation::Simulation;

/// The cases that share a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Gas,
    Scenes,
    Busy,
    Cliffs,
    Jointed,
    Files,
    Queries,
    Rules,
    Threads,
    Limits,
}

impl Group {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gas => "gas",
            Self::Scenes => "scenes",
            Self::Busy => "busy",
            Self::Cliffs => "cliffs",
            Self::Jointed => "jointed",
            Self::Files => "files",
            Self::Queries => "queries",
            Self::Rules => "rules",
            Self::Threads => "threads",
            Self::Limits => "limits",
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Gas => "The gas",
            Self::Scenes => "Other scenes",
            Self::Busy => "Busy scenes",
            Self::Cliffs => "Cliffs",
            Self::Jointed => "Joints",
            Self::Files => "Scene files",
            Self::Queries => "Queries",
            Self::Rules => "Exclusion rules and rooms",
            Self::Threads => "Two threads",
            Self::Limits => "Scale, sleep and uneven worlds",
        }
    }
}

/// What an aim asks for besides time.
#[derive(Clone, Copy, PartialEq)]
pub enum Proviso {
    /// Peers that let bodies escape give way to those that do not.
    PeerContains,
    /// prall's deepest overlap is no deeper than the peer's.
    NoDeeper,
    /// prall's widest gap in a joint is no wider than the peer's.
    NoWider,
    BytesPerBody(usize),
    SameBits,
}

/// The aim for prall's slowest step: at most a multiple of the fastest peer's, plus an allowance in seconds.
#[derive(Clone, Copy)]
pub struct WorstStep {
    pub multiple: f64,
    pub allowance: f64,
}

#[derive(Clone)]
pub struct Case {
    pub group: Group,
    /// For the command line. The 2D and 3D cases share it.
    pub name: String,
    pub title: String,
    pub dimension: usize,
    pub plan: Plan,
    pub per: Per,
    /// The aim: how many times faster than the fastest peer prall should be.
    pub lead: Option<f64>,
    pub worst_step: Option<WorstStep>,
    pub proviso: Option<Proviso>,
    /// Builds the scene only if the case is run. The first entrant is the one that the others are compared with.
    pub entrants: Rc<dyn Fn() -> Result<Vec<Entrant>, String>>,
}

impl Case {
    fn new(group: Group, name: &str, title: impl Into<String>, dimension: usize) -> Self {
        Self {
            group,
            name: name.into(),
            title: title.into(),
            dimension,
            plan: Plan { warm_up: 1, turns: 9, steps: 30, whole_runs: None },
            per: Per::Step,
            lead: None,
            worst_step: None,
            proviso: None,
            entrants: Rc::new(|| Ok(Vec::new())),
        }
    }

    fn plan(self, warm_up: usize, turns: usize, steps: usize) -> Self {
        Self { plan: Plan { warm_up, turns, steps, whole_runs: None }, ..self }
    }

    /// Times every one of these steps, in turns of up to half a second at 60 Hz.
    fn whole_run(self, steps: usize, runs: usize) -> Self {
        let per_turn = (1..=30).rev().find(|&per_turn| steps.is_multiple_of(per_turn)).unwrap_or(1);
        Self {
            plan: Plan { warm_up: 0, turns: steps / per_turn, steps: per_turn, whole_runs: Some(runs) },
            ..self
        }
    }

    fn worst_within(self, multiple: f64, allowance: f64) -> Self {
        Self { worst_step: Some(WorstStep { multiple, allowance }), ..self }
    }

    fn per(self, per: Per) -> Self {
        Self { per, ..self }
    }

    fn lead(self, lead: f64) -> Self {
        Self { lead: Some(lead), ..self }
    }

    fn provided(self, proviso: Proviso) -> Self {
        Self { proviso: Some(proviso), ..self }
    }

    fn between(self, entrants: impl Fn() -> Vec<Entrant> + 'static) -> Self {
        Self { entrants: Rc::new(move || Ok(entrants())), ..self }
    }

    fn against_peers(self, scene: impl Fn() -> Scene + 'static) -> Self {
        self.between(move || everyone(scene()))
    }
}

/// Full size, or the small one that only shows that everything runs.
#[derive(Clone, Copy)]
struct Size {
    quick: bool,
}

impl Size {
    fn of(self, full: usize) -> usize {
        if self.quick { full / 50 } else { full }
    }
}

pub fn all(options: &Options) -> Vec<Case> {
    let size = Size { quick: options.quick };
    let mut cases = gas::cases(size);
    cases.extend(scenes::cases(size, options.mesh.clone()));
    cases.extend(busy::large_cases(size));
    cases.extend(busy::cases(size, options.runs));
    cases.extend(cliffs::cases(options.runs));
    cases.extend(jointed::cases(size, options.runs));
    cases.extend(queries::cases(size));
    cases.extend(rules::cases::<D2>(size));
    cases.extend(rules::cases::<D3>(size));
    cases.extend(threads::cases(size));
    cases.extend(limits::cases(size));
    if options.quick {
        cases.iter_mut().for_each(|case| case.plan.turns = 1);
    }
    cases
}

fn prall_with_threads(scene: &Rc<Scene>, threads: usize) -> Entrant {
    match scene.dimension {
        2 => Simulation::<Prall<D2>>::entrant(scene, move |run| run.engine.world.set_threads(threads)),
        _ => Simulation::<Prall<D3>>::entrant(scene, move |run| run.engine.world.set_threads(threads)),
    }
}

fn prall_alone(scene: Scene) -> Entrant {
    prall_with_threads(&Rc::new(scene), 1)
}

fn everyone(scene: Scene) -> Vec<Entrant> {
    let scene = Rc::new(scene);
    [prall_with_threads(&scene, 1)].into_iter().chain(peers(&scene)).collect()
}
