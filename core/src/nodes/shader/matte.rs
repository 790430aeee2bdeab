//! The shaders that scatter light widely.

use super::{layered, lobe, surface};
use crate::material::optics::{self, Microfacets};
use crate::material::{Lobes, Map};
use crate::nodes::prelude::*;

node! {
    /// A matte surface, with no reflection at all. Mix a Glossy BSDF with it by a Fresnel node for plastic.
    diffuse_bsdf("Diffuse BSDF", Shader);
    inputs {
        /// It becomes the base color map.
        color: color([0.8; 3]);
        /// Pits in the surface, which trap some light. They darken the base color a little.
        roughness: factor(0.0).advanced();
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| lobe(cx, normal, |normal| Lobes::diffuse(optics::pitted_albedo(color, roughness), normal))
}

choices! {
    enum Fibres {
        Ashikhmin = "ASHIKHMIN" "Ashikhmin",
        Microfiber = "MICROFIBER" "Microfiber",
    }
}

node! {
    /// The fuzz that lights up the rim of cloth. It becomes the sheen maps.
    sheen_bsdf("Sheen BSDF", Shader).alias("Velvet");
    settings {
        /// Ashikhmin is the older velvet, which is brighter.
        distribution: choice(Fibres::Microfiber);
    }
    inputs {
        /// The color of the fuzz.
        color: color([0.8; 3]);
        /// Higher spreads the fuzz from the rim toward the middle.
        roughness: factor(0.5);
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        let (albedo, roughness) = distribution.as_microfibers(roughness.saturate());
        lobe(cx, normal, |normal| Lobes::sheen(color * albedo, roughness, normal))
    }
}

impl Fibres {
    /// The albedo, and the roughness at which microfibers have the same profile.
    fn as_microfibers(self, roughness: Float<'_>) -> (Float<'_>, Float<'_>) {
        match self {
            Self::Microfiber => (optics::sheen_albedo(roughness), roughness),
            Self::Ashikhmin => (roughness * roughness.mul_add(0.2, 0.26), roughness.mul_add(0.62, 0.15)),
        }
    }
}

node! {
    /// A sheet that light shines through, such as a leaf. It becomes the subsurface map.
    translucent_bsdf("Translucent BSDF", Shader);
    inputs {
        /// The color of the light that comes through.
        color: color([0.8; 3]);
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| lobe(cx, normal, |normal| Lobes::translucent(color, normal))
}

choices! {
    pub(super) enum SubsurfaceMethod {
        Burley = "BURLEY" "Christensen-Burley",
        RandomWalk = "RANDOM_WALK" "Random Walk",
        RandomWalkSkin = "RANDOM_WALK_SKIN" "Random Walk (Skin)",
        RandomWalkLegacy = "RANDOM_WALK_LEGACY" "Random Walk (Legacy)",
    }
}

node! {
    /// A matte surface under which light spreads, as in skin or wax. It becomes the subsurface maps.
    subsurface_scattering("Subsurface Scattering", Shader).alias("SSS");
    settings {
        /// Kept for Blender. It reaches no map.
        falloff: choice(SubsurfaceMethod::RandomWalk).hidden();
    }
    inputs {
        /// It becomes the base color map.
        color: color([0.8; 3]);
        /// Scales the Radius, to the object's units.
        scale: float(0.005).positive(0.1);
        /// How far red, green and blue spread.
        radius: vector([1.0, 0.2, 0.1]);
        /// Kept for Blender. It reaches no map.
        ior: float(1.4).label("IOR").slider(1.0, 3.8).advanced();
        /// Kept for Blender. It reaches no map.
        roughness: factor(1.0).advanced();
        /// Kept for Blender. It reaches no map.
        anisotropy: factor(0.0).advanced();
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
    }
    outputs {
        /// The shader.
        bssrdf: shader().label("BSSRDF");
    }
    |cx| {
        let [zero, one] = [0.0, 1.0].map(|value| cx.literal(value));
        let matte = surface(cx, color, zero, one, normal).with(Map::Specular, zero);
        layered(cx, matte.with(Map::Subsurface, one).with(Map::SubsurfaceRadius, radius * scale), normal)
    }
}

choices! {
    enum ToonComponent {
        Diffuse = "DIFFUSE" "Diffuse",
        Glossy = "GLOSSY" "Glossy",
    }
}

node! {
    /// Flat bands of light, as in a cartoon. Maps cannot hold the bands, so it bakes as a smooth shader of its color.
    toon_bsdf("Toon BSDF", Shader);
    settings {
        /// Whether it shades as a matte surface or reflects.
        component: choice(ToonComponent::Diffuse);
    }
    inputs {
        /// It becomes the base color map.
        color: color([0.8; 3]);
        /// How wide the lit band is. For Glossy, it gives the roughness.
        size: factor(0.5);
        /// How soft its edge is.
        smooth: factor(0.0);
        /// Link a Bump here. It becomes the normal map.
        normal: normal();
    }
    outputs {
        /// The shader.
        bsdf: shader().label("BSDF");
    }
    |cx| {
        cx.note("no map holds a cartoon's bands of light, so it is baked as a smooth shader");
        // A cone of 90° times its size is about as wide as GGX of that size's root.
        let roughness = (smooth.mul_add(0.5, size) * 0.6).saturate().sqrt();
        lobe(cx, normal, |normal| match component {
            ToonComponent::Diffuse => Lobes::diffuse(color, normal),
            ToonComponent::Glossy => Lobes::glossy(Microfacets::MultipleGgx.albedo(color, roughness), roughness, normal, None),
        })
    }
}
