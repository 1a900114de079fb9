//! Questions to a world.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use prall::query::{CastHit, Ray, RayHit, Sweep};
use prall::{Aabb, BodyId, Filter};
use prall_common::dimension::Dim;

use crate::pointers::{List, array, required};
use crate::shape::{PrallShape, in_dimension};
use crate::status::{PrallStatus, Result};
use crate::values::{PrallBodyId, PrallPose, PrallVector};
use crate::world::{PrallWorld, read};

/// Chooses the bodies that a query sees. A body must pass every rule. With all 0, or with NULL in the place of a
/// filter, all but the sensors do.
#[repr(C)]
pub struct PrallFilter {
    /// Layers that do not count, one bit each: `~mask` sees only the bodies on a layer of `mask`.
    pub hidden_layers: u64,
    /// Asks on behalf of this body: leaves out the body, and whatever it cannot meet.
    pub like: PrallBodyId,
    /// Bodies to leave out.
    pub except: *const PrallBodyId,
    pub except_count: usize,
    /// Leaves out the bodies for which it is false. It runs on the calling thread, and must return.
    pub only: Option<unsafe extern "C" fn(body: PrallBodyId, user_data: u64, context: *mut c_void) -> bool>,
    pub context: *mut c_void,
    /// Whether sensors count.
    pub sensors: bool,
}

/// # Safety
/// `except` is NULL or an array of its count, and `only` takes the `context`.
pub unsafe fn filter_of<D: Dim>(rules: Option<&PrallFilter>) -> Result<Filter<'_, D>> {
    let Some(rules) = rules else { return Ok(Filter::new()) };
    // SAFETY: the caller's promise is the same.
    let except = unsafe { array("except", rules.except, rules.except_count)? };
    let mut filter =
        except.iter().fold(Filter::new().sensors(rules.sensors), |filter, body| filter.except(body.id()));
    filter = rules.like.stated().into_iter().fold(filter, Filter::like);
    if rules.hidden_layers != 0 {
        filter = filter.layers(!rules.hidden_layers);
    }
    let Some(only) = rules.only else { return Ok(filter) };
    // As a number, since the engine's batches share a predicate between threads. This library asks no batch.
    let context = rules.context.expose_provenance();
    Ok(filter.only(move |id, body| {
        // SAFETY: the caller's promise is the same.
        unsafe { only(id.into(), body.user_data(), std::ptr::with_exposed_provenance_mut(context)) }
    }))
}

/// What a query found. For nothing, all of it is 0.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PrallHit {
    pub body: PrallBodyId,
    /// Of a ray or a cast: in lengths of the direction or the velocity.
    pub time: f64,
    /// Of the nearest body: the gap, or minus the depth of an overlap.
    pub distance: f64,
    /// On the body.
    pub point: PrallVector,
    /// Out of the body.
    pub normal: PrallVector,
    /// The segment, triangle or child of the body's shape; 0 for a simple shape.
    pub part: u32,
}

impl PrallHit {
    pub fn new<V: prall::Vector>(body: BodyId, part: u32, point: V, normal: V) -> Self {
        Self {
            body: body.into(),
            part,
            point: PrallVector::of(point),
            normal: PrallVector::of(normal),
            ..Self::default()
        }
    }
}

impl<D: Dim> From<(BodyId, RayHit<D>)> for PrallHit {
    fn from((body, hit): (BodyId, RayHit<D>)) -> Self {
        Self { time: hit.time, ..Self::new(body, hit.part, hit.point, hit.normal) }
    }
}

impl<D: Dim> From<(BodyId, CastHit<D>)> for PrallHit {
    fn from((body, hit): (BodyId, CastHit<D>)) -> Self {
        Self { time: hit.time, ..Self::new(body, hit.part_b, hit.point, -hit.normal) }
    }
}

fn tell(place: Option<&mut MaybeUninit<PrallHit>>, found: Option<impl Into<PrallHit>>) -> Result<()> {
    required("hit", place)?.write(found.map(Into::into).unwrap_or_default());
    Ok(())
}

/// The points `origin + direction * time`, for times from 0 to `until`, which may be infinite.
#[repr(C)]
pub struct PrallRay {
    pub origin: PrallVector,
    pub direction: PrallVector,
    pub until: f64,
}

impl PrallRay {
    fn ray<D: Dim>(&self) -> Result<Ray<D>> {
        Ok(Ray::new(self.origin.vector::<D>("origin")?, self.direction.vector::<D>("direction")?)
            .until(self.until))
    }
}

/// The first body that the ray meets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_ray(
    world: Option<&PrallWorld>,
    ray: PrallRay,
    filter: Option<&PrallFilter>,
    hit: Option<&mut MaybeUninit<PrallHit>>,
) -> PrallStatus {
    // SAFETY: the caller gives a valid filter.
    read!(world => tell(hit, world.ray(&ray.ray()?, &unsafe { filter_of(filter)? })?))
}

/// Lists every body that the ray meets, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_ray_all(
    world: Option<&PrallWorld>,
    ray: PrallRay,
    filter: Option<&PrallFilter>,
    hits: *mut PrallHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> PrallStatus {
    // SAFETY: the caller gives a valid filter, and room for that many.
    read!(world => unsafe { List::new("hits", hits, capacity, count)?.fill(world.ray_all(&ray.ray()?, &filter_of(filter)?)?) })
}

/// A shape in steady motion, for times from 0 to `until`.
#[repr(C)]
pub struct PrallSweep<'a> {
    pub shape: Option<&'a PrallShape>,
    pub pose: PrallPose,
    pub velocity: PrallVector,
    pub spin: PrallVector,
    pub until: f64,
}

impl PrallSweep<'_> {
    fn sweep<D: Dim>(&self) -> Result<Sweep<'_, D>> {
        let sweep = Sweep::new(in_dimension(self.shape)?, self.pose.pose()?);
        Ok(sweep.velocity(self.velocity.vector::<D>("velocity")?).spin(self.spin.spin::<D>("spin")?))
    }
}

/// The first body that a moving shape hits. The bodies hold still.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_cast(
    world: Option<&PrallWorld>,
    sweep: PrallSweep,
    filter: Option<&PrallFilter>,
    hit: Option<&mut MaybeUninit<PrallHit>>,
) -> PrallStatus {
    // SAFETY: the caller gives a valid filter.
    read!(world => tell(hit, world.cast(sweep.sweep()?, sweep.until, &unsafe { filter_of(filter)? })?))
}

/// As `prall_cast`, but every body keeps its present velocity and spin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_cast_ahead(
    world: Option<&PrallWorld>,
    sweep: PrallSweep,
    filter: Option<&PrallFilter>,
    hit: Option<&mut MaybeUninit<PrallHit>>,
) -> PrallStatus {
    // SAFETY: the caller gives a valid filter.
    read!(world => tell(hit, world.cast_ahead(sweep.sweep()?, sweep.until, &unsafe { filter_of(filter)? })?))
}

/// Lists every body that the shape hits as it passes through them all, earliest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_cast_all(
    world: Option<&PrallWorld>,
    sweep: PrallSweep,
    filter: Option<&PrallFilter>,
    hits: *mut PrallHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> PrallStatus {
    read!(world => {
        // SAFETY: the caller gives a valid filter, and room for that many.
        let (filter, list) = unsafe { (filter_of(filter)?, List::new("hits", hits, capacity, count)?) };
        list.fill(world.cast_all(sweep.sweep()?, sweep.until, &filter)?)
    })
}

/// The body that is nearest to a shape, if there is one `within` that gap, which may be infinite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_nearest(
    world: Option<&PrallWorld>,
    shape: Option<&PrallShape>,
    pose: PrallPose,
    within: f64,
    filter: Option<&PrallFilter>,
    hit: Option<&mut MaybeUninit<PrallHit>>,
) -> PrallStatus {
    read!(world => {
        // SAFETY: the caller gives a valid filter.
        let found = world.nearest(in_dimension(shape)?, &pose.pose()?, within, &unsafe { filter_of(filter)? })?;
        tell(hit, found.map(|(body, gap)| PrallHit { distance: gap.distance, ..PrallHit::new(body, gap.part_b, gap.point_b, -gap.normal) }))
    })
}

/// The same for a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_nearest_point(
    world: Option<&PrallWorld>,
    point: PrallVector,
    within: f64,
    filter: Option<&PrallFilter>,
    hit: Option<&mut MaybeUninit<PrallHit>>,
) -> PrallStatus {
    read!(world => {
        // SAFETY: the caller gives a valid filter.
        let found = world.nearest_point(point.vector::<D>("point")?, within, &unsafe { filter_of(filter)? })?;
        tell(hit, found.map(|(body, near)| PrallHit { distance: near.distance, ..PrallHit::new(body, near.part, near.point, near.normal) }))
    })
}

/// Lists the bodies that have the point in or on them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_containing(
    world: Option<&PrallWorld>,
    point: PrallVector,
    filter: Option<&PrallFilter>,
    bodies: *mut PrallBodyId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> PrallStatus {
    read!(world => {
        // SAFETY: the caller gives a valid filter, and room for that many.
        let (filter, list) = unsafe { (filter_of(filter)?, List::new("bodies", bodies, capacity, count)?) };
        list.fill(world.containing(point.vector::<D>("point")?, &filter)?)
    })
}

/// Lists the bodies that touch or overlap a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_overlapping(
    world: Option<&PrallWorld>,
    shape: Option<&PrallShape>,
    pose: PrallPose,
    filter: Option<&PrallFilter>,
    bodies: *mut PrallBodyId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> PrallStatus {
    read!(world => {
        // SAFETY: the caller gives a valid filter, and room for that many.
        let (filter, list) = unsafe { (filter_of(filter)?, List::new("bodies", bodies, capacity, count)?) };
        list.fill(world.overlapping(in_dimension(shape)?, &pose.pose()?, &filter)?)
    })
}

/// Lists the bodies whose shapes reach into the box between two corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_in_region(
    world: Option<&PrallWorld>,
    lower: PrallVector,
    upper: PrallVector,
    filter: Option<&PrallFilter>,
    bodies: *mut PrallBodyId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> PrallStatus {
    read!(world => {
        // SAFETY: the caller gives a valid filter, and room for that many.
        let (filter, list) = unsafe { (filter_of(filter)?, List::new("bodies", bodies, capacity, count)?) };
        list.fill(world.in_region(&Aabb::from_corners(lower.vector::<D>("lower")?, upper.vector::<D>("upper")?), &filter)?)
    })
}
