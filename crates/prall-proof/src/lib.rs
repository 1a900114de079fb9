//! Holds only tests, in `tests/suite`. They have a crate of their own so that the engine's tests build without
//! Parry.
