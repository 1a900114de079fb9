//! The character mover.

use std::mem::MaybeUninit;

use prall::{Mover, Slide, SlideHit};
use prall_common::dimension::Dim;
use prall_common::numbers::finite;

use crate::pointers::{give, required};
use crate::query::{PrallFilter, PrallHit, filter_of};
use crate::shape::{PrallShape, in_dimension};
use crate::status::{PrallStatus, Result};
use crate::values::{PrallBodyId, PrallPose, PrallVector};
use crate::world::{Changed, PrallWorld, change, read};

/// The rules by which a character moves. Start from `prall_mover`. Where no default is named, it is 0.
#[repr(C)]
#[derive(Default)]
pub struct PrallMover {
    /// Default +y.
    pub up: PrallVector,
    /// The character's velocity. The slide tells what is left of it.
    pub velocity: PrallVector,
    /// The gap kept from every surface.
    pub skin: f64,
    /// The steepest slope that is ground. Default: 45 degrees.
    pub max_slope: f64,
    /// The highest ledge that a character on the ground walks onto.
    pub step_height: f64,
    /// The deepest drop that a character on the ground follows.
    pub snap: f64,
    /// The length of the coming step, during which platforms carry and push the character.
    pub ride: f64,
    /// The heaviest dynamic body that `prall_drive` pushes. Default: infinite.
    pub max_push_mass: f64,
    /// The force with which `prall_drive` presses on dynamic ground.
    pub weight: f64,
    /// The greatest force with which `prall_drive` pushes. It needs `ride`. Default: infinite.
    pub strength: f64,
    /// There is no ground: for games seen from above, and for flying.
    pub floats: bool,
    /// One-way surfaces let the character through from every side.
    pub drops: bool,
}

#[unsafe(no_mangle)]
pub extern "C" fn prall_mover() -> PrallMover {
    PrallMover {
        up: PrallVector { x: 0.0, y: 1.0, z: 0.0 },
        max_slope: std::f64::consts::FRAC_PI_4,
        max_push_mass: f64::INFINITY,
        strength: f64::INFINITY,
        ..PrallMover::default()
    }
}

/// How many of its hits a slide holds.
pub const PRALL_SLIDE_HITS: usize = 8;

/// Where a character got, and what it met.
#[repr(C)]
pub struct PrallSlide {
    pub position: PrallVector,
    /// What is left of the mover's velocity: the ground stops a fall, a ceiling a jump and a wall a run.
    pub velocity: PrallVector,
    /// The part of the movement that platforms gave.
    pub carried: PrallVector,
    /// What it ends up standing on.
    pub ground: PrallHit,
    /// The first of the surfaces that it ran into, in order. The rest of the array is 0.
    pub hits: [PrallHit; PRALL_SLIDE_HITS],
    /// How many of the `hits` are set.
    pub hit_count: usize,
    pub is_grounded: bool,
    /// Whether it ends in an overlap for want of room, as under a press.
    pub is_stuck: bool,
    /// Whether it met so many surfaces in one spot that it gave up part of the move.
    pub is_cut_short: bool,
}

impl PrallMover {
    /// Tells what `travel` does with these rules.
    fn moved<D: Dim>(&self, travel: impl FnOnce(Mover<D>) -> Result<Slide<D>>) -> Result<PrallSlide> {
        let velocity = finite("velocity", self.velocity.vector::<D>("velocity")?)?;
        let walks = Mover::new().up(self.up.vector::<D>("up")?).skin(self.skin).max_slope(self.max_slope);
        let climbs =
            walks.step_height(self.step_height).snap(self.snap).floats(self.floats).drops(self.drops);
        let slide = travel(
            climbs
                .ride(self.ride)
                .max_push_mass(self.max_push_mass)
                .weight(self.weight)
                .strength(self.strength),
        )?;

        let told = |hit: Option<&SlideHit<D>>| {
            hit.map(|hit| PrallHit::new(hit.body, hit.part, hit.point, hit.normal)).unwrap_or_default()
        };
        Ok(PrallSlide {
            position: PrallVector::of(slide.position()),
            velocity: PrallVector::of(slide.clip(velocity)),
            carried: PrallVector::of(slide.carried()),
            ground: told(slide.ground()),
            hits: std::array::from_fn(|index| told(slide.hits().get(index))),
            hit_count: slide.hits().len().min(PRALL_SLIDE_HITS),
            is_grounded: slide.is_grounded(),
            is_stuck: slide.is_stuck(),
            is_cut_short: slide.is_cut_short(),
        })
    }
}

/// Where a convex shape gets when it tries to move `by` from `pose`. The world does not change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_slide(
    world: Option<&PrallWorld>,
    mover: PrallMover,
    shape: Option<&PrallShape>,
    pose: PrallPose,
    by: PrallVector,
    filter: Option<&PrallFilter>,
    slide: Option<&mut MaybeUninit<PrallSlide>>,
) -> PrallStatus {
    read!(world => {
        // SAFETY: the caller gives a valid filter.
        let (filter, by) = (unsafe { filter_of(filter)? }, by.vector::<D>("by")?);
        required("slide", slide)?.write(mover.moved(|mover| Ok(mover.slide(world, in_dimension(shape)?, &pose.pose()?, by, &filter)?))?);
        Ok(())
    })
}

/// Slides a kinematic body, and sends it along that path during the next step. `slide` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_drive(
    world: Changed,
    mover: PrallMover,
    body: PrallBodyId,
    by: PrallVector,
    filter: Option<&PrallFilter>,
    slide: Option<&mut MaybeUninit<PrallSlide>>,
) -> PrallStatus {
    change!(world => {
        // SAFETY: the caller gives a valid filter.
        let (filter, by) = (unsafe { filter_of(filter)? }, by.vector::<D>("by")?);
        give(slide, mover.moved(|mover| Ok(mover.drive(world, body.id(), by, &filter)?))?);
        Ok(())
    })
}
