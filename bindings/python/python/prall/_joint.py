"""Joints: how they are described, and how a world shows them."""

from dataclasses import dataclass
from typing import Self, TypedDict, Unpack

from ._enums import JointKind
from ._types import BodyId, Floats, Handle, Vector


class JointOptions(TypedDict, total=False):
    """The keywords that the constructors of `Joint` pass on."""

    limits: tuple[float, float] | None
    motor: tuple[float, float] | None
    stiffness: float
    damping: float
    rest: float
    friction: float
    restitution: float
    cone: float | None
    twist: tuple[float, float] | None
    length: float | None
    max_force: float | None
    collide: bool | None
    break_force: float | None
    break_torque: float | None
    user_data: int


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Joint:
    """A joint for `World.add_joint`, between the bodies `a` and `b`. With None for `b`, it joins `a` to the world.

    Points and axes are in world coordinates, with the bodies where they are when the joint is added. Angles and
    travel are those of `a` against `b`, and 0 at that moment.
    """

    kind: JointKind
    a: Handle
    """A body; for a gear, a joint."""
    b: Handle | None = None
    anchor: Vector | None = None
    """For a rod, rope or spring, the end on `a`."""
    anchor_b: Vector | None = None
    axis: Vector | None = None
    axle: Vector | None = None
    limits: tuple[float, float] | None = None
    """The least and the greatest angle or travel."""
    motor: tuple[float, float] | None = None
    """The speed that it tries to keep, and the greatest force or torque that it uses."""
    stiffness: float = 0.0
    damping: float = 0.0
    rest: float = 0.0
    """The angle or travel at which the spring is slack."""
    friction: float = 0.0
    """The greatest force or torque against the free motion."""
    restitution: float = 0.0
    """At a limit, and when a rope comes taut."""
    cone: float | None = None
    """The greatest angle by which a ball joint's axis swings."""
    twist: tuple[float, float] | None = None
    length: float | None = None
    """By default the distance between the anchors."""
    max_force: float | None = None
    """Of a spring joint."""
    ratio: float | None = None
    """Of a gear."""
    collide: bool | None = None
    """Whether the two bodies meet. By default only those of a rod, rope or spring do."""
    break_force: float | None = None
    break_torque: float | None = None
    user_data: int = 0

    @classmethod
    def hinge(
        cls,
        a: Handle,
        b: Handle | None,
        anchor: Vector,
        axis: Vector | None = None,
        **options: Unpack[JointOptions],
    ) -> Self:
        """Leaves the turn about `anchor` free; in 3D about `axis`, by default +z."""
        return cls(kind=JointKind.HINGE, a=a, b=b, anchor=anchor, axis=axis, **options)

    @classmethod
    def slider(
        cls,
        a: Handle,
        b: Handle | None,
        axis: Vector,
        anchor: Vector | None = None,
        **options: Unpack[JointOptions],
    ) -> Self:
        """Leaves travel along `axis` free."""
        return cls(kind=JointKind.SLIDER, a=a, b=b, anchor=anchor, axis=axis, **options)

    @classmethod
    def ball(
        cls,
        a: Handle,
        b: Handle | None,
        anchor: Vector,
        axis: Vector | None = None,
        **options: Unpack[JointOptions],
    ) -> Self:
        """Leaves every turn about `anchor` free, within the cone about `axis` and the twist. 3D only."""
        return cls(kind=JointKind.BALL, a=a, b=b, anchor=anchor, axis=axis, **options)

    @classmethod
    def weld(cls, a: Handle, b: Handle | None, anchor: Vector, **options: Unpack[JointOptions]) -> Self:
        """Leaves nothing free."""
        return cls(kind=JointKind.WELD, a=a, b=b, anchor=anchor, **options)

    @classmethod
    def wheel(
        cls,
        a: Handle,
        b: Handle | None,
        anchor: Vector,
        axis: Vector,
        axle: Vector | None = None,
        **options: Unpack[JointOptions],
    ) -> Self:
        """Lets the wheel `a` travel along `axis` on the spring, and turn by the motor; in 3D about `axle`."""
        return cls(kind=JointKind.WHEEL, a=a, b=b, anchor=anchor, axis=axis, axle=axle, **options)

    @classmethod
    def rod(
        cls, a: Handle, b: Handle | None, anchor_a: Vector, anchor_b: Vector, **options: Unpack[JointOptions]
    ) -> Self:
        """Keeps two points exactly its length apart."""
        return cls(kind=JointKind.ROD, a=a, b=b, anchor=anchor_a, anchor_b=anchor_b, **options)

    @classmethod
    def rope(
        cls, a: Handle, b: Handle | None, anchor_a: Vector, anchor_b: Vector, **options: Unpack[JointOptions]
    ) -> Self:
        """Keeps two points at most its length apart."""
        return cls(kind=JointKind.ROPE, a=a, b=b, anchor=anchor_a, anchor_b=anchor_b, **options)

    @classmethod
    def spring(
        cls, a: Handle, b: Handle | None, anchor_a: Vector, anchor_b: Vector, **options: Unpack[JointOptions]
    ) -> Self:
        """Pulls and pushes two points towards its length."""
        return cls(kind=JointKind.SPRING, a=a, b=b, anchor=anchor_a, anchor_b=anchor_b, **options)

    @classmethod
    def gear(cls, first: Handle, second: Handle, ratio: float, **options: Unpack[JointOptions]) -> Self:
        """Ties two hinges or sliders together: `second` moves `ratio` times as far as `first`."""
        return cls(kind=JointKind.GEAR, a=first, b=second, ratio=ratio, **options)


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class JointState:
    """A joint as it was when `World.joint` was called."""

    kind: JointKind
    a: BodyId
    b: BodyId | None
    anchors: Floats
    """A row for the anchor on `a`, and one for that on `b`."""
    value: float
    """The angle, travel or length."""
    speed: float
    """How fast the value changes."""
    angle: float
    """About the axis or axle, with whole turns."""
    spin: float
    gap: float
    """How far the anchors are from where the joint would have them."""
    force: Floats
    """On `a`, as a mean over the last step."""
    torque: float | Floats
    is_broken: bool
    user_data: int
