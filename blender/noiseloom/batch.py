"""Writes a graph for each material of the open .blend file, and perhaps its prop. noiseloom runs this as a script:

    blender --background --factory-startup --disable-autoexec FILE.blend --python-exit-code 1 --python batch.py -- DIR

A JSON object before DIR asks for the prop. Its "objects" and "collections" narrow that, and unless "all_materials" is
true, only the prop's materials are written.

Each event is one line of UTF-8 on standard output: `noiseloom:wrote PATH`, `noiseloom:prop DIR`, `noiseloom:links PATH`
for a file that the .blend refers to, `noiseloom:warning TEXT` or `noiseloom:error TEXT`. One material's error does not
stop the others, but the exit status is then 1.
"""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

import bpy

# A graph leaves out this version's defaults, and keys sockets by this version's labels.
OLDEST_BLENDER = (5, 2)


def tell(event: str, *parts: object) -> None:
    text = " ".join(": ".join(map(str, parts)).splitlines())
    sys.stdout.buffer.write(f"noiseloom:{event} {text}\n".encode(errors="replace"))
    sys.stdout.buffer.flush()


def every_material() -> list[Any]:
    return [material for material in bpy.data.materials if material.node_tree and not material.is_grease_pencil]


def moves_its_mesh(material: Any) -> bool:
    output = material.node_tree.get_output_node("CYCLES")
    return bool(material.displacement_method != "BUMP" and output and output.inputs["Displacement"].is_linked)


def export_materials(materials: list[Any], folder: Path) -> dict[Any, str]:
    """Returns the name of the file of each that could be written."""
    from noiseloom.exporter import export_material
    from noiseloom.names import FileNames

    names = FileNames()
    written = {}
    for material in materials:
        path = folder / names.claim(material.name, ".json")
        place = f'material "{material.name}"'
        try:
            folder.mkdir(parents=True, exist_ok=True)
            export_material(material, path, partial(tell, "warning", place), name=path.stem, names=names)
        except Exception as error:
            tell("error", place, error)
        else:
            tell("wrote", path)
            written[material] = path.name
    return written


def export_all(folder: Path) -> bool:
    materials = every_material()
    if not materials:
        tell("error", "the file has no materials with nodes")
    return 0 < len(export_materials(materials, folder)) == len(materials)


def export_prop(request: dict[str, Any], folder: Path) -> bool:
    from noiseloom import handover, rendered
    from noiseloom.graph_file import GraphError

    for path in bpy.utils.blend_paths(absolute=True):
        tell("links", path)
    try:
        chosen = rendered.Selection(request["objects"], request["collections"]).resolve()
        found = rendered.capture(chosen, partial(tell, "warning"))
        if not found:
            raise GraphError("nothing in it renders as a surface" if chosen is None else "what was named has no faces")
    except GraphError as error:
        if request["all_materials"]:
            return export_all(folder)
        tell("error", error)
        return False
    used = [material for material in handover.materials_of(found) if material.node_tree]
    for material in filter(moves_its_mesh, used):
        tell(
            "warning",
            f'material "{material.name}"',
            "its displacement goes into the maps, and the outline stays as it is",
        )
    materials = every_material() if request["all_materials"] else used
    graphs = export_materials(materials, folder)
    folder.mkdir(parents=True, exist_ok=True)
    handover.write(folder, found, chosen, graphs)
    tell("prop", folder)
    return len(graphs) == len(materials)


def main() -> int:
    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    # As a script, this file can import its own package only once that is on the path.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    if len(arguments) not in (1, 2):
        tell("error", "give one output folder after --")
    elif bpy.app.version < OLDEST_BLENDER:
        needed = ".".join(map(str, OLDEST_BLENDER))
        tell("error", f"this is Blender {bpy.app.version_string}; use {needed} or newer, which also opens older files")
    elif not bpy.data.filepath:
        tell("error", "Blender could not open the file")
    elif len(arguments) == 2:
        return int(not export_prop(json.loads(arguments[0]), Path(arguments[1])))
    else:
        return int(not export_all(Path(arguments[0])))
    return 1


if __name__ == "__main__" and main():
    sys.exit(1)
