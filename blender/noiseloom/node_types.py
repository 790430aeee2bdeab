"""Which of Blender's nodes noiseloom has, and what a graph file calls them."""

from functools import cache
from typing import Any

import bpy

from .names import snake

# fmt: off
SHADING = (
    "noise_texture", "voronoi_texture", "white_noise_texture", "gabor_texture", "wave_texture", "magic_texture",
    "brick_texture", "checker_texture", "gradient_texture", "image_texture",
    "texture_coordinate", "geometry", "uv_map", "object_info", "value", "color",
    "mapping", "math", "vector_math", "vector_rotate", "map_range", "clamp", "separate_xyz", "combine_xyz",
    "color_ramp", "mix", "invert_color", "hue_saturation_value", "brightness_contrast", "gamma", "rgb_to_bw",
    "separate_color", "combine_color", "float_curve", "rgb_curves", "vector_curves", "blackbody",
    "bump", "displacement", "normal_map", "ambient_occlusion",
    "principled_bsdf", "diffuse_bsdf", "glossy_bsdf", "emission", "transparent_bsdf", "mix_shader", "add_shader",
    "principled_volume", "material_output",
    "fresnel", "layer_weight", "light_path", "glass_bsdf", "sheen_bsdf", "translucent_bsdf",
)
# fmt: on
SUPPORTED = frozenset([*SHADING, "reroute", "frame", "group", "group_input", "group_output"])
LEGACY_MIX = "ShaderNodeMixRGB"
LAYOUT_CLASSES = ["NodeReroute", "NodeFrame", "NodeGroupInput", "NodeGroupOutput"]
# Abstract classes, and the one node through which a graph file could bring in code.
NEVER_BUILT = {"ShaderNode", "ShaderNodeTree", "ShaderNodeCustomGroup", "ShaderNodeScript"}


@cache
def classes() -> dict[str, str]:
    """Blender's class for each node type that it can build, whether or not noiseloom has it."""
    names = [name for name in dir(bpy.types) if name.startswith("ShaderNode") and name not in NEVER_BUILT]
    return {snake(getattr(bpy.types, name).bl_rna.name): name for name in names + LAYOUT_CLASSES}


def kind_of(node: Any) -> str:
    if node.bl_idname == LEGACY_MIX:
        return "mix"
    if isinstance(node, bpy.types.ShaderNodeCustomGroup):
        return "group"
    kind = snake(node.bl_rna.name) or "undefined"
    is_namesake = kind in classes() and classes()[kind] != node.bl_idname
    return snake(node.bl_idname) if is_namesake else kind
