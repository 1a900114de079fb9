//! Joints, as a few lines and pins each.

use prall::glam::DVec3;
use prall::{BodyId, Dimension, JointKind, JointState, Motion, Vector, World};

/// The corners of a spring's zigzag, and their distance from its line as a share of the distance between them.
const COILS: i32 = 16;
const COIL_WIDTH: f64 = 1.0;

/// The joints that are not broken.
#[derive(Clone, Debug, Default)]
pub struct JointMarks {
    /// Rods, ropes, springs, the travel of sliders and wheels, and what leads from a body's centre to its anchor.
    pub lines: Vec<[DVec3; 2]>,
    /// The anchors.
    pub pins: Vec<DVec3>,
}

impl JointMarks {
    /// Those of the first `most` joints.
    pub fn new<D: Dimension>(world: &World<D>, most: usize) -> Self {
        let mut marks = Self::default();
        let intact = world.joints().filter(|(_, joint)| !joint.is_broken());
        intact.take(most).for_each(|(_, joint)| marks.add(world, &joint));
        marks
    }

    fn add<D: Dimension>(&mut self, world: &World<D>, joint: &JointState<D>) {
        let [a, b] = joint.anchors().map(Vector::to_3d);
        match joint.kind() {
            JointKind::Gear => return,
            JointKind::Spring => self.add_zigzag(a, b, joint.settings().length),
            JointKind::Hinge | JointKind::Ball | JointKind::Weld => {}
            _ => self.lines.push([a, b]),
        }
        self.pins.push(a);
        self.pins.extend(joint.kind().has_length().then_some(b));
        // An anchor outside its body would seem to hold nothing.
        let strut = |id: Option<BodyId>, anchor: DVec3| {
            let body = id.map(|id| &world[id]).filter(|body| body.motion() != Motion::Fixed)?;
            let bounds = body.shape().bounds(&body.pose());
            let near = bounds.grown(0.1 * bounds.half_extents().length());
            (!near.contains(D::Vector::from_3d(anchor))).then(|| [body.centre().to_3d(), anchor])
        };
        self.lines.extend(strut(Some(joint.a()), a).into_iter().chain(strut(joint.b(), b)));
    }

    /// It keeps the width that it has at its `length`.
    fn add_zigzag(&mut self, from: DVec3, to: DVec3, length: f64) {
        let side =
            DVec3::Z.cross(to - from).normalize_or(DVec3::X) * (COIL_WIDTH * length / f64::from(COILS));
        let corner = |number: i32| {
            let swing = if !(2..=COILS - 2).contains(&number) { 0.0 } else { f64::from(number % 2 * 2 - 1) };
            from.lerp(to, f64::from(number) / f64::from(COILS)) + side * swing
        };
        self.lines.extend((0..COILS).map(|number| [corner(number), corner(number + 1)]));
    }
}
