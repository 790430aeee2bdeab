"""The keys that a node's sockets go by in a graph file."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from .names import snake, unique

Sockets = dict[str, Any]


class Keyed(NamedTuple):
    """One of Blender's nodes, with its sockets by key."""

    node: Any
    inputs: Sockets
    outputs: Sockets


class GroupIds(NamedTuple):
    """The id of each of a group's sockets, by Blender's identifier for it."""

    inputs: dict[str, str]
    outputs: dict[str, str]


def by_label(sockets: Iterable[Any]) -> Sockets:
    """A repeated label gets _2, _3, and the sockets in use are counted first."""
    keyed: Sockets = {}
    # The blank socket at the end of a zone's list only makes new ones.
    sockets = [socket for socket in sockets if socket.type != "CUSTOM" or socket.node.type == "REROUTE" or socket.name]
    for socket in sorted(sockets, key=lambda socket: socket.is_unavailable):
        keyed[unique(snake(socket.name) or "socket", keyed.__contains__)] = socket
    return keyed


def keyed_by_label(node: Any) -> Keyed:
    return Keyed(node, by_label(node.inputs), by_label(node.outputs))


def keyed_by_id(node: Any, ids: GroupIds) -> Keyed:
    """For a Group, Group Input or Group Output node."""

    def by_id(sockets: Iterable[Any], ids: dict[str, str]) -> Sockets:
        return {ids[socket.identifier]: socket for socket in sockets if socket.identifier in ids}

    if node.type in ("GROUP_INPUT", "GROUP_OUTPUT"):
        return Keyed(node, by_id(node.inputs, ids.outputs), by_id(node.outputs, ids.inputs))
    return Keyed(node, by_id(node.inputs, ids.inputs), by_id(node.outputs, ids.outputs))


def holds_value(socket: Any) -> bool:
    kinds = ("VALUE", "INT", "BOOLEAN", "VECTOR", "RGBA", "STRING", "MENU")
    return socket.type in kinds and socket.node.type != "REROUTE"
