//! The pairs that the world remembers: those in persistent contact, and those that pass through each other.

use std::ops::{Index, IndexMut};

use crate::body::{Bodies, BodyState, Link, Motion};
use crate::math::simd::prefetch;
use crate::math::{Dimension, Each};
use crate::reuse::clone_by_field;

/// In place of a part: the whole body.
pub(crate) const WHOLE: u32 = u32::MAX;

/// Two bodies and one part of each. The first, the *subject*, always moves; the second is its *ground*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pair {
    pub bodies: [u32; 2],
    pub parts: [u32; 2],
}

impl Pair {
    /// The order does not depend on that of the arguments.
    #[inline]
    pub fn new<D: Dimension>(bodies: &Bodies<D>, [a, b]: [u32; 2], [part_a, part_b]: [u32; 2]) -> Self {
        let order = |index: u32| {
            let body = &bodies[index];
            (body.motion != Motion::Dynamic, body.is_fixed(), body.shape.part_count() > 1, index)
        };
        if order(a) < order(b) {
            Self { bodies: [a, b], parts: [part_a, part_b] }
        } else {
            Self { bodies: [b, a], parts: [part_b, part_a] }
        }
    }

    pub fn whole(self) -> Self {
        Self { parts: [WHOLE; 2], ..self }
    }

    /// The length that the pair's tolerances are shares of: the smaller radius, or what fits inside a part.
    ///
    /// A thin wall does not count, since the thickness of what hits it keeps that out.
    #[inline]
    pub fn size<D: Dimension>(&self, bodies: &Bodies<D>) -> f64 {
        let thickness = |body: &BodyState<D>, part: u32| {
            let own = if part == WHOLE { 0.0 } else { body.shape.thickness(part) };
            if own > 0.0 { own } else { body.shape.least_thickness() }
        };
        let [subject, ground] = self.bodies.each(|index| &bodies[index]);
        let [own, other] = [thickness(subject, self.parts[0]), thickness(ground, self.parts[1])];
        let counts = ground.is_dynamic() || ground.shape.as_ball().is_some();
        let usable = |size: &f64| size.is_normal();
        // The later choices are for a kinematic body without thickness that meets a sensor.
        [if counts { own.min(other) } else { own }, other, subject.shape.reach()]
            .into_iter()
            .find(usable)
            .unwrap_or(1.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// The solver keeps the two apart, and the queue watches only their cores.
    Resting,
    /// A seam that another contact hides. The solver leaves it out, and the queue watches the cores.
    Ghost,
    /// An ordinary pair for the queue, remembered because it may come to rest again.
    #[default]
    Loose,
    /// Ignored until the two have parted.
    Passing,
    /// One is inside the other, a sensor.
    Sensing,
}

// The points come last, since most contacts use only the first.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Contact<D: Dimension> {
    pub pair: Pair,
    pub role: Role,
    /// Whether it has been at rest, and so has had its `Begin` event.
    pub persistent: bool,
    pub point_count: u8,
    /// Whether nothing can push the ground.
    pub is_anchored: bool,
    /// See [`Pair::size`].
    pub size: f64,
    /// How far the two have moved against each other since their points were found. None if they must be found anew.
    pub drift: Option<f64>,
    /// How deep the two may overlap under guard. None for an overlap that the solver must undo alone.
    pub core: Option<f64>,
    /// Under springs, the depth at which the spring begins to push.
    pub slack: f64,
    /// The least distance, as of `measured`.
    pub gap: f64,
    pub measured: f64,
    /// From subject to ground.
    pub normal: D::Vector,
    /// The force and the torque of friction on the ground, in the last step. The solver starts from them.
    pub friction: D::Vector,
    pub torque: D::Spin,
    pub points: [ContactPoint<D>; 4],
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactPoint<D: Dimension> {
    /// Tells the point again in the next step.
    pub id: u32,
    /// The solver leaves it as it will be at the end of the chords.
    pub gap: f64,
    /// From the subject's pivot.
    pub arm: D::Vector,
    /// Along the normal, in the last step.
    pub force: f64,
}

impl<D: Dimension> Contact<D> {
    pub fn is_solid(&self) -> bool {
        matches!(self.role, Role::Resting | Role::Ghost | Role::Loose)
    }

    pub fn is_guarded(&self) -> bool {
        matches!(self.role, Role::Resting | Role::Ghost)
    }

    /// The depth at which the queue has an event for the pair. None if it has none at any depth.
    #[inline]
    pub fn allowed_overlap(&self) -> Option<f64> {
        match self.role {
            Role::Resting | Role::Ghost => self.core,
            Role::Loose => Some(0.0),
            Role::Passing | Role::Sensing => None,
        }
    }

    pub fn points(&self) -> &[ContactPoint<D>] {
        &self.points[..usize::from(self.point_count)]
    }
}

/// Contacts are reached through their bodies' sorted links, so no result depends on where one is stored.
#[derive(Debug, Default)]
pub(crate) struct Contacts<D: Dimension> {
    slots: Vec<Contact<D>>,
    free: Vec<u32>,
}

clone_by_field!(Contacts<D> { slots, free });

impl<D: Dimension> Contacts<D> {
    /// The contacts between a moving body and another body.
    #[inline]
    pub fn between<'a>(
        &'a self,
        body: &'a BodyState<D>,
        other: u32,
    ) -> impl Iterator<Item = (u32, &'a Contact<D>)> {
        let links = body.links();
        let first = if links.len() > 16 { links.partition_point(|link| link.other < other) } else { 0 };
        let links = links[first..].iter().skip_while(move |link| link.other < other);
        links.take_while(move |link| link.other == other).map(|link| (link.contact, &self[link.contact]))
    }

    #[inline]
    pub fn find(&self, bodies: &Bodies<D>, pair: Pair) -> Option<u32> {
        let mut contacts = self.between(&bodies[pair.bodies[0]], pair.bodies[1]);
        contacts.find(|(_, contact)| contact.pair.parts == pair.parts).map(|(index, _)| index)
    }

    /// Whether the two bodies, or these parts of them, are passing through each other.
    #[inline]
    pub fn is_passing(&self, bodies: &Bodies<D>, pair: Pair) -> bool {
        self.between(&bodies[pair.bodies[0]], pair.bodies[1])
            .any(|(_, contact)| !contact.is_solid() && [pair.parts, [WHOLE; 2]].contains(&contact.pair.parts))
    }

    /// Every contact, in an order that depends only on the world.
    pub fn iter<'a>(&'a self, bodies: &'a Bodies<D>) -> impl Iterator<Item = (u32, &'a Contact<D>)> {
        bodies.iter().flat_map(move |(index, body)| {
            let contacts = body.links().iter().map(|link| (link.contact, &self[link.contact]));
            contacts.filter(move |(_, contact)| contact.pair.bodies[0] == index)
        })
    }

    /// Empty ones included, which are not solid.
    pub fn slots_mut(&mut self) -> &mut [Contact<D>] {
        &mut self.slots
    }

    /// Asks for the contact, and for more than its first point if it has `many`.
    #[inline(always)]
    pub fn fetch(&self, index: u32, many: bool) {
        let contact = &self[index];
        prefetch(&contact.pair);
        prefetch(&contact.normal);
        prefetch(&contact.points[0].force);
        if many && D::AXES == 3 {
            prefetch(&contact.points);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.slots.len() == self.free.len()
    }

    pub fn insert(&mut self, bodies: &mut Bodies<D>, contact: Contact<D>) -> u32 {
        let is_anchored = !bodies[contact.pair.bodies[1]].is_dynamic();
        let contact = Contact { is_anchored, size: contact.pair.size(bodies), ..contact };
        let index = self.free.pop().unwrap_or(self.slots.len() as u32);
        match self.slots.get_mut(index as usize) {
            Some(slot) => *slot = contact,
            None => self.slots.push(contact),
        }
        let [subject, ground] = contact.pair.bodies;
        for (body, other) in [(subject, ground), (ground, subject)] {
            if !bodies[body].is_fixed() {
                let links = &mut bodies[body].support_mut().links;
                let place = links.partition_point(|link| {
                    (link.other, self[link.contact].pair.parts) < (other, contact.pair.parts)
                });
                links.insert(place, Link { other, contact: index });
            }
        }
        index
    }

    pub fn remove(&mut self, bodies: &mut Bodies<D>, index: u32) {
        for body in self[index].pair.bodies {
            if let Some(support) = &mut bodies[body].support {
                support.links.retain(|link| link.contact != index);
            }
        }
        self[index].role = Role::Passing;
        self.free.push(index);
    }
}

impl<D: Dimension> Index<u32> for Contacts<D> {
    type Output = Contact<D>;

    #[inline(always)]
    fn index(&self, index: u32) -> &Contact<D> {
        &self.slots[index as usize]
    }
}

impl<D: Dimension> IndexMut<u32> for Contacts<D> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Contact<D> {
        &mut self.slots[index as usize]
    }
}
