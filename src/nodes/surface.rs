//! The surface that a material is evaluated on: its coordinates, its normals, and how it is bumped.

use crate::kernels::{Mask, Real};
use crate::program::{Builder, Float, Vector};

/// How finely a surface is sampled, which sets the step of a Bump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// The size of a texel in u and in v.
    pub texel: [f32; 2],
    /// No Bump's Filter Width is taken as less than this, in texels. 0 gives what Cycles bakes.
    pub least_filter_width: f32,
}

impl Footprint {
    /// Bumps step as they do in Cycles: so little that most texels along a hard edge miss it.
    pub fn exact(texel: [f32; 2]) -> Self {
        Self { texel, least_filter_width: 0.0 }
    }

    /// Bumps step at least as far as the next sample, so that edges are unbroken and slopes are free of rounding grain.
    pub fn covering(texel: [f32; 2], samples_across: u32) -> Self {
        // The steps are diagonal, so a width of √2 reaches one texel along each axis.
        Self { texel, least_filter_width: std::f32::consts::SQRT_2 / samples_across as f32 }
    }
}

/// How many inputs a program for [`Surface::solid`] has.
const SOLID_INPUTS: usize = 27;

/// The moment being shaded.
#[derive(Clone, Copy)]
pub struct Clock<'p> {
    /// From 0 to 1 over the animation.
    pub progress: Float<'p>,
    pub frames: Float<'p>,
    pub frames_a_second: Float<'p>,
}

/// The symbolic point being shaded.
#[derive(Clone)]
pub struct Surface<'p> {
    pub builder: &'p Builder,
    pub clock: Clock<'p>,
    /// The graph's own seed.
    pub seed: u32,
    /// The program's inputs.
    pub inputs: Vec<Float<'p>>,
    /// How fast each input changes with the position.
    gradients: Vec<Vector<'p>>,
    pub uv: Vector<'p>,
    pub position: Vector<'p>,
    pub generated: Vector<'p>,
    /// The geometry's own normal.
    pub normal: Vector<'p>,
    /// The normal after the material's Displacement.
    pub shading_normal: Vector<'p>,
    pub tangent: Vector<'p>,
    pub bitangent: Vector<'p>,
    /// The mean length of a texel's sides on the surface.
    texel: Float<'p>,
    least_filter_width: Float<'p>,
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
    pub fn plane(builder: &'p Builder, footprint: Footprint, clock: Clock<'p>, seed: u32) -> Self {
        let (u, v) = (builder.input(0), builder.input(1));
        let up = builder.vector([0.0, 0.0, 1.0]);
        Self {
            builder,
            clock,
            seed,
            inputs: vec![u, v],
            gradients: vec![builder.vector([0.5, 0.0, 0.0]), builder.vector([0.0, 0.5, 0.0])],
            uv: Vector([u, v, builder.literal(0.0)]),
            position: Vector([u.mul_add(2.0, -1.0), v.mul_add(2.0, -1.0), builder.literal(0.0)]),
            generated: Vector([u, v, builder.literal(0.5)]),
            normal: up,
            shading_normal: up,
            tangent: builder.vector([1.0, 0.0, 0.0]),
            bitangent: builder.vector([0.0, 1.0, 0.0]),
            texel: builder.parameter(footprint.texel[0] + footprint.texel[1]),
            least_filter_width: builder.parameter(footprint.least_filter_width),
        }
    }

    /// Any surface. The program's inputs are u, v and the length of a texel, and then as vectors: the
    /// position, the Generated coordinates, the normal, the tangent, the bitangent, the gradient of u,
    /// that of v, and Generated units in one of position.
    pub fn solid(builder: &'p Builder, least_filter_width: f32, clock: Clock<'p>, seed: u32) -> Self {
        let inputs: Vec<_> = (0..SOLID_INPUTS).map(|index| builder.input(index)).collect();
        let [position, generated, normal, tangent, bitangent, u_gradient, v_gradient, generated_scale] =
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
            clock,
            seed,
            gradients,
            uv: Vector([inputs[0], inputs[1], zero]),
            position,
            generated,
            normal,
            shading_normal: normal,
            tangent,
            bitangent,
            texel: inputs[2],
            least_filter_width: builder.parameter(least_filter_width),
            inputs,
        }
    }

    /// What `value` is a little way along the surface.
    fn along(&self, value: Float<'p>, direction: Vector<'p>, length: Float<'p>) -> Float<'p> {
        let moved = |(&input, gradient): (&Float<'p>, &Vector<'p>)| match gradient.dot(direction) {
            rate if rate.as_literal() == Some(0.0) => input,
            rate => input + rate * length,
        };
        self.builder.at(value, &self.inputs.iter().zip(&self.gradients).map(moved).collect::<Vec<_>>())
    }

    /// The normal tilted by the slope of a height, which is found from two more samples close by.
    pub fn bump(&self, Bump { height, normal, strength, distance, filter_width }: Bump<'p>) -> Vector<'p> {
        let height = height.twin();
        if height.is_uniform() {
            return normal;
        }
        // Cycles does not step along the texel's axes, but along these.
        let Vector([x, y, z]) = self.normal;
        let first = (x.equals(y) & y.equals(z)).select(-1.0, 1.0);
        let across = Vector([first, x.lift(1.0), x.lift(1.0)]).cross(self.normal).unit();
        let directions = [across, self.normal.cross(across)];

        let step =
            filter_width.abs().less(self.least_filter_width).select(self.least_filter_width, filter_width) * self.texel;
        let slope = Vector::combination(
            &directions.map(|direction| (direction, (self.along(height, direction, step) - height) / step)),
        );

        let facing = normal.dot(self.normal);
        let signed_distance = facing.less(0.0).select(-distance, distance);
        let tilted = Vector::combination(&[
            (normal, facing.abs()),
            (slope, -(signed_distance * facing)),
            (self.normal, Float::sum_of_products(&[(signed_distance, normal.dot(slope))])),
        ]);
        let (length, strength) = (tilted.length(), strength.max(0.0));
        let blended = Vector::combination(&[(tilted, strength / length), (normal, strength.one_minus())]).unit();
        Vector::select(length.equals(0.0) | filter_width.equals(0.0), normal, blended)
    }

    /// A direction in the frame of tangent, bitangent and normal.
    pub fn in_tangent_space(&self, direction: Vector<'p>) -> Vector<'p> {
        Vector([self.tangent, self.bitangent, self.normal].map(|axis| axis.dot(direction)))
    }
}
