//! What a surface can say about one of its points.

use super::ModelAttribute;
use crate::kernels::Real;

/// A fact about the point being shaded, which any surface has. Lengths and directions are in world space.
///
/// To add one, answer for it here and in `mesh/point.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attribute {
    /// The place on the plane. On any other surface, only a pattern that is projected onto it reads this.
    TileUv,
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
    /// With the bitangent, the frame that a normal map is baked in.
    Tangent,
    Bitangent,
    /// How fast u changes with the position.
    UGradient,
    VGradient,
    /// Generated units in one unit of position.
    GeneratedScale,
    /// The direction to the camera. Only the 3D view has one; elsewhere it is the normal.
    ToEye,
}

impl Attribute {
    /// How many numbers it has. Any further components are 0.
    pub fn components(self) -> usize {
        match self {
            Self::TexelLength => 1,
            Self::TileUv | Self::Uv => 2,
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
            Self::TileUv | Self::Uv => [u, v, u.lift(0.0)],
            Self::TexelLength => [texel_length, u.lift(0.0), u.lift(0.0)],
            Self::Position => generated.map(|coordinate| coordinate.mul_add(2.0, -1.0)),
            Self::Generated => generated,
            Self::Normal | Self::TrueNormal | Self::ToEye => constant([0.0, 0.0, 1.0]),
            Self::Tangent => constant([1.0, 0.0, 0.0]),
            Self::Bitangent => constant([0.0, 1.0, 0.0]),
            Self::UGradient => constant([0.5, 0.0, 0.0]),
            Self::VGradient => constant([0.0, 0.5, 0.0]),
            Self::GeneratedScale => constant([0.5; 3]),
        }
    }
}

/// An attribute of either kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Surface(Attribute),
    Model(ModelAttribute),
}

/// What one input of a program holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub source: Source,
    pub component: usize,
    /// If it is not the value but how fast that changes on a model: along which of the two directions that a Bump steps in.
    pub slope: Option<usize>,
}

impl Input {
    /// The attribute that it is a component of, if every surface has that.
    pub fn attribute(&self) -> Option<Attribute> {
        if let (Source::Surface(attribute), None) = (&self.source, self.slope) { Some(*attribute) } else { None }
    }
}
