"""The values of Blender's properties as a graph file holds them, and back."""

import math
import struct
from typing import Any

from .graph_file import GraphError, excerpt, shaped

LARGEST = 3.4028234e38


def _float32(number: float) -> bytes:
    return struct.pack("f", max(-LARGEST, min(number, LARGEST)))


def short(number: float) -> float:
    """The fewest digits that read back as the same 32-bit float. JSON has no NaN or infinity."""
    if math.isnan(number):
        return 0
    number = max(-LARGEST, min(number, LARGEST))
    candidates = (float(f"{number:.{digits}g}") for digits in range(1, 10))
    shortest = next(one for one in candidates if abs(one) <= LARGEST and _float32(one) == _float32(number))
    return int(shortest) if shortest.is_integer() and abs(shortest) < 1e9 else shortest


def plain(value: Any) -> Any:
    """An opaque colour loses its alpha."""
    if isinstance(value, float):
        return short(value)
    if isinstance(value, (int, str)):
        return value
    components = [plain(component) for component in value]
    return components[:3] if components[3:] == [1] else components


def number(value: Any, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not abs(value) <= LARGEST * (1 + 1e-7):
        raise GraphError(f"{what} is {excerpt(value)}, but must be a number")
    return float(value)


def numbers(value: Any, count: int, what: str) -> list[float]:
    """Where four are wanted, three stand for an opaque colour."""
    if isinstance(value, list) and (len(value), count) == (3, 4):
        value = [*value, 1]
    if not isinstance(value, list) or len(value) != count:
        raise GraphError(
            f"{what} is {excerpt(value)}, but must be a list of {'3 or 4' if count == 4 else count} numbers"
        )
    return [number(component, f"a part of {what}") for component in value]


def option(value: Any, options: list[str], what: str) -> str:
    for known in options:
        if isinstance(value, str) and known.casefold() == value.casefold():
            return known
    raise GraphError(f"{what} is {excerpt(value)}, but must be one of {', '.join(options)}")


def assign(owner: Any, name: str, value: Any, what: str) -> None:
    """Sets one of Blender's properties from a graph's value, which must have the right shape."""
    prop = owner.bl_rna.properties[name]
    if prop.type == "ENUM" and not prop.enum_items:
        # A menu's items are known only to its own node.
        if not shaped(value, str, what):
            return
    elif prop.type == "ENUM":
        value = option(value, [item.identifier for item in prop.enum_items], what)
    elif prop.type in ("STRING", "BOOLEAN"):
        shaped(value, str if prop.type == "STRING" else bool, what)
    elif prop.is_array:
        count = len(getattr(owner, name))
        # A graph file has no vectors of two.
        value = numbers(value, 3, what)[:2] if count == 2 else numbers(value, count, what)
    elif prop.type == "INT":
        if not number(value, what).is_integer():
            raise GraphError(f"{what} is {excerpt(value)}, but must be a whole number")
        value = int(value)
    else:
        value = number(value, what)
    try:
        setattr(owner, name, value)
    except (TypeError, ValueError):
        raise GraphError(f"{what} is {excerpt(value)}, which Blender does not allow there") from None
