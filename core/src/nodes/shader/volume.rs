//! The shaders that fill an object.

use crate::material::{Shader, Volume};
use crate::nodes::Context;
use crate::nodes::prelude::*;

node! {
    /// Smoke or cloud. Linked to the Material Output's Volume, it clouds glass, or alone fills a cube in the 3D preview.
    principled_volume("Principled Volume", Shader).alias("Smoke").alias("Fog");
    inputs {
        /// The color of the light that it scatters.
        color: color([0.5; 3]);
        /// How thick it is. The cube is 2 units wide, so a cloud takes 10 or more.
        density: float(1.0).positive(50.0);
        /// Kept for Blender. It has no effect.
        anisotropy: float(0.0).range(-1.0, 1.0).advanced();
        /// The color of the light that it lets through. Black lets none.
        absorption_color: color([0.0; 3]).advanced();
        /// Kept for Blender. It has no effect.
        emission_strength: float(0.0).positive(10.0).advanced();
        /// Kept for Blender. It has no effect.
        emission_color: color([1.0; 3]).advanced();
        /// Kept for Blender. It has no effect.
        blackbody_intensity: factor(0.0).advanced();
        /// Kept for Blender. It has no effect.
        blackbody_tint: color([1.0; 3]).advanced();
        /// Kept for Blender. It has no effect.
        temperature: float(1000.0).positive(6500.0).advanced();
        /// Kept for Blender. It has no effect.
        color_attribute: text("") if false;
        /// Kept for Blender. It has no effect.
        density_attribute: text("density") if false;
        /// Kept for Blender. It has no effect.
        temperature_attribute: text("temperature") if false;
    }
    outputs {
        /// Link it to the Material Output's Volume.
        volume: shader();
    }
    |cx| {
        let absorbed = color.zip(absorption_color, |scattered, passed| {
            scattered.one_minus().max(0.0) * passed.max(0.0).sqrt().one_minus().max(0.0)
        });
        filled(cx, color * density.max(0.0), absorbed * density.max(0.0))
    }
}

fn filled<'p>(cx: &Context<'_, 'p>, scattering: Vector<'p>, absorption: Vector<'p>) -> Shader<'p> {
    if cx.surface.is_shader() {
        cx.note("an exported shader has the surface alone, so the volume only tints its glass");
    }
    Shader::filled(Volume { scattering: scattering.at_least_zero(), absorption: absorption.at_least_zero() })
}

node! {
    /// Tints the light more the further it goes, as wine or thick glass does. It becomes the absorption of glass.
    volume_absorption("Volume Absorption", Shader);
    inputs {
        /// The color of the light that it lets through.
        color: color([0.8; 3]);
        /// How fast it absorbs the rest.
        density: float(1.0).positive(50.0);
    }
    outputs {
        /// Link it to the Material Output's Volume.
        volume: shader();
    }
    |cx| filled(cx, cx.builder.vector([0.0; 3]), color.map(Real::one_minus) * density.max(0.0))
}

choices! {
    enum Phase {
        HenyeyGreenstein = "HENYEY_GREENSTEIN" "Henyey-Greenstein",
        FournierForand = "FOURNIER_FORAND" "Fournier-Forand",
        Draine = "DRAINE" "Draine",
        Rayleigh = "RAYLEIGH" "Rayleigh",
        Mie = "MIE" "Mie",
    }
}

impl Phase {
    fn has_anisotropy(self) -> bool {
        matches!(self, Self::HenyeyGreenstein | Self::Draine)
    }
}

node! {
    /// Fog or milk, which turns light aside. It clouds glass, or alone fills a cube in the 3D preview.
    volume_scatter("Volume Scatter", Shader);
    settings {
        /// Kept for Blender. It has no effect.
        phase: choice(Phase::HenyeyGreenstein).hidden();
    }
    inputs {
        /// The color of the light that it scatters.
        color: color([0.8; 3]);
        /// How thick it is.
        density: float(1.0).positive(50.0);
        /// Kept for Blender. It has no effect.
        anisotropy: float(0.0).range(-1.0, 1.0).advanced() if phase.has_anisotropy();
        /// Kept for Blender. It has no effect.
        ior: float(1.33).label("IOR").slider(1.0, 2.0).advanced() if phase == Phase::FournierForand;
        /// Kept for Blender. It has no effect.
        backscatter: factor(0.1).advanced() if phase == Phase::FournierForand;
        /// Kept for Blender. It has no effect.
        alpha: float(0.5).advanced() if phase == Phase::Draine;
        /// Kept for Blender. It has no effect.
        diameter: float(20.0).positive(50.0).advanced() if phase == Phase::Mie;
    }
    outputs {
        /// Link it to the Material Output's Volume.
        volume: shader();
    }
    |cx| filled(cx, color * density.max(0.0), cx.builder.vector([0.0; 3]))
}

node! {
    /// A volume given by measured coefficients, for each unit of length.
    volume_coefficients("Volume Coefficients", Shader);
    settings {
        /// Kept for Blender. It has no effect.
        phase: choice(Phase::HenyeyGreenstein).hidden();
    }
    inputs {
        /// How much red, green and blue it swallows.
        absorption_coefficients: vector([1.0; 3]).positive(10.0);
        /// How much of each it turns aside.
        scatter_coefficients: vector([1.0; 3]).positive(10.0);
        /// Kept for Blender. It has no effect.
        anisotropy: float(0.0).range(-1.0, 1.0).advanced() if phase.has_anisotropy();
        /// Kept for Blender. It has no effect.
        ior: float(1.33).label("IOR").slider(1.0, 2.0).advanced() if phase == Phase::FournierForand;
        /// Kept for Blender. It has no effect.
        backscatter: factor(0.1).advanced() if phase == Phase::FournierForand;
        /// Kept for Blender. It has no effect.
        alpha: float(0.5).advanced() if phase == Phase::Draine;
        /// Kept for Blender. It has no effect.
        diameter: float(20.0).positive(50.0).advanced() if phase == Phase::Mie;
        /// Kept for Blender. It has no effect.
        emission_coefficients: vector([0.0; 3]).advanced();
    }
    outputs {
        /// Link it to the Material Output's Volume.
        volume: shader();
    }
    |cx| filled(cx, scatter_coefficients, absorption_coefficients)
}
