//! Blender's Material Output.

use crate::nodes::Role;

choices! {
    enum Target {
        All = "ALL" "All",
        Eevee = "EEVEE" "EEVEE",
        Cycles = "CYCLES" "Cycles",
    }
}

node! {
    /// Where the material ends. What reaches it becomes the maps.
    material_output("Material Output", Output).role(Role::MaterialOutput);
    settings {
        /// Of several outputs, use this one.
        is_active_output: flag(false).hidden();
        /// The renderer that Blender uses this output for. The maps are those of Cycles.
        target: choice(Target::All).hidden();
    }
    inputs {
        /// The shader that gives base color, metallic, roughness, normal, emission and alpha.
        surface: shader();
        /// Smoke or cloud, which the 3D preview shows if Surface is unlinked. It reaches no map.
        volume: shader();
        /// How far the surface is raised. It gives the height map, and shapes the normal map.
        displacement: linked_vector();
        /// Kept for Blender. It reaches no map.
        thickness: linked_float(0.0).advanced();
    }
    |cx| ()
}
