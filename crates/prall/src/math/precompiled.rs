//! Keeps generic work in this crate's code.
//!
//! A generic function is compiled by its caller, with the caller's settings. In a game's debug build it would be
//! tens of times slower, even if the game optimises its dependencies.

/// Evaluates the body of a closure, whose parameters are variables in scope, in code that is compiled here for
/// both dimensions. The dimension must be called `D`.
macro_rules! precompiled {
    (|$($name:ident: $kind:ty),* $(,)?| -> $result:ty { $($body:tt)* }) => {{
        fn work<D: $crate::math::Dimension>($($name: $kind),*) -> $result { $($body)* }
        type Work<D> = fn($($kind),*) -> $result;
        static PLANAR: Work<$crate::math::D2> = work;
        static SPATIAL: Work<$crate::math::D3> = work;
        // The choice is a constant, so a program of one dimension does not link the other.
        let chosen: &dyn std::any::Any = if D::AXES == 2 { &PLANAR } else { &SPATIAL };
        chosen.downcast_ref::<Work<D>>().expect("there are two dimensions")($($name),*)
    }};
}
pub(crate) use precompiled;
