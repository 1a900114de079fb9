//! The command, run as a user's script would run it.

mod command;
mod compare;
mod inspect;
mod outputs;
mod pictures;
mod query;
mod run;
mod worlds;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

/// A ball that bounces off a wall at time 0.5, and is back at the origin at time 1.
const BOUNCE: &str = r#"
dimensions = 2
time = 1
dt = 0.375

[[body]]
name = "wall"
shape = { type = "contour", points = [[2.5, -1], [2.5, 1]] }

[[body]]
name = "ball"
shape = { type = "ball", radius = 0.5 }
velocity = [4, 0]
mass = 2
"#;

/// The unit cube as an OBJ file, with its face at x = 1 last.
const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nv 1 1 1
f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";

/// A working directory for the test that is running.
struct Folder(PathBuf);

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let test = std::thread::current().name().expect("tests have names").replace("::", "-");
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(test);
        let _ = fs::remove_dir_all(&path);
        for (name, text) in files {
            fs::create_dir_all(path.join(name).parent().unwrap()).unwrap();
            fs::write(path.join(name), text).unwrap();
        }
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_prall"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, arguments: &str, input: &str) -> Outcome {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let done = child.wait_with_output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: done.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn succeed(&self, arguments: &str) -> Outcome {
        let outcome = self.feed(arguments, "");
        assert_eq!(outcome.status, 0, "{}", outcome.err);
        outcome
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("{arguments} --json")).out).unwrap()
    }

    #[track_caller]
    fn refuse(&self, arguments: &str, status: i32, expected: &str) {
        let outcome = self.feed(arguments, "");
        assert!(
            outcome.status == status && outcome.err.contains(expected),
            "{}: {}",
            outcome.status,
            outcome.err
        );
        assert_eq!(outcome.out, "");
    }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_near(actual: &Value, expected: &[f64], tolerance: f64) {
    let numbers = actual.as_array().map_or(std::slice::from_ref(actual), Vec::as_slice);
    let is_near = numbers.iter().zip(expected).all(|(a, b)| (a.as_f64().unwrap() - b).abs() <= tolerance);
    assert!(numbers.len() == expected.len() && is_near, "{actual}, expected {expected:?}");
}
