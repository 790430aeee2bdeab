//! Blender's Displacement, Vector Displacement and Normal Map.

use crate::nodes::prelude::*;
use crate::surface::{Attribute, Surface};

choices! {
    enum Space {
        Object = "OBJECT" "Object Space",
        World = "WORLD" "World Space",
    }
}

node! {
    /// Raises the surface by a height. Linked to the Material Output, it gives the height map and shapes the normal map.
    displacement("Displacement", Vector).alias("Height Map");
    settings {
        /// In object space it grows with the object's scale. In world space, a linked Normal's length scales it.
        space: choice(Space::Object);
    }
    inputs {
        /// The relief: bright is high.
        height: float(0.0);
        /// The Height that stays on the surface.
        midlevel: factor(0.5);
        /// How high a Height of 1 stands, in units. The plane is 2 wide.
        scale: float(0.01).slider(0.0, 0.2);
        /// The direction to move in. Unlinked, it is straight out.
        normal: normal().passes();
    }
    outputs {
        /// Link it to the Material Output's Displacement.
        displacement: vector();
    }
    |cx| {
        let direction = match space {
            Space::Object => cx.surface.direction_to_world(cx.surface.normal_to_object(normal).unit()),
            Space::World => normal,
        };
        Vector::combination(&[(direction, (height - midlevel) * scale)])
    }
}

choices! {
    enum OffsetSpace {
        Tangent = "TANGENT" "Tangent Space",
        Object = "OBJECT" "Object Space",
        World = "WORLD" "World Space",
    }
}

node! {
    /// Moves the surface by a color that is read as a direction. The part along the normal gives the height map.
    vector_displacement("Vector Displacement", Vector);
    settings {
        /// What the color is a direction in. In tangent space, green is straight out.
        space: choice(OffsetSpace::Tangent);
    }
    inputs {
        /// The direction and the distance.
        vector: color([0.8; 3]).hide_value();
        /// The value that stays on the surface.
        midlevel: factor(0.0);
        /// How far a value of 1 moves, in units. The plane is 2 wide.
        scale: float(0.01).slider(0.0, 0.2);
    }
    outputs {
        /// Link it to the Material Output's Displacement.
        displacement: vector();
    }
    |cx| {
        let offset = (vector - Vector::splat(midlevel)) * scale;
        let surface = cx.surface;
        let [tangent, bitangent] = surface.uv_frame("");
        let axes = [tangent, surface.shading_normal, bitangent].map(|axis| surface.normal_to_object(axis));
        match space {
            OffsetSpace::Tangent => {
                surface.direction_to_world(Vector::combination(&[0, 1, 2].map(|axis| (axes[axis], offset.0[axis]))))
            }
            OffsetSpace::Object => surface.direction_to_world(offset),
            OffsetSpace::World => offset,
        }
    }
}

choices! {
    enum MapSpace {
        Tangent = "TANGENT" "Tangent Space",
        Object = "OBJECT" "Object Space",
        World = "WORLD" "World Space",
        BlenderObject = "BLENDER_OBJECT" "Blender Object Space",
        BlenderWorld = "BLENDER_WORLD" "Blender World Space",
    }
}

choices! {
    enum Convention {
        OpenGl = "OPENGL" "OpenGL",
        DirectX = "DIRECTX" "DirectX",
    }
}

choices! {
    enum Base {
        Original = "ORIGINAL" "Original Base",
        Displaced = "DISPLACED" "Displaced Base",
    }
}

node! {
    /// Turns the colors of a normal map into a normal. Set its Image Texture to Non-Color.
    normal_map("Normal Map", Vector);
    settings {
        /// What the colors are directions in. Bluish maps are in tangent space.
        space: choice(MapSpace::Tangent);
        /// Green is up in OpenGL maps, and down in DirectX ones.
        convention: choice(Convention::OpenGl);
        /// The name of the model's UV map that the colors are laid out on. Empty, it is the one that the model renders with.
        uv_map: text().label("UV Map").hidden();
        /// Has no effect, since maps are baked on the surface before it is displaced.
        base: choice(Base::Displaced).hidden();
    }
    inputs {
        /// Fades the effect: 0 is flat.
        strength: float(1.0).positive(2.0).passes();
        /// The normal map.
        color: color([0.5, 0.5, 1.0]);
    }
    outputs {
        /// The normal, for a shader's Normal input.
        normal: normal();
    }
    |cx| {
        let Vector([x, y, z]) = color * 2.0 + -1.0;
        let y = if convention == Convention::DirectX { -y } else { y };
        mapped_normal(cx.surface, space, uv_map, [x, y, z], strength)
    }
}

fn mapped_normal<'p>(
    surface: &Surface<'p>,
    space: MapSpace,
    uv_map: &str,
    [x, y, z]: [Float<'p>; 3],
    strength: Float<'p>,
) -> Vector<'p> {
    let toward = |direction: Vector<'p>| surface.shading_normal.lerp(direction.unit(), strength.max(0.0));
    let [tangent, bitangent] = surface.uv_frame(uv_map);
    let normal = match space {
        MapSpace::Tangent => Vector::combination(&[
            (tangent, x * strength),
            (bitangent, y * strength),
            (surface.attribute(Attribute::Normal), z.lift(1.0).lerp(z, strength.saturate())),
        ]),
        MapSpace::Object => toward(surface.normal_to_world(Vector([x, y, z]))),
        MapSpace::World => toward(Vector([x, y, z])),
        MapSpace::BlenderObject => toward(surface.normal_to_world(Vector([x, -y, -z]))),
        MapSpace::BlenderWorld => toward(Vector([x, -y, -z])),
    };
    Vector::select(normal.is_zero(), surface.shading_normal, normal.unit())
}
