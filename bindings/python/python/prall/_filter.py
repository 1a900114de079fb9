"""Which bodies a question to a world sees."""

from collections.abc import Callable
from dataclasses import dataclass

from ._native import BodyState
from ._types import BodyId, Handle, Handles


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Filter:
    """Chooses the bodies that a query sees. A body must pass every rule. By default all but sensors do."""

    layers: int | None = None
    """Only bodies that are on one of these layers, one bit each."""
    except_: Handles | None = None
    """One body or several to leave out."""
    sensors: bool = False
    """Whether sensors count."""
    like: Handle | None = None
    """Asks on behalf of this body: leaves out the body, and whatever it cannot meet.

    Once the body is removed, this leaves nothing out.
    """
    only: Callable[[BodyId, BodyState], object] | None = None
    """Only bodies for which `only(handle, state)` is true. It is much slower than the other rules."""
