//! The engines, behind one trait.

mod catto;
#[cfg(feature = "jolt")]
mod jolt;
mod prall;
mod rapier;

use std::rc::Rc;

use ::prall::glam::DVec3;

pub use self::prall::{Prall, Space};
use crate::race::{Counts, Entrant};
use crate::scene::{Item, Pin, Place, Scene, State};
use crate::simulation::Simulation;

/// Each engine's name, and whether it is built in.
pub const ENGINES: [(&str, bool); 6] = [
    ("prall", true),
    ("Rapier", true),
    ("Parry", true),
    ("Box2D", cfg!(feature = "box2d")),
    ("Box3D", cfg!(feature = "box3d")),
    ("Jolt", cfg!(feature = "jolt")),
];

pub trait Engine {
    const NAME: &'static str;
    type Handle: Copy;

    /// A world with the scene's settings and shapes, and no bodies yet.
    fn new(scene: &Scene) -> Self;
    fn add(&mut self, item: &Item) -> Self::Handle;
    /// Joins two bodies at the start, where the pin has these frames in them. Jolt's adapter cannot.
    fn pin(&mut self, _: &Pin, _bodies: [Self::Handle; 2], _frames: [Place; 2]) {
        unimplemented!("{} gets no scene with joints", Self::NAME);
    }
    fn remove(&mut self, body: Self::Handle);
    fn velocity(&self, body: Self::Handle) -> DVec3;
    fn set_velocity(&mut self, body: Self::Handle, velocity: DVec3);
    fn step(&mut self) -> Counts;
    /// Reads every moving body's position, in the fastest way that the engine has.
    fn sum_of_positions(&self) -> DVec3;
    fn state(&self, body: Self::Handle) -> State;

    fn asleep(&self) -> Option<usize> {
        None
    }
}

/// The peers that are built in and have the scene's dimension. Jolt's adapter lacks joints and the forms of a game.
pub fn peers(scene: &Rc<Scene>) -> Vec<Entrant> {
    let mut peers = match scene.dimension {
        2 => vec![
            Simulation::<rapier::Rapier2>::entrant(scene, |_| {}),
            #[cfg(feature = "box2d")]
            Simulation::<catto::planar::world::World>::entrant(scene, |_| {}),
        ],
        _ => vec![
            Simulation::<rapier::Rapier3>::entrant(scene, |_| {}),
            #[cfg(feature = "box3d")]
            Simulation::<catto::spatial::world::World>::entrant(scene, |_| {}),
            #[cfg(feature = "jolt")]
            Simulation::<jolt::Jolt>::entrant(scene, |_| {}),
        ],
    };
    peers.retain(|peer| !((scene.is_game || !scene.pins.is_empty()) && peer.engine == "Jolt"));
    peers
}

/// The bytes that the peers written in C and C++ hold, which Rust's allocator does not see.
pub fn foreign_bytes() -> isize {
    let counters: &[fn() -> isize] = &[
        #[cfg(feature = "box2d")]
        catto::planar::world::bytes,
        #[cfg(feature = "box3d")]
        catto::spatial::world::bytes,
        #[cfg(feature = "jolt")]
        || jolt::jolt_bytes(),
    ];
    counters.iter().map(|bytes| bytes()).sum()
}
