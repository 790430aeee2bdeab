//! Nodes that depend on the view.
//!
//! The maps are fitted to what these give from several sides. A node's own output is baked as if seen from straight above.

use crate::material::optics::fresnel as reflectance;
use crate::nodes::prelude::*;

node! {
    /// How much light a clear surface reflects: little head on, and more toward the edge.
    fresnel("Fresnel", Input);
    inputs {
        /// The index of refraction: 1.33 for water, 1.5 for glass.
        ior: float(1.5).label("IOR").slider(1.0, 3.0).passes();
        /// The direction that the surface faces.
        normal: normal().passes();
    }
    outputs {
        /// The share that is reflected.
        factor: float();
    }
    |cx| reflectance(normal.dot(cx.surface.to_eye()), ior.max(1e-5))
}

node! {
    /// How far the surface turns from the camera. Use it to give cloth a bright rim, or to lay gloss over paint.
    layer_weight("Layer Weight", Input);
    inputs {
        /// Higher spreads the effect from the steepest slopes to gentler ones.
        blend: factor(0.5);
        /// The direction that the surface faces.
        normal: normal();
    }
    outputs {
        /// As the Fresnel node.
        fresnel: float();
        /// 0 head on, and 1 edge on.
        facing: float();
    }
    |cx| {
        let cosine = normal.dot(cx.surface.to_eye());
        let share = blend.clamp(0.0, 1.0 - 1e-5);
        let power = share.less(0.5).select(share * 2.0, cx.literal(0.5) / share.one_minus());
        (reflectance(cosine, cx.literal(1.0) / blend.one_minus().max(1e-5)), cosine.abs().pow(power).one_minus())
    }
}

node! {
    /// What kind of ray has hit the surface. In a bake it is always one from the camera.
    light_path("Light Path", Input);
    outputs {
        /// Always 1.
        is_camera_ray: float();
        /// Always 0.
        is_shadow_ray: float();
        /// Always 0.
        is_diffuse_ray: float();
        /// Always 0.
        is_glossy_ray: float();
        /// Always 0.
        is_singular_ray: float().advanced();
        /// Always 0.
        is_reflection_ray: float().advanced();
        /// Always 0.
        is_transmission_ray: float().advanced();
        /// Always 0.
        is_volume_scatter_ray: float().advanced();
        /// Always 1.
        ray_length: float();
        /// Always 0.
        ray_depth: float().advanced();
        /// Always 0.
        diffuse_depth: float().advanced();
        /// Always 0.
        glossy_depth: float().advanced();
        /// Always 0.
        transparent_depth: float().advanced();
        /// Always 0.
        transmission_depth: float().advanced();
        /// Always 0.
        portal_depth: float().advanced();
    }
    |cx| {
        cx.note("a map is the same for every ray, so it is baked as the camera sees it");
        let [no, yes] = [0.0, 1.0].map(|value| cx.literal(value));
        (yes, no, no, no, no, no, no, no, yes, no, no, no, no, no, no)
    }
}
