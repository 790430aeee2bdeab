"""Turns the Object coordinates that a Texture Coordinate node takes from another object into nodes."""

from typing import Any

from .graph_file import Json, Warn
from .helper_nodes import HelperNodes
from .values import plain


def expand(node: Any, specs: Json, node_id: str, warn: Warn) -> None:
    """Whatever read them now reads the position in the world, mapped into that object's space as it stands now."""
    address = f"{node_id}.object"
    readers = [spec["links"] for spec in specs.values() if address in spec.get("links", {}).values()]
    if node.type != "TEX_COORD" or node.object is None or not readers:
        return
    location, rotation, scale = node.object.matrix_world.decompose()
    transform = {"location": plain(location), "rotation": plain(rotation.to_euler()), "scale": plain(scale)}
    helpers = HelperNodes(specs, node_id)
    position = helpers.add("geometry", {"type": "geometry"}) + ".position"
    mapping = {"type": "mapping", "settings": {"vector_type": "TEXTURE"}, "inputs": transform}
    mapped = helpers.add("space", mapping | {"links": {"vector": position}}) + ".vector"
    for links in readers:
        links.update({key: mapped for key, source in links.items() if source == address})
    warn(f'its Object coordinates are those of "{node.object.name}" where that stands now, as a Mapping node')
