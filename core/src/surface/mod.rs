//! The surface that a material is evaluated on. It hands out its attributes as nodes ask for them.
//!
//! The plane answers with formulas of u and v. On any other surface, each attribute that is asked for becomes inputs of
//! the program, and whoever runs that supplies only those that it turns out to read.

mod attribute;
mod bump;
mod elsewhere;
mod footprint;
mod model;
mod object;
mod pictures;
mod projection;
mod relief;
mod seed;
mod undersampling;
mod uv_square;
mod view;

use std::cell::{Cell, RefCell};

pub use attribute::{Attribute, Input, Source};
pub use bump::Bump;
pub use elsewhere::Edges;
pub use footprint::{Domain, Footprint};
pub use model::{MapSizes, ModelAttribute, ModelFacts, Reach, Trace, TraceKind};
pub use projection::{Facet, Outside, Projection};
pub use seed::seed_parameter;
pub use uv_square::UvSquare;
pub use view::View;

use crate::files::Access;
use crate::kernels::Real;
use crate::program::{Builder, FIRST_CALL_INPUT, Float, Vector};
use relief::Reliefs;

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
    pub model: ModelFacts,
}

/// How finely the surface is sampled, as values of the program.
#[derive(Clone, Copy)]
pub struct Sampling<'p> {
    /// No Bump's Filter Width is taken as less than this.
    pub least_filter_width: Float<'p>,
    /// [`Attribute::TexelLength`] on the plane.
    plane_texel_length: Float<'p>,
    /// How far apart samples lie in u and in v. None if images are not filtered.
    uv_spacing: Option<[Float<'p>; 2]>,
}

impl<'p> Sampling<'p> {
    fn new(builder: &'p Builder, footprint: Footprint) -> Self {
        let filtered = footprint.pictures.filter(|_| footprint.least_filter_width > 0.0 && !footprint.is_shader);
        let spacing = |samples_across: u32| footprint.texel.map(|side| builder.parameter(side / samples_across as f32));
        Self {
            least_filter_width: builder.parameter(footprint.least_filter_width),
            // The plane is 2 wide, so the sum of a texel's sides in UV is their mean length.
            plane_texel_length: builder.parameter(footprint.texel[0] + footprint.texel[1]),
            uv_spacing: filtered.map(|pictures| spacing(pictures.samples_across)),
        }
    }
}

/// The symbolic point being shaded.
pub struct Surface<'p> {
    pub builder: &'p Builder,
    pub globals: Globals<'p>,
    /// Inside a projection it is the plane, whatever the program is for.
    pub domain: Domain,
    is_mesh: bool,
    /// The normal after the material's Displacement.
    pub shading_normal: Vector<'p>,
    pub reliefs: Reliefs<'p>,
    pub view: View,
    /// Whether a node has asked where the camera is.
    pub is_view_read: Cell<bool>,
    /// Whether a height has tilted a normal.
    pub is_bumped: Cell<bool>,
    pub sampling: Sampling<'p>,
    /// What each input that has been handed out holds. The first two are the plane's u and v.
    inputs: RefCell<Vec<Input>>,
    /// Why something that the current node has asked for cannot be had.
    failure: RefCell<Option<String>>,
}

impl<'p> Surface<'p> {
    pub fn new(builder: &'p Builder, domain: Domain, globals: Globals<'p>) -> Self {
        let tile_uv = |component| Input { source: Source::Surface(Attribute::TileUv), component, slope: None };
        let mut surface = Self {
            builder,
            globals,
            domain,
            is_mesh: matches!(domain, Domain::Mesh(_)),
            shading_normal: builder.vector([0.0; 3]),
            reliefs: Reliefs::default(),
            view: View::FaceOn,
            is_view_read: Cell::new(false),
            is_bumped: Cell::new(false),
            sampling: Sampling::new(builder, domain.sampling()),
            inputs: RefCell::new([0, 1].map(tile_uv).into()),
            failure: RefCell::default(),
        };
        surface.shading_normal = surface.attribute(Attribute::Normal);
        surface
    }

    pub fn attribute(&self, attribute: Attribute) -> Vector<'p> {
        if let Domain::Plane(_) = self.domain {
            return self.of_default_plane(attribute, [self.builder.input(0), self.builder.input(1)]);
        }
        Vector::from_fn(|component| match component < attribute.components() {
            true => self.input(Input { source: Source::Surface(attribute), component, slope: None }),
            false => self.builder.literal(0.0),
        })
    }

    pub fn uv(&self) -> Vector<'p> {
        self.attribute(Attribute::Uv)
    }

    /// The shortest side of the box round the object.
    pub fn least_extent(&self) -> Float<'p> {
        self.builder.literal(1.0).safe_div(self.attribute(Attribute::GeneratedScale).greatest())
    }

    fn texel_length(&self) -> Float<'p> {
        self.attribute(Attribute::TexelLength).0[0]
    }

    /// Blender's default plane is 2 × 2 units, centred, and faces +Z.
    fn of_default_plane(&self, attribute: Attribute, [u, v]: [Float<'p>; 2]) -> Vector<'p> {
        Vector(attribute.in_cube([u, v, self.builder.literal(0.5)], self.sampling.plane_texel_length))
    }

    fn input(&self, input: Input) -> Float<'p> {
        let mut inputs = self.inputs.borrow_mut();
        let number = inputs.iter().position(|known| *known == input).unwrap_or(inputs.len());
        if number == FIRST_CALL_INPUT {
            self.fail(format!("the graph reads more numbers from the model than the limit of {FIRST_CALL_INPUT}"));
            return self.builder.literal(0.0);
        }
        if number == inputs.len() {
            inputs.push(input);
        }
        self.builder.input(number)
    }

    fn fail(&self, reason: String) {
        self.failure.replace(Some(reason));
    }

    /// Why something that has been asked for since the last time could not be had.
    pub fn take_failure(&self) -> Option<String> {
        self.failure.take()
    }

    /// What each input that has been handed out holds, by its number.
    pub fn inputs(&self) -> Vec<Input> {
        self.inputs.borrow().clone()
    }

    /// Whether the material's Displacement has tilted the shading normal.
    pub fn is_displaced(&self) -> bool {
        !self.shading_normal.is(self.attribute(Attribute::Normal))
    }

    /// Whether the program is for a model, which rays can be traced against.
    pub fn is_mesh(&self) -> bool {
        self.is_mesh
    }

    /// Whether the program is a function of one point alone, with no mesh to trace.
    pub fn is_shader(&self) -> bool {
        self.domain.sampling().is_shader && !self.is_mesh()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn surface(builder: &Builder, domain: Domain) -> Surface<'_> {
        let zero = builder.literal(0.0);
        let clock = Clock { progress: zero, frame: zero, frames_a_second: zero };
        let model = ModelFacts::default();
        Surface::new(builder, domain, Globals { clock, seed: 0, access: Access::EVERYWHERE, seeks_seams: false, model })
    }

    fn attributes_read(surface: &Surface<'_>, value: Float<'_>) -> Vec<Attribute> {
        let inputs = surface.builder.inputs_of(&[value]).into_iter();
        let mut attributes: Vec<_> = inputs.filter_map(|number| surface.inputs()[number].attribute()).collect();
        attributes.dedup();
        attributes
    }

    #[test]
    fn the_plane_needs_nothing_but_u_and_v() {
        let builder = Builder::default();
        let plane = surface(&builder, Footprint::exact([0.1; 2]).into());
        assert_eq!(plane.attribute(Attribute::Normal).0.map(Float::as_literal), [0.0, 0.0, 1.0].map(Some));
        assert_eq!(attributes_read(&plane, plane.attribute(Attribute::Position).length()), [Attribute::TileUv]);
    }

    #[test]
    fn a_mesh_supplies_only_what_is_read() {
        let builder = Builder::default();
        let mesh = surface(&builder, Domain::Mesh(Footprint::exact([0.1; 2])));
        mesh.attribute(Attribute::Generated);
        let position = mesh.attribute(Attribute::Position);
        assert_eq!(attributes_read(&mesh, position.length()), [Attribute::Position]);
    }

    #[test]
    fn the_kinds_of_trace_have_a_limit_that_a_known_kind_does_not_meet() {
        let builder = Builder::default();
        let mesh = surface(&builder, Domain::Mesh(Footprint::exact([0.1; 2])));
        let is_allowed = |reach: usize| mesh.traced(TraceKind::Thickness, builder.literal(reach as f32)).is_some();
        assert!((1..=Trace::MOST).all(is_allowed));
        assert!(!is_allowed(99) && is_allowed(1));
    }
}
