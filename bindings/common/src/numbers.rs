//! Vectors, rotations and spins as rows of numbers.

use prall::glam::{DQuat, DVec2, DVec3};
use prall::{IntoRotation, Rotation2};

use crate::argument::Invalid;

/// A value that other languages hold as one number, or as a row of `WIDTH`.
pub trait Numbers: Copy + Send + Sync {
    const WIDTH: usize;
    fn from_numbers(numbers: &[f64]) -> Self;
    fn numbers(self) -> impl IntoIterator<Item = f64>;
}

macro_rules! numbers {
    ($($type:ty: $width:literal, $from:expr, $to:expr;)*) => {$(
        impl Numbers for $type {
            const WIDTH: usize = $width;
            fn from_numbers(numbers: &[f64]) -> Self {
                $from(std::array::from_fn::<_, $width, _>(|index| numbers[index]))
            }
            fn numbers(self) -> impl IntoIterator<Item = f64> {
                $to(self)
            }
        }
    )*};
}

numbers! {
    f64: 1, |[number]: [f64; 1]| number, |number| [number];
    [f64; 2]: 2, std::convert::identity, std::convert::identity;
    DVec2: 2, DVec2::from_array, <[f64; 2]>::from;
    DVec3: 3, DVec3::from_array, <[f64; 3]>::from;
    Rotation2: 1, |[angle]: [f64; 1]| Rotation2::from_angle(angle), |rotation: Rotation2| [rotation.angle()];
    DQuat: 4, <[f64; 4]>::into_rotation, <[f64; 4]>::from;
}

/// The lengths of the axes of an array of `T`s that itself has the axes `outer`.
pub fn axes_of<T: Numbers>(outer: &[usize]) -> Vec<usize> {
    outer.iter().copied().chain((T::WIDTH > 1).then_some(T::WIDTH)).collect()
}

/// What a `T` is made of, for an error message.
pub fn describe<T: Numbers>() -> String {
    if T::WIDTH == 1 { "one number".to_owned() } else { format!("{} numbers", T::WIDTH) }
}

/// For a value that the engine does not check.
pub fn finite<T: Numbers>(name: &str, value: T) -> Result<T, Invalid> {
    let is_finite = value.numbers().into_iter().all(f64::is_finite);
    if is_finite { Ok(value) } else { Err(Invalid::new(name, "must be finite")) }
}
