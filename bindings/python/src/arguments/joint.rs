//! `prall.Joint`.

use prall::{Joint, JointId, JointKind};
use pyo3::prelude::*;

use super::{Fields, bits, body_id, fields, word};
use crate::dimension::Dim;
use crate::error::{Result, wrong_type};
use crate::numbers::{Numbers, Object, one};
use crate::records::class;

const KINDS: [JointKind; 9] = {
    use JointKind::*;
    [Hinge, Slider, Ball, Weld, Wheel, Rod, Rope, Spring, Gear]
};

impl Fields<'_, '_> {
    /// Applies a field to the joint, unless it is None.
    fn set<D: Dim, T: Numbers>(
        &self,
        joint: &mut Joint<D>,
        name: &str,
        set: fn(Joint<D>, T) -> Joint<D>,
    ) -> Result<()> {
        if let Some(value) = self.optional(name)? {
            *joint = set(*joint, one(name, &value)?);
        }
        Ok(())
    }
}

pub fn joint<D: Dim>(value: &Object) -> Result<Joint<D>> {
    let fields = fields!("joint", value, "prall", "Joint");
    let mut joint =
        ends(&fields, word("kind", &fields.get("kind")?, &KINDS.map(|kind| (kind.name(), kind)))?)?;
    fields.set::<D, D::Vector>(&mut joint, "axis", Joint::axis)?;
    fields.set::<D, D::Vector>(&mut joint, "axle", Joint::axle)?;
    fields.set(&mut joint, "limits", |joint, [least, greatest]: [f64; 2]| joint.limits(least, greatest))?;
    fields.set(&mut joint, "twist", |joint, [least, greatest]: [f64; 2]| joint.twist(least, greatest))?;
    fields.set(&mut joint, "motor", |joint, [speed, force]: [f64; 2]| joint.motor(speed, force))?;
    let numbers = [
        ("stiffness", Joint::stiffness as fn(Joint<D>, f64) -> Joint<D>),
        ("damping", Joint::damping),
        ("rest", Joint::rest),
        ("friction", Joint::friction),
        ("restitution", Joint::restitution),
        ("cone", Joint::cone),
        ("length", Joint::length),
        ("max_force", Joint::max_force),
        ("break_force", Joint::break_force),
        ("break_torque", Joint::break_torque),
    ];
    numbers.into_iter().try_for_each(|(name, set)| fields.set(&mut joint, name, set))?;
    if let Some(collide) = fields.optional("collide")? {
        joint = joint.collide(collide.is_truthy()?);
    }
    Ok(joint.user_data(bits("user_data", &fields.get("user_data")?)?))
}

fn ends<D: Dim>(fields: &Fields, kind: JointKind) -> Result<Joint<D>> {
    let a = body_id("a", &fields.get("a")?)?;
    let b = fields.optional("b")?.map(|b| body_id("b", &b)).transpose()?;
    let point = |name| fields.numbers::<D::Vector>(name);
    Ok(match kind {
        JointKind::Hinge => Joint::hinge(a, b, point("anchor")?),
        JointKind::Slider => {
            let mut slider = Joint::slider(a, b, point("axis")?);
            fields.set::<D, D::Vector>(&mut slider, "anchor", Joint::anchor)?;
            slider
        }
        JointKind::Ball => Joint::ball(a, b, point("anchor")?),
        JointKind::Weld => Joint::weld(a, b, point("anchor")?),
        JointKind::Wheel => Joint::wheel(a, b, point("anchor")?, point("axis")?),
        JointKind::Rod => Joint::rod(a, b, point("anchor")?, point("anchor_b")?),
        JointKind::Rope => Joint::rope(a, b, point("anchor")?, point("anchor_b")?),
        JointKind::Spring => Joint::spring(a, b, point("anchor")?, point("anchor_b")?),
        _ => {
            let [first, second] =
                [a, body_id("b", &fields.get("b")?)?].map(|id| JointId::from_bits(id.to_bits()));
            Joint::gear(first, second, fields.numbers("ratio")?)
        }
    })
}
