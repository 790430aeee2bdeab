"""Writes what renders of the open file into a folder, from which `geometry/handover.rs` reads it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from . import export_scene
from .graph_file import Json
from .mesh_arrays import Array, at_corners, column, corner_points, positions
from .rendered import Rendered, Shape

# What goes before the name of an attribute that is not the mesh's own.
OF_OBJECT = "object:"


def materials_of(found: list[Rendered]) -> list[Any]:
    """Those that some face has, each once."""
    used: dict[Any, None] = {}
    for shape in dict.fromkeys(rendered.shape for rendered in found):
        slots = column(shape.mesh.polygons, "material_index", 1, np.int32).clip(0, len(shape.materials) - 1)
        used |= dict.fromkeys(shape.materials[slot] for slot in np.unique(slots) if shape.materials)
    return [material for material in used if material]


def write(folder: Path, found: list[Rendered], chosen: set[Any] | None, graphs: dict[Any, str]) -> None:
    """`graphs` names the file that each material has been written to. The open file is of no use afterwards."""
    materials = materials_of(found)
    nodes = [node for material in materials for node in _nodes(material.node_tree, set()) if node.type == "ATTRIBUTE"]
    of_mesh = {node.attribute_name for node in nodes if node.attribute_type == "GEOMETRY"}
    of_object = {node.attribute_name for node in nodes if node.attribute_type != "GEOMETRY"}

    shapes = {shape: number for number, shape in enumerate(dict.fromkeys(rendered.shape for rendered in found))}
    meshes = [_write_shape(_ArrayWriter(folder, number), shape, of_mesh) for shape, number in shapes.items()]
    objects = [_describe(rendered, shapes[rendered.shape], of_object) for rendered in found]
    names = [thing.name for thing in export_scene.rebuild(found, chosen)]
    manifest = {
        "objects": dict(zip(names, objects, strict=True)),
        "meshes": meshes,
        "materials": {one.name: {"index": one.pass_index, "graph": graphs.get(one)} for one in materials},
    }
    (folder / "prop.manifest").write_text(json.dumps(manifest), "utf-8")
    export_scene.export(folder / "prop.glb")


def _nodes(tree: Any, seen: set[Any]) -> Iterator[Any]:
    if tree is not None and tree not in seen:
        seen.add(tree)
        for node in tree.nodes:
            yield node
            yield from _nodes(getattr(node, "node_tree", None), seen)


class _ArrayWriter:
    def __init__(self, folder: Path, mesh: int) -> None:
        self.folder = folder
        self.mesh = mesh
        self.count = 0

    def __call__(self, values: Array) -> str:
        """Returns the name of the file."""
        self.count += 1
        name = f"{self.mesh}-{self.count}.bin"
        values.astype("<f4" if values.dtype.kind == "f" else "<u4").tofile(self.folder / name)
        return name


def _write_shape(write_array: _ArrayWriter, shape: Shape, attributes: set[str]) -> Json:
    mesh = shape.mesh
    uv_maps = [layer.name for layer in mesh.uv_layers]
    layers = {}
    for name in dict.fromkeys([*uv_maps, *(layer.name for layer in mesh.color_attributes), *sorted(attributes)]):
        values = at_corners(mesh, mesh.attributes[name]) if name in mesh.attributes else None
        if values is not None:
            layers[name] = ["uv" if name in uv_maps else "other", write_array(np.nan_to_num(values))]
    rendering = [layer.name for layer in mesh.uv_layers if layer.active_render]
    return {
        "points": write_array(positions(mesh)),
        "generated": write_array(shape.generated()),
        "corner_points": write_array(corner_points(mesh)),
        "polygon_starts": write_array(column(mesh.polygons, "loop_start", 1, np.int32)),
        "edges": write_array(column(mesh.edges, "vertices", 2, np.int32)),
        "layers": layers,
        "default_uvs": next(iter(rendering + uv_maps), None),
        "default_colors": mesh.color_attributes.default_color_name or None,
    }


def _describe(rendered: Rendered, mesh: int, properties: set[str]) -> Json:
    source = rendered.source
    holders = [rendered.owner, source, source.data]
    values = {name: _property(holders, name) for name in properties}
    return {
        "mesh": mesh,
        "matrix": [entry for axis in rendered.matrix.col for entry in axis],
        "color": list(source.color),
        "index": source.pass_index,
        "random": rendered.random,
        "properties": {OF_OBJECT + name: value for name, value in values.items() if value},
    }


def _property(holders: list[Any], name: str) -> list[float] | None:
    """A custom property or a built-in one, as red, green, blue and alpha."""
    for holder in filter(None, holders):
        try:
            numbers = np.array(holder[name] if name in holder else holder.path_resolve(name), float).ravel().tolist()
        except (TypeError, ValueError):
            continue
        numbers *= 3 if len(numbers) == 1 else 1
        return [*numbers, *[0.0, 0.0, 0.0, 1.0][len(numbers) :]][:4]
    return None
