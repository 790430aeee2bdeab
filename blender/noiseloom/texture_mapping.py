"""Turns the Texture Mapping that hides in a texture node's side panel into nodes."""

import math
from typing import Any

from .graph_file import Json, Warn
from .helper_nodes import HelperNodes
from .values import plain

IDENTITY = {"location": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1]}
AXES = ["X", "Y", "Z"]
LEAST_DIVISOR = 1e-5


def expand(node: Any, specs: Json, node_id: str, warn: Warn) -> None:
    """Cycles ignores the panel's Min, Max and projection, so they are ignored here too."""
    mapping = getattr(node, "texture_mapping", None)
    vector = next((socket for socket in node.inputs if socket.identifier == "Vector"), None)
    if mapping is None or vector is None or vector.is_unavailable:
        return
    axes = [mapping.mapping_x, mapping.mapping_y, mapping.mapping_z]
    transform = _transform(mapping)
    if axes == AXES and not transform:
        return

    helpers = HelperNodes(specs, node_id)
    links = specs[node_id].setdefault("links", {})
    origin = _origin(vector)
    if origin is not None and origin.node.type == "GROUP_INPUT" and origin.hide_value:
        warn("its Texture Mapping has become nodes, so the group input that feeds it must now be linked")
    if origin is not None and "vector" in links:
        source = links["vector"]
    else:
        coordinates = helpers.add("coordinates", {"type": "texture_coordinate"})
        source = f"{coordinates}.{'uv' if node.type == 'TEX_IMAGE' else 'generated'}"
    if axes != AXES:
        split = helpers.add("split", {"type": "separate_xyz", "links": {"vector": source}})
        swaps = {key: f"{split}.{axis.lower()}" for key, axis in zip("xyz", axes, strict=True) if axis != "NONE"}
        source = helpers.add("axes", {"type": "combine_xyz", "links": swaps}) + ".vector"
    if transform or mapping.vector_type == "NORMAL":
        settings = {} if mapping.vector_type == "POINT" else {"vector_type": mapping.vector_type}
        parts = {"type": "mapping", "settings": settings, "inputs": transform, "links": {"vector": source}}
        source = helpers.add("mapping", {key: part for key, part in parts.items() if part}) + ".vector"
    links["vector"] = source


def _transform(mapping: Any) -> Json:
    scale = list(mapping.scale)
    if mapping.vector_type in ("TEXTURE", "NORMAL"):
        # Where a Mapping node would give 0 for a division by 0, the panel divides by very little.
        scale = [math.copysign(max(abs(factor), LEAST_DIVISOR), factor) for factor in scale]
    transform = {"location": plain(mapping.translation), "rotation": plain(mapping.rotation), "scale": plain(scale)}
    return {key: value for key, value in transform.items() if value != IDENTITY[key]}


def _origin(socket: Any) -> Any:
    """The output that feeds an input, through reroutes and muted nodes, or None."""
    while links := [link for link in socket.links if link.is_valid and not link.is_muted]:
        source, node = links[0].from_socket, links[0].from_node
        if source.is_unavailable:
            break
        if node.type == "REROUTE":
            socket = node.inputs[0]
        elif not node.mute:
            return source
        elif passed := [link.from_socket for link in node.internal_links if link.to_socket == source]:
            socket = passed[0]
        else:
            break
    return None
