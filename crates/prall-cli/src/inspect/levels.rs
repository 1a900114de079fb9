//! What became what: the bodies, joints and markers of levels.

use std::io::{self, Write};

use prall::{Dimension, Motion, Vector};
use prall_scene::Simulation;
use prall_scene::import::Properties;
use serde::Serialize;

use crate::output::Output;
use crate::text::{Plain, number};

/// How many bodies, and how many markers, the summary spells out.
const LISTED: usize = 20;

#[derive(Default, Serialize)]
pub struct Levels<'a> {
    level: Vec<Body<'a>>,
    level_joints: Vec<Joint<'a>>,
    markers: Vec<Marker<'a>>,
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
    r#type: &'static str,
    a: Option<&'a str>,
    b: Option<&'a str>,
}

#[derive(Serialize)]
struct Body<'a> {
    name: &'a str,
    class: &'a str,
    motion: &'static str,
    sensor: bool,
    one_way: Option<Vec<f64>>,
    position: Vec<f64>,
    properties: &'a Properties,
}

#[derive(Serialize)]
struct Marker<'a> {
    name: &'a str,
    class: &'a str,
    position: &'a [f64],
    properties: &'a Properties,
}

impl<'a> Levels<'a> {
    pub fn new<D: Dimension>(simulation: &'a Simulation<D>) -> Self {
        let bodies = simulation.levels.iter().flat_map(|level| &level.bodies).map(|body| {
            let definition = simulation.world[body.id].definition();
            Body {
                name: &body.name,
                class: &body.class,
                motion: match definition.motion {
                    Motion::Fixed => "fixed",
                    Motion::Kinematic => "kinematic",
                    Motion::Dynamic => "dynamic",
                },
                sensor: definition.sensor,
                one_way: definition.options.one_way.map(|direction| direction.components().to_vec()),
                position: definition.pose.position.components().to_vec(),
                properties: &body.properties,
            }
        });
        let markers = simulation.levels.iter().flat_map(|level| &level.markers).map(|marker| Marker {
            name: &marker.name,
            class: &marker.class,
            position: &marker.position,
            properties: &marker.properties,
        });
        let joints = simulation.levels.iter().flat_map(|level| &level.joints).map(|joint| Joint {
            name: &joint.name,
            r#type: joint.spec.kind.name(),
            a: joint.spec.a.as_deref(),
            b: joint.spec.b.as_deref(),
        });
        Self { level: bodies.collect(), level_joints: joints.collect(), markers: markers.collect() }
    }

    pub fn write_summary(&self, output: &mut Output) -> io::Result<()> {
        let bodies = self.level.iter().map(|body| {
            let role = match (body.sensor, body.motion) {
                (true, "fixed") => "sensor".to_owned(),
                (true, motion) => format!("{motion} sensor"),
                (false, "fixed") => "wall".to_owned(),
                (false, motion) => motion.to_owned(),
            };
            let one_way = if body.one_way.is_some() { "one-way " } else { "" };
            line(body.name, body.class, &format!("{one_way}{role}"), body.properties)
        });
        list(output, "level", bodies)?;
        let joints = self.level_joints.iter().map(|Joint { name, r#type, a, b }| {
            let [a, b] = [a, b].map(|end| end.unwrap_or("the world"));
            format!("{name}: {type} between {a} and {b}")
        });
        list(output, "joints", joints)?;
        let markers = self.markers.iter().map(|marker| {
            let place: Vec<_> = marker.position.iter().map(|&part| number(part)).collect();
            line(marker.name, marker.class, &format!("at ({})", place.join(", ")), marker.properties)
        });
        list(output, "markers", markers)
    }
}

/// The values of properties can be long, so only `--json` has them.
fn line(name: &str, class: &str, what: &str, properties: &Properties) -> String {
    let class = if class.is_empty() || class == name { String::new() } else { format!(" ({class})") };
    let keys: Vec<_> =
        properties.iter().filter(|(_, value)| !value.is_null()).map(|(key, _)| key.as_str()).collect();
    let with = if keys.is_empty() { String::new() } else { format!(", with {}", keys.join(", ")) };
    format!("{}{class}: {what}{with}", if name.is_empty() { "(no name)" } else { name })
}

fn list(output: &mut Output, title: &str, lines: impl ExactSizeIterator<Item = String>) -> io::Result<()> {
    let total = lines.len();
    for (index, line) in lines.take(LISTED).enumerate() {
        writeln!(output, "  {:11}{}", if index == 0 { title } else { "" }, Plain(&line))?;
    }
    if total > LISTED {
        writeln!(output, "  {:11}and {} more; --json lists all", "", total - LISTED)?;
    }
    Ok(())
}
