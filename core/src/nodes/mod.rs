//! The nodes: one declaration each, with its settings, sockets, help, and how it becomes operations.

#[macro_use]
mod declare;
mod color;
mod context;
mod convert;
mod data_type;
mod filter;
mod flow;
mod input;
mod layout;
mod material;
mod pattern;
mod photo;
mod pieces;
mod planar;
mod profile;
mod shader;
mod signal;
mod texture;
mod vector;

use std::sync::LazyLock;

pub use color::ramp::Ramp;
pub use context::{Context, Remark};
pub use declare::{
    Category, Choice, ChoiceInfo, CurvePoint, CurveSet, FileKind, Flow, Handle, MAX_CURVE_POINTS, MAX_STOPS,
    MAX_STROKE_POINTS, Name, NodeType, Placement, Preset, Prominence, Role, Setting, SettingKind, Settings, Socket,
    SocketType, Stop, Unit, Value, snake_case, title_case,
};
pub use filter::occlusion::{AO_MAP_NODE, HeightOcclusion};
pub use pattern::project::{is_projected, tile_width};
pub use signal::{Packet, Signal};

/// Every node, in the order of the menus. Nothing else lists them.
const DECLARATIONS: &[fn() -> NodeType] = &[
    input::coordinates::texture_coordinate,
    input::constant::value,
    input::constant::color,
    input::constant::vector,
    input::constant::integer,
    input::constant::boolean,
    input::time::time,
    input::time::scene_time,
    input::geometry::geometry,
    input::geometry::uv_map,
    vector::directions::tangent,
    input::geometry::object_info,
    input::occlusion::ambient_occlusion,
    input::mesh_maps::mesh_maps,
    pieces::copy_info::copy_info,
    input::view::fresnel,
    input::view::layer_weight,
    input::view::light_path,
    input::mesh_data::attribute,
    input::mesh_data::color_attribute,
    input::mesh_data::bevel,
    input::mesh_data::wireframe,
    input::mesh_data::raycast,
    input::scene::camera_data,
    input::scene::curves_info,
    input::scene::particle_info,
    input::scene::point_info,
    input::scene::volume_info,
    input::scene::uv_along_stroke,
    texture::noise::noise_texture,
    texture::voronoi::voronoi_texture,
    texture::fractal_noise::fractal_noise,
    texture::wave::wave_texture,
    texture::brick::brick_texture,
    texture::gabor::gabor_texture,
    texture::magic::magic_texture,
    texture::simple::checker_texture,
    texture::simple::gradient_texture,
    texture::white_noise::white_noise_texture,
    texture::image::image_texture,
    texture::image::environment_texture,
    input::scene::sky_texture,
    input::scene::ies_texture,
    pattern::shape::shape,
    pattern::drawing::text,
    pattern::drawing::svg,
    pattern::path::path,
    pieces::tiles::tiles,
    pieces::scatter::scatter,
    pattern::read_at::read_at,
    pattern::warp::warp,
    pattern::transform::transform,
    pattern::symmetry::mirror,
    pattern::symmetry::polar,
    pattern::symmetry::kaleidoscope,
    pattern::project::project,
    filter::blur::blur,
    filter::slope_blur::slope_blur,
    filter::drips::drips,
    filter::kuwahara::kuwahara,
    filter::sharpen::sharpen,
    filter::sharpen::high_pass,
    filter::dilate::dilate,
    filter::spread::spread,
    pieces::flood_fill::flood_fill,
    filter::edge_detect::edge_detect,
    filter::occlusion::ambient_occlusion_from_height,
    filter::curvature::curvature,
    filter::distance::distance,
    filter::levels::auto_levels,
    filter::levels::coverage,
    filter::erosion::erosion,
    photo::make_tile::make_tile,
    photo::maps::photo_to_maps,
    photo::match_colors::match_colors,
    color::ramp::color_ramp,
    color::mix::mix,
    color::adjust::hue_saturation_value,
    color::adjust::brightness_contrast,
    color::adjust::gamma,
    color::adjust::invert_color,
    color::curves::rgb_curves,
    color::channels::separate_color,
    color::channels::combine_color,
    color::channels::rgb_to_bw,
    color::blackbody::blackbody,
    color::wavelength::wavelength,
    input::scene::light_falloff,
    vector::mapping::mapping,
    vector::bump::bump,
    vector::relief::displacement,
    vector::relief::vector_displacement,
    vector::relief::normal_map,
    vector::directions::normal,
    vector::radial_tiling::radial_tiling,
    vector::directions::vector_transform,
    vector::rotate::vector_rotate,
    color::curves::vector_curves,
    convert::math::math,
    convert::vector_math::vector_math,
    convert::range::map_range,
    convert::tone::levels,
    convert::tone::select_band,
    convert::range::clamp,
    convert::range::squeeze_value_legacy,
    color::curves::float_curve,
    convert::xyz::separate_xyz,
    convert::xyz::combine_xyz,
    material::layer::layer,
    material::channels::split_material,
    material::channels::set_channels,
    material::transform::transform_material,
    material::transform::warp_material,
    material::channels::displace_material,
    shader::principled::principled_bsdf,
    shader::combine::mix_shader,
    shader::combine::add_shader,
    shader::light::emission,
    shader::matte::diffuse_bsdf,
    shader::glossy::glossy_bsdf,
    shader::glossy::metallic_bsdf,
    shader::glass::transparent_bsdf,
    shader::glass::glass_bsdf,
    shader::glass::refraction_bsdf,
    shader::matte::sheen_bsdf,
    shader::matte::translucent_bsdf,
    shader::matte::subsurface_scattering,
    shader::matte::toon_bsdf,
    shader::glossy::specular_bsdf,
    shader::hair::hair_bsdf,
    shader::hair::principled_hair_bsdf,
    shader::glass::ray_portal_bsdf,
    shader::light::background,
    shader::light::holdout,
    shader::volume::principled_volume,
    shader::volume::volume_absorption,
    shader::volume::volume_scatter,
    shader::volume::volume_coefficients,
    shader::combine::shader_to_rgb,
    shader::output::material_output,
    shader::output::aov_output,
    shader::output::light_output,
    shader::output::world_output,
    shader::output::line_style_output,
    flow::repeat_input,
    flow::repeat_output,
    flow::menu_switch,
    flow::menu,
    flow::combine_bundle,
    flow::separate_bundle,
    flow::join_bundle,
    flow::closure_input,
    flow::closure_output,
    flow::evaluate_closure,
    flow::implicit_conversion,
    layout::reroute,
    layout::frame,
    layout::group,
    layout::group_input,
    layout::group_output,
];

/// All the types of node.
pub fn registry() -> &'static [NodeType] {
    static REGISTRY: LazyLock<Vec<NodeType>> = LazyLock::new(|| DECLARATIONS.iter().map(|declare| declare()).collect());
    &REGISTRY
}

/// The type of node that a graph file calls `id`.
pub fn find(id: &str) -> Option<&'static NodeType> {
    registry().iter().find(|kind| kind.id == id)
}

/// What most declarations use.
mod prelude {
    pub use crate::kernels::{Mask, Real};
    pub use crate::program::{Float, Vector};
}
