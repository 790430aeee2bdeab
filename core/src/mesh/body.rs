//! A model, with what is worked out about it the first time that a material asks.

use std::sync::OnceLock;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::neighbourhood::Neighbourhoods;
use super::point::Point;
use super::tracer::Tracer;
use super::{FaceId, Spot};
use crate::geometry::{Face, Model, Part, TextureSpace, mikktspace};

pub struct Body {
    pub model: Model,
    /// The box round it, in the world.
    pub bounds: [Vec3; 2],
    parts: Vec<PartFacts>,
    tracer: OnceLock<Tracer>,
}

pub struct PartFacts {
    /// Takes the corners' normals to the world, but for their length.
    pub normals: Mat3,
    /// Whether that changes the angles between them.
    pub is_stretched: bool,
    /// From the object's own space to the world's.
    pub object: Mat4,
    pub box_axes: Mat3,
    /// Generated units in one unit of the object's.
    pub generated_scale: Vec3,
    pub neighbourhoods: Neighbourhoods,
    uv_length: OnceLock<f32>,
    pointiness: OnceLock<Vec<f32>>,
    islands: OnceLock<Vec<u32>>,
    cage_normals: OnceLock<Vec<Vec3>>,
    /// For each layer.
    tangents: Vec<OnceLock<Vec<Vec4>>>,
}

impl Body {
    pub fn new(model: Model) -> Self {
        let parts = model.parts.iter().map(PartFacts::new).collect();
        Self { bounds: model.bounds(), model, parts, tracer: OnceLock::new() }
    }

    /// For a change that leaves its shape as it is.
    pub fn change_uvs(&mut self, change: impl FnOnce(&mut Model)) {
        change(&mut self.model);
        self.parts = self.model.parts.iter().map(PartFacts::new).collect();
    }

    pub fn tracer(&self) -> &Tracer {
        self.tracer.get_or_init(|| Tracer::new(&self.model, self.bounds))
    }

    pub fn part(&self, face: FaceId) -> &Part {
        &self.model.parts[face.part as usize]
    }

    pub fn face(&self, face: FaceId) -> Face {
        self.part(face).faces[face.triangle as usize]
    }

    /// In the atlas.
    pub fn uvs(&self, face: FaceId) -> [Vec2; 3] {
        self.part(face).uvs_of(face.triangle as usize)
    }

    /// In the world.
    pub fn area(&self, face: FaceId) -> f32 {
        self.part(face).area_of(face.triangle as usize)
    }

    pub fn point(&self, spot: Spot) -> Point<'_> {
        let part = self.part(spot.face);
        let corners = part.triangle(spot.face.triangle as usize);
        Point { body: self, part, facts: &self.parts[spot.face.part as usize], corners, spot }
    }
}

impl PartFacts {
    fn new(part: &Part) -> Self {
        let object = part.placement * part.object.from_corners.inverse();
        let space = TextureSpace::round(part.corners.iter().map(|corner| corner.position));
        let normals = part.normal_placement();
        let squared = normals.transpose() * normals;
        Self {
            normals,
            is_stretched: !(squared / squared.x_axis.x).abs_diff_eq(Mat3::IDENTITY, 1e-4),
            object,
            box_axes: upright_axes(Mat3::from_mat4(object)),
            generated_scale: 0.5 / space.half_size,
            neighbourhoods: Neighbourhoods::default(),
            uv_length: OnceLock::new(),
            pointiness: OnceLock::new(),
            islands: OnceLock::new(),
            cage_normals: OnceLock::new(),
            tangents: part.layers.values().map(|_| OnceLock::new()).collect(),
        }
    }

    /// For each of the topology's points.
    pub fn pointiness(&self, part: &Part) -> &[f32] {
        self.pointiness.get_or_init(|| part.topology.pointiness())
    }

    /// For each of the topology's points.
    pub fn islands(&self, part: &Part) -> &[u32] {
        self.islands.get_or_init(|| part.topology.islands())
    }

    /// For each of the topology's points, a normal that is smooth across hard edges too.
    pub fn cage_normals(&self, part: &Part) -> &[Vec3] {
        self.cage_normals.get_or_init(|| part.topology.welded_normals())
    }

    /// The tangents of the UV map of this name, for each corner.
    pub fn tangents(&self, part: &Part, name: &str) -> Option<&[Vec4]> {
        let uvs = &part.uv_map(name)?.values;
        let number = part.layers.values().position(|layer| std::ptr::eq(&layer.values, uvs))?;
        Some(self.tangents[number].get_or_init(|| {
            let is_atlas = part.corners.iter().zip(uvs).all(|(corner, uv)| corner.uv == uv.xy());
            match is_atlas {
                true => part.corners.iter().map(|corner| corner.tangent).collect(),
                false => mikktspace(part, |corner| uvs[corner].xy()),
            }
        }))
    }

    /// See [`crate::surface::ModelAttribute::UvLength`].
    pub fn uv_length(&self, part: &Part) -> f32 {
        *self.uv_length.get_or_init(|| {
            let triangles = part.uv_map("").map_or(&[][..], |layer| layer.values.as_chunks().0);
            let in_uv: f64 =
                triangles.iter().map(|[a, b, c]| f64::from((b - a).xy().perp_dot((c - a).xy()).abs() / 2.0)).sum();
            let in_world: f64 = (0..triangles.len()).map(|triangle| f64::from(part.area_of(triangle))).sum();
            if in_uv > 0.0 { (in_world / in_uv).sqrt() as f32 } else { 1.0 }
        })
    }
}

/// An object's axes at length 1 and at right angles, in the order and with the signs that bring them nearest to the
/// world's. So a pattern follows a plank that is turned, and bricks stay level whichever way an exporter took to be up.
fn upright_axes(linear: Mat3) -> Mat3 {
    let axes = [linear.x_axis, linear.y_axis, linear.z_axis].map(Vec3::normalize_or_zero);
    let nearest = |to: Vec3, among: [Vec3; 3]| {
        let axis = among[Vec3::from(among.map(|axis| axis.dot(to).abs())).max_position()];
        (axis * axis.dot(to).signum()).normalize_or(to)
    };
    let up = nearest(Vec3::Z, axes);
    let level = axes.map(|axis| axis.reject_from_normalized(up));
    let right = nearest(Vec3::X.reject_from_normalized(up).normalize_or(Vec3::Y), level);
    Mat3::from_cols(right, up.cross(right), up)
}
