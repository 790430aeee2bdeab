//! Nodes that read more of a mesh than a bake knows. Each gives what it does on a flat sheet with no such data.

use crate::surface::Attribute;

choices! {
    enum Owner {
        Geometry = "GEOMETRY" "Geometry",
        Object = "OBJECT" "Object",
        Instancer = "INSTANCER" "Instancer",
        ViewLayer = "VIEW_LAYER" "View Layer",
    }
}

node! {
    /// Data that Blender keeps on a mesh or an object, by name. A bake knows only the position and the UV map.
    attribute("Attribute", Input).unlisted();
    settings {
        /// What the data belongs to.
        attribute_type: choice(Owner::Geometry).hidden();
        /// Its name.
        attribute_name: text().hidden();
    }
    outputs {
        /// The data as a color.
        color: color();
        /// The data as a vector.
        vector: vector();
        /// The data as a number.
        factor: float();
        /// Always 1.
        alpha: float();
    }
    |cx| {
        let [zero, one] = [0.0, 1.0].map(|value| cx.literal(value));
        let [position, uv] = [Attribute::Position, Attribute::Uv].map(|attribute| cx.surface.attribute(attribute));
        let (vector, factor) = match (attribute_type, attribute_name) {
            (Owner::Geometry, "position") => (position, position.total() / 3.0),
            (Owner::Geometry, "UVMap") => (uv, uv.0[0]),
            (Owner::Object | Owner::Instancer, "color") => (one.into(), one),
            _ => {
                cx.note(&format!("a bake has no attribute {attribute_name:?}, so it gives 0"));
                (zero.into(), zero)
            }
        };
        (vector, vector, factor, one)
    }
}

node! {
    /// Colors that are painted on a mesh's corners. A bake has none, so it gives black.
    color_attribute("Color Attribute", Input).unlisted().alias("Vertex Color");
    settings {
        /// Which of the mesh's sets of colors.
        layer_name: text().hidden();
    }
    outputs {
        /// Always black.
        color: color();
        /// Always 0.
        alpha: float();
    }
    |cx| {
        cx.note("a bake has no painted colors, so it gives black");
        (cx.builder.vector([0.0; 3]), cx.literal(0.0))
    }
}

node! {
    /// In Cycles, it rounds the shading across sharp edges. A bake leaves the normal as it is.
    bevel("Bevel", Input).unlisted();
    settings {
        /// Kept for Blender. It has no effect.
        samples: integer(4).hidden();
    }
    inputs {
        /// Kept for Blender. It has no effect.
        radius: float(0.05).positive(0.2);
        /// The normal to start from.
        normal: normal().passes();
    }
    outputs {
        /// That normal.
        normal: normal();
    }
    |cx| {
        if cx.surface.is_mesh() {
            cx.note("a bake does not round edges, so they stay sharp");
        }
        normal
    }
}

node! {
    /// In Blender, it draws the edges of the triangles. A bake gives none.
    wireframe("Wireframe", Input).unlisted();
    settings {
        /// Kept for Blender. It has no effect.
        use_pixel_size: flag(false).hidden();
    }
    inputs {
        /// Kept for Blender. It has no effect.
        size: float(0.01).positive(0.1);
    }
    outputs {
        /// Always 0.
        factor: float();
    }
    |cx| {
        cx.note("a bake does not draw the edges of triangles, so it gives 0");
        cx.literal(0.0)
    }
}

node! {
    /// In Cycles, it looks along a ray for other surfaces. In a bake, the ray hits nothing.
    raycast("Raycast", Input).unlisted();
    settings {
        /// Kept for Blender. It has no effect.
        only_local: flag(false).hidden();
    }
    inputs {
        /// Kept for Blender. It has no effect.
        position: linked_vector();
        /// Kept for Blender. It has no effect.
        direction: linked_vector();
        /// How far the ray goes.
        length: float(1.0).positive(10.0);
    }
    outputs {
        /// Always 0.
        is_hit: float();
        /// Always 0.
        self_hit: float();
        /// Always the Length.
        hit_distance: float();
        /// Always 0.
        hit_position: vector();
        /// Always 0.
        hit_normal: vector();
    }
    |cx| {
        cx.note("a bake does not trace this ray, so it hits nothing");
        let zero = cx.literal(0.0);
        (zero, zero, length, zero.into(), zero.into())
    }
}
