//! The nodes: one declaration each, with its settings, sockets, help, and how it becomes operations.

#[macro_use]
mod declare;
mod color;
mod context;
mod convert;
mod filter;
mod input;
mod layout;
mod pattern;
mod shader;
mod signal;
mod texture;
mod vector;

use std::sync::LazyLock;

pub use color::ramp::Ramp;
pub use context::{Context, Remark};
pub use declare::{
    Category, Choice, ChoiceInfo, CurvePoint, CurveSet, Handle, MAX_CURVE_POINTS, MAX_STOPS, Name, NodeType, Preset,
    Prominence, Role, Setting, SettingKind, Settings, Socket, SocketType, Stop, Unit, Value, snake_case, title_case,
};
pub use filter::occlusion::{AO_MAP_NODE, HeightOcclusion};
pub use signal::Signal;

/// Every node, in the order of the menus. Nothing else lists them.
const DECLARATIONS: &[fn() -> NodeType] = &[
    input::coordinates::texture_coordinate,
    input::constant::value,
    input::constant::color,
    input::time::time,
    input::geometry::geometry,
    input::geometry::uv_map,
    input::geometry::object_info,
    input::occlusion::ambient_occlusion,
    input::view::fresnel,
    input::view::layer_weight,
    input::view::light_path,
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
    pattern::shape::shape,
    pattern::scatter::scatter,
    pattern::warp::warp,
    pattern::transform::transform,
    filter::blur::blur,
    filter::occlusion::ambient_occlusion_from_height,
    filter::curvature::curvature,
    filter::distance::distance,
    filter::levels::auto_levels,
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
    vector::mapping::mapping,
    vector::bump::bump,
    vector::relief::displacement,
    vector::relief::normal_map,
    vector::rotate::vector_rotate,
    color::curves::vector_curves,
    convert::math::math,
    convert::vector_math::vector_math,
    convert::range::map_range,
    convert::range::clamp,
    color::curves::float_curve,
    convert::xyz::separate_xyz,
    convert::xyz::combine_xyz,
    shader::principled::principled_bsdf,
    shader::combine::mix_shader,
    shader::combine::add_shader,
    shader::simple::emission,
    shader::simple::diffuse_bsdf,
    shader::simple::glossy_bsdf,
    shader::simple::transparent_bsdf,
    shader::simple::glass_bsdf,
    shader::simple::sheen_bsdf,
    shader::simple::translucent_bsdf,
    shader::volume::principled_volume,
    shader::output::material_output,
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
