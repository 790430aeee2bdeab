//! The shaders that reflect.

use super::{brushing, facing, layered, lobe, surface, with_thin_film};
use crate::material::optics::{self, Microfacets, USUAL_REFLECTANCE};
use crate::material::{Lobes, Map, Stretch};
use crate::nodes::prelude::*;

choices! {
    impl Microfacets {
        Beckmann = "BECKMANN" "Beckmann",
        Ggx = "GGX" "GGX",
        AshikhminShirley = "ASHIKHMIN_SHIRLEY" "Ashikhmin-Shirley",
        MultipleGgx = "MULTI_GGX" "Multiscatter GGX",
    }
}

node! {
    /// A reflection. Alone it is a metal; a little of it over another shader is that one's gloss or coat.
    glossy_bsdf("Glossy BSDF", Shader);
    settings {
        /// The shape of the highlight. All but Multiscatter GGX darken as they get rough.
        distribution: choice(Microfacets::MultipleGgx);
    }
    inputs {
        /// The color of the reflection.
        color: color([0.8; 3]);
        /// 0 is a mirror.
        roughness: factor(0.5);
        /// Stretches highlights: across the Tangent above 0, and along it below.
        anisotropy: float(0.0).range(-1.0, 1.0).advanced();
        /// Turns stretched highlights. 1 is a whole turn.
        rotation: factor(0.0).advanced();
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
        /// The direction of the brushing. Unlinked, it runs round the Z axis, or along u in a seamless graph.
        tangent: linked_vector().advanced();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        let roughness = roughness.saturate();
        let stretch = (anisotropy.constant() != Some(0.0)).then(|| {
            let turns = rotation + anisotropy.greater(0.0).select(0.25, 0.0);
            Stretch::new(Stretch::strength_for(anisotropy.abs().min(1.0).one_minus()), brushing(cx, tangent, turns))
        });
        let albedo = distribution.albedo(color.at_least_zero(), roughness);
        lobe(cx, normal, |normal| Lobes::glossy(albedo, distribution.ggx_roughness(roughness), normal, stretch))
    }
}

choices! {
    pub(super) enum Facets {
        Beckmann = "BECKMANN" "Beckmann",
        Ggx = "GGX" "GGX",
        MultipleGgx = "MULTI_GGX" "Multiscatter GGX",
    }
}

impl From<Facets> for Microfacets {
    fn from(facets: Facets) -> Self {
        match facets {
            Facets::Beckmann => Self::Beckmann,
            Facets::Ggx => Self::Ggx,
            Facets::MultipleGgx => Self::MultipleGgx,
        }
    }
}

choices! {
    enum Conductor {
        Physical = "PHYSICAL_CONDUCTOR" "Physical Conductor",
        Tinted = "F82" "F82 Tint",
    }
}

node! {
    /// A bare metal, given by its color or by its measured optical constants.
    metallic_bsdf("Metallic BSDF", Shader).alias("Conductor");
    settings {
        /// The shape of the highlight. All but Multiscatter GGX darken as they get rough.
        distribution: choice(Facets::MultipleGgx);
        /// Whether the metal is given by colors, or by IOR and Extinction.
        fresnel_type: choice(Conductor::Tinted);
    }
    inputs {
        /// The color face on.
        base_color: color([0.617, 0.577, 0.54]) if fresnel_type == Conductor::Tinted;
        /// Tints the reflection near the edge. Engines have no such tint, so its mean goes into the base color.
        edge_tint: color([0.695, 0.726, 0.77]) if fresnel_type == Conductor::Tinted;
        /// The index of refraction for red, green and blue.
        ior: vector([2.757, 2.513, 2.231]).label("IOR").slider(0.0, 5.0) if fresnel_type == Conductor::Physical;
        /// The extinction coefficient for red, green and blue.
        extinction: vector([3.867, 3.404, 3.009]).slider(0.0, 10.0) if fresnel_type == Conductor::Physical;
        /// 0 is a mirror.
        roughness: factor(0.5);
        /// Stretches highlights along the Tangent.
        anisotropy: factor(0.0).advanced();
        /// Turns stretched highlights. 1 is a whole turn.
        rotation: factor(0.0).advanced();
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
        /// The direction of the brushing. Unlinked, it runs round the Z axis, or along u in a seamless graph.
        tangent: linked_vector().advanced();
        /// The thickness of an iridescent film, in nanometres.
        thin_film_thickness: float(0.0).positive(1000.0).advanced();
        /// The refractive index of that film.
        thin_film_ior: float(1.33).label("Thin Film IOR").slider(1.0, 3.0).advanced();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        let color = match fresnel_type {
            Conductor::Tinted => base_color.saturated().zip(edge_tint.saturated(), dimmed_by_edge),
            Conductor::Physical => ior.zip(extinction, conductor_reflectance),
        };
        let facets = Microfacets::from(distribution);
        let roughness = roughness.saturate();
        let ggx_roughness = facets.ggx_roughness(roughness);
        let color = optics::metal_color(facets.albedo(color, roughness), ggx_roughness).saturated();
        let metal = surface(cx, color, cx.literal(1.0), ggx_roughness, normal)
            .with(Map::Anisotropy, anisotropy.saturate())
            .with(Map::AnisotropyDirection, brushing(cx, tangent, rotation));
        layered(cx, with_thin_film(metal, thin_film_thickness, thin_film_ior), normal)
    }
}

/// What a metal reflects face on.
fn conductor_reflectance<'p>(ior: Float<'p>, extinction: Float<'p>) -> Float<'p> {
    let squared = |value: Float<'p>| value * value;
    (squared(ior - 1.0) + squared(extinction)).safe_div(squared(ior + 1.0) + squared(extinction))
}

/// The color of a metal without an edge tint that is as bright on average as one with it (Kutz and others, 2021).
fn dimmed_by_edge<'p>(color: Float<'p>, tint: Float<'p>) -> Float<'p> {
    /// Schlick's fifth power at 82°.
    const EDGE: f32 = 0.462_664;
    /// The mean of the dip round 82° over a ball, if it is 1 deep.
    const MEAN_OF_DIP: f32 = 0.140_09;
    (color - color.lerp(1.0, color.lift(EDGE)) * tint.one_minus() * MEAN_OF_DIP).max(0.0)
}

node! {
    /// EEVEE's surface with a matte color and a reflection color of its own, as in older engines.
    specular_bsdf("Specular BSDF", Shader).alias("Specular Glossiness");
    inputs {
        /// The matte color.
        base_color: color([0.8; 3]);
        /// The color of the reflection, face on.
        specular: color([0.03; 3]);
        /// 0 is a mirror.
        roughness: factor(0.2);
        /// The color of the glow.
        emissive_color: color([0.0; 3]);
        /// 0 is solid and 1 is a hole.
        transparency: factor(0.0);
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
        /// The strength of a clear coat.
        clear_coat: factor(0.0).advanced();
        /// The roughness of the coat.
        clear_coat_roughness: factor(0.0).advanced();
        /// The direction that the coat faces.
        clear_coat_normal: normal().advanced();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        // A reflection that no non-metal has is a metal's.
        let metal = specular * optics::step_between(specular.greatest(), 0.15, 0.3);
        let metallic = optics::luminance(metal).safe_div(optics::luminance(metal + base_color));
        let tint = ((specular - metal) * (1.0 / USUAL_REFLECTANCE)).map(|tint| tint.max(metallic));
        let coated = surface(cx, (base_color + metal).saturated(), metallic, roughness, normal)
            .with(Map::SpecularTint, tint)
            .with(Map::Coat, clear_coat.saturate())
            .with(Map::CoatRoughness, clear_coat_roughness)
            .with(Map::CoatNormal, facing(cx, clear_coat_normal));
        layered(cx, coated, normal)
            .with_emission(emissive_color, emissive_color.constant() != Some([0.0; 3]))
            .with_alpha(transparency.one_minus())
    }
}
