//! The shaders that reflect nothing.

use crate::material::Shader;

node! {
    /// A surface that glows and reflects nothing.
    emission("Emission", Shader).alias("Glow");
    inputs {
        /// Times the strength, it becomes the emission map.
        color: color([1.0; 3]);
        /// How brightly it glows.
        strength: float(1.0).positive(10.0);
    }
    outputs {
        /// The shader.
        emission: shader();
    }
    |cx| Shader::emitting(color * strength)
}

node! {
    /// The light of a world. On a surface it is an Emission.
    background("Background", Shader).unlisted();
    inputs {
        /// Times the strength, it becomes the emission map.
        color: color([0.8; 3]);
        /// How brightly it glows.
        strength: float(1.0).positive(10.0);
    }
    outputs {
        /// The shader.
        background: shader();
    }
    |cx| Shader::emitting(color * strength)
}

node! {
    /// A hole in the rendered picture, for compositing. On the surface itself it is black.
    holdout("Holdout", Shader).unlisted();
    outputs {
        /// The shader.
        holdout: shader();
    }
    |cx| {
        cx.note("no map can cut a hole in the rendered picture, so it is baked as black");
        Shader::black(cx.builder)
    }
}
