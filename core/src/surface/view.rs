//! Where the camera is, for the nodes that ask.

use super::{Attribute, Surface};
use crate::program::Vector;

/// The side that the surface is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    /// Straight down the normal, as in a bake of Cycles'.
    FaceOn,
    /// At an angle with this cosine, from the side that lies `azimuth` radians round from the tangent.
    Slanted { cosine: f32, azimuth: f32 },
    /// From the camera of the 3D view.
    Camera,
}

impl<'p> Surface<'p> {
    /// The direction to the camera.
    pub fn to_eye(&self) -> Vector<'p> {
        self.is_view_read.set(true);
        let normal = self.attribute(Attribute::Normal);
        match self.view {
            View::FaceOn => normal,
            View::Camera => self.attribute(Attribute::ToEye),
            View::Slanted { cosine, azimuth } => {
                let across = normal.cross(self.attribute(Attribute::Tangent)).unit();
                let sine = (1.0 - cosine * cosine).sqrt();
                let parts =
                    [(normal, cosine), (across.cross(normal), sine * azimuth.cos()), (across, sine * azimuth.sin())];
                Vector::combination(&parts.map(|(axis, part)| (axis, self.builder.literal(part))))
            }
        }
    }
}
