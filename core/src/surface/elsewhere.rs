//! Evaluates values at other points of the surface than the one being shaded.

use super::{Attribute, Domain, Input, Surface};
use crate::kernels::{Mask, Real};
use crate::program::{CallInputs, Float, Vector};

/// What becomes of a pattern at the edges of its own tile.
#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    /// In a graph that tiles, it goes on at the opposite ones.
    Wrap,
    /// It is a stamp, and is cut off there.
    End,
}

impl<'p> Surface<'p> {
    /// What the values are at a point of the default plane, whatever surface this is.
    /// That plane shows `width` wide in this surface's UV space.
    pub fn on_plane(&self, values: &[Float<'p>], uv: [Float<'p>; 2], width: Float<'p>, edges: Edges) -> Vec<Float<'p>> {
        let on_plane = |(number, Input { attribute, component })| match attribute {
            Attribute::TexelLength | Attribute::ToEye | Attribute::Openness(_) => self.builder.input(number),
            _ => self.of_default_plane(attribute, uv).0[component],
        };
        let inputs: Vec<_> = self.inputs().into_iter().enumerate().map(on_plane).collect();
        // One unit of UV is two units long on the default plane, and any length on a model.
        let density = self.attribute(Attribute::UGradient).length() * 2.0;
        let shrink = (self.builder.call_inputs().shrink * density).safe_div(width.abs());
        let wraps = self.builder.literal(f32::from(edges == Edges::Wrap));
        self.builder.at(values, &inputs, CallInputs { shrink, wraps })
    }

    /// What the values are where u and v are greater by this much. A solid's other coordinates move along its tangent
    /// plane.
    pub fn nearby(&self, values: &[Float<'p>], [du, dv]: [Float<'p>; 2]) -> Vec<Float<'p>> {
        let true_normal = self.attribute(Attribute::TrueNormal);
        let u_gradient = self.attribute(Attribute::UGradient);
        let across = u_gradient.cross(true_normal);
        let up = self.attribute(Attribute::VGradient).cross(true_normal);
        let area = up.dot(u_gradient);
        let inputs = self.moved(Vector::combination(&[(up, du), (-across, dv)]), area.lift(1.0).safe_div(area));
        self.builder.at(values, &inputs, self.builder.call_inputs())
    }

    /// The inputs a little way along the surface.
    pub(super) fn moved(&self, direction: Vector<'p>, length: Float<'p>) -> Vec<Float<'p>> {
        let moved = |(number, input)| match self.gradient(input).dot(direction) {
            rate if rate.as_literal() == Some(0.0) => self.builder.input(number),
            rate => self.builder.input(number) + rate * length,
        };
        self.inputs().into_iter().enumerate().map(moved).collect()
    }

    /// How fast an input changes with the position. Only coordinates do; the surface is taken as flat.
    fn gradient(&self, Input { attribute, component }: Input) -> Vector<'p> {
        let zero = self.builder.literal(0.0);
        let along_axis = |rate| Vector::from_fn(|axis| if axis == component { rate } else { zero });
        match attribute {
            Attribute::Uv => self.attribute([Attribute::UGradient, Attribute::VGradient][component]),
            Attribute::Position => along_axis(self.builder.literal(1.0)),
            Attribute::Generated => along_axis(self.attribute(Attribute::GeneratedScale).0[component]),
            _ => Vector::splat(zero),
        }
    }

    /// Two directions along the surface, at right angles. Cycles' Bump steps along these, and not along the texel's axes.
    pub(super) fn directions(&self) -> [Vector<'p>; 2] {
        let true_normal = self.attribute(Attribute::TrueNormal);
        let Vector([x, y, z]) = true_normal;
        let first = (x.equals(y) & y.equals(z)).select(-1.0, 1.0);
        let across = Vector([first, x.lift(1.0), x.lift(1.0)]).cross(true_normal).unit();
        [across, true_normal.cross(across)]
    }

    /// How far a place in a plane moves from one sample to the next, whichever way it moves most.
    /// None if it stays still, or if images are not filtered.
    pub fn travel(&self, place: [Float<'p>; 2], scale: [Float<'p>; 2]) -> Option<Float<'p>> {
        let squared = |input_changes: &Vec<Float<'p>>| {
            let changes = self.builder.derivatives(&place, input_changes).into_iter().zip(scale);
            let squares = changes.filter_map(|(change, scale)| Some((change? * scale) * (change? * scale)));
            squares.reduce(|sum, square| sum + square)
        };
        let greatest = self.sample_spacing()?.iter().filter_map(squared).reduce(Real::max)?;
        Some(greatest.sqrt() * self.builder.call_inputs().shrink)
    }

    /// How much each input changes from one sample to the next, in two directions. None if images are not filtered.
    fn sample_spacing(&self) -> Option<[Vec<Float<'p>>; 2]> {
        let zero = self.builder.literal(0.0);
        match self.domain {
            Domain::Plane(_) => self.uv_spacing.map(|[du, dv]| [vec![du, zero], vec![zero, dv]]),
            Domain::Mesh(footprint) if footprint.least_filter_width > 0.0 => {
                // The least filter width is the diagonal from one sample to the next.
                let length = self.texel_length() * footprint.least_filter_width * std::f32::consts::FRAC_1_SQRT_2;
                let inputs = self.inputs();
                let change =
                    |input, direction| Float::sum_of_products(&[(self.gradient(input).dot(direction), length)]);
                Some(self.directions().map(|direction| inputs.iter().map(|&input| change(input, direction)).collect()))
            }
            _ => None,
        }
    }
}
