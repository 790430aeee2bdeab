"""A group's inputs and outputs, in both directions."""

from typing import Any

from .graph_file import GraphError, Json, Warn, excerpt, field, located, shaped
from .names import snake, title_case, unique
from .sockets import GroupIds
from .values import assign, option, plain

SOCKET_CLASSES = {
    "float": "NodeSocketFloat",
    "int": "NodeSocketInt",
    "bool": "NodeSocketBool",
    "vector": "NodeSocketVector",
    "color": "NodeSocketColor",
    "shader": "NodeSocketShader",
    "menu": "NodeSocketMenu",
    "bundle": "NodeSocketBundle",
    "closure": "NodeSocketClosure",
}
LINK_ONLY = ("shader", "bundle", "closure")
SIDES = {"inputs": "INPUT", "outputs": "OUTPUT"}
LIMITS = {"min": "min_value", "max": "max_value"}
NO_LIMIT = 2**31 - 1


def _kind(item: Any) -> str | None:
    return next((kind for kind, name in SOCKET_CLASSES.items() if item.socket_type.startswith(name)), None)


def _items(tree: Any, side: str) -> list[Any]:
    return [item for item in tree.interface.items_tree if item.item_type == "SOCKET" and item.in_out == SIDES[side]]


def ids_of(tree: Any) -> GroupIds:
    ids = GroupIds({}, {})
    for side, named in zip(SIDES, ids, strict=True):
        for item in filter(_kind, _items(tree, side)):
            named[item.identifier] = unique(snake(item.name) or "socket", set(named.values()).__contains__)
    return ids


def socket_value(socket: Any) -> Any:
    """The value of a node's or a group's socket. Blender's vectors may have two or four parts."""
    value = plain(socket.default_value)
    return [*value, 0][:3] if "Vector" in socket.bl_rna.identifier else value


def defaults_of(tree: Any, side: str) -> Json:
    """By Blender's identifier."""
    items = _items(tree, side)
    return {item.identifier: socket_value(item) for item in items if _kind(item) not in (None, *LINK_ONLY)}


def _describe_socket(item: Any, socket_id: str) -> Json:
    spec: Json = {"id": socket_id}
    if item.name != title_case(socket_id):
        spec["label"] = item.name
    spec["type"] = _kind(item)
    if spec["type"] in LINK_ONLY:
        return spec
    if (default := socket_value(item)) not in (0, "", [0, 0, 0]):
        spec["default"] = default
    for key, name in LIMITS.items():
        if abs(getattr(item, name, NO_LIMIT)) < NO_LIMIT:
            spec[key] = plain(getattr(item, name))
    if item.hide_value:
        spec["hide_value"] = True
    return spec


def describe(tree: Any, warn: Warn) -> Json:
    described: Json = {}
    for side, ids in zip(SIDES, ids_of(tree), strict=True):
        described[side] = []
        for item in _items(tree, side):
            if item.identifier in ids:
                described[side].append(_describe_socket(item, ids[item.identifier]))
            else:
                kind = item.socket_type.removeprefix("NodeSocket")
                warn(f'noiseloom has no {kind} sockets, so "{item.name}" is left out, with its links')
    return described if described["inputs"] else {"outputs": described["outputs"]}


def _build_socket(tree: Any, side: str, spec: Json) -> Any:
    kind = option(spec.get("type"), list(SOCKET_CLASSES), '"type"')
    label = field(spec, "label", str) or title_case(spec["id"])
    item = tree.interface.new_socket(label, in_out=SIDES[side], socket_type=SOCKET_CLASSES[kind])
    item.hide_value = field(spec, "hide_value", bool)
    for key, name in ({"default": "default_value"} | LIMITS).items():
        if key in spec and hasattr(item, name) and kind != "menu":
            assign(item, name, spec[key], f'"{key}"')
    return item


def build(tree: Any, group: Json) -> GroupIds:
    ids = GroupIds({}, {})
    for side, named in zip(SIDES, ids, strict=True):
        for spec in field(group, side, list):
            socket_id = field(shaped(spec, dict, f'an entry of "{side}"'), "id", str)
            if not socket_id or "." in socket_id or socket_id in named.values():
                raise GraphError(f"the socket id {excerpt(socket_id)} must be unique, not empty, and without dots")
            with located(f'socket "{socket_id}"'):
                named[_build_socket(tree, side, spec).identifier] = socket_id
    return ids


def choose_menus(tree: Any, group: Json, ids: GroupIds) -> None:
    """Sets the defaults of a finished group's menus, which had no items before."""
    defaults = {spec["id"]: spec["default"] for spec in field(group, "inputs", list) if "default" in spec}
    for item in _items(tree, "inputs"):
        if _kind(item) == "menu" and ids.inputs[item.identifier] in defaults:
            assign(item, "default_value", defaults[ids.inputs[item.identifier]], '"default"')
