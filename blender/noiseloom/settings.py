"""A node's settings, in both directions. Images and groups are set apart, since they refer to other data."""

from typing import Any

import bpy

from .graph_file import GraphError, Json, shaped
from .values import assign, number, numbers, plain

RAMP_SETTINGS = ("color_mode", "interpolation", "hue_interpolation")
CURVE_SETTINGS = ("extend", "use_clip", "clip_min_x", "clip_min_y", "clip_max_x", "clip_max_y")
CURVE_NODES = ("CURVE_FLOAT", "CURVE_RGB", "CURVE_VEC")
CONSTANT_NODES = ("VALUE", "RGB")
MOST_STOPS = 32


def _simple_settings(node: Any) -> tuple[Any, list[str]]:
    """Where the node keeps those of its settings that are one property each, and their names."""
    if node.type == "VALTORGB":
        return node.color_ramp, list(RAMP_SETTINGS)
    if node.type in CURVE_NODES:
        return node.mapping, list(CURVE_SETTINGS)
    if node.type in ("FRAME", "REROUTE") or hasattr(node, "node_tree"):
        return node, []
    common = bpy.types.ShaderNode.bl_rna.properties
    own = [prop for prop in node.bl_rna.properties if prop.identifier not in common and not prop.is_readonly]
    names = [prop.identifier for prop in own if prop.type not in ("POINTER", "COLLECTION")]
    # That one only says which row of a list is selected.
    return node, [name for name in names if name != "active_index"]


def describe(node: Any) -> Json:
    """Every setting, defaults included."""
    owner, names = _simple_settings(node)
    settings = {name: plain(getattr(owner, name)) for name in names}
    if node.type == "VALTORGB":
        settings["stops"] = [{"position": plain(stop.position), "color": plain(stop.color)} for stop in owner.elements]
    elif node.type in CURVE_NODES:
        settings["curves"] = [[_describe_point(point) for point in curve.points] for curve in owner.curves]
    elif node.type in CONSTANT_NODES:
        settings["value"] = plain(node.outputs[0].default_value)
    elif node.type == "NORMAL":
        settings["direction"] = plain(node.outputs[0].default_value)
    elif node.bl_idname == "FunctionNodeInputVector":
        settings["vector"] = [*settings["vector"], 0][:3]
    return settings


def _describe_point(point: Any) -> Json:
    x, y = plain(point.location)
    return {"x": x, "y": y, "handle_type": point.handle_type}


def apply(node: Any, settings: Json) -> None:
    owner, names = _simple_settings(node)
    for name, value in settings.items():
        what = f'the setting "{name}"'
        if name in names:
            assign(owner, name, value, what)
        elif name == "stops" and node.type == "VALTORGB":
            _set_stops(owner, shaped(value, list, what))
        elif name == "curves" and node.type in CURVE_NODES:
            _set_curves(owner, shaped(value, list, what))
        elif (name == "value" and node.type in CONSTANT_NODES) or (name == "direction" and node.type == "NORMAL"):
            assign(node.outputs[0], "default_value", value, what)
        else:
            raise GraphError(f'{node.bl_rna.name} has no setting "{name}"')
    if node.type in CURVE_NODES:
        owner.update()


def _set_stops(ramp: Any, stops: list[Any]) -> None:
    if not 1 <= len(stops) <= MOST_STOPS:
        raise GraphError(f"it has {len(stops)} stops, and Blender allows 1 to {MOST_STOPS}")
    stops = [shaped(stop, dict, "a stop") for stop in stops]
    stops.sort(key=lambda stop: number(stop.get("position"), "a stop's position"))
    ramp.elements.remove(ramp.elements[1])
    for index in range(1, len(stops)):
        ramp.elements.new(index / MOST_STOPS)
    # Moved one at a time, they would be sorted again after each move, and coincident stops could swap.
    ramp.elements.foreach_set("position", [stop["position"] for stop in stops])
    for element, stop in zip(ramp.elements, stops, strict=True):
        element.color = numbers(stop.get("color"), 4, "a stop's color")


def _set_curves(mapping: Any, curves: list[Any]) -> None:
    if len(curves) != len(mapping.curves):
        raise GraphError(f"it has {len(curves)} curves, but must have {len(mapping.curves)}")
    for curve, points in zip(mapping.curves, curves, strict=True):
        if len(shaped(points, list, "a curve")) < 2:
            raise GraphError("a curve must have at least two points")
        while len(curve.points) < len(points):
            curve.points.new(0, 0)
        for point, wanted in zip(curve.points, points, strict=True):
            point.location = [number(shaped(wanted, dict, "a point").get(axis), f"a point's {axis}") for axis in "xy"]
            assign(point, "handle_type", wanted.get("handle_type", "AUTO"), "a point's handle_type")
