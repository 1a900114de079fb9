"""Questions about shapes that need no world, and the answers that a world gives too.

Each works for every kind of shape, in 2D and 3D. Normals are of unit length. A `part` is the number of a
segment, triangle or child, and 0 for other shapes.
"""

import math
from dataclasses import dataclass

from ._enums import Site
from ._geometry import Place
from ._native import Shape, cast, contacts, contains, distance, nearest_point, overlap, ray
from ._types import Angular, Floats, Vector

__all__ = [
    "CastHit",
    "Contact",
    "ContactPoint",
    "Distance",
    "Nearest",
    "Ray",
    "RayHit",
    "Sweep",
    "cast",
    "contacts",
    "contains",
    "distance",
    "nearest_point",
    "overlap",
    "ray",
]


@dataclass(frozen=True, slots=True, eq=False)
class Ray:
    """The points `origin + direction * time`, for times from zero to `until`."""

    origin: Vector
    direction: Vector
    until: float = math.inf


@dataclass(frozen=True, slots=True, eq=False)
class Sweep:
    """A shape in steady motion, by default at rest. `pose` is where it is at time zero."""

    shape: Shape
    pose: Place
    velocity: Vector | None = None
    spin: Angular | None = None
    pivot: Vector | None = None
    """The point that the shape turns about, in its own frame. Default: its origin."""


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class RayHit:
    """Where a ray first meets a shape."""

    time: float
    """In lengths of the ray's direction."""
    point: Floats
    normal: Floats
    """Facing the ray."""
    part: int


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class CastHit:
    """The first meeting of two moving shapes. In a world's answer, `a` is the sweep."""

    time: float
    point: Floats
    normal: Floats
    """From `a` to `b`."""
    site_a: Site
    site_b: Site
    part_a: int
    part_b: int


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Distance:
    """How far apart two shapes are, or how deep in each other."""

    distance: float
    """The gap, or minus the depth of an overlap."""
    normal: Floats
    """From `a` to `b`."""
    point_a: Floats
    """The point of `a` that is nearest to `b`, or deepest in it."""
    point_b: Floats
    site_a: Site
    site_b: Site
    part_a: int
    part_b: int
    is_estimate: bool
    """The search for a way out from among many parts reached its limit, so a shorter one may exist."""


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Nearest:
    """The place on a shape's surface that is nearest to a point."""

    point: Floats
    normal: Floats
    """Out of the shape."""
    distance: float
    """Negative if the given point is inside."""
    site: Site
    part: int
    is_estimate: bool
    """As in `Distance`."""


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class ContactPoint:
    """A point of a `Contact`, on the surface of each shape."""

    point_a: Floats
    point_b: Floats
    distance: float
    """Negative in an overlap."""
    id: int
    """The same from frame to frame while the same corners or edges touch."""


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Contact:
    """The contact manifold of one convex part of each shape."""

    normal: Floats
    """From `a` to `b`."""
    distance: float
    """The least of its points'."""
    points: list[ContactPoint]
    """One or two in 2D, and up to four in 3D."""
    part_a: int
    part_b: int
