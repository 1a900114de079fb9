//! The one error type.

use std::fmt;

use bevy_ecs::entity::Entity;

/// Why a call or a change of components was refused. The body is as it was before.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The engine refused a value.
    Engine(prall::Error),
    /// The entity has no body in this dimension, or not yet.
    NoBody(Entity),
    /// The entity is neither of the two in a `Collision`.
    NotInCollision(Entity),
    /// A `Body` has no `Collider` of its dimension, neither on its entity nor below it.
    NoCollider,
    /// The `Transform` of the entity, of an ancestor or of a child collider describes no rigid body.
    Transform(&'static str),
    /// No collider can be made from the mesh.
    Mesh(&'static str),
}

impl From<prall::Error> for Error {
    fn from(error: prall::Error) -> Self {
        Self::Engine(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Engine(error) => error.fmt(f),
            Self::NoBody(entity) => write!(
                f,
                "entity {entity} has no body in this dimension; a new one gets it at the next frame or step"
            ),
            Self::NotInCollision(entity) => write!(f, "entity {entity} is not a body of this collision"),
            Self::NoCollider => {
                f.write_str("a `Body` needs a `Collider` of the same dimension, on its entity or below it")
            }
            Self::Transform(reason) => write!(f, "a `Transform` {reason}"),
            Self::Mesh(reason) => write!(f, "the mesh {reason}"),
        }
    }
}

impl std::error::Error for Error {}
