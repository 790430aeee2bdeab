//! Blender's Material Output, and its other outputs, which a bake passes over.

use crate::nodes::Role;
use crate::nodes::color::blend::Blend;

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
        /// The shader that gives the maps.
        surface: shader();
        /// What fills the object. It tints or clouds glass; if Surface is unlinked, the 3D preview shows it as smoke.
        volume: shader();
        /// How far the surface is raised. It gives the height map, and shapes the normal map.
        displacement: linked_vector();
        /// How far light goes inside glass. Unlinked, it is the object's shortest side.
        thickness: linked_float(0.0).advanced();
    }
    |cx| ()
}

node! {
    /// An extra render pass of Blender's. It reaches no map; bake the node that feeds it instead.
    aov_output("AOV Output", Output).unlisted();
    settings {
        /// The name of the pass.
        aov_name: text().label("Name");
    }
    inputs {
        /// The pass's color.
        color: color([0.0; 3]);
        /// The pass's number.
        value: float(0.0);
    }
    |cx| ()
}

node! {
    /// Where the shader of a lamp ends. It reaches no map.
    light_output("Light Output", Output).unlisted();
    settings {
        /// Kept for Blender. It has no effect.
        is_active_output: flag(true).hidden();
        /// Kept for Blender. It has no effect.
        target: choice(Target::All).hidden();
    }
    inputs {
        /// The lamp's shader.
        surface: shader();
    }
    |cx| ()
}

node! {
    /// Where the shader of a sky ends. It reaches no map.
    world_output("World Output", Output).unlisted();
    settings {
        /// Kept for Blender. It has no effect.
        is_active_output: flag(true).hidden();
        /// Kept for Blender. It has no effect.
        target: choice(Target::All).hidden();
    }
    inputs {
        /// The sky's shader.
        surface: shader();
        /// The air's shader.
        volume: shader();
    }
    |cx| ()
}

node! {
    /// Where the shader of Freestyle's lines ends. It reaches no map.
    line_style_output("Line Style Output", Output).unlisted();
    settings {
        /// Kept for Blender. It has no effect.
        is_active_output: flag(true).hidden();
        /// Kept for Blender. It has no effect.
        target: choice(Target::All).hidden();
        /// Kept for Blender. It has no effect.
        blend_type: choice(Blend::Mix).hidden();
        /// Kept for Blender. It has no effect.
        use_alpha: flag(false).hidden();
        /// Kept for Blender. It has no effect.
        use_clamp: flag(false).hidden();
    }
    inputs {
        /// The lines' color.
        color: color([1.0, 0.0, 1.0]);
        /// How much of that color they get.
        color_fac: factor(1.0);
        /// The lines' alpha.
        alpha: factor(1.0);
        /// How much of that alpha they get.
        alpha_fac: factor(1.0);
    }
    |cx| ()
}
