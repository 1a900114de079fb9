//! Keeps generic work in this crate's code.
//!
//! A generic function is compiled by its caller, with the caller's settings. In a game's debug build it would be
//! tens of times slower, even if the game optimises its dependencies.

use std::any::Any;

/// Evaluates the body of a closure, whose parameters are variables in scope, in code that is compiled here for
/// both dimensions. The dimension must be called `D`.
macro_rules! precompiled {
    (|$($name:ident: $kind:ty),* $(,)?| -> $result:ty { $($body:tt)* }) => {{
        fn work<D: $crate::math::Dimension>($($name: $kind),*) -> $result { $($body)* }
        type Work<D> = fn($($kind),*) -> $result;
        static PLANAR: Work<$crate::math::D2> = work;
        static SPATIAL: Work<$crate::math::D3> = work;
        $crate::math::precompiled::either::<Work<D>>(&PLANAR, &SPATIAL)($($name),*)
    }};
}
pub(crate) use precompiled;

/// The one of the two that is a `T`.
#[inline(always)]
pub(crate) fn either<T: Copy + 'static>(planar: &dyn Any, spatial: &dyn Any) -> T {
    *planar.downcast_ref().or_else(|| spatial.downcast_ref()).expect("there are two dimensions")
}
