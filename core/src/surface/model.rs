//! What only a model can say about one of its points.

use std::sync::Arc;

use super::{Attribute, Domain, Input, Source, Surface};
use crate::material::Map;
use crate::program::{Float, Pipeline, Vector};

/// What a program has to know of the whole model beforehand. Lengths are in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelFacts {
    /// The diagonal of the box round it.
    pub size: f32,
    /// The length of a texel's side, on average.
    pub texel_length: f32,
    /// How far the rays of the `ao` map go.
    pub ao_reach: f32,
    /// Whether its normals come from a more detailed model.
    pub has_detail: bool,
    /// Differs if other faces or another atlas are baked, so that no cache takes one's filters for the other's.
    pub identity: u64,
}

impl Default for ModelFacts {
    fn default() -> Self {
        Self { size: 2.0, texel_length: 2.0 / 1024.0, ao_reach: 1.0, has_detail: false, identity: 0 }
    }
}

/// To add one, answer for it in `mesh/point.rs`. An empty name stands for the model's default.
#[derive(Clone, Debug, PartialEq)]
pub enum ModelAttribute {
    /// Where in the maps the point lies.
    AtlasUv,
    /// The normal that a normal map is baked on top of.
    AtlasNormal,
    /// The position in the object's own space.
    ObjectPosition,
    /// What one of the object's axes is in the world.
    ObjectAxis(usize),
    ObjectOrigin,
    ObjectColor,
    /// Its alpha, its pass index and its random number.
    ObjectNumbers,
    MaterialIndex,
    /// The axes of a box projection, at length 1: the object's, in the order that is nearest to the world's.
    BoxAxis(usize),
    /// The position along those, from the object's origin.
    BoxPosition,
    UvMap(Arc<str>),
    UvTangent(Arc<str>),
    UvBitangent(Arc<str>),
    /// The length of one unit of the default UV map, on average over the object.
    UvLength,
    /// Colors or any other attribute, by name.
    Layer(Arc<str>),
    /// What it is as one number, its alpha, and whether the object has it at all.
    LayerNumbers(Arc<str>),
    Pointiness,
    IslandRandom,
    /// From 0 to 1 across the box round the whole model.
    PlaceInBounds,
    /// The normal in the world, even inside a projection.
    WorldNormal,
    MaterialId,
    ObjectId,
    IslandId,
    Traced(Trace),
}

/// Something that is found by looking round the point, which is slow.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub kind: TraceKind,
    pub reach: Reach,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TraceKind {
    /// The share of this many rays that hit nothing. They may go into the surface, and may see only its own object.
    Openness { rays: u32, inside: bool, only_local: bool },
    /// How far rays get inside the object, as a share of their reach.
    Thickness,
    /// The mean normal of the object nearby.
    Bevel,
    /// 1 on a square edge, 0 where it is flat, and −1 in a square corner.
    Curvature,
}

/// How far a trace looks.
#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    Fixed(f32),
    /// A program that has no stages, and its inputs.
    Varying(Arc<(Pipeline, Vec<Input>)>),
}

impl Trace {
    /// How many different ones a program can ask for.
    pub const MOST: usize = 16;
}

impl ModelAttribute {
    /// Whether it changes evenly across a triangle, so that a Bump finds a slope in it.
    pub fn has_slope(&self) -> bool {
        use ModelAttribute::*;
        matches!(
            self,
            AtlasUv | ObjectPosition | BoxPosition | UvMap(_) | Layer(_) | LayerNumbers(_) | Pointiness | PlaceInBounds
        )
    }

    /// The name of the UV map or the other attribute whose values it is.
    pub fn layer(&self) -> Option<&str> {
        if let Self::UvMap(name) | Self::Layer(name) | Self::LayerNumbers(name) = self { Some(name) } else { None }
    }

    /// What stands for it in a pattern that is evaluated on the plane. None if the pattern is to see the model's own.
    pub(super) fn on_plane(&self) -> Option<Attribute> {
        match self {
            Self::ObjectPosition | Self::BoxPosition => Some(Attribute::Position),
            Self::UvMap(_) => Some(Attribute::Uv),
            Self::UvTangent(_) | Self::ObjectAxis(0) | Self::BoxAxis(0) => Some(Attribute::Tangent),
            Self::UvBitangent(_) | Self::ObjectAxis(1) | Self::BoxAxis(1) => Some(Attribute::Bitangent),
            Self::AtlasNormal | Self::ObjectAxis(_) | Self::BoxAxis(_) => Some(Attribute::Normal),
            _ => None,
        }
    }
}

/// The sizes that the maps of a model are made with, as shares of the model's size.
#[derive(Clone, Copy)]
pub struct MapSizes<T> {
    pub curvature: T,
    pub thickness: T,
}

impl MapSizes<f32> {
    pub const USUAL: Self = Self { curvature: 0.02, thickness: 0.25 };
}

impl<'p> Surface<'p> {
    /// None if the program is not for a model.
    pub fn of_model(&self, attribute: ModelAttribute) -> Option<Vector<'p>> {
        let source = Source::Model(attribute);
        self.is_mesh()
            .then(|| Vector::from_fn(|component| self.input(Input { source: source.clone(), component, slope: None })))
    }

    /// [`Surface::of_model`], for an attribute of one number.
    pub fn number_of_model(&self, attribute: ModelAttribute) -> Option<Float<'p>> {
        self.is_mesh().then(|| self.input(Input { source: Source::Model(attribute), component: 0, slope: None }))
    }

    /// The same for a coordinate or a direction. A pattern that is projected sees those of its tile.
    pub fn of_geometry(&self, attribute: ModelAttribute) -> Vector<'p> {
        match (self.domain, attribute.on_plane()) {
            (Domain::Plane(_) | Domain::Solid { .. }, Some(stand_in)) => self.attribute(stand_in),
            _ => self.of_model(attribute).unwrap_or(self.builder.vector([0.0; 3])),
        }
    }

    /// The UV map of this name.
    pub fn uv_map(&self, name: &str) -> Vector<'p> {
        if name.is_empty() { self.uv() } else { self.of_geometry(ModelAttribute::UvMap(name.into())) }
    }

    /// The tangent and the bitangent of the UV map of this name.
    pub fn uv_frame(&self, name: &str) -> [Vector<'p>; 2] {
        [ModelAttribute::UvTangent, ModelAttribute::UvBitangent].map(|axis| self.of_geometry(axis(name.into())))
    }

    /// What a trace finds within this distance. None if the program is not for a model.
    pub fn traced(&self, kind: TraceKind, reach: Float<'p>) -> Option<Vector<'p>> {
        if !self.is_mesh() {
            return None;
        }
        let trace = self.reach(reach).and_then(|reach| {
            let trace = Trace { kind, reach };
            let is_another = |input: &&Input| {
                input.component == 0
                    && matches!(&input.source, Source::Model(ModelAttribute::Traced(other)) if *other != trace)
            };
            match self.inputs.borrow().iter().filter(is_another).count() {
                Trace::MOST.. => {
                    Err(format!("the graph has more kinds of traced input than the limit of {}", Trace::MOST))
                }
                _ => Ok(ModelAttribute::Traced(trace)),
            }
        });
        match trace {
            Ok(attribute) if kind == TraceKind::Bevel => self.of_model(attribute),
            Ok(attribute) => self.number_of_model(attribute).map(Vector::splat),
            Err(reason) => {
                self.fail(reason);
                None
            }
        }
    }

    fn reach(&self, reach: Float<'p>) -> Result<Reach, String> {
        if let Some(fixed) = reach.now() {
            return Ok(Reach::Fixed(fixed));
        }
        let numbers = self.builder.inputs_of(&[reach]);
        let pipeline = self.builder.pipeline(&numbers, &[reach]).map_err(|error| error.to_string())?;
        let inputs: Vec<_> = numbers.into_iter().map(|number| self.inputs.borrow()[number].clone()).collect();
        if !pipeline.stages.is_empty() || inputs.iter().any(|input| input.attribute() == Some(Attribute::TileUv)) {
            return Err("how far it looks cannot come from a filter, or vary inside a projection".to_owned());
        }
        Ok(Reach::Varying(Arc::new((pipeline, inputs))))
    }

    /// What the `ao` map has of the model's own shade.
    pub fn model_openness(&self) -> Option<Float<'p>> {
        let kind = TraceKind::Openness { rays: 16, inside: false, only_local: false };
        Some(self.traced(kind, self.builder.literal(self.globals.model.ao_reach))?.0[0])
    }

    /// One of [`Map::OF_MODEL`]. The plane is a flat and endlessly deep model of one piece.
    pub fn model_map(&self, map: Map, sizes: MapSizes<Float<'p>>) -> Vector<'p> {
        let size = self.globals.model.size;
        let found = match map {
            Map::Curvature => {
                self.traced(TraceKind::Curvature, sizes.curvature * size).map(|bend| (bend * 0.5 + 0.5).saturated())
            }
            Map::ModelThickness => self.traced(TraceKind::Thickness, sizes.thickness * size),
            Map::Position => {
                self.of_model(ModelAttribute::PlaceInBounds).or(Some(self.attribute(Attribute::Generated)))
            }
            Map::WorldNormal => self.of_model(ModelAttribute::WorldNormal).or(Some(self.attribute(Attribute::Normal))),
            Map::MaterialId => self.of_model(ModelAttribute::MaterialId),
            Map::ObjectId => self.of_model(ModelAttribute::ObjectId),
            _ => self.of_model(ModelAttribute::IslandId),
        };
        found.unwrap_or_else(|| self.builder.vector(map.default_value()))
    }
}
