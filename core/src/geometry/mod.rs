//! Triangle meshes, with Z up as in Blender.

mod faces;
mod flange;
mod glb;
mod model;
mod read;
mod shapes;

use glam::{Vec2, Vec3, Vec4};

pub use glb::{Textures, generator_of, read_textures, retexture_glb, write_glb};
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

/// A point of a surface, as a program that was compiled for a solid takes it.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct SolidPoint {
    pub uv: Vec2,
    /// The mean length of a texel's sides on the surface.
    pub texel: f32,
    pub position: Vec3,
    pub generated: Vec3,
    pub normal: Vec3,
    /// That of the flat triangle, without smoothing.
    pub true_normal: Vec3,
    pub tangent: Vec3,
    pub bitangent: Vec3,
    pub u_gradient: Vec3,
    pub v_gradient: Vec3,
    /// Generated units in one unit of position.
    pub generated_scale: Vec3,
}

impl SolidPoint {
    /// How many numbers it holds.
    pub const INPUTS: usize = size_of::<Self>() / 4;

    /// A point that faces up, inside the cube from −1 to 1.
    pub fn in_unit_cube(position: Vec3, texel: f32) -> Self {
        let generated = position / 2.0 + 0.5;
        let half = Vec3::splat(0.5);
        Self {
            uv: generated.truncate(),
            texel,
            position,
            generated,
            normal: Vec3::Z,
            true_normal: Vec3::Z,
            tangent: Vec3::X,
            bitangent: Vec3::Y,
            u_gradient: Vec3::X * half,
            v_gradient: Vec3::Y * half,
            generated_scale: half,
        }
    }

    /// One input after another.
    pub fn inputs(points: &[Self]) -> Vec<f32> {
        let points: &[[f32; Self::INPUTS]] = bytemuck::cast_slice(points);
        (0..Self::INPUTS).flat_map(|input| points.iter().map(move |point| point[input])).collect()
    }
}
