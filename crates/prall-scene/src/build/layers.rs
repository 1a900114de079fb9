//! Layer names as the engine's bits.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::SceneDimension;
use super::level::Plan;
use crate::error::{Error, shortened};
use crate::{BodySpec, Scene, limits};

/// The names that bodies are on, in the order of their bits.
#[derive(Clone, Debug)]
pub(crate) struct Layers(pub Vec<String>);

impl Default for Layers {
    fn default() -> Self {
        Self(vec!["default".to_owned()])
    }
}

impl Layers {
    pub fn new<D: SceneDimension>(
        scene: &Scene,
        levels: &[Arc<Plan<D>>],
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let bodies = scene.bodies.iter().enumerate().map(|(index, body)| ("body", index, body));
        let all =
            bodies.chain(scene.swarms.iter().enumerate().map(|(index, swarm)| ("swarm", index, &swarm.body)));
        let in_levels = levels
            .iter()
            .enumerate()
            .flat_map(|(index, level)| level.bodies.iter().map(move |body| ("level", index, &body.spec)));
        let all = all.chain(in_levels);
        let mut names = Self::default().0;
        for (list, index, body) in all.clone() {
            for name in of_body_and_parts(body).flat_map(|(layers, _)| layers).flatten() {
                if !names.contains(name) {
                    names.push(name.clone());
                }
                if names.len() > limits::LAYERS {
                    let reason = format!("takes the scene past the limit of {} layers", limits::LAYERS);
                    return Err(Error::key("layers", reason)
                        .in_item(index, body.name.as_deref())
                        .under(list));
                }
            }
        }
        let hit = all.flat_map(|(_, _, body)| of_body_and_parts(body).flat_map(|(_, hits)| hits).flatten());
        let empty: BTreeSet<_> = hit.filter(|name| !names.contains(name)).collect();
        let warning =
            |name: &String| format!("`hits` names the layer {:?}, but no body is on it", shortened(name));
        warnings.extend(empty.into_iter().take(limits::LAYERS).map(warning));
        Ok(Self(names))
    }

    /// The bits of the layers that the body is on, and of those that it hits.
    pub fn of(&self, body: &BodySpec) -> (u64, u64) {
        (self.bits(&body.layers).unwrap_or(1), self.bits(&body.hits).unwrap_or(u64::MAX))
    }

    pub fn bits(&self, names: &Names) -> Option<u64> {
        let places = names.as_ref()?.iter().filter_map(|name| self.0.iter().position(|known| known == name));
        Some(places.fold(0, |bits, place| bits | 1 << place))
    }
}

type Names = Option<Vec<String>>;

/// The keys `layers` and `hits`.
fn of_body_and_parts(body: &BodySpec) -> impl Iterator<Item = (&Names, &Names)> {
    let parts = body.shape.parts().iter().map(|part| (&part.options.layers, &part.options.hits));
    [(&body.layers, &body.hits)].into_iter().chain(parts)
}
