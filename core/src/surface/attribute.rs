//! What a surface can say about one of its points.

use crate::kernels::Real;

/// Rays that are traced against a mesh, for the share of them that miss it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occlusion {
    /// How far they go, in the mesh's units.
    pub distance: f32,
    /// How many leave each sample.
    pub rays: u32,
    /// Whether they go into the surface and not out of it.
    pub inside: bool,
}

impl Occlusion {
    /// How many different ones a program can ask for. Each takes one of its inputs.
    pub const MOST: usize = 8;
}

/// A fact about the point being shaded. To add one, answer for it here and in `mesh/point.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attribute {
    Uv,
    /// The mean length of a texel's sides on the surface.
    TexelLength,
    Position,
    /// From 0 to 1 across the object's box.
    Generated,
    /// The geometry's own smooth normal.
    Normal,
    /// That of the flat triangle.
    TrueNormal,
    Tangent,
    Bitangent,
    /// How fast u changes with the position.
    UGradient,
    VGradient,
    /// Generated units in one unit of position.
    GeneratedScale,
    /// The direction to the camera. Only the 3D view has one; elsewhere it is the normal.
    ToEye,
    /// The share of the rays that miss the surface.
    Openness(Occlusion),
}

impl Attribute {
    /// How many numbers it has. Any further components are 0.
    pub fn components(self) -> usize {
        match self {
            Self::TexelLength | Self::Openness(_) => 1,
            Self::Uv => 2,
            _ => 3,
        }
    }

    /// Its value at a point that faces up inside the cube from −1 to 1, given by its Generated coordinates.
    ///
    /// Blender's default plane lies halfway up that cube.
    pub fn in_cube<F: Real>(self, generated: [F; 3], texel_length: F) -> [F; 3] {
        let [u, v, _] = generated;
        let constant = |components: [f32; 3]| components.map(|component| u.lift(component));
        match self {
            Self::Uv => [u, v, u.lift(0.0)],
            Self::TexelLength => [texel_length, u.lift(0.0), u.lift(0.0)],
            Self::Position => generated.map(|coordinate| coordinate.mul_add(2.0, -1.0)),
            Self::Generated => generated,
            Self::Normal | Self::TrueNormal | Self::ToEye => constant([0.0, 0.0, 1.0]),
            Self::Tangent => constant([1.0, 0.0, 0.0]),
            Self::Bitangent => constant([0.0, 1.0, 0.0]),
            Self::UGradient => constant([0.5, 0.0, 0.0]),
            Self::VGradient => constant([0.0, 0.5, 0.0]),
            Self::GeneratedScale => constant([0.5; 3]),
            Self::Openness(_) => constant([1.0, 0.0, 0.0]),
        }
    }
}

/// What one input of a program holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    pub attribute: Attribute,
    pub component: usize,
}
