"""Renders one material for each lobe in Cycles, and beside it in noiseloom's 3D view, under the same light."""

import argparse
import json
import math
import subprocess
import tempfile
from pathlib import Path

import bpy
import numpy as np

import material
import reference
import studio
from case_maker import node
from noiseloom.graph_file import Json
from reference import Image

# The 3D view's camera for its sphere.
FIELD_OF_VIEW = 0.5
DISTANCE = 1.09 / math.sin(FIELD_OF_VIEW / 2)
ELEVATION = math.radians(12)
RED = [0.5, 0.04, 0.03]
PRINCIPLED: dict[str, Json] = {
    "plastic": {"base_color": RED, "roughness": 0.3},
    "metal": {"base_color": [0.9, 0.6, 0.2], "metallic": 1, "roughness": 0.35},
    "tint": {"base_color": [0.02] * 3, "roughness": 0.25, "ior": 2.2, "specular_tint": [0.2, 0.6, 1]},
    "coat": {"base_color": RED, "metallic": 0.7, "roughness": 0.6, "coat_weight": 1},
    "sheen": {"base_color": [0.02, 0.03, 0.2], "roughness": 1, "sheen_weight": 1},
    "glass": {"base_color": [0.7, 1, 0.8], "roughness": 0, "transmission_weight": 1},
    "frosted": {"base_color": [1, 1, 1], "roughness": 0.35, "transmission_weight": 1},
    "brushed": {"metallic": 1, "roughness": 0.35, "anisotropic": 0.8},
    "film": {"base_color": [0.02] * 3, "roughness": 0.1, "thin_film_thickness": 330, "thin_film_ior": 2},
    "wax": {"base_color": [0.8, 0.5, 0.3], "subsurface_weight": 1, "subsurface_scale": 0.3},
}


def graphs() -> dict[str, Json]:
    shaders = {name: {"s": node("principled_bsdf", None, inputs)} for name, inputs in PRINCIPLED.items()}
    shaders["facing"] = {
        "view": node("layer_weight"),
        "color": node("mix", {"data_type": "RGBA"}, {"a": RED, "b": [0.05, 0.4, 0.8]}, factor="view.facing"),
        "s": node("diffuse_bsdf", color="color.result"),
    }
    return {
        name: {"nodes": nodes | {"out": node("material_output", surface="s.bsdf")}} for name, nodes in shaders.items()
    }


def light_the_scene(path: Path) -> None:
    """A blue sky over dark ground, with one broad lamp. It is saved as a panorama, for both programs to read."""
    width, height = 512, 256
    azimuth, elevation = np.meshgrid(np.linspace(np.pi, -np.pi, width), np.linspace(-np.pi / 2, np.pi / 2, height))
    from_lamp = np.sin(elevation) * math.sin(0.7) + np.cos(elevation) * math.cos(0.7) * np.cos(azimuth + 2.3)
    sky = np.where(elevation[..., None] > 0, [0.3, 0.36, 0.45], [0.08, 0.07, 0.06])
    radiance = sky + 8 * (from_lamp[..., None] > math.cos(0.25))
    image = bpy.data.images.new("sky", width, height, float_buffer=True)
    image.colorspace_settings.name = "Linear Rec.709"
    image.pixels.foreach_set(np.dstack([radiance, np.ones((height, width))]).astype(np.float32).ravel())
    image.file_format = "OPEN_EXR"
    image.save(filepath=str(path))
    tree = bpy.context.scene.world.node_tree
    panorama = tree.nodes.new("ShaderNodeTexEnvironment")
    panorama.image = bpy.data.images.load(str(path))
    tree.links.new(panorama.outputs[0], tree.nodes["Background"].inputs["Color"])


def our_view(binary: Path, graph: Json, scratch: Path) -> Image:
    """Linear, and on black as Cycles' is."""
    (scratch / "m.json").write_text(json.dumps(graph))
    options = ["--wrap", "solid", "--environment", "sky.exr", "--no-tone-mapping", "--size", str(studio.PIXELS)]
    subprocess.run([binary, "render", "m.json", *options], cwd=scratch, capture_output=True, check=True)
    stored = np.array(bpy.data.images.load(str(scratch / "m.png")).pixels, np.float32)
    stored = stored.reshape(studio.PIXELS, studio.PIXELS, 4)[::-1]
    color, alpha = stored[..., :3], stored[..., 3:]
    linear: Image = np.where(color < 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4) * alpha
    return linear


def main() -> None:
    parser = argparse.ArgumentParser(prog="view", description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("target/release/noiseloom"))
    parser.add_argument("--sheet", type=Path, help="a PNG of the pairs in the order printed: Cycles, then noiseloom")
    args = parser.parse_args()

    report = reference.take_stdout()
    eye = (0, -DISTANCE * math.cos(ELEVATION), DISTANCE * math.sin(ELEVATION))
    ball = studio.stage_a_ball(eye, lens=18 / math.tan(FIELD_OF_VIEW / 2))
    bpy.context.scene.render.film_transparent = True
    bpy.context.scene.cycles.samples = 128
    figures, pairs = [], []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        light_the_scene(scratch / "sky.exr")
        for label, graph in graphs().items():
            studio.dress(ball, material.build(graph, scratch)[0])
            # The 3D view cuts off each pixel at white.
            theirs = np.minimum(studio.photograph(scratch / "cycles.exr"), 1)
            ours = our_view(args.bin.resolve(), graph, scratch)
            figures.append(studio.difference(theirs, ours))
            pairs.append(np.hstack([theirs, ours]))
            print(f"{figures[-1]:.3f}\t{label}", file=report)
    if args.sheet:
        studio.save_sheet(pairs, args.sheet, across=4)
    print(f"median {np.median(figures):.3f}, greatest {max(figures):.3f}", file=report)


if __name__ == "__main__":
    main()
