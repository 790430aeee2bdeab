//! MikkTSpace tangents, which Blender and the engines all take a normal map to be in.

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec4};

use super::Part;

/// The tangent of each corner of a part, for these UVs. The fourth component is the sign of the bitangent.
pub fn mikktspace(part: &Part, uv_of: impl Fn(usize) -> Vec2) -> Vec<Vec4> {
    let mut polygons = Vec::new();
    let mut triangle = 0;
    while let Some(face) = part.faces.get(triangle) {
        polygons.push(Polygon { first_corner: 3 * triangle, is_quad: face.starts_quad });
        triangle += 1 + usize::from(face.starts_quad);
    }
    let mut work = Work { part, uv_of: &uv_of, polygons, tangents: vec![Vec4::W; part.corners.len()] };
    // The library's error type has no values.
    let _ = bevy_mikktspace::generate_tangents(&mut work);

    // Where the UVs have no area, any direction along the surface will do.
    for (tangent, corner) in work.tangents.iter_mut().zip(&part.corners) {
        let along = tangent.truncate().reject_from_normalized(corner.normal);
        let direction = if along.length() > 0.5 { along.normalize() } else { corner.normal.any_orthonormal_vector() };
        *tangent = direction.extend(1f32.copysign(tangent.w));
    }
    work.tangents
}

/// A quad's triangles have its corners 0, 1, 2 and 0, 2, 3.
struct Polygon {
    first_corner: usize,
    is_quad: bool,
}

struct Work<'a> {
    part: &'a Part,
    uv_of: &'a dyn Fn(usize) -> Vec2,
    polygons: Vec<Polygon>,
    tangents: Vec<Vec4>,
}

impl Work<'_> {
    fn corner(&self, polygon: usize, corner: usize) -> usize {
        self.polygons[polygon].first_corner + [0, 1, 2, 5][corner]
    }
}

impl Geometry for Work<'_> {
    fn num_faces(&self) -> usize {
        self.polygons.len()
    }

    fn num_vertices_of_face(&self, polygon: usize) -> usize {
        3 + usize::from(self.polygons[polygon].is_quad)
    }

    fn position(&self, polygon: usize, corner: usize) -> [f32; 3] {
        self.part.corners[self.corner(polygon, corner)].position.into()
    }

    fn normal(&self, polygon: usize, corner: usize) -> [f32; 3] {
        self.part.corners[self.corner(polygon, corner)].normal.into()
    }

    fn tex_coord(&self, polygon: usize, corner: usize) -> [f32; 2] {
        (self.uv_of)(self.corner(polygon, corner)).into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, polygon: usize, corner: usize) {
        let tangent = space.unwrap_or_default().tangent_encoded().into();
        let Polygon { first_corner, is_quad } = self.polygons[polygon];
        let corners: &[usize] = if is_quad { &[0, 1, 2, 0, 2, 3] } else { &[0, 1, 2] };
        for (place, _) in corners.iter().enumerate().filter(|(_, own)| **own == corner) {
            self.tangents[first_corner + place] = tangent;
        }
    }
}
