//! What a run adds up to, for programs and for people.

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;

use prall::{Dimension, Motion, Report, World};
use prall_scene::{SceneDimension, Simulation};
use serde::Serialize;

use super::leaks::LeakTest;
use super::reported_position;
use super::skipped::SkippedTotals;
use crate::json::{self, Angular, List, Streamed};
use crate::output::Output;
use crate::text::{self, Plain, count, number, point};

/// The summary says where each moving body ends, if there are no more than this.
const LISTED: usize = 8;

#[derive(Default, Serialize)]
#[serde(bound = "")]
pub struct Totals<D: Dimension> {
    pub time: f64,
    pub steps: u64,
    impacts: u64,
    pair_tests: u64,
    stalls: u64,
    squeezes: u64,
    crushes: u64,
    runaways: u64,
    strains: u64,
    too_fast: u64,
    softened: u64,
    skipped: SkippedTotals,
    step_seconds: f64,
    worst_step_seconds: f64,
    #[serde(skip)]
    start_energy: f64,
    #[serde(skip)]
    start_momentum: D::Vector,
    #[serde(skip)]
    start_angular_momentum: D::Spin,
}

#[derive(Serialize)]
#[serde(bound = "Bodies: Serialize, Contacts: Serialize, Joints: Serialize, Escapes: Serialize")]
struct Json<'a, D: Dimension, Bodies, Contacts, Joints, Escapes> {
    #[serde(flatten)]
    totals: &'a Totals<D>,
    /// As text, because many readers of JSON round numbers of 64 bits.
    state_hash: String,
    energy: Change<f64>,
    momentum: Change<List<D::Vector>>,
    angular_momentum: Change<Angular>,
    #[serde(flatten)]
    escapes: Option<Escapes>,
    bodies: Bodies,
    contacts: Contacts,
    joints: Joints,
}

#[derive(Serialize)]
struct Change<T> {
    start: T,
    end: T,
}

#[derive(Serialize)]
#[serde(bound = "")]
struct BodyJson<'a, D: Dimension> {
    name: &'a str,
    position: List<D::Vector>,
    velocity: List<D::Vector>,
    rotation: Angular,
    spin: Angular,
    room: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(bound = "")]
struct ContactJson<'a, D: Dimension> {
    a: &'a str,
    b: &'a str,
    point: List<D::Vector>,
    normal: List<D::Vector>,
    force: List<D::Vector>,
}

#[derive(Serialize)]
#[serde(bound = "")]
struct JointJson<'a, D: Dimension> {
    name: &'a str,
    broken: bool,
    force: List<D::Vector>,
    torque: Angular,
    value: f64,
    speed: f64,
    gap: f64,
}

impl<D: SceneDimension> Totals<D> {
    pub fn new(world: &World<D>) -> Self {
        Self {
            start_energy: world.energy(),
            start_momentum: world.momentum(),
            start_angular_momentum: world.angular_momentum(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, report: &Report<D>, duration: Duration) {
        self.steps += 1;
        self.impacts += report.impacts().count() as u64;
        self.pair_tests += report.pair_tests();
        self.stalls += report.stalls();
        self.squeezes += report.squeezes();
        self.crushes += report.crushes();
        self.runaways += report.runaways();
        self.strains += report.strains();
        self.too_fast += report.too_fast();
        self.softened += report.softened();
        self.skipped.0 += report.skipped();
        self.step_seconds += duration.as_secs_f64();
        self.worst_step_seconds = self.worst_step_seconds.max(duration.as_secs_f64());
    }

    pub fn warn_of_limits(&self) {
        let limits = [
            (
                self.stalls,
                "a body lost time to the work limit",
                "a shorter step gives more work per unit of time",
            ),
            (
                self.squeezes,
                "a body had more load or overlaps than the solver could carry",
                "a shorter step makes contacts stiffer",
            ),
            (self.crushes, "a kinematic body crushed one that could not give way", "fixed geometry wins"),
            (self.runaways, "a restitution above 1 counted as 1", "the speed would have passed 1e30"),
            (
                self.strains,
                "joints could not all be met",
                "they contradict each other, or something kinematic tears them",
            ),
            (
                self.too_fast,
                "a body was too fast for this method",
                "it may tunnel; use a shorter step or `predict`",
            ),
            (
                self.softened,
                "springs were softened at the limit of substeps",
                "use a shorter step or less stiffness",
            ),
        ];
        for (times, what, remark) in limits.into_iter().filter(|&(times, ..)| times > 0) {
            text::warn(&format!("{what} {}; {remark}", count(times, "time")));
        }
    }

    pub fn in_one_line(&self, world: &World<D>) -> String {
        let energy = self.energy_change(world).map(|change| format!(", energy {change}")).unwrap_or_default();
        format!("{} in time {}{energy}", count(self.impacts, "impact"), number(self.time))
    }

    fn energy_change(&self, world: &World<D>) -> Option<String> {
        let change = (world.energy() - self.start_energy) / self.start_energy.abs();
        match change.abs() {
            0.0 => Some("unchanged".to_owned()),
            ..1e-4 => Some(format!("kept to {:.0e}", change.abs())),
            // With potential energy below zero, a percentage says nothing.
            ..10.0 if self.start_energy > 0.0 && change >= -1.0 => {
                Some(format!("{}{} %", if change > 0.0 { "+" } else { "" }, text::rounded(100.0 * change, 3)))
            }
            _ => None,
        }
    }

    pub fn write_json(
        &self,
        output: &mut Output,
        simulation: &Simulation<D>,
        leaks: Option<&LeakTest<D>>,
    ) -> io::Result<()> {
        let world = &simulation.world;
        // The walls of closed portals are no bodies of the scene.
        let walls: HashSet<_> = world.portals().filter_map(|(id, _)| world.portal_wall(id)).collect();
        let bodies = Streamed(|| {
            world.bodies().filter(|(id, _)| !walls.contains(id)).map(|(id, body)| BodyJson::<D> {
                name: simulation.name(id),
                position: List(reported_position(world, body)),
                velocity: List(body.velocity()),
                rotation: Angular::rotation::<D>(body.rotation()),
                spin: Angular::spin::<D>(body.spin()),
                room: world.room_of(id).map(|room| simulation.room_name(room)),
            })
        });
        let contacts = Streamed(|| {
            world.contacts().map(|contact| ContactJson::<D> {
                a: simulation.name(contact.a),
                b: simulation.name(contact.b),
                point: List(contact.point),
                normal: List(contact.normal),
                force: List(contact.force),
            })
        });
        let joints = Streamed(|| {
            let named = simulation.joints().filter_map(|(id, name)| Some((name, world.joint(id).ok()?)));
            named.map(|(name, joint)| JointJson::<D> {
                name,
                broken: joint.is_broken(),
                force: List(joint.force()),
                torque: Angular::spin::<D>(joint.torque()),
                value: joint.value(),
                speed: joint.speed(),
                gap: joint.gap(),
            })
        });
        let report = Json {
            totals: self,
            state_hash: format!("{:016x}", world.state_hash()),
            energy: Change { start: self.start_energy, end: world.energy() },
            momentum: Change { start: List(self.start_momentum), end: List(world.momentum()) },
            angular_momentum: Change {
                start: Angular::spin::<D>(self.start_angular_momentum),
                end: Angular::spin::<D>(world.angular_momentum()),
            },
            contacts,
            joints,
            escapes: leaks.map(|leaks| leaks.json(simulation)),
            bodies,
        };
        json::write_line(output, &report)
    }

    pub fn write_summary(
        &self,
        output: &mut Output,
        title: &str,
        simulation: &Simulation<D>,
    ) -> io::Result<()> {
        let world = &simulation.world;
        let moving = || world.bodies().filter(|(_, body)| body.motion() != Motion::Fixed);
        let asleep = moving().filter(|(_, body)| body.is_asleep()).count();
        let (bodies, moving_count) = (count(world.bodies().count(), "body"), moving().count());
        writeln!(output, "{}: {}D, {bodies}, {moving_count} moving", Plain(title), D::AXES)?;
        let (time, steps) = (number(self.time), count(self.steps, "step"));
        writeln!(
            output,
            "  time       {time} in {steps}, which took {} s",
            text::rounded(self.step_seconds, 3)
        )?;
        let (tests, stalls) = (count(self.pair_tests, "pair test"), count(self.stalls, "stall"));
        writeln!(output, "  work       {}, {tests}, {stalls}", count(self.impacts, "impact"))?;
        self.skipped.in_words(self.steps).try_for_each(|phrase| writeln!(output, "  skipped    {phrase}"))?;
        let change = self.energy_change(world).map(|change| format!(" ({change})")).unwrap_or_default();
        writeln!(output, "  energy     {} to {}{change}", number(self.start_energy), number(world.energy()))?;
        writeln!(output, "  momentum   {} to {}", point(self.start_momentum), point(world.momentum()))?;
        let (intact, broken): (Vec<_>, Vec<_>) = world.joints().partition(|(_, joint)| !joint.is_broken());
        if !(intact.is_empty() && broken.is_empty()) {
            let gap = text::rounded(intact.iter().map(|(_, joint)| joint.gap()).fold(0.0, f64::max), 2);
            writeln!(
                output,
                "  joints     {} hold, {} broken, widest gap {gap}",
                intact.len(),
                broken.len()
            )?;
        }
        if asleep > 0 {
            writeln!(output, "  asleep     {}", count(asleep, "body"))?;
        }
        for (id, body) in moving().filter(|_| moving_count <= LISTED) {
            let name = Plain(simulation.name(id)).to_string();
            writeln!(
                output,
                "  {name:10} at {} with velocity {}",
                point(reported_position(&simulation.world, body)),
                point(body.velocity())
            )?;
        }
        Ok(())
    }
}
