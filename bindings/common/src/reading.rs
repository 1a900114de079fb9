//! A body at one moment.

use prall::{BodyState, Motion};

use crate::dimension::Dim;
use crate::value::{Plain, Value};

pub type AnyReading = crate::either!(Reading);

macro_rules! reading {
    ($($field:ident: $type:ty => $plain:expr,)*) => {
        /// What the getters of a [`BodyState`] gave. Unlike that, it does not follow the world's clock.
        pub struct Reading<D: Dim> {
            $(pub $field: $type,)*
        }

        impl<D: Dim> Reading<D> {
            pub const FIELDS: &[&str] = &[$(stringify!($field)),*];

            #[inline]
            pub fn of(body: &BodyState<D>) -> Self {
                Self { $($field: body.$field(),)* }
            }

            $(
                #[inline]
                pub fn $field(&self) -> Value {
                    $plain(self.$field)
                }
            )*
        }

        impl<D: Dim> Plain for Reading<D> {
            fn plain(&self) -> Value {
                Value::Record("BodyState", vec![$((stringify!($field), self.$field())),*])
            }
        }
    };
}

fn plain(value: impl Plain) -> Value {
    value.plain()
}

reading! {
    position: D::Vector => plain,
    rotation: D::Rotation => plain,
    velocity: D::Vector => plain,
    spin: D::Spin => plain,
    centre: D::Vector => plain,
    mass: f64 => plain,
    inertia: D::Inertia => D::inertia_value,
    angular_momentum: D::Spin => plain,
    kinetic_energy: f64 => plain,
    motion: Motion => plain,
    restitution: f64 => plain,
    friction: f64 => plain,
    layers: u64 => Value::Bits,
    hits: u64 => Value::Bits,
    user_data: u64 => Value::Bits,
    one_way: Option<D::Vector> => plain,
    is_asleep: bool => plain,
    is_sensor: bool => plain,
    is_rotation_locked: bool => plain,
}
