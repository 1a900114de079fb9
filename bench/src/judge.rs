//! Measures the state that an engine ends in, by the same code for all of them.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use prall::{D2, D3, PairFinder, query};

use crate::engines::Space;
use crate::race::Quality;
use crate::scene::{Item, Pin, Scene, Script, State};

pub fn judge(scene: &Scene, states: &[State]) -> Quality {
    let bodies: Vec<_> = scene.all_items().zip(states).collect();
    let escapes = scene.enclosure.map(|[min, max]| {
        let is_inside = |state: &State| state.position.cmpge(min).all() && state.position.cmple(max).all();
        bodies.iter().filter(|(item, state)| item.mass.is_some() && !is_inside(state)).count()
    });
    let before: Option<f64> = scene.items.iter().map(|item| energy(scene, item, &item.state)).sum();
    let after: Option<f64> = bodies.iter().map(|(item, state)| energy(scene, item, state)).sum();
    let deepest_overlap = if scene.dimension == 2 { deepest_overlap::<D2> } else { deepest_overlap::<D3> };
    Quality {
        escapes,
        energy_change: before
            .zip(after)
            .map(|(before, after)| (after - before) / before)
            .filter(|_| !scene.is_game && !matches!(scene.script, Script::Fire { .. })),
        deepest_overlap: deepest_overlap(scene, &bodies),
        widest_gap: None,
        asleep: None,
        fingerprint: Some(fingerprint(
            states
                .iter()
                .flat_map(|state| [state.position, state.velocity, state.spin])
                .flat_map(|v| v.to_array()),
        )),
    }
}

pub fn fingerprint(numbers: impl Iterator<Item = f64>) -> u64 {
    let mut hasher = DefaultHasher::new();
    numbers.for_each(|number| number.to_bits().hash(&mut hasher));
    hasher.finish()
}

fn energy(scene: &Scene, item: &Item, state: &State) -> Option<f64> {
    let Some(mass) = item.mass else { return Some(0.0) };
    let turning = scene.forms[item.form].inertia(scene.dimension)? * state.spin.length_squared();
    let per_mass = 0.5 * (state.velocity.length_squared() + turning) - scene.gravity.dot(state.position);
    Some(mass * per_mass)
}

/// None if an engine has left a position that is not finite.
fn deepest_overlap<D: Space>(scene: &Scene, bodies: &[(&Item, &State)]) -> Option<f64> {
    let shapes: Vec<_> = scene.forms.iter().map(D::shape).collect();
    let bounds: Vec<_> =
        bodies.iter().map(|(item, state)| shapes[item.form].bounds(&D::pose(state))).collect();
    let joined: HashSet<_> =
        scene.pins.iter().flat_map(|&Pin { items: [a, b], .. }| [[a, b], [b, a]]).collect();
    let mut deepest = 0.0_f64;
    for pair in PairFinder::new().find(&bounds).ok()? {
        let [(a, state_a), (b, state_b)] = pair.map(|index| bodies[index as usize]);
        if !joined.contains(&pair.map(|index| index as usize))
            && a.mass.or(b.mass).is_some()
            && a.layers & b.hits != 0
            && b.layers & a.hits != 0
        {
            let (pose_a, pose_b) = (D::pose(state_a), D::pose(state_b));
            let contacts = query::contacts(&shapes[a.form], &pose_a, &shapes[b.form], &pose_b, 0.0).ok()?;
            deepest = contacts.iter().map(|contact| -contact.distance()).fold(deepest, f64::max);
        }
    }
    Some(deepest)
}
