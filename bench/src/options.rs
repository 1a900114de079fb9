//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use lexopt::prelude::*;

use crate::engines::ENGINES;

pub const HELP: &str = "\
Runs the same scenes through prall and its peers, and prints Markdown tables.

Usage: prall-bench [OPTIONS] [CASE, GROUP, SCENE FILE or FOLDER]...

  -l, --list           List the groups and cases
  -d, --dimension N    Only 2D or only 3D
  -e, --engine NAME    Only this engine; may be repeated
      --quick          A fiftieth of the size, to see that everything runs
      --mesh FILE      An OBJ level for the dungeon case, in place of the generated one
      --limit SECONDS  Give an entrant no more turns once its steps have taken this long [default: 10]
      --runs N         Run busy scenes, cliffs and files this often, and keep each step's least time [default: 3]
      --with PROGRAM   Let the peers of another build of this program take part too
      --json           Print JSON
      --update FILE    Also replace the tables in this page, and write its chart beside it
  -h, --help           Print this
";

#[derive(Default)]
pub struct Options {
    pub names: Vec<String>,
    pub dimension: Option<usize>,
    pub engines: Vec<&'static str>,
    pub quick: bool,
    pub mesh: Option<PathBuf>,
    pub limit: f64,
    pub runs: usize,
    pub partner: Option<PathBuf>,
    /// Whether this process is another's partner.
    pub in_turns: bool,
    pub json: bool,
    pub update: Option<PathBuf>,
    pub list: bool,
    pub help: bool,
}

impl Options {
    pub fn from_env() -> Result<Self, lexopt::Error> {
        let mut options = Self { limit: 10.0, runs: 3, ..Self::default() };
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Value(name) => options.names.push(name.string()?),
                Short('d') | Long("dimension") => {
                    options.dimension = Some(parser.value()?.parse_with(dimension)?)
                }
                Short('e') | Long("engine") => options.engines.push(parser.value()?.parse_with(engine)?),
                Long("quick") => options.quick = true,
                Long("mesh") => options.mesh = Some(parser.value()?.into()),
                Long("limit") => options.limit = parser.value()?.parse_with(seconds)?,
                Long("runs") => options.runs = parser.value()?.parse::<NonZeroUsize>()?.get(),
                Long("with") => options.partner = Some(parser.value()?.into()),
                Long("in-turns") => options.in_turns = true,
                Long("json") => options.json = true,
                Long("update") => options.update = Some(parser.value()?.into()),
                Short('l') | Long("list") => options.list = true,
                Short('h') | Long("help") => options.help = true,
                _ => return Err(argument.unexpected()),
            }
        }
        let is_missing = |name: &&str| ENGINES.contains(&(name, false));
        match options.engines.iter().copied().find(is_missing) {
            Some(name) if options.partner.is_none() && !options.in_turns => {
                Err(format!("for {name}, build with --features {}", name.to_lowercase()).into())
            }
            _ => Ok(options),
        }
    }
}

fn dimension(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|axes| [2, 3].contains(axes)).ok_or("the dimension is 2 or 3")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&seconds| seconds > 0.0).ok_or("the limit is a positive number of seconds")
}

fn engine(text: &str) -> Result<&'static str, String> {
    let names = ENGINES.map(|(name, _)| name);
    let name = names.into_iter().find(|name| name.eq_ignore_ascii_case(text));
    name.ok_or_else(|| format!("the engines are {}", names.join(", ")))
}
