//! Runs the entrants of a case in turns, and times them.

use std::io;
use std::ops::Range;
use std::time::Instant;

use cpu_time::ThreadTime;

use crate::memory::Account;

/// One engine at work on one case.
pub trait Trial {
    /// Gets the next step's input ready. Not timed.
    fn prepare(&mut self) {}

    /// One step, or one batch of queries.
    fn step(&mut self) -> Counts;

    /// Judges the state after the last step. Not timed.
    fn quality(&self) -> Quality {
        Quality::default()
    }
}

/// A closure is a batch of queries, and returns how many of them found something.
impl<F: FnMut() -> usize> Trial for F {
    fn step(&mut self) -> Counts {
        Counts { found: self() as u64, ..Counts::default() }
    }
}

/// What a step did, as far as the engine tells.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub impacts: u64,
    pub pair_tests: u64,
    /// Bodies that exclusion left out.
    pub excluded: u64,
    /// Pairs that a rule skipped.
    pub skipped: u64,
    /// Bodies that reached the work limit.
    pub stalls: u64,
    /// Hits or pairs that queries found.
    pub found: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.impacts += other.impacts;
        self.pair_tests += other.pair_tests;
        self.excluded += other.excluded;
        self.skipped += other.skipped;
        self.stalls += other.stalls;
        self.found += other.found;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Quality {
    pub escapes: Option<usize>,
    /// As a share of the energy at the start.
    pub energy_change: Option<f64>,
    pub deepest_overlap: Option<f64>,
    /// Between the anchors of any joint, after any step.
    pub widest_gap: Option<f64>,
    pub asleep: Option<usize>,
    /// A hash of every bit of the result.
    pub fingerprint: Option<u64>,
}

/// What a time is divided by.
#[derive(Clone, Copy, PartialEq)]
pub enum Per {
    Step,
    Body,
    Impact,
    /// One of this many in a batch.
    Query(usize),
    Build,
}

pub struct Entrant {
    pub engine: &'static str,
    /// What sets it apart from other entrants with the same engine.
    pub variant: String,
    /// The number of moving bodies; 0 for queries.
    pub bodies: usize,
    /// The aim for its time, as a multiple of the first entrant's.
    pub at_most: Option<f64>,
    start: Box<dyn Fn() -> Box<dyn Trial>>,
}

impl Entrant {
    pub fn new<T: Trial + 'static>(engine: &'static str, start: impl Fn() -> T + 'static) -> Self {
        let start = Box::new(move || Box::new(start()) as Box<dyn Trial>);
        // Jolt has AVX2 in any build, and Box3D in none.
        let is_wide = cfg!(feature = "simd8") && ["Rapier", "Parry", "Box2D"].contains(&engine);
        let variant = if is_wide { format!("{engine} AVX2") } else { String::new() };
        Self { engine, variant, bodies: 0, at_most: None, start }
    }

    pub fn variant(self, variant: impl Into<String>) -> Self {
        Self { variant: variant.into(), ..self }
    }

    pub fn bodies(self, bodies: usize) -> Self {
        Self { bodies, ..self }
    }

    pub fn at_most(self, multiple: f64) -> Self {
        Self { at_most: Some(multiple), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Plan {
    /// Turns before the timing starts.
    pub warm_up: usize,
    pub turns: usize,
    /// Steps in a turn.
    pub steps: usize,
    /// For a scene that never settles into a steady state: it is run this many times, and each step counts with the
    /// least processor time that it took.
    pub whole_runs: Option<usize>,
}

impl Plan {
    /// The time that stands for the turns that count: the mean of a whole run, or else the median.
    pub fn typical(self, times: &[f64]) -> f64 {
        if self.whole_runs.is_some() { self.mean(times) } else { self.median(times) }
    }

    pub fn mean(self, times: &[f64]) -> f64 {
        let times = &times[self.timed(times.len())];
        times.iter().sum::<f64>() / times.len() as f64
    }

    /// Which of the turns that were taken count: those after the warm-up, or else the last.
    pub fn timed(self, taken: usize) -> Range<usize> {
        self.warm_up.min(taken - 1)..taken
    }

    /// The median over the turns that count, given the time of each from the start.
    pub fn median(self, times: &[f64]) -> f64 {
        let mut times = times[self.timed(times.len())].to_vec();
        times.sort_by(f64::total_cmp);
        0.5 * (times[(times.len() - 1) / 2] + times[times.len() / 2])
    }
}

/// What was measured for one entrant. Times are in seconds.
pub struct Outcome {
    pub engine: &'static str,
    pub variant: String,
    pub bodies: usize,
    pub at_most: Option<f64>,
    /// The mean within each turn from the start, so that work done only every few steps counts.
    pub turns: Vec<f64>,
    pub worst_step: f64,
    pub peak_bytes: usize,
    /// The steps that were timed, and their sum.
    pub steps: usize,
    pub counts: Counts,
    pub quality: Quality,
}

impl Outcome {
    pub fn name(&self) -> &str {
        if self.variant.is_empty() { self.engine } else { &self.variant }
    }
}

struct Runner {
    trial: Box<dyn Trial>,
    account: Account,
    turns: Vec<Turn>,
}

#[derive(Default)]
struct Turn {
    /// Of each step.
    times: Vec<f64>,
    counts: Counts,
}

impl Turn {
    fn time(&self) -> f64 {
        self.times.iter().sum()
    }
}

impl Runner {
    fn start(entrant: &Entrant) -> Self {
        let mut account = Account::default();
        let trial = account.charge(&entrant.start);
        Self { trial, account, turns: Vec::new() }
    }

    fn time_spent(&self) -> f64 {
        self.turns.iter().map(Turn::time).sum()
    }

    fn take_turn(&mut self, plan: Plan) {
        let mut turn = Turn::default();
        for _ in 0..plan.steps {
            self.trial.prepare();
            let (counts, time) = self.account.charge(|| {
                if plan.whole_runs.is_some() {
                    let start = ThreadTime::now();
                    (self.trial.step(), start.elapsed())
                } else {
                    let start = Instant::now();
                    (self.trial.step(), start.elapsed())
                }
            });
            turn.times.push(time.as_secs_f64());
            turn.counts += counts;
        }
        self.turns.push(turn);
    }

    /// Every engine here is deterministic, so the runs differ only in what disturbed them.
    fn keep_least_times(&mut self, earlier: &[Turn]) {
        let times = self.turns.iter_mut().flat_map(|turn| &mut turn.times);
        times
            .zip(earlier.iter().flat_map(|turn| &turn.times))
            .for_each(|(time, other)| *time = time.min(*other));
    }

    fn finish(self, entrant: Entrant, plan: Plan, per: Per) -> Outcome {
        let units = |turn: &Turn| match per {
            Per::Step | Per::Build => plan.steps,
            Per::Body => plan.steps * entrant.bodies,
            Per::Query(batch) => plan.steps * batch,
            Per::Impact => turn.counts.impacts.max(1) as usize,
        };
        let timed = &self.turns[plan.timed(self.turns.len())];
        let mut counts = Counts::default();
        timed.iter().for_each(|turn| counts += turn.counts);
        Outcome {
            turns: self.turns.iter().map(|turn| turn.time() / units(turn) as f64).collect(),
            worst_step: timed.iter().flat_map(|turn| &turn.times).copied().fold(0.0, f64::max),
            peak_bytes: self.account.peak(),
            steps: timed.len() * plan.steps,
            counts,
            quality: self.trial.quality(),
            engine: entrant.engine,
            variant: entrant.variant,
            bodies: entrant.bodies,
            at_most: entrant.at_most,
        }
    }
}

/// An entrant takes no more turns once its steps have taken `limit` seconds. `pause` is called after each round.
pub fn race(
    entrants: Vec<Entrant>,
    plan: Plan,
    per: Per,
    limit: f64,
    mut pause: impl FnMut() -> io::Result<()>,
) -> io::Result<Vec<Outcome>> {
    let mut runners = Vec::<Runner>::new();
    for _ in 0..plan.whole_runs.unwrap_or(1) {
        let earlier: Vec<_> = runners.drain(..).map(|runner| runner.turns).collect();
        runners.extend(entrants.iter().map(Runner::start));
        // Taking turns spreads any change in the machine's speed over all entrants.
        for _ in 0..plan.warm_up + plan.turns {
            for runner in runners.iter_mut().filter(|runner| runner.time_spent() < limit) {
                runner.take_turn(plan);
            }
            pause()?;
        }
        runners.iter_mut().zip(earlier).for_each(|(runner, earlier)| runner.keep_least_times(&earlier));
    }
    Ok(runners.into_iter().zip(entrants).map(|(runner, entrant)| runner.finish(entrant, plan, per)).collect())
}
