//! The shaders for strands. A bake has none, so each gives the look of a combed surface.

use super::{brushing, layered, lobe, surface};
use crate::material::optics::Microfacets;
use crate::material::{Lobes, Map, Stretch};
use crate::nodes::prelude::*;

const NO_STRANDS: &str = "a bake has no strands, so it is baked as a combed surface of the hair's color";
/// How far the highlight of combed hair is stretched.
const STRETCH: f32 = 0.8;

choices! {
    enum Component {
        Reflection = "Reflection" "Reflection",
        Transmission = "Transmission" "Transmission",
    }
}

node! {
    /// One of the highlights of hair. It bakes as a stretched reflection, or as a sheet that light shines through.
    hair_bsdf("Hair BSDF", Shader).unlisted();
    settings {
        /// The light that bounces off a strand, or that passes it.
        component: choice(Component::Reflection);
    }
    inputs {
        /// The color of the light.
        color: color([0.8; 3]);
        /// Kept for Blender. It reaches no map.
        offset: float(0.0).angle().advanced();
        /// The roughness along the strand.
        along: factor(0.1).key("roughnessu").label("RoughnessU");
        /// The roughness round the strand.
        across: factor(1.0).key("roughnessv").label("RoughnessV");
        /// The direction of the strands.
        tangent: linked_vector();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        cx.note(NO_STRANDS);
        let roughness = (along * across).saturate().sqrt().sqrt();
        let stretch = Stretch::new(cx.literal(STRETCH), brushing(cx, tangent, cx.literal(0.25)));
        let albedo = Microfacets::MultipleGgx.albedo(color, roughness);
        lobe(cx, cx.surface.shading_normal, |normal| match component {
            Component::Reflection => Lobes::glossy(albedo, roughness, normal, Some(stretch)),
            Component::Transmission => Lobes::translucent(color, normal),
        })
    }
}

choices! {
    enum Model {
        Chiang = "CHIANG" "Chiang",
        Huang = "HUANG" "Huang",
    }
}

choices! {
    enum Coloring {
        Absorption = "ABSORPTION" "Absorption Coefficient",
        Melanin = "MELANIN" "Melanin Concentration",
        Color = "COLOR" "Direct Coloring",
    }
}

node! {
    /// Hair and fur. It bakes as a surface of the hair's color with a stretched highlight.
    principled_hair_bsdf("Principled Hair BSDF", Shader).unlisted();
    settings {
        /// Kept for Blender. It reaches no map.
        model: choice(Model::Chiang).hidden();
        /// What gives the color.
        parametrization: choice(Coloring::Color).label("Color From");
    }
    inputs {
        /// The color of the hair.
        color: color([0.017_513, 0.005_763, 0.002_059]) if parametrization == Coloring::Color;
        /// How much pigment it has: 0 is white and 1 is black.
        melanin: factor(0.8) if parametrization == Coloring::Melanin;
        /// How much of the pigment is red.
        melanin_redness: factor(1.0) if parametrization == Coloring::Melanin;
        /// A dye on top of the pigment.
        tint: color([1.0; 3]) if parametrization == Coloring::Melanin;
        /// How much red, green and blue a strand absorbs.
        absorption_coefficient: vector([0.245_531, 0.52, 1.365]) if parametrization == Coloring::Absorption;
        /// Kept for Blender. It reaches no map.
        aspect_ratio: factor(0.85).advanced() if model == Model::Huang;
        /// It becomes the roughness map.
        roughness: factor(0.3);
        /// Kept for Blender. It reaches no map.
        radial_roughness: factor(0.3).advanced() if model == Model::Chiang;
        /// Makes the highlight sharper.
        coat: factor(0.0).advanced() if model == Model::Chiang;
        /// The index of refraction.
        ior: float(1.55).label("IOR").slider(1.0, 3.0).advanced();
        /// Kept for Blender. It reaches no map.
        offset: float(0.034_906_6).angle().advanced();
        /// Kept for Blender. It reaches no map.
        random_color: factor(0.0).advanced() if parametrization == Coloring::Melanin;
        /// Kept for Blender. It reaches no map.
        random_roughness: factor(0.0).advanced();
        /// Kept for Blender. It reaches no map.
        random: linked_float(0.0).advanced();
        /// Kept for Blender. It reaches no map.
        reflection: factor(1.0).advanced() if model == Model::Huang;
        /// Kept for Blender. It reaches no map.
        transmission: factor(1.0).advanced() if model == Model::Huang;
        /// Kept for Blender. It reaches no map.
        secondary_reflection: factor(1.0).advanced() if model == Model::Huang;
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        cx.note(NO_STRANDS);
        let color = match parametrization {
            Coloring::Color => color,
            Coloring::Absorption => color_of_hair(absorption_coefficient),
            Coloring::Melanin => color_of_hair(absorption_of_pigment(melanin, melanin_redness)) * tint,
        };
        let normal = cx.surface.shading_normal;
        let combed = surface(cx, color, cx.literal(0.0), roughness * coat.one_minus(), normal)
            .with(Map::Ior, ior)
            .with(Map::Anisotropy, cx.literal(STRETCH))
            .with(Map::AnisotropyDirection, brushing(cx, None, cx.literal(0.0)));
        layered(cx, combed, normal)
    }
}

/// With the spectra of eumelanin and pheomelanin that d'Eon and others give (2011).
fn absorption_of_pigment<'p>(melanin: Float<'p>, redness: Float<'p>) -> Vector<'p> {
    let amount = melanin.one_minus().max(1e-4).log2() * -std::f32::consts::LN_2;
    let [dark, red] = [[0.419, 0.697, 1.37], [0.187, 0.4, 1.05]].map(|spectrum| amount.origin().vector(spectrum));
    dark.lerp(red, redness.saturate()) * amount
}

/// After many bounces among the strands, as Chiang and others fit it (2016).
fn color_of_hair(absorption: Vector<'_>) -> Vector<'_> {
    absorption.map(|absorption| (absorption.max(0.0).sqrt() * -5.9).exp())
}
