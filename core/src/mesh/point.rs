//! The attributes of a point of a model.

use glam::{Mat4, Vec2, Vec3, Vec4Swizzles};

use crate::geometry::Vertex;
use crate::surface::Attribute;

/// The box that gives a part its Generated coordinates.
#[derive(Clone, Copy)]
pub struct TextureSpace {
    pub centre: Vec3,
    pub half_size: Vec3,
}

/// A point of a triangle. Each attribute is worked out only when it is asked for.
pub struct Point<'m> {
    pub corners: [&'m Vertex; 3],
    /// Of the second and the third corner.
    pub weights: Vec2,
    pub space: TextureSpace,
    /// Where its part lies in the model.
    pub placement: &'m Mat4,
    /// The size of a texel in u and in v.
    pub texel: Vec2,
}

impl Point<'_> {
    /// An attribute that has to be traced is 1 here, as it is for a triangle alone.
    pub fn attribute(&self, attribute: Attribute) -> Vec3 {
        let [a, b, c] = self.corners;
        match attribute {
            Attribute::Uv => (a.uv + (b.uv - a.uv) * self.weights.x + (c.uv - a.uv) * self.weights.y).extend(0.0),
            Attribute::TexelLength => {
                let [along_u, along_v] = self.uv_axes();
                Vec3::X * (Vec2::new(along_u.length(), along_v.length()).dot(self.texel) / 2.0)
            }
            Attribute::Position => self.blend(|corner| corner.position),
            Attribute::Generated => {
                (self.attribute(Attribute::Position) - self.space.centre) / self.space.half_size * 0.5 + 0.5
            }
            Attribute::Normal | Attribute::ToEye => {
                self.smooth_normal().try_normalize().unwrap_or_else(|| self.true_normal())
            }
            Attribute::TrueNormal => self.true_normal(),
            Attribute::Tangent => self.smooth_tangent() * self.frame_scale(),
            Attribute::Bitangent => {
                self.smooth_normal().cross(self.smooth_tangent()) * a.tangent.w * self.frame_scale()
            }
            Attribute::UGradient => self.uv_gradients()[0],
            Attribute::VGradient => self.uv_gradients()[1],
            Attribute::GeneratedScale => 0.5 / self.space.half_size,
            Attribute::Openness(_) => Vec3::X,
        }
    }

    fn blend(&self, of: impl Fn(&Vertex) -> Vec3) -> Vec3 {
        let [a, b, c] = self.corners.map(of);
        a + (b - a) * self.weights.x + (c - a) * self.weights.y
    }

    fn smooth_normal(&self) -> Vec3 {
        self.blend(|corner| corner.normal)
    }

    fn smooth_tangent(&self) -> Vec3 {
        self.blend(|corner| corner.tangent.xyz())
    }

    /// MikkTSpace takes the blended vectors at the lengths that they have, so all three are scaled as the normal is.
    fn frame_scale(&self) -> f32 {
        self.smooth_normal().length_recip().min(1e6)
    }

    fn edges(&self) -> [Vec3; 2] {
        let [a, b, c] = self.corners;
        [b.position - a.position, c.position - a.position]
    }

    fn true_normal(&self) -> Vec3 {
        let [first, second] = self.edges();
        first.cross(second).normalize_or(self.corners[0].normal)
    }

    /// How the position moves with u, and with v.
    fn uv_axes(&self) -> [Vec3; 2] {
        let [a, b, c] = self.corners;
        let edges = self.edges();
        let [first, second] = [b.uv - a.uv, c.uv - a.uv];
        let area = first.perp_dot(second);
        [(edges[0] * second.y - edges[1] * first.y) / area, (edges[1] * first.x - edges[0] * second.x) / area]
    }

    fn uv_gradients(&self) -> [Vec3; 2] {
        let [along_u, along_v] = self.uv_axes();
        let normal = self.true_normal();
        let area = along_u.cross(along_v).dot(normal);
        [along_v.cross(normal) / area, normal.cross(along_u) / area]
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec4, vec2, vec3};

    use super::*;
    use crate::kernels::Scalar;

    #[test]
    fn a_triangle_of_the_default_plane_has_the_planes_attributes() {
        let corners = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0)].map(|uv| Vertex {
            uv,
            position: (uv * 2.0 - 1.0).extend(0.0),
            normal: Vec3::Z,
            tangent: Vec4::new(1.0, 0.0, 0.0, 1.0),
            ..Vertex::default()
        });
        let point = Point {
            corners: corners.each_ref(),
            weights: vec2(0.25, 0.5),
            space: TextureSpace { centre: Vec3::ZERO, half_size: vec3(1.0, 1.0, 1.0) },
            placement: &Mat4::IDENTITY,
            texel: vec2(0.125, 0.25),
        };
        use Attribute::*;
        let frame = [Normal, TrueNormal, Tangent, Bitangent];
        for attribute in
            [Uv, TexelLength, Position, Generated, UGradient, VGradient, GeneratedScale].into_iter().chain(frame)
        {
            let expected = attribute.in_cube([0.25, 0.5, 0.5].map(Scalar), Scalar(0.375));
            assert_eq!(point.attribute(attribute).to_array(), expected.map(|component| component.0), "{attribute:?}");
        }
    }
}
