//! Events of every kind as rows of one table.

use prall::{BodyId, Dimension, Event, Impact, JointId, PortalId, RoomId};

/// The last is for a kind that the engine has gained since.
pub const KINDS: [&str; 8] = ["impact", "enter", "exit", "begin", "end", "portal", "break", "other"];

/// An event, with nothing in the columns that its kind lacks.
#[derive(Default)]
pub struct Row<'a, D: Dimension> {
    /// Its place in [`KINDS`].
    pub kind: usize,
    /// The first body, or the sensor.
    pub a: Option<BodyId>,
    /// The second body, or the one that a sensor or a portal noticed.
    pub b: Option<BodyId>,
    /// The part of the sensor that senses.
    pub part: Option<u32>,
    pub joint: Option<JointId>,
    /// The portal, the room that was left and the one that was entered.
    pub passage: Option<(PortalId, [RoomId; 2])>,
    pub impact: Option<&'a Impact<D>>,
}

impl<'a, D: Dimension> Row<'a, D> {
    pub fn of(event: &'a Event<D>) -> Self {
        let bare = |kind| Self { kind, ..Self::default() };
        let pair = |kind, a, b| Self { a: Some(a), b: Some(b), ..bare(kind) };
        match *event {
            Event::Impact(ref impact) => Self { impact: Some(impact), ..pair(0, impact.a, impact.b) },
            Event::Enter { sensor, body, part, .. } => Self { part: Some(part), ..pair(1, sensor, body) },
            Event::Exit { sensor, body, part, .. } => Self { part: Some(part), ..pair(2, sensor, body) },
            Event::Begin { a, b, .. } => pair(3, a, b),
            Event::End { a, b, .. } => pair(4, a, b),
            Event::Portal { portal, body, from, to, .. } => {
                Self { b: Some(body), passage: Some((portal, [from, to])), ..bare(5) }
            }
            Event::Break { joint, .. } => Self { joint: Some(joint), ..bare(6) },
            _ => bare(7),
        }
    }
}
