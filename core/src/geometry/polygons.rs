//! Cuts polygons into the triangles of a part.

use glam::{Vec2, Vec3, Vec4};

use super::Vertex;
use super::part::{COLORS, Face, Layer, LayerKind, Object, Part, TextureSpace};
use super::topology::Topology;

/// A mesh as OBJ and modelling programs hold one.
#[derive(Default)]
pub struct Polygons {
    pub topology: Topology,
    /// For each of the topology's corners.
    corners: Vec<Corner>,
    /// For each polygon.
    styles: Vec<Style>,
    /// For each point, or empty.
    pub colors: Vec<Vec4>,
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub point: u32,
    pub uv: Option<Vec2>,
    pub normal: Option<Vec3>,
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub slot: u32,
    /// Whether a corner that has no normal takes that of its point, and not the polygon's.
    pub is_smooth: bool,
}

impl Polygons {
    pub fn add(&mut self, corners: &[Corner], style: Style) {
        self.topology.add_polygon(corners.iter().map(|corner| corner.point));
        self.corners.extend(corners);
        self.styles.push(style);
    }

    /// If any corner has a UV, those that have none lie at the origin of the UV map.
    pub fn into_part(self, name: String) -> Part {
        let Self { topology, corners, styles, colors } = self;
        let smooth_normals = topology.smooth_normals(|polygon| styles[polygon].is_smooth);
        let mut part = Part { object: Object::named(&name), name, ..Part::default() };
        for ((polygon, &start), style) in topology.polygons().zip(&topology.polygon_starts).zip(&styles) {
            let positions: Vec<_> = polygon.iter().map(|&point| topology.points[point as usize]).collect();
            let flat = topology.area_normal(polygon).normalize_or(Vec3::Z);
            let is_quad = polygon.len() == 4 && fan(4).all(|triangle| faces_toward(&positions, triangle, flat));
            let triangles =
                if is_quad || polygon.len() == 3 { fan(polygon.len()).collect() } else { ears(&positions, flat) };
            for (number, triangle) in triangles.into_iter().enumerate() {
                part.faces.push(Face { slot: style.slot, starts_quad: is_quad && number == 0, ..Face::default() });
                for Corner { point, uv, normal } in triangle.map(|corner| corners[start as usize + corner]) {
                    let shared = style.is_smooth.then_some(smooth_normals[point as usize]);
                    part.points.push(point);
                    part.corners.push(Vertex {
                        position: topology.points[point as usize],
                        normal: normal.or(shared).unwrap_or(flat).normalize_or(flat),
                        uv: uv.unwrap_or_default(),
                        ..Vertex::default()
                    });
                }
            }
        }

        let space = TextureSpace::round(topology.points.iter().copied());
        part.generated = part.corners.iter().map(|corner| space.generated(corner.position)).collect();
        if corners.iter().any(|corner| corner.uv.is_some()) {
            part.adopt_atlas();
        }
        if !colors.is_empty() {
            let values = part.points.iter().map(|&point| colors[point as usize]).collect();
            part.layers.insert(COLORS.into(), Layer { kind: LayerKind::Other, values });
            part.default_colors = Some(COLORS.into());
        }
        Part { topology, ..part }
    }
}

fn fan(corners: usize) -> impl Iterator<Item = [usize; 3]> {
    (2..corners).map(|last| [0, last - 1, last])
}

fn faces_toward(positions: &[Vec3], triangle: [usize; 3], normal: Vec3) -> bool {
    let [a, b, c] = triangle.map(|corner| positions[corner]);
    (b - a).cross(c - a).dot(normal) >= 0.0
}

/// The triangles of a polygon that may be concave.
fn ears(positions: &[Vec3], normal: Vec3) -> Vec<[usize; 3]> {
    let (across, up) = normal.any_orthonormal_pair();
    let outline = positions.iter().map(|position| [across, up].map(|axis| f64::from(position.dot(axis))));
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(outline, &[], &mut corners);
    let wound =
        |&[a, b, c]: &[usize; 3]| if faces_toward(positions, [a, b, c], normal) { [a, b, c] } else { [a, c, b] };
    corners.as_chunks().0.iter().map(wound).collect()
}
