//! A joint from plain data, and its settings back.

use prall::{BodyId, Joint, JointId, JointKind, JointSettings, Motor};

use crate::argument::{Argument, Entries, Invalid, require, take, unknown};
use crate::dimension::Dim;
use crate::fields;
use crate::value::{Fields, Value, stated};

pub const KINDS: [JointKind; 9] = {
    use JointKind::*;
    [Hinge, Slider, Ball, Weld, Wheel, Rod, Rope, Spring, Gear]
};

/// What a joint joins, and where: all that cannot change later.
pub struct Ends<D: Dim> {
    pub kind: JointKind,
    /// The bits of a body's handle; for a gear, of a joint's.
    pub a: u64,
    pub b: Option<u64>,
    /// For a rod, rope or spring, the end on `a`.
    pub anchor: Option<D::Vector>,
    pub anchor_b: Option<D::Vector>,
    pub axis: Option<D::Vector>,
    pub axle: Option<D::Vector>,
}

impl<D: Dim> Ends<D> {
    /// The joint, with the settings that its kind has by default. A gear's ratio is 1.
    pub fn joint(&self) -> Result<Joint<D>, Invalid> {
        let kind = self.kind;
        let missing = |name| Invalid::new(name, format!("is needed for a {kind} joint"));
        let (a, b) = (BodyId::from_bits(self.a), self.b.map(BodyId::from_bits));
        let anchor = self.anchor.ok_or_else(|| missing("anchor"));
        let anchor_b = self.anchor_b.ok_or_else(|| missing("anchor_b"));
        let axis = self.axis.ok_or_else(|| missing("axis"));
        let joint = match kind {
            JointKind::Hinge => Joint::hinge(a, b, anchor?),
            JointKind::Slider => self.anchor.into_iter().fold(Joint::slider(a, b, axis?), Joint::anchor),
            JointKind::Ball => Joint::ball(a, b, anchor?),
            JointKind::Weld => Joint::weld(a, b, anchor?),
            JointKind::Wheel => Joint::wheel(a, b, anchor?, axis?),
            JointKind::Rod => Joint::rod(a, b, anchor?, anchor_b?),
            JointKind::Rope => Joint::rope(a, b, anchor?, anchor_b?),
            JointKind::Spring => Joint::spring(a, b, anchor?, anchor_b?),
            _ => {
                let second = self.b.ok_or_else(|| missing("b"))?;
                Joint::gear(JointId::from_bits(self.a), JointId::from_bits(second), 1.0)
            }
        };
        let joint = self.axis.into_iter().fold(joint, Joint::axis);
        Ok(self.axle.into_iter().fold(joint, Joint::axle))
    }

    fn default_settings(&self) -> JointSettings {
        let mut settings = JointSettings::default();
        if let (true, Some(a), Some(b)) = (self.kind.has_length(), self.anchor, self.anchor_b) {
            (settings.length, settings.collide) = (prall::Vector::length(a - b), true);
        }
        if self.kind == JointKind::Gear {
            settings.ratio = 1.0;
        }
        settings
    }
}

/// The joint that a description states: its `kind`, the fields of [`Ends`], and its settings.
pub fn joint<D: Dim, A: Argument>(mut entries: Entries<A>) -> Result<Joint<D>, A::Error> {
    let mut vector = |name| take(&mut entries, name).map(|value| value.numbers(name)).transpose();
    let ends = Ends::<D> {
        anchor: vector("anchor")?,
        anchor_b: vector("anchor_b")?,
        axis: vector("axis")?,
        axle: vector("axle")?,
        kind: require(&mut entries, "kind")?.word("kind", &KINDS.map(|kind| (kind.name(), kind)))?,
        a: require(&mut entries, "a")?.handle("a")?,
        b: take(&mut entries, "b").map(|b| b.handle("b")).transpose()?,
    };
    entries.retain(|(_, value)| !value.is_nothing());
    Ok(ends.joint()?.settings(with_settings(ends.default_settings(), &entries)?))
}

/// Changes the settings that are named. One that holds nothing is taken away.
pub fn with_settings<A: Argument>(
    mut settings: JointSettings,
    entries: &Entries<A>,
) -> Result<JointSettings, A::Error> {
    for (name, value) in entries {
        let stated = Some(value).filter(|value| !value.is_nothing());
        let number = || stated.map(|value| value.numbers::<f64>(name)).transpose();
        let pair = || stated.map(|value| value.numbers::<[f64; 2]>(name)).transpose();
        match name.as_str() {
            "limits" => settings.limits = pair()?,
            "twist" => settings.twist = pair()?,
            "motor" => settings.motor = pair()?.map(|[speed, max_force]| Motor { speed, max_force }),
            "cone" => settings.cone = number()?,
            "max_force" => settings.max_force = number()?,
            "break_force" => settings.break_force = number()?,
            "break_torque" => settings.break_torque = number()?,
            "stiffness" => settings.stiffness = value.numbers(name)?,
            "damping" => settings.damping = value.numbers(name)?,
            "rest" => settings.rest = value.numbers(name)?,
            "friction" => settings.friction = value.numbers(name)?,
            "restitution" => settings.restitution = value.numbers(name)?,
            "length" => settings.length = value.numbers(name)?,
            "ratio" => settings.ratio = value.numbers(name)?,
            "collide" => settings.collide = value.flag(name)?,
            "user_data" => settings.user_data = value.bits(name)?,
            _ => return Err(unknown(name, "a joint").into()),
        }
    }
    Ok(settings)
}

/// What [`with_settings`] would make these settings from.
pub fn settings_of(settings: &JointSettings) -> Fields {
    stated(fields! {
        limits: settings.limits,
        twist: settings.twist,
        motor: settings.motor.map(|motor| [motor.speed, motor.max_force]),
        cone: settings.cone,
        max_force: settings.max_force,
        break_force: settings.break_force,
        break_torque: settings.break_torque,
        stiffness: settings.stiffness,
        damping: settings.damping,
        rest: settings.rest,
        friction: settings.friction,
        restitution: settings.restitution,
        length: settings.length,
        ratio: settings.ratio,
        collide: settings.collide,
        user_data: Value::Bits(settings.user_data),
    })
}
