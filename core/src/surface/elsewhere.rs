//! Evaluates values at other points of the surface than the one being shaded.

use std::f32::consts::FRAC_1_SQRT_2;

use super::{Attribute, Domain, Input, ModelAttribute, Source, Surface};
use crate::kernels::{Mask, Real, Scalar};
use crate::program::{CallInputs, Float, Vector};

/// What becomes of a pattern at the edges of its own tile.
#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    /// In a graph that tiles, it goes on at the opposite ones.
    Wrap,
    /// It is a stamp, and is cut off there.
    End,
}

/// A value that is the same everywhere is left as it is, so that a lobe which is switched off is still known to be.
fn within_tile(values: Vec<Float<'_>>) -> Vec<Float<'_>> {
    values.into_iter().map(|value| if value.is_uniform() { value } else { value.within_tile() }).collect()
}

impl<'p> Surface<'p> {
    /// What the values are at a point of the default plane, whatever surface this is.
    /// That plane shows `width` wide in this surface's UV space.
    pub fn on_plane(&self, values: &[Float<'p>], uv: [Float<'p>; 2], width: Float<'p>, edges: Edges) -> Vec<Float<'p>> {
        let wraps = self.builder.literal(f32::from(edges == Edges::Wrap));
        self.call_on_plane(
            values,
            uv,
            CallInputs { shrink: self.shrink_to(width), wraps, ..self.builder.call_inputs() },
        )
    }

    /// [`Surface::on_plane`] for one copy of a stamp, which is told that copy's random number.
    pub fn on_stamp(
        &self,
        values: &[Float<'p>],
        uv: [Float<'p>; 2],
        width: Float<'p>,
        copy: Float<'p>,
    ) -> Vec<Float<'p>> {
        let call = CallInputs { shrink: self.shrink_to(width), wraps: self.builder.literal(0.0), copy };
        within_tile(self.call_on_plane(values, uv, call))
    }

    /// [`Surface::on_plane`] for a single point. Nothing is filtered to suit the texels, so it is the same at any size.
    pub fn at_point(&self, values: &[Float<'p>], uv: [Float<'p>; 2]) -> Vec<Float<'p>> {
        let call = CallInputs { shrink: self.builder.literal(0.0), ..self.builder.call_inputs() };
        within_tile(self.call_on_plane(values, uv, call))
    }

    /// [`Surface::on_plane`] for a place that moves as it likes. Images are filtered by how fast it does.
    pub fn at_place(&self, values: &[Float<'p>], place: [Float<'p>; 2]) -> Vec<Float<'p>> {
        let Vector([u, v, _]) = self.uv();
        let one = self.builder.literal(1.0);
        let [own, other] = [[u, v], place].map(|place| self.travel(place, [one; 2]));
        let width = own.zip(other).map_or(one.lift(0.0), |(own, other)| own.safe_div(other));
        self.on_plane(values, place, width, Edges::Wrap)
    }

    fn call_on_plane(&self, values: &[Float<'p>], uv: [Float<'p>; 2], call: CallInputs<'p>) -> Vec<Float<'p>> {
        let inputs = self.inputs_for(values, |own, input| self.input_on_plane(input, uv).unwrap_or(own));
        self.builder.at(values, &inputs, call)
    }

    /// How many times the plane is shrunk if it shows this wide.
    fn shrink_to(&self, width: Float<'p>) -> Float<'p> {
        // One unit of UV is two units long on the default plane, and any length on a model.
        let density = self.attribute(Attribute::UGradient).length() * 2.0;
        (self.builder.call_inputs().shrink * density).safe_div(width.abs())
    }

    /// The values as they would be on the default plane, in terms of its u and v. None if they read what only a model has.
    pub(super) fn as_on_plane(&self, values: &[Float<'p>], call: CallInputs<'p>) -> Option<Vec<Float<'p>>> {
        let uv = [self.builder.input(0), self.builder.input(1)];
        let mut inputs = self.inputs_for(values, |own, _| own);
        for number in self.builder.inputs_of(values) {
            let input = self.inputs.borrow()[number].clone();
            inputs[number] = match input.source {
                Source::Surface(attribute @ (Attribute::TexelLength | Attribute::ToEye)) => {
                    self.of_default_plane(attribute, uv).0[input.component]
                }
                Source::Model(ModelAttribute::AtlasUv) => return None,
                _ => self.input_on_plane(&input, uv)?,
            };
        }
        Some(self.builder.at(values, &inputs, call))
    }

    /// None for an input that stays as it is.
    fn input_on_plane(&self, input: &Input, uv: [Float<'p>; 2]) -> Option<Float<'p>> {
        let attribute = match &input.source {
            Source::Surface(Attribute::TexelLength | Attribute::ToEye) => return None,
            Source::Surface(attribute) => *attribute,
            Source::Model(ModelAttribute::AtlasUv) => {
                let reason = "it cannot move what a filter has made on a model; put a Project node after it";
                self.fail(reason.to_owned());
                return None;
            }
            Source::Model(attribute) => attribute.on_plane()?,
        };
        let Some(direction) = input.slope else { return Some(self.of_default_plane(attribute, uv).0[input.component]) };
        // The plane's `directions` are diagonal, and one unit along it is half a unit of UV.
        let step = [[0.5, -0.5], [0.5, 0.5]][direction].map(|step| step * FRAC_1_SQRT_2);
        let at = |[u, v]: [f32; 2]| attribute.in_cube([u, v, 0.5].map(Scalar), Scalar(0.0))[input.component].0;
        Some(self.builder.literal(at(step) - at([0.0; 2])))
    }

    /// A value for each input. Those that `values` read go through `change`, which is also told what they hold.
    fn inputs_for(&self, values: &[Float<'p>], change: impl Fn(Float<'p>, &Input) -> Float<'p>) -> Vec<Float<'p>> {
        let read = self.builder.inputs_of(values);
        let value = |(number, input): (usize, &Input)| {
            let own = self.builder.input(number);
            if read.contains(&number) { change(own, input) } else { own }
        };
        self.inputs().iter().enumerate().map(value).collect()
    }

    /// What the values are where u and v are greater by this much. A solid's other coordinates move along its tangent
    /// plane.
    pub fn nearby(&self, values: &[Float<'p>], [du, dv]: [Float<'p>; 2]) -> Vec<Float<'p>> {
        let true_normal = self.attribute(Attribute::TrueNormal);
        let u_gradient = self.attribute(Attribute::UGradient);
        let across = u_gradient.cross(true_normal);
        let up = self.attribute(Attribute::VGradient).cross(true_normal);
        let area = up.dot(u_gradient);
        let inputs = self.moved(values, Vector::combination(&[(up, du), (-across, dv)]), area.lift(1.0).safe_div(area));
        self.builder.at(values, &inputs, self.builder.call_inputs())
    }

    /// The inputs of these values a little way along the surface.
    pub(super) fn moved(&self, values: &[Float<'p>], direction: Vector<'p>, length: Float<'p>) -> Vec<Float<'p>> {
        self.inputs_for(values, |own, input| match self.rate(input, direction) {
            rate if rate.as_literal() == Some(0.0) => own,
            rate => own + rate * length,
        })
    }

    /// How fast an input changes along a direction. The surface is taken as flat, so no normal does.
    fn rate(&self, input: &Input, direction: Vector<'p>) -> Float<'p> {
        let zero = self.builder.literal(0.0);
        let is_on_model = matches!(self.domain, Domain::Mesh(_));
        let component = input.component;
        match &input.source {
            _ if input.slope.is_some() => zero,
            Source::Surface(Attribute::TileUv | Attribute::Uv) => {
                self.attribute([Attribute::UGradient, Attribute::VGradient][component]).dot(direction)
            }
            Source::Surface(Attribute::Position) => direction.0[component],
            Source::Surface(Attribute::Generated) if is_on_model => self.measured_rate(input, direction),
            Source::Surface(Attribute::Generated) => {
                self.attribute(Attribute::GeneratedScale).0[component] * direction.0[component]
            }
            Source::Model(attribute) if is_on_model && attribute.has_slope() => self.measured_rate(input, direction),
            _ => zero,
        }
    }

    /// From the slopes that the model supplies.
    fn measured_rate(&self, input: &Input, direction: Vector<'p>) -> Float<'p> {
        let slope = |axis: usize| self.input(Input { slope: Some(axis), ..input.clone() });
        let axes = self.directions();
        match axes.iter().position(|axis| axis.is(direction)) {
            Some(axis) => slope(axis),
            None => Float::sum_of_products(&[0, 1].map(|axis| (slope(axis), axes[axis].dot(direction)))),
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
        let greatest = self.sample_spacing(&place)?.iter().filter_map(squared).reduce(Real::max)?;
        Some(greatest.sqrt() * self.builder.call_inputs().shrink)
    }

    /// How much each input of these values changes from one sample to the next, in two directions.
    /// None if images are not filtered.
    fn sample_spacing(&self, values: &[Float<'p>]) -> Option<[Vec<Float<'p>>; 2]> {
        let zero = self.builder.literal(0.0);
        match self.domain {
            Domain::Plane(_) => self.sampling.uv_spacing.map(|[du, dv]| [vec![du, zero], vec![zero, dv]]),
            Domain::Mesh(footprint) if footprint.least_filter_width > 0.0 => {
                // The least filter width is the diagonal from one sample to the next.
                let length = self.texel_length() * footprint.least_filter_width * FRAC_1_SQRT_2;
                let change =
                    |input: &Input, direction| Float::sum_of_products(&[(self.rate(input, direction), length)]);
                Some(self.directions().map(|direction| self.inputs_for(values, |_, input| change(input, direction))))
            }
            _ => None,
        }
    }
}
