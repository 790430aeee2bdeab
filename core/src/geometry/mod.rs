//! Triangle meshes, with Z up as in Blender.

mod faces;
mod flange;
mod glb;
mod model;
mod read;
mod shapes;

use glam::{Vec2, Vec3, Vec4};

pub use glb::{GlbMaterial, generator_of, read_material, rewrite_glb, write_glb};
pub use model::{Model, ModelError, Part, Z_UP_FROM_Y_UP};
pub use shapes::Shape;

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

    /// The centre and the half-size of the box round it. As in Blender, a half-size of 0 counts as 1.
    pub fn texture_space(&self) -> (Vec3, Vec3) {
        let positions = self.vertices.iter().map(|vertex| vertex.position);
        let (low, high) =
            positions.fold((Vec3::MAX, Vec3::MIN), |(low, high), position| (low.min(position), high.max(position)));
        ((low + high) / 2.0, ((high - low) / 2.0).map(|half| if half == 0.0 { 1.0 } else { half.max(1e-5) }))
    }
}
