//! Runs the same scenes through prall and its peers. `docs/performance.md` describes the method.

mod cases;
mod engines;
mod judge;
mod memory;
mod options;
mod partner;
mod race;
mod random;
mod report;
mod scene;
mod scene_file;
mod simulation;

use std::error::Error;
use std::io::{Write, stdout};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use cases::Case;
use engines::ENGINES;
use options::{HELP, Options};
use partner::Partner;
use race::{Entrant, Outcome};
use report::{Page, Standing};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let options = Options::from_env()?;
    if options.help {
        return Ok(write!(stdout(), "{HELP}")?);
    }
    let cases = choose(&options)?;
    if options.list {
        return Ok(write!(stdout(), "{}", report::list(&cases))?);
    }
    if options.in_turns {
        return serve(cases[0].clone(), &options);
    }
    // Bad files are refused now, not after minutes of measuring.
    let page = options.update.as_deref().map(Page::open).transpose()?;
    if options.mesh.is_some() {
        cases
            .iter()
            .filter(|case| case.name == "dungeon")
            .try_for_each(|case| (case.entrants)().map(drop))?;
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: times mean nothing without --release");
    }

    let mut standings = Vec::new();
    for case in cases {
        standings.extend(measure(case, &options)?);
    }
    if standings.is_empty() {
        return Err("none of the chosen engines takes part in the chosen cases".into());
    }
    writeln!(
        stdout(),
        "{}",
        if options.json { report::json(&standings) } else { report::markdown(&standings) }
    )?;
    Ok(page.map_or(Ok(()), |page| page.update(&report::summary(&standings), &report::chart(&standings)))?)
}

fn choose(options: &Options) -> Result<Vec<Case>, String> {
    let is_called = |case: &Case, name: &String| case.name == *name || case.group.name() == name;
    let mut cases = cases::all(options);
    let mut files = Vec::new();
    for name in options.names.iter().filter(|name| !cases.iter().any(|case| is_called(case, name))) {
        if !Path::new(name).exists() {
            return Err(format!("there is no case, group or file {name:?}; --list shows the cases"));
        }
        files.extend(cases::in_path(Path::new(name), options.runs)?);
    }
    cases.retain(|case| options.names.is_empty() || options.names.iter().any(|name| is_called(case, name)));
    cases.extend(files);
    cases.retain(|case| options.dimension.is_none_or(|dimension| dimension == case.dimension));
    if cases.is_empty() { Err("none of these cases has that dimension".into()) } else { Ok(cases) }
}

fn is_chosen(entrant: &Entrant, options: &Options) -> bool {
    options.engines.is_empty() || options.engines.contains(&entrant.engine)
}

/// None if no chosen engine takes part.
fn measure(case: Case, options: &Options) -> Result<Option<Standing>, Box<dyn Error>> {
    let start = Instant::now();
    let mut entrants = (case.entrants)()?;
    let program =
        options.partner.as_ref().filter(|_| entrants.iter().any(|entrant| entrant.engine != "prall"));
    let mut partner = program.map(|program| Partner::start(program, &case, options)).transpose()?;
    entrants.retain(|entrant| is_chosen(entrant, options));
    let pause = || partner.as_mut().map_or(Ok(()), Partner::take_turn);
    let mut outcomes = race::race(entrants, case.plan, case.per, options.limit, pause)?;
    outcomes.extend(partner.map(Partner::finish).transpose()?.into_iter().flatten());
    if outcomes.is_empty() {
        return Ok(None);
    }
    outcomes.sort_by_key(|outcome| ENGINES.iter().position(|&(name, _)| name == outcome.engine));
    let time = |outcome: &Outcome| report::duration(case.plan.typical(&outcome.turns));
    let times: Vec<_> =
        outcomes.iter().map(|outcome| format!("{} {}", outcome.name(), time(outcome))).collect();
    let took = start.elapsed().as_secs_f64();
    eprintln!("{} {}D: {} (took {took:.1} s)", case.name, case.dimension, times.join(", "));
    Ok(Some(Standing { case, outcomes }))
}

/// Runs the peers of one case as another process's partner.
fn serve(case: Case, options: &Options) -> Result<(), Box<dyn Error>> {
    partner::wait()?;
    let mut peers = (case.entrants)()?;
    peers.retain(|entrant| entrant.engine != "prall" && is_chosen(entrant, options));
    let outcomes = race::race(peers, case.plan, case.per, options.limit, partner::hand_back)?;
    Ok(writeln!(stdout(), "{}", report::json(&[Standing { case, outcomes }]))?)
}
