//! The joints of `KHR_physics_rigid_bodies`. The file limits any of six axes, and the joint that leaves the same
//! ones free stands for that.

use std::f64::consts::PI;

use prall::JointKind;
use prall::glam::{DAffine3, DQuat, DVec3};
use serde::Deserialize;

use super::nodes::Placement;
use super::schema::{Root, entry};
use crate::import::Context;
use crate::import::error::{Error, Result, quoted};
use crate::import::json::whole;
use crate::import::limits::check_coordinates;
use crate::import::pieces::Join;
use crate::{JointSpec, JointSpringSpec, MotorSpec};

/// Exporters write seven digits, so a misfit below this many metres or radians is none.
const ROUND_OFF: f64 = 1e-3;
const ENDLESS: f64 = Join::ENDLESS;
const FREE: [f64; 2] = [-ENDLESS, ENDLESS];

/// A node's joint.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Connection {
    #[serde(deserialize_with = "whole")]
    pub(super) connected_node: Option<usize>,
    #[serde(deserialize_with = "whole")]
    joint: Option<usize>,
    enable_collision: bool,
}

/// What a joint allows. Values are those of the connected node, in the frame of the joint's own.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Description {
    limits: Vec<Limit>,
    drives: Vec<Drive>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Limit {
    #[serde(deserialize_with = "whole")]
    linear_axes: Vec<usize>,
    #[serde(deserialize_with = "whole")]
    angular_axes: Vec<usize>,
    min: Option<f64>,
    max: Option<f64>,
    stiffness: Option<f64>,
    damping: f64,
}

/// Its force is stiffness × (position target − position) + damping × (velocity target − velocity).
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Drive {
    r#type: String,
    mode: String,
    #[serde(deserialize_with = "whole")]
    axis: usize,
    max_force: Option<f64>,
    position_target: f64,
    velocity_target: f64,
    stiffness: f64,
    damping: f64,
}

/// All limits of a joint together.
struct Ranges {
    /// Along and about each axis.
    linear: [[f64; 2]; 3],
    angular: [[f64; 2]; 3],
    /// Between the two nodes.
    distance: [f64; 2],
    /// An axis, and how far it may swing.
    cone: Option<(usize, f64)>,
}

impl Ranges {
    /// `None` if a limit has a form that no joint has, such as a cylinder.
    fn of(limits: &[Limit]) -> Option<Self> {
        let mut all = Self { linear: [FREE; 3], angular: [FREE; 3], distance: FREE, cone: None };
        let narrow = |range: &mut [f64; 2], to: [f64; 2]| *range = [range[0].max(to[0]), range[1].min(to[1])];
        for limit in limits {
            let range = [limit.min.unwrap_or(-ENDLESS), limit.max.unwrap_or(ENDLESS)];
            let is_linear = !limit.linear_axes.is_empty();
            let (axes, each) = if is_linear {
                (&limit.linear_axes, &mut all.linear)
            } else {
                (&limit.angular_axes, &mut all.angular)
            };
            match (&axes[..], is_linear) {
                _ if range == FREE => {}
                (&[axis], _) => narrow(&mut each[axis], range),
                _ if range[1] == 0.0 => axes.iter().for_each(|&axis| narrow(&mut each[axis], [0.0; 2])),
                ([_, _, _], true) => narrow(&mut all.distance, range),
                (&[first, second], false) if first != second => {
                    all.cone = Some((3 - first - second, range[1]))
                }
                _ => return None,
            }
        }
        Some(all)
    }
}

fn unlocked(ranges: &[[f64; 2]; 3]) -> Vec<usize> {
    (0..3).filter(|&axis| ranges[axis][0] != ranges[axis][1]).collect()
}

/// Notes the joint of the node at `index`, if it has one.
pub(super) fn add(root: &Root, placements: &[Placement], index: usize, context: &mut Context) -> Result<()> {
    let node = &root.nodes[index];
    let is_wanted = context.is_by_body && placements[index].traits.is_some();
    let Some(connection) = node.extensions.physics.joint.as_ref().filter(|_| is_wanted) else {
        return Ok(());
    };
    let (Some(other), Some(joint)) = (connection.connected_node, connection.joint) else {
        context
            .warn("a joint without `connectedNode` and `joint`, as in drafts of the extension, is left out");
        return Ok(());
    };
    let description = entry(&root.extensions.physics.physics_joints, "physics joint", joint)?;
    description.check()?;
    let mut ends = [entry(placements, "node", other)?, &placements[index]];
    // The joint's `a` has to be a body. With the two swapped, every value changes its sign.
    let sign = if ends[0].carrier.moves { 1.0 } else { -1.0 };
    if sign < 0.0 {
        ends.reverse();
    }
    ends.iter().try_for_each(|end| check_coordinates(&end.transform.translation.to_array()))?;

    let mut reading = Reading::new(ends.map(|end| end.transform), sign);
    let is_known =
        Ranges::of(&description.limits).and_then(|ranges| reading.choose_kind(&ranges, description));
    if is_known.is_some() {
        description.drives.iter().for_each(|drive| reading.add_drive(drive));
    } else {
        reading.shortfalls = vec!["no type of joint leaves the same axes free, so it is left out"];
    }
    let label = node.name.as_deref().map_or_else(|| format!("of node {index}"), quoted);
    reading.shortfalls.iter().for_each(|shortfall| context.warn(format!("the joint {label}: {shortfall}")));
    if is_known.is_none() {
        return Ok(());
    }
    let Reading { spec, per_mass, .. } = reading;
    let spec = JointSpec { name: node.name.clone(), collide: Some(connection.enable_collision), ..spec };
    context.pieces.join(ends.map(|end| end.carrier), Join { spec, per_mass, a: 0, b: None })
}

impl Description {
    fn check(&self) -> Result<()> {
        // Each node that uses it goes through both lists.
        const MOST: usize = 32;
        let has_many = |limit: &Limit| limit.linear_axes.len() + limit.angular_axes.len() > 3;
        if self.limits.len() + self.drives.len() > MOST || self.limits.iter().any(has_many) {
            return Err(Error::new(format!(
                "its joint has over {MOST} limits and drives, or a limit of over 3 axes"
            )));
        }
        let limited =
            self.limits.iter().flat_map(|limit| limit.linear_axes.iter().chain(&limit.angular_axes));
        match limited.chain(self.drives.iter().map(|drive| &drive.axis)).find(|&&axis| axis > 2) {
            Some(axis) => {
                Err(Error::new(format!("its joint names the axis {axis}, but there are only 0, 1 and 2")))
            }
            None => Ok(()),
        }
    }
}

/// A joint in the making.
struct Reading {
    spec: JointSpec,
    per_mass: [bool; 2],
    /// The axes that its travel and its turn are about, if a drive can act there.
    driven: [Option<usize>; 2],
    /// Turns the file's values into those of `a` against `b`.
    sign: f64,
    anchors: [DVec3; 2],
    /// The frame of `b`, and where that of `a` starts in it: a shift and a rotation vector.
    frame: DQuat,
    start: [DVec3; 2],
    shortfalls: Vec<&'static str>,
}

impl Reading {
    fn new(ends: [DAffine3; 2], sign: f64) -> Self {
        let [turned, frame] = ends.map(|end| {
            let is_regular = end.matrix3.determinant().is_normal();
            if is_regular { end.to_scale_rotation_translation().1.normalize() } else { DQuat::IDENTITY }
        });
        let (anchors, turn) = (ends.map(|end| end.translation), frame.inverse() * turned);
        let turn = if turn.w < 0.0 { -turn } else { turn };
        // Not `to_scaled_axis`, whose last bit depends on the platform.
        let turn = turn.xyz().normalize_or_zero() * (2.0 * libm::atan2(turn.xyz().length(), turn.w));
        Self {
            spec: JointSpec::default(),
            per_mass: [false; 2],
            driven: [None; 2],
            sign,
            anchors,
            frame,
            start: [frame.inverse() * (anchors[0] - anchors[1]), turn],
            shortfalls: Vec::new(),
        }
    }

    fn direction(&self, axis: usize) -> Option<Vec<f64>> {
        Some((self.frame * DVec3::AXES[axis]).to_array().into())
    }

    /// One of the file's ranges, counted from where the joint starts.
    fn range(&self, range: [f64; 2], start: f64) -> Option<[f64; 2]> {
        let ends = if self.sign < 0.0 { [-range[1], -range[0]] } else { range };
        (range != FREE).then(|| ends.map(|end| end - start))
    }

    fn choose_kind(&mut self, ranges: &Ranges, description: &Description) -> Option<()> {
        let soft = description.limits.iter().find(|limit| limit.stiffness.is_some());
        let is_loose = ranges.angular == [FREE; 3] && ranges.cone.is_none();
        let length = match (ranges.linear, ranges.distance) {
            (linear, distance) if linear == [FREE; 3] && distance[1] < ENDLESS => Some(distance),
            (linear, _) if linear == [[0.0; 2]; 3] && soft.is_some() => Some([0.0; 2]),
            _ => None,
        };
        if let Some(length) = length.filter(|_| is_loose) {
            self.span(length, soft);
            return Some(());
        }
        self.shortfalls.extend(soft.map(|_| "its soft limits are hard"));

        let (slides, turns) = (unlocked(&ranges.linear), unlocked(&ranges.angular));
        self.spec.kind = match (&slides[..], &turns[..]) {
            ([], []) => JointKind::Weld,
            ([], &[axis]) => {
                self.spec.limits = self.range(ranges.angular[axis], self.start[1][axis]);
                (self.spec.axis, self.driven[1]) = (self.direction(axis), Some(axis));
                JointKind::Hinge
            }
            ([], _) => self.ball(ranges),
            (&[axis], [] | [_]) => {
                let travel = if ranges.linear[axis] == FREE && ranges.distance != FREE {
                    [-ranges.distance[1], ranges.distance[1]]
                } else {
                    ranges.linear[axis]
                };
                self.spec.limits = self.range(travel, self.start[0][axis]);
                (self.spec.axis, self.driven) = (self.direction(axis), [Some(axis), turns.first().copied()]);
                self.spec.axle = self.driven[1].and_then(|axle| self.direction(axle));
                if turns.iter().any(|&axle| ranges.angular[axle] != FREE) {
                    self.shortfalls.push("it slides, so its turn has no limits");
                }
                if turns.is_empty() { JointKind::Slider } else { JointKind::Wheel }
            }
            _ => return None,
        };
        self.spec.anchor = Some(self.anchors[0].to_array().into());
        let misfits = [ranges.linear, ranges.angular].into_iter().zip(self.start).any(|(ranges, start)| {
            let is_off = |axis: usize| (start[axis] - self.sign * ranges[axis][0]).abs() > ROUND_OFF;
            (0..3).any(|axis| ranges[axis][0] == ranges[axis][1] && is_off(axis))
        });
        if misfits || (self.spec.cone.is_some() && self.start[1].length() > ROUND_OFF) {
            self.shortfalls.push("its two nodes are not aligned, and it joins the bodies as they stand");
        }
        Some(())
    }

    /// A joint that only minds the distance.
    fn span(&mut self, [least, greatest]: [f64; 2], soft: Option<&Limit>) {
        let spec = &mut self.spec;
        [spec.anchor_a, spec.anchor_b] = self.anchors.map(|anchor| Some(anchor.to_array().into()));
        spec.length = Some(greatest);
        spec.kind = match soft {
            _ if least < greatest => JointKind::Rope,
            Some(limit) => {
                (spec.stiffness, spec.damping) = (limit.stiffness.unwrap_or(0.0), limit.damping);
                JointKind::Spring
            }
            None => JointKind::Rod,
        };
        if spec.kind == JointKind::Rope && (least > 0.0 || soft.is_some()) {
            self.shortfalls.push("it is a rope, which has no least length and does not stretch");
        }
    }

    /// The twist is about the axis whose range is unlike the others'.
    fn ball(&mut self, Ranges { angular, cone, .. }: &Ranges) -> JointKind {
        let others = |axis: usize| [angular[(axis + 1) % 3], angular[(axis + 2) % 3]];
        let odd = (0..3).find(|&axis| others(axis)[0] == others(axis)[1]);
        let locked = (0..3).find(|&axis| angular[axis][0] == angular[axis][1]);
        let axis = cone.map(|cone| cone.0).or(locked).or(odd).unwrap_or(0);
        let widest = others(axis).as_flattened().iter().fold(0.0, |most: f64, end| most.max(end.abs()));
        if others(axis) != [FREE; 2] {
            self.shortfalls.push("the limits of its swing become one round cone, as wide as the widest");
        }
        self.spec.cone = Some(cone.map_or(widest, |cone| cone.1.min(widest))).filter(|&cone| cone < PI);
        self.spec.twist = self.range(angular[axis], self.start[1][axis]);
        self.spec.axis = self.direction(axis);
        JointKind::Ball
    }

    fn add_drive(&mut self, drive: &Drive) {
        let turns = usize::from(drive.r#type == "angular");
        let is_motor = drive.stiffness == 0.0 && drive.velocity_target != 0.0;
        // A wheel has its motor on the turn, and its spring on the travel.
        let fits = self.spec.kind != JointKind::Wheel || is_motor == (turns == 1);
        if self.driven[turns] != Some(drive.axis) || !fits {
            return self.shortfalls.push("a drive that it has no motor or spring for is left out");
        }
        // The force of the velocity target on a joint that stands still.
        let push = drive.damping * drive.velocity_target;
        let is_per_mass = drive.mode == "acceleration";
        if is_motor {
            let speed = self.sign * drive.velocity_target;
            let cap = drive.max_force.filter(|&cap| is_per_mass || cap < push.abs());
            self.spec.motor = Some(MotorSpec { speed, max_force: cap.unwrap_or(push.abs()).min(ENDLESS) });
            self.per_mass[0] = is_per_mass && cap.is_none();
        } else {
            let Drive { stiffness, damping, .. } = *drive;
            let target = drive.position_target + if push == 0.0 { 0.0 } else { push / stiffness };
            let rest = self.sign * target - self.start[turns][drive.axis];
            self.spec.spring = Some(JointSpringSpec { stiffness, damping, rest });
            self.per_mass[1] = is_per_mass;
            self.shortfalls.extend(drive.max_force.map(|_| "its spring has no greatest force"));
        }
    }
}
