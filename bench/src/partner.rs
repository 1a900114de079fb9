//! The peers of a second build of this program, which take turns with the entrants of the first.
//!
//! Rapier chooses its vector instructions when it is compiled, and so would prall in the same build. Two processes let
//! a plain prall meet the fastest Rapier. They pass a line to and fro, and only the one that holds it works.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::cases::Case;
use crate::options::Options;
use crate::race::Outcome;
use crate::report;

pub struct Partner {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Partner {
    pub fn start(program: &Path, case: &Case, options: &Options) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(["--in-turns", &case.name, "--dimension", &case.dimension.to_string()]);
        command.args(["--limit", &options.limit.to_string()]).args(options.quick.then_some("--quick"));
        command.args(["--runs", &options.runs.to_string()]);
        command.args(options.engines.iter().flat_map(|&engine| ["--engine", engine]));
        command.args(options.mesh.iter().flat_map(|mesh| [Path::new("--mesh"), mesh]));
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| io::Error::other(format!("cannot start {}: {error}", program.display())))?;
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { process, answers })
    }

    /// Lets its entrants take one turn each, and waits for them.
    pub fn take_turn(&mut self) -> io::Result<()> {
        self.wake()?;
        expect_line(&mut self.answers)
    }

    pub fn finish(mut self) -> io::Result<Vec<Outcome>> {
        self.wake()?;
        self.process.stdin = None;
        let mut text = String::new();
        self.answers.read_to_string(&mut text)?;
        self.process.wait()?;
        report::outcomes_from_json(&text).ok_or_else(out_of_step)
    }

    fn wake(&mut self) -> io::Result<()> {
        writeln!(self.process.stdin.as_ref().expect("it is piped")).map_err(|_| out_of_step())
    }
}

/// In the second build: waits for the first to hand over.
pub fn wait() -> io::Result<()> {
    expect_line(&mut io::stdin().lock())
}

/// In the second build: hands over to the first, and waits for the next turn.
pub fn hand_back() -> io::Result<()> {
    writeln!(io::stdout())?;
    wait()
}

fn expect_line(input: &mut impl BufRead) -> io::Result<()> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    if line == "\n" { Ok(()) } else { Err(out_of_step()) }
}

fn out_of_step() -> io::Error {
    io::Error::other("the other build has stopped, or is not from the same sources")
}
