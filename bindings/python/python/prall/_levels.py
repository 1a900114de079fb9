"""What a level became."""

from dataclasses import dataclass
from typing import Any

from ._types import BodyId, Floats


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class LevelBody:
    """One body of a level."""

    id: BodyId
    name: str
    """The object's name, or else its class, or else its layer's name. A second `coin` is `coin_2`."""
    class_: str
    properties: dict[str, Any]


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Marker:
    """A place that the designer marked, such as a spawn point."""

    name: str
    class_: str
    position: Floats
    properties: dict[str, Any]


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Level:
    """A geometry file as named bodies. `World.add_level` makes one."""

    bodies: dict[BodyId, LevelBody]
    markers: list[Marker]
    layers: list[str]
    """The name of each bit of the bodies' `layers` and `hits`, from the lowest."""

    def find(self, name: str) -> BodyId:
        """The handle of the body with this name. Raises KeyError if there is none."""
        for body in self.bodies.values():
            if body.name == name:
                return body.id
        raise KeyError(f"no body is named {name!r}")

    def marker(self, name: str) -> Marker:
        """The first marker with this name. Raises KeyError if there is none."""
        for marker in self.markers:
            if marker.name == name:
                return marker
        raise KeyError(f"no marker is named {name!r}")
