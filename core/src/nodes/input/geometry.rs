//! Facts about the surface being baked. Those that a lone plane leaves open are what Cycles gives for its default one.

use crate::nodes::prelude::*;
use crate::surface::{Attribute, ModelAttribute};

node! {
    /// The position and the directions of the surface at each point.
    geometry("Geometry", Input).alias("Slope");
    outputs {
        /// The position in the world: from −1 to 1 on the plane.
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
        /// 0.5 where a model is flat, more at its sharp vertices and less at its hollow ones. It needs a dense mesh.
        pointiness: float().advanced();
        /// One number from 0 to 1 for each connected piece of a model.
        random_per_island: float().advanced();
    }
    |cx| {
        let [position, true_normal] = [Attribute::Position, Attribute::TrueNormal].map(|attribute| cx.surface.attribute(attribute));
        let incoming = cx.to_eye_for("incoming");
        let normal = cx.surface.shading_normal;
        let backfacing = cx.literal(0.0);
        let pointiness = cx.surface.number_of_model(ModelAttribute::Pointiness).unwrap_or(cx.literal(0.5));
        let random = cx.surface.number_of_model(ModelAttribute::IslandRandom).unwrap_or(cx.literal(0.874_586));
        let tangent = cx.surface.radial_tangent(2, normal);
        (position, normal, tangent, true_normal, incoming, parametric(cx.surface.uv()), backfacing, pointiness, random)
    }
}

/// The barycentric coordinates within the plane's two triangles.
fn parametric(Vector([u, v, _]): Vector<'_>) -> Vector<'_> {
    Vector([u.max(v).one_minus(), v.at_least(u).select(u, u - v), u.lift(0.0)])
}

node! {
    /// One of a model's UV maps. On the plane, it runs from 0 to 1.
    uv_map("UV Map", Input);
    settings {
        /// Has no effect, since nothing is instanced.
        from_instancer: flag(false).hidden();
        /// The map's name. Empty, it is the one that the model renders with.
        uv_map: text().label("UV Map");
    }
    outputs {
        /// The coordinates.
        uv: vector().label("UV");
    }
    |cx| cx.surface.uv_map(uv_map)
}

node! {
    /// Facts about the object. The plane is a white one at the origin.
    object_info("Object Info", Input);
    outputs {
        /// Where its origin lies in the world.
        location: vector();
        /// The color that it has in Blender's viewport.
        color: color();
        /// The alpha of that color.
        alpha: float();
        /// Its Pass Index in Blender.
        object_index: float();
        /// Its material's Pass Index in Blender.
        material_index: float();
        /// One number from 0 to 1 for each object, which comes from its name.
        random: float();
    }
    |cx| {
        let or_on_plane = |attribute, values| cx.surface.of_model(attribute).unwrap_or(cx.builder.vector(values));
        let location = or_on_plane(ModelAttribute::ObjectOrigin, [0.0; 3]);
        let color = or_on_plane(ModelAttribute::ObjectColor, [1.0; 3]);
        let Vector([alpha, index, random]) = or_on_plane(ModelAttribute::ObjectNumbers, [1.0, 0.0, 0.135_764]);
        let material_index = cx.surface.number_of_model(ModelAttribute::MaterialIndex).unwrap_or(cx.literal(0.0));
        (location, color, alpha, index, material_index, random)
    }
}
