"""What an impact does to velocities, as pure functions. The world calls the same ones.

A normal or an axis may have any length but zero. An infinite mass is a wall.
"""

from ._native import (
    collide,
    collide_on_line,
    collision_plane,
    impulse,
    reflect,
    reflect_axis,
    reflect_lossy,
    split,
)

__all__ = [
    "collide",
    "collide_on_line",
    "collision_plane",
    "impulse",
    "reflect",
    "reflect_axis",
    "reflect_lossy",
    "split",
]
