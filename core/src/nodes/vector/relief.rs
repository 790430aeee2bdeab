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
        /// In world space, a linked Normal's length scales the result too.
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
    |cx| Vector::combination(&[(if space == Space::Object { normal.unit() } else { normal }, (height - midlevel) * scale)])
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
        let [tangent, bitangent] = [Attribute::Tangent, Attribute::Bitangent].map(|axis| cx.surface.attribute(axis));
        let axes = [tangent, cx.surface.shading_normal, bitangent];
        match space {
            OffsetSpace::Tangent => Vector::combination(&[0, 1, 2].map(|axis| (axes[axis], offset.0[axis]))),
            OffsetSpace::Object | OffsetSpace::World => offset,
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
        /// Has no effect, since there is one UV map.
        uv_map: text().hidden();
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
        mapped_normal(cx.surface, space, [x, y, z], strength)
    }
}

fn mapped_normal<'p>(
    surface: &Surface<'p>,
    space: MapSpace,
    [x, y, z]: [Float<'p>; 3],
    strength: Float<'p>,
) -> Vector<'p> {
    let toward = |direction| surface.shading_normal.lerp(Vector(direction).unit(), strength.max(0.0));
    let normal = match space {
        MapSpace::Tangent => Vector::combination(&[
            (surface.attribute(Attribute::Tangent), x * strength),
            (surface.attribute(Attribute::Bitangent), y * strength),
            (surface.attribute(Attribute::Normal), z.lift(1.0).lerp(z, strength.saturate())),
        ]),
        MapSpace::Object | MapSpace::World => toward([x, y, z]),
        MapSpace::BlenderObject | MapSpace::BlenderWorld => toward([x, -y, -z]),
    };
    Vector::select(normal.is_zero(), surface.shading_normal, normal.unit())
}
