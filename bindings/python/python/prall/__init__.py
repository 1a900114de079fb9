"""A collision engine for 2D and 3D in which nothing tunnels and energy is conserved.

>>> world = World2(gravity=(0, -10))
>>> floor = world.add(Body.fixed(Shape.plane((0, 1))))
>>> ball = world.add(Body.dynamic(Shape.ball(0.5), at=(0, 5.5)))
>>> world.run(4.0, record=True).impacts().time
array([1., 3.])

Units are your own, angles are radians, and all numbers are 64-bit floats. Vectors go in as any sequence and
come out as new NumPy arrays. A body's handle is an int.
"""

from . import query, response
from ._attractor import Attractor
from ._body import Body, LastingContact
from ._enums import Combine, JointKind, Method, Motion, Preset, Site
from ._errors import Error, StaleHandle
from ._exclusion import Exclusion, Skipped, Viewer
from ._filter import Filter
from ._geometry import Aabb, Pose
from ._joint import Joint, JointState
from ._levels import Level, LevelBody, Marker
from ._mover import Mover, SlideHit
from ._native import (
    BodyState,
    BoundingSphere,
    Collision,
    Obb,
    PairFinder,
    Report,
    Scene,
    Sectors,
    Shape,
    Simulation,
    Slide,
    ViewerId,
    World,
    World2,
    World3,
)
from ._native import __version__ as __version__
from ._rooms import Portal, Room
from ._types import BodyId, JointId

__all__ = [
    "Aabb",
    "Attractor",
    "Body",
    "BodyId",
    "BodyState",
    "BoundingSphere",
    "Collision",
    "Combine",
    "Error",
    "Exclusion",
    "Filter",
    "Joint",
    "JointId",
    "JointKind",
    "JointState",
    "LastingContact",
    "Level",
    "LevelBody",
    "Marker",
    "Method",
    "Motion",
    "Mover",
    "Obb",
    "PairFinder",
    "Portal",
    "Pose",
    "Preset",
    "Report",
    "Room",
    "Scene",
    "Sectors",
    "Shape",
    "Simulation",
    "Site",
    "Skipped",
    "Slide",
    "SlideHit",
    "StaleHandle",
    "Viewer",
    "ViewerId",
    "World",
    "World2",
    "World3",
    "query",
    "response",
]
