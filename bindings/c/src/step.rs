//! Moving time on: the report, its events and the handler.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use prall::{BodyId, Collision, Event, Site};
use prall_common::dimension::Dim;
use prall_common::each;
use prall_common::event::Row;

use crate::pointers::{give, required};
use crate::status::{PrallStatus, Result, status};
use crate::values::{PrallBodyId, PrallJointId, PrallVector};
use crate::world::{Changed, Inner, acquired};

pub type PrallEventKind = u32;
/// `a` and `b` have struck each other.
pub const PRALL_IMPACT: PrallEventKind = 0;
/// `b` begins to overlap the sensor `a`.
pub const PRALL_ENTER: PrallEventKind = 1;
/// `b` has left the sensor `a`, or one of the two was removed.
pub const PRALL_EXIT: PrallEventKind = 2;
/// `a` and `b` have come into lasting contact.
pub const PRALL_BEGIN: PrallEventKind = 3;
/// Their lasting contact is over, or one of the two was removed.
pub const PRALL_END: PrallEventKind = 4;
/// `b` has gone through a portal of a restored world.
pub const PRALL_PORTAL: PrallEventKind = 5;
/// `joint` has carried more than it can, and acts no more.
pub const PRALL_BREAK: PrallEventKind = 6;

/// Something that happened in a step. What its kind lacks is 0.
#[repr(C)]
#[derive(Default)]
pub struct PrallEvent {
    /// On the world's clock.
    pub time: f64,
    pub a: PrallBodyId,
    pub b: PrallBodyId,
    pub joint: PrallJointId,
    pub point: PrallVector,
    /// Of unit length, from `a` to `b`.
    pub normal: PrallVector,
    /// The momentum that they exchanged along the normal.
    pub impulse: f64,
    pub kind: PrallEventKind,
    /// The segment, triangle or child of `a`'s shape that was hit, or that senses.
    pub part_a: u32,
    pub part_b: u32,
    /// Whether a protruding corner or edge or a round surface was hit, and not a face or an inside corner.
    pub is_convex: bool,
}

impl PrallEvent {
    fn of<D: Dim>(event: &Event<D>) -> Self {
        let row = Row::of(event);
        let common = Self {
            time: event.time(),
            kind: row.kind as u32,
            a: PrallBodyId::or_none(row.a),
            b: PrallBodyId::or_none(row.b),
            joint: row.joint.map(PrallJointId::from).unwrap_or_default(),
            part_a: row.part.unwrap_or(0),
            ..Self::default()
        };
        let Some(impact) = row.impact else { return common };
        Self {
            point: PrallVector::of(impact.point),
            normal: PrallVector::of(impact.normal),
            impulse: impact.impulse,
            part_a: impact.part_a,
            part_b: impact.part_b,
            is_convex: impact.site == Site::Convex,
            ..common
        }
    }
}

/// The events of a step, and a count of every limit that it reached.
#[repr(C)]
pub struct PrallReport {
    /// In time order. They belong to the world, and are valid until its next step.
    pub events: *const PrallEvent,
    pub event_count: usize,
    /// How often a body lost time to the work limit. It was held where it was, and kept its velocity.
    pub stalls: u64,
    /// How often a body in lasting contact was stopped by more load than the solver could carry.
    pub squeezes: u64,
    /// How often a kinematic body pressed into a dynamic one that could not give way.
    pub crushes: u64,
    /// How often a restitution above 1 counted as 1, because the speed would have passed 1e30.
    pub runaways: u64,
    /// How often the joints of a mechanism could not all be met, and gave way.
    pub strains: u64,
    /// The bodies that were too fast for the method, and so may have tunnelled. Zero under `PRALL_PREDICT`.
    pub too_fast: u64,
}

/// One of the two bodies of a collision. Velocities are those of its centre of mass.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PrallSide {
    pub user_data: u64,
    pub centre: PrallVector,
    pub velocity_before: PrallVector,
    pub spin_before: PrallVector,
    /// The handler may change it for a dynamic body. If the two then still close in, they pass.
    pub velocity_after: PrallVector,
    /// The handler may change it for a dynamic body.
    pub spin_after: PrallVector,
    /// The handler sets it to remove the body right after this impact.
    pub remove: bool,
}

/// An impact that is about to happen. Left alone, the two bodies bounce.
#[repr(C)]
pub struct PrallCollision {
    pub impact: PrallEvent,
    pub a: PrallSide,
    pub b: PrallSide,
    /// The handler sets it to let the two fly on as they came. The report then has no impact for them.
    pub pass: bool,
}

/// Decides an impact by changing `collision`. It may not use the world, and must return: no exception, no longjmp.
pub type PrallHandler = Option<unsafe extern "C" fn(collision: *mut PrallCollision, context: *mut c_void)>;

impl PrallSide {
    fn of<D: Dim>(collision: &Collision<D>, body: BodyId) -> Self {
        let vector = |vector: Option<D::Vector>| PrallVector::of(vector.unwrap_or_default());
        let spin = |spin: Option<D::Spin>| PrallVector::of_spin(spin.unwrap_or_default());
        Self {
            user_data: collision.user_data(body).unwrap_or_default(),
            centre: vector(collision.centre(body)),
            velocity_before: vector(collision.velocity_before(body)),
            spin_before: spin(collision.spin_before(body)),
            velocity_after: vector(collision.velocity_after(body)),
            spin_after: spin(collision.spin_after(body)),
            remove: false,
        }
    }
}

/// Shows the collision to `handler`, and passes on what that changed.
fn decide<D: Dim>(collision: &mut Collision<D>, handler: impl FnOnce(&mut PrallCollision)) -> Result<()> {
    let bodies = [collision.a, collision.b];
    let [a, b] = bodies.map(|body| PrallSide::of(collision, body));
    let mut shown = PrallCollision { impact: PrallEvent::of(&Event::Impact(**collision)), a, b, pass: false };
    handler(&mut shown);

    if shown.pass {
        collision.pass();
    }
    for (body, was, now) in [(bodies[0], a, shown.a), (bodies[1], b, shown.b)] {
        if now.velocity_after != was.velocity_after {
            collision.set_velocity(body, now.velocity_after.vector::<D>("velocity_after")?)?;
        }
        if now.spin_after != was.spin_after {
            collision.set_spin(body, now.spin_after.spin::<D>("spin_after")?)?;
        }
        if now.remove {
            collision.remove(body)?;
        }
    }
    Ok(())
}

/// Moves everything on by `dt`, and tells what happened. `report` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn prall_step(
    world: Changed,
    dt: f64,
    report: Option<&mut MaybeUninit<PrallReport>>,
) -> PrallStatus {
    // SAFETY: without a handler, nothing is called.
    unsafe { prall_step_with(world, dt, None, std::ptr::null_mut(), report) }
}

/// As `prall_step`, but `handler` decides each impact as it happens, on this thread and in time order.
///
/// If a decision is refused, the step ends without the handler and gives its report, and then fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_step_with(
    world: Changed,
    dt: f64,
    handler: PrallHandler,
    context: *mut c_void,
    report: Option<&mut MaybeUninit<PrallReport>>,
) -> PrallStatus {
    status(|| {
        let Inner { engine, events } = &mut *acquired(required("world", world)?.inner.try_write())?;
        each!(engine, |world| {
            let mut outcome = Ok(());
            let step = match handler {
                None => world.step(dt)?,
                Some(handler) => world.step_with(dt, |collision| {
                    if outcome.is_ok() {
                        // SAFETY: the caller gives a function of this type, and the context that it expects.
                        outcome = decide(collision, |shown| unsafe { handler(shown, context) });
                    }
                })?,
            };
            events.clear();
            if report.is_some() {
                events.extend(step.events().iter().map(PrallEvent::of));
            }
            let told = PrallReport {
                events: events.as_ptr(),
                event_count: events.len(),
                stalls: step.stalls(),
                squeezes: step.squeezes(),
                crushes: step.crushes(),
                runaways: step.runaways(),
                strains: step.strains(),
                too_fast: step.too_fast(),
            };
            give(report, told);
            outcome
        })
    })
}
