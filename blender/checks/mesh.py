"""Bakes graphs onto Blender's monkey with noiseloom and with Cycles, and gives the share of texels that agree."""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np

import reference
from noiseloom import graph_file
from speed import GRAPHS, linked_maps

TOLERANCE = 1 / 255
NEEDED = 0.95
WHITE: graph_file.Json = {"nodes": {"white": {"type": "value", "settings": {"value": 1}}}}


def export_monkey(path: Path, tangents: bool) -> None:
    """Smooth, uneven and off the origin, so that Generated and Object coordinates both have something to get wrong."""
    reference.reset()
    bpy.ops.object.delete()
    bpy.ops.mesh.primitive_monkey_add(location=(1, 2, 3))
    bpy.ops.object.shade_smooth()
    mesh = bpy.context.object.data
    for vertex in mesh.vertices:
        vertex.co = (vertex.co.x + 0.2, vertex.co.y * 1.3, vertex.co.z - 0.4)
    if path.suffix == ".obj":
        bpy.context.object.location = (0, 0, 0)
        bpy.ops.wm.obj_export(filepath=str(path), export_materials=False)
    else:
        # glTF has no quads, and MikkTSpace treats them apart from triangles.
        if not tangents:
            bpy.ops.object.modifier_add(type="TRIANGULATE")
            bpy.ops.object.modifier_apply(modifier="Triangulate")
        bpy.ops.export_scene.gltf(filepath=str(path), export_tangents=tangents)
    bpy.context.object.data.uv_layers.new(name="bake")


def main() -> int:
    parser = argparse.ArgumentParser(prog="mesh", description=__doc__)
    parser.add_argument("graphs", nargs="*", type=Path, default=sorted(GRAPHS.glob("*.json")))
    parser.add_argument("--bin", default="target/release/noiseloom")
    parser.add_argument("--size", type=int, default=512)
    parser.add_argument("--format", choices=["glb", "obj"], default="glb")
    parser.add_argument("--tangents", action="store_true", help="a glb of quads with tangents, not of triangles")
    args = parser.parse_args()

    report = reference.take_stdout()
    shares = []
    with tempfile.TemporaryDirectory() as out:
        model = Path(out) / f"monkey.{args.format}"
        export_monkey(model, args.tangents)
        covered = reference.bakes(WHITE, Path(out), "white.value", args.size)[0][:, :, 0] > 0.5
        for path in args.graphs:
            graph = graph_file.read(path)
            for target in linked_maps(graph):
                command = [*shlex.split(args.bin), "bake", str(path), "--mesh", str(model), "--maps", target]
                command += ["--size", str(args.size), "--samples", "1", "--format", "exr", "--out", out]
                written = subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
                truth = reference.bakes(graph, path.parent, target, args.size)[0]
                error = np.abs(reference.read_image(Path(written)) - truth).max(axis=2)
                shares.append(float((error[covered] <= TOLERANCE).mean()))
                print(f"{path.stem} {target}: {shares[-1]:.2%} of {covered.sum()} texels within 1/255", file=report)
    return int(min(shares) < NEEDED)


if __name__ == "__main__":
    sys.exit(main())
