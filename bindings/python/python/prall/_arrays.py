"""NumPy work that the native module calls."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._types import Table

MOST_NUMBERS_SHOWN = 24


def table(columns: dict[str, NDArray[Any]]) -> Table:
    """A record array of columns of equal length."""
    layout = np.dtype([(name, cells.dtype, cells.shape[1:]) for name, cells in columns.items()], align=True)
    rows = np.zeros(len(next(iter(columns.values()))), layout)
    for name, cells in columns.items():
        rows[name] = cells
    return rows.view(np.recarray)


def abridged(*arguments: object) -> str:
    """The arguments of a call as text, with only the size of a long one."""

    def text(value: object) -> str:
        if isinstance(value, np.ndarray):
            return repr(value.tolist()) if value.size <= MOST_NUMBERS_SHOWN else f"<{len(value)} rows>"
        return f"<{len(value)} parts>" if isinstance(value, list) else repr(value)

    return ", ".join(map(text, arguments))
