//! Blender's Mix Shader and Add Shader.

use crate::material::Shader;
use crate::nodes::prelude::*;

node! {
    /// Blends two whole materials by a mask, every map at once.
    mix_shader("Mix Shader", Shader).alias("Layer");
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
    |cx| {
        let layers = [(shader, factor.saturate().one_minus()), (second, factor.saturate())];
        Shader::weighted_sum(&layers.map(|(layer, weight)| (layer.only_where(weight), weight)))
    }
}

node! {
    /// Adds the maps of two materials. Most often one of them is an Emission.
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
    |cx| Shader::weighted_sum(&[shader, second].map(|shader| (shader, cx.literal(1.0))))
}
