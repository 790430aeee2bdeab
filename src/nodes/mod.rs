//! The nodes: one declaration each, with its settings, sockets, help, and how it becomes operations.

#[macro_use]
mod declare;
mod color;
mod context;
mod convert;
mod input;
mod layout;
mod shader;
mod signal;
mod surface;
mod texture;
mod vector;

use std::sync::LazyLock;

pub use color::ramp::Ramp;
pub use context::Context;
pub use declare::{
    Category, Choice, ChoiceInfo, MAX_STOPS, Name, NodeType, Prominence, Role, Setting, SettingKind, Settings, Socket,
    SocketType, Stop, Unit, Value, title_case,
};
pub use shader::Shader;
pub use signal::Signal;
pub use surface::{Bump, Footprint, SOLID_INPUTS, Surface};

/// Every node, in the order of the menus. Nothing else lists them.
const DECLARATIONS: &[fn() -> NodeType] = &[
    input::coordinates::texture_coordinate,
    input::constant::value,
    input::constant::color,
    texture::noise::noise_texture,
    texture::voronoi::voronoi_texture,
    texture::white_noise::white_noise_texture,
    color::ramp::color_ramp,
    color::mix::mix,
    vector::mapping::mapping,
    vector::bump::bump,
    convert::math::math,
    convert::vector_math::vector_math,
    convert::xyz::separate_xyz,
    convert::xyz::combine_xyz,
    shader::principled::principled_bsdf,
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
