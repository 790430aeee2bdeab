"""Brings a tiling material as images that are projected from three sides. Blender can do that with images alone."""

import copy
from pathlib import Path
from typing import Any

from . import baked_parts, importer
from .graph_file import Json, Warn

# These stay nodes, and whatever else feeds them becomes an image. For each, its input that is a length in the tile.
KEPT = {
    "material_output": None,
    "principled_bsdf": None,
    "mix_shader": None,
    "normal_map": None,
    "bump": "distance",
    "displacement": "scale",
}
DEFAULT_LENGTHS = {"distance": 0.001, "scale": 0.01}
# The inputs that follow the surface's relief, unless something else feeds them.
NORMALS = {"principled_bsdf": ("normal", "coat_normal"), "bump": ("normal",)}
# The width of the plane, which is what a graph's lengths are measured on.
PLANE = 2.0
BLEND = 0.25


def build_material(graph: Json, name: str, folder: Path, warn: Warn) -> Any:
    """For a graph whose shaders and normals are all `KEPT` nodes at its top level, as those of the library are."""
    size = graph.get("size", PLANE)
    nodes: Json = {
        "coordinates": {"type": "texture_coordinate"},
        "tile": {
            "type": "mapping",
            "label": "Tile",
            "inputs": {"location": [0.5] * 3, "scale": [1 / size] * 3},
            "links": {"vector": "coordinates.object"},
        },
    }
    pictured: dict[str, baked_parts.Output] = {}
    for node_id, spec in graph["nodes"].items():
        if spec["type"] not in KEPT:
            continue
        node = {key: copy.deepcopy(spec[key]) for key in ("type", "settings", "inputs", "links") if key in spec}
        if length := KEPT[spec["type"]]:
            inputs = node.setdefault("inputs", {})
            inputs[length] = inputs.get(length, DEFAULT_LENGTHS[length]) * size / PLANE
        for key, address in node.get("links", {}).items():
            source, _, output = address.rpartition(".")
            if graph["nodes"][source]["type"] not in KEPT:
                picture = f"{node_id} {key}"
                pictured[picture] = None, source, output
                nodes[picture] = _box_image(key)
                node["links"][key] = f"{picture}.color"
        nodes[node_id] = node
    _make_displacement_a_bump(nodes)

    images = baked_parts.bake(graph | {"seamless": True}, folder, list(dict.fromkeys(pictured.values())))
    material, built = importer.build_material({"nodes": nodes}, name, folder, warn)
    for picture, baked in pictured.items():
        built[picture].node.image = images[baked]
        images[baked].name = f"{name} {built[picture].node.label}"
    return material


def _make_displacement_a_bump(nodes: Json) -> None:
    """Cycles picks a side of the box by the normal. A displacement tilts that, so slopes would show the wrong side."""
    output = next(node for node in nodes.values() if node["type"] == "material_output")
    address = output["links"].pop("displacement", None)
    if address is None:
        return
    relief = address.rpartition(".")[0]
    for node in nodes.values():
        for key in NORMALS.get(node["type"], ()):
            node.setdefault("links", {}).setdefault(key, f"{relief}.normal")
    displacement = nodes[relief]
    nodes[relief] = {
        "type": "bump",
        "inputs": {"distance": displacement["inputs"]["scale"]},
        "links": displacement["links"],
    }


def _box_image(label: str) -> Json:
    # A Bump of a height that is only linear between its texels shows them.
    settings = {"projection": "BOX", "projection_blend": BLEND, "interpolation": "Cubic"}
    return {"type": "image_texture", "label": label, "settings": settings, "links": {"vector": "tile.vector"}}
