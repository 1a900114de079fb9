//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, value_parser};
use prall::Method;

use crate::picture::PictureFormat;

/// Run, query, inspect and draw collision scenes in 2D and 3D.
#[derive(Parser)]
#[command(name = "prall", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const EXAMPLES: &str = "\
Examples:
  prall scenes                            List the built-in scenes
  prall run wedge --plot wedge.png        Run one and draw it
  prall scenes galton > mine.toml         Start a scene of your own
  prall inspect level.obj                 Look for holes in a level
  prall run level.obj --balls 500         See where balls get out of it

Exit status: 0 done, 1 bad input or failed output, 2 bad usage.";

#[derive(Subcommand)]
pub enum Command {
    /// Run a scene and say what happened
    #[command(after_help = RUN_EXAMPLES)]
    Run(Run),
    /// Answer geometric questions, one JSON object per line of standard input
    #[command(after_help = QUERY_EXAMPLES)]
    Query {
        /// The scene or geometry file that questions without `b` are put to
        scene: Option<PathBuf>,
        #[command(flatten)]
        choices: Choices,
    },
    /// Say what a scene or geometry file holds, and what is wrong with it
    #[command(after_help = INSPECT_EXAMPLES)]
    Inspect(Inspect),
    /// Run a scene under every method and measure the differences
    #[command(after_help = COMPARE_EXAMPLES)]
    Compare(Compare),
    /// List the built-in scenes, or print one
    #[command(after_help = "Example:\n  prall scenes galton > mine.toml")]
    Scenes {
        /// The scene to print as TOML
        name: Option<String>,
    },
    /// Print the JSON Schema of scene files, for editors
    #[command(after_help = "Example:\n  prall schema > scene.schema.json")]
    Schema,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(prall completions bash)")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

const RUN_EXAMPLES: &str = "\
Examples:
  prall run galton --plot galton.gif
  prall run table.toml --time 60 --dt 1/240 --json
  prall run table.toml --events impacts.jsonl --trace paths.csv
  prall run gas --time 5 --save half.prall && prall run half.prall --time 5
  prall run cave.svg --balls 200 --plot leaks.png";

const QUERY_EXAMPLES: &str = r#"The questions are distance, cast, ray, slide and sector.

Examples:
  echo '{"query": "ray", "origin": [5, 0.5], "direction": [1, 0]}' | prall query wedge
  prall query level.tmx < questions.jsonl > answers.jsonl"#;

const INSPECT_EXAMPLES: &str = "\
Examples:
  prall inspect dungeon.obj --plot faults.png
  prall inspect table.toml --json";

const COMPARE_EXAMPLES: &str = "\
Examples:
  prall compare wedge --time 0.2 --plot methods.png
  prall compare gas --speed 4 --json";

#[derive(Args)]
pub struct Run {
    /// A scene, geometry or snapshot file, or the name of a built-in scene
    pub scene: PathBuf,
    /// The time to run for, in place of the scene's; for a snapshot, the further time
    #[arg(long, value_name = "T", value_parser = time, allow_negative_numbers = true)]
    pub time: Option<f64>,
    /// The length of a step, such as 0.01 or 1/240, in place of the scene's
    #[arg(long, value_parser = step, allow_negative_numbers = true)]
    pub dt: Option<f64>,
    /// How collisions are found and resolved, in place of the scene's
    #[arg(long, value_name = "M", value_parser = method())]
    pub method: Option<Method>,
    /// Threads to use; never changes the result [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Print the full report as JSON
    #[arg(long)]
    pub json: bool,
    /// Stream events as JSON Lines, in time order; - is standard output
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
    /// Stream CSV, one row per moving body per step; - is standard output
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Draw the geometry, paths and impacts: .svg, .png or an animated .gif
    #[arg(long, value_name = "FILE", value_parser = picture())]
    pub plot: Option<PathBuf>,
    /// Release this many fast balls in the fixed geometry, and say where any get out
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub balls: Option<u32>,
    /// Write a snapshot of the final world, from which a later run goes on
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub choices: Choices,
}

#[derive(Args)]
pub struct Inspect {
    /// A scene, geometry or snapshot file, or the name of a built-in scene
    pub file: PathBuf,
    /// Print the findings as JSON
    #[arg(long)]
    pub json: bool,
    /// Draw it, with the faults marked: .svg, .png or .gif
    #[arg(long, value_name = "FILE", value_parser = picture())]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub choices: Choices,
}

#[derive(Args)]
pub struct Compare {
    /// A scene file, or the name of a built-in scene
    pub scene: PathBuf,
    /// The time to run for, in place of the scene's
    #[arg(long, value_name = "T", value_parser = time, allow_negative_numbers = true)]
    pub time: Option<f64>,
    /// The length of a step, such as 0.01 or 1/240, in place of the scene's
    #[arg(long, value_parser = step, allow_negative_numbers = true)]
    pub dt: Option<f64>,
    /// Multiply the first velocity of every dynamic body by this
    #[arg(long, value_name = "FACTOR", value_parser = step, allow_negative_numbers = true)]
    pub speed: Option<f64>,
    /// Print the rows as JSON
    #[arg(long)]
    pub json: bool,
    /// Draw the paths side by side: .svg, .png or a still .gif
    #[arg(long, value_name = "FILE", value_parser = picture())]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub choices: Choices,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "For a geometry file")]
pub struct Choices {
    /// Take only what has this name or class; * is a wildcard. May be repeated
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Leave out what has this name or class. May be repeated
    #[arg(long, value_name = "NAME")]
    pub except: Vec<String>,
    /// Fill the closed outlines of an SVG
    #[arg(long)]
    pub solid: bool,
    /// Make tiles without collision shapes solid
    #[arg(long)]
    pub cells: bool,
    /// Let the file use absolute paths and keep glTF buffers anywhere in this folder
    #[arg(long, value_name = "FOLDER")]
    pub root: Option<PathBuf>,
}

/// A finite number, or a fraction of two.
fn number(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|number| number.is_finite())
}

fn time(text: &str) -> Result<f64, &'static str> {
    number(text).filter(|&time| time >= 0.0).ok_or("must be a finite number that is not negative")
}

fn step(text: &str) -> Result<f64, &'static str> {
    number(text).filter(|&dt| dt > 0.0).ok_or("must be a positive finite number")
}

fn method() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.iter().map(|method| method.name()))
        .try_map(|name| name.parse::<Method>())
}

fn picture() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new()
        .try_map(|path| PictureFormat::of(&path).map(|_| path).ok_or("must end in .svg, .png or .gif"))
}
