//! Which bodies are near one another: a grid for those that move, a tree for those that do not.

mod pairs;

pub use pairs::PairFinder;
