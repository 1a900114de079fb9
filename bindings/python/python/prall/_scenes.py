"""A scene's keys as the JSON that the engine reads."""

import json
import os

import numpy as np

from ._errors import Error


def to_json(keys: object) -> str:
    try:
        return json.dumps(keys, default=_plain, allow_nan=False)
    except ValueError as error:
        raise Error("a scene cannot hold NaN, an infinity or itself") from error


def around_level(dimensions: int, path: object, keys: dict[str, object] | None) -> dict[str, object]:
    """A scene of one level. `except` is a keyword, so it comes with an underscore."""
    level = {key.removesuffix("_"): value for key, value in (keys or {}).items()}
    return {"dimensions": dimensions, "level": [{**level, "path": path}]}


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a scene cannot hold a {type(value).__name__}")
