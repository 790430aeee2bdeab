//! Blender's Principled Volume.

use crate::material::Shader;
use crate::nodes::prelude::*;

node! {
    /// Smoke or cloud. Linked to the Material Output's Volume, it fills a cube in the 3D preview. It reaches no map.
    principled_volume("Principled Volume", Shader).alias("Smoke").alias("Fog");
    inputs {
        /// The color of the light that it scatters.
        color: color([0.5; 3]);
        /// How thick it is. The cube is 2 units wide, so a cloud takes 10 or more.
        density: float(1.0).positive(50.0);
        /// Kept for Blender. It has no effect.
        anisotropy: float(0.0).range(-1.0, 1.0).advanced();
        /// Kept for Blender. It has no effect.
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
        if cx.surface.is_shader() {
            cx.note("an exported shader has the surface alone, so the volume is left out");
        }
        Shader::volume(color, density.max(0.0))
    }
}
