//! Every answer is checked by its own certificate: the gap along its normal, and points that lie in the parts.

mod manifolds;
mod parts;
mod separations;
