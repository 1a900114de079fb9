"""NumPy work that the native module calls."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._types import Table

MOST_NUMBERS_SHOWN = 24


class _Empty(np.recarray[Any, Any]):
    """A table without rows. Most steps have no impact, and NumPy is slow to find that a loop has nothing to do."""

    __module__: str = __name__  # type: ignore[assignment]

    def __iter__(self) -> Iterator[Any]:
        return super().__iter__() if self.size else iter(())

    def __repr__(self) -> str:
        return repr(self.view(np.recarray))


class Unpackable(np.ndarray[Any, Any]):
    """A vector that is quick to unpack. A plain array ends a loop by raising an error, which costs more than the rest.

    Arithmetic on it gives plain arrays.
    """

    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist()) if self.ndim == 1 else iter(np.asarray(self))

    def __array_wrap__(self, array: Any, context: object = None, return_scalar: bool = False) -> Any:
        return array if array.ndim else array[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce__(self) -> Any:
        return np.asarray(self).__reduce__()


def layout(columns: list[tuple[str, str, list[int]]]) -> tuple[np.dtype[Any], Table]:
    """The type of a row, from each column's name, type and axes; and a table without rows."""
    row = np.dtype((np.record, [(name, kind, tuple(axes)) for name, kind, axes in columns]))
    return row, np.zeros(0, row).view(_Empty)


def table(cells: bytearray, row: np.dtype[Any]) -> Table:
    """The record array that lies in `cells`."""
    return np.ndarray.__new__(np.recarray, len(cells) // row.itemsize, row, cells)


def abridged(*arguments: object) -> str:
    """The arguments of a call as text, with only the size of a long one."""

    def text(value: object) -> str:
        if isinstance(value, np.ndarray):
            return repr(value.tolist()) if value.size <= MOST_NUMBERS_SHOWN else f"<{len(value)} rows>"
        return f"<{len(value)} parts>" if isinstance(value, list) else repr(value)

    return ", ".join(map(text, arguments))
