"""The package's choices. Each is a string, and a plain string serves in its place."""

from enum import StrEnum


class Method(StrEnum):
    """How a step keeps bodies out of each other. Only PREDICT keeps the engine's promises."""

    PREDICT = "predict"
    """Finds each impact before it happens. Nothing tunnels and no time is lost."""
    CORRECT = "correct"
    """Moves a whole step, takes an overlapping body back to the touch and reflects it there."""
    UNCORRECTED = "uncorrected"
    """Moves a whole step, and reflects an overlapping body where it is."""
    SPRING = "spring"
    """Depth stretches a spring that pushes the two apart, so an impact takes time."""


class Motion(StrEnum):
    """What moves a body: nothing, you, or gravity, forces and collisions."""

    FIXED = "fixed"
    KINEMATIC = "kinematic"
    DYNAMIC = "dynamic"


class Combine(StrEnum):
    """A rule for combining two restitutions or frictions. Of two bodies' rules, the later in this list wins."""

    MEAN = "mean"
    MIN = "min"
    PRODUCT = "product"
    MAX = "max"


class Preset(StrEnum):
    """An everyday material: a density relative to water, a restitution and friction."""

    WOOD = "wood"
    STONE = "stone"
    STEEL = "steel"
    RUBBER = "rubber"
    ICE = "ice"


class Site(StrEnum):
    """The kind of place where a shape was touched."""

    CONCAVE = "concave"
    """A face, or an inside corner."""
    CONVEX = "convex"
    """A protruding corner or edge, a free end, or a round surface."""


class JointKind(StrEnum):
    """What a joint leaves free. The constructors of `Joint` describe each."""

    HINGE = "hinge"
    SLIDER = "slider"
    BALL = "ball"
    WELD = "weld"
    WHEEL = "wheel"
    ROD = "rod"
    ROPE = "rope"
    SPRING = "spring"
    GEAR = "gear"
