"""Places and boxes."""

from dataclasses import dataclass
from typing import TypeAlias

from numpy.typing import ArrayLike

from ._native import transform
from ._types import Angular, Floats, Vector


@dataclass(frozen=True, slots=True, eq=False)
class Pose:
    """A rotation about the origin, followed by a translation.

    Wherever a pose is asked for, a bare position serves too.
    """

    position: Vector
    rotation: Angular | None = None
    """In 2D an angle, counter-clockwise. In 3D a quaternion x, y, z, w, as SciPy's `as_quat` gives it."""

    def transform_point(self, point: ArrayLike) -> Floats:
        """Takes a point, or rows of points, from the local frame to the outer one."""
        return transform(self, point)

    def transform_vector(self, vector: ArrayLike) -> Floats:
        """Takes a direction, or rows of them, from the local frame to the outer one."""
        return transform(self, vector, turn_only=True)

    def inverse_transform_point(self, point: ArrayLike) -> Floats:
        """Takes a point, or rows of points, from the outer frame to the local one."""
        return transform(self, point, inverse=True)


Place: TypeAlias = Pose | Vector


@dataclass(frozen=True, slots=True, eq=False)
class Aabb:
    """An axis-aligned box, by its least and its greatest corner."""

    min: Vector
    max: Vector
