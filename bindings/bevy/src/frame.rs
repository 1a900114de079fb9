//! Where an entity is in the world.
//!
//! `GlobalTransform` is a frame old and interpolated, so frames are composed from the `Transform`s here.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_math::{BVec3, Mat3, Quat, Vec3};
use bevy_transform::components::Transform;
use prall::Pose;

use crate::error::Error;
use crate::space::{self, Space, narrow};

/// Bevy lets `ChildOf` form a ring, so walks up the tree need an end.
pub(crate) const MAX_DEPTH: usize = 256;

/// A tilt or an unevenness of scale below this share is the round-off of `f32`.
const ROUND_OFF: f32 = 1e-4;

/// A rotation, translation and scale that have been checked. In 2D, z is at 0 and unscaled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame(pub Transform);

impl Frame {
    pub fn new<D: Space>(mut transform: Transform) -> Result<Self, Error> {
        if D::AXES == 2 {
            (transform.translation.z, transform.scale.z) = (0.0, 1.0);
        }
        let length = transform.rotation.length();
        if !transform.is_finite() || !length.is_normal() {
            return Err(Error::Transform("must be finite, and its rotation must not be zero"));
        }
        if transform.scale.cmpeq(Vec3::ZERO).any() {
            return Err(Error::Transform("must not have a scale of zero"));
        }
        transform.rotation /= length;
        if D::AXES == 2 && transform.rotation.xyz().truncate().length() > ROUND_OFF {
            return Err(Error::Transform("in 2D may only turn about z; to flip a body, negate its scale"));
        }
        Ok(Self(transform))
    }

    pub fn pose<D: Space>(&self) -> Pose<D> {
        space::pose(self.0.translation, self.0.rotation)
    }

    /// The frame of a child. Unlike `Transform::mul_transform`, it is right under a mirror.
    pub fn nest(&self, child: &Self) -> Self {
        Self(Transform {
            translation: self.0.transform_point(child.0.translation),
            rotation: self.0.rotation * self.mirrored(child.0.rotation),
            scale: self.0.scale * child.0.scale,
        })
    }

    /// As [`nest`](Self::nest), unless the child would be sheared: now, or if it `turns` later.
    pub fn nest_rigid<D: Space>(&self, child: &Self, turns: bool) -> Result<Self, Error> {
        let sizes = self.0.scale.abs();
        let slack = ROUND_OFF * sizes.max_element();
        let shears = || {
            let (scale, rotation) = (Mat3::from_diagonal(sizes), Mat3::from_quat(child.0.rotation));
            !(scale * rotation).abs_diff_eq(rotation * scale, slack)
        };
        if (1..D::AXES).any(|axis| (sizes[axis] - sizes.x).abs() > slack) && (turns || shears()) {
            return Err(Error::Transform(
                "whose scale differs between axes would shear the turning body below it; scale the body \
                 itself, or give the scaled ancestor the `Body`",
            ));
        }
        Ok(self.nest(child))
    }

    /// Sets a child's transform so that it is at `pose`. Its scale stays, and in 2D its z.
    pub fn place<D: Space>(&self, mut child: Transform, pose: &Pose<D>) -> Transform {
        let inverse = self.0.rotation.inverse();
        let translation = inverse * (narrow::<D>(pose.position) - self.0.translation) / self.0.scale;
        child.translation =
            Vec3::select(BVec3::new(true, true, D::AXES == 3), translation, child.translation);
        child.rotation = self.mirrored(inverse * D::quaternion_of(pose.rotation).as_quat());
        child
    }

    /// M·R·M for the signs M of the scale. A rotation's axis is a pseudovector, so it becomes det(M)·M·axis.
    fn mirrored(&self, rotation: Quat) -> Quat {
        let signs = self.0.scale.signum();
        Quat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w))
    }
}

/// What an entity's ancestors do to it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ancestry {
    pub parent: Option<Entity>,
    pub depth: usize,
    pub frame: Frame,
}

/// Every entity's `Transform` and parent.
#[derive(SystemParam)]
pub(crate) struct Tree<'w, 's> {
    pub transforms: Query<'w, 's, &'static mut Transform, Allow<Disabled>>,
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
}

impl Tree<'_, '_> {
    /// As in Bevy, a parent without a `Transform` passes nothing on.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent).filter(|&parent| self.transforms.contains(parent))
    }

    /// The entity and all above it, with or without a `Transform`.
    pub fn line(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let above = |&entity: &Entity| self.parents.get(entity).ok().map(ChildOf::parent);
        std::iter::successors(Some(entity), above).take(MAX_DEPTH + 1)
    }

    pub fn local<D: Space>(&self, entity: Entity) -> Result<Frame, Error> {
        Frame::new::<D>(*self.transforms.get(entity).map_err(|_| Error::Transform("is missing"))?)
    }

    pub fn ancestry<D: Space>(&self, entity: Entity) -> Result<Ancestry, Error> {
        self.ancestry_within::<D>(entity, MAX_DEPTH)
    }

    fn ancestry_within<D: Space>(&self, entity: Entity, levels: usize) -> Result<Ancestry, Error> {
        let Some(parent) = self.parent(entity) else { return Ok(Ancestry::default()) };
        let levels =
            levels.checked_sub(1).ok_or(Error::Transform("has over 256 ancestors, or is its own"))?;
        let above = self.ancestry_within::<D>(parent, levels)?;
        let frame = above.frame.nest_rigid::<D>(&self.local::<D>(parent)?, false)?;
        Ok(Ancestry { parent: Some(parent), depth: above.depth + 1, frame })
    }
}
