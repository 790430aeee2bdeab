//! Where on the surface a sample lies.

use crate::surface::{Attribute, ModelAttribute};

node! {
    /// Where each point lies, for placing textures. Maps are baked on a plane 2 units wide.
    texture_coordinate("Texture Coordinate", Input).alias("Position");
    settings {
        /// Has no effect, since nothing is instanced.
        from_instancer: flag(false).hidden();
    }
    outputs {
        /// From 0 to 1 across the object. Textures use it when their Vector is unlinked.
        generated: vector();
        /// The direction that the surface faces, in the object's own space.
        normal: normal();
        /// From 0 to 1 across the plane. On a model, it is the model's own UV map.
        uv: vector().label("UV");
        /// The position in the object's own space: from −1 to 1 on the plane.
        object: vector();
        /// The position in the world, since there is no camera.
        camera: vector().advanced();
        /// Always 0, since there is no camera.
        window: vector().advanced();
        /// The view, mirrored in the surface.
        reflection: vector().advanced();
    }
    |cx| {
        let [generated, uv, position] =
            [Attribute::Generated, Attribute::Uv, Attribute::Position].map(|attribute| cx.surface.attribute(attribute));
        let to_eye = cx.to_eye_for("reflection");
        if cx.is_read("camera") || cx.is_read("window") {
            cx.note("a map has no camera, so Camera gives the position and Window gives 0");
        }
        let normal = cx.surface.shading_normal;
        let reflection = normal * (normal.dot(to_eye) * 2.0) - to_eye;
        let object = cx.surface.of_geometry(ModelAttribute::ObjectPosition);
        (generated, cx.surface.normal_to_object(normal), uv, object, position, cx.builder.vector([0.0; 3]), reflection)
    }
}
