//! Blender's Ambient Occlusion.

use crate::surface::Occlusion;

node! {
    /// How open each point of a mesh is: dark in crevices, where dirt and rust gather. On the plane it is 1.
    ambient_occlusion("Ambient Occlusion", Input).alias("AO").alias("Crevices");
    settings {
        /// How many rays each sample sends. More give less grain.
        samples: integer(16).whole_range(1, 128);
        /// Sends the rays into the mesh, which darkens its edges and not its crevices.
        inside: flag(false);
        /// Has no effect, since the model is alone.
        only_local: flag(false).hidden();
    }
    inputs {
        /// The color to darken.
        color: color([1.0; 3]).passes();
        /// How far the rays go, in the mesh's units. 0 is without end.
        distance: float(1.0).positive(2.0);
        /// Kept for Blender. The rays go round the mesh's own normal.
        normal: linked_vector().advanced();
    }
    outputs {
        /// Color times AO.
        color: color();
        /// The share of the rays that hit nothing.
        ao: float().label("AO");
    }
    |cx| {
        if cx.surface.is_shader() {
            cx.note("a shader cannot trace rays, so its AO is 1");
        }
        let distance = match cx.surface.is_mesh().then(|| cx.uniform_value(distance, "Distance")) {
            Some(distance) if distance != 0.0 => distance.max(0.0),
            _ => f32::MAX,
        };
        let occlusion = Occlusion { distance, rays: samples.clamp(1, 128) as u32, inside };
        let openness = cx.or_fail(cx.surface.openness(occlusion), cx.literal(1.0));
        (color * openness, openness)
    }
}
