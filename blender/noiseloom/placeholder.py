"""Stands in for a node that Blender lacks. It keeps the links, and turns back into that node on export."""

import json
from collections.abc import Iterable
from typing import Any

from .graph_file import Json
from .sockets import Keyed

PROPERTY = "noiseloom_node"
KEPT = ("type", "label", "settings", "inputs")
RED = (0.6, 0.1, 0.1)


def fill(node: Any, empty_group: Any, spec: Json, outputs: Iterable[str]) -> None:
    for side, keys in (("INPUT", spec["links"]), ("OUTPUT", outputs)):
        for key in keys:
            empty_group.interface.new_socket(key, in_out=side, socket_type="NodeSocketVector").hide_value = True
    node.node_tree = empty_group
    node.label = f"{spec['type']} (noiseloom only)"
    node.use_custom_color = True
    node.color = RED
    node.width = 200
    node[PROPERTY] = json.dumps({key: spec[key] for key in KEPT if spec.get(key)})


def original(node: Any) -> Json | None:
    """The part of the node's entry that Blender cannot edit, if it is a placeholder."""
    return json.loads(node[PROPERTY]) if node.type == "GROUP" and PROPERTY in node else None


def keyed(node: Any) -> Keyed:
    return Keyed(node, *({socket.name: socket for socket in side} for side in (node.inputs, node.outputs)))
