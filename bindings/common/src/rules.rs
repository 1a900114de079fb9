//! The rules of a query and of a character, by name. A rule that holds nothing keeps its default.

use prall::{Filter, Mover};

use crate::argument::{Argument, Entries, unknown};
use crate::dimension::Dim;

/// All of a filter but `only`, since each language calls a predicate in its own way.
pub fn filter<'a, D: Dim, A: Argument>(entries: &Entries<A>) -> Result<Filter<'a, D>, A::Error> {
    let mut stated = entries.iter().filter(|(_, value)| !value.is_nothing());
    stated.try_fold(Filter::new(), |filter, (name, value)| {
        Ok(match name.as_str() {
            "layers" => filter.layers(value.bits(name)?),
            "sensors" => filter.sensors(value.flag(name)?),
            "like" => filter.like(value.body(name)?),
            // The first is a keyword in Python.
            "except" | "except_" => value.bodies(name)?.into_iter().fold(filter, Filter::except),
            _ => return Err(unknown(name, "a filter").into()),
        })
    })
}

pub fn mover<D: Dim, A: Argument>(entries: &Entries<A>) -> Result<Mover<D>, A::Error> {
    let mut stated = entries.iter().filter(|(_, value)| !value.is_nothing());
    stated.try_fold(Mover::new(), |mover, (name, value)| {
        Ok(match name.as_str() {
            "up" => mover.up(value.numbers::<D::Vector>(name)?),
            "skin" => mover.skin(value.numbers(name)?),
            "max_slope" => mover.max_slope(value.numbers(name)?),
            "step_height" => mover.step_height(value.numbers(name)?),
            "snap" => mover.snap(value.numbers(name)?),
            "ride" => mover.ride(value.numbers(name)?),
            "max_push_mass" => mover.max_push_mass(value.numbers(name)?),
            "weight" => mover.weight(value.numbers(name)?),
            "strength" => mover.strength(value.numbers(name)?),
            "floats" => mover.floats(value.flag(name)?),
            "drops" => mover.drops(value.flag(name)?),
            _ => return Err(unknown(name, "a mover").into()),
        })
    })
}
