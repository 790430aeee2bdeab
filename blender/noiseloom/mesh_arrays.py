"""The data of a mesh as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# For each type of attribute, the property that holds an element's value, and how many numbers that has.
VALUES = {
    "FLOAT": ("value", 1),
    "INT": ("value", 1),
    "INT8": ("value", 1),
    "BOOLEAN": ("value", 1),
    "FLOAT2": ("vector", 2),
    "FLOAT_VECTOR": ("vector", 3),
    "FLOAT_COLOR": ("color", 4),
    "BYTE_COLOR": ("color", 4),
}


def column(elements: Any, key: str, width: int, kind: type = np.float32) -> Array:
    """One row for each element."""
    values: Array = np.zeros(len(elements) * width, kind)
    elements.foreach_get(key, values)
    return values.reshape(-1, width)


def positions(mesh: Any) -> Array:
    return column(mesh.vertices, "co", 3)


def corner_points(mesh: Any) -> Array:
    return column(mesh.loops, "vertex_index", 1, np.int32)[:, 0]


def at_corners(mesh: Any, attribute: Any) -> Array | None:
    """Red, green, blue and alpha for each corner. None if Cycles would not read the attribute."""
    if attribute.data_type not in VALUES or attribute.domain == "EDGE":
        return None
    key, width = VALUES[attribute.data_type]
    values = column(attribute.data, key, width)
    if attribute.domain == "POINT":
        values = values[corner_points(mesh)]
    elif attribute.domain == "FACE":
        values = np.repeat(values, column(mesh.polygons, "loop_total", 1, np.int32)[:, 0], axis=0)
    filled = np.zeros((len(values), 4), np.float32)
    filled[:, 3] = 1
    filled[:, : 3 if width == 1 else width] = values
    return filled
