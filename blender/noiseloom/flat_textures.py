"""Finds the textures that Blender shows as one flat value, though their Vector looks as if it were unlinked.

A group's hidden input that is left unlinked stands for the Generated coordinates. But if nothing else about a texture
varies, Blender 5.2 works the texture out before rendering, at the input's stored value.
"""

from typing import Any

# The nodes that Blender does not work out before rendering, whatever their inputs are.
VARYING = {
    "TEX_COORD",
    "NEW_GEOMETRY",
    "UVMAP",
    "ATTRIBUTE",
    "VERTEX_COLOR",
    "OBJECT_INFO",
    "TEX_IMAGE",
    "RGB",
    "GROUP",
}
TEXTURES = ("NOISE", "VORONOI", "WAVE", "MAGIC", "BRICK", "CHECKER", "GRADIENT", "GABOR", "WHITE_NOISE")
PATTERNS = {f"TEX_{kind}" for kind in TEXTURES}


def flat_inputs(use: Any) -> list[Any]:
    """The inputs of a Group node that feed such textures and nothing else."""
    if use.type != "GROUP" or not use.node_tree:
        return []
    hidden = [socket for socket in use.inputs if socket.type == "VECTOR" and socket.hide_value and not socket.is_linked]
    readers = {socket: _readers(use.node_tree, socket.identifier) for socket in hidden}
    return [socket for socket, found in readers.items() if found and all(_is_flat(reader, use) for reader in found)]


def _readers(tree: Any, identifier: str) -> list[Any]:
    """The inputs that one of a group's own inputs reaches, through reroutes."""
    starts = (node for node in tree.nodes if node.type == "GROUP_INPUT")
    pending = [socket for node in starts for socket in node.outputs if socket.identifier == identifier]
    readers = []
    while pending:
        for link in pending.pop().links:
            if link.to_node.type != "REROUTE":
                readers.append(link.to_socket)
            elif link.is_valid:
                pending.append(link.to_node.outputs[0])
    return readers


def _is_flat(reader: Any, use: Any) -> bool:
    texture = reader.node
    if texture.type not in PATTERNS or reader != texture.inputs[0]:
        return False
    linked_outside = {socket.identifier for socket in use.inputs if socket.is_linked}
    pending, seen = [texture], {texture}
    while pending:
        node = pending.pop()
        if node.type in VARYING or (node.type in PATTERNS and not node.inputs[0].is_linked):
            return False
        for link in (link for socket in node.inputs for link in socket.links):
            if link.from_node.type == "GROUP_INPUT" and link.from_socket.identifier in linked_outside:
                return False
            if link.from_node not in seen:
                seen.add(link.from_node)
                pending.append(link.from_node)
    return True
