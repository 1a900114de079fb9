"""Names for what the package takes and gives."""

from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

BodyId: TypeAlias = int
"""Names a body in its world and in copies of that world. It never names a later body."""

JointId: TypeAlias = int
"""The same for a joint."""

Handle: TypeAlias = SupportsIndex
"""A `BodyId` or `JointId`, or an element of an array of them."""

Handles: TypeAlias = Handle | Sequence[Handle] | NDArray[np.integer[Any]]
Ids: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Table: TypeAlias = np.recarray[Any, Any]

Vector: TypeAlias = Sequence[float] | NDArray[np.floating[Any] | np.integer[Any]]
"""Two or three numbers."""

Angular: TypeAlias = float | Vector
"""A rotation, spin or torque: a number in 2D. In 3D a rotation is x, y, z, w, and the others are vectors."""
