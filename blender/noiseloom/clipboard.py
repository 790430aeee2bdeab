"""Selected nodes as the text of a graph file, and back."""

import tempfile
from pathlib import Path
from typing import Any

import bpy

from . import exporter, graph_file, importer
from .graph_file import Warn, located
from .image_export import ImageWriter


def copy(tree: Any, warn: Warn) -> str:
    """Image paths are absolute, since the text has no folder of its own."""
    folder = Path(tempfile.mkdtemp(prefix="noiseloom-"))
    images = ImageWriter(folder, "copied", relative=False)
    graph = exporter.describe_nodes(tree, [node for node in tree.nodes if node.select], images, warn)
    if any(folder.iterdir()):
        warn(f"images that were only inside Blender are now in {folder}, which is temporary")
    else:
        folder.rmdir()
    return graph_file.text(graph)


def paste(text: str, tree: Any, centre: tuple[float, float], warn: Warn) -> None:
    """The new nodes become the selection. Relative image paths start from the .blend file's folder."""
    with located("the clipboard"):
        added = importer.add_nodes(graph_file.parse_within(text), tree, Path(bpy.path.abspath("//")), warn)
    is_added = set(added)
    for node in tree.nodes:
        node.select = node in is_added
    places = [node.location_absolute for node in added if node.type != "FRAME"]
    for axis, wanted in enumerate(centre if places else ()):
        shift = wanted - (min(place[axis] for place in places) + max(place[axis] for place in places)) / 2
        for node in added:
            if node.parent is None:
                node.location[axis] += shift
