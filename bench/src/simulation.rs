//! Plays a scene on any engine.

use std::hint::black_box;
use std::rc::Rc;

use prall::glam::DVec2;

use crate::engines::Engine;
use crate::judge::judge;
use crate::race::{Counts, Entrant, Quality, Trial};
use crate::scene::{Scene, Script};

pub struct Simulation<E: Engine> {
    pub engine: E,
    /// In the order of [`Scene::all_items`].
    pub handles: Vec<E::Handle>,
    scene: Rc<Scene>,
    fired: usize,
}

impl<E: Engine + 'static> Simulation<E> {
    /// An entrant that calls `set_up` once the scene is built.
    pub fn entrant(scene: &Rc<Scene>, set_up: impl Fn(&mut Self) + 'static) -> Entrant {
        let bodies = scene.all_items().filter(|item| item.mass.is_some()).count();
        let scene = scene.clone();
        let start = move || {
            let mut engine = E::new(&scene);
            let handles = scene.items.iter().map(|item| engine.add(item)).collect();
            let mut simulation = Self { engine, handles, scene: scene.clone(), fired: 0 };
            set_up(&mut simulation);
            simulation
        };
        Entrant::new(E::NAME, start).bodies(bodies)
    }
}

impl<E: Engine> Simulation<E> {
    fn play_script(&mut self) {
        match &self.scene.script {
            Script::Nothing => {}
            Script::Steer(angle) => {
                let turn = DVec2::from_angle(*angle);
                // The fixed bodies come first.
                let fixed = self.scene.items.iter().take_while(|item| item.mass.is_none()).count();
                for &handle in &self.handles[fixed..] {
                    let velocity = self.engine.velocity(handle);
                    self.engine.set_velocity(handle, turn.rotate(velocity.truncate()).extend(velocity.z));
                }
            }
            Script::Fire { bullets, per_step } => {
                for number in (self.fired..self.fired + per_step).map(|fired| fired % bullets.len()) {
                    if let Some(handle) = self.handles.get_mut(self.scene.items.len() + number) {
                        self.engine.remove(*handle);
                        *handle = self.engine.add(&bullets[number]);
                    } else {
                        self.handles.push(self.engine.add(&bullets[number]));
                    }
                }
                self.fired += per_step;
            }
        }
    }
}

impl<E: Engine> Trial for Simulation<E> {
    fn step(&mut self) -> Counts {
        self.play_script();
        let counts = self.engine.step();
        if !self.scene.sleep {
            black_box(self.engine.sum_of_positions());
        }
        counts
    }

    fn quality(&self) -> Quality {
        let states: Vec<_> = self.handles.iter().map(|&handle| self.engine.state(handle)).collect();
        Quality { asleep: self.engine.asleep().filter(|_| self.scene.sleep), ..judge(&self.scene, &states) }
    }
}
