//! The shaders that let light through.

use super::glossy::Facets;
use super::{layered, lobe, surface, with_thin_film};
use crate::material::optics::{Microfacets, USUAL_ALBEDO};
use crate::material::{Lobes, Map, Principled, Shader};
use crate::nodes::Context;
use crate::nodes::prelude::*;

/// Solid glass. The color tints the light on its way in and again on its way out.
fn glass<'p>(
    cx: &Context<'_, 'p>,
    color: Vector<'p>,
    roughness: Float<'p>,
    ior: Float<'p>,
    normal: Vector<'p>,
) -> Principled<'p> {
    surface(cx, color * color, cx.literal(0.0), roughness, normal)
        .with(Map::Ior, ior)
        .with(Map::Transmission, cx.literal(1.0))
        .with(Map::Thickness, cx.surface.least_extent())
}

node! {
    /// Glass, water or a gem: it reflects, and bends what shows through. It becomes the transmission maps.
    glass_bsdf("Glass BSDF", Shader);
    settings {
        /// The shape of the highlight.
        distribution: choice(Facets::MultipleGgx);
    }
    inputs {
        /// The tint of each side. Light passes two, so the base color is its square.
        color: color([1.0; 3]);
        /// 0 is clear, and higher is frosted.
        roughness: factor(0.0);
        /// The index of refraction: 1.33 for water, 1.5 for glass, 2.4 for diamond.
        ior: float(1.5).label("IOR").slider(1.0, 3.0);
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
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
        let glass = glass(cx, color, Microfacets::from(distribution).ggx_roughness(roughness), ior, normal);
        layered(cx, with_thin_film(glass, thin_film_thickness, thin_film_ior), normal)
    }
}

choices! {
    enum RefractingFacets {
        Beckmann = "BECKMANN" "Beckmann",
        Ggx = "GGX" "GGX",
    }
}

node! {
    /// Glass without its reflection. Mix a Glossy BSDF with it by a Fresnel node.
    refraction_bsdf("Refraction BSDF", Shader);
    settings {
        /// The shape of the blur.
        distribution: choice(RefractingFacets::Beckmann);
    }
    inputs {
        /// The tint of each side. Light passes two, so the base color is its square.
        color: color([1.0; 3]);
        /// 0 is clear, and higher is frosted.
        roughness: factor(0.0);
        /// The index of refraction: 1.33 for water, 1.5 for glass, 2.4 for diamond.
        ior: float(1.45).label("IOR").slider(1.0, 3.0);
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        let facets = if distribution == RefractingFacets::Ggx { Microfacets::Ggx } else { Microfacets::Beckmann };
        let roughness = facets.ggx_roughness(roughness.saturate());
        // An engine's glass always reflects. Owing that much, this one swallows a Glossy BSDF that was meant for it.
        let gain = 1.0 / (1.0 - USUAL_ALBEDO);
        let owed = lobe(cx, normal, |normal| {
            Lobes::glossy(cx.builder.vector([-USUAL_ALBEDO * gain; 3]), roughness, normal, None)
        });
        Shader::add([layered(cx, glass(cx, color, roughness, ior, normal), normal).scaled(gain), owed])
    }
}

/// What shows through unbent. The grey part of the color is a hole, and the rest a thin tinted pane.
fn see_through<'p>(cx: &Context<'_, 'p>, color: Vector<'p>) -> Shader<'p> {
    let hole = Shader::transparent(cx.builder);
    let color = color.saturated();
    let is_grey =
        color.constant().map_or(color.is(color.0[0].into()), |[red, green, blue]| red == green && green == blue);
    match color.constant() {
        Some([1.0, 1.0, 1.0]) => hole,
        _ if is_grey => Shader::mix([Shader::black(cx.builder), hole], color.least()),
        _ => {
            let tint = color.map(|channel| (channel - color.least()).safe_div(color.least().one_minus()));
            let pane = surface(cx, tint, cx.literal(0.0), cx.literal(0.0), cx.surface.shading_normal)
                .with(Map::Ior, cx.literal(1.0))
                .with(Map::Transmission, cx.literal(1.0));
            Shader::mix([Shader::layered(pane), hole], color.least())
        }
    }
}

node! {
    /// A hole. Mixed with another shader, it lowers the alpha map.
    transparent_bsdf("Transparent BSDF", Shader).alias("Cutout");
    inputs {
        /// Tints what shows through. White is a clear hole.
        color: color([1.0; 3]).advanced();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| see_through(cx, color)
}

node! {
    /// In Cycles, it shows another place of the scene. It bakes as a Transparent BSDF.
    ray_portal_bsdf("Ray Portal BSDF", Shader);
    inputs {
        /// Tints what shows through.
        color: color([1.0; 3]);
        /// Kept for Blender. It reaches no map.
        position: linked_vector().advanced();
        /// Kept for Blender. It reaches no map.
        direction: linked_vector().advanced();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        cx.note("no map can show another place of the scene, so it is baked as a hole");
        see_through(cx, color)
    }
}
