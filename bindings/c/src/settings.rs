//! What holds for a whole world.

use std::mem::MaybeUninit;

use prall::{Attractor, Method, Wrap};
use prall_common::dimension::Dim;

use crate::pointers::{array, required};
use crate::status::{PrallStatus, Result, choice, constant};
use crate::values::{PrallBodyId, PrallVector};
use crate::world::{Changed, PrallWorld, change, read};

/// How a step keeps bodies apart. Only prediction keeps the engine's promises.
pub type PrallMethod = u32;
pub const PRALL_PREDICT: PrallMethod = 0;
pub const PRALL_CORRECT: PrallMethod = 1;
pub const PRALL_UNCORRECTED: PrallMethod = 2;
pub const PRALL_PENALTY_SPRING: PrallMethod = 3;

/// What holds for a whole world.
#[repr(C)]
pub struct PrallSettings {
    /// The acceleration of every dynamic body. Default: none.
    pub gravity: PrallVector,
    /// Default: none.
    pub wrap: PrallWrap,
    /// The work that one step may spend, in impacts of two balls. Past it, bodies lose time. Default 200,000.
    pub work_limit: u32,
    /// Default `PRALL_PREDICT`.
    pub method: PrallMethod,
    /// Whether bodies at rest may sleep. Default true.
    pub sleep: bool,
}

#[unsafe(no_mangle)]
pub extern "C" fn prall_settings(
    world: Option<&PrallWorld>,
    settings: Option<&mut MaybeUninit<PrallSettings>>,
) -> PrallStatus {
    read!(world => {
        required("settings", settings)?.write(PrallSettings {
            gravity: PrallVector::of(world.gravity()),
            wrap: world.wrap().map(PrallWrap::of).unwrap_or_default(),
            work_limit: world.work_limit(),
            method: constant(Method::ALL, world.method()),
            sleep: world.may_sleep(),
        });
        Ok(())
    })
}

/// Takes what `prall_settings` gave, with your changes.
#[unsafe(no_mangle)]
pub extern "C" fn prall_set_settings(world: Changed, settings: PrallSettings) -> PrallStatus {
    change!(world => {
        let (method, gravity) = (choice("method", settings.method, Method::ALL)?, settings.gravity.vector::<D>("gravity")?);
        let wrap = settings.wrap.wrap()?;
        // A refusal must change nothing, so gravity is tried on an empty world before the wrap is set.
        prall::World::<D>::new().set_gravity(gravity)?;
        // These wake bodies or predict them anew, so each is set only if it changes.
        if wrap != world.wrap() {
            world.set_wrap(wrap)?;
        }
        if gravity != world.gravity() {
            world.set_gravity(gravity)?;
        }
        if method != world.method() {
            world.set_method(method);
        }
        if settings.sleep != world.may_sleep() {
            world.set_sleep(settings.sleep);
        }
        world.set_work_limit(settings.work_limit);
        Ok(())
    })
}

/// Sets the acceleration of every dynamic body, and wakes them.
#[unsafe(no_mangle)]
pub extern "C" fn prall_set_gravity(world: Changed, gravity: PrallVector) -> PrallStatus {
    change!(world => Ok(world.set_gravity(gravity.vector::<D>("gravity")?)?))
}

/// The most threads that the world uses. 0, the default, means all cores. It never changes a result.
#[unsafe(no_mangle)]
pub extern "C" fn prall_set_threads(world: Changed, threads: usize) -> PrallStatus {
    change!(world => {
        world.set_threads(threads);
        Ok(())
    })
}

/// Gives every dynamic body an acceleration of strength / distance squared towards it.
#[repr(C)]
pub struct PrallAttractor {
    /// In the world, or in the frame of `body`.
    pub position: PrallVector,
    /// Newton's G times a mass. A negative one repels.
    pub strength: f64,
    /// Unless it is 0, the body that carries it, and that it does not pull.
    pub body: PrallBodyId,
}

/// Replaces the attractors, of which there are none at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_set_attractors(
    world: Changed,
    attractors: *const PrallAttractor,
    count: usize,
) -> PrallStatus {
    change!(world => {
        // SAFETY: the caller gives an array of that length.
        let attractors = unsafe { array("attractors", attractors, count)? }.iter().map(|given| {
            let attractor = Attractor::new(given.position.vector::<D>("position")?, given.strength);
            Ok(given.body.stated().into_iter().fold(attractor, Attractor::on))
        });
        Ok(world.set_attractors(attractors.collect::<Result<Vec<_>>>()?)?)
    })
}

/// A box at whose edges the world wraps, as if it were repeated without end. Positions are told within it.
#[repr(C)]
#[derive(Default)]
pub struct PrallWrap {
    pub lower: PrallVector,
    pub upper: PrallVector,
    /// Whether it wraps on x, y and z. With none, the world is endless.
    pub axes: [bool; 3],
}

impl PrallWrap {
    fn of<D: Dim>(wrap: Wrap<D>) -> Self {
        let [lower, upper] = [wrap.bounds().min, wrap.bounds().max].map(PrallVector::of);
        Self { lower, upper, axes: std::array::from_fn(|axis| wrap.axes().any(|wrapped| wrapped == axis)) }
    }

    fn wrap<D: Dim>(&self) -> Result<Option<Wrap<D>>> {
        let axes: Vec<_> = (0..3).filter(|&axis| self.axes[axis]).collect();
        let (lower, upper) = (self.lower.vector::<D>("lower")?, self.upper.vector::<D>("upper")?);
        Ok((!axes.is_empty()).then(|| Wrap::on_axes(lower, upper, &axes)).transpose()?)
    }
}
