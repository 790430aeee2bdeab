//! The shaders that do one thing each, reduced to the nearest maps.

use super::reflecting;
use crate::material::Shader;

node! {
    /// A matte surface. It bakes as a non-metal with a roughness of 1.
    diffuse_bsdf("Diffuse BSDF", Shader);
    inputs {
        /// It becomes the base color map.
        color: color([0.8; 3]);
        /// Flattens the shading in Blender. It reaches no map.
        roughness: factor(0.0).advanced();
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| reflecting(cx, color, cx.literal(0.0), cx.literal(1.0), normal)
}

choices! {
    enum Lobe {
        Beckmann = "BECKMANN" "Beckmann",
        Ggx = "GGX" "GGX",
        AshikhminShirley = "ASHIKHMIN_SHIRLEY" "Ashikhmin-Shirley",
        MultiGgx = "MULTI_GGX" "Multiscatter GGX",
    }
}

node! {
    /// A reflecting surface. It bakes as a metal.
    glossy_bsdf("Glossy BSDF", Shader);
    settings {
        /// Kept for Blender. It reaches no map.
        distribution: choice(Lobe::MultiGgx).hidden();
    }
    inputs {
        /// It becomes the base color map.
        color: color([0.8; 3]);
        /// It becomes the roughness map.
        roughness: factor(0.5);
        /// Stretches highlights. It reaches no map.
        anisotropy: float(0.0).range(-1.0, 1.0).advanced();
        /// Turns stretched highlights. It reaches no map.
        rotation: factor(0.0).advanced();
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
        /// The direction of stretched highlights. It reaches no map.
        tangent: linked_vector().advanced();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| reflecting(cx, color, cx.literal(1.0), roughness, normal)
}

choices! {
    enum GlassLobe {
        Beckmann = "BECKMANN" "Beckmann",
        Ggx = "GGX" "GGX",
        MultiGgx = "MULTI_GGX" "Multiscatter GGX",
    }
}

node! {
    /// Glass. No map holds refraction, so it bakes as an opaque non-metal, which is an approximation.
    glass_bsdf("Glass BSDF", Shader);
    settings {
        /// Kept for Blender. It reaches no map.
        distribution: choice(GlassLobe::MultiGgx).hidden();
    }
    inputs {
        /// It becomes the base color map.
        color: color([1.0; 3]);
        /// It becomes the roughness map.
        roughness: factor(0.0);
        /// The index of refraction. It reaches no map.
        ior: float(1.5).label("IOR").slider(1.0, 3.0).advanced();
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
        /// The thickness of an iridescent film, in nanometres. It reaches no map.
        thin_film_thickness: float(0.0).positive(1000.0).advanced();
        /// The refractive index of that film. It reaches no map.
        thin_film_ior: float(1.33).label("Thin Film IOR").slider(1.0, 3.0).advanced();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        cx.note("an approximation: glass is baked as an opaque non-metal");
        reflecting(cx, color, cx.literal(0.0), roughness, normal)
    }
}

choices! {
    enum Fibres {
        Ashikhmin = "ASHIKHMIN" "Ashikhmin",
        Microfiber = "MICROFIBER" "Microfiber",
    }
}

node! {
    /// The fuzz of cloth. It bakes as a matte surface, which is an approximation.
    sheen_bsdf("Sheen BSDF", Shader).alias("Velvet");
    settings {
        /// Kept for Blender. It reaches no map.
        distribution: choice(Fibres::Microfiber).hidden();
    }
    inputs {
        /// It becomes the base color map.
        color: color([0.8; 3]);
        /// The roughness of the fuzz. It reaches no map.
        roughness: factor(0.5).advanced();
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        cx.note("an approximation: sheen is baked as a matte surface");
        reflecting(cx, color, cx.literal(0.0), cx.literal(1.0), normal)
    }
}

node! {
    /// A sheet that light shines through, such as a leaf. It bakes as a matte surface, which is an approximation.
    translucent_bsdf("Translucent BSDF", Shader);
    inputs {
        /// It becomes the base color map.
        color: color([0.8; 3]);
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        cx.note("an approximation: a translucent surface is baked as a matte one");
        reflecting(cx, color, cx.literal(0.0), cx.literal(1.0), normal)
    }
}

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
    /// A hole. Mixed with another shader, it lowers the alpha map.
    transparent_bsdf("Transparent BSDF", Shader).alias("Cutout");
    inputs {
        /// Tints what shows through in Blender. It reaches no map.
        color: color([1.0; 3]).advanced();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| Shader::transparent(cx.builder)
}
