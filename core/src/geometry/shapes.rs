//! The shapes that a material is shown on. Each fits the cube from −1 to 1, as Blender's do.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Mesh, Vertex};

/// The radius of rounded edges.
const BEVEL: f32 = 0.06;

/// A shape to show a material on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Sphere,
    Cube,
    Cylinder,
    Plane,
    /// A finely divided plane under a low sun, with shadows.
    Terrain,
}

impl Shape {
    pub const ALL: [Self; 5] = [Self::Sphere, Self::Cube, Self::Cylinder, Self::Plane, Self::Terrain];

    /// `quads` is about how many lie across one tile of the material.
    pub fn mesh(self, quads: u32) -> Mesh {
        let mut mesh = Mesh::default();
        match self {
            Self::Sphere => mesh.add_sheet([2 * quads, quads], |at| {
                let (up, out) = ((at.y - 0.5) * PI).sin_cos();
                turned(at.x, vec2(out, up), vec2(out, up), at.y, out * 6.0)
            }),
            Self::Cube => cube(&mut mesh, quads * 5 / 8),
            Self::Cylinder => cylinder(&mut mesh, quads),
            Self::Plane | Self::Terrain => {
                mesh.add_sheet([quads; 2], |uv| flat((uv * 2.0 - 1.0).extend(0.0), Vec3::Z, Vec3::X, uv, 1.0))
            }
        }
        mesh
    }
}

fn flat(position: Vec3, normal: Vec3, tangent: Vec3, uv: Vec2, freedom: f32) -> Vertex {
    let tangent = tangent.reject_from_normalized(normal).normalize().extend(1.0);
    Vertex { position, normal, tangent, uv, freedom: freedom.clamp(0.0, 1.0), tile_length: 2.0, ..Vertex::default() }
}

/// A point of a profile, as radius and height, turned about Z. Two tiles go round, and they meet at the back.
fn turned(turn: f32, profile: Vec2, normal: Vec2, v: f32, freedom: f32) -> Vertex {
    let out = Vec2::from_angle(turn * TAU + FRAC_PI_2);
    let spin = |profile: Vec2| (out * profile.x).extend(profile.y);
    Vertex {
        tile_length: PI,
        ..flat(spin(profile), spin(normal), out.perp().extend(0.0), vec2(2.0 * turn + 0.5, v), freedom)
    }
}

/// Crowds the ends of −1 to 1, where the bevel needs the vertices.
fn crowded(t: f32) -> f32 {
    let t = 2.0 * t - 1.0;
    t * (1.2 - 0.2 * t.powi(4))
}

/// The nearest point on the rounded form of the box from −1 to 1, and the normal there.
fn rounded(point: Vec3) -> (Vec3, Vec3) {
    let core = point.clamp(Vec3::splat(BEVEL - 1.0), Vec3::splat(1.0 - BEVEL));
    let normal = (point - core).normalize();
    (core + normal * BEVEL, normal)
}

fn cube(mesh: &mut Mesh, quads: u32) {
    let sides = [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y].map(|out| (out, Vec3::Z));
    for (out, up) in sides.into_iter().chain([(Vec3::Z, Vec3::Y), (-Vec3::Z, -Vec3::Y)]) {
        mesh.add_sheet([quads; 2], |at| {
            let at = at.map(crowded);
            let (position, normal) = rounded(out + up.cross(out) * at.x + up * at.y);
            flat(position, normal, up.cross(out), at / 2.0 + 0.5, (1.0 - at.abs().max_element()) / BEVEL)
        });
    }
}

fn cylinder(mesh: &mut Mesh, quads: u32) {
    mesh.add_sheet([2 * quads, quads * 2 / 3], |at| {
        let (position, normal) = rounded(vec3(1.0, crowded(at.y), 0.0));
        turned(
            at.x,
            position.truncate(),
            normal.truncate(),
            0.5 + crowded(at.y) / PI,
            (1.0 - crowded(at.y).abs()) / BEVEL,
        )
    });
    for up in [1.0, -1.0] {
        mesh.add_sheet([2 * quads, quads / 3], |at| {
            let radius = crowded(0.5 + if up > 0.0 { 1.0 - at.y } else { at.y } / 2.0);
            let (position, normal) = rounded(vec3(radius, up, 0.0));
            let Vertex { position, normal, .. } = turned(at.x, position.truncate(), normal.truncate(), 0.0, 0.0);
            Vertex {
                tile_length: PI,
                ..flat(
                    position,
                    normal,
                    Vec3::X,
                    position.truncate() * vec2(1.0, up) / PI + 0.5,
                    (1.0 - radius) / BEVEL,
                )
            }
        });
    }
}
