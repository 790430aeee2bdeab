//! Lays a whole graph on a model by its projection. The Project node does the same for a part of one.

use crate::graph::Graph;
use crate::program::{Float, Vector};
use crate::surface::{Attribute, Domain, Facet, Outside, Projection, Surface};

/// A graph that is being lowered in a tile.
pub struct Projecting<'p> {
    outside: Outside<'p>,
    facets: Vec<Facet<'p>>,
    /// The length on the model of one of the tile's units.
    pub scale: Float<'p>,
    /// The outputs that are directions in the tile. Nothing else may share them.
    pub directions: Vec<[usize; 3]>,
}

/// Whether the patterns that the graph has on the plane, or in a projection, have to repeat.
pub fn tiles(graph: &Graph, domain: Domain) -> bool {
    let is_laid_once = match domain {
        Domain::Plane(_) => true,
        Domain::Mesh(_) => graph.projection == Projection::Uv && graph.size.is_none(),
        Domain::Solid { .. } => false,
    };
    graph.seamless || !is_laid_once
}

impl<'p> Projecting<'p> {
    /// None if the graph is solid, or is not for a model.
    pub fn begin(graph: &Graph, surface: &mut Surface<'p>) -> Option<Self> {
        let builder = surface.builder;
        let width = match graph.projection {
            _ if !surface.is_mesh() => return None,
            Projection::Solid => return None,
            Projection::Box => graph.size.or(Some(Projection::USUAL_SIZE)),
            Projection::Uv => graph.size,
        };
        let given = width.map(|width| builder.parameter(width));
        let facets = match given.filter(|_| graph.projection == Projection::Box) {
            Some(width) => surface.box_facets(width, builder.literal(Projection::USUAL_BLEND)),
            None => surface.uv_facets(given),
        };
        let scale = given.unwrap_or_else(|| surface.uv_length()) / Projection::USUAL_SIZE;
        Some(Self { outside: surface.enter_tile(width), facets, scale, directions: Vec::new() })
    }

    /// Turns the outputs of the tile into those of the model.
    pub fn finish(self, surface: &mut Surface<'p>, outputs: &mut [Float<'p>]) {
        surface.leave_tile(self.outside);
        let found: Vec<_> = self.facets.iter().map(|facet| surface.on_facet(outputs, facet)).collect();
        let sides = || self.facets.iter().zip(&found);
        for (number, output) in
            outputs.iter_mut().enumerate().filter(|(_, output)| !surface.is_same_in_any_tile(**output))
        {
            *output =
                Float::sum_of_products(&Vec::from_iter(sides().map(|(facet, values)| (values[number], facet.weight))));
        }
        let normal = surface.attribute(Attribute::Normal);
        for numbers in self.directions {
            let turned = |(facet, values): (&Facet<'p>, &Vec<Float<'p>>)| {
                (facet.turned(Vector(numbers.map(|number| values[number])), normal), facet.weight)
            };
            let direction = surface.in_tangent_space(Vector::combination(&Vec::from_iter(sides().map(turned)))).unit();
            numbers.into_iter().zip(direction.0).for_each(|(number, component)| outputs[number] = component);
        }
    }
}
