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
    /// Of any pin, after any step so far.
    widest_gap: f64,
}

impl<E: Engine + 'static> Simulation<E> {
    /// An entrant that calls `set_up` once the scene is built.
    pub fn entrant(scene: &Rc<Scene>, set_up: impl Fn(&mut Self) + 'static) -> Entrant {
        let bodies = scene.all_items().filter(|item| item.mass.is_some()).count();
        let scene = scene.clone();
        let start = move || {
            let mut engine = E::new(&scene);
            let handles: Vec<_> = scene.items.iter().map(|item| engine.add(item)).collect();
            for pin in &scene.pins {
                engine.pin(pin, pin.items.map(|item| handles[item]), pin.frames(&scene));
            }
            let mut simulation = Self { engine, handles, scene: scene.clone(), fired: 0, widest_gap: 0.0 };
            set_up(&mut simulation);
            simulation
        };
        Entrant::new(E::NAME, start).bodies(bodies)
    }
}

impl<E: Engine> Simulation<E> {
    /// A position that is not finite makes it infinite.
    fn widest_gap(&self) -> f64 {
        let gaps = self.scene.pins.iter().map(|pin| {
            let (frames, states) =
                (pin.frames(&self.scene), pin.items.map(|item| self.engine.state(self.handles[item])));
            let [a, b] = [0, 1].map(|side| states[side].place().transform_point(frames[side].position));
            a.distance(b).min(f64::INFINITY)
        });
        gaps.fold(self.widest_gap, f64::max)
    }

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
    fn prepare(&mut self) {
        self.widest_gap = self.widest_gap();
    }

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
        Quality {
            widest_gap: (!self.scene.pins.is_empty()).then(|| self.widest_gap()),
            asleep: self.engine.asleep().filter(|_| self.scene.sleep),
            ..judge(&self.scene, &states)
        }
    }
}
