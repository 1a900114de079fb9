//! Joints.

use std::collections::HashMap;

use prall::{BodyId, Dimension, Joint, JointId, JointKind};

use super::Simulation;
use super::dimension::vector;
use super::names::{Namer, unique_names};
use crate::error::{Error, Within, nearest, shortened};
use crate::{JointSpec, Scene};

pub(super) fn add_all<D: Dimension>(
    scene: &Scene,
    namer: &Namer,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    let names = unique_names("joint", scene.joints.iter().map(|joint| joint.name.as_deref()))?;
    let mut ids: HashMap<&str, Option<JointId>> = names.iter().map(|name| (name.as_str(), None)).collect();
    let mut added = Vec::with_capacity(names.len());
    // Gears last, because they may name joints that come later.
    let (gears, others): (Vec<_>, Vec<_>) =
        scene.joints.iter().enumerate().partition(|(_, spec)| spec.kind == JointKind::Gear);
    for (index, spec) in others.into_iter().chain(gears) {
        let id = if spec.kind == JointKind::Gear {
            gear(spec, &names, &ids).and_then(|joint| add(spec, joint, simulation))
        } else {
            bodies(spec, namer, simulation).and_then(|(a, b)| add_between(spec, a, b, simulation))
        };
        let id = id.in_item(index, spec.name.as_deref()).under("joint")?;
        ids.insert(&names[index], Some(id));
        added.push((index, id));
    }
    added.sort_unstable();
    simulation.joints = added.into_iter().map(|(index, id)| (id, names[index].clone())).collect();
    Ok(())
}

fn bodies<D: Dimension>(
    spec: &JointSpec,
    namer: &Namer,
    simulation: &Simulation<D>,
) -> Result<(BodyId, Option<BodyId>), Error> {
    let has_length = spec.kind.has_length();
    refuse(
        spec,
        [
            ("joints", spec.joints.is_some()),
            ("ratio", spec.ratio.is_some()),
            ("anchor", spec.anchor.is_some() && has_length),
        ],
    )?;
    refuse(
        spec,
        [
            ("anchor_a", spec.anchor_a.is_some() && !has_length),
            ("anchor_b", spec.anchor_b.is_some() && !has_length),
        ],
    )?;
    let body = |key, name: &String| namer.find(name).map(|place| simulation.ids()[place]).under(key);
    let name = spec.a.as_ref().ok_or_else(|| missing(spec, "a"))?;
    let (a, b) = (body("a", name)?, spec.b.as_ref().map(|name| body("b", name)).transpose()?);
    if b == Some(a) {
        return Err(Error::key(
            "b",
            format!("is {:?}, as `a` is; a joint needs two bodies", shortened(name)),
        ));
    }
    Ok((a, b))
}

/// Adds any joint but a gear.
pub(super) fn add_between<D: Dimension>(
    spec: &JointSpec,
    a: BodyId,
    b: Option<BodyId>,
    simulation: &mut Simulation<D>,
) -> Result<JointId, Error> {
    let point = |key, numbers: &Option<Vec<f64>>| {
        vector::<D>(numbers.as_ref().ok_or_else(|| missing(spec, key))?).under(key)
    };
    let (anchor, axis) = (|| point("anchor", &spec.anchor), || point("axis", &spec.axis));
    let ends = |joint: fn(_, _, D::Vector, D::Vector) -> Joint<D>| {
        Ok::<_, Error>(joint(a, b, point("anchor_a", &spec.anchor_a)?, point("anchor_b", &spec.anchor_b)?))
    };
    let joint = match spec.kind {
        JointKind::Hinge => Joint::hinge(a, b, anchor()?),
        JointKind::Slider if spec.anchor.is_some() => Joint::slider(a, b, axis()?).anchor(anchor()?),
        JointKind::Slider => Joint::slider(a, b, axis()?),
        JointKind::Ball => Joint::ball(a, b, anchor()?),
        JointKind::Weld => Joint::weld(a, b, anchor()?),
        JointKind::Wheel => Joint::wheel(a, b, anchor()?, axis()?),
        JointKind::Rod => ends(Joint::rod)?,
        JointKind::Rope => ends(Joint::rope)?,
        _ => ends(Joint::spring)?,
    };
    add(spec, joint, simulation)
}

fn gear<D: Dimension>(
    spec: &JointSpec,
    names: &[String],
    ids: &HashMap<&str, Option<JointId>>,
) -> Result<Joint<D>, Error> {
    refuse(spec, [("a", spec.a.is_some()), ("b", spec.b.is_some()), ("anchor", spec.anchor.is_some())])?;
    refuse(spec, [("anchor_a", spec.anchor_a.is_some()), ("anchor_b", spec.anchor_b.is_some())])?;
    let find = |name: &String| match ids.get(name.as_str()) {
        Some(&Some(id)) => Ok(id),
        Some(None) => Err(Error::key("joints", format!("has {:?}, which is a gear", shortened(name)))),
        None => {
            let hint = nearest(name, names.iter().map(String::as_str)).map(shortened).unwrap_or_default();
            let reason =
                format!("has {:?}, but no joint has that name; the nearest is {hint:?}", shortened(name));
            Err(Error::key("joints", reason))
        }
    };
    let [first, second] = spec.joints.as_ref().ok_or_else(|| missing(spec, "joints"))?;
    Ok(Joint::gear(find(first)?, find(second)?, spec.ratio.unwrap_or(1.0)))
}

/// Adds the joint with the keys that any type may have. The engine refuses those that do not apply to this one.
fn add<D: Dimension>(
    spec: &JointSpec,
    mut joint: Joint<D>,
    simulation: &mut Simulation<D>,
) -> Result<JointId, Error> {
    let is_spring = spec.kind == JointKind::Spring;
    let has_spring =
        matches!(spec.kind, JointKind::Hinge | JointKind::Slider | JointKind::Ball | JointKind::Wheel);
    refuse(spec, [("spring", spec.spring.is_some() && !has_spring)])?;
    refuse(
        spec,
        [("stiffness", spec.stiffness != 0.0 && !is_spring), ("damping", spec.damping != 0.0 && !is_spring)],
    )?;
    let direction =
        |key, numbers: &Option<Vec<f64>>| numbers.as_deref().map(vector::<D>).transpose().under(key);

    joint = joint
        .friction(spec.friction)
        .restitution(spec.restitution)
        .stiffness(spec.stiffness)
        .damping(spec.damping);
    joint = with(joint, direction("axis", &spec.axis)?, Joint::axis);
    joint = with(joint, direction("axle", &spec.axle)?, Joint::axle);
    joint = with(joint, spec.limits, |joint, [least, greatest]| joint.limits(least, greatest));
    joint = with(joint, spec.twist, |joint, [least, greatest]| joint.twist(least, greatest));
    joint = with(joint, spec.motor.as_ref(), |joint, motor| joint.motor(motor.speed, motor.max_force));
    joint = with(joint, spec.spring.as_ref(), |joint, spring| {
        joint.stiffness(spring.stiffness).damping(spring.damping).rest(spring.rest)
    });
    joint = with(joint, spec.cone, Joint::cone);
    joint = with(joint, spec.length, Joint::length);
    joint = with(joint, spec.max_force, Joint::max_force);
    joint = with(joint, spec.collide, Joint::collide);
    joint = with(joint, spec.break_force, Joint::break_force);
    joint = with(joint, spec.break_torque, Joint::break_torque);

    simulation.world.add_joint(joint).map_err(|error| match error {
        prall::Error::Invalid { name: "stiffness" | "damping" | "rest", .. } if has_spring => {
            Error::from(error).under("spring")
        }
        prall::Error::Invalid { name: "speed" | "max_force", .. } if spec.max_force.is_none() => {
            Error::from(error).under("motor")
        }
        _ => error.into(),
    })
}

fn with<D: Dimension, T>(
    joint: Joint<D>,
    value: Option<T>,
    set: impl FnOnce(Joint<D>, T) -> Joint<D>,
) -> Joint<D> {
    value.map_or(joint, |value| set(joint, value))
}

/// Refuses the first of these keys that is out of place.
fn refuse<const N: usize>(spec: &JointSpec, keys: [(&str, bool); N]) -> Result<(), Error> {
    let stray = keys.into_iter().find(|&(_, is_stray)| is_stray);
    stray.map_or(Ok(()), |(key, _)| Err(Error::key(key, format!("does not apply to a {} joint", spec.kind))))
}

fn missing(spec: &JointSpec, key: &str) -> Error {
    Error::key(key, format!("is missing; a {} joint needs it", spec.kind))
}
