//! Lays a pattern of the plane onto another surface.
//!
//! The pattern is lowered *in a tile*, where the surface answers as the plane does. Each *facet* of the projection then
//! calls it at a place of its own, and the results are blended.

use super::{Attribute, Domain, Footprint, ModelAttribute, Surface};
use crate::kernels::{Mask, Real};
use crate::program::{Float, Vector};
use crate::raster::Resolution;

/// How a graph is laid on a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Projection {
    /// It is evaluated at each point in space, as in Blender.
    #[default]
    Solid,
    /// Its tile is projected along three axes, and blended where they meet.
    Box,
    /// Its tile follows the model's UV map.
    Uv,
}

impl Projection {
    pub const ALL: [Self; 3] = [Self::Solid, Self::Box, Self::Uv];
    /// The width of the plane, and so of a tile that is given no other.
    pub const USUAL_SIZE: f32 = 2.0;
    /// How far the sides of a box reach into each other, from 0 to 1.
    pub const USUAL_BLEND: f32 = 0.25;

    /// Its name in a file and on the command line.
    pub fn key(self) -> &'static str {
        ["solid", "box", "uv"][self as usize]
    }
}

impl std::str::FromStr for Projection {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|known| known.key().eq_ignore_ascii_case(text)).ok_or("choose from: solid, box, uv")
    }
}

/// One side of a projection.
#[derive(Clone, Copy)]
pub struct Facet<'p> {
    /// The place in the tile.
    uv: [Float<'p>; 2],
    /// The ways in the world that its u and v grow.
    axes: [Vector<'p>; 2],
    /// The weights of a projection's facets add up to 1.
    pub weight: Float<'p>,
}

impl<'p> Facet<'p> {
    /// What a direction in the tile is on a surface with this normal. A slope stays the slope of the projected height.
    pub fn turned(&self, direction: Vector<'p>, normal: Vector<'p>) -> Vector<'p> {
        let [across, up] = self.axes.map(|axis| axis - normal * axis.dot(normal));
        let Vector([x, y, z]) = direction;
        Vector::combination(&[(across, x), (up, y), (normal, z)])
    }
}

/// How the surface was before it became a tile.
pub struct Outside<'p> {
    domain: Domain,
    shading_normal: Vector<'p>,
    sampling: super::Sampling<'p>,
}

impl<'p> Surface<'p> {
    /// From here on it answers as the plane does, sampled as finely as a tile of this width is on the surface.
    /// Without a width, the tile is the UV square.
    pub fn enter_tile(&mut self, width: Option<f32>) -> Outside<'p> {
        /// A filter's pictures are never finer than this, however large the tile.
        const MOST_TEXELS: u32 = 2048;
        const LEAST_TEXELS: u32 = 64;

        let outer = self.domain.sampling();
        let texel = match width {
            None if self.is_mesh() => outer.texel,
            _ => [self.globals.model.texel_length / width.unwrap_or(Projection::USUAL_SIZE); 2],
        };
        let size = texel.map(|side| (side.recip().round() as u32).clamp(LEAST_TEXELS, MOST_TEXELS));
        let pictures = outer.pictures.map(|pictures| Resolution { size, ..pictures });
        let tile = Footprint { texel, pictures, may_resample: false, ..outer };
        let flat = self.builder.vector([0.0, 0.0, 1.0]);
        Outside {
            domain: std::mem::replace(&mut self.domain, tile.into()),
            shading_normal: std::mem::replace(&mut self.shading_normal, flat),
            sampling: std::mem::replace(&mut self.sampling, super::Sampling::new(self.builder, tile)),
        }
    }

    pub fn leave_tile(&mut self, outside: Outside<'p>) {
        self.domain = outside.domain;
        self.shading_normal = outside.shading_normal;
        self.sampling = outside.sampling;
    }

    /// Tiles of this width from three sides. Seen from outside they are never mirrored, and on a wall they stand upright.
    pub fn box_facets(&self, width: Float<'p>, blend: Float<'p>) -> Vec<Facet<'p>> {
        let world_axis = |axis: usize| self.builder.vector(std::array::from_fn(|other| f32::from(other == axis)));
        let axes = [0, 1, 2].map(|axis| self.of_model(ModelAttribute::BoxAxis(axis)).unwrap_or(world_axis(axis)));
        let Vector(position) = self.of_geometry(ModelAttribute::BoxPosition);
        let normal = self.attribute(Attribute::Normal);
        let facing = Vector(axes.map(|axis| axis.dot(normal)));

        let most = facing.map(Real::abs).greatest();
        let least_counted = most * blend.max(1e-3).min(1.0).one_minus();
        let leads = facing.map(|facing| (facing.abs() - least_counted).max(0.0));
        let weights = leads * leads;
        let one = self.builder.literal(1.0);
        let facet = |side: usize| {
            let sign = facing.0[side].less(0.0).select(-1.0, 1.0);
            let ways = [[(1, sign), (2, one)], [(0, -sign), (2, one)], [(0, one), (1, sign)]][side];
            Facet {
                uv: ways.map(|(axis, sign)| (position[axis] * sign).safe_div(width) + 0.5),
                axes: ways.map(|(axis, sign)| axes[axis] * sign),
                weight: weights.0[side].safe_div(weights.total()),
            }
        };
        (0..3).map(facet).collect()
    }

    /// The width on the surface of one unit of its UV map.
    pub fn uv_length(&self) -> Float<'p> {
        let of_model = self.number_of_model(ModelAttribute::UvLength);
        of_model.unwrap_or_else(|| self.builder.literal(Projection::USUAL_SIZE))
    }

    /// Tiles that follow the UV map. Without a width, each is one unit of it.
    pub fn uv_facets(&self, width: Option<Float<'p>>) -> Vec<Facet<'p>> {
        let uv = width.map_or(self.uv(), |width| self.uv() * self.uv_length().safe_div(width));
        let axes = self.uv_frame("").map(Vector::unit);
        vec![Facet { uv: [uv.0[0], uv.0[1]], axes, weight: self.builder.literal(1.0) }]
    }

    /// One tile that lies along the UV map, turned counter-clockwise by this angle.
    pub fn turned_facet(&self, uv: [Float<'p>; 2], angle: Float<'p>) -> Facet<'p> {
        let [across, up] = self.uv_frame("").map(Vector::unit);
        let [sine, cosine] = [angle.sin(), angle.cos()];
        let axes = [across * cosine + up * sine, up * cosine - across * sine];
        Facet { uv, axes, weight: self.builder.literal(1.0) }
    }

    /// Whether a value that was lowered in a tile reads nothing of it, and so needs no blending.
    pub fn is_same_in_any_tile(&self, value: Float<'p>) -> bool {
        self.builder.inputs_of(&[value]).iter().all(|&number| number >= 2)
    }

    /// What values that were lowered in a tile are on one facet. Where that has no weight, they are skipped.
    pub fn on_facet(&self, values: &[Float<'p>], facet: &Facet<'p>) -> Vec<Float<'p>> {
        let uv = if self.builder.tiles() { facet.uv.map(Real::fract) } else { facet.uv };
        let others = (2..self.inputs.borrow().len()).map(|number| self.builder.input(number));
        let inputs: Vec<_> = uv.into_iter().chain(others).collect();
        let values: Vec<_> = values.iter().map(|value| value.require_periodic()).collect();
        let found = self.builder.at(&values, &inputs, self.builder.call_inputs());
        if facet.weight.is_uniform() { found } else { self.builder.only_where(facet.weight, &found) }
    }
}
