"""A body before it is added to a world, and after."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypedDict, Unpack

from numpy.typing import ArrayLike

from ._enums import Combine, Motion, Preset
from ._native import Shape
from ._types import Angular, BodyId, Floats, Handle, Handles, Vector


class PartOptions(TypedDict, total=False):
    """The keywords in which one part of a body may differ from it."""

    material: Preset | str
    density: float
    restitution: float
    friction: float
    combine: Combine | str | None
    friction_combine: Combine | str | None
    tangential_restitution: float
    surface_velocity: Vector | None
    rolling_friction: float
    twist_friction: float
    layers: int
    hits: int
    sensor: bool


class BodyOptions(PartOptions, total=False):
    """The keywords of a `Body`, whose help explains them."""

    at: Vector
    rotated: Angular
    velocity: Vector
    spin: Angular
    mass: float
    centre_of_mass: Vector | None
    inertia: ArrayLike | None
    damping: float
    spin_damping: float
    gravity_scale: float
    lock_rotation: bool
    lock: Sequence[str]
    parts: Mapping[int, PartOptions]
    one_way: Vector | None
    ignores: Handles
    target: Handle | None
    aimed_by: Handle | None
    exempt: bool
    user_data: int


class Body:
    """A body to be added to a world, which checks its values. It can be added many times.

    >>> ball = Body.dynamic(Shape.ball(0.5), at=(0, 2), restitution=0.8)
    >>> ball.replace(at=(1, 2))
    Body.dynamic(Shape.ball(0.5), at=(1, 2), restitution=0.8)

    Without keywords it is at the origin and at rest, perfectly elastic and without friction.

    Keywords:
        at, velocity: Of the shape's origin.
        rotated: In 2D an angle, counter-clockwise. In 3D a quaternion x, y, z, w.
        spin: Radians per unit of time: a number in 2D, a vector in 3D.
        material: A `Preset` for density, restitution and friction, which other keywords override.
        mass, density: One of the two. Default: a density of 1.
        centre_of_mass, inertia: In the body's frame. Default: those of the solid shape. The inertia is a
            number in 2D, and three moments or the tensor in 3D.
        restitution: The share of the closing speed that an impact gives back. Default 1; more kicks.
            Of two surfaces the smaller decides, unless one states a rule in `combine`.
        friction: Coulomb's coefficient. Default 0. Of two surfaces the larger decides, unless one states a
            rule in `friction_combine`.
        tangential_restitution: The share of the slip that a rough impact reverses, from 0 to 1.
        surface_velocity: That of a conveyor's surface, in the body's frame.
        rolling_friction, twist_friction: The torque against rolling, and against spin about the normal,
            over normal force times radius.
        damping, spin_damping: Velocity and spin decay as exp(-rate * t).
        gravity_scale: A factor on the world's gravity.
        lock_rotation: The body keeps its rotation whatever hits it.
        lock: Axes of the world out of "x", "y", "z", "spin_x", "spin_y" and "spin_z".
        parts: What single parts have of their own: `{1: {"material": "steel"}, 2: {"sensor": True}}`.
        layers, hits: One bit per layer. Two bodies meet if each is on a layer that the other hits.
            Default: on layer 1, and hits all.
        sensor: The body only reports what enters and leaves it.
        one_way: A direction. The body blocks only what arrives from that side.
        ignores: A body, or several, that this one never meets.
        target: The only moving body that this one meets.
        aimed_by: Its shooter. Of the moving bodies, it meets only those that the shooter's viewers see.
        exempt: The rules of `Exclusion` never skip its pairs.
        user_data: Your own whole number, from 0.
    """

    __slots__ = ("motion", "options", "shape")

    def __init__(self, motion: Motion | str, shape: Shape, **options: Unpack[BodyOptions]) -> None:
        known = BodyOptions.__optional_keys__
        for name in options.keys() - known:
            nearest = _SYNONYMS.get(name) or difflib.get_close_matches(name, known, cutoff=0)[0]
            raise TypeError(f"a body has no keyword {name!r}; did you mean {nearest!r}?")
        if "mass" in options and "density" in options:
            raise TypeError("give a body a mass or a density, not both")
        self.motion = Motion(motion)
        self.shape = shape
        self.options = options

    @classmethod
    def dynamic(cls, shape: Shape, **options: Unpack[BodyOptions]) -> Self:
        """A body that gravity, forces and collisions move. `help(Body)` lists the keywords."""
        return cls(Motion.DYNAMIC, shape, **options)

    @classmethod
    def fixed(cls, shape: Shape, **options: Unpack[BodyOptions]) -> Self:
        """A body that stays where it is. `help(Body)` lists the keywords."""
        return cls(Motion.FIXED, shape, **options)

    @classmethod
    def kinematic(cls, shape: Shape, **options: Unpack[BodyOptions]) -> Self:
        """A body that you move, such as a paddle or a piston. `help(Body)` lists the keywords."""
        return cls(Motion.KINEMATIC, shape, **options)

    def replace(self, **options: Unpack[BodyOptions]) -> Self:
        """A copy with these keywords changed."""
        kept = self.options.copy()
        if "mass" in options:
            kept.pop("density", None)
        if "density" in options:
            kept.pop("mass", None)
        return type(self)(self.motion, self.shape, **(kept | options))

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"Body.{self.motion}({self.shape!r}{options})"


# What scene files and other engines call them.
_SYNONYMS = {
    "position": "at",
    "pos": "at",
    "rotation": "rotated",
    "angle": "rotated",
    "elasticity": "restitution",
}


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class LastingContact:
    """One point at which two bodies are in lasting contact."""

    a: BodyId
    b: BodyId
    point: Floats
    normal: Floats
    """From `a` to `b`."""
    force: Floats
    """On `b` during the last step, with friction."""
    part_a: int
    part_b: int
