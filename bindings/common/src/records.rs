//! The engine's answers as records. Their names and fields are the engine's.

use prall::query::{CastHit, Contact, ContactPoint, Distance, Nearest, RayHit};
use prall::{
    Aabb, Attractor, Exclusion, Impact, JointKind, JointState, LastingContact, Motion, Portal, Pose, Room,
    Shape, Site, Skipped, Slide, SlideHit, Viewer,
};

use crate::argument::word_for;
use crate::body::MOTIONS;
use crate::dimension::Dim;
use crate::value::{Plain, Value};

/// Implements [`Plain`] for a struct: `[copied fields] { computed fields }`.
macro_rules! records {
    ($($name:ident $(<$($life:lifetime,)? $dimension:ident>)?: |$it:ident| [$($field:ident),*] {
        $($computed:ident: $value:expr),* $(,)?
    })*) => {$(
        impl $(<$dimension: Dim>)? Plain for $name $(<$($life,)? $dimension>)? {
            fn plain(&self) -> Value {
                let $it = self;
                Value::Record(stringify!($name), crate::fields!($($field: $it.$field,)* $($computed: $value,)*))
            }
        }
    )*};
}

records! {
    Pose<D>: |pose| [position, rotation] {}
    Aabb<D>: |bounds| [min, max] {}
    Impact<D>: |impact| [time, a, b, point, normal, impulse, site, part_a, part_b] {}
    LastingContact<D>: |contact| [a, b, point, normal, force, part_a, part_b] {}
    RayHit<D>: |hit| [time, point, normal, part] {}
    CastHit<D>: |hit| [time, point, normal, site_a, site_b, part_a, part_b] {}
    Distance<D>: |gap| [distance, normal, point_a, point_b, site_a, site_b, part_a, part_b, is_estimate] {}
    Nearest<D>: |nearest| [point, normal, distance, site, is_estimate, part] {}
    ContactPoint<D>: |point| [point_a, point_b, distance, id] {}
    Contact<D>: |contact| [normal, part_a, part_b] { distance: contact.distance(), points: *contact.points() }
    SlideHit<D>: |hit| [body, part, point, normal, position] {}
    Slide<D>: |slide| [] {
        position: slide.position(),
        is_grounded: slide.is_grounded(),
        ground: slide.ground().copied(),
        hits: *slide.hits(),
        path: Value::rows(slide.path().iter().copied()),
        carried: slide.carried(),
        is_stuck: slide.is_stuck(),
        is_cut_short: slide.is_cut_short(),
    }
    JointState<'_, D>: |joint| [] {
        kind: joint.kind(),
        a: joint.a(),
        b: joint.b(),
        anchors: Value::rows(joint.anchors()),
        value: joint.value(),
        speed: joint.speed(),
        angle: joint.angle(),
        spin: joint.spin(),
        gap: joint.gap(),
        force: joint.force(),
        torque: joint.torque(),
        is_broken: joint.is_broken(),
        user_data: Value::Bits(joint.settings().user_data),
    }
    Room<D>: |room| [] { shape: *room.shape(), pose: room.pose() }
    Portal<D>: |portal| [] {
        between: Value::pair(&portal.between()[0].index(), &portal.between()[1].index()),
        points: Value::rows(portal.points().iter().copied()),
        normal: portal.normal(),
    }
    Attractor<D>: |attractor| [position, strength, body] {}
    Viewer<D>: |viewer| [position, direction, field_of_view, body] {}
    Exclusion: |rules| [outside_view, beyond, unseen_rooms, share, slower_than] {}
    Skipped: |skipped| [
        bodies_outside_view, bodies_beyond, bodies_in_unseen_rooms, repeated_pairs, slow_pairs, off_target_pairs,
        unseen_by_shooter_pairs
    ] {}
}

pub const SITES: [&str; 2] = ["concave", "convex"];

/// The site's place in [`SITES`].
pub fn site_index(site: Site) -> usize {
    usize::from(site == Site::Convex)
}

impl Plain for Site {
    fn plain(&self) -> Value {
        Value::Choice("Site", SITES[site_index(*self)])
    }
}

impl Plain for Motion {
    fn plain(&self) -> Value {
        Value::Choice("Motion", word_for(MOTIONS, self))
    }
}

impl Plain for JointKind {
    fn plain(&self) -> Value {
        Value::Choice("JointKind", self.name())
    }
}

impl<D: Dim> Plain for Shape<D> {
    fn plain(&self) -> Value {
        Value::Shape(D::erase(self.clone()))
    }
}
