//! Blender's Principled BSDF.

use super::reflecting;
use crate::material::Map;

choices! {
    enum Distribution {
        Ggx = "GGX" "GGX",
        MultiGgx = "MULTI_GGX" "Multiscatter GGX",
    }
}

choices! {
    enum SubsurfaceMethod {
        Burley = "BURLEY" "Christensen-Burley",
        RandomWalk = "RANDOM_WALK" "Random Walk",
        RandomWalkSkin = "RANDOM_WALK_SKIN" "Random Walk (Skin)",
        RandomWalkLegacy = "RANDOM_WALK_LEGACY" "Random Walk (Legacy)",
    }
}

node! {
    /// The all-round surface. Base Color, Metallic, Roughness, Alpha, Normal and Emission become maps;
    /// its other inputs are kept for Blender.
    principled_bsdf("Principled BSDF", Shader).alias("PBR").alias("Material");
    settings {
        /// Kept for Blender. It reaches no map.
        distribution: choice(Distribution::MultiGgx).hidden();
        /// Kept for Blender. It reaches no map.
        subsurface_method: choice(SubsurfaceMethod::RandomWalk).hidden();
    }
    inputs {
        /// The color of the paint, or of a metal's reflection. It becomes the base color map.
        base_color: color([0.8; 3]);
        /// 1 for bare metal and 0 for everything else, rust and paint included. It becomes the metallic map.
        metallic: factor(0.0);
        /// 0 is a mirror and 1 is chalk. It becomes the roughness map.
        roughness: factor(0.5);
        /// The index of refraction. It reaches no map.
        ior: float(1.5).label("IOR").slider(1.0, 3.0).advanced();
        /// 1 is solid and 0 is a hole. It becomes the alpha map.
        alpha: factor(1.0);
        /// Treats the surface as a thin sheet. It reaches no map.
        thin_wall: flag(false).advanced();
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
        /// The roughness of the diffuse layer. It reaches no map.
        diffuse_roughness: factor(0.0).advanced();
        /// How much light scatters under the surface. It reaches no map.
        subsurface_weight: factor(0.0).advanced();
        /// How far red, green and blue scatter. It reaches no map.
        subsurface_radius: vector([1.0, 0.2, 0.1]).advanced();
        /// Scales the scattering distance. It reaches no map.
        subsurface_scale: float(0.005).positive(0.1).advanced();
        /// The refractive index for scattering. It reaches no map.
        subsurface_ior: float(1.4).label("Subsurface IOR").slider(1.0, 3.8).advanced()
            if subsurface_method == SubsurfaceMethod::RandomWalkSkin;
        /// How much scattering keeps its direction. It reaches no map.
        subsurface_anisotropy: factor(0.0).advanced();
        /// The strength of a non-metal's reflection. It reaches no map.
        specular_ior_level: factor(0.5).label("Specular IOR Level").advanced();
        /// The tint of that reflection. It reaches no map.
        specular_tint: color([1.0; 3]).advanced();
        /// Stretches highlights. It reaches no map.
        anisotropic: factor(0.0).advanced();
        /// Turns stretched highlights. It reaches no map.
        anisotropic_rotation: factor(0.0).advanced();
        /// The direction of stretched highlights. It reaches no map.
        tangent: linked_vector().advanced();
        /// How much the surface is glass. It reaches no map.
        transmission_weight: factor(0.0).advanced();
        /// The strength of a clear coat. It reaches no map.
        coat_weight: factor(0.0).advanced();
        /// The roughness of the coat. It reaches no map.
        coat_roughness: factor(0.03).advanced();
        /// The refractive index of the coat. It reaches no map.
        coat_ior: float(1.5).label("Coat IOR").slider(1.0, 4.0).advanced();
        /// The tint of the coat. It reaches no map.
        coat_tint: color([1.0; 3]).advanced();
        /// The normal of the coat. It reaches no map.
        coat_normal: linked_vector().advanced();
        /// The strength of a fuzzy rim, as on cloth. It reaches no map.
        sheen_weight: factor(0.0).advanced();
        /// The roughness of that fuzz. It reaches no map.
        sheen_roughness: factor(0.5).advanced();
        /// The tint of that fuzz. It reaches no map.
        sheen_tint: color([1.0; 3]).advanced();
        /// The color of the glow. Times the strength, it becomes the emission map.
        emission_color: color([1.0; 3]);
        /// How brightly the surface glows. Times the color, it becomes the emission map.
        emission_strength: float(0.0).positive(10.0);
        /// The thickness of an iridescent film, in nanometres. It reaches no map.
        thin_film_thickness: float(0.0).positive(1000.0).advanced();
        /// The refractive index of that film. It reaches no map.
        thin_film_ior: float(1.33).label("Thin Film IOR").slider(1.0, 3.0).advanced();
    }
    outputs {
        /// Link it to the Material Output's Surface.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        let is_dark = emission_strength.is_now(0.0) || emission_color.0.iter().all(|channel| channel.is_now(0.0));
        reflecting(cx, base_color, metallic, roughness, normal)
            .with(Map::Emission, emission_color * emission_strength)
            .using(Map::Emission, !is_dark)
            .with(Map::Alpha, alpha)
    }
}
