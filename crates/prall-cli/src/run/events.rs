//! `--events`: one JSON object per line.

use std::io;

use prall::{Dimension, Event, Vector};
use prall_scene::Simulation;
use serde::Serialize;

use crate::json::{self, List};
use crate::output::Output;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase", bound = "")]
enum Line<'a, V: Vector> {
    Impact {
        time: f64,
        a: &'a str,
        b: &'a str,
        point: List<V>,
        normal: List<V>,
        impulse: f64,
        site: &'a str,
        part_a: u32,
        part_b: u32,
    },
    Enter {
        time: f64,
        sensor: &'a str,
        body: &'a str,
        part: u32,
    },
    Exit {
        time: f64,
        sensor: &'a str,
        body: &'a str,
        part: u32,
    },
    Begin {
        time: f64,
        a: &'a str,
        b: &'a str,
    },
    End {
        time: f64,
        a: &'a str,
        b: &'a str,
    },
    Portal {
        time: f64,
        portal: &'a str,
        body: &'a str,
        from: &'a str,
        to: &'a str,
    },
    Break {
        time: f64,
        joint: &'a str,
    },
}

/// Writes the events of the last step.
pub fn write<D: Dimension>(output: &mut Output, simulation: &Simulation<D>) -> io::Result<()> {
    let name = |id| simulation.name(id);
    for event in simulation.world.report().events() {
        let line = match *event {
            Event::Impact(ref impact) => Line::Impact {
                time: impact.time,
                a: name(impact.a),
                b: name(impact.b),
                point: List(impact.point),
                normal: List(impact.normal),
                impulse: impact.impulse,
                site: json::site(impact.site),
                part_a: impact.part_a,
                part_b: impact.part_b,
            },
            Event::Enter { time, sensor, body, part, .. } => {
                Line::Enter { time, sensor: name(sensor), body: name(body), part }
            }
            Event::Exit { time, sensor, body, part, .. } => {
                Line::Exit { time, sensor: name(sensor), body: name(body), part }
            }
            Event::Begin { time, a, b, .. } => Line::Begin { time, a: name(a), b: name(b) },
            Event::End { time, a, b, .. } => Line::End { time, a: name(a), b: name(b) },
            Event::Portal { time, portal, body, from, to, .. } => Line::Portal {
                time,
                portal: simulation.portal_name(portal),
                body: name(body),
                from: simulation.room_name(from),
                to: simulation.room_name(to),
            },
            Event::Break { time, joint, .. } => Line::Break { time, joint: simulation.joint_name(joint) },
            _ => continue,
        };
        json::write_line(output, &line)?;
    }
    Ok(())
}
