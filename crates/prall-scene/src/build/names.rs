//! A unique name for every body, joint and portal.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::SceneDimension;
use super::level::Plan;
use crate::Scene;
use crate::error::{Error, nearest, shortened};

/// The names of a scene's bodies and swarms, given or generated.
pub(super) struct Namer {
    /// The names of the scene's own bodies, then of its levels' bodies, then of its swarms.
    names: Vec<String>,
    bodies: usize,
    places: HashMap<String, usize>,
}

impl Namer {
    pub fn new<D: SceneDimension>(scene: &Scene, levels: &[Arc<Plan<D>>]) -> Result<Self, Error> {
        let in_levels: Vec<_> =
            levels.iter().flat_map(|level| &level.bodies).flat_map(|body| &body.spec.name).collect();
        let (own, count) = (scene.bodies.len(), scene.bodies.len() + in_levels.len());
        let bodies = scene.bodies.iter().enumerate().map(|(index, body)| (index, "body", index, &body.name));
        let swarms = scene.swarms.iter().enumerate();
        let all =
            bodies.chain(swarms.map(|(index, swarm)| (count + index, "swarm", index, &swarm.body.name)));
        let mut namer = Self {
            names: vec![String::new(); count + scene.swarms.len()],
            bodies: count,
            places: HashMap::new(),
        };

        for (place, list, index, name) in all.clone() {
            if let Some(name) = name
                && !namer.claim(place, name.clone())
            {
                return Err(Error::key("name", "is used twice").in_item(index, Some(name)).under(list));
            }
        }
        // Every first use of a name comes before any number is given out, so a real `coin_2` stays itself.
        let repeated: Vec<_> =
            (own..).zip(in_levels).filter(|(place, name)| !namer.claim(*place, name.to_string())).collect();
        let mut numbers = HashMap::new();
        for (place, name) in repeated {
            let number = numbers.entry(name).or_insert(2_usize);
            while !namer.claim(place, format!("{name}_{number}")) {
                *number += 1;
            }
        }
        for (place, list, index, _) in all.filter(|(.., name)| name.is_none()) {
            namer.claim(place, namer.unused(format!("{list}_{index}")));
        }
        Ok(namer)
    }

    /// Gives a place a name, unless that is taken.
    fn claim(&mut self, place: usize, name: String) -> bool {
        let is_free = !self.places.contains_key(&name);
        if is_free {
            self.places.insert(name.clone(), place);
            self.names[place] = name;
        }
        is_free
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

/// The names of the items in the scene's `list`: those that are given, and for the others `list_0` and so on.
pub(super) fn unique_names<'a>(
    list: &str,
    names: impl Iterator<Item = Option<&'a str>> + Clone,
) -> Result<Vec<String>, Error> {
    let mut given = HashSet::new();
    for (index, name) in names.clone().enumerate() {
        if name.is_some_and(|name| !given.insert(name)) {
            return Err(Error::key("name", "is used twice").in_item(index, name).under(list));
        }
    }
    let generated = |index: usize| {
        let mut name = format!("{list}_{index}");
        while given.contains(name.as_str()) {
            name.push('_');
        }
        name
    };
    Ok(names.enumerate().map(|(index, name)| name.map_or_else(|| generated(index), str::to_owned)).collect())
}
