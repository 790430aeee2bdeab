"""Renders each .blend file in Cycles, and beside it the .glb that noiseloom bakes from it."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

import reference
import studio
from reference import Image

STAND_IN = Path(__file__).with_name("blender")
TOWARD_THE_EYE = Vector((0.5, -0.8, 0.45)).normalized()
LENS = 100
# How many times its radius a ball has to be from that lens, to fit in the picture.
DISTANCE = 5.6


def bounding_ball() -> tuple[Any, float]:
    """The centre and the radius of what is in view."""
    corners = [
        instance.matrix_world @ Vector(corner)
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.object.type == "MESH" and not instance.object.hide_render
        for corner in instance.object.bound_box
    ]
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    return Vector((low + high) / 2), float(np.linalg.norm(high - low)) / 2


def photograph(centre: Any, radius: float, path: Path) -> Image:
    """The open file, in our light in place of its own."""
    bpy.data.batch_remove([thing for thing in bpy.data.objects if thing.type == "LIGHT"])
    studio.set_up_camera(centre + TOWARD_THE_EYE * radius * DISTANCE, centre, LENS)
    bpy.context.scene.camera.data.clip_start = radius / 100
    bpy.context.scene.camera.data.clip_end = radius * 100
    studio.light_the_scene()
    return studio.photograph(path)


def before_and_after(blend: Path, glb: Path) -> tuple[Image, Image]:
    bpy.ops.wm.open_mainfile(filepath=str(blend), use_scripts=False)
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    frame, fps = bpy.context.scene.frame_current, bpy.context.scene.render.fps
    ball = bounding_ball()
    before = photograph(*ball, glb.with_name("before.exr"))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = fps
    bpy.ops.import_scene.gltf(filepath=str(glb))
    bpy.context.scene.frame_set(frame)
    return before, photograph(*ball, glb.with_name("after.exr"))


def main() -> int:
    parser = argparse.ArgumentParser(prog="prop", description=__doc__)
    parser.add_argument("blends", nargs="+", type=Path)
    parser.add_argument("--bin", type=Path, default=Path("target/release/noiseloom"))
    parser.add_argument("--sheet", type=Path, help="a PNG of the pairs in the order printed: original, then baked")
    args = parser.parse_args()

    report = reference.take_stdout()
    environment = {"NOISELOOM_BLENDER": str(STAND_IN)} | dict(os.environ)
    pairs = []
    for blend in (path.resolve() for path in args.blends):
        with tempfile.TemporaryDirectory() as folder:
            command = [args.bin.resolve(), "bake", blend, "--preset=gltf", "--size=1024", f"--out={folder}"]
            subprocess.run(command, env=environment, check=True)
            pairs.append(before_and_after(blend, next(Path(folder).glob("*.glb"))))
        print(f"{studio.difference(*pairs[-1]):.3f}\t{blend.name}", file=report)
    if args.sheet:
        studio.save_sheet([np.hstack(pair) for pair in pairs], args.sheet, across=min(len(pairs), 4))
    return int(any(studio.difference(*pair) > studio.ALIKE for pair in pairs))


if __name__ == "__main__":
    sys.exit(main())
