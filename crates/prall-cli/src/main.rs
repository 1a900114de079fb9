//! The `prall` command.

mod arguments;
mod compare;
mod failure;
mod inspect;
mod json;
mod output;
mod picture;
mod query;
mod run;
mod source;
mod text;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use prall_scene::Scene;

use arguments::{Arguments, Command};
use failure::{Failure, Result};
use output::Output;

fn main() -> ExitCode {
    let outcome = match Arguments::try_parse() {
        Ok(arguments) => execute(arguments.command),
        Err(help) if !help.use_stderr() => Output::print(&help.to_string()),
        Err(error) => {
            text::tell(&error.to_string());
            return ExitCode::from(2);
        }
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn execute(command: Command) -> Result {
    match command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Query { scene, choices } => query::serve(scene.as_deref(), &choices),
        Command::Inspect(arguments) => inspect::inspect(&arguments),
        Command::Compare(arguments) => compare::compare(&arguments),
        Command::Scenes { name: None } => list_scenes(),
        Command::Scenes { name: Some(name) } => Output::print(source::built_in_text(&name)?),
        Command::Schema => Output::print(&Scene::json_schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "prall", &mut script);
            Output::print(&String::from_utf8_lossy(&script))
        }
    }
}

fn list_scenes() -> Result {
    let mut output = Output::standard();
    let width = Scene::built_in_names().map(str::len).max().unwrap_or(0);
    for name in Scene::built_in_names() {
        let Scene { dimensions, description, .. } = Scene::built_in(name).expect("the name is listed");
        writeln!(output, "{name:width$}  {dimensions}D  {}", description.unwrap_or_default())?;
    }
    Ok(output.flush()?)
}
