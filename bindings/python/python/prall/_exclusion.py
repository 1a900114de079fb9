"""Viewers, and the rules that skip what they do not see."""

import math
from dataclasses import dataclass

from ._types import Handle, Vector


@dataclass(frozen=True, slots=True, eq=False)
class Viewer:
    """A camera or a pair of eyes. It sees a wedge in 2D and a round cone in 3D."""

    position: Vector
    direction: Vector
    field_of_view: float
    """The full angle: above 0 and at most 2π."""
    body: Handle | None = None
    """The body that carries it, and in whose frame position and direction then are."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Exclusion:
    """Rules that skip pairs of moving bodies, which then pass through each other."""

    outside_view: bool = False
    """Leaves out bodies that are outside every viewer's field."""
    beyond: float = math.inf
    """Leaves out bodies that are farther than this from every viewer."""
    unseen_rooms: bool = False
    """Leaves out bodies in rooms that no viewer sees."""
    share: float = 1.0
    """The share of slow pairs that is checked in each step. Under "predict" it changes nothing."""
    slower_than: float = math.inf
    """The speed below which `share` applies."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Skipped:
    """What each rule skipped. A body counts once per step, for the first rule that applies."""

    bodies_outside_view: int
    bodies_beyond: int
    bodies_in_unseen_rooms: int
    repeated_pairs: int
    """Pairs that had just bounced apart, and cannot meet again on the same paths."""
    slow_pairs: int
    off_target_pairs: int
    unseen_by_shooter_pairs: int
