//! One thread against two, which must give the same bits.

use std::rc::Rc;

use prall::query::{Ray, RayHit};
use prall::{Body, BodyId, D3, Filter, World3};

use super::busy::{STEPS, drum, heap};
use super::gas::{SLOW, gas};
use super::props::{DULL, Stage};
use super::queries::Terrain;
use super::scenes::{SETTLING, pile, pyramid};
use super::{Case, Group, Proviso, Size, prall_with_threads};
use crate::judge::fingerprint;
use crate::race::{Counts, Entrant, Per, Quality, Trial};
use crate::report::grouped;
use crate::scene::Scene;

/// Two threads should be one and a half times as fast.
const FASTER: f64 = 1.0 / 1.5;

pub fn cases(size: Size) -> Vec<Case> {
    let on_scene = |name, count, what: &str, warm_up, scene: fn(usize, usize) -> Scene| {
        let count = size.of(count);
        [2, 3].map(|dimension| {
            Case::new(Group::Threads, name, format!("{} {what}", grouped(count)), dimension)
                .plan(warm_up, 21, 15)
                .provided(Proviso::SameBits)
                .between(move || {
                    let scene = Rc::new(scene(dimension, count));
                    one_and_two(|threads| prall_with_threads(&scene, threads))
                })
        })
    };
    let mut cases = Vec::new();
    cases.extend(on_scene("threads-pile", 5_000, "balls in a pile", SETTLING, pile));
    cases.extend(on_scene("threads-pyramid", 2_000, "boxes in a pyramid", 4, pyramid));
    let slow_gas = |axes, count| gas(axes, count, SLOW);
    let gases = on_scene("threads-gas", 100_000, "balls, speed 5", 2, slow_gas);
    cases.extend(gases.map(|case| case.plan(2, 11, 8)));
    let mixed_heap = |axes, count| heap(axes, count, DULL, Stage::mixed);
    let heaps = on_scene("threads-heap", 1_000, "mixed props fall in a heap", 0, mixed_heap);
    let drums = on_scene("threads-drum", 1_000, "cubes in a turning drum", 0, drum);
    cases.extend(heaps.into_iter().chain(drums).map(|case| case.plan(0, STEPS / 15, 15)));

    let (triangles, rays) = (size.of(100_000), size.of(50_000));
    let batch = move |threads| Entrant::new("prall", move || Batch::new(triangles, rays, threads));
    cases.push(
        Case::new(Group::Threads, "threads-rays", format!("A batch of {} rays", grouped(rays)), 3)
            .plan(1, 9, 2)
            .provided(Proviso::SameBits)
            .per(Per::Query(rays))
            .between(move || one_and_two(batch)),
    );
    cases
}

fn one_and_two(entrant: impl Fn(usize) -> Entrant) -> Vec<Entrant> {
    vec![entrant(1).variant("one thread"), entrant(2).variant("two threads").at_most(FASTER)]
}

struct Batch {
    world: World3,
    rays: Vec<Ray<D3>>,
    hits: Vec<Option<(BodyId, RayHit<D3>)>>,
}

impl Batch {
    fn new(triangles: usize, rays: usize, threads: usize) -> Self {
        let (terrain, mut world) = (Terrain::new(triangles), World3::new());
        world.set_threads(threads);
        world.add(Body::fixed(terrain.shape())).expect("the terrain is valid");
        let rays =
            terrain.shots(rays).into_iter().map(|[origin, direction]| Ray::new(origin, direction)).collect();
        Self { world, rays, hits: Vec::new() }
    }
}

impl Trial for Batch {
    fn step(&mut self) -> Counts {
        self.hits = self.world.rays(&self.rays, &Filter::new()).expect("the rays are valid");
        Counts::default()
    }

    fn quality(&self) -> Quality {
        let times = self.hits.iter().map(|hit| hit.as_ref().map_or(-1.0, |(_, hit)| hit.time));
        Quality { fingerprint: Some(fingerprint(times)), ..Quality::default() }
    }
}
