//! Builds a mesh a face at a time, and gives it MikkTSpace tangents.

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec3, Vec4};

use super::{Mesh, Vertex};

/// MikkTSpace gives a quad other tangents than its two triangles, so quads are kept until the end.
#[derive(Default)]
pub struct Faces {
    mesh: Mesh,
    /// The first vertex and the number of corners of each triangle or quad.
    faces: Vec<(usize, usize)>,
}

impl Faces {
    /// Adds a polygon. A corner that has no normal takes the polygon's.
    pub fn add(&mut self, corners: &[Vertex]) {
        let fan = || (2..corners.len()).map(|last| [0, last - 1, last]);
        let area = |[a, b, c]: [usize; 3]| {
            (corners[b].position - corners[a].position).cross(corners[c].position - corners[a].position)
        };
        let flat = fan().map(area).sum::<Vec3>().normalize_or(Vec3::Z);
        let corners: Vec<_> = corners
            .iter()
            .map(|corner| Vertex { normal: corner.normal.normalize_or(flat), tile_length: 2.0, ..*corner })
            .collect();
        if corners.len() > 4 || corners.len() == 4 && fan().any(|triangle| area(triangle).dot(flat) < 0.0) {
            let (across, up) = flat.any_orthonormal_pair();
            let outline = corners.iter().map(|corner| [across, up].map(|axis| f64::from(corner.position.dot(axis))));
            let mut triangles: Vec<usize> = Vec::new();
            earcut::Earcut::new().earcut(outline, &[], &mut triangles);
            for &[a, b, c] in triangles.as_chunks().0 {
                let wound = if area([a, b, c]).dot(flat) < 0.0 { [a, c, b] } else { [a, b, c] };
                self.add(&wound.map(|corner| corners[corner]));
            }
            return;
        }
        let first = self.mesh.vertices.len();
        self.mesh.triangles.extend(fan().map(|triangle| triangle.map(|corner| (first + corner) as u32)));
        self.faces.push((first, corners.len()));
        self.mesh.vertices.extend(corners);
    }

    /// Corners that came with a tangent keep it.
    pub fn finish(mut self) -> Mesh {
        // The library's error type has no values.
        let _ = bevy_mikktspace::generate_tangents(&mut self);
        self.mesh
    }

    fn corner(&self, face: usize, corner: usize) -> &Vertex {
        &self.mesh.vertices[self.faces[face].0 + corner]
    }
}

impl Geometry for Faces {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, face: usize) -> usize {
        self.faces[face].1
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.corner(face, corner).position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.corner(face, corner).normal.into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.corner(face, corner).uv.into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let vertex = &mut self.mesh.vertices[self.faces[face].0 + corner];
        let tangent = if vertex.tangent == Vec4::ZERO {
            space.unwrap_or_default().tangent_encoded().into()
        } else {
            vertex.tangent
        };
        vertex.tangent =
            tangent.truncate().normalize_or(vertex.normal.any_orthonormal_vector()).extend(1f32.copysign(tangent.w));
    }
}
