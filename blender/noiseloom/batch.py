"""Writes a graph for each material of the open .blend file. `noiseloom import` runs this as a script:

    blender --background --factory-startup --disable-autoexec FILE.blend --python-exit-code 1 --python batch.py -- DIR

Each event is one line of UTF-8 on standard output: `noiseloom:wrote PATH`, `noiseloom:warning TEXT` or
`noiseloom:error TEXT`. One material's error does not stop the others, but the exit status is then 1.
"""

import sys
from functools import partial
from pathlib import Path

import bpy

# A graph leaves out this version's defaults, and keys sockets by this version's labels.
OLDEST_BLENDER = (5, 2)


def tell(event: str, *parts: object) -> None:
    text = " ".join(": ".join(map(str, parts)).splitlines())
    sys.stdout.buffer.write(f"noiseloom:{event} {text}\n".encode(errors="replace"))
    sys.stdout.buffer.flush()


def export_all(folder: Path) -> bool:
    # As a script, this file can import its own package only once that is on the path.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from noiseloom.exporter import export_material
    from noiseloom.names import FileNames

    names = FileNames()
    materials = [material for material in bpy.data.materials if material.node_tree and not material.is_grease_pencil]
    if not materials:
        tell("error", "the file has no materials with nodes")
    written = 0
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
            written += 1
    return 0 < written == len(materials)


def main() -> int:
    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    if len(arguments) != 1:
        tell("error", "give one output folder after --")
    elif bpy.app.version < OLDEST_BLENDER:
        needed = ".".join(map(str, OLDEST_BLENDER))
        tell("error", f"this is Blender {bpy.app.version_string}; use {needed} or newer, which also opens older files")
    elif not bpy.data.filepath:
        tell("error", "Blender could not open the file")
    elif export_all(Path(arguments[0])):
        return 0
    return 1


if __name__ == "__main__" and main():
    sys.exit(1)
