"""Bakes what the nodes that Blender lacks give, so that their placeholders can show that as images."""

import copy
import tempfile
from pathlib import Path
from typing import Any

import bpy

from . import graph_file, program
from .graph_file import GraphError, Json

SIZE = 1024

# The key of the group that a node lies in, or None at the top level; its id; and one of its outputs.
Output = tuple[str | None, str, str]


def bake(graph: Json, folder: Path, outputs: list[Output]) -> dict[Output, Any]:
    """A packed image for each output that reaches the top level. Paths in the graph start from the folder."""
    graph = copy.deepcopy(graph)
    for key in ("bake", "seed", "name"):
        graph.pop(key, None)
    for tree in [graph, *graph.get("groups", {}).values()]:
        for settings in (node.get("settings", {}) for node in tree.get("nodes", {}).values()):
            for key in ("image", "file", "font"):
                if settings.get(key):
                    settings[key] = str(folder.absolute() / settings[key])
    # Each goes through a node of a plain name, since that becomes part of the name of its file.
    reached = {
        output: address for number, output in enumerate(outputs) if (address := _lead_out(graph, output, number))
    }
    names = {output: f"baked{number}" for number, output in enumerate(reached)}
    for output, name in names.items():
        graph["nodes"][name] = {"type": "reroute", "links": {"input": reached[output]}}
    if not names:
        return {}

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        graph_file.write(graph, Path(scratch) / "part.json")
        arguments = ["bake", "part.json", "--out=.", f"--size={SIZE}", "--format=exr", f"--allow={folder.absolute()}"]
        files = program.Run(arguments + [f"--node={name}.output" for name in names.values()], Path(scratch)).finish()
        if len(files) != len(names):
            raise GraphError("noiseloom did not write an image for each")
        return {output: _packed(file, f"{output[1]} {output[2]}") for output, file in zip(names, files, strict=True)}


def _lead_out(graph: Json, output: Output, number: int) -> str | None:
    """Gives the groups round an output a socket for it, and returns its address at the top level.

    Of a group that is used more than once, the first use counts.
    """
    group, node_id, key = output
    groups = graph.get("groups", {})
    for _ in range(len(groups) + 1):
        if group is None:
            return f"{node_id}.{key}"
        socket = f"baked{number}"
        groups[group].setdefault("outputs", []).append({"id": socket, "type": "vector"})
        for node in groups[group]["nodes"].values():
            if node["type"] == "group_output":
                node.setdefault("links", {})[socket] = f"{node_id}.{key}"
        uses = [
            (outer, user_id, socket)
            for outer, tree in [(None, graph), *groups.items()]
            for user_id, user in tree["nodes"].items()
            if user["type"] == "group" and user.get("settings", {}).get("group") == group
        ]
        if not uses:
            break
        group, node_id, key = uses[0]
    return None


def _packed(file: Path, name: str) -> Any:
    image = bpy.data.images.load(str(file))
    image.name = name
    image.colorspace_settings.is_data = True
    image.pack()
    return image
