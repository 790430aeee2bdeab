"""A camera, lights and a ball in Cycles, and a measure of how alike two pictures look."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

import reference
from reference import Image

ALIKE = 0.02
PIXELS = 96
BLOCK = 6  # pixels that are averaged before comparing, which takes out Cycles' grain
BRIGHTEST = 4  # a pixel counts for no more, or one spark would light its whole block


def set_up_camera(eye: Any, target: Any, lens: float) -> None:
    """Also gives the scene our render settings, and a world without light."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 24
    scene.cycles.use_denoising = False
    scene.render.resolution_x = scene.render.resolution_y = PIXELS
    scene.render.resolution_percentage = 100
    scene.render.use_compositing = scene.render.use_border = scene.render.film_transparent = False
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.world = bpy.data.worlds.new("sky")
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location = eye
    scene.camera.rotation_euler = (Vector(eye) - Vector(target)).to_track_quat("Z", "Y").to_euler()
    scene.camera.data.lens = lens


def stage_a_ball(eye: tuple[float, float, float], lens: float) -> Any:
    """An empty scene but for a smooth ball of radius 1, and a camera that looks at it."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    set_up_camera(eye, (0, 0, 0), lens)
    bpy.ops.mesh.primitive_uv_sphere_add(segments=48, ring_count=24)
    bpy.ops.object.modifier_add(type="TRIANGULATE")
    bpy.ops.object.modifier_apply(modifier="Triangulate")
    bpy.ops.object.shade_smooth()
    return bpy.context.object


def light_the_scene() -> None:
    """A sun, and a sky that is bright above and dark below."""
    bpy.ops.object.light_add(type="SUN", rotation=(0.9, 0, -0.7))
    bpy.context.object.data.energy = 2.5
    bpy.context.object.data.angle = 0.3
    tree = bpy.context.scene.world.node_tree
    direction, axes, sky = (tree.nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "SeparateXYZ", "MapRange"))
    for name, value in {"From Min": -0.1, "From Max": 0.1, "To Min": 0.08, "To Max": 0.7}.items():
        sky.inputs[name].default_value = value
    tree.links.new(direction.outputs["Generated"], axes.inputs[0])
    tree.links.new(axes.outputs["Z"], sky.inputs[0])
    tree.links.new(sky.outputs[0], tree.nodes["Background"].inputs["Color"])


def dress(ball: Any, material: Any) -> None:
    material.displacement_method = "BUMP"
    ball.data.materials.clear()
    ball.data.materials.append(material)


def photograph(path: Path) -> Image:
    bpy.context.scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    return np.nan_to_num(reference.read_image(path))


def _for_the_eye(linear: Image) -> Image:
    return np.clip(linear, 0, 1) ** (1 / 2.2)


def difference(first: Image, second: Image) -> float:
    """The root mean square difference of the blocks, from 0 for none to 1 for black against white."""
    shape = (PIXELS // BLOCK, BLOCK, PIXELS // BLOCK, BLOCK, 3)
    a, b = (_for_the_eye(np.clip(image, 0, BRIGHTEST).reshape(shape).mean(axis=(1, 3))) for image in (first, second))
    return float(np.sqrt(((a - b) ** 2).mean()))


def save_sheet(pairs: list[Image], path: Path, across: int = 8) -> None:
    padded = pairs + [np.zeros_like(pairs[0])] * (-len(pairs) % across)
    sheet = np.vstack([np.hstack(padded[start : start + across]) for start in range(0, len(padded), across)])
    image = bpy.data.images.new("sheet", sheet.shape[1], sheet.shape[0])
    image.pixels.foreach_set(
        np.dstack([_for_the_eye(sheet), np.ones(sheet.shape[:2])])[::-1].astype(np.float32).ravel()
    )
    image.save(filepath=str(path.resolve()))
