//! The attributes of a point of a model.

use std::ops::{Add, Mul, Sub};

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::Spot;
use super::body::{Body, PartFacts};
use crate::geometry::{Layer, LayerKind, Part, Vertex};
use crate::kernels::random_of_words;
use crate::surface::{Attribute, ModelAttribute};

/// A point of a triangle. Each attribute is worked out only when it is asked for.
#[derive(Clone, Copy)]
pub struct Point<'m> {
    pub body: &'m Body,
    pub part: &'m Part,
    pub facts: &'m PartFacts,
    pub corners: &'m [Vertex; 3],
    pub spot: Spot,
}

impl Point<'_> {
    /// [`Attribute::TexelLength`] is for [`Point::texel_length`] to give.
    pub fn attribute(&self, attribute: Attribute) -> Vec3 {
        match attribute {
            Attribute::TileUv | Attribute::TexelLength => Vec3::ZERO,
            Attribute::Uv => self.layer(self.part.uv_map("")).xyz(),
            Attribute::Position => self.position(),
            Attribute::Generated => self.blend_corners(|corner| self.part.generated[corner]),
            Attribute::Normal | Attribute::ToEye => self.normal(),
            Attribute::TrueNormal => self.true_normal(),
            Attribute::Tangent => self.tangents()[0],
            Attribute::Bitangent => self.tangents()[1],
            Attribute::UGradient => self.uv_gradients()[0],
            Attribute::VGradient => self.uv_gradients()[1],
            Attribute::GeneratedScale => self.facts.generated_scale,
        }
    }

    /// A trace is for the [`super::Subject`] to make.
    pub fn model_attribute(&self, attribute: &ModelAttribute) -> Vec3 {
        let Self { part, facts, .. } = *self;
        let face = self.spot.face;
        let origin = facts.object.w_axis.xyz();
        let island = || facts.islands(part)[part.points[self.first_corner()] as usize];
        match attribute {
            ModelAttribute::AtlasUv => {
                let uvs = self.of_corners(|corner| corner.uv);
                (self.blend(uvs) - super::uv::tile_of(uvs)).extend(0.0)
            }
            ModelAttribute::AtlasNormal | ModelAttribute::WorldNormal => self.normal(),
            ModelAttribute::ObjectPosition => part.object.from_corners.transform_point3(self.own_position()),
            ModelAttribute::ObjectAxis(axis) => facts.object.col(*axis).xyz(),
            ModelAttribute::ObjectOrigin => origin,
            ModelAttribute::ObjectColor => part.object.color.xyz(),
            ModelAttribute::ObjectNumbers => Vec3::new(part.object.color.w, part.object.index, part.object.random),
            ModelAttribute::MaterialIndex => {
                Vec3::splat(self.body.model.slots[self.body.face(face).slot as usize].index)
            }
            ModelAttribute::BoxAxis(axis) => facts.box_axes.col(*axis),
            ModelAttribute::BoxPosition => facts.box_axes.transpose() * (self.position() - origin),
            ModelAttribute::UvMap(name) => self.layer(part.uv_map(name)).xyz(),
            ModelAttribute::UvTangent(name) => self.uv_frame(name)[0],
            ModelAttribute::UvBitangent(name) => self.uv_frame(name)[1],
            ModelAttribute::UvLength => Vec3::splat(facts.uv_length(part)),
            ModelAttribute::Layer(name) => self.layer(part.layer(name)).xyz(),
            ModelAttribute::LayerNumbers(name) => part.layer(name).map_or(Vec3::ZERO, |layer| {
                let value = self.layer(Some(layer));
                let number = if layer.kind == LayerKind::Uv { value.x } else { value.xyz().element_sum() / 3.0 };
                Vec3::new(number, value.w, 1.0)
            }),
            ModelAttribute::Pointiness => {
                Vec3::splat(self.blend_corners(|corner| facts.pointiness(part)[part.points[corner] as usize]))
            }
            ModelAttribute::IslandRandom => Vec3::splat(random_of_words([island()])),
            ModelAttribute::PlaceInBounds => {
                let [low, high] = self.body.bounds;
                (self.position() - (low + high) / 2.0) / (high - low).max(Vec3::splat(1e-6 * low.distance(high))) + 0.5
            }
            ModelAttribute::MaterialId => id_color(self.body.face(face).slot),
            ModelAttribute::ObjectId => id_color(face.part),
            ModelAttribute::IslandId => {
                Vec3::from([0, 1, 2].map(|channel| random_of_words([face.part, island(), channel])))
            }
            ModelAttribute::Traced(_) => Vec3::ZERO,
        }
    }

    /// The mean length of the sides of a texel of this size in the atlas. None if the triangle has no area there.
    pub fn texel_length(&self, texel: Vec2) -> Option<f32> {
        let [along_u, along_v] = self.uv_axes(self.of_corners(|corner| corner.uv));
        Some(Vec2::new(along_u.length(), along_v.length()).dot(texel) / 2.0).filter(|length| length.is_normal())
    }

    /// How fast something that changes evenly across the triangle does so along a direction in the world.
    pub fn slope(&self, direction: Vec3, of: impl Fn(&Self) -> Vec3) -> Vec3 {
        let [first, second] = self.edges();
        let normal = first.cross(second);
        let rates = Vec2::new(direction.cross(second).dot(normal), first.cross(direction).dot(normal))
            / normal.length_squared();
        let at = |weights: Vec2| of(&self.at(weights));
        let start = at(Vec2::ZERO);
        if rates.is_finite() { (at(Vec2::X) - start) * rates.x + (at(Vec2::Y) - start) * rates.y } else { Vec3::ZERO }
    }

    pub fn position(&self) -> Vec3 {
        self.part.placement.transform_point3(self.own_position())
    }

    /// A hair's breadth toward the middle of the triangle. A ray from its very edge would slip past the next face.
    pub fn inset_position(&self) -> Vec3 {
        let middle =
            self.part.placement.transform_point3(self.corners.iter().map(|corner| corner.position).sum::<Vec3>() / 3.0);
        self.position().move_towards(middle, 4.0 * self.body.tracer().clearance)
    }

    pub fn normal(&self) -> Vec3 {
        (self.facts.normals * self.own_normal()).try_normalize().unwrap_or_else(|| self.true_normal())
    }

    pub fn true_normal(&self) -> Vec3 {
        let [a, b, c] = self.of_corners(|corner| corner.position);
        let own = (b - a).cross(c - a).normalize_or(self.corners[0].normal);
        (self.facts.normals * own).normalize_or(Vec3::Z)
    }

    /// The tangent and the bitangent of the atlas, in the world.
    pub fn tangents(&self) -> [Vec3; 2] {
        self.frame(self.of_corners(|corner| corner.tangent))
    }

    /// The same point of its triangle, with other weights.
    pub fn at(&self, weights: Vec2) -> Self {
        Self { spot: Spot { weights, ..self.spot }, ..*self }
    }

    /// The direction in which a detailed model is looked for.
    pub fn cage_normal(&self) -> Vec3 {
        let own = self.blend_corners(|corner| self.facts.cage_normals(self.part)[self.part.points[corner] as usize]);
        (self.facts.normals * own).try_normalize().unwrap_or_else(|| self.normal())
    }

    /// Unlike `map`, this copies no corner.
    #[inline(always)]
    fn of_corners<T>(&self, of: impl Fn(&Vertex) -> T) -> [T; 3] {
        let [a, b, c] = self.corners;
        [of(a), of(b), of(c)]
    }

    fn first_corner(&self) -> usize {
        3 * self.spot.face.triangle as usize
    }

    fn blend<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>>(&self, [a, b, c]: [T; 3]) -> T {
        a + (b - a) * self.spot.weights.x + (c - a) * self.spot.weights.y
    }

    /// `of` is given the number of each corner in the part.
    fn blend_corners<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>>(
        &self,
        of: impl Fn(usize) -> T,
    ) -> T {
        self.blend([0, 1, 2].map(|corner| of(self.first_corner() + corner)))
    }

    fn layer(&self, layer: Option<&Layer>) -> Vec4 {
        layer.map_or(Vec4::ZERO, |layer| self.blend_corners(|corner| layer.values[corner]))
    }

    fn own_position(&self) -> Vec3 {
        self.blend(self.of_corners(|corner| corner.position))
    }

    fn own_normal(&self) -> Vec3 {
        self.for_directions().blend(self.of_corners(|corner| corner.normal))
    }

    /// With the weights that directions are blended by.
    ///
    /// Cycles and the engines scale each corner's normal to length 1 in the world before they blend. If the part is
    /// stretched, that comes to other weights in its own space.
    fn for_directions(&self) -> Self {
        if !self.facts.is_stretched {
            return *self;
        }
        let Vec2 { x: second, y: third } = self.spot.weights;
        let scales = Vec3::from(self.of_corners(|corner| (self.facts.normals * corner.normal).length_recip()));
        let weights = Vec3::new(1.0 - second - third, second, third) * scales;
        let weights =
            Some(Vec2::new(weights.y, weights.z) / weights.element_sum()).filter(|weights| weights.is_finite());
        Self { spot: Spot { weights: weights.unwrap_or(self.spot.weights), ..self.spot }, ..*self }
    }

    /// The tangent and the bitangent in the world.
    ///
    /// MikkTSpace takes the blended vectors at the lengths that they have. Cycles adds them up in the object's space,
    /// and takes the sum to the world as a normal. So each goes there as the normal does, and is scaled as that is.
    fn frame(&self, tangents: [Vec4; 3]) -> [Vec3; 2] {
        let normal = self.own_normal();
        let tangent = self.for_directions().blend(tangents).xyz();
        let scale = (self.facts.normals * normal).length_recip().min(1e30);
        [tangent, normal.cross(tangent) * tangents[0].w].map(|axis| self.facts.normals * axis * scale)
    }

    /// That of the atlas, if the part has no such UV map.
    fn uv_frame(&self, name: &str) -> [Vec3; 2] {
        self.frame(match self.facts.tangents(self.part, name) {
            Some(tangents) => tangents.as_chunks().0[self.spot.face.triangle as usize],
            None => self.of_corners(|corner| corner.tangent),
        })
    }

    /// In the world.
    fn edges(&self) -> [Vec3; 2] {
        let [a, b, c] = self.of_corners(|corner| corner.position);
        [b - a, c - a].map(|edge| self.part.placement.transform_vector3(edge))
    }

    /// How the position moves with u, and with v, if the corners have these UVs.
    fn uv_axes(&self, [a, b, c]: [Vec2; 3]) -> [Vec3; 2] {
        let edges = self.edges();
        let [first, second] = [b - a, c - a];
        let area = first.perp_dot(second);
        [(edges[0] * second.y - edges[1] * first.y) / area, (edges[1] * first.x - edges[0] * second.x) / area]
    }

    fn uv_gradients(&self) -> [Vec3; 2] {
        let Some(layer) = self.part.uv_map("") else { return [Vec3::ZERO; 2] };
        let [first, second] = self.edges();
        let normal = first.cross(second);
        let of_weights = [second.cross(normal), normal.cross(first)].map(|way| way / normal.length_squared());
        let [a, b, c] = layer.values.as_chunks().0[self.spot.face.triangle as usize];
        let gradient = |axis: usize| of_weights[0] * (b - a)[axis] + of_weights[1] * (c - a)[axis];
        [0, 1].map(gradient).map(|gradient| if gradient.is_finite() { gradient } else { Vec3::ZERO })
    }
}

/// Hues a golden angle apart, so that those of any few numbers differ plainly.
fn id_color(number: u32) -> Vec3 {
    let hue = (f64::from(number) * 0.618_033_988_75).fract() as f32;
    let pure = (((Vec3::new(0.0, 4.0, 2.0) + hue * 6.0) % 6.0 - 3.0).abs() - 1.0).saturate();
    pure * [1.0, 0.5, 0.25][number as usize / 8 % 3]
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::files::Access;
    use crate::geometry::Model;
    use crate::kernels::Scalar;
    use crate::mesh::FaceId;

    #[test]
    fn a_triangle_of_the_default_plane_has_the_planes_attributes() {
        let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
        std::fs::write(&file, "v -1 0 1\nv 1 0 1\nv -1 0 -1\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3").unwrap();
        let mut model = Model::load(file.path(), &Access::EVERYWHERE).unwrap();
        model.parts[0].complete_tangents();
        let body = Body::new(model);
        let point = body.point(Spot { face: FaceId { part: 0, triangle: 0 }, weights: vec2(0.25, 0.5) });
        assert_eq!(point.texel_length(vec2(0.125, 0.25)), Some(0.375));
        use Attribute::*;
        let frame = [Normal, TrueNormal, Tangent, Bitangent];
        for attribute in [Uv, Position, Generated, UGradient, VGradient, GeneratedScale].into_iter().chain(frame) {
            let expected = attribute.in_cube([0.25, 0.5, 0.5].map(Scalar), Scalar(0.375));
            assert_eq!(point.attribute(attribute).to_array(), expected.map(|component| component.0), "{attribute:?}");
        }
    }
}
