"""The character mover."""

import math
from dataclasses import dataclass

from . import _native
from ._filter import Filter
from ._geometry import Place
from ._native import Shape, Slide, World
from ._types import BodyId, Floats, Handle, Vector


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Mover:
    """The rules by which a character moves. It holds no state, so one serves many characters."""

    up: Vector | None = None
    """Default +y."""
    skin: float = 0.0
    """The gap kept from every surface."""
    max_slope: float = math.pi / 4
    """The steepest slope that is ground."""
    step_height: float = 0.0
    """The highest ledge that a character on the ground walks onto."""
    snap: float = 0.0
    """The deepest drop that a character on the ground follows."""
    ride: float = 0.0
    """The length of the coming step, during which platforms carry and push the character."""
    max_push_mass: float = math.inf
    """The heaviest dynamic body that `drive` pushes."""
    weight: float = 0.0
    """The force with which `drive` presses on dynamic ground."""
    strength: float = math.inf
    """The greatest force with which `drive` pushes. It needs `ride`."""
    floats: bool = False
    """There is no ground: for games seen from above, and for flying."""
    drops: bool = False
    """One-way surfaces let the character through from every side."""

    def slide(
        self, world: World, shape: Shape, pose: Place, by: Vector, filter: Filter | None = None
    ) -> Slide:
        """Where a convex shape gets when it tries to move `by` from `pose`. The world does not change."""
        return _native.slide(self, world, shape, pose, by, filter)

    def drive(self, world: World, body: Handle, by: Vector, filter: Filter | None = None) -> Slide:
        """Slides a kinematic body, and sends it along that path during the next step."""
        return _native.drive(self, world, body, by, filter)


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class SlideHit:
    """A surface that a character ran into, or stands on."""

    body: BodyId
    part: int
    """The number of that body's segment, triangle or child; 0 for other shapes."""
    point: Floats
    normal: Floats
    """From the surface to the character."""
    position: Floats
    """Where the character was then."""
