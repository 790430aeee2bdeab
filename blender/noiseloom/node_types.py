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
    "metallic_bsdf", "refraction_bsdf", "subsurface_scattering", "toon_bsdf", "specular_bsdf", "hair_bsdf",
    "principled_hair_bsdf", "ray_portal_bsdf", "background", "holdout", "shader_to_rgb",
    "volume_absorption", "volume_scatter", "volume_coefficients",
    "aov_output", "light_output", "world_output", "line_style_output",
    "tangent", "normal", "vector_transform", "vector_displacement", "radial_tiling", "wavelength",
    "environment_texture", "squeeze_value_legacy", "integer", "boolean", "vector", "scene_time",
    "attribute", "color_attribute", "bevel", "wireframe", "raycast", "camera_data", "curves_info", "particle_info",
    "point_info", "volume_info", "uv_along_stroke", "light_falloff", "ies_texture", "sky_texture",
)
# The nodes whose sockets the user makes.
FLOW = (
    "repeat_input", "repeat_output", "closure_input", "closure_output", "evaluate_closure",
    "combine_bundle", "separate_bundle", "join_bundle", "menu_switch", "implicit_conversion",
)
# Those that shaders share with other kinds of tree.
SHARED_CLASSES = [
    "NodeReroute", "NodeFrame", "NodeGroupInput", "NodeGroupOutput",
    "FunctionNodeInputBool", "FunctionNodeInputInt", "FunctionNodeInputMenu", "FunctionNodeInputVector",
    "GeometryNodeInputSceneTime", "GeometryNodeMenuSwitch", "GeometryNodeRepeatInput", "GeometryNodeRepeatOutput",
    "NodeClosureInput", "NodeClosureOutput", "NodeEvaluateClosure", "NodeCombineBundle", "NodeSeparateBundle",
    "NodeJoinBundle", "NodeImplicitConversion",
]
# fmt: on
SUPPORTED = frozenset([*SHADING, *FLOW, "menu", "reroute", "frame", "group", "group_input", "group_output"])
LEGACY_MIX = "ShaderNodeMixRGB"
IMAGE_NODES = ("TEX_IMAGE", "TEX_ENVIRONMENT")
# Abstract classes, and the one node through which a graph file could bring in code.
NEVER_BUILT = {"ShaderNode", "ShaderNodeTree", "ShaderNodeCustomGroup", "ShaderNodeScript"}


@cache
def classes() -> dict[str, str]:
    """Blender's class for each node type that it can build, whether or not noiseloom has it."""
    names = [name for name in dir(bpy.types) if name.startswith("ShaderNode") and name not in NEVER_BUILT]
    return {snake(getattr(bpy.types, name).bl_rna.name): name for name in names + SHARED_CLASSES}


def kind_of(node: Any) -> str:
    if node.bl_idname == LEGACY_MIX:
        return "mix"
    if isinstance(node, bpy.types.ShaderNodeCustomGroup):
        return "group"
    kind = snake(node.bl_rna.name) or "undefined"
    is_namesake = kind in classes() and classes()[kind] != node.bl_idname
    return snake(node.bl_idname) if is_namesake else kind
