//! A unique name for every body.

use std::collections::HashMap;

use crate::Scene;
use crate::error::{Error, nearest, shortened};

/// The names of a scene's bodies and swarms, given or generated.
pub(super) struct Namer {
    /// The bodies' names, then the swarms'.
    names: Vec<String>,
    bodies: usize,
    places: HashMap<String, usize>,
}

impl Namer {
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let bodies = scene.bodies.iter().enumerate().map(|(index, body)| ("body", index, &body.name));
        let swarms = scene.swarms.iter().enumerate().map(|(index, swarm)| ("swarm", index, &swarm.body.name));
        let all = bodies.chain(swarms).enumerate();
        let mut namer = Self { names: Vec::new(), bodies: scene.bodies.len(), places: HashMap::new() };

        for (place, (list, index, name)) in all.clone() {
            if let Some(name) = name
                && namer.places.insert(name.clone(), place).is_some()
            {
                return Err(Error::key("name", "is used twice").in_item(index, Some(name)).under(list));
            }
        }
        for (place, (list, index, name)) in all {
            let name = name.clone().unwrap_or_else(|| namer.unused(format!("{list}_{index}")));
            namer.places.insert(name.clone(), place);
            namer.names.push(name);
        }
        Ok(namer)
    }

    pub fn body(&self, index: usize) -> &str {
        &self.names[index]
    }

    /// Members of different swarms differ before the last underscore that a digit follows.
    pub fn member(&self, swarm: usize, number: usize) -> String {
        self.unused(format!("{}_{number}", self.names[self.bodies + swarm]))
    }

    /// The place in the list of the body that a key refers to.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        self.places.get(name).copied().filter(|&place| place < self.bodies).ok_or_else(|| {
            let error = Error::value(format!("is {:?}, but no body has that name", shortened(name)));
            match nearest(name, self.names[..self.bodies].iter().map(String::as_str)) {
                Some(nearest) => error.with_hint(&format!("the nearest is {:?}", shortened(nearest))),
                None => error,
            }
        })
    }

    fn unused(&self, mut name: String) -> String {
        while self.places.contains_key(&name) {
            name.push('_');
        }
        name
    }
}
