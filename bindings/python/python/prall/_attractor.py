"""Gravity towards a point."""

from dataclasses import dataclass

from ._types import Handle, Vector


@dataclass(frozen=True, slots=True, eq=False)
class Attractor:
    """Gives every dynamic body an acceleration of strength / distance² towards it. See `World.set_attractors`."""

    position: Vector
    """In the world, or in the frame of `body`."""
    strength: float
    """Newton's G times a mass. A negative one repels."""
    body: Handle | None = None
    """The body that carries it, and that it does not pull."""
