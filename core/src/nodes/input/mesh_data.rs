//! Nodes that read a model's own data. On the plane, each gives what it does on a flat sheet with no such data.

use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::surface::{Attribute, Domain, ModelAttribute, TraceKind};

choices! {
    enum Owner {
        Geometry = "GEOMETRY" "Geometry",
        Object = "OBJECT" "Object",
        Instancer = "INSTANCER" "Instancer",
        ViewLayer = "VIEW_LAYER" "View Layer",
    }
}

node! {
    /// Data that a model has on its mesh or its object, by name: colors, a UV map, or what Geometry Nodes has stored.
    attribute("Attribute", Input);
    settings {
        /// What the data belongs to.
        attribute_type: choice(Owner::Geometry).label("Type");
        /// Its name.
        attribute_name: text().label("Name");
    }
    outputs {
        /// The data as a color.
        color: color();
        /// The data as a vector.
        vector: vector();
        /// The data as a number.
        factor: float();
        /// The alpha of a color, and 1 for anything else.
        alpha: float();
    }
    |cx| {
        let [zero, one] = [0.0, 1.0].map(|value| cx.literal(value));
        let of_vector = |vector| (vector, Vector::total(vector) / 3.0, one);
        let (vector, factor, alpha) = match (attribute_type, attribute_name) {
            (Owner::Geometry, "position") => of_vector(cx.surface.of_geometry(ModelAttribute::ObjectPosition)),
            (Owner::Geometry, "UVMap") if !matches!(cx.surface.domain, Domain::Mesh(_)) => {
                (cx.surface.uv(), cx.surface.uv().0[0], one)
            }
            (Owner::Object | Owner::Instancer, "color") => {
                of_vector(cx.surface.of_model(ModelAttribute::ObjectColor).unwrap_or(one.into()))
            }
            (_, "") => (zero.into(), zero, one),
            (owner, name) => {
                let prefix = if owner == Owner::Geometry { "" } else { OF_OBJECT };
                let (vector, Vector([factor, alpha, is_there])) = layer(cx, &format!("{prefix}{name}"));
                (vector, factor, is_there.equals(0.0).select(1.0, alpha))
            }
        };
        (vector, vector, factor, alpha)
    }
}

/// What the add-on puts before the name of an attribute that is not the mesh's own.
const OF_OBJECT: &str = "object:";

/// [`ModelAttribute::Layer`] and [`ModelAttribute::LayerNumbers`].
fn layer<'p>(cx: &Context<'_, 'p>, name: &str) -> (Vector<'p>, Vector<'p>) {
    if !cx.surface.is_mesh() {
        cx.note("only a model has colors and other attributes, so here it gives 0");
    }
    let read = |attribute| cx.surface.of_model(attribute).unwrap_or(cx.builder.vector([0.0; 3]));
    (read(ModelAttribute::Layer(name.into())), read(ModelAttribute::LayerNumbers(name.into())))
}

node! {
    /// Colors that are painted on a model's vertices. Without any, it is black.
    color_attribute("Color Attribute", Input).alias("Vertex Color");
    settings {
        /// Which of the mesh's sets of colors. Empty, it is the one that the model renders with.
        layer_name: text().label("Name");
    }
    outputs {
        /// The color.
        color: color();
        /// Its alpha.
        alpha: float();
    }
    |cx| {
        let (color, Vector([_, alpha, _])) = layer(cx, layer_name);
        (color, alpha)
    }
}

node! {
    /// Rounds the shading across a model's sharp edges, so that they catch the light.
    bevel("Bevel", Input).alias("Round Edges");
    settings {
        /// Kept for Blender. A bake gives what Cycles does with many.
        samples: integer(4).hidden();
    }
    inputs {
        /// How far from an edge the rounding starts, in metres.
        radius: float(0.05).positive(0.2);
        /// The normal to start from.
        normal: normal().passes();
    }
    outputs {
        /// The rounded normal.
        normal: normal();
    }
    |cx| {
        let is_on_model = matches!(cx.surface.domain, Domain::Mesh(_));
        match is_on_model.then(|| cx.surface.traced(TraceKind::Bevel, radius)).flatten() {
            Some(rounded) => (normal + (rounded - cx.surface.attribute(Attribute::Normal))).unit(),
            None => normal,
        }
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
