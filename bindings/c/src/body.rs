//! The definition of a body.

use std::mem::MaybeUninit;
use std::ptr;

use prall::{Body, BodyDefinition, Combine, D3, Lock, Motion, PartOptions, Preset};
use prall_common::dimension::Dim;
use prall_common::value::Value;

use crate::pointers::{array, required};
use crate::shape::{PrallShape, in_dimension};
use crate::status::{PrallStatus, Result, choice, constant, invalid, status};
use crate::values::{PrallBodyId, PrallPose, PrallRotation, PrallVector};

/// What moves a body: gravity, forces and collisions; nothing; or you.
pub type PrallMotion = u32;
pub const PRALL_DYNAMIC: PrallMotion = 0;
pub const PRALL_FIXED: PrallMotion = 1;
pub const PRALL_KINEMATIC: PrallMotion = 2;
pub(crate) const MOTIONS: &[Motion] = &[Motion::Dynamic, Motion::Fixed, Motion::Kinematic];

/// How two restitutions or frictions combine. Of two bodies' rules, the higher number wins.
pub type PrallCombine = u32;
/// The smaller restitution, and the larger friction.
pub const PRALL_COMBINE_DEFAULT: PrallCombine = 0;
pub const PRALL_COMBINE_MEAN: PrallCombine = 1;
pub const PRALL_COMBINE_MIN: PrallCombine = 2;
pub const PRALL_COMBINE_PRODUCT: PrallCombine = 3;
pub const PRALL_COMBINE_MAX: PrallCombine = 4;
const RULES: &[Option<Combine>] =
    &[None, Some(Combine::Mean), Some(Combine::Min), Some(Combine::Product), Some(Combine::Max)];

/// An everyday material, with its density relative to water.
pub type PrallPreset = u32;
pub const PRALL_WOOD: PrallPreset = 0;
pub const PRALL_STONE: PrallPreset = 1;
pub const PRALL_STEEL: PrallPreset = 2;
pub const PRALL_RUBBER: PrallPreset = 3;
pub const PRALL_ICE: PrallPreset = 4;
const PRESETS: &[Preset] = &[Preset::Wood, Preset::Stone, Preset::Steel, Preset::Rubber, Preset::Ice];

/// Axes of the world along which a body does not move, or about which it does not turn, one bit each.
pub type PrallLock = u32;
pub const PRALL_LOCK_X: PrallLock = 1;
pub const PRALL_LOCK_Y: PrallLock = 2;
pub const PRALL_LOCK_Z: PrallLock = 4;
pub const PRALL_LOCK_SPIN_X: PrallLock = 8;
pub const PRALL_LOCK_SPIN_Y: PrallLock = 16;
pub const PRALL_LOCK_SPIN_Z: PrallLock = 32;

/// What a body or one of its parts is made of. Where no default is named, it is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PrallMaterial {
    /// Mass per volume, or per area in 2D. Default 1.
    pub density: f64,
    /// The share of the closing speed that an impact gives back. Default 1; more kicks.
    pub restitution: f64,
    /// Coulomb's coefficient.
    pub friction: f64,
    /// The share of the slip that a rough impact reverses, up to 1.
    pub tangential_restitution: f64,
    /// The torque against rolling, over normal force times radius.
    pub rolling_friction: f64,
    /// The same against spin about the normal.
    pub twist_friction: f64,
    /// That of a conveyor's surface, in the body's frame.
    pub surface_velocity: PrallVector,
    pub combine: PrallCombine,
    pub friction_combine: PrallCombine,
}

/// What one part of a body has of its own. Start from `prall_part`.
#[repr(C)]
pub struct PrallPart {
    /// The number of the shape's child, segment or triangle.
    pub number: u32,
    pub material: PrallMaterial,
    pub layers: u64,
    pub hits: u64,
    pub sensor: bool,
}

/// A body to be added to a world. Start from `prall_body`. Where no default is named, it is 0.
#[repr(C)]
pub struct PrallBody<'a> {
    pub motion: PrallMotion,
    pub lock: PrallLock,
    pub shape: Option<&'a PrallShape>,
    /// Of the shape's origin.
    pub position: PrallVector,
    pub rotation: PrallRotation,
    /// Of the shape's origin.
    pub velocity: PrallVector,
    pub spin: PrallVector,
    pub material: PrallMaterial,
    /// With 0, it follows from the density.
    pub mass: f64,
    /// In the body's frame, if `has_centre_of_mass`.
    pub centre_of_mass: PrallVector,
    /// The tensor about the centre of mass; in 2D only its last number. With all 0, it follows from the shape.
    pub inertia: [f64; 9],
    /// Velocity decays as exp(-damping * time).
    pub damping: f64,
    pub spin_damping: f64,
    /// A factor on the world's gravity. Default 1.
    pub gravity_scale: f64,
    /// Unless it is zero, the body blocks only what arrives from this side.
    pub one_way: PrallVector,
    /// One bit per layer. Two bodies meet if each is on a layer that the other hits. Default 1.
    pub layers: u64,
    /// Default: all.
    pub hits: u64,
    /// Your own number or pointer.
    pub user_data: u64,
    /// The only moving body that this one meets.
    pub target: PrallBodyId,
    /// Bodies that this one never meets.
    pub ignores: *const PrallBodyId,
    pub ignore_count: usize,
    pub parts: *const PrallPart,
    pub part_count: usize,
    pub has_centre_of_mass: bool,
    /// It keeps its rotation whatever hits it.
    pub lock_rotation: bool,
    /// It only reports what enters and leaves it.
    pub sensor: bool,
}

/// A body at the origin and at rest, perfectly elastic and without friction.
#[unsafe(no_mangle)]
pub extern "C" fn prall_body(motion: PrallMotion, shape: Option<&PrallShape>) -> PrallBody<'_> {
    PrallBody {
        motion,
        shape,
        rotation: PrallRotation::default(),
        ..PrallBody::of(&BodyDefinition::<D3>::DEFAULT)
    }
}

/// A part that is like its body, so far.
#[unsafe(no_mangle)]
pub extern "C" fn prall_part(number: u32, body: PrallBody) -> PrallPart {
    PrallPart { number, material: body.material, layers: body.layers, hits: body.hits, sensor: false }
}

#[unsafe(no_mangle)]
pub extern "C" fn prall_material(
    preset: PrallPreset,
    material: Option<&mut MaybeUninit<PrallMaterial>>,
) -> PrallStatus {
    status(|| {
        let mut body = BodyDefinition::<D3>::DEFAULT;
        body.set_material(choice("preset", preset, PRESETS)?);
        required("material", material)?.write(PrallBody::of(&body).material);
        Ok(())
    })
}

impl PrallBody<'_> {
    /// Without a shape, parts or bodies to ignore.
    pub fn of<D: Dim>(body: &BodyDefinition<D>) -> Self {
        let options = &body.options;
        let vector = |vector: Option<D::Vector>| vector.map(PrallVector::of).unwrap_or_default();
        let PrallPose { position, rotation } = PrallPose::of(body.pose);
        let locks = Lock::NAMED.iter().enumerate().filter(|(_, (_, axis))| options.lock.contains(*axis));
        Self {
            motion: constant(MOTIONS, body.motion),
            lock: locks.map(|(bit, _)| 1 << bit).sum(),
            shape: None,
            position,
            rotation,
            velocity: PrallVector::of(body.velocity),
            spin: PrallVector::of_spin(body.spin),
            material: PrallMaterial {
                density: body.density,
                restitution: body.restitution,
                friction: body.friction,
                tangential_restitution: options.tangential_restitution,
                rolling_friction: options.rolling_friction,
                twist_friction: options.twist_friction,
                surface_velocity: vector(options.surface_velocity),
                combine: constant(RULES, options.combine),
                friction_combine: constant(RULES, options.friction_combine),
            },
            mass: body.mass.unwrap_or(0.0),
            centre_of_mass: vector(options.centre_of_mass),
            inertia: options.inertia.map(tensor::<D>).unwrap_or_default(),
            damping: options.damping,
            spin_damping: options.spin_damping,
            gravity_scale: options.gravity_scale,
            one_way: vector(options.one_way),
            layers: body.layers,
            hits: body.hits,
            user_data: body.user_data,
            target: PrallBodyId::or_none(options.target),
            ignores: ptr::null(),
            ignore_count: 0,
            parts: ptr::null(),
            part_count: 0,
            has_centre_of_mass: options.centre_of_mass.is_some(),
            lock_rotation: body.lock_rotation,
            sensor: body.sensor,
        }
    }

    /// The engine's body. What is NULL here comes from the `old` one, if there is one.
    ///
    /// # Safety
    /// `ignores` and `parts` are NULL, or arrays of their counts.
    pub unsafe fn body<D: Dim>(&self, old: Option<&prall::BodyState<D>>) -> Result<Body<D>> {
        let shape = match old {
            Some(old) if self.shape.is_none() => old.shape(),
            _ => in_dimension(self.shape)?,
        };
        let mut body = old.map(prall::BodyState::definition).unwrap_or_default();
        self.set_motion(&mut body)?;
        self.set_substance(&mut body)?;
        (body.layers, body.hits, body.sensor, body.user_data) =
            (self.layers, self.hits, self.sensor, self.user_data);
        let options = &mut body.options;
        (options.one_way, options.target) = (self.one_way.stated::<D>("one_way")?, self.target.stated());

        // SAFETY: the caller's promise is the same.
        let (ignores, parts) = unsafe {
            (array("ignores", self.ignores, self.ignore_count)?, array("parts", self.parts, self.part_count)?)
        };
        if !self.ignores.is_null() {
            options.ignores = ignores.iter().map(|body| body.id()).collect();
        }
        if !self.parts.is_null() {
            options.parts =
                parts.iter().map(|part| Ok((part.number, self.options_of(part)?))).collect::<Result<_>>()?;
        }
        Ok(Body::from_definition(body, shape.clone()))
    }

    fn set_motion<D: Dim>(&self, body: &mut BodyDefinition<D>) -> Result<()> {
        body.motion = choice("motion", self.motion, MOTIONS)?;
        body.pose.position = self.position.vector::<D>("position")?;
        // The way through an angle rounds, so a rotation that was not changed keeps its bits.
        if self.rotation != PrallRotation::of(body.pose.rotation) {
            body.pose.rotation = self.rotation.rotation::<D>()?;
        }
        (body.velocity, body.spin) = (self.velocity.vector::<D>("velocity")?, self.spin.spin::<D>("spin")?);
        body.lock_rotation = self.lock_rotation;
        if self.lock >> Lock::NAMED.len() != 0 {
            return Err(invalid("lock", format!("must be made of its constants, but is {}", self.lock)));
        }
        let locks = Lock::NAMED.iter().enumerate().filter(|(bit, _)| self.lock >> bit & 1 == 1);
        let options = &mut body.options;
        options.lock = locks.fold(Lock::NONE, |lock, (_, (_, axis))| lock | *axis);
        (options.damping, options.spin_damping, options.gravity_scale) =
            (self.damping, self.spin_damping, self.gravity_scale);
        Ok(())
    }

    fn set_substance<D: Dim>(&self, body: &mut BodyDefinition<D>) -> Result<()> {
        let (material, options) = (&self.material, &mut body.options);
        body.mass = Some(self.mass).filter(|&mass| mass != 0.0);
        (body.density, body.restitution, body.friction) =
            (material.density, material.restitution, material.friction);
        options.tangential_restitution = material.tangential_restitution;
        (options.rolling_friction, options.twist_friction) =
            (material.rolling_friction, material.twist_friction);
        options.surface_velocity = material.surface_velocity.stated::<D>("surface_velocity")?;
        options.combine = choice("combine", material.combine, RULES)?;
        options.friction_combine = choice("friction_combine", material.friction_combine, RULES)?;
        options.centre_of_mass =
            self.has_centre_of_mass.then(|| self.centre_of_mass.vector::<D>("centre_of_mass")).transpose()?;
        options.inertia = match self.inertia.split_at(8) {
            _ if self.inertia == [0.0; 9] => None,
            _ if D::AXES == 3 => D::inertia(&[3, 3], &self.inertia),
            (others, moment) if others == [0.0; 8] => D::inertia(&[], moment),
            _ => return Err(invalid("inertia", "must have only its last number in 2D")),
        };
        Ok(())
    }

    /// What the part has that this body has not.
    fn options_of<D: Dim>(&self, part: &PrallPart) -> Result<PartOptions<D>> {
        fn own<T: PartialEq>(part: T, body: T) -> Option<T> {
            (part != body).then_some(part)
        }
        let (mine, its) = (&self.material, &part.material);
        let mut options = PartOptions::new().sensor(part.sensor);
        options.density = own(its.density, mine.density);
        options.restitution = own(its.restitution, mine.restitution);
        options.friction = own(its.friction, mine.friction);
        options.tangential_restitution = own(its.tangential_restitution, mine.tangential_restitution);
        options.rolling_friction = own(its.rolling_friction, mine.rolling_friction);
        options.twist_friction = own(its.twist_friction, mine.twist_friction);
        let conveyor = own(its.surface_velocity, mine.surface_velocity);
        options.surface_velocity =
            conveyor.map(|velocity| velocity.vector::<D>("surface_velocity")).transpose()?;
        options.combine = choice("combine", its.combine, RULES)?;
        options.friction_combine = choice("friction_combine", its.friction_combine, RULES)?;
        (options.layers, options.hits) = (own(part.layers, self.layers), own(part.hits, self.hits));
        Ok(options)
    }
}

/// In 2D the moment is that about z.
fn tensor<D: Dim>(inertia: D::Inertia) -> [f64; 9] {
    let mut tensor = [0.0; 9];
    match D::inertia_value(inertia) {
        Value::Array(_, numbers) => tensor.copy_from_slice(&numbers),
        Value::Number(moment) => tensor[8] = moment,
        _ => unreachable!("an inertia is a number or a tensor"),
    }
    tensor
}
