//! Blender's Ambient Occlusion.

use crate::surface::TraceKind;

node! {
    /// How open each point of a mesh is: dark in crevices, where dirt and rust gather. On the plane it is 1.
    ambient_occlusion("Ambient Occlusion", Input).alias("AO").alias("Crevices");
    settings {
        /// How many rays each sample sends. More give less grain.
        samples: integer(16).whole_range(1, 128);
        /// Sends the rays into the mesh, which darkens its edges and not its crevices.
        inside: flag(false);
        /// Lets the rays pass through every other object.
        only_local: flag(false);
    }
    inputs {
        /// The color to darken.
        color: color([1.0; 3]).passes();
        /// How far the rays go, in metres. 0 is without end.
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
        let kind = TraceKind::Openness { rays: samples.clamp(1, 128) as u32, inside, only_local };
        let reach = if distance.is_now(0.0) { cx.literal(f32::MAX) } else { distance };
        let openness = cx.surface.traced(kind, reach).map_or(cx.literal(1.0), |traced| traced.0[0]);
        (color * openness, openness)
    }
}
