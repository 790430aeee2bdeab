//! The surface that a material is evaluated on: its coordinates, its normals, and how it is bumped.

use std::cell::RefCell;

use super::Footprint;
use super::relief::Reliefs;
use super::sampler::{Extension, Interpolation, Sampler};
use crate::files::Access;
use crate::geometry::SolidPoint;
use crate::kernels::{Mask, Real};
use crate::program::{Builder, CallInputs, Filter, Float, Resolution, TableId, Vector};

/// Rays that are traced against a mesh, for the share of them that miss it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occlusion {
    /// How far they go, in the mesh's units.
    pub distance: f32,
    /// How many leave each sample.
    pub rays: u32,
    /// Whether they go into the surface and not out of it.
    pub inside: bool,
}

impl Occlusion {
    /// How many different ones a program can ask for. It has an input for each, after those of a [`SolidPoint`].
    pub const MOST: usize = 8;
}

/// The moment being shaded.
#[derive(Clone, Copy)]
pub struct Clock<'p> {
    /// From 0 to 1 over the animation.
    pub progress: Float<'p>,
    pub frame: Float<'p>,
    pub frames_a_second: Float<'p>,
}

/// What is the same for all the nodes of a graph.
pub struct Globals<'p> {
    pub clock: Clock<'p>,
    /// The graph's own seed.
    pub seed: u32,
    /// Where images may be read from.
    pub access: Access,
    /// Whether the program is made to look for seams, and not for its values.
    pub seeks_seams: bool,
}

/// The symbolic point being shaded.
pub struct Surface<'p> {
    pub builder: &'p Builder,
    pub globals: Globals<'p>,
    /// The program's inputs.
    pub inputs: Vec<Float<'p>>,
    /// How fast each input changes with the position.
    gradients: Vec<Vector<'p>>,
    pub uv: Vector<'p>,
    pub position: Vector<'p>,
    pub generated: Vector<'p>,
    /// The geometry's own normal.
    pub normal: Vector<'p>,
    /// That of the flat triangle, without smoothing.
    pub true_normal: Vector<'p>,
    /// The normal after the material's Displacement.
    pub shading_normal: Vector<'p>,
    pub tangent: Vector<'p>,
    pub bitangent: Vector<'p>,
    /// The mean length of a texel's sides on the surface.
    texel: Float<'p>,
    least_filter_width: Float<'p>,
    /// How much each input changes from one sample to the next, in two directions. None if images are not filtered.
    sample_spacing: Option<[Vec<Float<'p>>; 2]>,
    pub reliefs: Reliefs<'p>,
    pub pictures: Option<Resolution>,
    /// On a mesh, what the inputs after those of the point stand for.
    pub occlusions: Option<RefCell<Vec<Occlusion>>>,
}

/// What becomes of a pattern at the edges of its own tile.
#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    /// In a graph that tiles, it goes on at the opposite ones.
    Wrap,
    /// It is a stamp, and is cut off there.
    End,
}

/// The inputs of Blender's Bump node.
pub struct Bump<'p> {
    pub height: Float<'p>,
    pub normal: Vector<'p>,
    pub strength: Float<'p>,
    pub distance: Float<'p>,
    pub filter_width: Float<'p>,
}

impl<'p> Surface<'p> {
    /// Blender's default plane: 2 × 2 units, centred, facing +Z. The program's inputs are u and v.
    pub fn plane(builder: &'p Builder, footprint: Footprint, globals: Globals<'p>) -> Self {
        let u = builder.input(0);
        let v = builder.input(1);
        let up = builder.vector([0.0, 0.0, 1.0]);
        let sample_spacing = footprint.pictures.filter(|_| footprint.least_filter_width > 0.0).map(|pictures| {
            let [du, dv] = footprint.texel.map(|side| builder.parameter(side / pictures.samples_across as f32));
            [vec![du, builder.literal(0.0)], vec![builder.literal(0.0), dv]]
        });
        Self {
            builder,
            globals,
            sample_spacing,
            reliefs: Reliefs::default(),
            inputs: vec![u, v],
            gradients: vec![builder.vector([0.5, 0.0, 0.0]), builder.vector([0.0, 0.5, 0.0])],
            uv: Vector([u, v, builder.literal(0.0)]),
            position: Vector([u.mul_add(2.0, -1.0), v.mul_add(2.0, -1.0), builder.literal(0.0)]),
            generated: Vector([u, v, builder.literal(0.5)]),
            normal: up,
            true_normal: up,
            shading_normal: up,
            pictures: footprint.pictures,
            occlusions: None,
            tangent: builder.vector([1.0, 0.0, 0.0]),
            bitangent: builder.vector([0.0, 1.0, 0.0]),
            texel: builder.parameter(footprint.texel[0] + footprint.texel[1]),
            least_filter_width: builder.parameter(footprint.least_filter_width),
        }
    }

    /// Any surface. The program's inputs are the fields of a [`SolidPoint`].
    pub fn solid(builder: &'p Builder, least_filter_width: f32, globals: Globals<'p>) -> Self {
        let inputs: Vec<_> = (0..SolidPoint::INPUTS).map(|index| builder.input(index)).collect();
        let [position, generated, normal, true_normal, tangent, bitangent, u_gradient, v_gradient, generated_scale] =
            std::array::from_fn(|vector| Vector::from_fn(|axis| inputs[3 + 3 * vector + axis]));
        let zero = builder.literal(0.0);
        let along_axes = |rates: Vector<'p>| {
            [0, 1, 2].map(|axis| Vector::from_fn(|other| if other == axis { rates.0[axis] } else { zero }))
        };
        let mut gradients = [
            [u_gradient, v_gradient, Vector::splat(zero)],
            along_axes(builder.vector([1.0; 3])),
            along_axes(generated_scale),
        ]
        .concat();
        gradients.resize(inputs.len(), Vector::splat(zero));
        Self {
            builder,
            globals,
            sample_spacing: None,
            reliefs: Reliefs::default(),
            gradients,
            uv: Vector([inputs[0], inputs[1], zero]),
            position,
            generated,
            normal,
            true_normal,
            shading_normal: normal,
            pictures: None,
            occlusions: None,
            tangent,
            bitangent,
            texel: inputs[2],
            least_filter_width: builder.parameter(least_filter_width),
            inputs,
        }
    }

    /// A solid that maps are baked onto, and that rays can be traced against.
    pub fn mesh(builder: &'p Builder, least_filter_width: f32, globals: Globals<'p>) -> Self {
        let mut mesh = Self::solid(builder, least_filter_width, globals);
        mesh.inputs.extend((SolidPoint::INPUTS..).take(Occlusion::MOST).map(|index| builder.input(index)));
        mesh.gradients.resize(mesh.inputs.len(), builder.vector([0.0; 3]));
        let sample_spacing = (least_filter_width > 0.0).then(|| {
            // The least filter width is the diagonal from one sample to the next.
            let length = mesh.texel * mesh.least_filter_width * std::f32::consts::FRAC_1_SQRT_2;
            let change =
                |gradient: &Vector<'p>, direction| Float::sum_of_products(&[(gradient.dot(direction), length)]);
            mesh.directions()
                .map(|direction| mesh.gradients.iter().map(|gradient| change(gradient, direction)).collect())
        });
        Self { occlusions: Some(RefCell::default()), sample_spacing, ..mesh }
    }

    /// Whether the program is a function of one point alone, with no pictures to filter and no mesh to trace.
    pub fn is_shader(&self) -> bool {
        self.pictures.is_none() && self.occlusions.is_none()
    }

    /// How far a place in a plane moves from one sample to the next, whichever way it moves most.
    /// None if it stays still, or if images are not filtered.
    pub fn travel(&self, place: [Float<'p>; 2], scale: [Float<'p>; 2]) -> Option<Float<'p>> {
        let squared = |input_changes: &Vec<Float<'p>>| {
            let changes = self.builder.derivatives(&place, input_changes).into_iter().zip(scale);
            let squares = changes.filter_map(|(change, scale)| Some((change? * scale) * (change? * scale)));
            squares.reduce(|sum, square| sum + square)
        };
        let greatest = self.sample_spacing.as_ref()?.iter().filter_map(squared).reduce(Real::max)?;
        Some(greatest.sqrt() * self.builder.call_inputs().shrink)
    }

    /// The share of the rays that miss the surface. Only a mesh can be in its own way.
    pub fn openness(&self, occlusion: Occlusion) -> Result<Float<'p>, String> {
        let Some(mut known) = self.occlusions.as_ref().map(RefCell::borrow_mut) else {
            return Ok(self.builder.literal(1.0));
        };
        if !known.contains(&occlusion) && known.len() < Occlusion::MOST {
            known.push(occlusion);
        }
        let index = known.iter().position(|other| *other == occlusion);
        let too_many =
            || format!("the graph has more kinds of ambient occlusion than the limit of {}", Occlusion::MOST);
        Ok(self.inputs[SolidPoint::INPUTS + index.ok_or_else(too_many)?])
    }

    /// The table that a filter makes of these values over the whole UV square.
    pub fn table_of(&self, values: &[Float<'p>], filter: Filter) -> Result<TableId, String> {
        let resolution = self.pictures.ok_or(
            "it works on a whole picture in UV space, which a shader or a mesh does not have; \
         bake the maps on the plane, or mute the node",
        )?;
        let values: Vec<_> = values.iter().map(|value| value.require_periodic()).collect();
        self.builder.pass(&values, filter, resolution).map_err(|error| error.to_string())
    }

    /// The values at this point once they have been through a filter.
    pub fn filtered(&self, values: &[Float<'p>], filter: Filter) -> Result<[Float<'p>; 4], String> {
        let table = self.table_of(values, filter)?;
        let uv = [self.uv.0[0], self.uv.0[1]];
        let size =
            self.pictures.map_or([1; 2], |pictures| pictures.size).map(|side| self.builder.parameter(side as f32));
        let extension = if uv[0].has_steps() { Extension::Repeat } else { Extension::Extend };
        let sampler = Sampler { interpolation: Interpolation::Linear, extension };
        Ok(sampler.at(sampler.repeating(uv), size, |column, row| self.builder.fetch(table, column, row)))
    }

    /// What `value` is at a point of the default plane, whatever surface this is.
    /// That plane shows `width` wide in this surface's UV space.
    pub fn on_plane(&self, value: Float<'p>, [u, v]: [Float<'p>; 2], width: Float<'p>, edges: Edges) -> Float<'p> {
        let at = |u: f32, v: f32| {
            SolidPoint::inputs(&[SolidPoint::in_unit_cube(glam::vec3(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0), 0.0)])
        };
        let origin = at(0.0, 0.0);
        let right = at(1.0, 0.0);
        let up = at(0.0, 1.0);
        let mut inputs = self.inputs.clone();
        inputs[..2].copy_from_slice(&[u, v]);
        for (index, input) in inputs.iter_mut().enumerate().take(SolidPoint::INPUTS).skip(3) {
            let [origin, right, up] = [&origin, &right, &up].map(|point| self.builder.literal(point[index]));
            *input = origin + Float::sum_of_products(&[(u, right - origin), (v, up - origin)]);
        }
        // One unit of UV is two units long on the default plane, and any length on a model.
        let density = self.gradients[0].length() * 2.0;
        let shrink = (self.builder.call_inputs().shrink * density).safe_div(width.abs());
        let wraps = self.builder.literal(f32::from(edges == Edges::Wrap));
        self.builder.at_with(value, &inputs, CallInputs { shrink, wraps })
    }

    /// What `value` is where u and v are greater by this much. A solid's other coordinates move along its tangent plane.
    pub fn nearby(&self, value: Float<'p>, [du, dv]: [Float<'p>; 2]) -> Float<'p> {
        let across = self.gradients[0].cross(self.true_normal);
        let up = self.gradients[1].cross(self.true_normal);
        let area = up.dot(self.gradients[0]);
        self.builder
            .at(value, &self.along(Vector::combination(&[(up, du), (-across, dv)]), area.lift(1.0).safe_div(area)))
    }

    /// The inputs a little way along the surface.
    fn along(&self, direction: Vector<'p>, length: Float<'p>) -> Vec<Float<'p>> {
        let moved = |(&input, gradient): (&Float<'p>, &Vector<'p>)| match gradient.dot(direction) {
            rate if rate.as_literal() == Some(0.0) => input,
            rate => input + rate * length,
        };
        self.inputs.iter().zip(&self.gradients).map(moved).collect()
    }

    /// Two directions along the surface, at right angles. Cycles' Bump steps along these, and not along the texel's axes.
    fn directions(&self) -> [Vector<'p>; 2] {
        let Vector([x, y, z]) = self.true_normal;
        let first = (x.equals(y) & y.equals(z)).select(-1.0, 1.0);
        let across = Vector([first, x.lift(1.0), x.lift(1.0)]).cross(self.true_normal).unit();
        [across, self.true_normal.cross(across)]
    }

    /// The normal tilted by the slope of a height, which is found from two more samples close by.
    pub fn bump(&self, Bump { height, normal, strength, distance, filter_width }: Bump<'p>) -> Vector<'p> {
        let height = height.wrapped();
        if height.is_uniform() {
            return normal;
        }
        let directions = self.directions();
        let step =
            filter_width.abs().less(self.least_filter_width).select(self.least_filter_width, filter_width) * self.texel;
        // One call straight after the other, so that the CPU runs them together.
        let beside =
            directions.map(|direction| self.along(direction, step)).map(|inputs| self.builder.at(height, &inputs));
        let slope = Vector::combination(&[0, 1].map(|axis| (directions[axis], (beside[axis] - height) / step)));

        let facing = normal.dot(self.true_normal);
        let signed_distance = facing.less(0.0).select(-distance, distance);
        let tilted = Vector::combination(&[
            (normal, facing.abs()),
            (slope, -(signed_distance * facing)),
            (self.true_normal, Float::sum_of_products(&[(signed_distance, normal.dot(slope))])),
        ]);
        let length = tilted.length();
        let strength = strength.max(0.0);
        let blended = Vector::combination(&[(tilted, strength / length), (normal, strength.one_minus())]).unit();
        Vector::select(length.equals(0.0) | filter_width.equals(0.0), normal, blended)
    }

    /// A direction in the frame of tangent, bitangent and normal, at some length. Between a mesh's vertices the frame is not square.
    pub fn in_tangent_space(&self, direction: Vector<'p>) -> Vector<'p> {
        let Self { tangent, bitangent, normal, .. } = *self;
        let handedness = tangent.cross(bitangent).dot(normal).less(0.0).select(-1.0, 1.0);
        Vector([bitangent.cross(normal), normal.cross(tangent), tangent.cross(bitangent)].map(|row| row.dot(direction)))
            * handedness
    }
}
