//! Which bodies a question is about.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::body::{Bodies, BodyId, BodyState, PartFilter};
use crate::broad::are_matched;
use crate::math::Dimension;
use crate::shape::Shape;

type Predicate<'a, D> = Arc<dyn Fn(BodyId, &BodyState<D>) -> bool + Send + Sync + 'a>;

/// Chooses the bodies that a world's query sees. A body must pass every rule.
///
/// ```
/// use prall::query::Ray;
/// use prall::{Body, Filter, Shape, World2};
///
/// const GLASS: u64 = 1 << 1;
/// let mut world = World2::new();
/// let guard = world.add(Body::kinematic(Shape::ball(0.5)))?;
/// world.add(Body::fixed(Shape::cuboid([0.1, 2.0])).at([3.0, 0.0]).layers(GLASS))?;
/// let thief = world.add(Body::kinematic(Shape::ball(0.5)).at([6.0, 0.0]))?;
///
/// let sight = Filter::new().layers(!GLASS).except(guard);
/// let (seen, hit) = world.ray(&Ray::new([0.0, 0.0], [1.0, 0.0]), &sight)?.expect("someone is there");
/// assert_eq!((seen, hit.time), (thief, 5.5));
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Filter<'a, D: Dimension> {
    layers: Option<u64>,
    except: SmallVec<[BodyId; 2]>,
    sensors: bool,
    like: Option<BodyId>,
    predicates: Vec<Predicate<'a, D>>,
}

impl<'a, D: Dimension> Filter<'a, D> {
    /// Every body but the sensors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only bodies that are on one of these layers. Default: any body.
    pub fn layers(self, layers: u64) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Leaves a body out. Call it once for each.
    pub fn except(mut self, body: BodyId) -> Self {
        self.except.push(body);
        self
    }

    /// Whether sensors count. Default false.
    pub fn sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Asks on behalf of a body: leaves out that body, and whatever the layers, `ignores` and `target` of either
    /// keep from it. Once the body is removed, the rule leaves nothing out.
    pub fn like(self, body: BodyId) -> Self {
        Self { like: Some(body), ..self }
    }

    /// Only bodies for which `predicate` is true. It is asked about those near the query, in no stated order.
    pub fn only(mut self, predicate: impl Fn(BodyId, &BodyState<D>) -> bool + Send + Sync + 'a) -> Self {
        self.predicates.push(Arc::new(predicate));
        self
    }

    pub(in crate::world) fn admits(&self, bodies: &Bodies<D>, index: u32) -> bool {
        let (id, body) = (bodies.id(index), &bodies[index]);
        let asker = self.like.filter(|&asker| bodies.get(asker).is_some());
        (self.sensors || !body.is_sensor())
            && self.layers.is_none_or(|layers| layers & body.layers != 0)
            && !self.except.contains(&id)
            && asker.is_none_or(|asker| asker != id && are_matched(bodies, asker.index, index))
            && self.predicates.iter().all(|predicate| predicate(id, body))
    }

    /// For a part of a body that it admits.
    pub(in crate::world) fn admits_part(&self, bodies: &Bodies<D>, part: PartFilter) -> bool {
        let asker = self.like.and_then(|asker| bodies.get(asker)).map(BodyState::filter);
        (self.sensors || !part.is_sensor)
            && self.layers.is_none_or(|layers| layers & part.layers != 0)
            && asker.is_none_or(|asker| asker.layers & part.hits != 0 && part.layers & asker.hits != 0)
    }

    /// The shape of a body that it admits, or those of the groups of parts that it admits.
    pub(in crate::world) fn shapes_of<'b>(
        &'b self,
        bodies: &'b Bodies<D>,
        body: &'b BodyState<D>,
    ) -> impl Iterator<Item = &'b Shape<D>> {
        let groups = body.groups().into_iter().flat_map(|groups| &groups.shapes);
        let admitted = groups.filter(|(part, _)| self.admits_part(bodies, *part)).map(|(_, shape)| shape);
        body.groups().is_none().then_some(&body.shape).into_iter().chain(admitted)
    }
}

impl<D: Dimension> fmt::Debug for Filter<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter")
            .field("layers", &self.layers)
            .field("except", &self.except)
            .field("sensors", &self.sensors)
            .field("like", &self.like)
            .finish_non_exhaustive()
    }
}
