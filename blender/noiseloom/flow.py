"""Zones, bundles and menus, whose sockets the user makes, in both directions."""

from typing import Any

from .graph_file import GraphError, Json, field, shaped
from .names import title_case
from .sockets import Keyed, Sockets, by_label
from .values import option

# The link that ties the ends of a zone together in a graph file. Blender pairs them without one.
ZONE = "zone"
# For each of noiseloom's types, Blender's name for it on a socket and in a list of items.
TYPES = {
    "float": ("VALUE", "FLOAT"),
    "int": ("INT", "INT"),
    "bool": ("BOOLEAN", "BOOLEAN"),
    "vector": ("VECTOR", "VECTOR"),
    "color": ("RGBA", "RGBA"),
    "shader": ("SHADER", "SHADER"),
    "menu": ("MENU", "MENU"),
    "bundle": ("BUNDLE", "BUNDLE"),
    "closure": ("CLOSURE", "CLOSURE"),
}
# How many inputs and outputs each node has before the user's own.
DECLARED = {
    "repeat_input": (1, 1),
    "repeat_output": (0, 0),
    "closure_input": (0, 0),
    "closure_output": (0, 1),
    "evaluate_closure": (1, 0),
    "combine_bundle": (0, 1),
    "separate_bundle": (1, 0),
    "join_bundle": (0, 1),
    "menu_switch": (1, 0),
    "implicit_conversion": (0, 0),
}
# For each list of items that a node keeps: the side of its sockets, and the list's name.
ITEM_LISTS = {
    "repeat_output": {"inputs": "repeat_items"},
    "closure_output": {"inputs": "output_items"},
    "evaluate_closure": {"inputs": "input_items", "outputs": "output_items"},
    "combine_bundle": {"inputs": "bundle_items"},
    "separate_bundle": {"outputs": "bundle_items"},
}
ZONE_STARTS = ("repeat_input", "closure_input")
SIDES = ("inputs", "outputs")


def keyed(node: Any) -> Keyed:
    """An item that is called Zone gives way to the link of that name."""
    sides = [by_label(node.inputs), by_label(node.outputs)]
    inputs, outputs = ({"zone_item" if key == ZONE else key: socket for key, socket in side.items()} for side in sides)
    return Keyed(node, inputs, outputs)


def _describe_socket(key: str, socket: Any) -> Json:
    kind = next(kind for kind, (name, _) in TYPES.items() if name == socket.type)
    return {"id": key} | ({"label": socket.name} if socket.name != title_case(key) else {}) | {"type": kind}


def describe_sockets(kind: str, node: Keyed) -> Json:
    own = (list(side.items())[count:] for side, count in zip((node.inputs, node.outputs), DECLARED[kind], strict=True))
    described = {side: [_describe_socket(*item) for item in items] for side, items in zip(SIDES, own, strict=True)}
    return {side: sockets for side, sockets in described.items() if sockets}


def spread_joined_links(spec: Json, sources: list[str]) -> None:
    """Blender's Join Bundle takes many links in one input, and noiseloom's has an input for each."""
    keys = [f"bundle_{number}" if number > 1 else "bundle" for number in range(1, max(len(sources), 1) + 1)]
    spec["sockets"] = {"inputs": [{"id": key, "type": "bundle"} for key in keys]}
    spec["links"] = dict(zip(keys, sources, strict=False))


def _own(spec: Json, side: str) -> list[tuple[str, str, str]]:
    """The id, the name and Blender's item type of each socket that the user has made."""

    def parts(socket: Json) -> tuple[str, str, str]:
        key = field(shaped(socket, dict, "a socket"), "id", str)
        kind = option(socket.get("type"), list(TYPES), '"type"')
        return key, field(socket, "label", str) or title_case(key), TYPES[kind][1]

    return [parts(socket) for socket in field(spec["sockets"], side, list)]


def _fill(items: Any, sockets: list[tuple[str, str, str]]) -> None:
    items.clear()
    for _, name, kind in sockets:
        items.new(kind, name)


def build(node: Any, spec: Json, zone_end: Any) -> Keyed:
    """Gives a new node the sockets of its entry. `zone_end` is the finished other end, if it starts a zone."""
    kind = spec["type"]
    own = {side: _own(spec, side) for side in SIDES}
    for side, name in ITEM_LISTS.get(kind, {}).items():
        _fill(getattr(node, name), own[side])
    if kind in ZONE_STARTS:
        if zone_end is None or not node.pair_with_output(zone_end):
            raise GraphError("its Zone must be linked to the node that ends it")
        if kind == "closure_input":
            _fill(zone_end.input_items, own["outputs"])
    if kind in ("menu_switch", "implicit_conversion") and own["outputs"]:
        node.data_type = own["outputs"][0][2]
    if kind == "menu_switch":
        node.enum_items.clear()
        for _, name, _ in own["inputs"]:
            node.enum_items.new(name)
    return rekeyed(node, spec)


def rekeyed(node: Any, spec: Json) -> Keyed:
    """The user's sockets go by the ids in the entry, which need not follow from their names."""
    if spec["type"] == "join_bundle":
        return Keyed(node, {key: node.inputs[0] for key, _, _ in _own(spec, "inputs")}, by_label(node.outputs))

    def by_id(sockets: Sockets, side: str, count: int) -> Sockets:
        ids = [*list(sockets)[:count], *(key for key, _, _ in _own(spec, side))]
        return dict(zip(ids, sockets.values(), strict=False))

    found, (inputs, outputs) = keyed(node), DECLARED[spec["type"]]
    return Keyed(node, by_id(found.inputs, "inputs", inputs), by_id(found.outputs, "outputs", outputs))
