//! Evaluates materials at the points of a model that its texels lie on.

mod atlas;
mod batch;
mod body;
mod detail;
mod gutter;
mod lattice;
mod layout;
mod neighbourhood;
mod packet;
mod palette;
mod point;
mod rays;
mod shade;
mod subject;
mod tracer;
mod uv;

use glam::Vec2;

pub use atlas::Atlas;
pub use palette::{Coat, Palette};
pub use subject::Subject;
pub use uv::{Arrangement, Judge, Sets, TextureSet, UvRequest};

/// A triangle of a model: the number of its part, and its own there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FaceId {
    pub part: u32,
    pub triangle: u32,
}

/// A point of a model.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub face: FaceId,
    /// Of the face's second and third corners.
    pub weights: Vec2,
}

impl FaceId {
    /// Every one of a model's.
    fn all(model: &crate::geometry::Model) -> impl Iterator<Item = Self> {
        let of_part = |(part, count)| (0..count).map(move |triangle| Self { part, triangle });
        (0..).zip(model.parts.iter().map(|part| part.faces.len() as u32)).flat_map(of_part)
    }
}
