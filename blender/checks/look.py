"""Renders each material of some .blend files in Cycles, and beside it the .glb that noiseloom bakes from it."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import reference
import studio
from noiseloom.exporter import export_material
from noiseloom.flat_textures import PATTERNS
from reference import Image

REFUSED = 1.0
MAP_SIDE = 384


def types_in_use(tree: Any) -> set[str]:
    """Of the nodes that reach an output, inside groups too."""
    pending = [node for node in tree.nodes if node.type in ("OUTPUT_MATERIAL", "GROUP_OUTPUT")]
    seen = set(pending)
    kinds: set[str] = set()
    while pending:
        node = pending.pop()
        kinds |= types_in_use(node.node_tree) if node.type == "GROUP" and node.node_tree else {node.type}
        sources = {link.from_node for socket in node.inputs for link in socket.links} - seen
        seen |= sources
        pending += sources
    return kinds


def procedural_surfaces(blend: Path, only: str) -> Iterator[Any]:
    """Those with a pattern, and with no script or picture, which may not have come along with the file."""
    with bpy.data.libraries.load(str(blend.resolve())) as (found, wanted):
        wanted.materials = [name for name in found.materials if re.search(only, name)]
    for material in filter(None, wanted.materials):
        output = material.node_tree and material.node_tree.get_output_node("CYCLES")
        kinds = types_in_use(material.node_tree) if output and output.inputs["Surface"].is_linked else set()
        if kinds & PATTERNS and not kinds & {"SCRIPT", "TEX_IMAGE", "TEX_ENVIRONMENT"}:
            yield material


def baked_look(binary: Path, material: Any, ball: Any, scratch: Path) -> Image:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    export_material(material, folder / "m.json", lambda _: None)
    options = ["--mesh", str(scratch / "ball.glb"), "--preset", "gltf", "--size", str(MAP_SIDE), "--out", "."]
    subprocess.run([binary, "bake", "m.json", *options], cwd=folder, capture_output=True, text=True, check=True)
    before = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(next(folder.glob("*.glb"))))
    ball.hide_render = True
    picture = studio.photograph(folder / "baked.exr")
    ball.hide_render = False
    bpy.data.batch_remove(set(bpy.data.objects) - before)
    return picture


def main() -> int:
    parser = argparse.ArgumentParser(prog="look", description=__doc__)
    parser.add_argument("blends", nargs="+", type=Path)
    parser.add_argument("--bin", type=Path, default=Path("target/release/noiseloom"))
    parser.add_argument("--only", default="", help="a regular expression on the materials' names")
    parser.add_argument("--sheet", type=Path, help="a PNG of the pairs in the order printed: original, then baked")
    args = parser.parse_args()

    report = reference.take_stdout()
    figures, pairs = [], []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for blend in args.blends:
            ball = studio.stage_a_ball(eye=(0, -6, 0), lens=100)
            studio.light_the_scene()
            bpy.ops.export_scene.gltf(filepath=str(scratch / "ball.glb"), export_tangents=True)
            for material in procedural_surfaces(blend, args.only):
                studio.dress(ball, material)
                original = studio.photograph(scratch / "original.exr")
                try:
                    baked = baked_look(args.bin.resolve(), material, ball, scratch)
                    figure, reason = studio.difference(original, baked), ""
                except subprocess.CalledProcessError as error:
                    baked, figure, reason = np.zeros_like(original), REFUSED, error.stderr.partition("\n")[0]
                figures.append(figure)
                pairs.append(np.hstack([original, baked]))
                print(f"{figure:.3f}\t{material.name}\t{reason}", file=report)
    if not figures:
        parser.error("no material there is a procedural surface")
    if args.sheet:
        studio.save_sheet(pairs, args.sheet)
    alike, refused = sum(figure <= studio.ALIKE for figure in figures), figures.count(REFUSED)
    print(f"{alike} of {len(figures)} look alike, {refused} refused; median {np.median(figures):.3f}", file=report)
    return int(refused > 0)


if __name__ == "__main__":
    sys.exit(main())
