//! What a game needs from its bodies.

mod forces;
mod mass;
mod meshes;
