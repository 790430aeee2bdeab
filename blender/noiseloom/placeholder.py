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
            kind = "NodeSocketShader" if key == "shader" else "NodeSocketVector"
            empty_group.interface.new_socket(key, in_out=side, socket_type=kind).hide_value = True
    node.node_tree = empty_group
    node.label = f"{spec['type']} (noiseloom only)"
    node.use_custom_color = True
    node.color = RED
    node.width = 200
    node[PROPERTY] = json.dumps({key: spec[key] for key in KEPT if spec.get(key)})


def show_image(node: Any, output: str, image: Any) -> None:
    """Has one of its outputs give an image, by the object's UVs."""
    tree = node.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    texture.location = -400, -300 * sum(other.type == "TEX_IMAGE" for other in tree.nodes)
    tree.links.new(texture.outputs["Color"], _end(tree, "NodeGroupOutput").inputs[output])
    node.label = node.label.replace("noiseloom only", "baked")
    node.use_custom_color = False


def pass_through(node: Any) -> None:
    """Has each of its outputs give the input of the same name."""
    tree = node.node_tree
    start, end = _end(tree, "NodeGroupInput"), _end(tree, "NodeGroupOutput")
    start.location.x = -400
    for name in set(node.inputs.keys()) & set(node.outputs.keys()):
        tree.links.new(start.outputs[name], end.inputs[name])


def _end(tree: Any, class_name: str) -> Any:
    return next((node for node in tree.nodes if node.bl_idname == class_name), None) or tree.nodes.new(class_name)


def original(node: Any) -> Json | None:
    """The part of the node's entry that Blender cannot edit, if it is a placeholder."""
    return json.loads(node[PROPERTY]) if node.type == "GROUP" and PROPERTY in node else None


def keyed(node: Any) -> Keyed:
    return Keyed(node, *({socket.name: socket for socket in side} for side in (node.inputs, node.outputs)))
