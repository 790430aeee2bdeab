//! Triangle meshes, with Z up as in Blender.

mod error;
mod flange;
pub mod gltf;
mod handover;
mod model;
mod obj;
mod part;
mod polygons;
mod shapes;
mod tangents;
mod topology;

use glam::{Mat3, Vec2, Vec3, Vec4};

pub use error::ModelError;
pub use model::{Model, Slot};
pub use part::{Face, Layer, LayerKind, Object, Part, TextureSpace};
pub use shapes::Shape;
pub use tangents::mikktspace;
pub use topology::DisjointSets;

/// Undoes what Blender's exporters do by default.
pub const Z_UP_FROM_Y_UP: Mat3 = Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y);

/// The least and the greatest corner of the box round some points.
pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// What takes normals where `linear` takes points, but for their length. It is defined even if that flattens them.
pub fn for_normals(linear: Mat3) -> Mat3 {
    let Mat3 { x_axis, y_axis, z_axis } = linear;
    let cofactors = Mat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    cofactors * linear.determinant().signum()
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// The way that u grows. The fourth component is the sign of the bitangent, normal × tangent.
    pub tangent: Vec4,
    pub position: Vec3,
    /// How far the vertex follows the height, from 0 to 1. Where two pieces meet it is 0, so that they do not tear.
    pub freedom: f32,
    pub normal: Vec3,
    /// The length on the surface of one unit of UV.
    pub tile_length: f32,
    pub uv: Vec2,
    pub padding: Vec2,
}

/// Triangles that run counter-clockwise when seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Adds a sheet of quads. `vertex` is given two coordinates from 0 to 1, the first to the right and the second up.
    pub fn add_sheet(&mut self, [columns, rows]: [u32; 2], vertex: impl Fn(Vec2) -> Vertex) {
        let first = self.vertices.len() as u32;
        let places =
            |columns: u32, rows: u32| (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)));
        self.vertices.extend(
            places(columns + 1, rows + 1)
                .map(|(column, row)| vertex(Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32))),
        );
        for (column, row) in places(columns, rows) {
            let corner = first + row * (columns + 1) + column;
            let above = first + (row + 1) * (columns + 1) + column;
            self.triangles.extend([[corner, corner + 1, above + 1], [corner, above + 1, above]]);
        }
    }

    pub fn texture_space(&self) -> TextureSpace {
        TextureSpace::round(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// Three for each triangle.
    pub fn corners(&self) -> impl Iterator<Item = Vertex> {
        self.triangles.as_flattened().iter().map(|&corner| self.vertices[corner as usize])
    }
}
