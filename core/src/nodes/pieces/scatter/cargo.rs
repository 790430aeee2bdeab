//! What a Scatter's stamps have beside their height. It is read once for each point, on the copy on top.

use super::pile::Instance;
use crate::material::Shader;
use crate::nodes::Context;
use crate::nodes::material::transform::turned_by;
use crate::nodes::prelude::*;

choices! {
    pub enum Cargo {
        Nothing = "FLOAT" "Height Alone",
        Color = "RGBA" "With Color",
        Material = "SHADER" "With Material",
    }
}

/// `colors` has one for each stamp.
pub fn color<'p>(
    cx: &Context<'_, 'p>,
    top: &Instance<'p>,
    colors: &[Vector<'p>],
    background: Vector<'p>,
) -> Vector<'p> {
    let background = background.require_periodic().only_where(top.is_there.0.one_minus());
    colors.iter().enumerate().fold(background, |below, (number, color)| {
        let shows = top.shows(number, colors.len());
        Vector::select(shows, Vector::from_slice(&top.read(cx, &color.0)).only_where(shows.0), below)
    })
}

/// `shaders` has one for each stamp.
pub fn material<'p>(
    cx: &Context<'_, 'p>,
    top: &Instance<'p>,
    shaders: &[Shader<'p>],
    background: Shader<'p>,
) -> Shader<'p> {
    shaders.iter().enumerate().fold(background, |below, (number, &shader)| {
        Shader::mix([below, on_copy(cx, top, shader)], top.shows(number, shaders.len()).0)
    })
}

/// Its normals turn with the copy, and its relief shrinks with it.
fn on_copy<'p>(cx: &Context<'_, 'p>, copy: &Instance<'p>, shader: Shader<'p>) -> Shader<'p> {
    let shader = shader.with_numbers(|numbers| copy.read(cx, numbers));
    turned_by(cx, shader, copy.uv, copy.angle).with_relief_scaled(copy.size[0])
}
