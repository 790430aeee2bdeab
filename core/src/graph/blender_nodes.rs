//! The nodes of Blender 5.2's shader editor that noiseloom does not have.

#[rustfmt::skip]
const LACKING: &[&str] = &[
    "aov_output", "attribute", "background", "bevel", "camera_data", "closure_input", "closure_output",
    "color_attribute", "combine_bundle", "curves_info", "environment_texture", "evaluate_closure", "hair_bsdf",
    "holdout", "ies_texture", "join_bundle", "light_falloff", "light_output", "line_style_output", "menu_switch",
    "metallic_bsdf", "normal", "particle_info", "point_info", "principled_hair_bsdf", "radial_tiling",
    "ray_portal_bsdf", "raycast", "refraction_bsdf", "repeat_input", "repeat_output", "script", "separate_bundle",
    "shader_to_rgb", "sky_texture", "specular_bsdf", "squeeze_value_legacy", "subsurface_scattering", "tangent",
    "toon_bsdf", "uv_along_stroke", "vector_displacement", "vector_transform", "volume_absorption",
    "volume_coefficients", "volume_info", "volume_scatter", "wavelength", "wireframe", "world_output",
];

/// Whether this is the type of a node that Blender has and noiseloom lacks.
pub(super) fn is_lacking(kind: &str) -> bool {
    LACKING.contains(&kind)
}
