//! Facts about the surface being baked. Those that a lone plane leaves open are what Cycles gives for its default one.

use crate::nodes::prelude::*;
use crate::surface::Attribute;

node! {
    /// The position and the directions of the surface at each point.
    geometry("Geometry", Input).alias("Slope");
    outputs {
        /// The position in units: from −1 to 1 on the plane.
        position: vector();
        /// The direction that the surface faces, after Displacement. Its Z tells flat ground from steep.
        normal: normal();
        /// The direction round the Z axis.
        tangent: vector();
        /// The direction that the surface faces, before Displacement.
        true_normal: normal();
        /// Toward the camera.
        incoming: vector();
        /// The place within the plane's two triangles.
        parametric: vector().advanced();
        /// Always 0.
        backfacing: float().advanced();
        /// Always 0.5, as on a flat surface.
        pointiness: float().advanced();
        /// The same everywhere, as on one piece of mesh.
        random_per_island: float().advanced();
    }
    |cx| {
        let [position, true_normal] = [Attribute::Position, Attribute::TrueNormal].map(|attribute| cx.surface.attribute(attribute));
        let incoming = cx.to_eye_for("incoming");
        let normal = cx.surface.shading_normal;
        let [backfacing, pointiness, random] = [0.0, 0.5, 0.874_586].map(|value| cx.literal(value));
        let tangent = cx.surface.radial_tangent(2, normal);
        (position, normal, tangent, true_normal, incoming, parametric(cx.surface.uv()), backfacing, pointiness, random)
    }
}

/// The barycentric coordinates within the plane's two triangles.
fn parametric(Vector([u, v, _]): Vector<'_>) -> Vector<'_> {
    Vector([u.max(v).one_minus(), v.at_least(u).select(u, u - v), u.lift(0.0)])
}

node! {
    /// The UV coordinates: from 0 to 1 across the baked image.
    uv_map("UV Map", Input);
    settings {
        /// Has no effect, since nothing is instanced.
        from_instancer: flag(false).hidden();
        /// Has no effect, since there is one UV map.
        uv_map: text().hidden();
    }
    outputs {
        /// The coordinates.
        uv: vector().label("UV");
    }
    |cx| cx.surface.uv()
}

node! {
    /// Facts about the object, which is a white one at the origin.
    object_info("Object Info", Input);
    outputs {
        /// Always 0.
        location: vector();
        /// Always white.
        color: color();
        /// Always 1.
        alpha: float();
        /// Always 0.
        object_index: float();
        /// Always 0.
        material_index: float();
        /// One number for the whole object.
        random: float();
    }
    |cx| {
        let [zero, one] = [0.0, 1.0].map(|value| cx.literal(value));
        (Vector::splat(zero), Vector::splat(one), one, zero, zero, cx.literal(0.135_764))
    }
}
