"""Rooms and portals, as a world describes them."""

from dataclasses import dataclass

from ._geometry import Pose
from ._native import Shape
from ._types import Floats


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Room:
    """A part of the world's space. `World.add_room` makes one."""

    shape: Shape
    pose: Pose


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Portal:
    """An opening between two rooms. `World.add_portal` makes one."""

    between: tuple[int, int]
    points: Floats
    normal: Floats
    """From the first room to the second."""
