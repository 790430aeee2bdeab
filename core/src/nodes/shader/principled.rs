//! Blender's Principled BSDF.

use super::matte::SubsurfaceMethod;
use super::{brushing, facing, layered, surface, with_thin_film};
use crate::material::Map;
use crate::material::optics::{USUAL_REFLECTANCE, reflectance_of};
use crate::nodes::prelude::*;

choices! {
    enum Distribution {
        Ggx = "GGX" "GGX",
        MultiGgx = "MULTI_GGX" "Multiscatter GGX",
    }
}

node! {
    /// The all-round surface: paint, metal, glass, cloth or skin, with a clear coat if you like. Each input becomes a map.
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
        /// The index of refraction: how much a non-metal reflects, and how glass bends light.
        ior: float(1.5).label("IOR").slider(1.0, 3.0).advanced();
        /// 1 is solid and 0 is a hole. It becomes the alpha map.
        alpha: factor(1.0);
        /// Makes glass a thin sheet, and not solid.
        thin_wall: flag(false).advanced();
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
        /// Kept for Blender. It reaches no map.
        diffuse_roughness: factor(0.0).advanced();
        /// How much light scatters under the surface.
        subsurface_weight: factor(0.0).advanced();
        /// How far red, green and blue scatter.
        subsurface_radius: vector([1.0, 0.2, 0.1]).advanced();
        /// Scales the scattering distance.
        subsurface_scale: float(0.005).positive(0.1).advanced();
        /// Kept for Blender. It reaches no map.
        subsurface_ior: float(1.4).label("Subsurface IOR").slider(1.0, 3.8).advanced()
            if subsurface_method == SubsurfaceMethod::RandomWalkSkin;
        /// Kept for Blender. It reaches no map.
        subsurface_anisotropy: factor(0.0).advanced();
        /// The strength of a non-metal's reflection.
        specular_ior_level: factor(0.5).label("Specular IOR Level").advanced();
        /// The tint of that reflection.
        specular_tint: color([1.0; 3]).advanced();
        /// Stretches highlights.
        anisotropic: factor(0.0).advanced();
        /// Turns stretched highlights.
        anisotropic_rotation: factor(0.0).advanced();
        /// The direction of stretched highlights. Unlinked, it runs round the Z axis, or along u in a seamless graph.
        tangent: linked_vector().advanced();
        /// How much the surface is glass.
        transmission_weight: factor(0.0).advanced();
        /// The strength of a clear coat.
        coat_weight: factor(0.0).advanced();
        /// The roughness of the coat.
        coat_roughness: factor(0.03).advanced();
        /// The refractive index of the coat. An engine's is 1.5, so it scales the coat's strength.
        coat_ior: float(1.5).label("Coat IOR").slider(1.0, 4.0).advanced();
        /// The tint of the coat. It goes into the base color.
        coat_tint: color([1.0; 3]).advanced();
        /// The normal of the coat.
        coat_normal: normal().advanced();
        /// The strength of a fuzzy rim, as on cloth.
        sheen_weight: factor(0.0).advanced();
        /// The roughness of that fuzz.
        sheen_roughness: factor(0.5).advanced();
        /// The tint of that fuzz.
        sheen_tint: color([1.0; 3]).advanced();
        /// The color of the glow. Times the strength, it becomes the emission map.
        emission_color: color([1.0; 3]);
        /// How brightly the surface glows. Times the color, it becomes the emission map.
        emission_strength: float(0.0).positive(10.0);
        /// The thickness of an iridescent film, in nanometres.
        thin_film_thickness: float(0.0).positive(1000.0).advanced();
        /// The refractive index of that film.
        thin_film_ior: float(1.33).label("Thin Film IOR").slider(1.0, 3.0).advanced();
    }
    outputs {
        /// Link it to the Material Output's Surface.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        let coat_weight = coat_weight.max(0.0);
        let is_tinted = coat_weight.constant() != Some(0.0) && coat_tint.constant() != Some([1.0; 3]);
        let white = cx.builder.vector([1.0; 3]);
        let color = if is_tinted { base_color * white.lerp(coat_tint, coat_weight.min(1.0)) } else { base_color };
        let coat_gain = if coat_ior.constant() == Some(1.5) { cx.literal(1.0) } else { reflectance_of(coat_ior) / USUAL_REFLECTANCE };

        let surface = surface(cx, color, metallic, roughness, normal)
            .with(Map::Specular, specular_ior_level.max(0.0))
            .with(Map::SpecularTint, specular_tint.at_least_zero())
            .with(Map::Ior, ior)
            .with(Map::Coat, (coat_weight * coat_gain).min(1.0))
            .with(Map::CoatRoughness, coat_roughness)
            .with(Map::CoatNormal, facing(cx, coat_normal))
            .with(Map::Sheen, sheen_weight.saturate())
            .with(Map::SheenTint, sheen_tint)
            .with(Map::SheenRoughness, sheen_roughness)
            .with(Map::Transmission, transmission_weight.saturate())
            .with(Map::Thickness, thin_wall.greater(0.0).select(0.0, cx.surface.least_extent()))
            .with(Map::Anisotropy, anisotropic.saturate())
            .with(Map::AnisotropyDirection, brushing(cx, tangent, anisotropic_rotation))
            .with(Map::Subsurface, subsurface_weight.saturate())
            .with(Map::SubsurfaceRadius, subsurface_radius * subsurface_scale);
        let is_dark = emission_strength.constant() == Some(0.0) || emission_color.constant() == Some([0.0; 3]);
        layered(cx, with_thin_film(surface, thin_film_thickness, thin_film_ior), normal)
            .with_emission(emission_color * emission_strength, !is_dark)
            .with_alpha(alpha)
    }
}
