//! Blender's Mix Shader and Add Shader.

use crate::material::{Map, Shader, reduce};
use crate::nodes::prelude::*;

node! {
    /// Blends two whole materials by a mask, every map at once.
    mix_shader("Mix Shader", Shader);
    inputs {
        /// 0 gives the first shader and 1 the second.
        factor: factor(0.5);
        /// The material underneath.
        shader: shader().passes();
        /// The material on top.
        second: shader().key("shader").passes();
    }
    outputs {
        /// The blend.
        shader: shader();
    }
    |cx| Shader::mix([shader, second], factor.saturate())
}

node! {
    /// Adds the light of two shaders: a glow, a gloss or a sheen on top of a surface.
    add_shader("Add Shader", Shader);
    inputs {
        /// One material.
        shader: shader().passes();
        /// The other.
        second: shader().key("shader").passes();
    }
    outputs {
        /// The sum.
        shader: shader();
    }
    |cx| Shader::add([shader, second])
}

node! {
    /// In EEVEE, the lit color of a shader. A bake has no light, so it gives the base color and the glow.
    shader_to_rgb("Shader to RGB", Converter).unlisted();
    inputs {
        /// The shader to look at.
        shader: shader();
    }
    outputs {
        /// Its color in an even white light.
        color: color();
        /// Its alpha.
        alpha: float();
    }
    |cx| {
        cx.note("a bake has no light, so it gives the shader's color in an even white one");
        let color = reduce(&[shader]).surface.get(Map::BaseColor);
        (shader.emission.map_or(color, |emission| color + emission), shader.alpha.unwrap_or(cx.literal(1.0)))
    }
}
