//! Adding the joints of a level.

use std::collections::{HashMap, HashSet};

use prall::{BodyId, JointId, JointKind, Motion, Vector, World};

use super::{LevelBody, Plan};
use crate::JointSpec;
use crate::build::dimension::vector_or_zero;
use crate::build::{SceneDimension, Simulation, joint};
use crate::error::{Error, shortened};
use crate::import::Join;

/// One joint of a level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelJoint {
    /// Its handle.
    pub id: JointId,
    /// Its node's name, or else `joint`. A second `hinge` is `hinge_2`.
    pub name: String,
    /// What it became, as a scene would state it.
    pub spec: JointSpec,
}

/// `bodies` are those that the plan's have become.
pub(super) fn add<D: SceneDimension>(
    plan: &Plan<D>,
    bodies: &[LevelBody],
    simulation: &mut Simulation<D>,
) -> Result<Vec<LevelJoint>, Error> {
    let mut taken: HashSet<String> = simulation.joints.iter().map(|(_, name)| name.clone()).collect();
    let (mut numbers, mut added) = (HashMap::new(), Vec::new());
    for Join { spec, per_mass, a, b } in &plan.joints {
        let given = spec.name.as_deref().unwrap_or("joint");
        let (number, mut name) = (numbers.entry(given).or_insert(1), given.to_owned());
        while !taken.insert(name.clone()) {
            *number += 1;
            name = format!("{given}_{number}");
        }
        let (a, b) = (&bodies[*a], b.map(|b| &bodies[b]));
        let (a, b, names) = (a.id, b.map(|b| b.id), (Some(a.name.clone()), b.map(|b| b.name.clone())));
        let mut spec = JointSpec { name: Some(name.clone()), a: names.0, b: names.1, ..spec.clone() };
        let id = weigh(&mut spec, *per_mass, [Some(a), b], &simulation.world)
            .and_then(|()| joint::add_between(&spec, a, b, simulation))
            .map_err(|error| Error::new(format!("joint {:?}: {error}", shortened(&name))))?;
        simulation.joints.push((id, name.clone()));
        added.push(LevelJoint { id, name, spec });
    }
    Ok(added)
}

/// Turns the accelerations of a motor and a spring into forces, by the reduced mass or inertia of the two bodies.
fn weigh<D: SceneDimension>(
    spec: &mut JointSpec,
    per_mass: [bool; 2],
    ends: [Option<BodyId>; 2],
    world: &World<D>,
) -> Result<(), Error> {
    let anchor = vector_or_zero::<D>("anchor", &spec.anchor)?.to_3d();
    let axle = vector_or_zero::<D>("axis", if spec.axle.is_some() { &spec.axle } else { &spec.axis })?;
    let axle = axle.to_3d().normalize_or_zero();
    let reduced = |turns: bool| {
        let bodies =
            ends.iter().flatten().map(|&id| &world[id]).filter(|body| body.motion() == Motion::Dynamic);
        let mobility: f64 = bodies
            .map(|body| {
                let lever = (body.centre().to_3d() - anchor).cross(axle);
                let own = body.pose().inverse().transform_vector(D::Vector::from_3d(axle)).to_3d();
                let inertia = own.dot(D::tensor(body.inertia()) * own) + body.mass() * lever.length_squared();
                1.0 / if turns { inertia } else { body.mass() }
            })
            .sum();
        if mobility > 0.0 { 1.0 / mobility } else { 0.0 }
    };
    if let Some(motor) = spec.motor.as_mut().filter(|_| per_mass[0]) {
        motor.max_force *= reduced(spec.kind != JointKind::Slider);
    }
    if let Some(spring) = spec.spring.as_mut().filter(|_| per_mass[1]) {
        let mass = reduced(spec.kind == JointKind::Hinge);
        (spring.stiffness, spring.damping) = (spring.stiffness * mass, spring.damping * mass);
    }
    Ok(())
}
