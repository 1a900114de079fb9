//! What a game needs from its bodies.

mod changing;
mod forces;
mod locks;
mod mass;
mod meshes;
mod parts;
mod random_edits;
mod surfaces;
mod walls;
